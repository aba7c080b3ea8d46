"""A test set is a sample, so each metric of it is an estimate.

Clusters and paired models both rest on a case's *influence*: how far one more case like it would
move the metric. For independent cases, a metric's variance is the sum of the squared influences.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import auc_interval
from course_lib.metrics.binary import Confusion, count_cells
from course_lib.metrics.thresholds import Sweep
from course_lib.uncertainty import intervals
from course_lib.uncertainty.influence import ScoreHistogram, bin_of_each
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
        """Each row's value, times the number of cases that the row stands for."""
        return values if self.counts is None else values * self.counts

    @cached_property
    def rarer_class(self) -> Flags:
        return min(self.real, ~self.real, key=lambda rows: self.weighted(rows).sum())

    def design_effect(self, influence: Callable[[], Array], basis: Callable[[], Flags]) -> float:
        """The factor by which clusters raise the variance of a metric of the `basis` rows.

        Both arguments are functions, so that nothing is worked out unless there are clusters.
        """
        if (clusters := self.clusters) is None:
            return 1

        def by_cluster(values: Array) -> Array:
            return np.bincount(clusters, self.weighted(values))

        of_row, sizes = influence(), by_cluster(basis())
        size = max(sizes.sum(), 1)
        if_copies = sizes @ sizes / size  # the effect if a cluster's rows were copies of one row
        squares = by_cluster(of_row**2)
        if_independent = squares.sum()  # the variance if there were no clusters
        if not if_independent > 1e-9 / self.weighted(np.ones_like(of_row)).sum() ** 2:
            return max(1, if_copies)  # with no mistake to look at, assume the worst
        # A big cluster moves the metric towards itself, which hides part of its own influence.
        of_cluster = by_cluster(of_row) / np.maximum(1 - sizes / size, 1e-9)
        measured = (of_cluster**2).sum() / if_independent
        # Few clusters measure the effect badly. Allow for that, much as Student's t does.
        degrees_of_freedom = max(if_independent**2 / (squares**2).sum() - 1, 1e-9)
        measured *= 1 + (Z**2 + 1) / 2 / degrees_of_freedom
        if_none_cancel = (by_cluster(abs(of_row)) ** 2).sum() / if_independent
        return max(1, min(measured, max(if_none_cancel, if_copies)))

    def estimate(
        self, value: float, ends: intervals.Ends, method: str, lowest: float, highest: float
    ) -> Estimate:
        """Cut an interval off at the metric's own limits, and name its method."""
        if self.clusters is not None:
            method += ", clustered"
        low, high = np.clip(ends, lowest, highest).tolist()
        return Estimate(value, low, high, method)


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
        return count_cells(self.cases.real, self.flagged, self.cases.counts)

    @cached_property
    def cell_of_row(self) -> Array:
        real = self.cases.real
        return np.where(self.flagged, np.where(real, TP, FP), np.where(real, FN, TN))

    @property
    def cells(self) -> list[int]:
        c = self.confusion
        return [c.tp, c.fp, c.fn, c.tn]

    def _influence(self, measure: Measure) -> Array:
        """Of each row. Add a tiny part of a case to each cell in turn, and see what changes."""
        steps = 1e-6 * (1 + np.array(self.cells))
        moved = np.array([measure(row) for row in (self.cells + np.diag(steps)).tolist()])
        return ((moved - measure(self.cells)) / steps)[self.cell_of_row]

    def _basis(self, measure: Measure) -> Flags:
        """The rows whose number decides how sure the metric is."""
        if not measure.whole:
            return self.cases.rarer_class
        return np.array([cell in measure.whole for cell in range(4)])[self.cell_of_row]

    def _estimate(self, measure: Measure, z: float) -> Estimate:
        cells = self.cells
        if measure.whole:
            part, whole = (sum(cells[i] for i in side) for side in (measure.part, measure.whole))
            (low, high), method = intervals.wilson_share(part, whole, z), "Wilson"
            if measure is MEASURES["f1"]:
                low, high = 2 * low / (1 + low), 2 * high / (1 + high)
                method = "Wilson, transformed"
        else:
            (low, high), method = intervals.wilson_combined(measure, cells, z), "Wilson, combined"
        return self.cases.estimate(
            measure(cells), (low, high), method, measure.lowest, measure.highest
        )

    def design_effect(self, metric: str | Measure) -> float:
        measure = MEASURES[metric] if isinstance(metric, str) else metric
        return self.cases.design_effect(
            lambda: self._influence(measure), lambda: self._basis(measure)
        )

    def estimate(self, metric: str | Measure, z: float = Z) -> Estimate:
        """A metric with its interval. All three numbers are nan where the metric is undefined."""
        measure = MEASURES[metric] if isinstance(metric, str) else metric
        return self._estimate(measure, z * math.sqrt(self.design_effect(measure)))

    def minus(self, other: "Verdicts", metric: str | Measure) -> Estimate:
        """This model's metric minus another's, on the same cases."""
        measure = MEASURES[metric] if isinstance(metric, str) else metric
        effect = self.cases.design_effect(
            lambda: self._influence(measure) - other._influence(measure),
            lambda: self._basis(measure),
        )
        z, pairs = Z * math.sqrt(effect), self._pairs_with(other)

        def difference(counts: Sequence[float]) -> float:
            ours, theirs = [0.0] * 4, [0.0] * 4
            for (our_cell, their_cell), count in zip(PAIRS, counts, strict=True):
                ours[our_cell] += count
                theirs[their_cell] += count
            return measure(ours) - measure(theirs)

        if measure in PAIRED_SHARES:
            first, second = self._estimate(measure, z), other._estimate(measure, z)
            gap = first.minus(second, _correlation(measure, pairs))
            ends, method = (gap.low, gap.high), "Newcombe, paired"
        else:
            ends = intervals.wilson_combined(difference, pairs, z)
            method = "Wilson, combined, paired"
        span = measure.highest - measure.lowest
        return self.cases.estimate(difference(pairs), ends, method, -span, span)

    def _pairs_with(self, other: "Verdicts") -> list[int]:
        """The cases in each of PAIRS: flagged by both, only this model, only the other, neither."""
        both = count_cells(self.cases.real, self.flagged & other.flagged, self.cases.counts)
        ours, theirs = self.confusion, other.confusion
        positives = [both.tp, ours.tp - both.tp, theirs.tp - both.tp]
        negatives = [both.fp, ours.fp - both.fp, theirs.fp - both.fp]
        positives.append(ours.positives - sum(positives))
        negatives.append(ours.negatives - sum(negatives))
        return positives + negatives

    def cost(self, false_alarm: float, miss: float, minus: "Verdicts | None" = None) -> Estimate:
        """The bill for all of these cases, or that `minus` another model's."""
        each, prices = bill(false_alarm, miss), {"false_alarm": false_alarm, "miss": miss}
        found = self.minus(minus, each) if minus else self.estimate(each)
        exact = self.confusion.cost(**prices) - (minus.confusion.cost(**prices) if minus else 0)
        return replace(found.times(self.confusion.total), value=exact)


def _correlation(measure: Measure, pairs: Sequence[int]) -> float:
    """The correlation between two models' successes, with Newcombe's allowance for few cases."""
    table = np.zeros((2, 2))
    for (ours, theirs), count in zip(PAIRS, pairs, strict=True):
        if ours in measure.whole:
            table[int(ours in measure.part), int(theirs in measure.part)] += count
    together = table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0]
    if together > 0:
        together = max(together - table.sum() / 2, 0)
    if together == 0:
        return 0.0
    return float(together / math.sqrt(table.sum(axis=0).prod() * table.sum(axis=1).prod()))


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
        score = inputs.threshold_as(self.scores.dtype, threshold)
        if score is None:
            return Verdicts(self.cases, np.zeros(len(self.scores), dtype=bool))
        return Verdicts(self.cases, self.scores >= score)

    @cached_property
    def histogram(self) -> ScoreHistogram:
        return ScoreHistogram.of(self.sweep.steps)

    @cached_property
    def bin_of_row(self) -> Array:
        """Each row's place among the positives' bins, followed by the negatives' bins."""
        bins = bin_of_each(self.scores, self.sweep.steps)
        return np.where(self.cases.real, bins, len(self.histogram.positives) + bins)

    def influence(self, area: str) -> Array:
        """How far one more case like each row would move the area."""
        return np.concatenate(self.histogram.influence(area))[self.bin_of_row]

    def estimate(self, area: str, z: float = Z) -> Estimate:
        """One of AREAS, with its interval."""
        cases, value = self.cases, getattr(self.sweep, area)
        effect = cases.design_effect(lambda: self.influence(area), lambda: cases.rarer_class)
        z *= math.sqrt(effect)
        if area == "average_precision":
            ends = intervals.boyd(value, self.sweep.positive_scores.size, z)
            return cases.estimate(value, ends, "Boyd", 0, 1)
        ends = auc_interval.newcombe(value, self.sweep.steps, z)
        return cases.estimate(value, ends, "Newcombe and DeLong", 0, 1)

    def minus(self, other: "Scored", area: str) -> Estimate:
        """This model's area minus another's, on the same cases."""
        cases, value = self.cases, getattr(self.sweep, area) - getattr(other.sweep, area)
        influence = self.influence(area) - other.influence(area)
        rare = cases.weighted(cases.rarer_class).sum()
        variance = cases.weighted(influence**2).sum() * rare / max(rare - 1, 1)
        # A small sample may hold no case that the models rank far apart, so allow for half of one.
        variance += (0.5 / rare) ** 2
        variance *= cases.design_effect(lambda: influence, lambda: cases.rarer_class)
        ends = value - Z * math.sqrt(variance), value + Z * math.sqrt(variance)
        return cases.estimate(value, ends, "delta method, paired", -1, 1)
