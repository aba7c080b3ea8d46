"""Every threshold at once: curves, their areas, and the best place to cut.

Each class's scores are sorted once. After that, "how many score at least t?" is a binary search.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.display import ShownAsTables, Table
from course_lib.metrics.binary import Confusion, share
from course_lib.metrics.ranking import Ladder, Ranking, rank
from course_lib.uncertainty import intervals
from course_lib.validation import inputs, suspicions
from course_lib.validation.inputs import Array, Flags


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(ShownAsTables):
    """One model's scores on one set of cases. A case is flagged when `score >= threshold`."""

    _real: Ranking  # the scores of the really positive cases
    _other: Ranking  # and of the really negative ones

    @classmethod
    def of(cls, real: Flags, scores: Array, counts: Array | None = None) -> "Sweep":
        """From arrays that are already checked."""
        return cls(rank(scores, real, counts), rank(scores, ~real, counts))

    def at(self, threshold: float) -> Confusion:
        """The confusion matrix at one threshold."""
        tp, fp = self._real.flagged(threshold), self._other.flagged(threshold)
        return Confusion(tp=tp, fp=fp, fn=self._real.size - tp, tn=self._other.size - fp)

    @cached_property
    def _levels(self) -> Array:
        return np.union1d(self._real.scores, self._other.scores)

    @cached_property
    def _flagged(self) -> tuple[Array, Array]:
        """TP and FP at each of `thresholds`."""
        tp, fp = self._real.at_least(self._levels), self._other.at_least(self._levels)
        return np.append(tp, 0)[::-1], np.append(fp, 0)[::-1]

    @property
    def thresholds(self) -> Array:
        """Infinity, which flags nothing, and then each distinct score, falling."""
        levels = self._levels
        if levels.dtype.kind != "f":
            fits_a_float = max(abs(int(levels[0])), abs(int(levels[-1]))) <= 2**53
            levels = levels.astype(float if fits_a_float else object)
        return np.append(levels, np.array(math.inf, dtype=levels.dtype))[::-1]

    @property
    def precision(self) -> Array:
        tp, fp = self._flagged
        return shares(tp, tp + fp)

    @property
    def recall(self) -> Array:
        return shares(self._flagged[0], self._real.size)

    @property
    def fpr(self) -> Array:
        return shares(self._flagged[1], self._other.size)

    @cached_property
    def _steps(self) -> tuple[Array, Array, Array, Array]:
        """The thresholds where recall changes, rising. At each: TP, FP, and FP without the ties.

        AUC, AP and every best threshold depend on these alone, and with a rare class they are few.
        """
        levels, tp = self._real.distinct()
        return levels, tp, *self._other.at_least_and_above(levels)

    @cached_property
    def _ladder(self) -> Ladder:
        _, tp, fp, above = self._steps
        real, other = np.zeros((2, 2 * len(tp) + 2))
        real[0], real[2::2] = self._real.unscored, newly_caught(tp)
        other[0], other[2::2] = self._other.unscored, fp - above
        other[1::2] = np.append(self._other.size - other[0], above) - np.append(fp, 0)
        return Ladder(real, other)

    def require_both_classes(self, subject: str) -> None:
        for ranking, name in [(self._real, "positives"), (self._other, "negatives")]:
            if ranking.size == 0:
                raise ValueError(
                    f"{subject} needs both classes, and these cases have no {name}. "
                    "Check the labels, or evaluate on more cases."
                )

    def of_predictions(self) -> bool:
        """Whether the scores are the usual codes for two classes: 0 and 1, -1 and 1, or 1 and 2."""
        classes = [r.scores for r in (self._real, self._other) if len(r.scores)]
        ends = {scores[end].item() for scores in classes for end in (0, -1)}
        if not ends or not (ends <= {0, 1} or ends in ({-1, 1}, {1, 2})):
            return False
        return all(np.isin(scores, list(ends)).all() for scores in classes)

    @cached_property
    def roc_auc(self) -> float:
        """Of all pairs of a positive and a negative, the share in order. A tie counts half."""
        self.require_both_classes("ROC AUC")
        _, tp, fp, above = self._steps
        # A positive beats every negative but those that are flagged along with it.
        lost = np.add(fp, above, dtype=float)
        lost *= newly_caught(tp)  # in place, as it may be millions long
        in_order = (self._real.size - self._real.unscored) * self._other.size - lost.sum() / 2
        in_order += self._real.unscored * self._other.unscored / 2
        return float(in_order / (self._real.size * self._other.size))

    @cached_property
    def average_precision(self) -> float:
        """The precision at which each real case is first caught, averaged over the real cases."""
        _, tp, fp, _ = self._steps
        precision = tp / (tp + fp)
        precision *= newly_caught(tp)
        return share(float(precision.sum()), self._real.size)

    def roc_auc_interval(self, method: str = "newcombe") -> intervals.Ends:
        """A 95% interval. It holds with few positives too, where "delong" is too narrow.

        DeLong's, which other tools give, is undefined unless each class has two cases.
        """
        if method not in ("delong", "newcombe"):
            raise ValueError(f"method is {method!r}. Choose 'delong' or 'newcombe'.")
        auc, sizes = self.roc_auc, (self._real.size, self._other.size)
        variance = self._ladder.delong_variance()
        if method == "newcombe":
            return intervals.of_auc(auc, variance, *sizes, intervals.Z)
        if min(sizes) < 2:
            return math.nan, math.nan
        if variance == 0:
            suspicions.warn("DeLong's interval has no width here. Leave `method` out.")
        reach = intervals.Z * math.sqrt(variance)
        return max(0.0, auc - reach), min(1.0, auc + reach)

    def for_recall(self, recall: float) -> float:
        """The highest threshold with at least this recall."""
        if inputs.number(recall, "recall", 0, 1) == 0:
            return math.inf
        levels, tp, _, _ = self._steps
        if enough := np.count_nonzero(shares(tp, self._real.size) >= recall):
            return levels[enough - 1].item()
        unscored = f"{self._real.unscored:,} of the {self._real.size:,} positives have no score"
        cause = unscored if self._real.size else "these cases have no positives"
        raise ValueError(f"No threshold reaches a recall of {recall}, as {cause}.")

    def best_fbeta(self, beta: float = 1) -> float:
        """The threshold with the highest F-beta. The highest threshold wins a tie."""
        weight = Fraction(str(inputs.amount(beta, "beta"))) ** 2
        if self._real.size == 0 or weight == 0:
            cause = "these cases have no positives" if weight else "beta is 0"
            raise ValueError(f"The best F-beta needs positives and a beta above 0, but {cause}.")
        return self._best(
            lambda tp, fp, fn, b2: (1 + b2) * tp / ((1 + b2) * tp + b2 * fn + fp), weight
        )

    def cheapest(self, *, false_alarm: float, miss: float) -> float:
        """The threshold with the lowest bill: infinity if nothing is worth flagging."""
        prices = inputs.amount(false_alarm, "false_alarm"), inputs.amount(miss, "miss")
        return self._best(
            lambda tp, fp, fn, false_alarm, miss: -(fp * false_alarm + fn * miss),
            *(Fraction(str(price)) for price in prices),
        )

    def within_capacity(self, capacity: int) -> float:
        """The lowest threshold that flags at most `capacity` cases. Tied cases stay together."""
        tp, fp = self._flagged
        last = np.searchsorted(tp + fp, inputs.count(capacity, "capacity"), side="right") - 1
        return self._levels[-last].item() if last else math.inf

    def _best(self, merit: Callable[..., Any], *weights: Fraction) -> float:
        levels, tp, fp, _ = self._steps
        tp, fp = np.append(tp, 0), np.append(fp, 0)  # flagging nothing is a candidate too
        fn = self._real.size - tp
        rough = merit(tp, fp, fn, *map(float, weights))
        # Floats make 3 * 0.1 dearer than 0.3, so exact fractions settle a close race.
        close = np.flatnonzero(rough >= rough.max() - abs(rough.max()) * 1e-12)
        best = max(close, key=lambda i: (merit(int(tp[i]), int(fp[i]), int(fn[i]), *weights), i))
        return levels[best].item() if best < len(levels) else math.inf

    def _tables(self) -> list[Table]:
        real, other = self._real, self._other
        rows: list[list[object]] = [["positives", real.size], ["negatives", other.size]]
        if unscored := real.unscored + other.unscored:
            rows.append(["never scored", unscored])
        auc = self.roc_auc if real.size and other.size else math.nan
        rows += [["ROC AUC", auc], ["average precision", self.average_precision]]
        backwards = auc < 0.5 and self.roc_auc_interval()[1] < 0.5
        note = "Positives score lower than negatives. Are these the scores of the other class?"
        return [Table(["", "value"], rows, note if backwards else "")]


def shares(part: Array, whole: Array | int) -> Array:
    """`share` for arrays: nan wherever it is 0 out of 0."""
    with np.errstate(invalid="ignore"):
        return part / whole


def newly_caught(tp: Array) -> Array:
    """How many more real cases each threshold catches than the next one up."""
    caught = tp.copy()
    caught[:-1] -= tp[1:]
    return caught


def sweep(
    actual: ArrayLike,
    scores: ArrayLike,
    positive: object = None,
    allow_unscored: bool = False,
    *,
    counts: ArrayLike | None = None,
) -> Sweep:
    """Judge scores at every threshold. A higher score must mean "more likely positive".

    With `allow_unscored`, a NaN score is a case that is never flagged and ranks below all others.
    With `counts`, each row stands for that many cases.

    >>> s = sweep([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.9])
    >>> s.roc_auc, s.for_recall(0.9), s.cheapest(false_alarm=1, miss=5), s.at(0.5).precision
    (0.75, 0.4, 0.4, 0.5)
    """
    real, scores = inputs.scored_cases(actual, scores, positive, allow_unscored)
    result = Sweep.of(real, scores, inputs.row_counts(counts, real))
    if result.of_predictions():
        suspicions.of_predictions("scores")
    return result
