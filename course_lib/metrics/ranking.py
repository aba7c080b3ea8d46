"""Scores in rising order, and the counting that the order makes quick."""

import math
from dataclasses import dataclass

import numpy as np

from course_lib.validation import inputs
from course_lib.validation.inputs import Array, Flags


def flags(scores: Array, threshold: float) -> Flags:
    """`scores >= threshold`, compared in the scores' own dtype. A NaN is never flagged."""
    level = _in_dtype(threshold, scores.dtype)
    return np.zeros(len(scores), dtype=bool) if level is None else scores >= level


def _in_dtype(threshold: float, dtype: np.dtype) -> Array | None:
    """None if no number of this dtype is as high."""
    threshold = inputs.number(threshold, "threshold")
    if dtype.kind != "f":
        limits = np.iinfo(dtype)
        if threshold > limits.max:
            return None
        threshold = math.ceil(max(threshold, limits.min))
    with np.errstate(over="ignore"):  # too big for float32 is as good as infinite
        return np.array(threshold, dtype=dtype)


@dataclass(frozen=True, eq=False)
class Ranking:
    """The scores of one class."""

    scores: Array  # rising, with no NaN
    unscored: int  # cases with no score: never flagged, and below all the others
    onwards: Array | None  # if rows have counts: the cases in each row and all later ones, then 0

    def _from(self, row: Array) -> Array:
        return len(self.scores) - row if self.onwards is None else self.onwards[row]

    @property
    def size(self) -> int:
        return self.unscored + (len(self.scores) if self.onwards is None else int(self.onwards[0]))

    def at_least(self, levels: Array) -> Array:
        """How many cases score at least each of `levels`."""
        return self._from(np.searchsorted(self.scores, levels))

    def flagged(self, threshold: float) -> int:
        level = _in_dtype(threshold, self.scores.dtype)
        return 0 if level is None else int(self.at_least(level))

    def distinct(self) -> tuple[Array, Array]:
        """Each distinct score, and how many cases score at least that."""
        is_first = np.ones(len(self.scores), dtype=bool)
        np.not_equal(self.scores[1:], self.scores[:-1], out=is_first[1:])
        first = np.flatnonzero(is_first)
        return self.scores[first], self._from(first)

    def at_least_and_above(self, levels: Array) -> tuple[Array, Array]:
        """`at_least`, and the same without the cases that tie with each level."""
        rows = np.searchsorted(self.scores, levels)
        at_least = self._from(rows)
        # Ties are often rare, so search again only where the first search landed on one.
        if (
            not len(self.scores)
            or not (tied := self.scores.take(rows, mode="clip") == levels).any()
        ):
            return at_least, at_least
        rows[tied] = np.searchsorted(self.scores, levels[tied], side="right")
        return at_least, self._from(rows)


def rank(scores: Array, chosen: Flags, counts: Array | None = None) -> Ranking:
    """Sort the scores of the chosen cases."""
    if counts is not None:
        rows = np.flatnonzero(chosen & (counts > 0) & ~np.isnan(scores))
        rows = rows[np.argsort(scores[rows])]
        onwards = np.append(counts[rows], 0)[::-1].cumsum()[::-1]
        return Ranking(scores[rows], int(counts @ chosen - onwards[0]), onwards)
    # A mask copies long runs fastest, and compress is faster when the runs are short.
    mostly = np.count_nonzero(chosen) > 0.9 * len(chosen)
    own = scores[chosen] if mostly else np.compress(chosen, scores)
    own.sort()  # which puts NaN last
    unscored = int(np.isnan(own).sum()) if len(own) and np.isnan(own[-1]) else 0
    return Ranking(own[: len(own) - unscored], unscored, None)


@dataclass(frozen=True, eq=False)
class Ladder:
    """All that AUC and AP need to know: how many cases of each class stand on each rung.

    Rung 0 is for no score. Above it, the gaps between the positives' scores take turns with those
    scores themselves, so a rare class makes a short ladder.
    """

    real: Array
    other: Array

    def merits(self, area: str) -> Array:
        """What a positive on each rung is worth. The area is the mean of that."""
        if area == "roc_auc":
            return (self.other.cumsum() - self.other / 2) / self.other.sum()
        tp, flagged = _and_above(self.real), _and_above(self.real + self.other)
        return np.append(0, tp[1:] / np.maximum(flagged[1:], 1))

    def area(self, area: str) -> float:
        return float(self.real @ self.merits(area) / self.real.sum())

    def pulls(self, area: str) -> tuple[Array, Array]:
        """How far one more positive, or one more negative, on each rung would move the area."""
        positives, merits = self.real.sum(), self.merits(area)
        own = (merits - self.real @ merits / positives) / positives
        if area == "roc_auc":
            beaten_by = (_and_above(self.real) - self.real / 2) / positives
            return own, (beaten_by - self.other @ beaten_by / self.other.sum()) / self.other.sum()
        # A case also changes the precision of each positive that it is flagged along with.
        weight = self.real / np.maximum(_and_above(self.real + self.other), 1) / positives
        weight[0] = 0
        return own + (weight * (1 - merits)).cumsum(), -(weight * merits).cumsum()

    def delong_variance(self) -> float:
        """AUC is the mean of each case's own share of wins, so it varies as a mean does."""
        sides = zip((self.real, self.other), self.pulls("roc_auc"), strict=True)
        return float(sum(n @ pull**2 * n.sum() / max(n.sum() - 1, 1) for n, pull in sides))


def rungs(scores: Array, levels: Array) -> Array:
    """Each case's rung, on the ladder whose positives have the distinct scores `levels`."""
    order = np.argsort(scores)  # a search in order is several times quicker
    rising, found = scores[order], np.empty_like(order)
    starts = np.column_stack([np.searchsorted(rising, levels, side) for side in ("left", "right")])
    sizes = np.diff(starts.ravel(), prepend=0, append=len(scores))
    found[order] = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    found[np.isnan(scores)] = 0
    return found


def _and_above(cases: Array) -> Array:
    return cases[::-1].cumsum()[::-1]
