"""What a teacher can write in a key, and what a slip there is told."""

import numpy as np
import pytest

from course_lib.practice import Choice, Function, Mistake, Number, Numbers, Open, Selection, quiz

LOW = Mistake("too low", 1, "Go higher.")


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        (Number, 0.75, 0.1),
        (Number, np.int64(4), 5),
        (Numbers, {"tp": 3}, {"tp": 4}),
        (Choice, "macro", "micro"),
        (Selection, ["fp", "fn"], ["fp", "tn"]),
    ],
)
def test_a_name_and_a_right_answer_are_enough(kind, right, wrong):
    exercise = kind(name="x", right=right)
    assert [exercise.mark(one).status for one in (right, wrong)] == ["right", "wrong"]
    assert "macro" not in exercise.mark(3.5).message and '"fn"' not in exercise.mark(3.5).message


@pytest.mark.parametrize(
    ("declare", "cure"),
    [
        (lambda: Number(name="my answer", right=1), "Python allows"),
        (lambda: Number(name="x", right="0.75"), "needs to be a number"),
        (lambda: Number(name="x", right=1, hints="Count."), "list of texts"),
        (lambda: Number(name="x", right=1, mistakes=LOW), "even if there is one"),
        (lambda: Number(name="x", right=1, why=("So.",)), "stray comma"),
        (lambda: Number(name="x", right=1, points=0.5), "whole number"),
        (lambda: Number(name="x", right=1, tolerance="1%"), "such as 0.001"),
        (lambda: Mistake(0.6, "precision", "No."), "in that order"),
        (lambda: Numbers(name="x", right=[3, 2]), "dict of numbers"),
        (
            lambda: Numbers(name="x", right={"tp": 3}, mistakes=[Mistake("", {"TP": 1}, "")]),
            "alike",
        ),
        (lambda: Choice(name="x", right="a", mistakes=[Mistake("", "A", "")]), "twice"),
        (lambda: Selection(name="x", right="a"), "needs to be a list"),
        (lambda: Open(name="x", right=5, mistakes=[LOW]), "any answer would pass"),
        (lambda: Number(name="x", right=1, mistakes=[Mistake("p", 2, "", between=3)]), "two numb"),
        (lambda: Function(name="x", right=0.5), "needs to be a function"),
        (lambda: Function(name="x", right=lambda tp, fn: 1, inputs=[3, 1]), r"\[\[tp, fn\]"),
        (lambda: quiz("x", a="Yes", b="No"), "exactly one option"),
        (lambda: quiz("x", right="ab", a="Yes", b="No"), "exactly one option"),
        (lambda: quiz("x", right=["a", "b"], a="Yes", b="No"), "exactly one option"),
        (lambda: quiz("x", right="a", a="Yes", c="No"), "no letter left out"),
        (lambda: quiz("x", right="a", a="Yes", b="Yes"), "same words"),
        (
            lambda: quiz("x", right="a", a=("Yes", "So.", "a mistake"), b="No"),
            "Only a wrong option",
        ),
    ],
)
def test_a_slip_raises_at_once_with_its_cure(declare, cure):
    with pytest.raises(ValueError, match=cure):
        declare()


def test_a_count_has_the_right_form_only_if_it_is_whole():
    for exercise, wrap in [
        (Number(name="x", right=36), lambda n: n),
        (Numbers(name="x", right={"tp": 36}), lambda n: {"tp": n}),
    ]:
        part, whole = (exercise.form(exercise.observe({"x": wrap(n)})) for n in (47.25, 47.0))
        assert (part.status, whole.status) == ("malformed", "ready")
        assert "whole number" in part.message


@pytest.mark.parametrize(
    ("right", "answer", "places"), [(0.9962, 0.99, 3), (0.99971, 0.99, 4), (0.00477, 0.005, 4)]
)
def test_a_number_rounded_too_far_is_told_how_many_digits_would_pass(right, answer, places):
    exercise = Number(name="x", right=right)
    assert f"keep {places} decimals" in exercise.mark(answer).message
    assert exercise.mark(round(right, places)).status == "right"
    assert exercise.mark(round(right, places - 1)).status == "wrong"


def test_two_functions_that_behave_alike_are_told_apart_only_by_an_extra_input():
    def declared(**extra):
        doubled, squared = (
            Mistake("doubled", lambda n: 2 * n, ""),
            Mistake("squared", np.square, ""),
        )
        return Function(
            name="f", right=lambda n: n, inputs=[[2]], mistakes=[doubled, squared], **extra
        )

    assert declared().mark(lambda n: n + n).mistake == ""
    assert declared(extra_inputs=[[3]]).mark(lambda n: n + n).mistake == "doubled"


@pytest.mark.parametrize(
    "more", [{"extra_inputs": [[3]]}, {"draw_input": lambda dice: [dice.randint(3, 9)]}]
)
def test_every_trial_counts(more):
    exercise = Function(name="f", right=lambda n: n, inputs=[[2]], **more)
    assert [exercise.mark(one).points for one in (lambda n: n, lambda n: 2)] == [1, 0]


def test_a_drawn_call_needs_every_argument():
    exercise = Function(name="f", right=lambda n: n, inputs=[[2]], draw_input=lambda dice: 3)
    with pytest.raises(ValueError, match=r"a value for every argument: `\[n\]`"):
        exercise.mark(abs)
