"""Each interval against its formula, worked out another way, and against the truth."""

import math
from dataclasses import astuple
from itertools import product

import numpy as np
import pytest
from scipy import optimize, special, stats

import course_lib as cl
from benchmarks import coverage
from course_lib import examples
from course_lib.uncertainty import intervals, measures
from course_lib.uncertainty.intervals import Z
from course_lib.uncertainty.samples import AREAS, Cases, Scored, Verdicts
from course_record.measures import saving


def numbers(estimate):
    return astuple(estimate)[:3]


def verdicts(*cells):
    real, flagged = np.array([[1, 0, 1, 0], [1, 1, 0, 0]], dtype=bool)
    return Verdicts(Cases(real, np.array(cells)), flagged)


def two_models(positives=40, negatives=160):
    real, scores = examples.two_bells(positives, negatives)
    rival = scores + np.random.default_rng(1).normal(0, 0.7, len(real))
    scores[::17] = np.nan
    return real, scores.round(1), rival.round(1)


def compared(*columns, **options):
    plan = {"thresholds": (1, 0.5), "false_alarm": 1, "miss": 9, "allow_unscored": True}
    d = cl.compare(*columns, **plan, **options)
    return np.array([[numbers(side[name]) for name in d] for side in (d, d.first, d.second)])


@pytest.mark.parametrize(
    ("name", "part", "whole"),
    [
        ("accuracy", 50, 60),
        ("precision", 11, 18),
        ("recall", 11, 14),
        ("specificity", 39, 46),
        ("fpr", 7, 46),
        ("npv", 39, 42),
        ("prevalence", 14, 60),
    ],
)
def test_a_share_gets_wilsons_interval_on_its_own_total(name, part, whole):
    expected = stats.binomtest(part, whole).proportion_ci(method="wilson")
    assert numbers(verdicts(11, 7, 3, 39).estimate(name)) == pytest.approx(
        (part / whole, *expected)
    )


def test_bills_and_savings():
    def values(prevalence):
        savings = [saving(1, 9, over, prevalence) for over in ("nothing", "everything")]
        return [m([11, 7, 3, 39]) for m in [measures.bill(1, 9, prevalence), *savings]]

    assert values(None) == pytest.approx(np.array([34, 126 - 34, 46 - 34]) / 60)
    bill = 0.99 * 7 / 46 + 9 * 0.01 * 3 / 14
    assert values(0.01) == pytest.approx([bill, 0.09 - bill, 0.99 - bill])


def test_no_interval_has_zero_width_or_leaves_out_its_value():
    for cells in list(product([0, 1, 30], repeat=4))[1:]:
        model = verdicts(*cells)
        for measure in (m for name, m in coverage.MEASURES.items() if name != "prevalence"):
            for value, low, high in map(
                numbers, [model.estimate(measure), model.minus(model, measure)]
            ):
                assert math.isnan(value) or (low <= value <= high and low < high), cells
    for scores in ([4, 3, 2, 1], [1, 2, 3, 4], [5, 5, 5, 5], [math.nan] * 4):
        model = Scored(Cases(np.arange(4) < 2), np.array(scores))
        for area in AREAS:
            for value, low, high in map(numbers, [model.estimate(area), model.minus(model, area)]):
                assert low <= value <= high and low < high


@pytest.mark.parametrize("separation", [0, 1.5, 2.2])
@pytest.mark.parametrize("m", [5, 30])
def test_the_areas_follow_their_formulas(m, separation):
    real, scores = examples.two_bells(m, n := 200, separation)
    model = Scored(Cases(real), scores)
    auc, ap = model.sweep.roc_auc, model.sweep.average_precision

    def newcombe(t):
        shape = 1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))
        return (auc - t) ** 2 - Z**2 * t * (1 - t) * shape / (m * n)

    wins = scores[real, None] > scores[~real]
    error = math.sqrt(wins.mean(1).var(ddof=1) / m + wins.mean(0).var(ddof=1) / n)
    sides = np.array([-Z, Z])
    ends = [*special.expit(special.logit(auc) + sides * error / (auc * (1 - auc)))]
    ends += [optimize.brentq(newcombe, auc, edge) for edge in (0, 1)]
    assert numbers(model.estimate("roc_auc")) == pytest.approx((auc, min(ends), max(ends)))
    assert model.sweep.roc_auc_interval() == pytest.approx((min(ends), max(ends)))
    low, high = special.expit(special.logit(ap) + sides / math.sqrt(m * ap * (1 - ap)))
    found = model.estimate("average_precision")
    assert low - 1e-9 <= found.low < found.high <= high + 1e-9
    assert separation != 1.5 or m == 5 or (found.low, found.high) == pytest.approx((low, high))


def test_a_nearly_perfect_ap_is_not_less_sure_than_a_good_one():
    good, better = (intervals.boyd(ap, 100, Z)[0] for ap in (0.95, 0.9999))
    assert good < better


@pytest.mark.parametrize(("both", "first", "second", "neither"), [(14, 5, 0, 22), (2, 9, 6, 1)])
def test_paired_recall_follows_newcombe(both, first, second, neither):
    counts = [both, first, second, neither, 50]
    d = cl.compare(
        [1, 1, 1, 1, 0], [1, 1, 0, 0, 0], [1, 0, 1, 0, 0], thresholds=(1, 1), counts=counts
    )
    n, a, b = sum(counts[:4]), both + first, both + second
    cross = both * neither - first * second
    phi = (max(cross - n / 2, 0) if cross > 0 else cross) / math.sqrt(a * (n - a) * b * (n - b))
    (a_down, a_up), (b_down, b_up) = (abs(np.array(cl.wilson(k, n)) - k / n) for k in (a, b))
    down, up = (
        math.sqrt(x**2 + y**2 - 2 * phi * x * y) for x, y in [(a_down, b_up), (a_up, b_down)]
    )
    assert numbers(d["recall"]) == pytest.approx((a - b) / n + np.array([0, -down, up]))
    with pytest.raises(KeyError, match="areas need scores"):
        d["roc_auc"]


@pytest.mark.parametrize("area", AREAS)
def test_influence_is_the_effect_of_one_more_case(area):
    real, scores, _ = two_models(12, 30)
    counts = np.full(len(real), 10**6)
    model = Scored(Cases(real, counts), scores)
    moved = [
        getattr(cl.sweep(real, scores, allow_unscored=True, counts=counts + extra), area)
        for extra in np.eye(len(real), dtype=int)
    ]
    effects = np.array(moved) - getattr(model.sweep, area)
    assert model.influence(area) * 10**6 == pytest.approx(effects * 10**6, abs=1e-6)


def test_two_models_on_different_scales():
    columns = [1] * 50 + [0] * 50, [0.09] * 45 + [0.01] * 55, [0.9] * 30 + [0.1] * 70
    d = cl.compare(*columns, thresholds=(0.05, 0.5), false_alarm=1, miss=9)
    assert [d["recall"].value, d["cost"].value, d["roc_auc"].value] == pytest.approx(
        [0.3, -135, 0.15]
    )
    assert d["cost"].high < 0 < d["recall"].low and "-135" in repr(d)
    assert (d.first["cost"].value, d.second["cost"].value, d["cost"].value) == (45, 180, -135)


def test_swapping_the_models_turns_each_difference_round():
    real, *models = two_models()
    one = cl.compare(real, *models, thresholds=(1, 0.5), allow_unscored=True)
    two = cl.compare(real, *models[::-1], thresholds=(0.5, 1), allow_unscored=True)
    assert [x.low for x in one.values()] == pytest.approx([-x.high for x in two.values()])


@pytest.mark.parametrize("clustered", [False, True])
def test_counts_give_the_intervals_of_repeated_rows(clustered):
    columns, rng = two_models(), np.random.default_rng(0)
    counts, cluster = rng.integers(0, 4, 200), np.arange(200) // 4
    short = compared(*columns, counts=counts, cluster=cluster if clustered else None)
    long = [column.repeat(counts) for column in columns]
    assert short == pytest.approx(
        compared(*long, cluster=cluster.repeat(counts) if clustered else None)
    )


def test_clusters_of_one_row_change_nothing():
    names = [f"patient {i}" for i in range(200)]
    assert compared(*two_models(), cluster=names) == pytest.approx(compared(*two_models()))


def test_copies_of_a_row_are_no_new_evidence():
    columns = two_models(200, 800)
    once = compared(*columns)
    copied = compared(*(column.repeat(5) for column in columns), cluster=np.arange(5_000) // 5)
    copied[:, -3] /= 5  # the bill, which is for five times the cases
    assert np.ptp(copied, axis=2) == pytest.approx(np.ptp(once, axis=2), rel=0.1)


def test_perfect_recall_in_clusters_counts_the_clusters():
    cases = Cases(np.arange(60) < 30, clusters=np.arange(60) // 5)
    assert numbers(Verdicts(cases, cases.real).estimate("recall")) == pytest.approx(
        (1, *cl.wilson(6, 6))
    )


@pytest.mark.parametrize("cluster", [1, 3])
def test_a_slice_of_the_coverage_benchmark(cluster):
    found = {name: np.mean(shares) for name, shares in coverage.coverage(10, cluster, 100).items()}
    # With 150 samples a figure is uncertain by two points. The benchmark itself asks for 93%.
    short = {name for name, held in found.items() if held < 0.9}
    assert short == {name for name in found if name.startswith(coverage.OLD)}
