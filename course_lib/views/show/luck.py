"""Lesson 10: how much a small test set flatters, and how far its figures wander."""

import numpy as np

from course_lib.examples.simulated import two_bells
from course_lib.metrics.intervals import wilson
from course_lib.metrics.thresholds import sweep
from course_lib.views.chart import DASHED, DOTTED, Axis, Chart
from course_lib.views.explorer import Explorer
from course_lib.views.live import Control, live, part, slider
from course_lib.views.palette import FN, FP, MUTED, RECALL, TP
from course_lib.views.picture import Picture

SIZES = [5, 10, 20, 50, 100, 200, 500]
TRUE_RECALL, TEAMS = 0.7, 20


def tuned_and_fresh(positives: int) -> tuple[float, float]:
    """Mean F1 of 300 simulated teams: on the cases that chose the threshold, and on new ones."""
    results = []
    for team in range(300):
        own, fresh = (
            sweep(*two_bells(positives, 19 * positives, seed=2 * team + i)) for i in (0, 1)
        )
        threshold = own.best_fbeta(1)
        results.append((own.at(threshold).f1, fresh.at(threshold).f1))
    return tuple(np.mean(results, axis=0).tolist())


def optimism() -> Explorer:
    positives = slider("positives", "Positives in the test set", SIZES, 20)
    results = {size: tuned_and_fresh(size) for size in SIZES}
    here = live(results.get, positives)
    alt = "F1 on the tuning data lies above F1 on fresh data. The gap closes as positives grow."
    title = live(lambda f: f"Tuning flatters F1 by {f[0] - f[1]:.3f}", here)
    x = Axis("positives in the test set", 4, 600, SIZES, log=True)
    gap = Chart(title, alt, x, Axis("mean F1 of 300 teams", 0.2, 0.6))
    for i, (name, ink, dash) in enumerate(
        [("where it was tuned", FP, DASHED), ("on fresh data", TP, None)]
    ):
        gap.line(SIZES, [results[size][i] for size in SIZES], ink, name, dash)
        gap.dot(positives, part(here, i), ink)

    def words(n: int, f1: tuple[float, float]) -> str:
        low, high = wilson(round(TRUE_RECALL * n), n)
        return (
            f"With {n} positives, F1 is {f1[0]:.3f} where tuned and {f1[1]:.3f} on fresh data. "
            f"Catching {round(TRUE_RECALL * n)} puts recall at {low:.3f} to {high:.3f}."
        )

    picture = Picture(
        "Few positives: more flattery, and wider intervals", [gap, _intervals(positives)]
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
