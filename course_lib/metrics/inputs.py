"""Turn whatever the caller passed into clean arrays, or say what is wrong with it."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Flags = NDArray[np.bool_]
Array = NDArray[Any]


def column(values: ArrayLike, name: str) -> Array:
    """One value for each case, as a flat array."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), np.array(None), values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths. Pass one value a case.") from None
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        array = np.asarray(values, dtype=object)  # or numpy spells a NaN among words as "nan"
    if array.ndim == 0:
        raise ValueError(
            f"{name} is a single {type(values).__name__}. Pass a list, an array or a column."
        )
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim > 1:
        raise ValueError(
            f"{name} has shape {array.shape}, but needs one value a case. If it has a column "
            "for each class, pass the positive class's column, usually [:, 1]."
        )
    if array.size == 0:
        raise ValueError(f"{name} is empty. Pass at least one case.")
    return array


def paired(actual: ArrayLike, other: ArrayLike, name: str) -> tuple[Array, Array]:
    """The truth and a second column of the same length."""
    left, right = column(actual, "actual"), column(other, name)
    if len(left) != len(right):
        raise ValueError(
            f"actual has {len(left)} values but {name} has {len(right)}. "
            "They are paired by position, so pass one of each for every case."
        )
    return left, right


def is_missing(value: object) -> bool:
    """None, NaN, pandas' NA, or blank text."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def labels_in(array: Array, name: str) -> list[Any]:
    """The distinct labels, as Python values."""
    if array.dtype.kind in "biu":  # the common case needs no sorting
        low, high = array.min().item(), array.max().item()
        if high - low <= 1:
            return sorted({low, high})
    found = dict.fromkeys(array.tolist()) if array.dtype == object else np.unique(array).tolist()
    if any(map(is_missing, found)):
        index = next(i for i, label in enumerate(array.tolist()) if is_missing(label))
        raise ValueError(f"{name} has no label at index {index}. Fill it in, or drop that case.")
    return in_order(label.item() if isinstance(label, np.generic) else label for label in found)


def in_order(labels: Iterable[Any]) -> list[Any]:
    """Distinct labels: numbers by size, then the rest alphabetically."""
    return sorted(set(labels), key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))


def listed(labels: Sequence[Any]) -> str:
    more = f" and {len(labels) - 6} more" if len(labels) > 6 else ""
    return ", ".join(map(repr, labels[:6])) + more


def positive_label(labels: Sequence[Any], positive: object) -> object:
    """The label that counts as positive. It is never guessed from the alphabet."""
    if len(labels) > 2:
        raise ValueError(
            f"Found {len(labels)} labels ({listed(labels)}), but a yes-or-no question has two. "
            "Mend any that are misspelt; apply a threshold to any that are scores; "
            "or, for several classes, use multiclass()."
        )
    if positive is None:
        if set(labels) <= {0, 1} or set(labels) <= {-1, 1}:
            return 1
        raise ValueError(
            f"Found the labels {listed(labels)}. Which one is positive, the class you are "
            "trying to detect? Name it with positive=."
        )
    if isinstance(positive, list | tuple | set | np.ndarray):
        raise ValueError(f"positive is {positive!r}. Pass one label of {listed(labels)}.")
    # A batch may hold negatives alone, but a near miss is a slip of the keyboard.
    near_miss = str(positive).strip().casefold() == str(labels[0]).strip().casefold()
    other_kind = isinstance(positive, str) != isinstance(labels[0], str)
    if positive not in labels and (len(labels) == 2 or near_miss or other_kind):
        raise ValueError(
            f"positive={positive!r} is not among the labels found: {listed(labels)}. "
            "Spell it as the data does."
        )
    return positive


def real_cases(actual: Array, positive: object) -> Flags:
    """True for each case that is really positive."""
    return np.asarray(actual == positive_label(labels_in(actual, "actual"), positive))


def numeric(scores: Array, name: str = "scores") -> Array:
    """Scores as numbers, in their own dtype where they have one. A missing score is NaN."""
    if scores.dtype.kind in "fiu":
        return scores
    if scores.dtype.kind == "b":
        return scores.astype(np.int8)
    values = scores.tolist() if scores.dtype == object else list(scores)
    for index, value in enumerate(values):
        if is_missing(value):
            values[index] = math.nan
        elif not isinstance(value, Real | Decimal | np.bool_):
            raise ValueError(
                f"{name} holds {value!r} at index {index}, which is not a number. "
                "Convert the column to numbers first."
            )
    return np.array(values, dtype=float)


def require_finite(scores: Array, allow_unscored: bool, name: str = "scores") -> None:
    bad = np.isinf(scores) if allow_unscored else ~np.isfinite(scores)
    if not bad.any():
        return
    index = int(bad.argmax())
    if np.isinf(scores[index]):
        raise ValueError(f"{name} is infinite at index {index}. Replace it with a finite score.")
    raise ValueError(
        f"{name} is NaN (missing) at index {index}. Score that case, or pass "
        "allow_unscored=True to count it as never flagged."
    )


def scored_cases(
    actual: ArrayLike, scores: ArrayLike, positive: object, allow_unscored: bool
) -> tuple[Flags, Array]:
    """Which cases are real, and the score of each."""
    labels, values = paired(actual, scores, "scores")
    real, values = real_cases(labels, positive), numeric(values)
    require_finite(values, allow_unscored)
    return real, values


def number(value: object, name: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """A single number between `low` and `high`, as a Python int or float."""
    plain: Any = value.item() if isinstance(value, np.generic) else value
    if not isinstance(plain, Real | Decimal) or plain != plain:
        raise ValueError(f"{name} is {value!r}. Pass a number.")
    if not low <= float(plain) <= high:
        limits = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(f"{name} is {value!r}. Pass a number {limits}.")
    return plain if isinstance(plain, int) else float(plain)


def amount(value: object, name: str) -> Any:
    """A price or a weight: finite, and not negative."""
    if number(value, name, low=0) == math.inf:
        raise ValueError(f"{name} is infinite. Pass a finite number.")
    return number(value, name)


def count(value: object, name: str, low: int = 0) -> int:
    if number(value, name, low) % 1 != 0:
        raise ValueError(f"{name} is {value!r}. It is a count, so pass a whole number.")
    return int(number(value, name))
