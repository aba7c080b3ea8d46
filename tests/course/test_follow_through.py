"""A slip is charged once, and an answer made up to save work earns nothing further."""

import math
import re

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from course_checker.assignments.follow_through import marked
from course_tools.authoring.build.key_checks import making
from course_tools.classroom.cases import PrivateCases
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
    private_cases = PrivateCases(COURSE, assignment, b"a secret")
    for one in IDS:
        public = {q.name: q.right for q in case_of(assignment, one).questions}
        earned = [name for name, v in verdicts(private_cases.case(one), public).items() if v.points]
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


def worked_1(case, above=False, swapped=False, catches=False, licence=0, miss_off=0):
    """Assignment 1, by a student who keeps to one way of working."""
    real, scores = case.data["labels"] == right(case, "positive_label"), case.data["scores"]
    today = int(re.search(r"scores (\d+) or more", case.brief[0])[1])
    false_alarm, miss = right(case, "mistake_prices").values()
    miss += miss_off

    def counted(actual, scores, t):
        c = {
            "tp": (flagged := scores > t if above else scores >= t)[actual].sum(),
            "fp": flagged[~actual].sum(),
            "fn": (~flagged)[actual].sum(),
            "tn": (~flagged)[~actual].sum(),
        }
        return c | {"fp": c["fn"], "fn": c["fp"]} if swapped else c

    def total_bill(actual, scores, t, false_alarm, miss):
        c = counted(actual, scores, t)
        return (c["fp"] + catches * c["tp"]) * false_alarm + c["fn"] * miss

    def bill(t):
        return total_bill(real, scores, t, false_alarm, miss) + licence

    return {
        "cells_today": counted(real, scores, today),
        "mistake_prices": {"false_alarm": false_alarm, "miss": miss},
        "bill_today": bill(today),
        "bill_without_model": min(bill(-1), bill(101)),
        "cheapest_cut": min(np.unique(scores), key=bill),
        "matching_beta": math.sqrt(miss / false_alarm),
        "total_bill": total_bill,
    }


def licence_of(case):
    return int(re.search(r"licence is £([\d,]+)", case.brief[2])[1].replace(",", ""))


@pytest.mark.parametrize(
    ("way", "charged"),
    [
        ({"above": True}, {"cells_today"}),
        ({"swapped": True}, {"cells_today"}),
        ({"catches": True}, {"bill_today"}),
        ({"licence": True}, {"bill_today"}),
        ({"above": True, "licence": True}, {"cells_today", "bill_today"}),
        ({"above": True, "miss_off": -40}, {"cells_today", "mistake_prices"}),
        ({"catches": True, "miss_off": -40}, {"mistake_prices", "bill_today"}),
    ],
)
def test_a_mistake_made_throughout_assignment_1_is_charged_once(way, charged):
    for case in (case_of("assignment_1", one) for one in IDS[:8]):
        answers = worked_1(case, **way | {"licence": licence_of(case) * ("licence" in way)})
        assert lost(case, answers) == charged
        assert lost(case, answers, follow_through=False) > charged


def test_a_repeated_mistake_is_charged_where_it_first_shows_and_is_still_explained():
    case = case_of("assignment_1", IDS[0])
    answers = worked_1(case, above=True)
    assert lost(case, {"total_bill": answers["total_bill"]}) == {"total_bill"}
    later = {name: answers[name] for name in ("cheapest_cut", "total_bill")}
    assert lost(case, later) == {"cheapest_cut"}
    for earns in (True, False):
        said = verdicts(case, later, earns)["total_bill"].message
        assert "A score on the threshold is flagged" in said
        assert "repeats a mistake that you made in `cheapest_cut`" in said


def test_one_mistake_does_not_excuse_another():
    case = case_of("assignment_1", IDS[0])
    answers = worked_1(case, above=True)
    for other in ({"catches": True}, {"catches": True, "above": True}):
        function = worked_1(case, **other)["total_bill"]
        assert lost(case, answers | {"total_bill": function}) == {"cells_today", "total_bill"}


# Each has several names, as each question has its own words for it.
ONE_MISTAKE = [
    {"AUC from predictions", "AP from predictions"},
    {"AP for AUC", "AUC for AP"},
    {"monthly rates averaged", "district rates averaged"},
]
LEFT_OUT = {
    "0.5 as the natural threshold",  # charged each time, as it takes no work on the case
    "part of a price left out",  # it has several forms, and each is tried above
    "catches charged as false alarms",  # tried above, where the lower baseline is taken
}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_each_named_mistake_is_charged_once_however_many_questions_allow_it(assignment):
    twice = set()
    for case in (case_of(assignment, one) for one in IDS[:8]):
        names = {m.name for q in case.questions for m in q.mistakes if m.name} - LEFT_OUT
        for same in [*({name} for name in names), *ONE_MISTAKE]:
            answers = {
                q.name: making(q, m)
                for q in case.questions
                for m in q.mistakes[::-1]
                if m.name in same and q.name != "memo_faults"  # where the mistake is a colleague's
                if making(q, m) != math.inf  # no points follow to or from flagging nothing
            }
            if len(charged := lost(case, answers)) > 1:
                twice.add((*same, *sorted(charged)))
    assert twice == set()
