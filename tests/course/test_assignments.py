"""Each id draws a fair case, with one answer, which the published solution does not give."""

import hashlib
import re
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from course_checker.course import installed
from course_checker.keys import exercises_of
from course_lib.practice.assignments import my_case
from tests.course.assignment_4_by_hand import work_assignment_4
from tests.course.declared import ASSIGNMENTS, case_of
from tests.course_tools.grading.handing_in import cell, load

IDS = [f"student-{n:03}" for n in range(40)] + ["20260017", "étudiant李"]
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def judged(question, answer):
    return question.judge(question.observe({question.name: answer}))


def reader(assignment, student_id):
    """The data, and a way to find things in the brief: only what the student is given."""
    handout = my_case(assignment, student_id)
    brief = re.sub(r"(?<=\d),(?=\d)", "", " ".join(repr(handout).split()))

    def read(pattern):
        found = re.search(pattern, brief)
        return found and [int(x) if x.isdigit() else x for x in found.groups() or [""]]

    return handout.data, read


def cells(real, flagged):
    tn, fp, fn, tp = metrics.confusion_matrix(real, flagged).ravel()
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


def only_cheapest(real, scores, false_alarm, miss):
    (lowest, cut), (next_lowest, _), *_ = sorted(
        (((scores >= t) & ~real).sum() * false_alarm + ((scores < t) & real).sum() * miss, t)
        for t in [*set(scores), np.inf]
    )
    assert lowest < next_lowest
    return cut


def work_assignment_1(data, read):
    [positive] = read(
        r"(?:cracked|split|leaking|queenless|rotting) ones (\w+)(?: and the|\. Those)"
    )
    real, scores, [today] = data["labels"] == positive, data["scores"], read(r"(\d+) or more")
    minutes, hourly, waste = read(r"(\d+) minutes, at £(\d+) an hour, and costs another £(\d+)")
    [harm] = read(r"had to be done\. (.*) The model's licence")
    repair, daily = map(int, re.findall(r"£(\d+)", harm))
    false_alarm = minutes * hourly / 60 + waste
    miss = repair + daily * int(re.search(r"(\d+) days", harm)[1])
    capacity = np.prod(read(r"staff: (\d+) .* free for (\d+) days, and can check (\d+)"))
    c = cells(real, scores >= today)
    tp, fp, fn, tn = c.values()
    shares = {"is it right": tp / (tp + fp), "does it find": tp / (tp + fn)}
    shares |= {"by mistake": fp / (fp + tn), "without a flag": tn / (fp + tn)}
    fits = min(t for t in range(102) if (scores >= t).sum() <= capacity)
    return {
        "positive_label": positive.upper(),
        "cells_today": c,
        "managers_share": next(round(v, 3) for words, v in shares.items() if read(words)),
        "mistake_prices": {"false_alarm": false_alarm, "miss": miss},
        "bill_today": fp * false_alarm + fn * miss,
        "bill_without_model": min((fp + tn) * false_alarm, (tp + fn) * miss),
        "cheapest_cut": only_cheapest(real, scores, false_alarm, miss) - 0.5,
        "matching_beta": np.sqrt(miss / false_alarm),
        "recall_at_capacity": metrics.recall_score(real, scores >= fits),
        "total_bill": lambda actual, scores, t, false_alarm, miss: sum(
            (miss if a else false_alarm) * (a != (s >= t))
            for a, s in zip(actual, scores, strict=True)
        ),
    }


def work_assignment_2(data, read):
    [positive] = read(r"the real (?:meteors|\w+ \w+) (\w+)(?: and the|\. Those)")
    real, scores, [today] = data["labels"] == positive, data["scores"], read(r"(\d+) or more")
    [total] = read(r"They found (\d+)") or [real.sum() + read(r"also found (\d+)")[0]]
    words = {"two": 2, "three": 3, "four": 4, "five": 5, "seven": 7, "ten": 10}
    promise = Fraction(*map(words.get, read(r"at least (\w+) in every (\w+)")))
    average = "macro" if read("count equally") else "micro" if read("together") else "weighted"
    kinds, [watched] = (data["true_kinds"], data["sorted_kinds"]), read(r"about `(\w+)`")
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        *kinds, labels=[watched], average=None
    )
    return {
        "candidate_auc": metrics.roc_auc_score(real, scores),
        "candidate_ap": metrics.average_precision_score(real, scores),
        "chance_ap": metrics.average_precision_score(real, np.ones(len(real))),
        "rival_auc": metrics.roc_auc_score(real, data["rival"] * (-1 if read("how far") else 1)),
        "overall_recall": (scores[real] >= today).sum() / total,
        "recall_ceiling": real.sum() / total,
        "promised_cut": max(t for t in scores if int(sum(scores[real] >= t)) >= promise * total),
        "headline_f1": metrics.f1_score(*kinds, average=average),
        "funders_kind": {"precision": precision[0], "recall": recall[0]},
        "auc_from_pairs": lambda a, s: np.mean(np.sign(s[a][:, None] - s[~a]) + 1) / 2,
    }


def work_assignment_3(data, read):
    [positive] = read(r"(?:diseased|dangerous|infested|faulty) ones (\w+)(?: and|\.)")
    [tuning], [locked] = read(r"(\w+) batch is yours"), read(r"(\w+) batch has been kept")
    false_alarm, miss = read(r"is flagged costs £(\d+).* not flagged costs £(\d+)")
    weekly, one_in, caught, cleared = read(r"handles (\d+).*? in (\d+).*? (\d+) of .*?flag (\d+)")
    days, daily = read(r"work (\d+) days a week and can check (\d+)")
    cut = only_cheapest(
        data[f"{tuning}_labels"] == positive, data[f"{tuning}_scores"], false_alarm, miss
    )
    real, scores = data[f"{locked}_labels"] == positive, data[f"{locked}_scores"]
    c = cells(real, scores >= cut - 0.004)
    low, high = binomtest(c["tp"], real.sum()).proportion_ci(method="wilson")
    catches = weekly / one_in * caught / 100
    flags = catches + (weekly - weekly / one_in) * (100 - cleared) / 100
    faults = "best F1 among|89% shows|`predict`|80% chance|flags in ten|is better|only 2%"
    return {
        "honest_cut": cut - 0.004,
        "reported_cells": c,
        "reported_interval": {"low": low, "high": high},
        "reported_brier": metrics.brier_score_loss(real, scores),
        "calibrated_cut": false_alarm / (false_alarm + miss),
        "borrowers_precision": catches / flags,
        "borrowers_staff": np.ceil(flags / days / daily),
        "memo_faults": {x for x in "abcdef" if read(rf"\({x}\)[^(]*(?:{faults})")},
        "carried_precision": lambda recall, fpr, p: 1 / (1 + fpr / recall * (1 - p) / p),
    }


WORKED = [work_assignment_1, work_assignment_2, work_assignment_3, work_assignment_4]


@each_assignment
def test_reading_the_brief_and_working_it_another_way_earns_full_marks(assignment):
    for student_id in IDS:
        answers = WORKED[ASSIGNMENTS.index(assignment)](*reader(assignment, student_id))
        for question in case_of(assignment, student_id).questions:
            verdict = judged(question, answers[question.name])
            assert verdict.status == "right", (student_id, verdict)


@each_assignment
def test_every_expected_mistake_is_wrong_and_is_named(assignment):
    named, expected = set(), set()
    for student_id in IDS[:12]:
        for question in case_of(assignment, student_id).questions:
            for mistake in filter(lambda mistake: mistake.name, question.mistakes):
                answer = mistake.answer
                if isinstance(question.right, dict):
                    answer = question.right | answer
                elif isinstance(question.right, list):
                    answer = set(question.right) ^ {answer}
                verdict = judged(question, answer)
                assert verdict.status == "wrong", (student_id, verdict)
                assert not re.search(r"\{\w+\}", verdict.message)
                named.add((question.name, verdict.mistake))
                expected.add((question.name, mistake.name))
    assert named >= expected  # in one case two mistakes may meet, but not in all


def three_digits(value):
    return float(f"{value:.3g}")


def test_sums_worked_from_rounded_steps_earn_their_marks():
    for student_id in IDS:
        q = {q.name: q for name in ASSIGNMENTS for q in case_of(name, student_id).questions}
        prices, ceiling = q["mistake_prices"].right, q["recall_ceiling"].right
        filtered = q["overall_recall"].right / ceiling
        odds = 1 / q["borrowers_precision"].right - 1
        for name, answer in {
            "matching_beta": three_digits(prices["miss"] / prices["false_alarm"]) ** 0.5,
            "overall_recall": three_digits(ceiling) * three_digits(filtered),
            "borrowers_precision": 1 / (1 + three_digits(odds)),
            "reported_interval": tuple(map(three_digits, q["reported_interval"].right.values())),
        }.items():
            assert judged(q[name], answer).status == "right", (student_id, name)


@each_assignment
def test_a_check_refuses_a_number_that_no_case_could_have(assignment):
    def form(question, answer):
        return question.form(question.observe({question.name: answer}))

    for question in case_of(assignment, IDS[0]).questions:
        right = question.right
        if question.name.endswith("_cut"):
            impossible = [220]
        elif isinstance(right, dict):
            key = next(iter(right))
            impossible = [right | {key: 45 if isinstance(right[key], float) else -1}]
        elif isinstance(right, int | float):
            impossible = [-1, np.nan, *([45, 220] if right < 1 else [])]
        else:
            shares = question.name in ("auc_from_pairs", "carried_precision", "recall_from_sample")
            impossible = [lambda *_: 45] if shares else []
        for answer in impossible:
            assert form(question, answer).status == "malformed", (question.name, answer)
        if isinstance(right, float) and right < 1 and not question.name.endswith("_cut"):
            assert form(question, 100 * right).message.count("from 0 to 1") == 1
            assert judged(question, 100 * right).mistake == "a percentage for a share"


def solution_points(assignment, student_id):
    variables = {"student_id": student_id}
    for c in load(assignment)["cells"]:
        source = "".join(c["source"])
        if c["cell_type"] == "code" and not re.search(r'"example"|case\.(check|prog)', source):
            with suppress(Exception):  # as in a notebook, the next cell runs anyway
                exec(source, variables)
    return sum(
        q.judge(q.observe(variables)).points
        for q in exercises_of(installed(), assignment, student_id)
    )


@each_assignment
def test_the_published_solution_is_of_use_only_to_its_own_id(assignment):
    assert solution_points(assignment, "example") == 20
    example = case_of(assignment, "example").questions
    for student_id in IDS:
        assert solution_points(assignment, student_id) < 0.3 * 20
        pairs = zip(exercises_of(installed(), assignment, student_id), example, strict=True)
        assert sum(judged(mine, theirs.right).points for mine, theirs in pairs) < 0.3 * 20


def test_a_case_never_changes():
    """Students draw theirs on one machine, and are graded on another, perhaps after an upgrade."""
    digest = hashlib.sha256()
    for assignment in ASSIGNMENTS[:3]:  # the fourth has digests of its own
        for student_id in IDS:
            handout = my_case(assignment, student_id)
            facts = re.findall(r"\d+", repr(handout)), [v.tolist() for v in handout.data.values()]
            digest.update(repr(facts).encode())
    assert digest.hexdigest()[:16] == "fe16eea93a1f3da3"


def test_capitals_spaces_and_quotation_marks_do_not_change_the_case():
    assert repr(my_case("assignment_1", " Student-017 ")) == repr(my_case("assignment_1", IDS[17]))
    assert repr(my_case("assignment_1", 20260017)) == repr(my_case("assignment_1", "20260017"))
    assert "Put your id" in repr(my_case("assignment_1", ...))


@each_assignment
def test_a_check_looks_the_same_for_right_and_wrong(assignment, capsys):
    case = my_case(assignment, IDS[0])
    for question in exercises_of(installed(), assignment, IDS[0]):
        wrong = question.mistakes[0].answer
        wrong = question.right | wrong if isinstance(wrong, dict) else wrong
        shown = []
        for answer in (question.right, wrong, ...):
            variables = {"case": case, question.name: answer}
            exec(f"case.check({question.name!r}); print(case.progress())", variables)
            shown.append(capsys.readouterr().out)
        assert shown[0] == shown[1] != shown[2]


@each_assignment
def test_the_notebook_states_each_questions_points(assignment):
    notebook = load(assignment, installed().exercises)
    for question in exercises_of(installed(), assignment):
        check = cell(notebook, f"check_{question.name}")
        assert check["metadata"]["nbgrader"]["points"] == question.points
        asked = notebook["cells"][notebook["cells"].index(check) - 2]
        assert f"({question.points} point" in "".join(asked["source"])


@each_assignment
def test_a_blank_answer_does_not_print_ellipsis(assignment):
    notebook = load(assignment, installed().exercises)
    for question in exercises_of(installed(), assignment):
        last_line = "".join(cell(notebook, question.name)["source"]).splitlines()[-1]
        assert last_line != question.name


def test_no_two_notebooks_share_an_answers_name():
    names = [
        exercise.name
        for name in installed().practice
        for exercise in exercises_of(installed(), name)
    ]
    assert sorted(names) == sorted(set(names))


def test_the_beta_question_says_that_no_beta_is_a_price_and_its_figures_are_true():
    for student_id in IDS[:12]:
        case = case_of("assignment_1", student_id)
        q = {q.name: q for q in case.questions}
        real, scores = case.data["labels"] == q["positive_label"].right, case.data["scores"]
        beta = np.sqrt(q["mistake_prices"].right["miss"] / q["mistake_prices"].right["false_alarm"])
        counts = [((scores[real] >= t).sum(), (scores[~real] >= t).sum()) for t in range(101)]
        hidden = min((beta**2 * real.sum() + fp) / tp for tp, fp in counts if tp)
        verdict = q["matching_beta"].mark(beta)
        assert verdict.points == 1 and hidden > beta**2
        assert f"not a price. On your trial, this F-beta acts as if a miss cost {hidden:.1f}" in (
            verdict.message
        )


def test_a_threshold_from_a_grid_is_told_about_the_grid():
    wrong = 0
    for student_id in [f"student-{n:03}" for n in range(60, 100)]:
        data, read = reader("assignment_3", student_id)
        [tuning], prices = read(r"(\w+) batch is yours"), read(r"costs £(\d+).* costs £(\d+)")
        labels, scores = data[f"{tuning}_labels"], data[f"{tuning}_scores"]
        real, grid = labels == min(set(labels), key=list(labels).count), np.linspace(0, 1, 101)
        bills = [np.dot(prices, [sum(scores[~real] >= t), sum(scores[real] < t)]) for t in grid]
        verdict = case_of("assignment_3", student_id).questions[0].mark(grid[np.argmin(bills)])
        assert verdict.points or "fixed grid" in verdict.message
        if student_id == "student-090":
            assert verdict.mistake == "thresholds from a fixed grid"
        wrong += not verdict.points
    assert wrong


def test_part_of_a_person_has_the_wrong_form(capsys):
    variables = {"case": my_case("assignment_3", IDS[0]), "borrowers_staff": 47.25}
    exec("case.check('borrowers_staff')", variables)
    assert "whole number" in capsys.readouterr().out


def test_what_the_feedback_takes_for_granted_holds_on_every_case():
    for student_id in IDS:
        one, two, three = (
            {q.name: q for q in case_of(name, student_id).questions} for name in ASSIGNMENTS[:3]
        )
        swapped = [m.answer for m in one["cheapest_cut"].mistakes if m.name == "the prices swapped"]
        assert min(swapped) > one["cheapest_cut"].right  # "the threshold has to be lower"
        c, (false_alarm, miss) = one["cells_today"].right, one["mistake_prices"].right.values()
        assert c["tn"] > c["tp"] + c["fn"]  # "Your TP is ..., but only ..."
        assert (c["tp"] + c["fn"]) * false_alarm < (c["fp"] + c["tn"]) * miss  # its baseline
        assert two["rival_auc"].right > 0.5  # "a low number means ..."
        assert three["calibrated_cut"].right < 0.5  # "A miss costs more"
        data = case_of("assignment_3", student_id).data
        share = np.unique(data["north_labels"], return_counts=True)[1].min() / len(
            data["north_labels"]
        )
        assert data["north_scores"].mean() > share  # "its scores are too high"


@each_assignment
def test_the_notebook_asks_the_written_question_that_its_key_marks(assignment):
    case, notebook = case_of(assignment, IDS[0]), load(assignment, installed().exercises)
    answer = cell(notebook, case.written.name)
    assert "".join(answer["source"]) == "written_answer = ..."
    assert any(case.written.prompt in "".join(c["source"]) for c in notebook["cells"])
    assert case.written.name not in [q.name for q in case.questions]
    assert case.written.rubric != case_of(assignment, IDS[1]).written.rubric
