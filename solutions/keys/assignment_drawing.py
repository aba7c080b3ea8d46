"""What the assignments draw their cases with.

Frozen, like each facts.py: any change here gives some students another case. So this file has its
own test of when two answers agree, and takes nothing from the checker.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from course_lib.practice.assignments import Dice, Unfair

COLOURS = ("amber", "blue", "green", "grey", "orange", "pink", "purple", "red", "white", "yellow")

Value = float | tuple[float, ...]


def truth(dice: Dice, cases: int, positives: int) -> NDArray[np.bool_]:
    return dice.permutation(cases) < positives


def whole_scores(dice: Dice, real: NDArray[np.bool_], separation: float) -> NDArray:
    """Scores from 0 to 100, many of them tied."""
    return np.clip(np.rint(36 + 13 * dice.normal(separation * real)), 0, 100).astype(int)


def in_order(dice: Dice) -> bool:
    """Whether two things are told in their first order."""
    return bool(dice.permutation(2)[0] == 0)


def cheapest_cuts(
    real: NDArray[np.bool_], scores: NDArray, false_alarm: float, miss: float
) -> list[float]:
    """Each threshold with the lowest bill. Infinity flags nothing."""
    levels = np.append(np.unique(scores), np.inf)
    flagged = scores >= levels[:, None]
    bills = (flagged & ~real).sum(1) * false_alarm + (~flagged & real).sum(1) * miss
    return levels[bills == bills.min()].tolist()


def only_cheapest(real: NDArray[np.bool_], scores: NDArray, false_alarm: int, miss: int) -> float:
    """The cheapest threshold, if it flags something and no other is as cheap."""
    cheapest, *others = cheapest_cuts(real, scores, false_alarm, miss)
    if others or cheapest == np.inf:
        raise Unfair
    return cheapest


@dataclass(frozen=True)
class Apart:
    """An answer, and the wrong ones that a fair case keeps apart from it."""

    right: Value
    wrong: Sequence[Value] = ()
    tolerance: float = 0
    scores: NDArray | None = None  # for a threshold, which is known by what it flags

    def meets(self, value: Value) -> bool:
        if self.scores is not None:
            return bool((self.scores >= value).sum() == (self.scores >= self.right).sum())
        return _agree(value, self.right, self.tolerance)


class Drawn(Protocol):
    @property
    def apart(self) -> Mapping[str, Apart]: ...

    @property
    def particulars(self) -> set[object]:
        """What is read from the brief."""


def accept(facts: Drawn, earlier: Sequence[Drawn]) -> bool:
    """No listed mistake earns points, and no particular or answer is that of an earlier case."""
    return all(facts.particulars.isdisjoint(other.particulars) for other in earlier) and not any(
        one.meets(value)
        for name, one in facts.apart.items()
        for value in (*one.wrong, *(other.apart[name].right for other in earlier))
    )


def _agree(got: Value, right: Value, tolerance: float) -> bool:
    if isinstance(got, tuple) or isinstance(right, tuple):
        return all(_agree(a, b, tolerance) for a, b in zip(got, right, strict=True))  # type: ignore[arg-type]
    if not math.isfinite(got) or not math.isfinite(right):
        return got == right or (math.isnan(got) and math.isnan(right))
    if isinstance(right, int):
        return abs(got - right) <= 1e-9
    if _same(got, right) or abs(got - right) <= tolerance:
        return True
    fewest = max(2, 1 - math.floor(math.log10(abs(right)))) if 0 < abs(right) < 10 else 0
    return got not in (0, 1) and any(
        abs(got - right) <= 0.50001 * 10**-places and _same(got, round(got, places))
        for places in range(fewest, fewest + 6)
    )


def _same(got: float, right: float) -> bool:
    return math.isclose(got, right, rel_tol=1e-6, abs_tol=1e-9)
