"""The bootstrap: redraw the cases many times, and see how far a metric moves.

Cases that the metric cannot tell apart form one group, so a redraw only has to pick a count for
each group. The 40,000 tickets of the inbox make a few hundred groups.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import inputs
from course_lib.metrics.binary import Confusion
from course_lib.metrics.inputs import Array, Flags
from course_lib.metrics.ranking import rank

OF_A_RANKING = ("average_precision", "roc_auc")
AT_A_THRESHOLD = ("accuracy", "precision", "recall", "specificity", "fpr", "f1", "mcc")


def bootstrap(
    actual: ArrayLike,
    scores: ArrayLike,
    metric: str,
    *,
    threshold: float | None = None,
    versus: ArrayLike | None = None,
    positive: object = None,
    allow_unscored: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> tuple[float, float]:
    """The middle 95% of a metric over resamples that keep the size of each class.

    With `versus`, a second model's scores for the same cases, the interval is for the metric of
    `scores` minus that of `versus`, both judged on the same resamples. It is undefined if the
    metric is undefined in any resample.
    """
    if metric not in OF_A_RANKING + AT_A_THRESHOLD:
        choices = ", ".join(OF_A_RANKING + AT_A_THRESHOLD)
        raise ValueError(f"metric is {metric!r}. Choose one of {choices}.")
    if (threshold is None) != (metric in OF_A_RANKING):
        cure = "needs a threshold" if threshold is None else "uses every threshold, so pass none"
        raise ValueError(f"{metric} {cure}.")
    resamples = inputs.count(resamples, "resamples", low=2)
    models = []
    for model in [scores] if versus is None else [scores, versus]:
        real, values = inputs.scored_cases(actual, model, positive, allow_unscored)
        models.append(_rungs(real, values, threshold))
    if real.all() or not real.any():
        missing = "negatives" if real.all() else "positives"
        raise ValueError(f"The bootstrap needs both classes, and these cases have no {missing}.")

    rng, rungs = np.random.default_rng(seed), np.array(models)
    height = max(2, rungs.max() + 1)
    positives, negatives = (
        _redraws(rungs[:, real], height, rng),
        _redraws(rungs[:, ~real], height, rng),
    )
    results = []
    for _ in range(resamples):
        first, *second = map(_measure, [metric] * 2, next(positives), next(negatives))
        results.append(first - sum(second))
    low, high = np.quantile(results, [0.025, 0.975])
    return float(low), float(high)


def _rungs(real: Flags, scores: Array, threshold: float | None) -> Array:
    """Each case's rung on the shortest ladder that the metric needs. Rung 0 is never flagged."""
    if threshold is not None:
        scored = rank(scores, np.ones_like(real))
        flagged = scored.flagged(inputs.number(threshold, "threshold"))
        return (scores >= scored.scores[-flagged] if flagged else np.zeros_like(real)).astype(int)
    # A rung for each score that a positive has, and one for each gap between those.
    levels, _ = rank(scores, real).distinct()
    rungs = 1 + np.searchsorted(levels, scores) + np.searchsorted(levels, scores, side="right")
    return np.where(np.isnan(scores), 0, rungs)


def _redraws(rungs: Array, height: int, rng: np.random.Generator) -> Iterator[list[Array]]:
    """Endless redraws of one class: for each model, how many cases stand on each rung."""
    shape = (height,) * len(rungs)
    groups, sizes = np.unique(np.ravel_multi_index(tuple(rungs), shape), return_counts=True)
    places, cases = np.unravel_index(groups, shape), sizes.sum()
    while True:
        drawn = rng.multinomial(cases, sizes / cases)
        yield [np.bincount(place, drawn, minlength=height) for place in places]


def _measure(metric: str, real: Array, other: Array) -> float:
    if metric == "roc_auc":
        beaten = other.cumsum() - other / 2
        return (real * beaten).sum() / (real.sum() * other.sum())
    if metric == "average_precision":
        tp, fp = real[:0:-1].cumsum(), other[:0:-1].cumsum()
        return (real[:0:-1] * tp / np.maximum(tp + fp, 1)).sum() / real.sum()
    cells = Confusion(tp=int(real[1]), fp=int(other[1]), fn=int(real[0]), tn=int(other[0]))
    return getattr(cells, metric)
