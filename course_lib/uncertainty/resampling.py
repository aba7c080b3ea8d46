"""The bootstrap: redraw the cases many times, and see how far a metric moves.

Cases that the metric cannot tell apart form one group, so a redraw only has to pick a count for
each group. The 40,000 tickets of the inbox make a few hundred groups.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics.ranking import Ladder
from course_lib.uncertainty import measures
from course_lib.uncertainty.intervals import Ends, Estimate
from course_lib.uncertainty.samples import AREAS, Cases, Scored
from course_lib.validation import inputs, suspicions
from course_lib.validation.inputs import Array

METRICS = (*AREAS, *measures.MEASURES, "cost")


def bootstrap(
    actual: ArrayLike,
    scores: ArrayLike,
    metric: str,
    *,
    threshold: float | tuple[float, float] | None = None,
    versus: ArrayLike | None = None,
    false_alarm: float | None = None,
    miss: float | None = None,
    positive: object = None,
    allow_unscored: bool = False,
    counts: ArrayLike | None = None,
    resamples: int = 1000,
    seed: int = 0,
) -> Ends:
    """The middle 95% of a metric over resamples, widened to wherever a formula reaches further.

    Resamples alone are too sure of a small sample: they never hold a mistake that it lacks. With
    `versus`, a second model's scores, the interval is for the metric of `scores` minus that of
    `versus`, and `threshold` may hold one for each.

    >>> low, high = bootstrap([1] * 5 + [0] * 5, range(10, 0, -1), "recall", threshold=6)
    >>> round(low, 3), high
    (0.566, 1.0)
    """
    if metric not in METRICS:
        raise ValueError(f"metric is {metric!r}. Choose one of {', '.join(METRICS)}.")
    if (threshold is None) != (metric in AREAS):
        cure = "needs a threshold" if threshold is None else "uses every threshold, so pass none"
        raise ValueError(f"{metric} {cure}.")
    if ((prices := inputs.prices(false_alarm, miss)) is None) == (metric == "cost"):
        raise ValueError('The metric "cost", and no other, takes the prices false_alarm and miss.')
    resamples = inputs.count(resamples, "resamples", low=2)
    real, values = inputs.scored_cases(actual, scores, positive, allow_unscored)
    cases = Cases.of(real, counts, None)
    models = [Scored(cases, values)]
    if versus is not None:
        _, values = inputs.scored_cases(actual, versus, positive, allow_unscored, "versus")
        models.append(Scored(cases, values))
    models[0].sweep.require_both_classes("The bootstrap")

    if threshold is None:
        return _of_an_area(models, metric, resamples, seed)
    if np.shape(threshold) not in [(), (len(models),)]:
        raise ValueError(f"threshold is {threshold!r}. Pass one number, or one for each model.")
    verdicts = list(map(Scored.at, models, np.broadcast_to(threshold, len(models)).tolist()))
    if (
        np.ndim(threshold) == 0
        and len({v.flagged.all() or not v.flagged.any() for v in verdicts}) > 1
    ):
        suspicions.warn(
            f"The threshold {threshold} lies outside one model's scores, so the two may be on "
            "different scales. Pass one for each: threshold=(first, second)."
        )
    measure = measures.bill(*prices) if prices else measures.MEASURES[metric]
    first = verdicts[0]
    formula = first.estimate(measure) if versus is None else first.minus(verdicts[1], measure)
    places = [(v.cell_of_row, 4) for v in verdicts]
    low, high = _redrawn(cases, places, lambda n: measure(n.tolist()), formula, resamples, seed)
    scale = first.confusion.total if prices else 1
    return low * scale, high * scale


def _of_an_area(models: Sequence[Scored], area: str, resamples: int, seed: int) -> Ends:
    def measure(drawn: Array) -> float:
        real, other = drawn.reshape(2, -1)
        return Ladder(real, other).area(area) if real.any() and other.any() else math.nan

    if any(model.sweep.of_predictions() for model in models):
        suspicions.of_predictions("scores")
    first, *second = models
    formula = first.minus(second[0], area) if second else first.estimate(area)
    places = [(model.rung_of_row, 2 * len(model.sweep._ladder.real)) for model in models]
    return _redrawn(first.cases, places, measure, formula, resamples, seed)


def _redrawn(
    cases: Cases,
    places: Sequence[tuple[Array, int]],
    measure: Callable[[Array], float],
    formula: Estimate,
    resamples: int,
    seed: int,
) -> Ends:
    """`places` has, for each model, the cell or rung of each row and how many such there are."""
    of_row, shape = zip(*places, strict=True)
    groups, group = np.unique(np.ravel_multi_index(of_row, shape), return_inverse=True)
    sizes, of_group = np.bincount(group, cases.counts), np.unravel_index(groups, shape)
    rng, total, results = np.random.default_rng(seed), int(sizes.sum()), []
    for _ in range(resamples):
        drawn = rng.multinomial(total, sizes / total)
        first, *second = map(measure, map(np.bincount, of_group, [drawn] * 2, shape))
        results.append(first - sum(second))
    defined = [result for result in results if not math.isnan(result)]
    low, high = np.quantile(defined or [formula.value], [0.025, 0.975]).tolist()
    return min(formula.low, low), max(formula.high, high)
