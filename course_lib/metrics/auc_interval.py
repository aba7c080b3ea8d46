"""The 95% interval of an AUC. Read lesson 10 first.

A `Sweep` offers it, so it is here, and not with the other intervals in ../uncertainty/.
"""

import math
from statistics import NormalDist

import numpy as np

from course_lib.metrics.areas import Steps, count_steps
from course_lib.validation import suspicions

Z = NormalDist().inv_cdf(0.975)  # 95% of a bell curve lies within this many standard deviations
Ends = tuple[float, float]  # of an interval: low, high


def delong_variance(steps: Steps) -> float:
    """AUC is the mean of each case's own share of wins, so it varies as a mean does.

    The positives are one sample and the negatives are another, so their two variances add up.
    """
    classes_swapped = count_steps(steps.negatives, steps.positives)
    return _variance_of_mean_wins(steps) + _variance_of_mean_wins(classes_swapped)


def _variance_of_mean_wins(steps: Steps) -> float:
    # The last entry is for the cases with no score, which can only tie with others like them.
    wins = np.append(steps.below + steps.tied / 2, steps.negatives.unscored / 2)
    cases = np.append(steps.cases, steps.positives.unscored)
    shares = wins / steps.negatives.size
    gaps = shares - np.average(shares, weights=cases)
    return float(np.average(gaps**2, weights=cases)) / max(steps.positives.size - 1, 1)


def delong(auc: float, steps: Steps) -> Ends:
    """The interval that other tools give. It is undefined unless each class has two cases."""
    if min(steps.positives.size, steps.negatives.size) < 2:
        return math.nan, math.nan
    margin = Z * math.sqrt(delong_variance(steps))
    if margin == 0:
        suspicions.warn("DeLong's interval has no width here. Leave `method` out.")
    return max(0.0, auc - margin), min(1.0, auc + margin)


def newcombe(auc: float, steps: Steps, z: float = Z) -> Ends:
    """The outer ends of Newcombe's (2006) interval, and of DeLong's on the logit scale.

    The first assumes a shape for the scores. The second needs enough cases that are out of order.
    """
    positives, negatives = steps.positives.size, steps.negatives.size

    def is_plausible(true_auc: float) -> bool:
        """Whether the measured AUC is within `z` standard errors of this one."""
        shape = (1 - true_auc) / (2 - true_auc) + true_auc / (1 + true_auc)
        factor = 1 + ((positives + negatives) / 2 - 1) * shape
        variance = true_auc * (1 - true_auc) * factor / (positives * negatives)
        return (auc - true_auc) ** 2 <= z**2 * variance

    def last_plausible(outside: float) -> float:
        """Halve the gap between a plausible AUC and one that is not, until they meet."""
        inside = auc
        for _ in range(50):
            middle = (inside + outside) / 2
            if is_plausible(middle):
                inside = middle
            else:
                outside = middle
        return inside

    low, high = on_logit_scale(auc, z * math.sqrt(delong_variance(steps)))
    return min(low, last_plausible(0)), max(high, last_plausible(1))


def on_logit_scale(value: float, margin: float) -> Ends:
    """`value` plus and minus `margin`, bent so that it stays between 0 and 1."""
    if not 0 < value < 1:
        return value, value
    centre, step = math.log(value / (1 - value)), margin / (value * (1 - value))
    return (1 + math.tanh((centre - step) / 2)) / 2, (1 + math.tanh((centre + step) / 2)) / 2
