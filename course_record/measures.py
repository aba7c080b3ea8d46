"""What a record measures at its threshold, beyond what the lessons do."""

from course_lib.uncertainty.measures import FN, FP, MEASURES, TN, TP, Measure, priced


def fbeta(beta: float) -> Measure:
    return MEASURES["f1"] if beta == 1 else Measure(lambda c: c.fbeta(beta))


def precision_at(prevalence: float) -> Measure:
    return Measure(lambda c: c.precision_at(prevalence))


def saving(false_alarm: float, miss: float, over: str, prevalence: float | None = None) -> Measure:
    """How much lower the bill for each case is than that of flagging "nothing" or "everything"."""
    gains = {"nothing": {TP: miss, FP: -false_alarm}, "everything": {TN: false_alarm, FN: -miss}}
    return priced(gains[over], prevalence)
