"""AUC plus AP, and the bootstrap, against peers in the same run.

python benchmarks/areas.py

It fails if the two areas are not as many times faster than scikit-learn as LEAST_SPEEDUP says.
"""

import sys
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import scors
from sklearn.metrics import average_precision_score, roc_auc_score

import course_lib as cl
from course_lib import examples
from course_lib.validation.inputs import Array, Flags

LEAST_SPEEDUP = {0.01: 30, 0.5: 10}  # by the share of positives


def cases(rows: int, prevalence: float) -> tuple[Flags, Array]:
    rng = np.random.default_rng(0)
    real = rng.random(rows) < prevalence
    return real, rng.normal(size=rows) + 1.5 * real


def ours(real: Flags, scores: Array) -> tuple[float, float]:
    s = cl.sweep(real, scores)
    return s.roc_auc, s.average_precision


def scikit_learn(real: Flags, scores: Array) -> tuple[float, float]:
    return roc_auc_score(real, scores), average_precision_score(real, scores)


def rust(real: Flags, scores: Array) -> tuple[float, float]:
    return scors.roc_auc(real, scores), scors.average_precision(real, scores)


def seconds(work: Callable[[], object], repeats: int = 7) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=repeats)))


def areas(prevalence: float) -> dict[str, float]:
    data = cases(1_000_000, prevalence)
    np.testing.assert_allclose([ours(*data)] * 2, [scikit_learn(*data), rust(*data)])
    own = seconds(partial(ours, *data), 21)
    tracemalloc.start()
    ours(*data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {
        "ms": own * 1000,
        "x scikit-learn": seconds(partial(scikit_learn, *data)) / own,
        "x scors": seconds(partial(rust, *data)) / own,
        "peak / input": peak / sum(column.nbytes for column in data),
        "10M rows / 1M": seconds(partial(ours, *cases(10_000_000, prevalence))) / own,
    }


def bootstrap() -> str:
    real, scores = examples.inbox()
    rng = np.random.default_rng(0)

    def loop() -> None:
        for _ in range(1000):
            rows = rng.choice(len(real), len(real))
            average_precision_score(real[rows], scores[rows])

    own, peer = seconds(lambda: cl.bootstrap(real, scores, "average_precision")), seconds(loop, 1)
    return f"1,000 resamples of AP: {own * 1000:.0f} ms, {peer / own:.0f}x a scikit-learn loop"


def main() -> None:
    results = {prevalence: areas(prevalence) for prevalence in LEAST_SPEEDUP}
    print(cl.table({f"{p:.0%}": row for p, row in results.items()}, by="positives", digits=1))
    print(bootstrap())
    too_slow = [
        f"Too slow: at {prevalence:.0%} positives, the areas must be {least}x scikit-learn."
        for prevalence, least in LEAST_SPEEDUP.items()
        if results[prevalence]["x scikit-learn"] < least
    ]
    if too_slow:
        sys.exit("\n".join(too_slow))


if __name__ == "__main__":
    main()
