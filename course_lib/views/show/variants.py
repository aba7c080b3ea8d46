"""Lesson 08: a filter seen with a truth set, and without one."""

from operator import not_
from typing import Any

import numpy as np

from course_drawing.chart import DASHED, DOTTED, Axis, Chart
from course_drawing.explorer import Explorer
from course_drawing.live import live, slider, steps, switch, tabs
from course_drawing.palette import FP, MUTED, RULE, TP
from course_drawing.picture import Picture
from course_lib.metrics.binary import Confusion
from course_lib.metrics.thresholds import Sweep
from course_lib.views import counts, score_axis

CUTS = steps(4, 50, 1)
EDGES = steps(0, 76, 1)


def variant_filter(a: Sweep, b: Sweep) -> Explorer:
    pipeline = tabs("pipeline", "Pipeline", ["Pipeline A", "Pipeline B"])
    cut = slider("threshold", "Keep quality from", CUTS, 10, exact=True)
    truth = switch("truth_set", "Open the truth set", False)
    blind = live(not_, truth)
    model = live({"Pipeline A": a, "Pipeline B": b}.get, pipeline)
    cells = live(Sweep.at, model, cut)
    heights = live(lambda m: score_axis.histograms(m.at, EDGES), model)
    candidates = live(lambda m: m.at(-np.inf).flagged, model)

    def pile(name: str, size: Any) -> counts.Bar:
        return counts.Bar(name, live("{:,}".format, size), live(np.divide, size, candidates), MUTED)

    kept = live(lambda c: c.flagged, cells)
    piles = [pile("kept", kept), pile("dropped", live(np.subtract, candidates, kept))]
    never_called = live(lambda m: m.at(-np.inf).fn, model)
    lost = counts.Bar(
        "never called",
        live(lambda n, hidden: "unknown" if hidden else n, never_called, blind),
        live(lambda n, c, hidden: 0 if hidden else n / c.positives, never_called, cells, blind),
        MUTED,
        "part of FN",
    )
    rows = [counts.meter(cells, name, unknown=blind) for name in ("precision", "recall")]
    panels = [
        _all_candidates(heights, cut, blind),
        score_axis.distributions(
            heights, EDGES, cut, cells, ["real variants", "errors"], "quality score", when=truth
        ),
        counts.bars(
            "All that you can count", "Bars for candidates kept and dropped.", piles, when=blind
        ),
        counts.matrix(
            cells, rows=("a variant", "an error"), columns=("kept", "not kept"), when=truth
        ),
        counts.bars(
            "What needs the truth",
            "Bars for precision, recall and variants never called.",
            [*rows, lost],
        ),
    ]

    def words(c: Confusion, known: bool) -> str:
        return f"{c.flagged:,} kept. " + (
            counts.in_words(c) if known else "Precision and recall are unknown."
        )

    picture = Picture(
        "Without a truth set, a good pipeline and a bad one can look alike", panels, columns=3
    )
    return Explorer(picture, [pipeline, cut, truth], live(words, cells, truth))


def _all_candidates(heights: Any, cut: Any, when: Any) -> Chart:
    alt = "One histogram of all the candidates' quality scores, cut by the filter."
    axis = Axis("candidates", 0, 300)
    chart = Chart(
        "The candidates, real or not", alt, Axis("quality score", 0, EDGES[-1]), axis, when=when
    )
    chart.note("Those from the line rightwards are kept")
    xs, ys = np.repeat(EDGES, 2)[1:-1], live(lambda h: np.repeat(h[0] + h[1], 2), heights)
    chart.area(xs, ys, MUTED)
    chart.area(xs, ys, RULE, inside=chart.add("svg", width=chart.x(cut), height=chart.height))
    chart.line(xs, ys, MUTED)
    chart.vertical_line(cut)
    return chart


def same_counts(a: Sweep, b: Sweep) -> Picture:
    x = Axis("keep quality from", CUTS[0], CUTS[-1])
    alt = "The two pipelines' counts lie on one line."
    kept = Chart("What you see", alt, x, Axis("candidates kept", 0, 1_200))
    alt = "Pipeline A's recall is well above B's, and neither reaches 1."
    recall = Chart("What the truth set shows", alt, x, Axis("recall"))
    for name, model, ink, dash in [("A", a, TP, None), ("B", b, FP, DASHED)]:
        cells = [model.at(cut) for cut in CUTS]
        kept.line(CUTS, [c.flagged for c in cells], ink, f"pipeline {name}", dash)
        recall.line(CUTS, [c.recall for c in cells], ink, f"pipeline {name}", dash)
        ceiling = cells[0].recall
        recall.line([CUTS[0], CUTS[-1]], [ceiling] * 2, ink, dash=DOTTED)
        recall.label(
            CUTS[-1], ceiling - 0.09, f"{name}'s ceiling, {ceiling:.3f}", ink, anchor="end"
        )
    return Picture("The same counts at every threshold, and very different recall", [kept, recall])
