"""Every threshold at once: curves, their areas, and the best place to cut.

Each class's scores are sorted once. After that, "how many score at least t?" is a binary search.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import inputs
from course_lib.metrics.binary import Confusion, share
from course_lib.metrics.inputs import Array
from course_lib.metrics.intervals import Z
from course_lib.metrics.ranking import Ranking, rank
from course_lib.metrics.table import ShownAsTables, Table


class HardPredictionsWarning(UserWarning):
    """The scores are all 0 or 1, so they are probably decisions and not scores."""


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(ShownAsTables):
    """One model's scores on one set of cases. A case is flagged when `score >= threshold`."""

    _real: Ranking  # the scores of the really positive cases
    _other: Ranking  # and of the really negative ones

    def at(self, threshold: float) -> Confusion:
        """The confusion matrix at one threshold."""
        threshold = inputs.number(threshold, "threshold")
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
    def _steps(self) -> tuple[Array, Array, Array]:
        """The thresholds where recall changes, rising, with TP and FP at each.

        AUC, AP and every best threshold depend on these alone, and with a rare class they are few.
        """
        levels, tp = self._real.distinct()
        return levels, tp, self._other.at_least(levels)

    @cached_property
    def roc_auc(self) -> float:
        """Of all pairs of a positive and a negative, the share in order. A tie counts half."""
        for ranking, name in [(self._real, "positives"), (self._other, "negatives")]:
            if ranking.size == 0:
                raise ValueError(
                    f"ROC AUC needs both classes, and these cases have no {name}. "
                    "Check the labels, or evaluate on more cases."
                )
        levels, tp, fp = self._steps
        ties = self._other.equal_to(levels, fp)
        caught = newly_caught(tp)
        # A positive beats every negative but those that are flagged along with it.
        in_order = caught.sum() * self._other.size - caught @ fp + caught @ ties / 2
        in_order += self._real.unscored * self._other.unscored / 2
        return float(in_order / (self._real.size * self._other.size))

    @cached_property
    def average_precision(self) -> float:
        """The precision at which each real case is first caught, averaged over the real cases."""
        _, tp, fp = self._steps
        precision = tp / (tp + fp)
        precision *= newly_caught(tp)  # in place, as it may be millions long
        return share(float(precision.sum()), self._real.size)

    def roc_auc_interval(self) -> tuple[float, float]:
        """DeLong's 95% interval. It is undefined unless each class has two cases."""
        auc, real, other = self.roc_auc, self._real, self._other
        if min(real.size, other.size) < 2:
            return math.nan, math.nan
        # AUC is the mean of each case's own share of wins, so it wobbles as a mean does.
        variance = real.wins_over(other).var(ddof=1) / real.size
        variance += other.wins_over(real).var(ddof=1) / other.size
        reach = Z * math.sqrt(variance)
        return max(0.0, auc - reach), min(1.0, auc + reach)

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
        levels, tp, fp = self._steps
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
        rows.append(["ROC AUC", self.roc_auc if real.size and other.size else math.nan])
        rows.append(["average precision", self.average_precision])
        return [Table(["", "value"], rows)]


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
    actual: ArrayLike, scores: ArrayLike, positive: object = None, allow_unscored: bool = False
) -> Sweep:
    """Judge scores at every threshold. A higher score must mean "more likely positive".

    With `allow_unscored`, a NaN score is a case that is never flagged and ranks below all others.
    """
    is_real, scores = inputs.scored_cases(actual, scores, positive, allow_unscored)
    real, other = rank(scores, is_real), rank(scores, ~is_real)
    if (
        real.only_zero_or_one()
        and other.only_zero_or_one()
        and len(real.scores) + len(other.scores)
    ):
        warnings.warn(
            "These scores are all 0 or 1, so they look like predictions. Curves and areas need "
            "scores: use predict_proba(X)[:, 1] or decision_function(X), not predict(X).",
            HardPredictionsWarning,
            stacklevel=2,
        )
    return Sweep(real, other)
