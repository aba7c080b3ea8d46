"""What can be measured at one threshold, in the form that an interval needs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from course_lib.metrics.binary import Confusion, share
from course_lib.validation import inputs

TP, FP, FN, TN = range(4)  # the place of each cell in a list of the four


class FractionalConfusion(Confusion):
    """Cells that need not be whole numbers."""

    def __post_init__(self) -> None:
        """Skip the check that they are."""


@dataclass(frozen=True)
class Measure:
    """A formula of the four cells that stays the same when all of them are doubled.

    >>> MEASURES["recall"]([3, 1, 1, 5])
    0.75
    """

    formula: Callable[[Confusion], float]
    lowest: float = 0
    highest: float = 1
    part: tuple[int, ...] = ()  # for a plain share: these cells,
    whole: tuple[int, ...] = ()  # out of these

    def __call__(self, cells: Sequence[float]) -> float:
        tp, fp, fn, tn = cells
        confusion = FractionalConfusion(tp=tp, fp=fp, fn=fn, tn=tn)  # type: ignore[arg-type]
        return self.formula(confusion)


ALL = (TP, FP, FN, TN)
MEASURES = {
    "accuracy": Measure(attrgetter("accuracy"), part=(TP, TN), whole=ALL),
    "precision": Measure(attrgetter("precision"), part=(TP,), whole=(TP, FP)),
    "recall": Measure(attrgetter("recall"), part=(TP,), whole=(TP, FN)),
    "specificity": Measure(attrgetter("specificity"), part=(TN,), whole=(FP, TN)),
    "fpr": Measure(attrgetter("fpr"), part=(FP,), whole=(FP, TN)),
    "npv": Measure(attrgetter("npv"), part=(TN,), whole=(FN, TN)),
    "prevalence": Measure(attrgetter("prevalence"), part=(TP, FN), whole=ALL),
    # F1 is not this share itself, but 2 * share / (1 + share), which rises and falls with it.
    "f1": Measure(attrgetter("f1"), part=(TP,), whole=(TP, FP, FN)),
    "balanced_accuracy": Measure(attrgetter("balanced_accuracy")),
    "kappa": Measure(attrgetter("kappa"), lowest=-1),
    "mcc": Measure(attrgetter("mcc"), lowest=-1),
}


def bill(false_alarm: float, miss: float, prevalence: float | None = None) -> Measure:
    """The bill for each case: at the cases' own prevalence, or at one that is known."""
    return priced({FP: false_alarm, FN: miss}, prevalence)


def priced(prices: dict[int, float], prevalence: float | None) -> Measure:
    """The mean price of a case, given the price of some of the cells."""
    real = math.nan if prevalence is None else inputs.number(prevalence, "prevalence", 0, 1)

    def mean_price(c: Confusion) -> float:
        if prevalence is None:
            mix = [share(cell, c.total) for cell in (c.tp, c.fp, c.fn, c.tn)]
        else:
            caught, false_alarms = real * c.recall, (1 - real) * c.fpr
            mix = [caught, false_alarms, real - caught, 1 - real - false_alarms]
        return sum(price * mix[cell] for cell, price in prices.items())

    return Measure(mean_price, min(0, *prices.values()), max(0, *prices.values()))
