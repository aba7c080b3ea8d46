"""The four cells of a yes-or-no decision, and every metric that is made from them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.display import ShownAsTables, Table
from course_lib.validation import inputs
from course_lib.validation.inputs import Array, Flags


def share(part: float, whole: float) -> float:
    """`part` out of `whole`. None out of none is undefined, which Python spells nan."""
    return part / whole if whole else math.nan


@dataclass(frozen=True, kw_only=True, repr=False)
class Confusion(ShownAsTables):
    """A confusion matrix. The cells are given by name, as no two books agree on their order.

    >>> c = Confusion(tp=4, fp=2, fn=1, tn=3)
    >>> c.recall, c.npv, c.cost(false_alarm=1, miss=5)
    (0.8, 0.75, 7)
    """

    tp: int  # real, and flagged: a catch
    fp: int  # not real, but flagged: a false alarm
    fn: int  # real, but not flagged: a miss
    tn: int  # not real, and not flagged

    def __post_init__(self) -> None:
        for cell in ("tp", "fp", "fn", "tn"):
            value = getattr(self, cell)
            if type(value) is not int or value < 0:
                object.__setattr__(self, cell, inputs.count(value, cell))

    @property
    def flagged(self) -> int:
        return self.tp + self.fp

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def negatives(self) -> int:
        return self.fp + self.tn

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    @property
    def accuracy(self) -> float:
        """Of all the decisions, the share that were right."""
        return share(self.tp + self.tn, self.total)

    @property
    def precision(self) -> float:
        """Of the flags raised, the share that were real."""
        return share(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float:
        """Of the real cases, the share that were flagged."""
        return share(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> float:
        """Of the negative cases, the share that were left alone."""
        return share(self.tn, self.tn + self.fp)

    @property
    def fpr(self) -> float:
        """Of the negative cases, the share that were flagged."""
        return share(self.fp, self.tn + self.fp)

    @property
    def npv(self) -> float:
        """Of the cases left alone, the share that were really negative."""
        return share(self.tn, self.tn + self.fn)

    @property
    def balanced_accuracy(self) -> float:
        """The mean of recall and specificity: the accuracy if both classes were equally common."""
        return (self.recall + self.specificity) / 2

    @property
    def kappa(self) -> float:
        """Cohen's kappa: how far accuracy gets from agreement by chance, 0, towards perfect, 1."""
        by_chance = self.flagged * self.negatives + self.positives * (self.fn + self.tn)
        return share(2 * (self.tp * self.tn - self.fp * self.fn), by_chance)

    @property
    def prevalence(self) -> float:
        """Of all the cases, the share that are real."""
        return share(self.positives, self.total)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall. From counts, it survives an empty haul."""
        return share(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def mcc(self) -> float:
        """The correlation between flag and truth, from -1 to 1. It uses all four cells."""
        totals = self.flagged * (self.fn + self.tn) * self.positives * self.negatives
        return share(self.tp * self.tn - self.fp * self.fn, math.sqrt(totals))

    def fbeta(self, beta: float) -> float:
        """F1, with each miss counted beta squared times in the denominator. That is no price."""
        weight = inputs.amount(beta, "beta") ** 2
        return share((1 + weight) * self.tp, (1 + weight) * self.tp + weight * self.fn + self.fp)

    def cost(self, *, false_alarm: float, miss: float) -> float:
        """The bill for the mistakes, given the price of one of each."""
        false_alarm, miss = inputs.amount(false_alarm, "false_alarm"), inputs.amount(miss, "miss")
        return self.fp * false_alarm + self.fn * miss

    def precision_at(self, prevalence: float) -> float:
        """The precision that this recall and FPR give where `prevalence` of the cases are real."""
        prevalence = inputs.number(prevalence, "prevalence", 0, 1)
        caught, false_alarms = prevalence * self.recall, (1 - prevalence) * self.fpr
        return share(caught, caught + false_alarms)

    def _tables(self) -> list[Table]:
        cells = [
            ["really positive", f"TP {self.tp:,}", f"FN {self.fn:,}"],
            ["really negative", f"FP {self.fp:,}", f"TN {self.tn:,}"],
        ]
        names = ["accuracy", "precision", "recall", "specificity", "FPR", "F1"]
        return [
            Table(["", "flagged", "not flagged"], cells),
            Table(["metric", "value"], [[name, getattr(self, name.lower())] for name in names]),
        ]


def tally(real: Flags, flagged: Flags, counts: Array | None) -> Confusion:
    def cases(rows: Flags) -> int:
        return int(np.count_nonzero(rows) if counts is None else counts @ rows)

    return Confusion(
        tp=cases(real & flagged),
        fp=cases(~real & flagged),
        fn=cases(real & ~flagged),
        tn=cases(~real & ~flagged),
    )


def decided_cases(
    actual: ArrayLike, predicted: ArrayLike, positive: object, against_rest: bool = False
) -> tuple[Flags, Flags]:
    """Which cases are real, and which are flagged."""
    actual, predicted = inputs.paired(actual, predicted, "predicted")
    real, called = inputs.labels_in(actual, "actual"), inputs.labels_in(predicted, "predicted")
    if {type(label) for label in called} == {bool} != {type(label) for label in real}:
        # `scores >= threshold` beside labels such as "fraud": True can only mean flagged.
        is_real = inputs.real_cases(actual, positive, against_rest)
        if positive == 0 and set(real) <= {0, 1}:
            raise ValueError(
                "With positive=0, True in predicted could mean flagged, or the label 1. If it "
                "means flagged, pass actual == 0 and no positive. If not, use .astype(int)."
            )
        return is_real, predicted.astype(bool)
    if not (isinstance(positive, float) and positive % 1):  # unless a fraction is named as a class
        inputs.refuse_scores(real, called)
    if against_rest and positive not in called and set(real).isdisjoint(called):
        raise ValueError(f"predicted holds {inputs.listed(called)}. Use the labels of actual.")
    positive = inputs.positive_label(inputs.in_order(real + called), positive, against_rest)
    return actual == positive, predicted == positive


def confusion(
    actual: ArrayLike,
    predicted: ArrayLike,
    positive: object = None,
    *,
    counts: ArrayLike | None = None,
) -> Confusion:
    """Count the four cells. Booleans, 0/1 and -1/1 need no `positive`; other labels do.

    >>> confusion(["spam", "spam", "ok"], ["spam", "ok", "ok"], "spam", counts=[9, 1, 90]).recall
    0.9
    """
    real, flagged = decided_cases(actual, predicted, positive)
    return tally(real, flagged, inputs.row_counts(counts, real))
