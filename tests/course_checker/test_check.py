"""What a learner is told, for answers that no exercise lists."""

import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import course_lib as cl
from course_checker.kinds import Number
from course_checker.verdict_display import note
from course_lib.practice import check, hint, progress, study_plan
from tests.course.declared import EXERCISES, NOTEBOOKS

ONE_OF_EACH = [
    EXERCISES[name]
    for name in [
        "axle_fpr", "axle_cells", "quiz_flip", "known_from_holes", "reckless_scanner",
        "same_order", "plants_needed", "card_record", "my_precision", "my_recalls",
    ]
]  # fmt: skip


def mark(name, answer):
    return EXERCISES[name].mark(answer)


def typed(name, source, tmp_path):
    """Mark code that has lines to quote, as a notebook's cell has."""
    (tmp_path / "cell.py").write_text(source, encoding="utf-8")
    namespace = {}
    exec(compile(source, str(tmp_path / "cell.py"), "exec"), namespace)
    return EXERCISES[name].judge(EXERCISES[name].observe(namespace))


@pytest.mark.parametrize(
    "answer",
    [2 / 7, 0.29, 0.286, 0.2857, Fraction(2, 7), Decimal("0.286"), np.float32(2 / 7),
     np.float32(0.29), np.array(2 / 7)],
)  # fmt: skip
def test_any_kind_of_number_and_sensible_rounding_pass(answer):
    assert mark("axle_fpr", answer).status == "right"


@pytest.mark.parametrize(
    ("right", "answer", "passes"),
    [(0.0075, 0.01, False), (0.0004, 0.0, False), (0.0198, 0.02, True), (0.992, 1, False),
     (163.17, 163, True), (74_800, 74_801, False), (74_800.0, 74_900, False), (65, 65.0, True),
     (0.6, 0.61, False), (0.2857, 0.3, False), (0.125, 0.13, True), (0.125, 0.12, True),
     (0.992, 0.99, True), (0.992, 0.993, False), (0.992, 0.994, False), (0.992, 0.99204, False),
     (0.998, 1, False), (0.00477, 0.005, False), (0.00477, 0.0048, True), (0.75, 0.751, False)],
)  # fmt: skip
def test_rounding_has_limits(right, answer, passes):
    exercise = Number(name="x", lesson=1, right=right)
    assert (exercise.judge(exercise.observe({"x": answer})).status == "right") == passes


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("axle_cells", {"TP": 3, "FP": np.int64(2), "FN": 1.0, "TN": 5}),
        ("axle_cells", cl.Confusion(tp=3, fp=2, fn=1, tn=5)),
        ("blight_interval", cl.wilson(17, 20)),
        ("blight_interval", [0.64, 0.95]),
        ("precision_dip", (52, 66)),
        ("looser_recall", (0.72, 0.88)),
        ("needed_fpr", 0.0047),
        ("needed_fpr", 0.0048),
        ("sorter_macro_recall", (0.95 + 0.717 + 0.4) / 3),
        ("forgery_ap", 0.333 * 1 + 0.333 * 0.5 + 0.333 * 0.6),
        ("quiz_flip", " D) "),
        ("known_from_holes", {"False alarms", "precision"}),
        ("known_from_holes", "precision, false alarms"),
        ("same_order", np.linspace(0.9, 1, 5)),
        ("same_order", pd.Series(np.linspace(0.9, 1, 5))),
        ("same_order", pl.Series(np.linspace(0.9, 1, 5))),
    ],
)
def test_other_ways_to_write_the_same_answer_pass(name, answer):
    assert mark(name, answer).status == "right"


@pytest.mark.parametrize(
    ("name", "answer", "status", "words"),
    [
        ("axle_precision", 60, "wrong", "percentage"),
        ("axle_precision", 75, "wrong", "which is recall"),
        ("axle_precision", 5 / 3, "wrong", "upside down"),
        ("axle_precision", 0.4, "wrong", "one minus"),
        ("axle_precision", 3 / 11, "wrong", "3 / 11"),
        ("axle_precision", 3 / 3 + 2, "wrong", "brackets"),
        ("forgery_auc", 10.5 / 15, "wrong", "too low"),
        ("precision_dip", {"low": math.nan, "high": 50}, "malformed", "real number"),
        ("card_threshold", cl.sweep([0, 1], [2, 3]), "malformed", "of type `Sweep`"),
        ("axle_precision", -2, "wrong", "between 0 and 1"),
        ("axle_fpr", 0.28, "wrong", "digits dropped"),
        ("axle_fpr", 0.3, "wrong", "digits dropped"),
        ("axle_precision", "60%", "malformed", "0.25"),
        ("axle_precision", "0.6", "malformed", "no quotation marks"),
        ("axle_precision", (0, 6), "malformed", "comma"),
        ("axle_precision", True, "malformed", "single number"),
        ("axle_precision", ..., "unanswered", "in place of"),
        ("axle_cells", {"tp": 3, "fp": 2, "fn": 1, "tn": ...}, "malformed", '["tn"]'),
        ("axle_cells", [3, 2, 1, 5], "malformed", "these keys"),
        ("axle_cells", {"tp": 3, "fp": 2, "fn": 1, "tn": 9}, "wrong", "add up to 15"),
        ("reckless_scanner", {"tp": -1, "fp": 0, "fn": 5, "tn": 7}, "malformed", "at least 0"),
        ("quiz_flip", "accuracy", "malformed", '`"d"`'),
        ("my_precision", 0.6, "malformed", "def my_precision(tp, fp, fn, tn):"),
        ("my_precision", lambda tp, fp: 0, "malformed", "first line"),
        ("my_precision", lambda *cells: ..., "unanswered", "keeping that name"),
        ("my_precision", lambda tp, fp, fn, tn: tp / (tp + fp) * 0 or ..., "malformed", "ends"),
        (
            "my_precision",
            lambda tp, fp, *_: tp / (tp + fp) if tp else math.nan,
            "wrong",
            "simply 0",
        ),
        ("my_precision", lambda *cells: print(cells), "malformed", "prints"),
        ("my_precision", lambda *cells: 0.6, "wrong", "0.6 in all 16 trials"),
        ("my_precision", lambda tp, fp, fn, tn: tp / (tp + fp), "wrong", "ZeroDivisionError"),
        ("my_precision", lambda tp, fp, fn, tn: tp / max(tp + fp, 1), "wrong", "0 out of 0"),
        ("my_precision", lambda tp, fp, fn, tn: 100 * tp / (tp + fp), "wrong", "percentage"),
        ("my_precision", lambda tp, fp, fn, tn: tp / (tp + fn), "wrong", "That is recall"),
        ("my_precision", lambda tp, fp, fn, tn: tp / tp + fp, "wrong", "brackets"),
    ],
)
def test_a_slip_is_explained(name, answer, status, words):
    verdict = mark(name, answer)
    assert (verdict.status, verdict.points) == (status, 0)
    assert words in verdict.message


def bills(actual, scores, false_alarm, miss, thresholds, flag=np.greater_equal):
    return {
        t: false_alarm * flag(scores[~actual], t).sum() + miss * (~flag(scores[actual], t)).sum()
        for t in thresholds
    }


def cheapest_of(thresholds):
    def lowest_bill(actual, scores, *prices):
        found = bills(actual, scores, *prices, thresholds(scores))
        return min(found, key=found.get)

    return lowest_bill


def macro_f1_with_nanmean(matrix):
    precision, recall = matrix.diagonal() / matrix.sum(0), matrix.diagonal() / matrix.sum(1)
    return np.nanmean(2 * precision * recall / (precision + recall))


def f1_above(actual, scores, threshold):
    return cl.confusion(actual, scores > threshold).f1


GRID, ROUNDED = np.linspace(0, 1, 101), "rounded too far"


@pytest.mark.parametrize(
    ("name", "answer", "mistake"),
    [
        ("unplugged_accuracy", 24_850 / 25_000, "old misses forgotten"),
        ("unplugged_accuracy", 0.993, ""),
        ("unplugged_accuracy", 1, "misses forgotten"),
        ("needed_fpr", 95 / 20_000, "FP over all cases"),
        ("sorter_micro_f1", 0.896, "weighted for micro"),
        ("doping_ppv", 0.2, ROUNDED),
        ("dose_shares", {"precision": 0.2, "recall": 0.75}, ROUNDED),
        ("dose_shares", {"precision": 0.18, "recall": 0.75}, ROUNDED),
        ("dose_shares", {"precision": 0.18, "recall": 0.5}, ""),
        ("smoke_f2", 0.352, ""),
        ("plants_needed", 25, "trays for plants"),
        ("plants_needed", 246, "part of a tray"),
        ("lowest_bill", lambda *c: min(bills(*c, GRID).values()), "thresholds from a fixed grid"),
        ("lowest_bill", lambda *c: min(bills(*c, [*GRID, np.inf], np.greater).values()),
         "thresholds from a fixed grid"),
        ("lowest_bill", cheapest_of(sorted), "the threshold for its bill"),
        ("lowest_bill", cheapest_of(lambda s: [np.inf, *s]), "the threshold for its bill"),
        ("strictest_threshold", lambda a, s, r: max(t for t in GRID if (s[a] >= t).mean() >= r),
         "thresholds from a fixed grid"),
        ("my_macro_f1", macro_f1_with_nanmean, "a class left out of the mean"),
        ("honest_f1", lambda a, s, *test: f1_above(*test, cl.sweep(a, s).best_fbeta(1)),
         "> for >="),
        ("honest_f1",
         lambda a, s, *test: f1_above(*test, max(s, key=lambda t: (f1_above(a, s, t), t))),
         "> for >="),
        ("my_precision", lambda tp, fp, *_: tp / (tp + fp) if tp + fp else "nan",
         "text for a number"),
    ],
)  # fmt: skip
def test_a_near_miss_is_wrong_and_gets_its_true_name(name, answer, mistake):
    verdict = mark(name, answer)
    assert (verdict.status, verdict.mistake) == ("wrong", mistake)
    if mistake == ROUNDED:
        assert verdict.message.endswith("keep 2 decimals or more.") and " / " not in verdict.message
    if not mistake:
        assert "round" not in verdict.message and "close" not in verdict.message


@pytest.mark.parametrize(
    "function",
    [
        lambda tp, fp, *_: tp / (tp + fp) if tp + fp else "nan",
        lambda tp, fp, *_: tp / (tp + fp) + 0.0001 if tp + fp else math.nan,
        lambda tp, fp, *_: tp / (tp + fp) * 1.0001 if tp + fp else math.nan,
    ],
)
def test_a_wrong_result_never_looks_the_same_as_the_right_one(function):
    _, yours, right = mark("my_precision", function).detail.splitlines()
    assert yours.split(": ")[1] != right.split(": ")[1]


def test_the_smallest_failing_input_is_shown():
    verdict = mark("my_f1", lambda tp, fp, fn: 2 * tp / (2 * tp + fp + fn) if tp < 5 else 1)
    assert verdict.detail.splitlines() == [
        "my_f1(tp=5, fp=0, fn=3)",
        "  yours: 1",
        "  right: 0.769",
    ]


def test_an_exception_is_shown_with_the_learners_own_line(tmp_path):
    source = "import numpy as np\ndef my_auc(a, s):\n    x = 1\n    return np.stack([a, s[1:]])\n"
    verdict = typed("my_auc", source, tmp_path)
    assert verdict.status == "error" and "line 4" in verdict.message
    assert "return np.stack([a, s[1:]])" in verdict.detail and "ValueError" in verdict.detail


def test_a_function_cannot_flood_the_page_or_end_the_kernel(tmp_path, capsys):
    source = "def my_auc(a, s):\n    print('x' * 100_000)\n    raise SystemExit\n"
    assert typed("my_auc", source, tmp_path).status == "error"
    assert capsys.readouterr().out == ""


def test_an_endless_loop_can_be_interrupted():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mark("my_auc", interrupted)


def test_what_a_learner_typed_stays_text():
    html = note(mark("quiz_flip", "<img src=x>`<b>"))._repr_html_()
    assert "<img" not in html and "<b>" not in html and "&lt;img" in html


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=5)
        | st.dictionaries(st.sampled_from(["value", "calls", "error", "$", "tp", "missing"]), inner)
    ),
    max_leaves=8,
)


@given(ANYTHING)
def test_any_observation_gets_a_verdict(observation):
    for exercise in ONE_OF_EACH:
        assert exercise.judge(observation).points == 0
        assert exercise.form(observation).points == 0


@given(ANYTHING | st.sampled_from([10**400, 1j, object(), np.eye(2), range(10**9), math, int]))
def test_any_answer_can_be_observed_and_read(value):
    for exercise in ONE_OF_EACH:
        for answer in (value, lambda *_: value):
            observation = exercise.observe({exercise.name: answer})
            sent = json.loads(json.dumps(observation, allow_nan=False))
            assert "could not be read" not in exercise.judge(sent).message


def test_the_form_of_a_right_answer_and_a_wrong_one_look_the_same():
    for name, right, wrong in [
        ("axle_fpr", 2 / 7, 0.4),
        ("quiz_flip", "d", "a"),
        ("my_baseline", lambda actual: max(actual.mean(), 1 - actual.mean()), lambda actual: 0.5),
    ]:
        exercise = EXERCISES[name]
        forms = {exercise.form(exercise.observe({name: answer})) for answer in (right, wrong)}
        assert [form.status for form in forms] == ["ready"]


def test_check_finds_the_callers_answer_and_does_not_raise(capsys):
    exec('axle_precision = 0.75\ncheck("axle_precision")\ncheck("axle_fpr")', {"check": check})
    said = capsys.readouterr().out
    assert said.startswith("Not yet. 0.75 is 3 out of the 4") and "No answer found" in said


@pytest.mark.parametrize(
    ("mode", "name", "answer", "raises"),
    [
        ("autograde", "axle_precision", 0.6, False),
        ("autograde", "axle_precision", 0.75, True),
        ("validate", "axle_precision", ..., True),
        ("autograde", "diagnostic_1", "a", True),
        ("validate", "diagnostic_1", "a", False),
    ],
)
def test_under_nbgrader_a_failed_check_raises(mode, name, answer, raises, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", mode)
    if raises:
        with pytest.raises(AssertionError):
            check(name, {name: answer})
    else:
        assert check(name, {name: answer}) is None


def test_a_wrong_name_gets_the_cure():
    with pytest.raises(ValueError, match="Did you mean 'my_precision'"):
        check("my_precison")
    with pytest.raises(ValueError, match="quotation marks"):
        hint(0.6)
    with pytest.raises(ValueError, match="01_ten_scores"):
        progress("01")


def test_hints_come_one_step_at_a_time():
    first, second, third = EXERCISES["my_auc"].hints
    assert first in repr(hint("my_auc")) and second not in repr(hint("my_auc"))
    assert third in repr(hint("my_auc", 9))
    assert hint("my_auc", 2)._repr_html_().count(" open>") == 2


def test_progress_counts_points_and_says_what_is_next():
    answers = dict.fromkeys((one.name for one in NOTEBOOKS["01_ten_scores"]), ...)
    answers |= {"axle_cells": dict(tp=3, fp=2, fn=1, tn=5), "axle_precision": 0.75}
    said = repr(eval('progress("01_ten_scores")', {"progress": progress, **answers}))
    assert said.startswith("1 of 9 points. Next: `axle_precision`.")
    assert "axle_precision: not yet (recall for precision)" in said


def test_the_study_plan_links_to_its_lessons():
    answers = {question.name: question.right for question in NOTEBOOKS["00_diagnostic"]}
    answers |= {"diagnostic_4": "a", "diagnostic_9": ...}
    plan = eval("study_plan()", {"study_plan": study_plan, **answers})
    assert "../notebooks/04_f1_and_fbeta.ipynb" in plan._repr_html_()
