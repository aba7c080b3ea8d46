"""What the three assignments are built from: a case, its questions, and the dice that draw it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from course_lib.metrics.inputs import Array, Flags
from course_lib.practice.exercise import Exercise, Mistake
from course_lib.practice.kinds import Open
from course_lib.practice.values import agrees

# numpy promises that this older generator will never change, so the student and the grader
# draw the same case whichever versions they have.
Dice = np.random.RandomState
T = TypeVar("T")

COLOURS = ("amber", "blue", "green", "grey", "orange", "pink", "purple", "red", "white", "yellow")


class Unfair(Exception):
    """The case has a tie, or lets a mistake reach the right answer. Another must be drawn."""


@dataclass(frozen=True)
class Case:
    brief: tuple[str, ...]  # paragraphs
    data: Mapping[str, Array]
    questions: tuple[Exercise, ...]
    particulars: frozenset[object]  # what is read from the brief: none is shared with the example


@dataclass(frozen=True)
class Misreading:
    """One wrong reading of the brief, and the answers that follow from it, by name."""

    name: str
    answers: Mapping[str, Any]
    message: str
    lesson: int


def pick(dice: Dice, options: Sequence[T]) -> T:
    return options[dice.randint(len(options))]


def shuffled(dice: Dice, items: Sequence[T]) -> list[T]:
    return [items[i] for i in dice.permutation(len(items))]


def truth(dice: Dice, cases: int, positives: int) -> Flags:
    return dice.permutation(cases) < positives


def whole_scores(dice: Dice, real: Flags, separation: float) -> Array:
    """Scores from 0 to 100, many of them tied."""
    return np.clip(np.rint(36 + 13 * dice.normal(separation * real)), 0, 100).astype(int)


def only_cheapest(real: Flags, scores: Array, false_alarm: int, miss: int) -> float:
    """The cheapest threshold, if it flags something and no other is as cheap."""
    levels = np.append(np.unique(scores), np.inf)
    flagged = scores >= levels[:, None]
    bills = (flagged & ~real).sum(1) * false_alarm + (~flagged & real).sum(1) * miss
    if (bills == bills.min()).sum() > 1 or bills[-1] == bills.min():
        raise Unfair
    return levels[bills.argmin()].item()


def threshold_question(
    scores: Array, right: float, mistakes: Sequence[Mistake], otherwise: str, **rest: Any
) -> Open:
    """Any threshold that flags the same cases as `right` is right."""

    def flags(threshold: float) -> int:
        return int((scores >= threshold).sum())

    def measure(threshold: float) -> dict[str, int]:
        top = 1 if scores.max() <= 1 else 100
        if top < threshold < np.inf:
            raise ValueError(f"The scores run from 0 to {top}, so give a threshold on that scale.")
        return {"flags": flags(threshold)}

    def flags_as(threshold: float) -> Callable[[Any], bool]:
        return lambda facts: facts.flags == flags(threshold)

    if any(flags(mistake.answer) == flags(right) for mistake in mistakes):
        raise Unfair
    known = [replace(mistake, when=flags_as(mistake.answer)) for mistake in mistakes]
    rest_of_them = Mistake("", np.inf, otherwise, when=lambda facts: facts.flags != flags(right))
    return Open(
        right=right,
        measure=measure,
        mistakes=(*known, rest_of_them),
        **rest,
    )


def sealed(
    questions: Sequence[Exercise], misreadings: Sequence[Misreading]
) -> tuple[Exercise, ...]:
    """The questions as they are set, each able to recognise the misreadings that change it."""
    ready = []
    for question in questions:
        alike = partial(agrees, tolerance=getattr(question, "tolerance", None))
        if any(alike(mistake.answer, question.right) for mistake in question.mistakes):
            raise Unfair
        followed = [
            Mistake(wrong.name, wrong.answers[question.name], wrong.message, wrong.lesson)
            for wrong in misreadings
            if not alike(wrong.answers.get(question.name, question.right), question.right)
        ]
        # Where two misreadings meet in one answer, naming either would be a guess.
        followed = [m for m in followed if sum(alike(m.answer, o.answer) for o in followed) == 1]
        ready.append(replace(question, sealed=True, mistakes=(*question.mistakes, *followed)))
    return tuple(ready)
