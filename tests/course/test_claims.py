"""The lessons' general claims, tried on models chosen to break them, and their things to try."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import nbformat
import numpy as np
import pytest
from scipy.stats import false_discovery_control
from sklearn.isotonic import IsotonicRegression

import course_lib as cl
from course_checker.course import installed
from course_lib import examples
from course_lib.views.show.probabilities import saving
from tests.course_lib.views.gallery import CARAVAN, INBOX, SEA, built, frames

BETAS = [Fraction(1, 4), Fraction(1, 2), 1, 2, 3, 10]


@cache
def cases():
    """Backwards, useless, weak and strong; tiny and large; rare and common; with many ties."""
    sizes = [(1, 1), (2, 7), (3, 300), (60, 3), (40, 400)]
    return [
        (real, np.round(scores, digits) + 0.25)
        for seed, size in enumerate(sizes)
        for separation in (-1, 0, 1, 4)
        for real, scores in [examples.two_bells(*size, separation, seed)]
        for digits in (0, 1)
    ]


@cache
def models():
    """Each model, with its four cells at every threshold, from the highest down."""
    sweeps = [cl.sweep(*case) for case in cases()]
    return [(model, [model.at(t) for t in model.thresholds]) for model in sweeps]


def exact_fbeta(c, beta):
    return Fraction((1 + beta**2) * c.tp) / ((1 + beta**2) * c.tp + c.fp + beta**2 * c.fn)


def bill(c, ratio):
    return c.fp + ratio * c.fn


def prose(stem):
    cells = nbformat.read(installed().notebooks / f"{stem}.ipynb", 4).cells
    return " ".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_with_equal_prices_accuracy_ranks_as_the_bill_does_at_any_prevalence():
    for model, cells in models():
        cheapest = model.at(model.cheapest(false_alarm=3, miss=3))
        assert cheapest.accuracy == max(c.accuracy for c in cells)


def test_no_threshold_reduces_both_mistakes():
    for _, cells in models():
        assert all(b.fp >= a.fp and b.fn <= a.fn for a, b in pairwise(cells))


def test_the_plain_net_can_gain_a_little_precision_for_free():
    net = cl.sweep(SEA[0] == "mackerel", SEA[1])
    free = [c.precision for c in map(net.at, range(40)) if c.recall >= net.at(20).recall]
    assert net.at(20).precision < max(free) == net.at(21).precision
    assert f"{max(free):.3f}" in prose("03_fishing_net")


def test_f1_lies_between_the_smaller_number_and_twice_that():
    for c in (c for _, cells in models() for c in cells if c.tp):
        smaller = min(c.precision, c.recall)
        assert smaller - 1e-12 <= c.f1 < 2 * smaller


def test_f1_falls_when_false_alarms_become_misses():
    week = cl.sweep(*INBOX).at(0.5)
    swapped = cl.Confusion(tp=week.tp - 100, fn=week.fn + 100, fp=week.fp - 100, tn=week.tn + 100)
    assert swapped.accuracy == week.accuracy and swapped.f1 < week.f1
    assert f"{swapped.f1:.3f}" in prose("04_f1_and_fbeta")


def test_f1_prefers_a_trade_exactly_when_it_beats_the_stated_rate():
    for _, cells in models():
        for a, b in combinations([c for c in cells[::4] if c.tp], 2):
            rate = 2 / exact_fbeta(a, 1) - 1
            assert (exact_fbeta(b, 1) > exact_fbeta(a, 1)) == (bill(b, rate) < bill(a, rate))


def test_flagging_everything_earns_an_f1_that_follows_the_prevalence():
    for _, cells in models():
        p = cells[-1].prevalence
        assert cells[-1].f1 == pytest.approx(2 * p / (1 + p))


def test_a_higher_beta_never_picks_a_higher_threshold():
    for model, _ in models():
        chosen = [model.best_fbeta(float(beta)) for beta in BETAS]
        assert chosen == sorted(chosen, reverse=True)


@pytest.mark.parametrize("beta", BETAS, ids=str)
def test_the_best_fbeta_is_cheapest_at_its_hidden_price(beta):
    for model, cells in models():
        best = model.at(model.best_fbeta(float(beta)))
        hidden = (1 + beta**2) / exact_fbeta(best, beta) - 1
        assert bill(best, hidden) == min(bill(c, hidden) for c in cells)
        assert hidden > beta**2 if best.fp or best.fn else hidden == beta**2


def test_the_square_root_rule_loses_to_mailing_nobody():
    weak = cl.sweep(CARAVAN()[0], CARAVAN()[1]["logistic"])
    cuts = [weak.cheapest(false_alarm=1, miss=5), math.inf, weak.best_fbeta(5**0.5)]
    cheapest, nobody, by_rule = (bill(weak.at(cut), 5) for cut in cuts)
    assert cheapest < nobody < by_rule
    assert f"{by_rule:,}" in prose("05_price_the_mistakes")


def test_guessing_earns_more_ap_than_the_prevalence_until_positives_are_many():
    orders = [np.isin(range(10), places) for places in combinations(range(10), 5)]
    assert np.mean([cl.sweep(real, range(10)).average_precision for real in orders]) > 0.6
    many = cl.sweep(*examples.two_bells(5_000, 45_000, separation=0))
    assert many.average_precision == pytest.approx(0.1, abs=0.005)


def test_the_second_macro_f1_is_never_the_lower():
    rng = np.random.default_rng(0)
    for size in rng.integers(3, 40, 100):
        m = cl.multiclass(*rng.choice(3, (2, size), p=[0.7, 0.2, 0.1]), labels=range(3))
        p, r = m.precision("macro"), m.recall("macro")
        assert 2 * p * r >= m.f1("macro") * (p + r) - 1e-12
        assert m.f1("micro") == pytest.approx(m.accuracy)


@pytest.mark.parametrize("effects", [0, 5, 150])
def test_benjamini_hochberg_is_stricter_and_holds_the_fdr(effects):
    shares = []
    for seed in range(400):
        real, p = examples.many_tests(200, effects, seed)
        found = false_discovery_control(p) <= 0.2
        assert not (found & (p > 0.2)).any()
        shares.append((found & ~real).sum() / max(1, found.sum()))
    luck = 3 * np.std(shares) / math.sqrt(len(shares))
    assert np.mean(shares) == pytest.approx(0.2 * (1 - effects / 200), abs=luck)


def test_a_strictly_rising_transform_keeps_both_areas():
    for real, scores in cases():
        plain, bent = cl.sweep(real, scores), cl.sweep(real, np.exp(scores))
        assert (bent.roc_auc, bent.average_precision) == (plain.roc_auc, plain.average_precision)


def test_isotonic_regression_makes_ties_and_changes_ap():
    holder, bayes = CARAVAN()[0], CARAVAN()[1]["naive Bayes"]
    stairs = IsotonicRegression(out_of_bounds="clip").fit(bayes[::2], holder[::2])
    before, after = (cl.sweep(holder[1::2], p) for p in (bayes[1::2], stairs.predict(bayes[1::2])))
    assert len(after.thresholds) < len(before.thresholds) / 10
    change = f"from {before.average_precision:.3f} to {after.average_precision:.3f}"
    assert change in prose("11_scores_are_not_probabilities")


@pytest.mark.parametrize("ratio", [0.2, 1, 5, 50])
def test_the_formula_gives_the_cheapest_threshold_for_calibrated_scores(ratio):
    scores = np.repeat(np.arange(1, 100), 100)
    real = np.tile(np.arange(100), 99) < scores  # of each 100 cases that score s, s are real
    model = cl.sweep(real, scores / 100)
    cheapest = model.cheapest(false_alarm=1, miss=ratio)
    assert bill(model.at(1 / (1 + ratio)), ratio) == pytest.approx(bill(model.at(cheapest), ratio))


def with_more_negatives(c, times):
    return cl.Confusion(tp=c.tp, fn=c.fn, fp=c.fp * times, tn=c.tn * times)


def test_a_likelihood_ratio_turns_the_odds_before_into_the_odds_after_at_any_prevalence():
    for c in (c for _, cells in models() for c in cells if c.tp and c.fp and c.fn and c.tn):
        plus, minus = c.recall / c.fpr, (1 - c.recall) / c.specificity
        town = with_more_negatives(c, 50)
        before = town.positives / town.negatives
        assert town.precision / (1 - town.precision) == pytest.approx(before * plus)
        assert (1 - town.npv) / town.npv == pytest.approx(before * minus)
        assert town.precision < c.precision and town.npv > c.npv
        assert town.balanced_accuracy == pytest.approx(c.balanced_accuracy)


def test_balanced_accuracy_prices_a_miss_at_the_negatives_for_each_positive():
    for c in (c for _, cells in models() for c in cells):
        cost = bill(c, c.negatives / c.positives)
        assert c.balanced_accuracy == pytest.approx(1 - cost / (2 * c.negatives))


@pytest.mark.parametrize("wet_days", [1, 6, 14, 19])
def test_only_the_true_chance_is_best_by_brier_and_log_loss_but_not_by_accuracy(wet_days):
    rain = np.arange(20) < wet_days
    forecasts = [np.full(20, days / 20) for days in range(21)]
    for loss in (cl.brier, cl.log_loss):
        losses = np.array([loss(rain, forecast) for forecast in forecasts])
        assert np.flatnonzero(losses <= losses.min() + 1e-9).tolist() == [wet_days]
    accuracies = [cl.confusion(rain, forecast >= 0.5).accuracy for forecast in forecasts]
    assert accuracies.count(accuracies[wet_days]) >= 10


def test_the_logistic_model_is_cheapest_at_every_price_in_the_directors_range():
    holder, scores = CARAVAN()
    logistic, bayes = (cl.sweep(holder, scores[name]) for name in ("logistic", "naive Bayes"))
    prices = np.linspace(5, 50, 451)
    assert all(saving(logistic, price) > max(0, saving(bayes, price)) for price in prices)
    assert saving(logistic, 3) < 0 and max(saving(bayes, 5), saving(bayes, 50)) < 0
    best = max(prices, key=lambda price: saving(logistic, price))
    assert best == pytest.approx((~holder).sum() / holder.sum(), abs=0.5)
    for miss, baseline in [(5, 5 * holder.sum()), (50, (~holder).sum())]:
        mailed = scores["logistic"] >= 1 / (1 + miss)
        cost = (mailed & ~holder).sum() + miss * (holder & ~mailed).sum()
        assert saving(logistic, miss) == pytest.approx(1 - cost / baseline)


@pytest.mark.parametrize("lesson", installed().lessons, ids=lambda lesson: lesson.stem)
def test_each_lesson_links_one_to_three_sources(lesson):
    assert 1 <= prose(lesson.stem).partition("## Further reading")[2].count("](https://") <= 3


def seen(name, **held):
    """What a learner can read at each position of an explorer, with some controls held still."""
    return [
        {e.get("data-name"): e.text for e in drawing.iterfind(".//*[@data-name]")}
        | setting
        | {"read-out": readout, "labels": [text.text for text in drawing.iter("tspan")]}
        for setting, drawing, readout in frames(built(name))
        if held.items() <= setting.items()
    ]


def test_lesson_02_accuracy_rises_when_every_attacker_stays_in():
    usual, last = (seen("inbox", threshold=t)[0] for t in (0.5, 1))
    assert last["attackers left in"] == "300"
    assert float(last["accuracy"]) > float(usual["accuracy"])


def test_lesson_05_a_full_team_keeps_its_threshold_as_the_price_rises():
    full = [view["read-out"] for view in seen("the_bill", capacity=500) if view["ratio"] >= 30]
    assert len(full) > 1
    assert len({re.search(r"threshold (\S+),", text)[1] for text in full}) == 1


def test_lesson_05_one_beta_suits_the_weak_model_and_not_the_strong():
    extras = {
        view["beta"]: [text for text in view["labels"] if text and re.search("much|extra", text)]
        for view in seen("hidden_price", ratio=5)
    }
    suits = [[b for b, texts in extras.items() if texts[i] == "nothing extra"] for i in (0, 1)]
    assert suits[0] == [0.7]
    assert 5**0.5 in suits[1] and 0.7 not in suits[1]


def test_lesson_08_the_pipelines_look_alike_until_the_truth_set_is_open():
    closed = {(v["threshold"], v["read-out"]) for v in seen("variant_filter", truth_set=False)}
    assert len(closed) == len(dict(closed))
    a, b = seen("variant_filter", truth_set=True, threshold=10)
    assert float(a["recall"]) > float(b["recall"])


def test_lesson_09_half_the_positives_are_right_where_prevalence_meets_the_fpr():
    (view,) = [v for v in seen("screening", specificity=0.9) if v["precision"] == "0.500"]
    assert float(view["FPR"]) == view["prevalence"]


def test_lesson_11_bending_the_scores_moves_one_bill_only():
    views = seen("distortion")
    assert len({view["cheapest in hindsight"] for view in views}) == 1
    assert len({view["mail from 1/6"] for view in views}) > 1


def test_the_lessons_point_to_each_file_of_formulas():
    said = "\n".join(prose(lesson.stem) for lesson in installed().lessons)
    pointers = re.findall(r"`course_lib/metrics/(\w+)\.py`.*?`cl\.metrics\.\1\?\?`", said)
    assert pointers == re.findall(r"^(\w+)\.py .*\(lesson", cl.metrics.__doc__, re.M)
    assert len(pointers) == 5 and all(hasattr(cl.metrics, name) for name in pointers)
