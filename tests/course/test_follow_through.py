"""A slip is charged once, and an answer made up to save work earns nothing further."""

import math

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from course_tools.cases import Dealer
from course_tools.follow_through import marked
from tests.course.declared import ASSIGNMENTS, COURSE, case_of
from tests.course.test_assignments import cells, reader

IDS = [f"student-{n:03}" for n in range(20)]


def verdicts(case, changes, follow_through=True):
    answers = {q.name: q.right for q in case.questions} | changes
    seen = {q.name: q.observe(answers) for q in case.questions}
    return {v.exercise: v for v in marked(case, seen, follow_through)}


def lost(case, changes, follow_through=True):
    return {name for name, v in verdicts(case, changes, follow_through).items() if not v.points}


def right(case, name):
    return next(q.right for q in case.questions if q.name == name)


def priced(case, false_alarm, miss):
    """What a careful student makes of these two prices."""
    real, scores = case.data["labels"] == right(case, "positive_label"), case.data["scores"]
    c = right(case, "cells_today")

    def bill(t):
        return ((scores >= t) & ~real).sum() * false_alarm + ((scores < t) & real).sum() * miss

    return {
        "mistake_prices": {"false_alarm": false_alarm, "miss": miss},
        "bill_today": c["fp"] * false_alarm + c["fn"] * miss,
        "bill_without_model": min((~real).sum() * false_alarm, real.sum() * miss),
        "cheapest_cut": min([*np.unique(scores), np.inf], key=bill),
        "matching_beta": math.sqrt(miss / false_alarm) if false_alarm else 0,
    }


@pytest.mark.parametrize("alarm_off, miss_off", [(-3, 0), (2.5, 0), (0, -60), (0, 400)])
def test_one_misread_price_costs_two_points_of_twenty(alarm_off, miss_off):
    for case in (case_of("assignment_1", one) for one in IDS):
        false_alarm, miss = right(case, "mistake_prices").values()
        answers = priced(case, false_alarm + alarm_off, miss + miss_off)
        marks = verdicts(case, answers)
        assert sum(v.points for v in marks.values()) == 18
        assert "follows correctly from your own `mistake_prices`" in marks["bill_today"].message
        assert {"mistake_prices", "bill_today"} <= lost(case, answers, follow_through=False)


def test_two_misread_prices_are_followed_only_with_a_bill_that_uses_them():
    case = case_of("assignment_1", IDS[0])
    answers = priced(case, *reversed(right(case, "mistake_prices").values()))
    assert lost(case, answers) == {"mistake_prices"}
    assert "matching_beta" in lost(case, answers | {"bill_today": 1234})


def test_a_second_slip_is_charged_too():
    case = case_of("assignment_1", IDS[0])
    false_alarm, miss = right(case, "mistake_prices").values()
    answers = priced(case, false_alarm, miss - 60)
    answers["bill_today"] += 1
    assert lost(case, answers) == {"mistake_prices", "bill_today"}


def test_prices_that_make_the_rest_trivial_earn_nothing_further():
    for case in (case_of("assignment_1", one) for one in IDS[:8]):
        alarm, miss = right(case, "mistake_prices").values()
        for prices in [(0, miss), (1e-9, miss), (alarm, 0), (alarm, alarm), (1, 1), (10, 1000)]:
            marks = verdicts(case, priced(case, *prices))
            assert not any("follows" in v.message for v in marks.values()), prices


def test_invented_cells_earn_nothing_further_but_counted_ones_do():
    for one in IDS[:8]:
        case, [today] = case_of("assignment_1", one), reader("assignment_1", one)[1](r"(\d+) or mo")
        real = case.data["labels"] == right(case, "positive_label")
        alarm, miss = right(case, "mistake_prices").values()
        for theirs, is_counted in [
            (cells(real, case.data["scores"] >= today - 5), True),
            (cells(real, case.data["scores"] > 100), False),
            (cells(real, real), False),
            (dict.fromkeys(("tp", "fp", "fn", "tn"), 1), False),
        ]:
            bill = theirs["fp"] * alarm + theirs["fn"] * miss
            missed = lost(case, {"cells_today": theirs, "bill_today": bill})
            assert missed == ({"cells_today"} if is_counted else {"cells_today", "bill_today"})


def test_the_wrong_positive_class_does_not_make_flagging_everything_worth_points():
    case = case_of("assignment_1", IDS[0])
    (other,) = set(case.data["labels"]) - {right(case, "positive_label")}
    c = right(case, "cells_today")
    theirs = {"tp": c["fp"], "fp": c["tp"], "fn": c["tn"], "tn": c["fn"]}
    answers = {"positive_label": other, "cells_today": theirs, "cheapest_cut": 0}
    assert lost(case, answers) == {"positive_label", "cheapest_cut"}


def test_in_assignment_2_the_positive_class_is_charged_once_and_named_in_question_4():
    for case in (case_of("assignment_2", one) for one in IDS[:8]):
        labels, scores = case.data["labels"], case.data["scores"]
        other = labels == max(set(labels), key=list(labels).count)
        answers = {
            "candidate_auc": metrics.roc_auc_score(other, scores),
            "candidate_ap": metrics.average_precision_score(other, scores),
            "chance_ap": other.mean(),
            "rival_auc": 1 - right(case, "rival_auc"),
        }
        assert lost(case, answers) == {"candidate_auc"}
        assert verdicts(case, answers, False)["rival_auc"].mistake == "the wrong positive class"
        alone = verdicts(case, {"rival_auc": answers["rival_auc"]})["rival_auc"]
        assert not alone.points and "wrong positive class" in alone.message


def test_in_assignment_2_forgetting_the_unseen_is_charged_once_if_the_recall_was_worked():
    for case in (case_of("assignment_2", one) for one in IDS[:8]):
        recall = right(case, "overall_recall") / right(case, "recall_ceiling")
        assert lost(case, {"overall_recall": recall, "recall_ceiling": 1}) == {"overall_recall"}
        assert len(lost(case, {"overall_recall": 1, "recall_ceiling": 1})) == 2


def test_in_assignment_3_the_figures_follow_the_students_own_threshold():
    for one in IDS[:8]:
        case, (data, read) = case_of("assignment_3", one), reader("assignment_3", one)
        [locked] = read(r"(\w+) batch has been kept")
        labels, scores = data[f"{locked}_labels"], data[f"{locked}_scores"]
        real = labels == min(set(labels), key=list(labels).count)
        for cut, charged in [(0.3, 1), (0, 3), (1, 3)]:
            c = cells(real, scores >= cut)
            interval = tuple(binomtest(c["tp"], real.sum()).proportion_ci(method="wilson"))
            answers = {"honest_cut": cut, "reported_cells": c, "reported_interval": interval}
            assert len(lost(case, answers)) == charged, (one, cut)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_public_answers_for_the_same_id_earn_only_the_function(assignment):
    dealer = Dealer(COURSE, assignment, b"a secret")
    for one in IDS:
        public = {q.name: q.right for q in case_of(assignment, one).questions}
        earned = [name for name, v in verdicts(dealer.case(one), public).items() if v.points]
        assert earned == [name for name in public if callable(public[name])]


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("odd", [0, -1, 1, 0.5, 1e308, math.inf, -math.inf, math.nan])
def test_no_odd_number_stops_the_marking_or_is_followed(assignment, odd):
    case = case_of(assignment, IDS[0])
    answers = {
        q.name: dict.fromkeys(map(str.upper, q.right), odd) if isinstance(q.right, dict) else odd
        for q in case.questions
    }
    assert lost(case, answers) == lost(case, answers, follow_through=False)
