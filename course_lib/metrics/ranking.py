"""One class's scores in rising order, and the counting that the order makes quick."""

import math
from dataclasses import dataclass

import numpy as np

from course_lib.metrics.inputs import Array, Flags


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: Array  # rising, with no NaN
    unscored: int  # cases with no score: never flagged, and below all the others

    @property
    def size(self) -> int:
        return len(self.scores) + self.unscored

    def at_least(self, levels: Array) -> Array:
        """How many cases score at least each of `levels`."""
        return len(self.scores) - np.searchsorted(self.scores, levels)

    def flagged(self, threshold: float) -> int:
        """How many cases have `score >= threshold`, compared in the scores' own dtype."""
        dtype = self.scores.dtype
        if dtype.kind != "f":
            limits = np.iinfo(dtype)
            if threshold > limits.max:
                return 0
            threshold = math.ceil(max(threshold, limits.min))
        with np.errstate(over="ignore"):  # too big for float32 is as good as infinite
            return int(self.at_least(np.array(threshold, dtype=dtype)))

    def distinct(self) -> tuple[Array, Array]:
        """Each distinct score, and how many cases score at least that."""
        is_first = np.ones(len(self.scores), dtype=bool)
        np.not_equal(self.scores[1:], self.scores[:-1], out=is_first[1:])
        first = np.flatnonzero(is_first)
        return self.scores[first], len(self.scores) - first

    def equal_to(self, levels: Array, at_least: Array) -> Array:
        """How many cases tie with each of `levels`, given what `at_least` found for them."""
        if len(self.scores) == 0:
            return np.zeros_like(at_least)
        # Ties are often rare, so search again only where the first search landed on one.
        tied = self.scores.take(len(self.scores) - at_least, mode="clip") == levels
        above = len(self.scores) - np.searchsorted(self.scores, levels[tied], side="right")
        ties = np.zeros_like(at_least)
        ties[tied] = at_least[tied] - above
        return ties

    def wins_over(self, rival: "Ranking") -> Array:
        """For each case, the share of the rival's cases that it outscores. A tie counts half."""
        at_least = rival.at_least(self.scores)
        wins = rival.size - at_least + rival.equal_to(self.scores, at_least) / 2
        return np.append(wins, np.full(self.unscored, rival.unscored / 2)) / rival.size

    def only_zero_or_one(self) -> bool:
        scores = self.scores
        if len(scores) and not {scores[0], scores[-1]} <= {0, 1}:
            return False
        return bool(np.all((scores == 0) | (scores == 1)))


def rank(scores: Array, chosen: Flags) -> Ranking:
    """Sort the scores of the chosen cases."""
    # A mask copies long runs fastest, and compress is faster when the runs are short.
    mostly = np.count_nonzero(chosen) > 0.9 * len(chosen)
    own = scores[chosen] if mostly else np.compress(chosen, scores)
    own.sort()  # which puts NaN last
    unscored = int(np.isnan(own).sum()) if len(own) and np.isnan(own[-1]) else 0
    return Ranking(own[: len(own) - unscored], unscored)
