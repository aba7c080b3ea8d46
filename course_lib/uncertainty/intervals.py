"""Formulas for 95% intervals, on plain numbers. samples.py chooses the one that fits a metric.

Each takes `z`, how many standard errors it reaches. Raising `z` is the same as having fewer cases,
which is how they allow for clusters. The interval of an AUC is in ../metrics/auc_interval.py.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from course_lib.metrics.auc_interval import Ends, Z, on_logit_scale
from course_lib.validation import inputs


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

        def margin(one: float, two: float) -> float:
            return math.sqrt(max(one**2 + two**2 - 2 * correlation * one * two, 0))

        value = self.value - other.value
        down = margin(self.value - self.low, other.high - other.value)
        up = margin(self.high - self.value, other.value - other.low)
        return Estimate(value, value - down, value + up, "Newcombe")


def wilson(successes: int, trials: int) -> Ends:
    """The 95% Wilson interval for a share, such as recall: `wilson(tp, tp + fn)`.

    >>> [round(end, 3) for end in wilson(4, 5)]
    [0.376, 0.964]
    """
    successes, trials = inputs.count(successes, "successes"), inputs.count(trials, "trials")
    if successes > trials:
        raise ValueError(f"{successes} successes cannot come from {trials} trials. Swap them?")
    return wilson_share(successes, trials, Z)


def wilson_share(part: float, whole: float, z: float) -> Ends:
    """Every true share from which `part / whole` is at most `z` standard errors away."""
    if whole == 0:
        return math.nan, math.nan
    centre = (part + z**2 / 2) / (whole + z**2)
    margin = z * math.sqrt(part * (whole - part) / whole + z**2 / 4) / (whole + z**2)
    # The ends are exactly 0 and 1, which rounding would just miss.
    return (centre - margin if part else 0.0, centre + margin if part < whole else 1.0)


def wilson_combined(
    measure: Callable[[Sequence[float]], float], counts: Sequence[int], z: float
) -> Ends:
    """For anything made from counts: move each to the ends of its own interval, and add the
    effects in squares. Every count moves, so the number of positives does, and so does a 0."""
    value, falls, rises = measure(counts), [], []
    for i, count in enumerate(counts):
        centre, margin = count + z**2 / 2, z * math.sqrt(count + z**2 / 4)  # Wilson's, for a count
        ends = (centre - margin if count else 0, centre + margin)
        effects = [measure([*counts[:i], end, *counts[i + 1 :]]) - value for end in ends]
        falls.append(min(0, *effects))
        rises.append(max(0, *effects))
    return value - math.hypot(*falls), value + math.hypot(*rises)


def boyd(ap: float, positives: int, z: float) -> Ends:
    """The logit interval of Boyd, Eng and Page (2013), or Wilson's where AP is 0 or 1."""
    caught = ap * positives
    if not 0 < ap < 1:
        return wilson_share(caught, positives, z)
    low, high = on_logit_scale(ap, z * math.sqrt(ap * (1 - ap) / positives))
    # Close to 0 or 1 that grows to cover everything. Stop at Wilson's for one case fewer or more.
    lowest, _ = wilson_share(max(caught - 1, 0), positives, z)
    _, highest = wilson_share(min(caught + 1, positives), positives, z)
    return max(low, lowest), min(high, highest)
