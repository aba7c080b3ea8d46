"""Lesson 10: how much tuning on a small test set hides, and how far its figures move."""

import numpy as np

from course_drawing.chart import DASHED, DOTTED, Axis, Chart
from course_drawing.explorer import Explorer
from course_drawing.live import Control, live, part, slider
from course_drawing.palette import FN, FP, MUTED, RECALL, TP
from course_drawing.picture import Picture
from course_lib.examples.simulated import two_bells
from course_lib.metrics.thresholds import sweep
from course_lib.uncertainty.intervals import wilson

SIZES = [5, 10, 20, 50, 100, 200, 500]
TRUE_RECALL, TEAMS = 0.7, 20
PRICES = {"false_alarm": 1, "miss": 10}


def tuned_and_fresh(positives: int) -> tuple[float, float]:
    """The mean bill of 300 simulated teams, for 400 cases: where tuned, and on new cases."""
    bills = []
    for team in range(300):
        samples = [sweep(*two_bells(positives, 19 * positives, seed=2 * team + i)) for i in (0, 1)]
        threshold = samples[0].cheapest(**PRICES)
        bills.append([sample.at(threshold).cost(**PRICES) for sample in samples])
    return tuple((np.mean(bills, axis=0) * 20 / positives).tolist())


def optimism() -> Explorer:
    """The optimism of a tuned bill, and the width of recall's interval, as positives grow."""
    positives = slider("positives", "Positives in the test set", SIZES, 20)
    results = {size: tuned_and_fresh(size) for size in SIZES}
    here = live(results.get, positives)
    alt = "The bill on fresh cases lies above the bill where tuned. More positives close the gap."
    title = live(lambda bill: f"Fresh cases cost {bill[1] / bill[0] - 1:.0%} more", here)
    x = Axis("positives in the test set", 4, 600, SIZES, log=True)
    gap = Chart(title, alt, x, Axis("mean bill for 400 cases", 80, 140, [80, 100, 120, 140]))
    for i, (name, ink, dash) in enumerate(
        [("where it was tuned", FP, DASHED), ("on fresh cases", TP, None)]
    ):
        gap.line(SIZES, [results[size][i] for size in SIZES], ink, name, dash)
        gap.dot(positives, part(here, i), ink)

    def words(n: int, bill: tuple[float, float]) -> str:
        low, high = wilson(caught := round(TRUE_RECALL * n), n)
        return (
            f"With {n} positives, the bill is {bill[0]:.0f} where tuned and {bill[1]:.0f} on "
            f"fresh cases. Catching {caught} puts recall at {low:.3f} to {high:.3f}."
        )

    picture = Picture(
        "Few positives: more optimism, and wider intervals", [gap, _intervals(positives)]
    )
    return Explorer(picture, [positives], live(words, positives, here))


def _intervals(positives: Control) -> Chart:
    caught = live(lambda n: np.random.default_rng(n).binomial(n, TRUE_RECALL, TEAMS), positives)
    ranges = live(lambda ks, n: [wilson(k, n) for k in ks], caught, positives)
    covered = live(lambda rs: [low <= TRUE_RECALL <= high for low, high in rs], ranges)
    title = live(lambda hits: f"{sum(hits)} of {TEAMS} intervals hold the true recall", covered)
    alt = (
        "Twenty teams' recall, each with its 95% interval. The intervals shrink as positives grow."
    )
    chart = Chart(
        title, alt, Axis("team", 0, TEAMS + 1, [1, 5, 10, 15, 20]), Axis("measured recall")
    )
    chart.line([0, TEAMS + 1], [TRUE_RECALL] * 2, MUTED, f"true recall, {TRUE_RECALL}", DOTTED)
    for team in range(TEAMS):
        ink = live(lambda hit: RECALL if hit else FN, part(covered, team))
        chart.line([team + 1] * 2, part(ranges, team), ink)
        chart.dot(team + 1, live(np.divide, part(caught, team), positives), ink, radius=4)
    return chart
