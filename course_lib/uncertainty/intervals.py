"""Formulas for 95% intervals, on plain numbers. samples.py chooses the one that fits a metric.

Each takes `z`, how many standard errors it reaches. Raising `z` is the same as having fewer cases,
which is how they allow for clusters.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

from course_lib.validation import inputs

Z = NormalDist().inv_cdf(0.975)  # 95% of a bell curve lies within this many deviations
Ends = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A measured value, its 95% interval, and the method that made the interval.

    >>> Estimate(0.5, 0.25, 0.75, "Wilson").times(100)
    Estimate(value=50.0, low=25.0, high=75.0, method='Wilson')
    """

    value: float
    low: float
    high: float
    method: str

    def times(self, factor: float) -> "Estimate":
        low, value, high = (factor * x for x in (self.low, self.value, self.high))
        return replace(self, value=value, low=low, high=high)

    def minus(self, other: "Estimate", correlation: float = 0) -> "Estimate":
        """The difference, by Newcombe (1998). Separate groups of cases have no correlation."""

        def reach(one: float, two: float) -> float:
            return math.sqrt(max(one**2 + two**2 - 2 * correlation * one * two, 0))

        value = self.value - other.value
        down = reach(self.value - self.low, other.high - other.value)
        up = reach(self.high - self.value, other.value - other.low)
        return Estimate(value, value - down, value + up, "Newcombe")


def z_for(comparisons: int) -> float:
    """The `z` at which so many intervals all hold together 95% of the time (Bonferroni).

    >>> round(z_for(1), 2), round(z_for(20), 2)
    (1.96, 3.02)
    """
    return NormalDist().inv_cdf(1 - 0.025 / comparisons)


def wilson(successes: int, trials: int) -> Ends:
    """The 95% Wilson interval for a share, such as recall: `wilson(tp, tp + fn)`.

    >>> [round(end, 3) for end in wilson(4, 5)]
    [0.376, 0.964]
    """
    successes, trials = inputs.count(successes, "successes"), inputs.count(trials, "trials")
    if successes > trials:
        raise ValueError(f"{successes} successes cannot come from {trials} trials. Swap them?")
    return of_a_share(successes, trials, Z)


def of_a_share(part: float, whole: float, z: float) -> Ends:
    if whole == 0:
        return math.nan, math.nan
    centre = (part + z**2 / 2) / (whole + z**2)
    reach = z * math.sqrt(part * (whole - part) / whole + z**2 / 4) / (whole + z**2)
    # The ends are exactly 0 and 1, which rounding would miss by a hair.
    return (centre - reach if part else 0.0, centre + reach if part < whole else 1.0)


def of_counts(measure: Callable[[Sequence[float]], float], counts: Sequence[int], z: float) -> Ends:
    """For anything made from counts: move each to the ends of its own interval, and add the
    effects in squares. Every count moves, so the number of positives does, and so does a 0."""
    value, effects = measure(counts), []
    for i, count in enumerate(counts):
        centre, reach = count + z**2 / 2, z * math.sqrt(count + z**2 / 4)  # Wilson's, for a count
        ends = (centre - reach if count else 0, centre + reach)
        effects.append([measure([*counts[:i], end, *counts[i + 1 :]]) - value for end in ends])
    down, up = (math.hypot(*(pick(0, *pair) for pair in effects)) for pick in (min, max))
    return value - down, value + up


def of_auc(auc: float, variance: float, positives: int, negatives: int, z: float) -> Ends:
    """The outer ends of Newcombe's (2006) interval, and of DeLong's on the logit scale.

    The first assumes a shape for the scores. The second needs enough cases that are out of order.
    """

    def fits(t: float) -> bool:
        shape = 1 + ((positives + negatives) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))
        return (auc - t) ** 2 <= z**2 * t * (1 - t) * shape / (positives * negatives)

    def last_that_fits(outside: float) -> float:
        inside = auc
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if fits(middle) else (inside, middle)
        return inside

    low, high = _on_logit_scale(auc, z * math.sqrt(variance)) if variance > 0 else (auc, auc)
    return min(low, last_that_fits(0)), max(high, last_that_fits(1))


def of_average_precision(ap: float, positives: int, z: float) -> Ends:
    """The logit interval of Boyd, Eng and Page (2013), or Wilson's where AP is 0 or 1."""
    caught = ap * positives
    if not 0 < ap < 1:
        return of_a_share(caught, positives, z)
    low, high = _on_logit_scale(ap, z * math.sqrt(ap * (1 - ap) / positives))
    # Close to 0 or 1 that grows to cover everything. Stop at Wilson's for one case fewer or more.
    lowest, _ = of_a_share(max(caught - 1, 0), positives, z)
    _, highest = of_a_share(min(caught + 1, positives), positives, z)
    return max(low, lowest), min(high, highest)


def _on_logit_scale(value: float, reach: float) -> Ends:
    """`value` plus and minus `reach`, bent so that it stays between 0 and 1."""
    centre, step = math.log(value / (1 - value)), reach / (value * (1 - value))
    return (1 + math.tanh((centre - step) / 2)) / 2, (1 + math.tanh((centre + step) / 2)) / 2
