"""The bootstrap: redraw the cases many times, and see how far a metric moves.

Cases that the metric cannot tell apart form one group, so a redraw only has to pick a count for
each group. The 40,000 tickets of the inbox make a few hundred groups.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from course_lib.uncertainty import measures
from course_lib.uncertainty.influence import ScoreHistogram
from course_lib.uncertainty.intervals import Ends, Estimate
from course_lib.uncertainty.samples import AREAS, Cases, Scored
from course_lib.validation import inputs, suspicions
from course_lib.validation.cases import scored_cases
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
    if threshold is None and metric not in AREAS:
        raise ValueError(f"{metric} needs a threshold.")
    if threshold is not None and metric in AREAS:
        raise ValueError(f"{metric} uses every threshold, so pass none.")
    prices = inputs.prices(false_alarm, miss)
    if (prices is not None) != (metric == "cost"):
        raise ValueError('The metric "cost", and no other, takes the prices false_alarm and miss.')
    resamples = inputs.count(resamples, "resamples", low=2)
    real, values = scored_cases(actual, scores, positive, allow_unscored)
    cases = Cases.of(real, counts, None)
    models = [Scored(cases, values)]
    if versus is not None:
        _, values = scored_cases(actual, versus, positive, allow_unscored, "versus")
        models.append(Scored(cases, values))
    models[0].sweep.require_both_classes("The bootstrap")

    if threshold is None:
        return _of_an_area(models, metric, resamples, seed)
    if np.shape(threshold) not in [(), (len(models),)]:
        raise ValueError(f"threshold is {threshold!r}. Pass one number, or one for each model.")
    thresholds = np.broadcast_to(threshold, len(models)).tolist()
    verdicts = [model.at(own) for model, own in zip(models, thresholds, strict=True)]
    divides = [v.flagged.any() and not v.flagged.all() for v in verdicts]
    if np.ndim(threshold) == 0 and any(divides) and not all(divides):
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
        positives, negatives = drawn.reshape(2, -1)
        if not positives.any() or not negatives.any():
            return math.nan
        return ScoreHistogram(positives, negatives).area(area)

    if any(model.sweep.looks_like_predictions() for model in models):
        suspicions.warn_of_predictions("scores")
    first, *second = models
    formula = first.minus(second[0], area) if second else first.estimate(area)
    places = [(model.bin_of_row, 2 * len(model.histogram.positives)) for model in models]
    return _redrawn(first.cases, places, measure, formula, resamples, seed)


def _redrawn(
    cases: Cases,
    places: Sequence[tuple[Array, int]],
    measure: Callable[[Array], float],
    formula: Estimate,
    resamples: int,
    seed: int,
) -> Ends:
    """`places` has, for each model, the cell or bin of each row and how many such there are.

    `measure` takes the number of cases in each cell or bin, and gives the metric.
    """
    place_of_row, shape = zip(*places, strict=True)
    # Rows are in one group if every model has them in the same place.
    groups, group_of_row = np.unique(np.ravel_multi_index(place_of_row, shape), return_inverse=True)
    sizes = np.bincount(group_of_row, cases.counts)
    place_of_group = np.unravel_index(groups, shape)
    rng, total, results = np.random.default_rng(seed), int(sizes.sum()), []
    for _ in range(resamples):
        drawn = rng.multinomial(total, sizes / total)  # how many cases come from each group
        values = [
            measure(np.bincount(place, weights=drawn, minlength=length))
            for place, length in zip(place_of_group, shape, strict=True)
        ]
        results.append(values[0] if len(values) == 1 else values[0] - values[1])
    defined = [result for result in results if not math.isnan(result)]
    low, high = np.quantile(defined or [formula.value], [0.025, 0.975]).tolist()
    return min(formula.low, low), max(formula.high, high)
