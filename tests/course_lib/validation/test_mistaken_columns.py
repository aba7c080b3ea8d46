"""A column that is not what it is taken for gets the right result, an error or a warning."""

import math

import numpy as np
import pandas as pd
import pytest

import course_lib as cl
from course_lib import examples

pytestmark = pytest.mark.filterwarnings("error")

TRUTH, SCORES = [0, 1, 1, 0], [0.1, 0.9, 0.8, 0.3]
THREE_CLASSES = np.full((4, 3), 1 / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.multiclass(TRUTH, SCORES), "predicted holds .* look like scores"),
        (lambda: cl.confusion([1, 1], [0.7, 0.7], positive=1), "look like scores"),
        (lambda: cl.multiclass(SCORES, TRUTH), "true classes first"),
        (lambda: cl.multiclass([1.5, 2.5], [1.4, 2.7]), "look like scores"),
        (lambda: cl.sweep(SCORES, TRUTH), "true classes first"),
        (lambda: cl.brier(SCORES, TRUTH), "true classes first"),
        (lambda: cl.confusion([0, 0, 1, 1], [True, True, False, False], 0), "could mean flagged"),
        (lambda: cl.multiclass(TRUTH, THREE_CLASSES), r"3 classes.*argmax\(axis=1\)"),
        (lambda: cl.confusion(TRUTH, THREE_CLASSES[:, :2]), "argmax"),
        (lambda: cl.multiclass(np.eye(4), TRUTH), "actual has shape.*argmax"),
        (lambda: cl.sweep(TRUTH, THREE_CLASSES), r"against the rest.*\[:, k\]"),
        (lambda: cl.sweep(TRUTH, [SCORES]), "ravel"),
        (lambda: cl.multiclass(["a"], [{"label": "a", "score": 0.9}]), "holds a dict"),
        (lambda: cl.multiclass(pd.Series([["a"], ["a", "b"]]), ["a", "b"]), "holds a list"),
        (lambda: cl.sweep(["NA", "spam", "spam", "NA"], SCORES, "spam"), "'NA' looks like a miss"),
        (lambda: cl.confusion(["y", "y"], ["y", "null"], "y"), "'null' looks like a missing"),
    ],
)
def test_what_cannot_be_right_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.sweep(TRUTH, [-1, 1, -1, -1]), "look like predictions"),
        (lambda: cl.sweep([1, 2, 2], [1, 2, 1], positive=2), "look like predictions"),
        (lambda: cl.brier(TRUTH, [0, 1, 0, 0]), "look like predictions"),
        (lambda: cl.log_loss(TRUTH, [0, 1, 0, 0]), "look like predictions"),
        (lambda: cl.compare(TRUTH, SCORES, [0, 1, 0, 0]), "look like predictions"),
        (lambda: cl.bootstrap(TRUTH, [0, 1, 0, 0], "roc_auc"), "look like predictions"),
        (lambda: cl.multiclass(["a", "nan"], ["a", "a"]), "'nan' is counted as a class"),
        (lambda: cl.multiclass([0, 1, -100], [0, 1, 1]), "-100 is counted as a class"),
        (lambda: cl.multiclass(["bug", "bill"], ["Bug ", "bill"]), "'bug' and 'Bug '"),
        (lambda: cl.multiclass([1, 2, 3], [0, 1, 2]), "one below"),
        (lambda: cl.multiclass(TRUTH, [10, 90, 80, 30]), "may be scores"),
        (lambda: cl.sweep(pd.Series(TRUTH), pd.Series(SCORES).sort_values()), "different order"),
        (lambda: cl.sweep(TRUTH, SCORES).roc_auc_interval("delong"), "no width"),
        (
            lambda: cl.bootstrap(TRUTH, SCORES, "f1", threshold=0.5, versus=[10, 90, 80, 30]),
            "different scales",
        ),
    ],
)
def test_a_suspicion_is_one_warning_at_the_callers_line(call, message):
    with pytest.warns(UserWarning, match=message) as caught:
        call()
    assert [warning.filename for warning in caught] == [__file__]


def test_what_only_looks_odd_is_counted():
    assert cl.multiclass([0.5, 1, 1.5], [0.5, 2.5, 1.5]).accuracy == 2 / 3
    assert cl.multiclass(["EU", "NA"], ["EU", "NA"], labels=["EU", "NA"]).accuracy == 1
    assert cl.multiclass(["a", "A"], ["a", "a"]).accuracy == 0.5
    assert cl.confusion(["EU", "NA"], ["NA", "NA"], positive="NA").fp == 1
    assert cl.confusion(["none", "mild"], ["none", "mild"], positive="mild").tn == 1
    assert cl.confusion([False, True], [False, True], positive=False).recall == 1
    assert cl.confusion(["y", "n"], pd.Series([True, False], dtype=object), "y").recall == 1
    assert cl.sweep(pd.Series(TRUTH, index=[7, 2, 9, 0]), pd.Series(SCORES)).roc_auc == 1


def test_rows_with_counts():
    s = cl.sweep([1, 0, 1, 0], [0.9, 0.9, 0.1, 0.1], counts=[80, 20, 20, 880])
    assert s.roc_auc == pytest.approx(8 / 9)


def test_log_loss_is_not_clipped():
    assert cl.log_loss([1, 0], [0, 0.5]) == math.inf
    assert cl.log_loss([1, 0], [0, 0.5], counts=[0, 3]) == pytest.approx(math.log(2))


def test_scores_that_run_backwards_are_pointed_out():
    real, scores = examples.two_bells(30, 70)
    assert "other class" in repr(cl.sweep(real, -scores))
    assert "other class" not in repr(cl.sweep(real, scores))


def test_a_thousand_classes_show_as_a_summary():
    actual = np.arange(5_000) % 1_000
    m = cl.multiclass(actual, np.where(actual == 777, 778, actual))
    assert len(m._repr_html_()) < 5_000
    lines = [line.split() for line in repr(m).splitlines()]
    assert lines[1] == ["777", "778", "5"] and ["777", "undefined", "0.000", "0.000", "5"] in lines
