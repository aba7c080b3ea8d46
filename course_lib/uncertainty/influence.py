"""How far one more case would move AUC or AP, and both areas for a resample of the cases.

Neither area can tell two negatives apart if they lie between the same two positives. So the cases
are counted in bins: one for no score, and then, in rising order, one for each score that a positive
has and one for each gap around those. With a rare class, that is few bins.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.metrics.areas import Steps
from course_lib.validation.inputs import Array


@dataclass(frozen=True, eq=False)
class ScoreHistogram:
    """How many cases of each class are in each bin. `area` is "roc_auc" or "average_precision"."""

    positives: Array
    negatives: Array

    @classmethod
    def of(cls, steps: Steps) -> "ScoreHistogram":
        no_score, gaps, scores = 0, slice(1, None, 2), slice(2, None, 2)
        positives, negatives = np.zeros((2, 2 * len(steps.score) + 2))
        positives[no_score], positives[scores] = steps.positives.unscored, steps.cases
        negatives[no_score], negatives[scores] = steps.negatives.unscored, steps.tied
        gap_starts = np.append(steps.negatives.unscored, steps.below + steps.tied)
        negatives[gaps] = np.append(steps.below, steps.negatives.size) - gap_starts
        return cls(positives, negatives)

    def contributions(self, area: str) -> Array:
        """For a positive in each bin: its share of wins, or the precision when it is caught."""
        if area == "roc_auc":
            return (self.negatives.cumsum() - self.negatives / 2) / self.negatives.sum()
        precision = _at_or_above(self.positives) / self._flagged()
        precision[0] = 0  # a positive with no score is never caught
        return precision

    def area(self, area: str) -> float:
        """The mean contribution of the positives."""
        return float(self.positives @ self.contributions(area) / self.positives.sum())

    def influence(self, area: str) -> tuple[Array, Array]:
        """How far one more positive, or one more negative, in each bin would move the area."""
        positives, negatives = self.positives.sum(), self.negatives.sum()
        contribution, mean = self.contributions(area), self.area(area)
        of_a_positive = (contribution - mean) / positives
        if area == "roc_auc":
            beaten_by = (_at_or_above(self.positives) - self.positives / 2) / positives
            return of_a_positive, (beaten_by - mean) / negatives
        # A case also changes the precision of each positive that it is flagged along with.
        weight = self.positives / self._flagged() / positives
        weight[0] = 0
        of_a_positive += (weight * (1 - contribution)).cumsum()
        return of_a_positive, -(weight * contribution).cumsum()

    def _flagged(self) -> Array:
        """With the threshold at each bin. It is at least 1, so that it can be divided by."""
        return np.maximum(_at_or_above(self.positives + self.negatives), 1)


def bin_of_each(scores: Array, steps: Steps) -> Array:
    """The bin that each of `scores` is in."""
    order = np.argsort(scores)  # a search in order is several times quicker
    rising = scores[order]
    edges = [np.searchsorted(rising, steps.score, side) for side in ("left", "right")]
    sizes = np.diff(np.column_stack(edges).ravel(), prepend=0, append=len(scores))
    bins = np.empty_like(order)
    bins[order] = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    bins[np.isnan(scores)] = 0
    return bins


def _at_or_above(cases: Array) -> Array:
    return cases[::-1].cumsum()[::-1]
