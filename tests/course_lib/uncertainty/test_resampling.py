import math

import numpy as np
import pytest

import course_lib as cl
from course_lib import examples
from course_lib.uncertainty import resampling
from course_lib.uncertainty.intervals import Estimate
from course_lib.uncertainty.samples import Cases


@pytest.mark.parametrize("paired", [False, True])
@pytest.mark.parametrize("metric", ["average_precision", "roc_auc", "accuracy", "precision"])
def test_the_resamples_match_redrawing_the_rows(metric, paired, monkeypatch):
    # With no formula to widen them, the ends are those of the resamples.
    monkeypatch.setattr(Cases, "estimate", lambda _, x, *rest: Estimate(x, x, x, ""))
    real, scores = examples.two_bells(60, 240)
    rng = np.random.default_rng(1)
    scores, rival = scores.round(1), (scores + rng.normal(0, 0.7, 300)).round(1)
    scores[::17] = np.nan
    threshold = None if metric in resampling.AREAS else 1.0

    def measure(model, rows):
        s = cl.sweep(real[rows], model[rows], allow_unscored=True)
        return getattr(s.at(threshold) if threshold else s, metric)

    draws = rng.integers(0, 300, (2500, 300))
    values = [measure(scores, rows) - (measure(rival, rows) if paired else 0) for rows in draws]
    options = {"threshold": threshold, "versus": rival if paired else None, "allow_unscored": True}
    ours = cl.bootstrap(real, scores, metric, resamples=2500, **options)
    assert ours == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=0.012)


def test_the_seed_decides_the_result():
    first, again, other = (
        cl.bootstrap(*examples.two_bells(30, 70), "f1", threshold=1, seed=s) for s in (1, 1, 2)
    )
    assert first == again != other


def test_a_perfect_result_has_an_interval_with_width():
    real, scores = examples.two_bells(10, 90, separation=20)
    assert cl.bootstrap(real, scores, "recall", threshold=10) == cl.wilson(10, 10)
    assert cl.bootstrap(real, scores, "average_precision") == cl.wilson(10, 10)
    assert cl.bootstrap(real, scores, "roc_auc")[0] < 0.95


def test_the_bill_moves_with_the_number_of_positives():
    options = {"threshold": 9, "false_alarm": 1, "miss": 10, "counts": [100, 9_900]}
    low, high = cl.bootstrap([1, 0], [5, 3], "cost", **options)  # every positive is missed
    assert (low, high) == pytest.approx((1_000 - 196, 1_000 + 196), abs=25)


def test_each_model_can_have_its_own_threshold():
    real, scores = examples.two_bells(30, 70)
    low, high = cl.bootstrap(real, scores, "recall", threshold=(1, 101), versus=scores + 100)
    assert low < 0 < high < 0.1


def test_intervals_of_nothing_are_undefined():
    nothing_flagged = cl.bootstrap([1, 0], [3, 2], "precision", threshold=9)
    one_positive = cl.sweep([1, 0, 0], [3, 2, 4]).roc_auc_interval("delong")
    assert all(map(math.isnan, [*cl.wilson(0, 0), *nothing_flagged, *one_positive]))
