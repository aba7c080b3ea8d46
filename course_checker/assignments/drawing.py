"""Draw a case's facts from a seed. Nothing here may change: a student's case would change too.

A key's `draw(dice)` returns the facts, or raises `Unfair`. Its `accept(facts, earlier)`, if it has
one, can refuse facts that are too like an earlier case. Questions and feedback play no part.
"""

from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType
from typing import TypeVar

import numpy as np

from course_checker.settings import CourseError

# numpy promises that this older generator will never change, so the student and the grader
# draw the same case whichever versions they have.
Dice = np.random.RandomState
T = TypeVar("T")
MOST_TRIES = 5_000


class Unfair(Exception):
    """The case has a tie, or lets a mistake reach the right answer. Another must be drawn."""


def pick(dice: Dice, options: Sequence[T]) -> T:
    """One of the options.

    >>> pick(Dice(1), ["red", "green", "blue"])
    'green'
    """
    return options[dice.randint(len(options))]


def shuffled(dice: Dice, items: Sequence[T]) -> list[T]:
    """The items in a new order.

    >>> shuffled(Dice(1), "abc")
    ['a', 'c', 'b']
    """
    return [items[i] for i in dice.permutation(len(items))]


def first_fair(key: ModuleType, seed: bytes, earlier: Sequence[object]) -> object:
    dice, accept = Dice(list(seed)), getattr(key, "accept", lambda *_: True)
    for _ in range(MOST_TRIES):
        with suppress(Unfair):
            facts = key.draw(dice)
            if accept(facts, earlier):
                return facts
    raise CourseError(
        f"{key.__file__}: {MOST_TRIES:,} draws in a row were `Unfair`, or failed `accept`. "
        "Draw from wider ranges, or ask less of a case."
    )
