"""Lesson 06: ROC and precision-recall curves, from ten cases to two bell curves."""

from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from course_drawing.chart import DASHED, Axis, Chart
from course_drawing.explorer import Explorer
from course_drawing.live import live, slider, steps, tabs
from course_drawing.palette import CELL, FP, INK, MUTED, TINT, TP
from course_drawing.panel import Panel
from course_drawing.picture import Picture
from course_lib.metrics.thresholds import Sweep, sweep
from course_lib.validation.inputs import Array, Flags
from course_lib.views import counts, score_axis, sweep_charts
from course_lib.views.curve import Curve


def roc_and_pairs(real: Flags, score: Array) -> Picture:
    model = sweep(real, score)
    chart = sweep_charts.roc(Curve.of(model))
    for threshold, x, y in zip(model.thresholds[1:], model.fpr[1:], model.recall[1:], strict=True):
        chart.dot(x, y, radius=4)
        across, anchor = (-5, "end") if x == 1 else (6, "start")
        font: dict[str, Any] = {"size": 12, "halo": True, "anchor": anchor}
        chart.text(chart.x(x) + across, chart.y(y) + 15, f"{threshold:g}", **font)

    positives, negatives = np.sort(score[real]), np.sort(score[~real])[::-1]
    in_order = positives[:, None] > negatives
    alt = "Every positive against every negative. The pairs in order make the ROC curve's shape."
    grid = Panel(f"Pairs in order: {in_order.sum()} of {in_order.size}", alt)
    write = partial(grid.text, anchor="middle", size=12)
    left, right, top, bottom = chart.left, chart.right, chart.top, chart.bottom
    width, height = (right - left) / len(negatives), (bottom - top) / len(positives)
    for (row, column), yes in np.ndenumerate(in_order):
        x, y = left + column * width, top + row * height
        word, cell = ("yes", "tp") if yes else ("no", "fn")
        grid.box(x + 1, y + 1, width - 2, height - 2, TINT[cell], rx=3)
        write(x + width / 2, y + height / 2 + 4, word, fill=CELL[cell], size=13)
    for row, value in enumerate(positives):
        write(left - 6, top + (row + 0.5) * height + 4, f"{value:g}", anchor="end")
    for column, value in enumerate(negatives):
        write(left + (column + 0.5) * width, bottom + 17, f"{value:g}")
    write(8, 35, "Does the positive outscore the negative?", anchor="start", fill=MUTED)
    write((left + right) / 2, bottom + 33, "the negative's score")
    write(-(top + bottom) / 2, 18, "the positive's score", transform="rotate(-90)")
    return Picture("The area under the ROC curve is the share of pairs in order", [chart, grid])


def steps_and_slopes(model: Sweep, constant: Sweep) -> Picture:
    panels = []
    for name, scores in [("Ten scores", model), ("One score for all", constant)]:
        alt = f"{name}: the PR curve as shaded steps, and as straight lines between its points."
        chart = Chart(
            f"{name}: AP {scores.average_precision:.3f}",
            alt,
            sweep_charts.RECALL_AXIS,
            Axis("precision"),
        )
        stairs = sweep_charts.staircase(Curve.of(scores))
        chart.area(*stairs, TINT["tp"])
        chart.line(*stairs, TP, "steps")
        chart.line(
            scores.recall, np.nan_to_num(scores.precision, nan=1), FP, "straight lines", DASHED
        )
        for x, y in zip(scores.recall[1:], scores.precision[1:], strict=True):
            chart.dot(x, y, INK, radius=4)
        panels.append(chart)
    return Picture("Straight lines pass through precisions that no threshold gives", panels)


def both_curves(model: Sweep, threshold: float) -> Picture:
    curve, cells = Curve.of(model, threshold), model.at(threshold)
    title = f"At threshold {threshold:g}: FPR {cells.fpr:.3f}, yet precision {cells.precision:.3f}"
    return Picture(
        title, [sweep_charts.roc(curve, cells), sweep_charts.precision_recall(curve, cells)]
    )


def crossing_curves(steady: Sweep, specialist: Sweep) -> Picture:
    panels = []
    for title, widest in [("The whole ROC curve", 1), ("Its left edge, magnified", 0.05)]:
        alt = f"{title}: the specialist is higher, until the curves cross."
        chart = Chart(title, alt, Axis("FPR", 0, widest), sweep_charts.RECALL_AXIS)
        for name, model, ink, dash in [
            ("steady", steady, TP, None),
            ("specialist", specialist, FP, DASHED),
        ]:
            points = sweep_charts.confusions(Curve.of(model))
            chart.line(
                sweep_charts.metric_values(points, "fpr"),
                sweep_charts.metric_values(points, "recall"),
                ink,
                name,
                dash,
            )
        panels.append(chart)
    return Picture("The model with less area wins where false alarms must be rare", panels)


def bell_model(separation: float) -> Sweep:
    """Simulated: 200 positives and 1,800 negatives, spaced evenly along two bell curves."""
    sizes = {200: NormalDist(separation), 1_800: NormalDist(0)}
    scores = [bell.inv_cdf((i + 0.5) / n) for n, bell in sizes.items() for i in range(n)]
    return sweep(np.arange(len(scores)) < 200, scores)


def threshold_and_separation() -> Explorer:
    view = tabs("view", "View", ["Threshold", "ROC", "PR"])
    cut = slider("threshold", "Threshold", steps(-3.5, 7, 0.25), 1)
    separation = slider("separation", "Class separation", steps(0, 4, 0.25), 1.5)
    model = live(bell_model, separation)
    curve, cells = live(Curve.of, model), live(Sweep.at, model, cut)
    edges = steps(-3.5, 7, 0.25)
    heights = live(lambda m: score_axis.histograms(m.at, edges), model)
    when = {name: live(name.__eq__, view) for name in view.stops}
    panels = [
        score_axis.distributions(heights, edges, cut, cells),
        counts.matrix(cells, when=when["Threshold"]),
        sweep_charts.roc(curve, cells, when=when["ROC"]),
        sweep_charts.precision_recall(curve, cells, when=when["PR"]),
        counts.meters(cells, ["recall", "FPR", "precision"]),
    ]
    readout = live(
        lambda c, m: f"{counts.in_words(c)} AUC {m.roc_auc:.3f}, AP {m.average_precision:.3f}.",
        cells,
        model,
    )
    title = "The threshold moves the dot. It takes another model to move the curve."
    return Explorer(Picture(title, panels, columns=3), [view, cut, separation], readout)
