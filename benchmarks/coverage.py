"""How often each 95% interval holds the true value, in simulation.

python benchmarks/coverage.py
"""

from collections.abc import Callable
from functools import cache

import numpy as np

import course_lib as cl
from course_lib.examples import two_bells
from course_lib.metrics.inputs import Array, Flags

NEGATIVES_A_POSITIVE, THRESHOLD = 9, 1.0
Interval = Callable[[Flags, Array, int], tuple[float, float]]


def rival(scores: Array) -> Array:
    """A second, slightly worse model of the same cases."""
    seed = int(abs(scores[0]) * 1e9)
    return scores + np.random.default_rng(seed).normal(0, 0.5, len(scores))


def wilson(real: Flags, scores: Array, _: int) -> tuple[float, float]:
    c = cl.sweep(real, scores).at(THRESHOLD)
    return cl.wilson(c.tp, c.positives)


def average_precision(real: Flags, scores: Array) -> float:
    return cl.sweep(real, scores).average_precision


# Each interval, and the quantity that it claims to hold.
INTERVALS: dict[str, tuple[Interval, Callable[[Flags, Array], float]]] = {
    "Wilson, recall": (wilson, lambda y, s: cl.sweep(y, s).at(THRESHOLD).recall),
    "DeLong, AUC": (
        lambda y, s, _: cl.sweep(y, s).roc_auc_interval(),
        lambda y, s: cl.sweep(y, s).roc_auc,
    ),
    "bootstrap, F1": (
        lambda y, s, n: cl.bootstrap(y, s, "f1", threshold=THRESHOLD, resamples=n),
        lambda y, s: cl.sweep(y, s).at(THRESHOLD).f1,
    ),
    "bootstrap, AP": (
        lambda y, s, n: cl.bootstrap(y, s, "average_precision", resamples=n),
        average_precision,
    ),
    "paired bootstrap, AP": (
        lambda y, s, n: cl.bootstrap(y, s, "average_precision", versus=rival(s), resamples=n),
        lambda y, s: average_precision(y, s) - average_precision(y, rival(s)),
    ),
}


@cache
def true_value(name: str, separation: float) -> float:
    """The value on so many cases that sampling error no longer matters."""
    return INTERVALS[name][1](*two_bells(300_000, 300_000 * NEGATIVES_A_POSITIVE, separation))


def covered(
    name: str, positives: int, samples: int = 1000, resamples: int = 1000, separation: float = 1.5
) -> float:
    hits = 0
    for seed in range(1, samples + 1):
        cases = two_bells(positives, positives * NEGATIVES_A_POSITIVE, separation, seed)
        low, high = INTERVALS[name][0](*cases, resamples)
        hits += low <= true_value(name, separation) <= high
    return hits / samples


if __name__ == "__main__":
    designs = {
        "10 positives": (10, 1.5),
        "30": (30, 1.5),
        "100": (100, 1.5),
        "30, AUC 0.98": (30, 3),
    }
    rows = {
        name: {title: covered(name, n, separation=d) for title, (n, d) in designs.items()}
        for name in INTERVALS
    }
    print(cl.table(rows))
