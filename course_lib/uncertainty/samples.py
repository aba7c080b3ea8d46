"""A test set is a sample, so each metric of it is an estimate.

Clusters and paired models both rest on a case's *pull*: how far one more case like it would move
the metric. For independent cases, the variance of a metric is the sum of the squared pulls.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import ranking
from course_lib.metrics.binary import Confusion, tally
from course_lib.metrics.thresholds import Sweep
from course_lib.uncertainty import intervals
from course_lib.uncertainty.intervals import Estimate, Z
from course_lib.uncertainty.measures import FN, FP, MEASURES, TN, TP, Measure, bill
from course_lib.validation import inputs
from course_lib.validation.inputs import Array, Flags

AREAS = ("roc_auc", "average_precision")
# The shares whose denominator is the same for every model.
PAIRED_SHARES = [MEASURES[name] for name in ("accuracy", "recall", "specificity", "fpr")]
# A case's cell under two models is one of these eight.
PAIRS = [(a, b) for side in [(TP, FN), (FP, TN)] for a in side for b in side]


@dataclass(frozen=True, eq=False)
class Cases:
    """The truth about some rows, how many cases each stands for, and which belong together."""

    real: Flags
    counts: Array | None = None
    clusters: Array | None = None  # numbered from 0

    @classmethod
    def of(cls, real: Flags, counts: ArrayLike | None, cluster: ArrayLike | None) -> "Cases":
        """Check a caller's `counts` and `cluster` columns."""
        return cls(real, inputs.row_counts(counts, real), inputs.cluster_numbers(cluster, real))

    def only(self, rows: Array) -> "Cases":
        """One group of the rows."""
        counts, clusters = (x if x is None else x[rows] for x in (self.counts, self.clusters))
        return Cases(self.real[rows], counts, clusters)

    def weighted(self, values: Array) -> Array:
        return values if self.counts is None else values * self.counts

    @cached_property
    def rarer_class(self) -> Flags:
        return min(self.real, ~self.real, key=lambda rows: self.weighted(rows).sum())

    def design_effect(self, pulls: Callable[[], Array], basis: Callable[[], Flags]) -> float:
        """The factor by which clusters raise the variance of a metric of the `basis` rows."""
        if (clusters := self.clusters) is None:
            return 1

        def totals(values: Array) -> Array:
            return np.bincount(clusters, self.weighted(values))

        pull, sizes = pulls(), totals(basis())
        copies = sizes @ sizes / max(sizes.sum(), 1)  # the effect if a cluster's rows were copies
        apart = totals(pull**2)
        if not apart.sum() > 1e-9 / self.weighted(np.ones_like(pull)).sum() ** 2:
            return max(1, copies)  # with no mistake to look at, assume the worst
        # A big cluster drags the metric towards itself, which hides part of its own pull.
        without = np.maximum(1 - sizes / max(sizes.sum(), 1), 1e-9)
        seen, most = (x @ x / apart.sum() for x in (totals(pull) / without, totals(abs(pull))))
        # Few clusters measure the effect badly. Allow for that, much as Student's t does.
        freedom = max(apart.sum() ** 2 / (apart @ apart) - 1, 1e-9)
        return max(1, min(seen * (1 + (Z**2 + 1) / 2 / freedom), max(most, copies)))

    def estimate(
        self, value: float, ends: intervals.Ends, method: str, lowest: float, highest: float
    ) -> Estimate:
        low, high = np.clip(ends, lowest, highest).tolist()
        return Estimate(value, low, high, method + ("" if self.clusters is None else ", clustered"))


@dataclass(frozen=True, eq=False)
class Verdicts:
    """Which cases one model flagged.

    >>> cases = Cases(np.array([True, True, False]), counts=np.array([4, 1, 5]))
    >>> recall = Verdicts(cases, np.array([True, False, False])).estimate("recall")
    >>> recall.value, round(recall.low, 3), recall.method
    (0.8, 0.376, 'Wilson')
    """

    cases: Cases
    flagged: Flags

    @cached_property
    def confusion(self) -> Confusion:
        return tally(self.cases.real, self.flagged, self.cases.counts)

    @cached_property
    def cell_of_row(self) -> Array:
        return 2 * ~self.flagged + ~self.cases.real

    @property
    def cells(self) -> list[int]:
        c = self.confusion
        return [c.tp, c.fp, c.fn, c.tn]

    def _pulls(self, measure: Measure) -> Array:
        steps = 1e-6 * (1 + np.array(self.cells))
        moved = np.array([measure(row) for row in (self.cells + np.diag(steps)).tolist()])
        return ((moved - measure(self.cells)) / steps)[self.cell_of_row]

    def _basis(self, measure: Measure) -> Flags:
        if not measure.whole:
            return self.cases.rarer_class
        return np.array([cell in measure.whole for cell in range(4)])[self.cell_of_row]

    def _estimate(self, measure: Measure, z: float) -> Estimate:
        cells = self.cells
        if measure.whole:
            part, whole = (sum(cells[i] for i in side) for side in (measure.part, measure.whole))
            (low, high), method = intervals.of_a_share(part, whole, z), "Wilson"
            if measure is MEASURES["f1"]:
                low, high, method = (
                    2 * low / (1 + low),
                    2 * high / (1 + high),
                    "Wilson, transformed",
                )
        else:
            (low, high), method = intervals.of_counts(measure, cells, z), "Wilson, combined"
        return self.cases.estimate(
            measure(cells), (low, high), method, measure.lowest, measure.highest
        )

    def design_effect(self, metric: str | Measure) -> float:
        measure = MEASURES[metric] if isinstance(metric, str) else metric
        return self.cases.design_effect(lambda: self._pulls(measure), lambda: self._basis(measure))

    def estimate(self, metric: str | Measure, z: float = Z) -> Estimate:
        """A metric with its interval. All three numbers are nan where the metric is undefined."""
        measure = MEASURES[metric] if isinstance(metric, str) else metric
        return self._estimate(measure, z * math.sqrt(self.design_effect(measure)))

    def minus(self, other: "Verdicts", metric: str | Measure) -> Estimate:
        """This model's metric minus another's, on the same cases."""
        measure = MEASURES[metric] if isinstance(metric, str) else metric
        z = Z * math.sqrt(
            self.cases.design_effect(
                lambda: self._pulls(measure) - other._pulls(measure), lambda: self._basis(measure)
            )
        )
        both = tally(self.cases.real, self.flagged & other.flagged, self.cases.counts)
        first, second, pairs = self.confusion, other.confusion, []
        for a, b, ab, total in [
            (first.tp, second.tp, both.tp, first.positives),
            (first.fp, second.fp, both.fp, first.negatives),
        ]:
            pairs += [ab, a - ab, b - ab, total - a - b + ab]

        def difference(counts: Sequence[float]) -> float:
            ours, theirs = [0.0] * 4, [0.0] * 4
            for (our_cell, their_cell), count in zip(PAIRS, counts, strict=True):
                ours[our_cell] += count
                theirs[their_cell] += count
            return measure(ours) - measure(theirs)

        if measure in PAIRED_SHARES:
            gap = self._estimate(measure, z).minus(
                other._estimate(measure, z), _phi(measure, pairs)
            )
            ends, method = (gap.low, gap.high), "Newcombe, paired"
        else:
            ends, method = intervals.of_counts(difference, pairs, z), "Wilson, combined, paired"
        span = measure.highest - measure.lowest
        return self.cases.estimate(difference(pairs), ends, method, -span, span)

    def cost(self, false_alarm: float, miss: float, minus: "Verdicts | None" = None) -> Estimate:
        """The bill for all of these cases, or that `minus` another model's."""
        each, prices = bill(false_alarm, miss), {"false_alarm": false_alarm, "miss": miss}
        found = self.minus(minus, each) if minus else self.estimate(each)
        exact = self.confusion.cost(**prices) - (minus.confusion.cost(**prices) if minus else 0)
        return replace(found.times(self.confusion.total), value=exact)


def _phi(measure: Measure, pairs: Sequence[int]) -> float:
    """The correlation between two models' successes, with Newcombe's allowance for few cases."""
    table = np.zeros((2, 2))
    for (ours, theirs), count in zip(PAIRS, pairs, strict=True):
        table[int(ours in measure.part), int(theirs in measure.part)] += count * (
            ours in measure.whole
        )
    together = table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0]
    together = min(together, max(together - table.sum() / 2, 0))
    return float(together and together / math.sqrt(table.sum(0).prod() * table.sum(1).prod()))


@dataclass(frozen=True, eq=False)
class Scored:
    """One model's scores for some cases. An estimate of an area needs both classes.

    >>> model = Scored(Cases(np.array([True, True, False, False])), np.array([9, 4, 5, 1]))
    >>> model.estimate("roc_auc").value, model.at(5).estimate("recall").value
    (0.75, 0.5)
    """

    cases: Cases
    scores: Array  # NaN for a case that is never flagged

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep.of(self.cases.real, self.scores, self.cases.counts)

    def at(self, threshold: float) -> Verdicts:
        return Verdicts(self.cases, ranking.flags(self.scores, threshold))

    @cached_property
    def rung_of_row(self) -> Array:
        """Each row's place among the positives' rungs, followed by the negatives' rungs."""
        rungs = ranking.rungs(self.scores, self.sweep._steps[0])
        return rungs + len(self.sweep._ladder.real) * ~self.cases.real

    def _pulls(self, area: str) -> Array:
        return np.concatenate(self.sweep._ladder.pulls(area))[self.rung_of_row]

    def estimate(self, area: str, z: float = Z) -> Estimate:
        """One of AREAS, with its interval."""
        cases, value, totals = self.cases, getattr(self.sweep, area), self.sweep.at(math.inf)
        z *= math.sqrt(cases.design_effect(lambda: self._pulls(area), lambda: cases.rarer_class))
        if area == "average_precision":
            ends = intervals.of_average_precision(value, totals.positives, z)
            return cases.estimate(value, ends, "Boyd", 0, 1)
        variance = self.sweep._ladder.delong_variance()
        ends = intervals.of_auc(value, variance, totals.positives, totals.negatives, z)
        return cases.estimate(value, ends, "Newcombe and DeLong", 0, 1)

    def minus(self, other: "Scored", area: str) -> Estimate:
        """This model's area minus another's, on the same cases."""
        cases, value = self.cases, getattr(self.sweep, area) - getattr(other.sweep, area)
        pulls, few = self._pulls(area) - other._pulls(area), cases.weighted(cases.rarer_class).sum()
        # A small sample may hold no case that the models rank far apart, so allow for half of one.
        variance = cases.weighted(pulls) @ pulls * few / max(few - 1, 1) + (0.5 / few) ** 2
        reach = Z * math.sqrt(
            variance * cases.design_effect(lambda: pulls, lambda: cases.rarer_class)
        )
        return cases.estimate(value, (value - reach, value + reach), "delta method, paired", -1, 1)
