"""Every exercise accepts its right answer, and names each mistake that it claims to know."""

import json
import re
from collections import Counter

import numpy as np
import pytest

import course_lib as cl
from course_checker.functions import Function
from course_checker.kinds import Choice, Number, Numbers, Open
from course_lib import examples
from course_tools.authoring.build.key_checks import making
from tests.course.declared import COURSE, EXERCISES, LESSONS, NOTEBOOKS

ALL = list(EXERCISES.values())
QUIZZES = [e for e in ALL if e.name.startswith(("quiz_", "diagnostic_", "after_"))]
TASKS = [e for e in ALL if e not in QUIZZES]


def mark(exercise, answer):
    """As the grader does it, with the observation sent through strict JSON."""
    observation = json.dumps(exercise.observe({exercise.name: answer}), allow_nan=False)
    return exercise.judge(json.loads(observation))


def test_the_course_has_enough_to_do():
    assert len(TASKS) >= 60
    assert sum(len(task.mistakes) for task in TASKS) >= 2 * len(TASKS)
    for stem, _ in LESSONS.values():
        assert {exercise.lesson for exercise in NOTEBOOKS[stem]} == {stem}
        assert sum(exercise in QUIZZES for exercise in NOTEBOOKS[stem]) >= 3


def test_the_two_diagnostics_are_parallel_and_give_nothing_away():
    pairs = list(zip(*(NOTEBOOKS[stem] for stem in COURSE.diagnostics), strict=True))
    assert [COURSE.lesson(first.lesson).number for first, _ in pairs] == [
        *range(1, 12),
        *range(13, 17),
    ]
    for first, second in pairs:
        assert first.sealed and second.sealed
        assert first.lesson == second.lesson and first.right != second.right
        assert sorted(m.name for m in first.mistakes) == sorted(m.name for m in second.mistakes)


def test_every_answer_is_explained_and_no_mistake_sends_a_learner_to_a_later_lesson():
    for exercise in ALL:
        assert exercise.why and all(one.name and one.message for one in exercise.mistakes)
        own = COURSE.lesson(exercise.lesson).number
        assert all(one.lesson < own for one in exercise.mistakes if one.lesson), exercise.name


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_there_is_help_for_an_answer_that_we_did_not_expect(task):
    assert len(task.hints) == 3
    if isinstance(task, Number | Numbers | Function):
        odd = 7777.7
        if isinstance(task, Numbers):
            odd = dict.fromkeys(task.right, odd)
        elif isinstance(task, Function):
            odd = (lambda *_: [7777.7]) if task.name == "my_recalls" else (lambda *_: 7777.7)
        verdict = mark(task, odd)
        assert verdict.status == "wrong" and re.search("7,?777.7", verdict.message)
        assert task.otherwise and not re.search(r"\{\w+\}", verdict.message)


def test_no_known_mistake_passes_when_it_is_written_to_three_digits():
    for task in TASKS:
        for mistake in task.mistakes if isinstance(task, Number | Numbers) else ():
            answer = making(task, mistake)
            if isinstance(answer, dict):
                answer = {key: float(f"{value:.3g}") for key, value in answer.items()}
            else:
                answer = float(f"{answer:.3g}")
            assert mark(task, answer).status == "wrong", (task.name, mistake.name)


def test_every_probe_is_strict_json_with_no_answer_in_it():
    for exercise in ALL:
        assert set(json.loads(json.dumps(exercise.probe, allow_nan=False))) <= {
            "name",
            "calls",
            "by_hand",
        }


def test_no_letter_is_a_good_guess():
    assert all(isinstance(quiz, Choice) and quiz.options == list("abcd") for quiz in QUIZZES)
    assert max(Counter(quiz.right for quiz in QUIZZES).values()) <= 0.3 * len(QUIZZES)
    for exercises in NOTEBOOKS.values():
        assert len({exercise.right for exercise in exercises if exercise in QUIZZES}) >= 3


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("reckless_scanner", dict(tp=2, fp=0, fn=2, tn=7), dict(tp=0, fp=0, fn=4, tn=7)),
        (
            "flattering_checker",
            dict(tp=19, fp=1, fn=181, tn=24_799),
            dict(tp=21, fp=0, fn=179, tn=24_800),
        ),
        ("dig_threshold", 47.5, 47),
        ("precision_dip", dict(low=18, high=24), dict(low=24, high=29)),
        ("same_f1", dict(tp=30, fp=10, fn=20), dict(tp=31, fp=12, fn=19)),
        (
            "fine_auc_poor_ap",
            dict(forgeries=1, genuine_above=9, genuine_below=891),
            dict(forgeries=1, genuine_above=9, genuine_below=890),
        ),
        (
            "false_upgrade",
            dict(paper=800, plastic=150, battery=4),
            dict(paper=800, plastic=150, battery=5),
        ),
        ("plants_needed", 250.0, 240),
        ("same_order", (0.01, 0.02, 0.03, 0.04, 0.05), (0.9, 0.9, 0.9, 0.9, 0.9)),
    ],
)
def test_an_open_exercise_takes_other_answers_right_up_to_its_edge(name, right, wrong):
    assert isinstance(EXERCISES[name], Open)
    assert mark(EXERCISES[name], right).status == "right"
    assert mark(EXERCISES[name], wrong).status == "wrong"


def test_the_capstones_mistakes_are_what_the_data_gives():
    features, holder = examples.caravan()
    points = 2 * features[:, 46] + features[:, 58] + features[:, 42]
    distinct, group = np.unique(features, axis=0, return_inverse=True)
    test = np.random.default_rng(1).random(len(distinct))[group.ravel()] < 0.5
    on_test, on_validation = (holder[test], points[test]), (holder[~test], points[~test])
    tested, validated = cl.sweep(*on_test), cl.sweep(*on_validation)
    prices = {"false_alarm": 2, "miss": 35}
    cut, peek = validated.cheapest(**prices), tested.cheapest(**prices)
    cells, kept = tested.at(cut), test & (features[:, 46] > 0)

    def bills(**wrong):
        return EXERCISES["card_bills"].right | wrong

    for name, answer, mistake in [
        ("card_threshold", peek, "tuning on test"),
        ("card_threshold", cl.sweep(holder, points).cheapest(**prices), "tuning on all the data"),
        ("card_threshold", validated.best_fbeta(1), "F1 for cost"),
        ("card_threshold", validated.cheapest(false_alarm=35, miss=2), "prices swapped"),
        ("card_bills", bills(card=validated.at(cut).cost(**prices)), "validation score reported"),
        ("card_bills", bills(card=tested.at(peek).cost(**prices)), "tuning on test"),
        ("card_bills", bills(baseline=35 * cells.positives), "the more costly baseline"),
        ("card_bills", bills(baseline=2 * cells.total), "catches charged as mistakes"),
        ("card_record", cl.record(*on_test, **prices), "tuning on test"),
        ("card_record", cl.record(*on_validation, **prices), "not the test set"),
        ("card_record", cl.record(*on_test, threshold=cut), "no prices"),
        (
            "card_record",
            cl.record(*on_test, validation=on_validation, **prices),
            "items not stated",
        ),
        (
            "their_real_recall",
            cl.confusion(holder[kept], points[kept] >= peek).recall,
            "never-found cases left out",
        ),
        ("their_real_recall", cl.confusion(holder, points >= peek).recall, "not the test set"),
        ("their_real_recall", cells.recall, "another threshold used"),
        ("their_real_recall", tested.at(peek).precision, "precision for recall"),
    ]:
        assert mark(EXERCISES[name], answer).mistake == mistake
    words = dict(positive_class="a", split="b", confirmation="c", score_means="ranking")
    by_hand = cl.record(*on_test, threshold=cut, chosen_on="validation", **prices, **words)
    assert mark(EXERCISES["card_record"], by_hand).status == "right"
    assert mark(EXERCISES["card_record"], by_hand.audit).status == "malformed"
