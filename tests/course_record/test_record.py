"""What the record computes, how it chooses a threshold, and what its audit finds."""

import math
import re

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest
from sklearn import metrics

import course_lib as cl
from course_record.decision import sentences
from course_record.plan import share_cases

ACTUAL, SCORES = [0, 1, 0, 0, 0, 1, 0, 1, 1, 1], [42, 48, 50, 53, 57, 58, 62, 65, 72, 80]
STATED = {
    "positive_class": "an incident",
    "split": "by week",
    "score_means": "probability",
    "confirmation": "an engineer looks",
}


def simulated(seed, size=2000, share=0.3):
    """Labels, and probabilities that are calibrated by construction."""
    rng = np.random.default_rng(seed)
    actual = rng.random(size) < share
    log_odds = 2 * rng.normal(2 * actual) - 2 + math.log(share / (1 - share))
    return actual, 1 / (1 + np.exp(-log_odds))


REAL, CHANCE = simulated(0)


def codes(actual=REAL, scores=CHANCE, **changes):
    plan = {"false_alarm": 1, "miss": 2, "threshold": 0.33, "chosen_on": "advance"}
    return {finding.code for finding in cl.record(actual, scores, **STATED | plan | changes).audit}


def chances(rng, share, distance, size):
    """Labels, and a calibrated model's log odds without the base rate and with it."""
    actual = rng.random(size) < share
    evidence = distance * rng.normal(distance * actual) - distance**2 / 2
    return actual, evidence, evidence + math.log(share / (1 - share))


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5, 0.65])
@pytest.mark.parametrize("distance", [1, 2, 4])
def test_confidence_in_place_of_a_probability_is_found(share, distance):
    actual, _, log_odds = chances(np.random.default_rng(0), share, distance, 2000)
    p = expit(log_odds)
    assert "confidence_as_score" in codes(actual, np.maximum(p, 1 - p), score_means=None)


@pytest.mark.parametrize("share", [0.03, 0.5, 0.7, 0.95])
@pytest.mark.parametrize("distance", [0, 0.3, 1, 4])
@pytest.mark.parametrize("size", [100, 2000])
def test_an_honest_model_is_not_taken_for_confidence(share, distance, size):
    actual, evidence, log_odds = chances(np.random.default_rng(1), share, distance, size)
    p = expit(log_odds)
    similarity = 0.8 + 0.02 * evidence / (evidence.std() or 1)
    for honest in (p, p.round(1), expit(evidence), similarity):
        assert "confidence_as_score" not in codes(actual, honest)
    assert "confidence_as_score" not in codes(actual, 1 - p, lower_is_positive=True)
    if (flagged := p >= 0.5).any():
        assert "confidence_as_score" not in codes(actual[flagged], p[flagged])


def test_scores_from_a_half_that_rank_well_are_not_confidence():
    assert "confidence_as_score" not in codes(REAL, 0.5 + CHANCE / 2)


def test_the_numbers_agree_with_scikit_learn():
    record = cl.record(REAL, CHANCE, threshold=0.4, false_alarm=2, miss=7)
    tn, fp, fn, tp = metrics.confusion_matrix(REAL, CHANCE >= 0.4).ravel()
    assert record.confusion == cl.Confusion(tp=tp, fp=fp, fn=fn, tn=tn)
    assert record.roc_auc == pytest.approx(metrics.roc_auc_score(REAL, CHANCE))
    assert record.average_precision == pytest.approx(metrics.average_precision_score(REAL, CHANCE))
    assert record.cost == 2 * fp + 7 * fn
    bills = [record.cost_of(cells) for cells in record.baselines.values()]
    assert bills == [7 * (tp + fn), 2 * (fp + tn)]
    shares = {"recall": (tp, fn), "precision": (tp, fp), "specificity": (tn, fp)}
    for name, (right, wrong) in (shares | {"accuracy": (tp + tn, fp + fn)}).items():
        ends, peer = record.intervals[name], binomtest(right, right + wrong)
        assert (ends.low, ends.high) == pytest.approx(peer.proportion_ci(method="wilson"))


def test_validation_data_alone_chooses_the_threshold():
    validation = [0, 0, 1, 1], [10, 20, 62, 90]
    for plan in [{"beta": 1}, {"false_alarm": 1, "miss": 5}]:
        record = cl.record(ACTUAL, SCORES, validation=validation, **plan)
        assert (record.threshold, record.chosen_on) == (62, "validation")
        assert record.confusion == cl.Confusion(tp=3, fp=1, fn=2, tn=4)
    assert cl.record(ACTUAL, SCORES, false_alarm=1, miss=5).threshold == 48
    assert cl.record(ACTUAL, SCORES, beta=1).threshold == 58


def test_nothing_is_guessed():
    record = cl.record(ACTUAL, np.divide(SCORES, 100), threshold=0.5, split="  ")
    for subject in ["Positive class", "Split", "Meaning", "Chosen on", "A miss", "a flag"]:
        assert f"{subject}: not stated" in str(record)
    assert record.cost is None


def test_versions_are_in_the_record_but_not_in_a_notebooks_text():
    record = cl.record(ACTUAL, SCORES, threshold=55)
    for form in [str(record), record.to_markdown(), record._repr_html_()]:
        assert f"numpy {np.__version__}" in form
    assert np.__version__ not in repr(record)


def test_a_sound_record_has_a_clean_audit():
    assert codes() == set()
    assert codes(threshold=None, chosen_on=None, validation=simulated(1)) == set()


CHOOSE = {"threshold": None, "chosen_on": None}


@pytest.mark.parametrize(
    "changes, found",
    [
        (CHOOSE, "tuned_on_reported"),
        (CHOOSE | {"validation": (REAL[::-1], CHANCE[::-1])}, "tuned_on_reported"),
        (CHOOSE | {"validation": (REAL[7:], CHANCE[7:])}, "tuned_on_reported"),
        (CHOOSE | {"validation": (REAL[:500], CHANCE[:500])}, "tuned_on_reported"),
        ({"chosen_on": "reported"}, "tuned_on_reported"),
        ({"chosen_on": "training"}, "tuned_on_training"),
        (CHOOSE | {"validation": simulated(1, share=0.15)}, "prevalence_differs"),
        ({"actual": REAL[:120], "scores": CHANCE[:120]}, "few_positives"),
        ({"scores": CHANCE >= 0.4}, "hard_predictions"),
        ({"scores": np.sign(CHANCE - 0.4), "score_means": "ranking"}, "hard_predictions"),
        ({"scores": CHANCE * 100, "threshold": 33}, "not_probabilities"),
        ({"scores": CHANCE**0.3, "threshold": 0.7}, "not_probabilities"),
        ({"scores": [np.nan] * 20 + [*CHANCE[20:]], "allow_unscored": True}, "unscored_positives"),
        ({"threshold": 0.03, "miss": 15}, "accuracy_below_majority"),
        ({"threshold": 0.9, "miss": 50}, "no_saving"),
        ({"threshold": 0.3, "miss": 10}, "saving_uncertain"),
        ({"false_alarm": None, "miss": None}, "no_costs"),
        ({"chosen_on": None}, "chosen_on_not_stated"),
        *[({name: None}, f"{name}_not_stated") for name in STATED],
    ],
)
def test_one_fault_gives_one_finding(changes, found):
    assert codes(**changes) == {found}


def test_faults_that_bring_others_with_them():
    assert "auc_below_chance" in codes(scores=1 - CHANCE)
    assert codes(threshold=33) == {"flags_nothing", "no_saving"}
    assert codes(threshold=0) == {"flags_everything", "no_saving", "accuracy_below_majority"}
    assert "few_negatives" in codes(actual=~REAL[:120], scores=1 - CHANCE[:120])


@pytest.mark.parametrize("digits", [1, 2, 9])
def test_rounded_scores_are_not_taken_for_shared_cases(digits):
    def sweep(seed, size, start=0):
        real, chance = simulated(seed, size)
        return cl.sweep(real[start:], chance.round(digits)[start:])

    assert share_cases(sweep(0, 1000), sweep(0, 1000, start=5))
    pairs = [(sweep(i, 30 + 5 * i), sweep(1000 + i, 300)) for i in range(200)]
    assert not any(share_cases(*pair) for pair in pairs)


@pytest.mark.parametrize(
    "changes, code, said",
    [
        ({"threshold": 0.001}, "accuracy_below_majority", "the model saves nothing"),
        ({"threshold": 0.03, "miss": 15}, "accuracy_below_majority", "quote the bill"),
        ({"scores": 1 - CHANCE}, "auc_below_chance", "in the right one. "),
        ({"scores": CHANCE[::-1] * -1}, "auc_below_chance", "could be luck"),
        (CHOOSE | {"miss": 0}, "flags_nothing", "no threshold was cheaper"),
    ],
)
def test_a_finding_says_what_is_true_of_its_record(changes, code, said):
    plan = {"scores": CHANCE, "false_alarm": 1, "miss": 2, "threshold": 0.33} | changes
    assert said in {f.code: f.detail for f in cl.record(REAL, **plan).audit}[code]


def test_the_opening_is_three_sentences():
    record = cl.record(ACTUAL, SCORES, false_alarm=1, miss=5, cost_unit="hours")
    flagged, cost, sure = sentences(record)
    assert "scores 48 or more, which here is 9 of 10 cases: it catches 5 of 5" in flagged
    assert cost.startswith("Its mistakes cost 4 hours, against 25 to flag nothing and 5 to flag")
    assert sure.startswith("It saves 1, which could be luck")
    assert "these same cases chose the threshold" in sure


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("sign", [1, -1])
def test_the_threshold_is_short_and_flags_the_same_cases(seed, sign):
    (real, chance), (other, more) = simulated(seed), simulated(seed + 9)
    validation = other, sign * more
    record = cl.record(
        real, sign * chance, beta=1, validation=validation, lower_is_positive=sign < 0
    )
    typed, side = re.search(r"scores (\S+) or (more|less)", str(record)).groups()
    assert len(typed) <= 9 < len(str(record.threshold))
    assert side == ("more" if sign > 0 else "less")
    both = np.append(chance, more)
    assert ((both >= sign * float(typed)) == (both >= sign * record.threshold)).all()
    assert f"Threshold: {typed}. TP {record.confusion.tp}," in record.to_html()


def test_a_finding_names_its_lesson():
    audit = cl.record(REAL, CHANCE, beta=2, **STATED).audit
    assert [(finding.code, finding.lesson) for finding in audit] == [
        ("tuned_on_reported", 10),
        ("no_costs", 5),
    ]
    assert "Lesson 05: Price the mistakes" in audit._repr_html_()


@pytest.mark.parametrize(
    "plan, message",
    [
        ({}, "Give a threshold"),
        ({"miss": 5}, "Give both"),
        ({"miss": 5, "false_alarm": 1, "beta": 2}, "different thresholds"),
        ({"miss": -5, "false_alarm": 1}, "miss is -5"),
        ({"beta": 0}, "beta is 0"),
        ({"threshold": math.nan}, "threshold is nan"),
        ({"threshold": 55, "validation": (ACTUAL, SCORES)}, "Leave one of the two out"),
        ({"beta": 1, "chosen_on": "validation"}, "being chosen here"),
        ({"beta": 1, "validation": SCORES}, r"validation=\(actual, scores\)"),
        ({"beta": 1, "validation": ([0, 0], [1, 2])}, "validation data has no positives"),
        ({"beta": 1, "validation": ([0, 1], [1])}, "In the validation data: actual has 2"),
        ({"threshold": 55, "score_means": "odds"}, "'probability', 'ranking'"),
        ({"threshold": 55, "chosen_on": "test"}, "'reported'"),
    ],
)
def test_a_muddled_plan_is_refused(plan, message):
    with pytest.raises(ValueError, match=message):
        cl.record(ACTUAL, SCORES, **plan)
