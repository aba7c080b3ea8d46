"""A sweep cut down to a few hundred thresholds, each with exact counts: enough to draw it."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from operator import neg

import numpy as np

from course_lib.metrics.binary import Confusion
from course_lib.metrics.thresholds import Sweep

MOST_SCORES = 250  # up to this many distinct scores, every one is a stop


@dataclass(frozen=True)
class Curve:
    """What a record keeps of its scores, and what the charts draw.

    >>> from course_lib import sweep
    >>> Curve.of(sweep([1, 0, 1], [0.9, 0.6, 0.4])).tp
    [0, 1, 1, 2]
    """

    thresholds: list[float]  # falling from infinity
    tp: list[int]
    fp: list[int]
    positives: int
    negatives: int
    roc_auc: float  # of the whole sweep, as is the average precision
    average_precision: float

    @classmethod
    def of(cls, sweep: Sweep, *also: float | None) -> "Curve":
        stops = {math.inf, *_stops(sweep), *(stop for stop in also if stop is not None)}
        thresholds = sorted(stops, reverse=True)
        counts = [sweep.at(stop) for stop in thresholds]
        positives, negatives = counts[0].positives, counts[0].negatives
        auc = sweep.roc_auc if positives and negatives else math.nan
        tp, fp = [c.tp for c in counts], [c.fp for c in counts]
        return cls(thresholds, tp, fp, positives, negatives, auc, sweep.average_precision)

    def at(self, threshold: float) -> Confusion:
        """The counts at the lowest stop that is at least `threshold`."""
        stop = bisect_right(self.thresholds, -threshold, key=neg) - 1
        tp, fp = self.tp[stop], self.fp[stop]
        return Confusion(tp=tp, fp=fp, fn=self.positives - tp, tn=self.negatives - fp)

    def span(self) -> tuple[float, float]:
        """The lowest score and the highest."""
        flagged = [tp + fp for tp, fp in zip(self.tp, self.fp, strict=True)]
        if flagged[-1] == 0:
            return 0, 1
        lowest, highest = flagged.index(flagged[-1]), bisect_right(flagged, 0)
        return self.thresholds[lowest], self.thresholds[highest]


def bin_edges(low: float, high: float) -> list[float]:
    """Round numbers, evenly spaced, from just under the lowest score to just over the highest."""
    width = high - low or abs(high) or 1
    power = math.floor(math.log10(width / 60))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if width / (m * 10.0**power) <= 60)
    first, last = math.floor(low / step), math.floor(high / step) + 1
    edges = [round(i * step, -power) for i in range(first - 1, last + 2)]
    return edges[bisect_right(edges, low) - 1 : bisect_right(edges, high) + 1]


def _stops(sweep: Sweep) -> list[float]:
    classes = [s.values for s in (sweep.positive_scores, sweep.negative_scores) if len(s.values)]
    if sum(np.count_nonzero(s[1:] != s[:-1]) + 1 for s in classes) <= MOST_SCORES:
        return [score for scores in classes for score in np.unique(scores).tolist()]
    # Even steps in recall and in FPR, and finer ones at the top, where precision is decided.
    shares = np.append(np.linspace(0, 1, 80), 1 - np.geomspace(1e-5, 0.01, 25))
    picked = {x for s in classes for x in s[(shares * (len(s) - 1)).astype(int)].tolist()}
    for digits in range(3, 18):
        rounded = {float(f"{score:.{digits}g}") for score in picked}
        if len(rounded) >= 0.8 * len(picked):
            break
    low, high = min(picked), max(picked)
    return [low, high, *(x for x in [*rounded, *bin_edges(low, high)] if low < x < high)]
