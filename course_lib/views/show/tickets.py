"""Lesson 02: the inbox's one cell over two totals, and what each mistake costs in a week."""

from course_drawing.explorer import Explorer
from course_drawing.live import live, slider, steps
from course_drawing.palette import FN, FP
from course_drawing.picture import Picture
from course_lib.metrics.binary import Confusion
from course_lib.metrics.thresholds import Sweep
from course_lib.views import counts, score_axis

ROWS = ("a takeover", "ordinary")
THRESHOLDS = steps(0, 1, 0.01)
MINUTES_A_FALSE_ALARM = 11


def two_totals(week: Confusion) -> Picture:
    titles = {
        "precision": "Precision looks down the flagged column",
        "recall": "Recall looks along the takeover row",
    }
    panels = [
        counts.matrix(week, title=title, rows=ROWS, marked=[metric])
        for metric, title in titles.items()
    ]
    return Picture(f"The same {week.tp:,} catches, over two different totals", panels)


def inbox(model: Sweep) -> Explorer:
    cut = slider("threshold", "Threshold", THRESHOLDS, 0.5, exact=True)
    cells = live(model.at, cut)
    edges = THRESHOLDS[::2]
    hours = live(lambda c: c.fp * MINUTES_A_FALSE_ALARM / 60, cells)
    missed = live(lambda c: 1 - c.recall, cells)
    bill = [
        counts.Bar(
            "hours on false alarms",
            live("{:,.0f}".format, hours),
            live(lambda h: h / 1_000, hours),
            FP,
            "full bar: 1,000",
        ),
        counts.Bar(
            "attackers left in",
            live(lambda c: f"{c.fn:,}", cells),
            missed,
            FN,
            live(lambda c: f"of {c.positives:,}", cells),
        ),
        counts.meter(cells, "accuracy"),
    ]
    panels = [
        score_axis.distributions(
            score_axis.histograms(model.at, edges),
            edges,
            cut,
            cells,
            ["takeovers", "ordinary tickets"],
        ),
        counts.matrix(cells, rows=ROWS, marked=["precision", "recall"]),
        counts.bars(
            "What the week costs", "Bars for wasted hours, missed takeovers and accuracy.", bill
        ),
    ]
    readout = live(
        lambda c, h: f"{counts.in_words(c)} False alarms take {h:,.0f} hours.", cells, hours
    )
    title = "To catch most of the attackers, you pay with hours of false alarms"
    return Explorer(Picture(title, panels, columns=3), [cut], readout)
