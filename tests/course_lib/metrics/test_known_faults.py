"""Small inputs that metric libraries have got wrong, each with its right answer."""

import math
from fractions import Fraction

import numpy as np
import pytest

import course_lib as cl

FRAUD = ["fraud", "ok", "fraud", "ok", "ok"], [0.9, 0.6, 0.5, 0.3, 0.1]


def exactly(*values):
    """Fractions as text, with None for undefined."""
    return pytest.approx(
        [math.nan if v is None else Fraction(v) * 1.0 for v in values], nan_ok=True
    )


def cells(c):
    return c.tp, c.fp, c.fn, c.tn


@pytest.mark.parametrize(
    ("actual", "scores", "auc", "ap"),
    [
        pytest.param([1, 0, 0, 1, 0], [0.6, 0.2, 0.6, 0.6, 0.6], "2/3", "1/2", id="scattered ties"),
        pytest.param([0, 0, 1, 0, 0], [0.3] * 5, "1/2", "1/5", id="no trapezoids"),
        pytest.param([0, 1, 0, 1], [41, 55, 60, 78], "3/4", "5/6", id="no hidden sigmoid"),
        pytest.param([1, 1, 0, 0], [0.1, 0.5, 0.4, 0.9], "1/4", "1/2", id="no flipping"),
        pytest.param([0, 1], [0.3, 0.1 + 0.2], "1", "1", id="no tolerance"),
        pytest.param([0, 1], [2**60, 2**60 + 1], "1", "1", id="integers beyond floats"),
        pytest.param([0, 1, 0], [0.0, -0.0, -2], "3/4", "1/2", id="signed zeros tie"),
    ],
)
def test_areas(actual, scores, auc, ap):
    s = cl.sweep(actual, scores)
    assert [s.roc_auc, s.average_precision] == exactly(auc, ap)


def test_word_labels_with_a_positive():
    s = cl.sweep(*FRAUD, positive="fraud")
    assert [s.roc_auc, s.average_precision] == exactly("5/6", "5/6")


@pytest.mark.parametrize(
    ("actual", "predicted", "counts", "metrics"),
    [
        ([1, 1, 0, 0, 0], [0, 0, 1, 0, 1], (0, 2, 2, 1), ("1/5", "0", "0", "0")),
        ([0, 1, 0, 1], [0, 0, 0, 0], (0, 0, 2, 2), ("1/2", None, "0", "0")),
        ([0, 0, 0], [0, 0, 0], (0, 0, 0, 3), ("1", None, None, None)),
        (
            [1] * 3 + [0] * 7,
            [1, 0, 0, 1, 1, 1, 0, 0, 0, 0],
            (1, 3, 2, 4),
            ("1/2", "1/4", "1/3", "2/7"),
        ),
    ],
)
def test_cells_and_zero_over_zero(actual, predicted, counts, metrics):
    c = cl.confusion(actual, predicted)
    assert cells(c) == counts
    assert [c.accuracy, c.precision, c.recall, c.f1] == exactly(*metrics)


@pytest.mark.parametrize(("label", "missing"), [(1, "no negatives"), (0, "no positives")])
def test_auc_names_the_missing_class(label, missing):
    with pytest.raises(ValueError, match=f"both classes.*{missing}"):
        _ = cl.sweep([label] * 3, [0.2, 0.7, 0.5]).roc_auc


@pytest.mark.parametrize(
    ("actual", "scores", "message"),
    [
        (*FRAUD, "'fraud', 'ok'. Which one is positive"),
        ([1, 2, 2, 1, 2], [0.1, 0.8, 0.6, 0.3, 0.9], "1, 2. Which one is positive"),
        ([0, 1, 0, 1], [0.2, math.nan, 0.4, 0.7], "NaN .* index 1"),
        ([1, 0, 1, 0], [math.inf, math.inf, 0.6, 0.1], "infinite at index 0"),
        ([0, 1, 0], [[0.8, 0.2], [0.3, 0.7], [0.6, 0.4]], r"shape \(3, 2\).*\[:, 1\]"),
    ],
)
def test_refusals(actual, scores, message):
    with pytest.raises(ValueError, match=message):
        cl.sweep(actual, scores)


def test_a_score_on_the_threshold_is_flagged():
    assert cells(cl.sweep([1, 0, 1, 0], [0.5, 0.5, 0.8, 0.2]).at(0.5)) == (2, 1, 0, 1)


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("typed", [float, np.float64])
def test_thresholds_compare_in_the_scores_dtype(dtype, typed):
    s = cl.sweep([1, 0, 1], np.array([0.7, 0.2, 0.95], dtype=dtype))
    assert cells(s.at(typed(0.7))) == (2, 0, 0, 1)
    assert (s.at(1e300).flagged, s.at(-1e300).flagged) == (0, 3)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int64, np.uint64])
def test_whole_scores_take_any_threshold(dtype):
    s = cl.sweep([0, 1, 1], np.array([0, 55, 127], dtype=dtype))
    cuts = [-math.inf, -5, 0, 0.5, 55, 55.5, 127, 127.5, 300, math.inf]
    assert [s.at(t).flagged for t in cuts] == [3, 3, 3, 2, 2, 1, 1, 0, 0, 0]


def test_huge_whole_scores_keep_their_thresholds():
    s = cl.sweep([0, 1], [2**60, 2**60 + 1])
    assert [s.at(t).flagged for t in s.thresholds] == [0, 1, 2]


@pytest.mark.parametrize(
    ("actual", "scores", "precision", "recall"),
    [
        ([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1], [None, "1", "1/2", "2/3", "1/2"], "0 1/2 1/2 1 1"),
        ([0, 1, 1, 0], [0.9, 0.7, 0.5, 0.2], [None, "0", "1/2", "2/3", "1/2"], "0 0 1/2 1 1"),
    ],
)
def test_curves_line_up_with_their_thresholds(actual, scores, precision, recall):
    s = cl.sweep(actual, scores)
    assert s.thresholds.tolist() == [math.inf, *scores]
    assert s.precision.tolist() == exactly(*precision)
    assert s.recall.tolist() == exactly(*recall.split())


def test_an_undefined_f1_does_not_win():
    s = cl.sweep([0, 1, 1, 0], [0.95, 0.8, 0.6, 0.3])
    assert (s.best_fbeta(1), s.at(0.6).f1) == (0.6, 0.8)


def test_prices_that_floats_round_apart_still_tie():
    # Flagging all costs 3 * 0.3 and flagging none 0.9, though 3 * 0.3 < 0.9 in floats.
    assert cl.sweep([0, 0, 0, 1], [5, 4, 3, 2]).cheapest(false_alarm=0.3, miss=0.9) == math.inf


@pytest.mark.parametrize("dtype", [int, bool, float])
def test_predictions_passed_as_scores_draw_a_warning(dtype):
    with pytest.warns(UserWarning, match="look like predictions"):
        s = cl.sweep([1, 1, 0, 0, 0], np.array([1, 0, 0, 0, 0], dtype=dtype))
    assert [s.roc_auc, s.average_precision] == exactly("3/4", "7/10")


@pytest.mark.filterwarnings("error")
def test_scores_that_merely_reach_0_and_1_draw_none():
    assert cl.sweep([1, 1, 1, 0], [0, 0.5, 1, 0]).at(0.5).tp == 2


@pytest.mark.parametrize(
    ("actual", "predicted", "right"),
    [("aabbc", "aabbb", ["5/9", "2/3", "3/5"]), ("aaaab", "abbbb", ["5/8", "5/8", "2/5"])],
)
def test_macro_means(actual, predicted, right):
    m = cl.multiclass(list(actual), list(predicted))
    assert [m.precision("macro"), m.recall("macro"), m.f1("macro")] == exactly(*right)


@pytest.mark.parametrize("sign", [1, -1])
def test_more_pairs_than_a_float_can_count_leave_auc_between_0_and_1(sign):
    real = np.arange(20) < 10
    for counts in np.random.default_rng(0).integers(1, 10**12, (50, 20)):
        s = cl.sweep(real, -sign * np.arange(20), counts=counts)
        low, high = s.roc_auc_interval()
        assert 0 <= low <= s.roc_auc <= high <= 1
        assert s.roc_auc == pytest.approx(max(sign, 0))
