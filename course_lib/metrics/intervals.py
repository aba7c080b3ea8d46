"""95% intervals that have a formula. Those that need resampling are in resampling.py."""

import math
from statistics import NormalDist

from course_lib.metrics import inputs

Z = NormalDist().inv_cdf(0.975)  # 95% of a bell curve lies within this many deviations


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval for a share, such as recall: `wilson(tp, tp + fn)`."""
    successes, trials = inputs.count(successes, "successes"), inputs.count(trials, "trials")
    if successes > trials:
        raise ValueError(f"{successes} successes cannot come from {trials} trials. Swap them?")
    if trials == 0:
        return math.nan, math.nan
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    reach = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    # The ends are exactly 0 and 1, which rounding would miss by a hair.
    return (centre - reach if successes else 0.0, centre + reach if successes < trials else 1.0)
