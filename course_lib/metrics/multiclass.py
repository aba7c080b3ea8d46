"""Several classes: each one against the rest, and three ways to average them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.metrics import inputs
from course_lib.metrics.binary import Confusion
from course_lib.metrics.table import ShownAsTables, Table

AVERAGES = ("macro", "weighted", "micro")
MOST_CLASSES = 2_000


@dataclass(frozen=True, eq=False, repr=False)
class Multiclass(ShownAsTables):
    """`matrix[i, j]` counts the cases that are really `labels[i]` and were called `labels[j]`."""

    labels: tuple[Any, ...]
    matrix: inputs.Array

    @cached_property
    def per_class(self) -> dict[Any, Confusion]:
        """Each class in turn as the positive one, with all the others as negative."""
        right, real, called = self.matrix.diagonal(), self.matrix.sum(1), self.matrix.sum(0)
        fp, fn = called - right, real - right
        tn = self.matrix.sum() - right - fp - fn
        return {
            label: Confusion(tp=right[i], fp=fp[i], fn=fn[i], tn=tn[i])
            for i, label in enumerate(self.labels)
        }

    @property
    def accuracy(self) -> float:
        return float(self.matrix.trace() / self.matrix.sum())

    def precision(self, average: str) -> float:
        return self._average("precision", average)

    def recall(self, average: str) -> float:
        return self._average("recall", average)

    def f1(self, average: str) -> float:
        """Macro F1 is the mean of the classes' F1, not the F1 of mean precision and recall."""
        return self._average("f1", average)

    def _average(self, metric: str, average: str) -> float:
        if average not in AVERAGES:
            raise ValueError(f"average is {average!r}. Choose one of {inputs.listed(AVERAGES)}.")
        classes = self.per_class.values()
        if average == "micro":  # pool the counts, then divide once
            cells = ("tp", "fp", "fn", "tn")
            pooled = Confusion(**{cell: sum(getattr(c, cell) for c in classes) for cell in cells})
            return getattr(pooled, metric)
        values = np.nan_to_num([getattr(c, metric) for c in classes])  # undefined counts as 0
        votes = [c.positives if average == "weighted" else 1 for c in classes]
        return float(np.average(values, weights=votes))

    def _tables(self) -> list[Table]:
        classes = self.per_class.items()
        header = ["really \\ predicted", *self.labels]
        matrix = [[label, *row] for label, row in zip(self.labels, self.matrix, strict=True)]
        rows = [[label, c.precision, c.recall, c.f1, c.positives] for label, c in classes]
        rows += [
            [f"{a} average", self.precision(a), self.recall(a), self.f1(a), self.matrix.sum()]
            for a in AVERAGES
        ]
        undefined = any(math.isnan(c.precision + c.recall) for _, c in classes)
        note = "An undefined value counts as 0 in the averages." if undefined else ""
        return [
            Table(header, matrix),
            Table(["", "precision", "recall", "F1", "cases"], rows, note),
        ]


def multiclass(actual: ArrayLike, predicted: ArrayLike, labels: Any = None) -> Multiclass:
    """Count every kind of mix-up. `labels` sets the order of the classes, sorted by default."""
    actual, predicted = inputs.paired(actual, predicted, "predicted")
    real, called = inputs.labels_in(actual, "actual"), inputs.labels_in(predicted, "predicted")
    found = inputs.in_order(real + called)
    if len(found) > MOST_CLASSES:
        raise ValueError(
            f"Found {len(found):,} labels, and the limit is {MOST_CLASSES:,}. "
            "Pass classes, not scores or ids."
        )
    if len({isinstance(label, str) for label in found}) > 1:
        raise ValueError(
            f"The labels mix text with other values: actual has {inputs.listed(real)} and "
            f"predicted has {inputs.listed(called)}. Spell the classes one way."
        )
    order = found if labels is None else inputs.column(labels, "labels").tolist()
    place = {label: i for i, label in enumerate(order)}
    if len(place) < len(order) or not place.keys() >= set(found):
        raise ValueError(f"labels must list each class once. The data has {inputs.listed(found)}.")
    rows, columns = ([place[label] for label in side.tolist()] for side in (actual, predicted))
    matrix = np.zeros((len(order), len(order)), dtype=np.int64)
    np.add.at(matrix, (rows, columns), 1)
    return Multiclass(tuple(order), matrix)
