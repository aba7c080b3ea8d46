"""What can be measured at one threshold, in the form that an interval needs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from course_lib.metrics.binary import Confusion, share
from course_lib.validation import inputs

TP, FP, FN, TN = range(4)


class Expected(Confusion):
    """Cells that need not be whole numbers."""

    def __post_init__(self) -> None:
        pass


@dataclass(frozen=True)
class Measure:
    """A formula of the four cells that stays the same when all of them are doubled.

    >>> fbeta(2)([3, 1, 1, 5])
    0.75
    """

    formula: Callable[[Confusion], float]
    lowest: float = 0
    highest: float = 1
    part: tuple[int, ...] = ()  # for a plain share: these cells,
    whole: tuple[int, ...] = ()  # out of these

    def __call__(self, cells: Sequence[float]) -> float:
        tp, fp, fn, tn = cells
        return self.formula(Expected(tp=tp, fp=fp, fn=fn, tn=tn))  # type: ignore[arg-type]


SHARES = {
    "accuracy": ((TP, TN), (TP, FP, FN, TN)),
    "precision": ((TP,), (TP, FP)),
    "recall": ((TP,), (TP, FN)),
    "specificity": ((TN,), (FP, TN)),
    "fpr": ((FP,), (FP, TN)),
    "npv": ((TN,), (FN, TN)),
    "prevalence": ((TP, FN), (TP, FP, FN, TN)),
    "f1": ((TP,), (TP, FP, FN)),  # not that share itself, but it rises and falls with it
}
MEASURES = {name: Measure(attrgetter(name), 0, 1, *cells) for name, cells in SHARES.items()} | {
    "balanced_accuracy": Measure(attrgetter("balanced_accuracy")),
    "kappa": Measure(attrgetter("kappa"), lowest=-1),
    "mcc": Measure(attrgetter("mcc"), lowest=-1),
}


def fbeta(beta: float) -> Measure:
    return MEASURES["f1"] if beta == 1 else Measure(lambda c: c.fbeta(beta))


def precision_at(prevalence: float) -> Measure:
    return Measure(lambda c: c.precision_at(prevalence))


def bill(false_alarm: float, miss: float, prevalence: float | None = None) -> Measure:
    """The bill for each case: at the cases' own prevalence, or at one that is known."""
    return _priced({FP: false_alarm, FN: miss}, prevalence)


def saving(false_alarm: float, miss: float, over: str, prevalence: float | None = None) -> Measure:
    """How much lower the bill for each case is than that of flagging "nothing" or "everything"."""
    gains = {"nothing": {TP: miss, FP: -false_alarm}, "everything": {TN: false_alarm, FN: -miss}}
    return _priced(gains[over], prevalence)


def _priced(prices: dict[int, float], prevalence: float | None) -> Measure:
    real = math.nan if prevalence is None else inputs.number(prevalence, "prevalence", 0, 1)

    def mean_price(c: Confusion) -> float:
        if prevalence is None:
            mix = [share(cell, c.total) for cell in (c.tp, c.fp, c.fn, c.tn)]
        else:
            caught, false_alarms = real * c.recall, (1 - real) * c.fpr
            mix = [caught, false_alarms, real - caught, 1 - real - false_alarms]
        return sum(price * mix[cell] for cell, price in prices.items())

    return Measure(mean_price, min(0, *prices.values()), max(0, *prices.values()))
