"""Lesson 05: the bill at every threshold, under a price for a miss and a limit on reviews."""

import math

from course_lib.metrics.thresholds import Sweep
from course_lib.views import counts
from course_lib.views.chart import DASHED, DOTTED, Axis, Chart
from course_lib.views.explorer import Explorer
from course_lib.views.live import live, slider
from course_lib.views.palette import FP, MUTED, TINT, TP
from course_lib.views.picture import Picture
from course_lib.views.show.tickets import MINUTES_A_FALSE_ALARM, ROWS, THRESHOLDS


def the_bill(model: Sweep) -> Explorer:
    ratios = [1, 2, 3, 5, 10, 20, 30, 50, 70, 100, 150, 200, 300, 500]
    ratio = slider("ratio", "Miss : false alarm", ratios, 50, "{:g} : 1".format)
    limits = [50, 100, 200, 300, 500, 750, 1_000, 1_500, 2_000, 3_000, 5_000, 10_000, 40_000]
    capacity = slider("capacity", "Reviews a week", limits, 5_000, "{:,}".format)
    # Only a threshold that catches something new can be the cheapest. The highest comes first.
    candidates = [math.inf, *model.thresholds[1:][model.recall[1:] > model.recall[:-1]].tolist()]
    week = {t: model.at(t) for t in [*candidates, *THRESHOLDS]}

    def bill(threshold: float, times: float) -> float:
        prices = {"false_alarm": MINUTES_A_FALSE_ALARM, "miss": MINUTES_A_FALSE_ALARM * times}
        return week[threshold].cost(**prices)

    def relative(threshold: float, times: float) -> float:
        return bill(threshold, times) / bill(math.inf, times)

    def cheapest(times: float, limit: float) -> float:
        possible = [t for t in candidates if week[t].flagged <= limit]
        return min(possible, key=lambda t: bill(t, times))

    ideal, chosen = live(cheapest, ratio, math.inf), live(cheapest, ratio, capacity)
    cells = live(week.get, chosen)

    alt = "The bill against the threshold is a valley. Its shaded left side is beyond capacity."
    axis = Axis("bill, against flagging nothing", 0, 1.5, [0, 0.5, 1, 1.5], "{:.0%}")
    chart = Chart("The bill at every threshold", alt, Axis("threshold"), axis)
    floor = live(model.within_capacity, capacity)
    chart.area(live(lambda t: [0, min(t, 1)], floor), [1.5, 1.5], TINT["tn"])
    chart.line(THRESHOLDS, live(lambda r: [relative(t, r) for t in THRESHOLDS], ratio), TP, "bill")
    chart.line(live(lambda t: [t, t], floor), [0, 1.5], FP, "capacity", DASHED)
    chart.line([0, 1], [1, 1], MUTED, "flag nothing", DOTTED)
    chart.dot(chosen, live(relative, chosen, ratio))

    policies = {
        "flag nothing": math.inf,
        "flag everything": 0,
        "threshold 0.5": 0.5,
        "cheapest": ideal,
        "cheapest within capacity": chosen,
    }
    rows = [
        counts.Bar(
            name,
            live("{:,.0f}".format, live(bill, t, ratio)),
            live(lambda r: r / 1.5, live(relative, t, ratio)),
            TP if t is chosen else MUTED,
        )
        for name, t in policies.items()
    ]
    panels = [
        chart,
        counts.bars("The week's bill, in minutes", "Bars for the bills of five policies.", rows),
        counts.matrix(cells, title="Cheapest within capacity", rows=ROWS),
    ]
    readout = live(
        lambda t, r, c: (
            f"Cheapest within capacity: threshold {t:.4f}, {c.flagged:,} reviews, "
            f"{bill(t, r):,.0f} minutes. {counts.in_words(c)}"
        ),
        chosen,
        ratio,
        cells,
    )
    picture = Picture(
        "Prices pick the threshold, until the team runs out of hours", panels, columns=3
    )
    return Explorer(picture, [ratio, capacity], readout)
