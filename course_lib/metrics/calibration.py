"""Whether scores that claim to be probabilities come true as often as they say."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import inputs
from course_lib.metrics.inputs import Array, Flags
from course_lib.metrics.table import ShownAsTables, Table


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


def brier(actual: ArrayLike, probabilities: ArrayLike, positive: object = None) -> float:
    """The mean squared gap between the probability and what happened (1 or 0). Lower is better."""
    real, chance = _forecasts(actual, probabilities, positive)
    return float(np.mean((chance - real) ** 2))


def reliability(
    actual: ArrayLike,
    probabilities: ArrayLike,
    positive: object = None,
    *,
    bins: int = 10,
    strategy: str = "uniform",
) -> Reliability:
    """Promised against observed, in groups of equal width ("uniform") or size ("quantile")."""
    real, chance = _forecasts(actual, probabilities, positive)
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


def _forecasts(actual: ArrayLike, values: ArrayLike, positive: object) -> tuple[Flags, Array]:
    labels, chance = inputs.paired(actual, values, "probabilities")
    chance = inputs.numeric(chance, "probabilities").astype(float)
    outside = ~((chance >= 0) & (chance <= 1))
    if outside.any():
        index = outside.argmax()
        raise ValueError(
            f"probabilities holds {chance[index]} at index {index}. "
            "Pass numbers from 0 to 1, not percentages or raw scores."
        )
    return inputs.real_cases(labels, positive), chance
