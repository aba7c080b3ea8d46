"""Seeded random inputs, full of ties, against scikit-learn, SciPy and plain counting."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import calibration, metrics

import course_lib as cl

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SCORE = st.integers(0, 6).map(lambda n: n / 7) | st.floats(0, 1)


def cases(score=SCORE, each=1):
    """Labels and scores, with at least `each` cases of both classes."""
    side = st.lists(score, min_size=each, max_size=15)
    rows = st.tuples(side, side).flatmap(
        lambda pair: st.permutations([(True, s) for s in pair[0]] + [(False, s) for s in pair[1]])
    )
    return rows.map(lambda r: tuple(map(np.array, zip(*r, strict=True))))


WITH_UNSCORED = SCORE | st.just(math.nan)


def close(value):
    return pytest.approx(value, nan_ok=True, abs=1e-12)


def counted(actual, scores, threshold):
    pairs = [(a, s >= threshold) for a, s in zip(actual, scores, strict=True)]
    tp, fp, fn, tn = map(pairs.count, [(1, 1), (0, 1), (1, 0), (0, 0)])
    return cl.Confusion(tp=tp, fp=fp, fn=fn, tn=tn)


def wins(actual, scores):
    ranks = np.nan_to_num(scores, nan=-1)
    return np.array([[(p > n) + (p == n) / 2 for n in ranks[~actual]] for p in ranks[actual]])


@given(cases(), SCORE)
def test_metrics_match_scikit_learn(data, threshold):
    actual, flagged = data[0], data[1] >= threshold
    c = cl.confusion(actual, flagged)
    p, r, f2, _ = metrics.precision_recall_fscore_support(
        actual, flagged, beta=2, average="binary", zero_division=np.nan
    )
    assert [c.precision, c.recall, c.fbeta(2)] == close([p, r, f2])
    assert c.f1 == close(metrics.f1_score(actual, flagged))
    assert c.accuracy == close(metrics.accuracy_score(actual, flagged))
    assert c.specificity == close(metrics.recall_score(~actual, ~flagged)) == 1 - c.fpr
    assert np.nan_to_num(c.mcc) == close(metrics.matthews_corrcoef(actual, flagged))
    assert c.npv == close(metrics.precision_score(~actual, ~flagged, zero_division=np.nan))
    assert c.balanced_accuracy == close(metrics.balanced_accuracy_score(actual, flagged))
    assert c.kappa == close(metrics.cohen_kappa_score(actual, flagged))
    weight = np.where(actual, 0.02 / c.positives, 0.98 / c.negatives)
    rare = metrics.precision_score(actual, flagged, sample_weight=weight, zero_division=np.nan)
    assert c.precision_at(0.02) == close(rare)


@given(cases())
def test_curves_match_scikit_learn(data):
    s = cl.sweep(*data)
    assert s.roc_auc == close(metrics.roc_auc_score(*data))
    assert s.average_precision == close(metrics.average_precision_score(*data))
    theirs = metrics.roc_curve(*data, drop_intermediate=False)
    np.testing.assert_allclose([s.fpr, s.recall, s.thresholds], theirs)


@given(cases(WITH_UNSCORED), st.integers(0, 12))
def test_sweep_matches_counting(data, capacity):
    s = cl.sweep(*data, allow_unscored=True)
    table = {t: counted(*data, t) for t in s.thresholds}
    assert {t: s.at(t) for t in table} == table
    assert s.precision.tolist() == close([c.precision for c in table.values()])
    assert s.roc_auc == close(wins(*data).mean())
    at_each_catch = [0 if math.isnan(x) else table[x].precision for x in data[1][data[0]]]
    assert s.average_precision == close(np.mean(at_each_catch))
    assert s.within_capacity(capacity) == min(t for t, c in table.items() if c.flagged <= capacity)


@given(cases(WITH_UNSCORED), *[st.sampled_from(["0.1", "0.3", "1", "2", "3"])] * 2)
def test_best_thresholds_match_an_exact_search(data, first, second):
    s, a, b = cl.sweep(*data, allow_unscored=True), Fraction(first), Fraction(second)
    table = {t: counted(*data, t) for t in s.thresholds}  # highest first, so it wins a tie
    fbeta = {t: c.tp / (c.tp + (a**2 * c.fn + c.fp) / (1 + a**2)) for t, c in table.items()}
    assert s.best_fbeta(float(a)) == max(fbeta, key=fbeta.get)
    bills = {t: c.fp * a + c.fn * b for t, c in table.items()}
    assert s.cheapest(false_alarm=float(a), miss=float(b)) == min(bills, key=bills.get)


@given(cases(WITH_UNSCORED), st.integers(0, 10))
def test_for_recall_matches_an_exact_search(data, tenths):
    s = cl.sweep(*data, allow_unscored=True)
    enough = [t for t in s.thresholds if 10 * counted(*data, t).tp >= tenths * data[0].sum()]
    if enough:
        assert s.for_recall(tenths / 10) == max(enough)
    else:
        with pytest.raises(ValueError, match="positives have no score"):
            s.for_recall(tenths / 10)


@given(cases(WITH_UNSCORED), SCORE, st.randoms())
def test_counts_are_repeated_rows(data, threshold, random):
    counts = np.array([random.randrange(4) for _ in data[0]])
    rows = [column.repeat(counts) for column in data]
    assume(len(set(rows[0])) == 2)

    def everything(s):
        best = s.best_fbeta(2), s.cheapest(false_alarm=1, miss=3), s.within_capacity(5)
        intervals = *s.roc_auc_interval("delong"), *s.roc_auc_interval("newcombe")
        return [s.roc_auc, s.average_precision, *best, *intervals, *s.thresholds, *s.precision]

    s = cl.sweep(*data, allow_unscored=True, counts=counts)
    assert everything(s) == close(everything(cl.sweep(*rows, allow_unscored=True)))
    c = cl.confusion(data[0], data[1] >= threshold, counts=counts)
    assert c == s.at(threshold) == counted(*rows, threshold)


@given(cases(st.floats(0.001, 0.999)), st.randoms())
def test_counts_match_sample_weights(data, random):
    counts = [random.randrange(1, 10**12) for _ in data[0]]
    s = cl.sweep(*data, counts=counts)
    ours = [
        s.roc_auc,
        s.average_precision,
        *(f(*data, counts=counts) for f in (cl.brier, cl.log_loss)),
    ]
    peers = "roc_auc_score", "average_precision_score", "brier_score_loss", "log_loss"
    assert ours == close([getattr(metrics, f)(*data, sample_weight=counts) for f in peers])
    assert cl.log_loss(*data) == close(metrics.log_loss(*data))


@given(
    st.lists(st.tuples(*[st.sampled_from("abcd")] * 2, st.integers(1, 5)), min_size=1), st.data()
)
def test_some_of_the_classes_match_scikit_learn(rows, data):
    actual, predicted, counts = zip(*rows, strict=True)
    m = cl.multiclass(actual, predicted, counts=counts)
    over = data.draw(st.lists(st.sampled_from(m.labels), min_size=1, unique=True))
    for average in ["macro", "weighted", "micro"]:
        theirs = metrics.precision_recall_fscore_support(
            actual, predicted, average=average, labels=over, sample_weight=counts
        )
        assert [f(average, over=over) for f in (m.precision, m.recall, m.f1)] == close(theirs[:3])
    assume(len(m.labels) > 1)
    assert m.kappa == close(metrics.cohen_kappa_score(actual, predicted, sample_weight=counts))


@given(cases(WITH_UNSCORED, each=2))
def test_delong_matches_the_table_of_pairs(data):
    w = wins(*data)
    error = math.sqrt(w.mean(1).var(ddof=1) / w.shape[0] + w.mean(0).var(ddof=1) / w.shape[1])
    expected = np.clip(w.mean() + stats.norm.ppf([0.025, 0.975]) * error, 0, 1)
    assert cl.sweep(*data, allow_unscored=True).roc_auc_interval("delong") == close(tuple(expected))


@given(st.integers(0, 400), st.integers(0, 400))
def test_wilson_matches_scipy(hits, misses):
    assume(hits + misses)
    expected = stats.binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert cl.wilson(hits, hits + misses) == close(tuple(expected))


@given(st.lists(st.tuples(*[st.sampled_from("abcd")] * 2), min_size=1, max_size=25))
def test_multiclass_matches_scikit_learn(rows):
    actual, predicted = zip(*rows, strict=True)
    m = cl.multiclass(actual, predicted)
    assert m.matrix.tolist() == metrics.confusion_matrix(actual, predicted).tolist()
    for average in ["macro", "weighted", "micro"]:
        theirs = metrics.precision_recall_fscore_support(actual, predicted, average=average)
        assert (m.precision(average), m.recall(average), m.f1(average)) == close(theirs[:3])
    assert m.f1("micro") == close(m.accuracy)
    for label, c in m.per_class.items():
        assert c == cl.confusion(np.array(actual) == label, np.array(predicted) == label)


@given(cases(st.integers(0, 64).map(lambda n: n / 64)), st.sampled_from(["uniform", "quantile"]))
def test_calibration_matches_scikit_learn(data, strategy):
    assert cl.brier(*data) == close(metrics.brier_score_loss(*data))
    ours = cl.reliability(*data, bins=4, strategy=strategy)
    theirs = calibration.calibration_curve(*data, n_bins=4, strategy=strategy)
    np.testing.assert_allclose([ours.observed, ours.predicted], theirs)
    assert ours.counts.sum() == len(data[0])
