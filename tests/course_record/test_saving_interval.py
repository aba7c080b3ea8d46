import numpy as np
import pytest

import course_lib as cl


@pytest.mark.parametrize("positives", [5, 30])
def test_the_saving_over_the_cheaper_baseline_holds_its_true_value(positives):
    """At a prevalence of 0.1 the two baselines cost the same, which is the hardest case."""
    rng, held = np.random.default_rng(0), []
    for p in (0.03, 0.1, 0.3):
        for recall, fpr in [(0.5, 0.3), (0.9, 0.02)]:
            shares = np.array([p * recall, (1 - p) * fpr, p * (1 - recall), (1 - p) * (1 - fpr)])
            cases = round(positives / p)
            truth = cases * (min(9 * p, 1 - p) - shares[1] - 9 * shares[2])
            for counts in rng.multinomial(cases, shares, size=60):
                if counts[0] + counts[2]:
                    rows = {"predicted": [1, 1, 0, 0], "counts": counts}
                    record = cl.record([1, 0, 1, 0], **rows, false_alarm=1, miss=9)
                    saving = record.intervals["saving"]
                    held.append(saving.low <= truth <= saving.high)
    assert np.mean(held) >= 0.93
