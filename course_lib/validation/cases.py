"""The columns that each kind of metric takes, checked together."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.validation import inputs, suspicions
from course_lib.validation.inputs import Array, Flags

MOST_CLASSES = 2_000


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


def scored_cases(
    actual: ArrayLike,
    scores: ArrayLike,
    positive: object,
    allow_unscored: bool,
    name: str = "scores",
) -> tuple[Flags, Array]:
    """Which cases are real, and the score of each."""
    labels, values = inputs.paired(actual, scores, name)
    real, values = inputs.real_cases(labels, positive), inputs.numeric(values, name)
    inputs.require_finite(values, allow_unscored, name)
    return real, values


def forecast_cases(
    actual: ArrayLike, values: ArrayLike, positive: object, counts: ArrayLike | None
) -> tuple[Flags, Array, Array | None]:
    """Which cases are real, their probabilities, and their counts. A count of 0 is dropped."""
    labels, chance = inputs.paired(actual, values, "probabilities")
    chance = inputs.numeric(chance, "probabilities").astype(float)
    outside = ~((chance >= 0) & (chance <= 1))
    if outside.any():
        index = outside.argmax()
        raise ValueError(
            f"probabilities holds {chance[index]} at index {index}. "
            "Pass numbers from 0 to 1, not percentages or raw scores."
        )
    real, cases = inputs.real_cases(labels, positive), inputs.row_counts(counts, labels)
    if np.ptp(chance) == 1 and np.isin(chance, (0, 1)).all():
        suspicions.warn_of_predictions("probabilities")
    if cases is None:
        return real, chance, None
    return real[cases > 0], chance[cases > 0], cases[cases > 0]


def classified_cases(
    actual: ArrayLike, predicted: ArrayLike, labels: ArrayLike | None
) -> tuple[tuple[Any, ...], Array, Array]:
    """The classes in order, and for each case the number of its real and its predicted class."""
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
    return tuple(order), np.array(rows), np.array(columns)


def chosen_classes(labels: tuple[Any, ...], over: ArrayLike | None) -> list[Any]:
    """The classes to average over: all of them, unless `over` names some."""
    chosen = list(labels) if over is None else inputs.column(over, "over").tolist()
    if len(set(labels) & set(chosen)) < len(chosen):
        raise ValueError(
            f"over is {inputs.listed(chosen)}. Name each class once, from among "
            f"{inputs.listed(labels)}."
        )
    return chosen


def require_both_classes(subject: str, positives: int, negatives: int) -> None:
    if not positives or not negatives:
        absent = "negatives" if positives else "positives"
        raise ValueError(
            f"{subject} needs both classes, and these cases have no {absent}. "
            "Check the labels, or evaluate on more cases."
        )
