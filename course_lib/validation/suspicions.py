"""Signs that a column is not what it is taken for. What is only a suspicion gets a warning."""

import inspect
import warnings
from collections.abc import Sequence
from itertools import takewhile
from numbers import Real
from traceback import walk_stack

import numpy as np

# How spreadsheets, databases and `astype(str)` spell a gap. "none" is too often a real class.
GAPS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"}


class InputWarning(UserWarning):
    """The result is right for the input, but the input may not be what you meant."""


class HardPredictionsWarning(InputWarning):
    """The scores are probably decisions, and not scores."""


def warn(message: str, kind: type[Warning] = InputWarning) -> None:
    """Warn at the caller's own line, however deep in the library the cause was seen."""
    modules = (
        frame.f_globals.get("__name__", "") for frame, _ in walk_stack(inspect.currentframe())
    )
    ours = list(
        takewhile(lambda module: module.startswith(("course_lib.", "course_record.")), modules)
    )
    warnings.warn(message, kind, stacklevel=len(ours) + 1)


def are_class_codes(*sorted_scores: np.ndarray) -> bool:
    """Whether the scores are the usual codes for two classes: 0 and 1, -1 and 1, or 1 and 2."""
    classes = [scores for scores in sorted_scores if len(scores)]
    ends = {scores[end].item() for scores in classes for end in (0, -1)}
    if not ends or not (ends <= {0, 1} or ends in ({-1, 1}, {1, 2})):
        return False
    return all(np.isin(scores, list(ends)).all() for scores in classes)


def warn_of_predictions(name: str) -> None:
    warn(
        f"These {name} hold only class labels, so they look like predictions. "
        "Use predict_proba(X)[:, 1], not predict(X).",
        HardPredictionsWarning,
    )


def check_row_order(actual: object, other: object, name: str) -> None:
    """Two pandas columns with the same rows in another order were probably meant to be joined."""
    left, right = (getattr(column, "index", None) for column in (actual, other))
    if left is None or right is None or not (hasattr(left, "isin") and hasattr(right, "isin")):
        return
    if not left.equals(right) and left.nlevels == right.nlevels and left.isin(right).all():
        warn(
            f"actual and {name} have the same index in a different order, and are paired by "
            "position. To pair them by index, use .reindex(actual.index). If position is right, "
            "use .to_numpy()."
        )


def spells_a_gap(label: object) -> bool:
    return isinstance(label, str) and label.strip().casefold() in GAPS


def fractions_in(labels: Sequence[object]) -> set[object]:
    """The labels that are not whole numbers, as scores seldom are."""
    return {x for x in labels if isinstance(x, Real) and not float(x).is_integer()}
