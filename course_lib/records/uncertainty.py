"""The record's 95% intervals, each under the name of the method that made it."""

import math
from dataclasses import dataclass

import numpy as np

from course_lib.metrics.binary import Confusion
from course_lib.metrics.inputs import Array, Flags
from course_lib.metrics.intervals import Z, wilson
from course_lib.metrics.resampling import bootstrap
from course_lib.metrics.thresholds import Sweep

MOST_TO_RESAMPLE = 1000  # positives. With more, the bootstrap is slow and a formula agrees with it


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    method: str


def at_threshold(c: Confusion) -> dict[str, Interval]:
    # F1 is a rising function of a plain share, TP out of TP + FP + FN, so its interval follows.
    low, high = (2 * end / (1 + end) for end in wilson(c.tp, c.tp + c.fp + c.fn))
    return {
        "precision": Interval(*wilson(c.tp, c.flagged), "Wilson"),
        "recall": Interval(*wilson(c.tp, c.positives), "Wilson"),
        "f1": Interval(low, high, "Wilson, transformed"),
        "specificity": Interval(*wilson(c.tn, c.negatives), "Wilson"),
        "accuracy": Interval(*wilson(c.tp + c.tn, c.total), "Wilson"),
    }


def of_the_bill(c: Confusion, false_alarm: float, miss: float) -> Interval:
    """Each kind of mistake has a Wilson interval. They are independent, so add in squares."""
    down, up = [], []
    for price, mistakes, cases in [(false_alarm, c.fp, c.negatives), (miss, c.fn, c.positives)]:
        low, high = wilson(mistakes, cases) if cases else (0, 0)
        down.append(price * (mistakes - low * cases))
        up.append(price * (high * cases - mistakes))
    bill = c.cost(false_alarm=false_alarm, miss=miss)
    return Interval(bill - math.hypot(*down), bill + math.hypot(*up), "Wilson, combined")


def of_the_ranking(real: Flags, scores: Array, sweep: Sweep) -> dict[str, Interval]:
    positives = int(real.sum())
    if min(positives, len(real) - positives) < 2:
        return {}
    if positives <= MOST_TO_RESAMPLE:
        ends = bootstrap(real, scores, "average_precision", allow_unscored=True)
        precision = Interval(*ends, "bootstrap, 1,000 resamples")
    else:
        precision = Interval(*delta_method(sweep, positives, len(real) - positives), "delta method")
    return {
        "roc_auc": Interval(*sweep.roc_auc_interval(), "DeLong"),
        "average_precision": precision,
    }


def delta_method(sweep: Sweep, positives: int, negatives: int) -> tuple[float, float]:
    """Average precision's interval, from how far one more case at each score would move it."""
    tp, fp = sweep.recall[1:] * positives, sweep.fpr[1:] * negatives
    new_tp, new_fp = np.diff(tp, prepend=0), np.diff(fp, prepend=0)
    weight = new_tp / (tp + fp) ** 2
    # A case changes the precision at its own score and at every lower one.
    lift = tp / (tp + fp) + (weight * fp)[::-1].cumsum()[::-1]
    drag = (weight * tp)[::-1].cumsum()[::-1]
    variance = sum(
        cases @ pull**2 - (cases @ pull) ** 2 / size
        for cases, pull, size in [(new_tp, lift, positives), (new_fp, drag, negatives)]
    )
    reach = Z * math.sqrt(max(variance, 0)) / positives
    return max(0.0, sweep.average_precision - reach), min(1.0, sweep.average_precision + reach)
