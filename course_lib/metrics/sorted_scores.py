"""One class's scores in rising order, which makes it quick to count the cases above a score.

`np.searchsorted(values, score)` is a binary search. It gives the first row that holds at least
`score`, so every earlier row holds less.
"""

from dataclasses import dataclass

import numpy as np

from course_lib.validation import inputs
from course_lib.validation.inputs import Array, Flags


@dataclass(frozen=True, eq=False)
class SortedScores:
    """The scores of the positives, or of the negatives.

    >>> negatives = SortedScores.of(np.array([57, 42, 50, 99]), np.array([True, True, True, False]))
    >>> negatives.values.tolist(), negatives.flagged(50)
    ([42, 50, 57], 2)
    """

    values: Array  # rising, with no NaN
    unscored: int  # cases with no score: never flagged, and below all the others
    running_counts: Array | None = None  # with `counts=`: the cases before each row, then in all

    @classmethod
    def of(cls, scores: Array, chosen: Flags, counts: Array | None = None) -> "SortedScores":
        """Sort the scores of the chosen rows."""
        if counts is not None:
            rows = np.flatnonzero(chosen & (counts > 0) & ~np.isnan(scores))
            rows = rows[np.argsort(scores[rows])]
            running_counts = np.append(0, counts[rows].cumsum())
            unscored = int(counts[chosen].sum() - running_counts[-1])
            return cls(scores[rows], unscored, running_counts)
        # Both ways copy the same rows. A mask is the faster only if it takes nearly all of them.
        nearly_all = np.count_nonzero(chosen) > 0.9 * len(chosen)
        values = scores[chosen] if nearly_all else np.compress(chosen, scores)
        values.sort()  # which puts NaN last
        unscored = int(np.isnan(values).sum()) if np.isnan(values[-1:]).any() else 0
        return cls(values[: len(values) - unscored], unscored)

    def _cases_before(self, row: Array | int) -> Array:
        return np.asarray(row if self.running_counts is None else self.running_counts[row])

    @property
    def scored(self) -> int:
        return int(self._cases_before(len(self.values)))

    @property
    def size(self) -> int:
        return self.scored + self.unscored

    def at_least(self, scores: Array) -> Array:
        """How many cases score at least each of `scores`."""
        return self.scored - self._cases_before(np.searchsorted(self.values, scores))

    def flagged(self, threshold: float) -> int:
        """How many cases one threshold flags."""
        score = inputs.threshold_as(self.values.dtype, threshold)
        return 0 if score is None else int(self.at_least(score))

    def below_and_tied(self, scores: Array) -> tuple[Array, Array]:
        """How many cases rank below each of `scores`, and how many have exactly that score."""
        first = np.searchsorted(self.values, scores)
        below, tied = self._cases_before(first), np.zeros(len(scores), dtype=np.int64)
        if len(self.values):
            # Ties are often rare, so search again only where the first search landed on one.
            has_tie = np.flatnonzero(self.values.take(first, mode="clip") == scores)
            after = np.searchsorted(self.values, scores[has_tie], side="right")
            tied[has_tie] = self._cases_before(after) - below[has_tie]
        return below + self.unscored, tied

    def distinct(self) -> tuple[Array, Array, Array]:
        """Each distinct score, how many cases have it, and how many score at least that."""
        is_edge = np.ones(len(self.values) + 1, dtype=bool)  # where the score changes, and the ends
        is_edge[1:-1] = self.values[1:] != self.values[:-1]
        edges = np.flatnonzero(is_edge)
        before = self._cases_before(edges)
        return self.values[edges[:-1]], np.diff(before), self.scored - before[:-1]
