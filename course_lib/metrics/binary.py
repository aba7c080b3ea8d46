"""The four cells of a yes-or-no decision, and every metric that is made from them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import inputs
from course_lib.metrics.table import ShownAsTables, Table


def share(part: float, whole: float) -> float:
    """`part` out of `whole`. None out of none is undefined, which Python spells nan."""
    return part / whole if whole else math.nan


@dataclass(frozen=True, kw_only=True, repr=False)
class Confusion(ShownAsTables):
    """A confusion matrix. The cells are given by name, as no two books agree on their order."""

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
        """F1, with a miss weighing beta squared times as much as a false alarm."""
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


def confusion(actual: ArrayLike, predicted: ArrayLike, positive: object = None) -> Confusion:
    """Count the four cells. Booleans, 0/1 and -1/1 need no `positive`; other labels do."""
    actual, predicted = inputs.paired(actual, predicted, "predicted")
    labels = inputs.labels_in(actual, "actual")
    if predicted.dtype == bool and not set(labels) <= {0, 1}:
        # `scores >= threshold` beside labels such as "fraud": True can only mean flagged.
        real, flagged = inputs.real_cases(actual, positive), predicted
    else:
        labels = inputs.in_order(labels + inputs.labels_in(predicted, "predicted"))
        positive = inputs.positive_label(labels, positive)
        real, flagged = actual == positive, predicted == positive
    return Confusion(
        tp=int(np.sum(real & flagged)),
        fp=int(np.sum(~real & flagged)),
        fn=int(np.sum(real & ~flagged)),
        tn=int(np.sum(~real & ~flagged)),
    )
