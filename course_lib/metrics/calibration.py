"""Whether scores that claim to be probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.display import ShownAsTables, Table
from course_lib.validation import inputs, suspicions
from course_lib.validation.inputs import Array, Flags


@dataclass(frozen=True, eq=False, repr=False)
class Reliability(ShownAsTables):
    """Cases grouped by the probability they were given. Empty groups are left out."""

    predicted: Array  # each group's mean probability
    observed: Array  # the share of the group that was really positive
    counts: Array

    def _tables(self) -> list[Table]:
        groups = zip(self.counts, self.predicted, self.observed, strict=True)
        rows = [[number, *group] for number, group in enumerate(groups, start=1)]
        return [Table(["group", "cases", "predicted", "observed"], rows)]


def brier(
    actual: ArrayLike,
    probabilities: ArrayLike,
    positive: object = None,
    *,
    counts: ArrayLike | None = None,
) -> float:
    """The mean squared gap between the probability and what happened (1 or 0). Lower is better.

    >>> brier([1, 0], [0.75, 0.25])
    0.0625
    """
    real, chance, cases = _forecasts(actual, probabilities, positive, counts)
    return float(np.average((chance - real) ** 2, weights=cases))


def log_loss(
    actual: ArrayLike,
    probabilities: ArrayLike,
    positive: object = None,
    *,
    counts: ArrayLike | None = None,
) -> float:
    """The mean of minus the log of the probability given to what happened. Lower is better.

    One case that was called impossible, and happened, makes it infinite.

    >>> round(log_loss([1, 0], [0.5, 0.5]), 3)
    0.693
    """
    real, chance, cases = _forecasts(actual, probabilities, positive, counts)
    with np.errstate(divide="ignore"):
        return float(np.average(-np.where(real, np.log(chance), np.log1p(-chance)), weights=cases))


def reliability(
    actual: ArrayLike,
    probabilities: ArrayLike,
    positive: object = None,
    *,
    bins: int = 10,
    strategy: str = "uniform",
) -> Reliability:
    """Promised against observed, in groups of equal width ("uniform") or size ("quantile").

    >>> reliability([0, 0, 1, 0], [0.2, 0.2, 0.9, 0.9], bins=2).observed.tolist()
    [0.0, 0.5]
    """
    real, chance, _ = _forecasts(actual, probabilities, positive, None)
    bins = inputs.count(bins, "bins", low=1)
    if strategy not in ("uniform", "quantile"):
        raise ValueError(f"strategy is {strategy!r}. Choose 'uniform' or 'quantile'.")
    edges = np.arange(1, bins) / bins
    if strategy == "quantile":
        edges = np.quantile(chance, edges)
    group = np.searchsorted(edges, chance)  # a value on an edge joins the group below it
    counts = np.bincount(group)
    used = counts > 0
    predicted, observed = (np.bincount(group, x)[used] / counts[used] for x in (chance, real))
    return Reliability(predicted, observed, counts[used])


def _forecasts(
    actual: ArrayLike, values: ArrayLike, positive: object, counts: ArrayLike | None
) -> tuple[Flags, Array, Array | None]:
    labels, chance = inputs.paired(actual, values, "probabilities")
    chance = inputs.numeric(chance, "probabilities").astype(float)
    outside = ~((chance >= 0) & (chance <= 1))
    if outside.any():
        index = outside.argmax()
        raise ValueError(
            f"probabilities holds {chance[index]} at index {index}. "
            "Pass numbers from 0 to 1, not percentages or raw scores."
        )
    real, cases = inputs.real_cases(labels, positive), inputs.row_counts(counts, labels)
    if np.ptp(chance) == 1 and np.isin(chance, (0, 1)).all():
        suspicions.of_predictions("probabilities")
    if cases is None:
        return real, chance, None
    return real[cases > 0], chance[cases > 0], cases[cases > 0]
