"""Several classes: each one against the rest, and three ways to average them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.display import ShownAsTables, Table
from course_lib.metrics import false_classes
from course_lib.metrics.binary import Confusion, share
from course_lib.validation import inputs, suspicions

AVERAGES = ("macro", "weighted", "micro")
MOST_CLASSES = 2_000
MOST_SHOWN = 20  # with more classes, nobody could read the matrix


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

    @property
    def kappa(self) -> float:
        """Cohen's kappa: how far accuracy gets from agreement by chance, 0, towards perfect, 1."""
        total = int(self.matrix.sum())
        by_chance = sum(c.positives * c.flagged for c in self.per_class.values())
        return share(total * int(self.matrix.trace()) - by_chance, total**2 - by_chance)

    def precision(self, average: str, over: ArrayLike | None = None) -> float:
        return self._average("precision", average, over)

    def recall(self, average: str, over: ArrayLike | None = None) -> float:
        return self._average("recall", average, over)

    def f1(self, average: str, over: ArrayLike | None = None) -> float:
        """Macro F1 is the mean of the classes' F1, not the F1 of mean precision and recall.

        `over` names the classes to average. Mix-ups with the others still count against them.
        """
        return self._average("f1", average, over)

    def _average(self, metric: str, average: str, over: ArrayLike | None) -> float:
        if average not in AVERAGES:
            raise ValueError(f"average is {average!r}. Choose one of {inputs.listed(AVERAGES)}.")
        chosen = self.labels if over is None else inputs.column(over, "over").tolist()
        if len(self.per_class.keys() & set(chosen)) < len(chosen):
            raise ValueError(
                f"over is {inputs.listed(chosen)}. Name each class once, from among "
                f"{inputs.listed(self.labels)}."
            )
        classes = [self.per_class[label] for label in chosen]
        if average == "micro":  # pool the counts, then divide once
            cells = ("tp", "fp", "fn", "tn")
            classes = [Confusion(**{x: sum(getattr(c, x) for c in classes) for x in cells})]
        values = np.nan_to_num([getattr(c, metric) for c in classes])  # undefined counts as 0
        votes = [c.positives if average == "weighted" else 1 for c in classes]
        return float(np.average(values, weights=votes)) if any(votes) else 0.0

    def _tables(self) -> list[Table]:
        classes, notes = list(self.per_class.items()), []
        if any(math.isnan(c.precision + c.recall) for _, c in classes):
            notes.append("An undefined value counts as 0 in the averages.")
        if len(classes) > MOST_SHOWN:
            notes.append(f"These 10 of the {len(classes):,} classes have the lowest F1.")
            notes.append("The rest are in .per_class and .matrix.")
            classes = sorted(classes, key=lambda item: np.nan_to_num(item[1].f1, nan=2))[:10]
            mix_ups = self._commonest_mix_ups()
        else:
            matrix = [[label, *row] for label, row in zip(self.labels, self.matrix, strict=True)]
            mix_ups = Table(["really \\ predicted", *self.labels], matrix)
        rows = [[label, c.precision, c.recall, c.f1, c.positives] for label, c in classes]
        rows += [
            [f"{a} average", self.precision(a), self.recall(a), self.f1(a), self.matrix.sum()]
            for a in AVERAGES
        ]
        return [mix_ups, Table(["", "precision", "recall", "F1", "cases"], rows, " ".join(notes))]

    def _commonest_mix_ups(self) -> Table:
        real, called = np.nonzero(self.matrix - np.diag(self.matrix.diagonal()))
        cases = self.matrix[real, called]
        rows = [
            [self.labels[real[i]], str(self.labels[called[i]]), cases[i]]
            for i in np.argsort(-cases, kind="stable")[:10]
        ]
        return Table(["really", "predicted", "cases"], rows, "The commonest mix-ups.")


def multiclass(
    actual: ArrayLike,
    predicted: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    counts: ArrayLike | None = None,
) -> Multiclass:
    """Count every kind of mix-up. `labels` sets the order of the classes, sorted by default.

    >>> m = multiclass(["bug", "bill", "other", "other"], ["bug", "other", "other", "other"])
    >>> m.accuracy, m.recall("micro", over=["bug", "bill"])
    (0.75, 0.5)
    """
    actual, predicted = inputs.paired(actual, predicted, "predicted")
    real, called = inputs.labels_in(actual, "actual"), inputs.labels_in(predicted, "predicted")
    found = inputs.in_order(real + called)
    if labels is None:
        inputs.refuse_scores(real, called)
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
        raise ValueError(
            f"labels must list each class once. The data has {inputs.listed(found)}. "
            "To average only some of the classes, use over=."
        )
    rows, columns = ([place[label] for label in side.tolist()] for side in (actual, predicted))
    matrix, cases = np.zeros((len(order),) * 2, dtype=np.int64), inputs.row_counts(counts, actual)
    np.add.at(matrix, (rows, columns), 1 if cases is None else cases)
    result = Multiclass(tuple(order), matrix)
    if labels is None and (doubt := next(false_classes.doubts(result.per_class), None)):
        suspicions.warn(doubt)
    return result
