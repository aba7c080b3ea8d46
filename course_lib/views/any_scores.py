"""The explorer for any labels and scores."""

import math
from dataclasses import replace
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context

import numpy as np
from numpy.typing import ArrayLike

from course_checker.wording import counted, listed
from course_drawing.chart import Axis, Chart
from course_drawing.explorer import Explorer
from course_drawing.live import Control, Live, live, slider
from course_drawing.picture import Picture
from course_lib.metrics.binary import Confusion
from course_lib.metrics.thresholds import Sweep, sweep
from course_lib.validation import inputs
from course_lib.views import score_axis, sweep_charts
from course_lib.views.counts import in_words, matrix, meters
from course_lib.views.curve import Curve, bin_edges

MOST_DOTS = 40


def explore(
    actual: ArrayLike,
    scores: ArrayLike,
    positive: object = None,
    threshold: float | None = None,
    allow_unscored: bool = False,
    *,
    counts: ArrayLike | None = None,
) -> Explorer:
    """The cases, the matrix, the metrics and both curves, linked to one threshold.

    The result's `.threshold` reads and sets it. It starts midway along the scores by default.

    >>> explore([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1], threshold=0.5)
    Explorer: 2 positives and 2 negatives, at every threshold
    Threshold: 0.5. TP 1, FP 1, FN 1, TN 1. Precision 0.500, recall 0.500.
    """
    model = sweep(actual, scores, positive, allow_unscored, counts=counts)
    return Explorer(*explorer_arguments(model, threshold))


def explorer_arguments(
    source: Sweep | Curve, threshold: float | None
) -> tuple[Picture, list[Control], Live[str]]:
    """They suit `compute_frames` too. A Curve's slider cannot be set between its stops."""
    threshold = None if threshold is None else inputs.number(threshold, "threshold")
    curve = source if isinstance(source, Curve) else Curve.of(source, threshold)
    low, high = curve.span()
    if threshold is None:
        threshold = min(curve.thresholds, key=lambda stop: abs(stop - (low + high) / 2))

    def text(value: float) -> str:
        """The threshold in few digits, which flag the very same cases if typed back in."""
        if value == math.inf:
            return "flag nothing"
        shorter = (
            float(Context(digits, rounding).create_decimal(value))
            for digits in range(max(6, len(f"{value:.0f}")), 17)
            for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR)
        )
        same = next((t for t in shorter if source.at(t) == source.at(value)), value)
        return str(same).removesuffix(".0")

    exact = isinstance(source, Sweep)
    cut = slider("threshold", "Threshold", curve.thresholds, threshold, text, exact)
    cells = live(source.at, cut)
    scores = _scores(source, curve, cut, cells)
    panels = [
        scores,
        matrix(cells),
        meters(cells),
        sweep_charts.trade_off(curve, replace(scores.x_axis, label="threshold"), cut, cells),
        sweep_charts.roc(curve, cells),
        sweep_charts.precision_recall(curve, cells),
    ]
    sizes = {"positive": curve.positives, "negative": curve.negatives}
    both = listed([counted(n, kind) for kind, n in sizes.items()])
    readout = live(lambda t, c: f"Threshold: {text(t)}. {in_words(c)}", cut, cells)
    return Picture(f"{both}, at every threshold", panels, columns=3), [cut], readout


def _scores(source: Sweep | Curve, curve: Curve, cut: Control, cells: Live[Confusion]) -> Chart:
    """Dots while they fit, and histograms otherwise."""
    edges = bin_edges(*curve.span())
    if curve.positives + curve.negatives <= MOST_DOTS:
        stops = curve.thresholds[1:]
        lanes = [np.repeat(stops, np.diff(n))[::-1].tolist() for n in (curve.tp, curve.fp)]
        width = edges[-1] - edges[0]
        if all(max(score_axis.stack_levels(lane, width / 12), default=0) < 3 for lane in lanes):
            axis = Axis("score", edges[0] - width / 20, edges[-1] + width / 20)

            def flags(score: float, threshold: float) -> bool:
                return source.at(threshold).flagged >= source.at(score).flagged

            return score_axis.dots(lanes, cut, flags, axis)
    return score_axis.distributions(score_axis.histograms(source.at, edges), edges, cut, cells)
