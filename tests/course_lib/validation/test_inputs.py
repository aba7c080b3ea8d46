import math
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import course_lib as cl

SCORES = [0.9, 0.6, 0.5, 0.1]
ONE_OF_EACH = cl.Confusion(tp=1, fp=1, fn=1, tn=1)
CONTAINERS = {
    "list": list,
    "tuple": tuple,
    "array": np.array,
    "objects": lambda x: np.array(x, dtype=object),
    "column vector": lambda x: np.array(x)[:, None],
    "pandas, index reversed": lambda x: pd.Series(x, index=range(len(x))[::-1]),
    "pandas nullable": lambda x: pd.Series(x).convert_dtypes(),
    "pandas categories": lambda x: pd.Series(x, dtype="category"),
    "polars": pl.Series,
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
@pytest.mark.parametrize(
    ("yes", "no", "positive"),
    [
        (True, False, None),
        (1, 0, None),
        (1.0, 0.0, None),
        (1, -1, None),
        (0, 1, 0),
        (2, 1, 2),
        ("é", "ok", "é"),
    ],
)
def test_every_spelling_in_every_container(container, yes, no, positive):
    actual = container([yes, no, yes, no])
    assert cl.sweep(actual, container(SCORES), positive).at(0.6) == ONE_OF_EACH
    assert cl.confusion(actual, container([yes, yes, no, no]), positive) == ONE_OF_EACH


def test_flags_can_stand_beside_word_labels():
    c = cl.confusion(["fraud", "ok", "ok"], np.array([0.9, 0.6, 0.1]) >= 0.5, positive="fraud")
    assert c == cl.Confusion(tp=1, fp=1, fn=0, tn=1)


def test_a_batch_of_negatives_alone_is_fine():
    assert cl.confusion(["ok", "ok"], ["ok", "ok"], positive="fraud").tn == 2


@pytest.mark.parametrize(
    "labels",
    [
        [1, None, 0],
        [1, math.nan, 0],
        ["a", math.nan, "b"],
        ["a", " ", "b"],
        pd.Series([True, None, False], dtype="boolean"),
        pd.Series(["a", None, "b"], dtype="string"),
        pl.Series([1, None, 0]),
        np.ma.array([1, 1, 0], mask=[0, 1, 0]),
    ],
)
def test_a_missing_label_is_named_by_position(labels):
    for call in (cl.confusion, cl.sweep, cl.multiclass):
        with pytest.raises(ValueError, match="actual has no label at index 1"):
            call(labels, [1, 0, 1])


@pytest.mark.parametrize(
    "scores",
    [
        [0.9, None, 0.2],
        [Decimal("0.9"), math.nan, Decimal("0.2")],
        pd.Series([0.9, None, 0.2], dtype="Float64"),
        pl.Series([0.9, None, 0.2]),
        np.ma.array([0.9, 5, 0.2], mask=[0, 1, 0]),
    ],
)
def test_a_missing_score_is_refused_or_never_flagged(scores):
    with pytest.raises(ValueError, match="index 1.*allow_unscored"):
        cl.sweep([1, 1, 0], scores)
    s = cl.sweep([1, 1, 0], scores, allow_unscored=True)
    assert (s.at(-math.inf).fn, s.roc_auc, s.average_precision) == (1, 0.5, 0.5)


SWEEP = cl.sweep([1, 0, 1, 0], SCORES)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.confusion([], []), "empty"),
        (lambda: cl.confusion([1, 0], [1]), "2 values but predicted has 1"),
        (lambda: cl.confusion(1, 1), "single int"),
        (lambda: cl.confusion((x for x in [1]), [1]), "single generator"),
        (lambda: cl.confusion([[1], [0, 1]], [1, 0]), "different lengths"),
        (lambda: cl.confusion([1, 0, 1, 0], SCORES), "apply a threshold"),
        (lambda: cl.confusion([1, -1], [1, 0]), "3 labels"),
        (lambda: cl.confusion([1, 0], ["1", "0"]), "4 labels"),
        (lambda: cl.confusion(["Fraud", "ok"], ["fraud", "ok"], "fraud"), "misspelt"),
        (lambda: cl.confusion(["Fraud"], ["Fraud"], "fraud"), "not among"),
        (lambda: cl.confusion([0, 0], [0, 0], "1"), "not among"),
        (lambda: cl.confusion([1, 0], [1, 0], [1]), "one label"),
        (lambda: cl.sweep([1, 0], ["0.9", "0.1"]), "'0.9' at index 0"),
        (lambda: cl.sweep([1, 0], [1j, 2]), "not a number"),
        (lambda: cl.sweep([1, 0], [1, -math.inf], allow_unscored=True), "infinite at index 1"),
        (lambda: SWEEP.at(math.nan), "threshold is nan"),
        (lambda: SWEEP.at("0.5"), "threshold is '0.5'"),
        (lambda: SWEEP.best_fbeta(0), "beta is 0"),
        (lambda: SWEEP.cheapest(false_alarm=-1, miss=1), "false_alarm is -1"),
        (lambda: SWEEP.cheapest(false_alarm=1, miss=math.inf), "miss is infinite"),
        (lambda: SWEEP.within_capacity(1.5), "whole number"),
        (lambda: cl.Confusion(tp=-1, fp=0, fn=0, tn=0), "tp is -1"),
        (lambda: cl.Confusion(tp=0, fp=0.5, fn=0, tn=0), "whole number"),
        (lambda: ONE_OF_EACH.precision_at(5), "from 0 to 1"),
        (lambda: cl.wilson(5, 4), "5 successes"),
        (lambda: cl.brier([1, 0], [90, 10]), "not percentages"),
        (lambda: cl.reliability([1, 0], [0.9, 0.1], strategy="even"), "'uniform' or"),
        (lambda: cl.multiclass([1, 2], ["1", "2"]), "one way"),
        (lambda: cl.multiclass([1, 2], [1, 2], labels=[1]), "each class once"),
        (lambda: cl.multiclass(range(3000), range(3000)), "limit is 2,000"),
        (lambda: cl.multiclass([1], [1]).f1("mean"), "'macro'"),
        (lambda: cl.bootstrap([1, 0], [2, 1], "f1"), "needs a threshold"),
        (lambda: cl.bootstrap([1, 0], [2, 1], "auc"), "Choose one"),
        (lambda: cl.bootstrap([1, 1], [2, 1], "roc_auc"), "no negatives"),
        (lambda: cl.table({"a": ONE_OF_EACH}), "Name the columns"),
        (lambda: cl.table([ONE_OF_EACH], "f1"), "Give each result a name"),
        (lambda: cl.table({"a": ONE_OF_EACH}, "cost"), r"cost needs arguments.*r\.cost\("),
        (lambda: cl.table({"a": ONE_OF_EACH}, "F1"), "no 'F1'. It has accuracy"),
        (lambda: cl.table({"a": SWEEP}, "recall"), r"sweep.at\(threshold\)"),
        (lambda: SWEEP.for_recall(90), "from 0 to 1"),
        (lambda: SWEEP.roc_auc_interval("exact"), "'delong' or"),
        (lambda: cl.multiclass([1, 2], [1, 2]).f1("micro", over=[3]), "from among 1, 2"),
        (lambda: cl.multiclass([1, 2], [1, 2]).f1("micro", over=[1, 1]), "each class once"),
        (lambda: cl.sweep([1, 0], [5, 3], counts=[2, 0.5]), "0.5 at index 1.*not a weight"),
        (lambda: cl.sweep([1, 0], [5, 3], counts=[-2, 1]), "-2 at index 0"),
        (lambda: cl.sweep([1, 0], [5, 3], counts=[2, None]), "nan at index 1"),
        (lambda: cl.sweep([1, 0], [5, 3], counts=[0, 0]), "add up to 0"),
        (lambda: cl.sweep([1, 0], [5, 3], counts=[2**62] * 2), "add up to 9,223"),
        (lambda: cl.confusion([1, 0], [1, 0], counts=[2]), "counts has 1"),
        (lambda: cl.compare([1, 0], [5, 3], [5, 3], thresholds=4), "one for each model"),
        (lambda: cl.compare([1, 0], [5, 3], [5, 3], false_alarm=1, miss=2), "needs a threshold"),
        (lambda: cl.compare([1, 0], [5, 3], [5, 3], miss=2), "Give both"),
        (lambda: cl.compare([1, 0], [5, 3], [5, None]), "second is NaN"),
        (lambda: cl.compare([1, 0], [5, 3], [5, 3], cluster=["a", "a"]), "Every row"),
        (lambda: cl.compare([1, 0], [5, 3], [5, 3], cluster=[1, math.nan]), "cluster has no label"),
        (lambda: cl.bootstrap([1, 0], [5, 3], "cost", threshold=4), "takes the prices"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_scalars_are_python_numbers():
    c = cl.Confusion(tp=np.int64(1), fp=2.0, fn=np.uint8(3), tn=4)
    assert {type(x) for x in (c.tp, c.fp, c.fn, SWEEP.at(0.5).tn)} == {int}
    floats = [
        c.mcc,
        c.fbeta(np.float32(2)),
        SWEEP.roc_auc,
        SWEEP.average_precision,
        SWEEP.best_fbeta(1),
    ]
    assert {type(x) for x in [*floats, *SWEEP.roc_auc_interval(), *cl.wilson(1, 2)]} == {float}


def test_the_callers_scores_are_left_alone():
    scores = np.array(SCORES)
    assert cl.sweep([1, 1, 1, 1], scores).at(0.5).tp == 3
    assert scores.tolist() == SCORES


def test_display_says_undefined_and_escapes_labels():
    assert "precision    undefined" in repr(cl.confusion([1, 0], [0, 0]))
    m = cl.multiclass(["<b>", "a"], ["a", "a"])
    assert "<b>" not in m._repr_html_() and "&lt;b&gt;" in m._repr_html_()
    assert "counts as 0" in repr(m)


def test_importing_the_library_loads_numpy_alone():
    heavy = "{'matplotlib', 'sklearn', 'scipy', 'ipywidgets', 'pandas'}"
    code = f"import sys, course_lib; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
