"""Lesson 11: reliability diagrams, distorted scores that keep their order, a decision curve."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from course_drawing.chart import DASHED, DOTTED, Axis, Chart
from course_drawing.explorer import Explorer
from course_drawing.live import live, part, slider, steps
from course_drawing.palette import FN, FP, MUTED, TINT, TP
from course_drawing.picture import Picture
from course_lib.metrics.calibration import brier, reliability
from course_lib.metrics.thresholds import Sweep, sweep
from course_lib.validation.inputs import Array, Flags
from course_lib.views import counts, sweep_charts
from course_lib.views.curve import Curve

PRICES = {"false_alarm": 1, "miss": 5}
BREAK_EVEN = PRICES["false_alarm"] / sum(PRICES.values())


def _diagram(name: str, real: Flags, chance: Any, top: float) -> Chart:
    groups = live(lambda p: reliability(real, p, strategy="quantile"), chance)
    title = live(lambda p: f"{name}: Brier score {brier(real, p):.3f}", chance)
    alt = f"{name}: the share of holders in each group, against the probability they were given."
    chart = Chart(
        title, alt, Axis("probability given", 0, top), Axis("share who were holders", 0, top)
    )
    predicted, observed = part(groups, "predicted"), part(groups, "observed")
    chart.line(predicted, observed, TP, "groups of customers")
    chart.line([0, top], [0, top], MUTED, "promises kept", DOTTED)
    marks = live(
        lambda x, y: "".join(chart.path([a], [b]) + "h0.1" for a, b in zip(x, y, strict=True)),
        predicted,
        observed,
    )
    chart.add("path", d=marks, stroke=TP, stroke_width=7, stroke_linecap="round")
    return chart


def reliability_diagrams(real: Flags, models: Mapping[str, Array], title: str) -> Picture:
    """One diagram a model, all on the one scale that fits the highest group.

    >>> reliability_diagrams(np.array([False, True]), {"Bold": np.array([0.1, 0.9])}, "Close")
    Figure: Close
    """
    groups = [reliability(real, chance, strategy="quantile") for chance in models.values()]
    top = math.ceil(4 * max(max(g.predicted.max(), g.observed.max()) for g in groups)) / 4
    panels = [_diagram(name, real, chance, top) for name, chance in models.items()]
    return Picture(title, panels)


def distort(chance: Any, inflate: float, sharpen: float, pivot: float) -> Any:
    """Stretch the odds away from those of `pivot`, then multiply them. The order is kept."""
    usual = pivot / (1 - pivot)
    odds = inflate * usual * (chance / (1 - chance) / usual) ** sharpen
    return odds / (1 + odds)


def distortion(real: Flags, chance: Array) -> Explorer:
    inflate = slider("inflate", "Multiply the odds by", [0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 16, 30], 1)
    sharpen = slider("sharpen", "Overconfidence", [0.25, *steps(0.5, 3, 0.5)], 1)
    distorted = live(distort, chance, inflate, sharpen, real.mean())
    model = live(sweep, real, distorted)
    cells = live(Sweep.at, model, BREAK_EVEN)
    template = Curve.of(sweep(real, chance))

    def curve(scores: Array, judged: Sweep) -> Curve:
        # The same customers mark the points each time, so any change would be the model's own.
        stops = [math.inf, *np.sort(scores)[::-40].tolist()]
        tp, fp = ([getattr(judged.at(t), cell) for t in stops] for cell in ("tp", "fp"))
        return replace(template, thresholds=stops, tp=tp, fp=fp, roc_auc=judged.roc_auc)

    def bill(judged: Sweep, threshold: float) -> float:
        return judged.at(threshold).cost(**PRICES)

    policies = {
        "mail nobody": math.inf,
        "mail from 1/6": BREAK_EVEN,
        "cheapest in hindsight": live(lambda m: m.cheapest(**PRICES), model),
    }
    bills = {name: live(bill, model, threshold) for name, threshold in policies.items()}
    rows = [
        counts.Bar(
            name,
            live("{:,}".format, cost),
            live(np.divide, cost, (~real).sum()),
            FP if "1/6" in name else MUTED,
        )
        for name, cost in bills.items()
    ]
    panels = [
        sweep_charts.roc(live(curve, distorted, model), cells),
        _diagram("Reliability", real, distorted, 1),
        counts.bars(
            "The bill, with a miss at 5 : 1", "Bars for the bills of three policies.", rows
        ),
    ]
    readout = live(
        lambda m, p, c: (
            f"AUC {m.roc_auc:.3f}, Brier score {brier(real, p):.3f}. "
            f"Mailing from 1/6 costs {c.cost(**PRICES):,}. {counts.in_words(c)}"
        ),
        model,
        distorted,
        cells,
    )
    title = "Bend the scores: the ROC curve stands still while the bill moves"
    return Explorer(Picture(title, panels, columns=3), [inflate, sharpen], readout)


def saving(model: Sweep, ratio: float) -> float:
    """The share of the cheaper baseline's bill that is saved at the threshold for this ratio."""
    cuts = (1 / (1 + ratio), math.inf, -math.inf)
    bill, *baselines = (model.at(t).cost(false_alarm=1, miss=ratio) for t in cuts)
    return 1 - bill / min(baselines)


def decision_curve(real: Flags, models: Mapping[str, Array], title: str) -> Picture:
    """What each of two models saves, at each price of a miss from 2 to 50 false alarms."""
    ratios = np.geomspace(2, 50, 80)
    across = Axis("price of a miss : false alarm", 2, 50, [2, 5, 10, 20, 50], "{:g} : 1", log=True)
    up = Axis("share of the bill saved", -0.4, 0.4, text="{:.0%}")
    alt = "Each model's saving against the price of a miss. Below zero, a baseline is cheaper."
    chart = Chart("Saving over the cheaper baseline", alt, across, up)
    chart.area([2, 50], [0, 0], TINT["fn"])
    for (name, chance), colour, dash in zip(models.items(), (TP, FP), (None, DASHED), strict=True):
        model = sweep(real, chance)
        chart.line(ratios, [saving(model, ratio) for ratio in ratios], colour, name, dash)
    chart.label(15, -0.3, "worse than no model", FN, anchor="middle")
    return Picture(title, [chart])
