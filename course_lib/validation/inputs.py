"""Turn whatever the caller passed into clean arrays, or say what is wrong with it."""

import math
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_checker.wording import first_few
from course_lib.validation import suspicions

Flags = NDArray[np.bool_]
Array = NDArray[Any]

MOST_CASES = 2**53  # beyond which a float cannot count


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
            f"{name} has shape {array.shape}, but needs one value a case. {_advice(array, name)}"
        )
    if array.size == 0:
        raise ValueError(f"{name} is empty. Pass at least one case.")
    return array


def _advice(table: Array, name: str) -> str:
    if table.ndim > 2 or len(table) == 1:
        return "If every entry is a case, flatten it with .ravel()."
    if name in ("actual", "predicted"):
        return (
            f"If it has a column for each of {table.shape[1]} classes, take each row's class with "
            "classes[table.argmax(axis=1)]. If a case can have several, judge a column at a time."
        )
    if name in ("counts", "cluster", "by", "labels", "over"):
        return "Pass one column."
    if table.shape[1] == 2:
        return "If it has a column for each class, pass the positive one's, usually [:, 1]."
    return (
        f"If it has a column for each of {table.shape[1]} classes, judge one class against the "
        "rest, with actual == classes[k] and the column [:, k]."
    )


def paired(actual: ArrayLike, other: ArrayLike, name: str) -> tuple[Array, Array]:
    """The truth and a second column of the same length."""
    left, right = column(actual, "actual"), column(other, name)
    if len(left) != len(right):
        raise ValueError(
            f"actual has {len(left)} values but {name} has {len(right)}. "
            "They are paired by position, so pass one of each for every case."
        )
    suspicions.check_row_order(actual, other, name)
    return left, right


def row_counts(counts: ArrayLike | None, actual: Array) -> Array | None:
    """How many cases each row stands for."""
    if counts is None:
        return None
    values = numeric(paired(actual, counts, "counts")[1], "counts")
    if (bad := ~np.isfinite(values) | (values < 0) | (values != np.floor(values))).any():
        raise ValueError(
            f"counts holds {values[bad.argmax()]} at index {bad.argmax()}. Pass the number of "
            "cases that each row stands for: a whole number, 0 or more, and not a weight."
        )
    if not 0 < (total := values.sum(dtype=float)) < MOST_CASES:
        raise ValueError(f"counts add up to {total:,.0f}. Pass from 1 to {MOST_CASES:,} cases.")
    return values.astype(np.int64)


def cluster_numbers(cluster: ArrayLike | None, actual: Array) -> Array | None:
    """The cluster of each row, numbered from 0."""
    if cluster is None:
        return None
    names, numbers = numbered(paired(actual, cluster, "cluster")[1], "cluster")
    if len(names) < 2:
        raise ValueError(
            f"Every row is in the cluster {names[0]!r}, so there is nothing to compare it with. "
            "Pass a column that tells the patients, customers or sites apart."
        )
    return numbers


def numbered(array: Array, name: str) -> tuple[list[Any], Array]:
    """The distinct labels, in no promised order, and the place of each row's label among them."""
    if array.dtype.kind in "biuf":
        labels, places = np.unique(array, return_inverse=True)
        return _distinct(labels.tolist(), array, name), places
    values = array.tolist()
    place = {label: i for i, label in enumerate(_distinct(values, array, name))}
    return list(place), np.fromiter(map(place.__getitem__, values), np.intp, len(values))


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
    values = array if array.dtype == object else np.unique(array)
    return in_order(_distinct(values.tolist(), array, name))


def _distinct(values: list[Any], array: Array, name: str) -> list[Any]:
    try:
        found = dict.fromkeys(values)
    except TypeError:
        odd = next((value for value in values if not isinstance(value, Hashable)), values[0])
        raise ValueError(
            f"{name} holds a {type(odd).__name__} for a case. Take the one label out of each."
        ) from None
    if any(map(is_missing, found)):
        index = next(i for i, label in enumerate(array.tolist()) if is_missing(label))
        raise ValueError(f"{name} has no label at index {index}. Fill it in, or drop that case.")
    return [label.item() if isinstance(label, np.generic) else label for label in found]


def in_order(labels: Iterable[Any]) -> list[Any]:
    """Distinct labels: numbers by size, then the rest alphabetically."""
    return sorted(set(labels), key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))


def listed(labels: Sequence[Any]) -> str:
    return first_few(labels, 6, repr)


def refuse_scores(real: Sequence[Any], called: Sequence[Any] = ()) -> None:
    """Fractions are scores, unless truth and prediction share one, as ratings in half stars do."""
    in_real, in_called = suspicions.fractions_in(real), suspicions.fractions_in(called)
    if in_real and in_real.isdisjoint(in_called):
        raise ValueError(
            f"actual holds {listed(real)}, which look like scores. Pass the true classes first, "
            "and the model's output second."
        )
    if in_called and not in_real:
        raise ValueError(
            f"predicted holds {listed(called)}, which look like scores. To get classes, apply a "
            "threshold, as in scores >= 0.5. To try every threshold, use sweep()."
        )


def positive_label(labels: Sequence[Any], positive: object, against_rest: bool = False) -> object:
    """The label that counts as positive. It is never guessed from the alphabet."""
    for label in filter(suspicions.spells_a_gap, labels):
        if not isinstance(positive, str) or label != positive:
            raise ValueError(
                f"{label!r} looks like a missing label. Fill it in, or drop those cases. If it "
                "really is a class, pass True and False: actual == the positive label."
            )
    if len(labels) > 2 and not against_rest:
        raise ValueError(
            f"Found {len(labels)} labels ({listed(labels)}), but a yes-or-no question has two. "
            "Mend any that are misspelt; apply a threshold to any that are scores; "
            "or, for several classes, use multiclass(), or against_rest=True in a record."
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
    # A batch may hold negatives alone, but a near miss is a typing mistake.
    near_miss = str(positive).strip().casefold() == str(labels[0]).strip().casefold()
    other_kind = isinstance(positive, str) != isinstance(labels[0], str)
    if positive not in labels and (len(labels) > 1 or near_miss or other_kind):
        raise ValueError(
            f"positive={positive!r} is not among the labels found: {listed(labels)}. "
            "Spell it as the data does."
        )
    return positive


def real_cases(actual: Array, positive: object, against_rest: bool = False) -> Flags:
    """True for each case that is really positive."""
    labels = labels_in(actual, "actual")
    if positive is None or len(labels) > 2:
        refuse_scores(labels)
    return np.asarray(actual == positive_label(labels, positive, against_rest))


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


def fraction(value: object, name: str) -> Fraction:
    """An `amount`, exactly as it was typed: 0.1 is one tenth, which no float is."""
    return Fraction(str(amount(value, name)))


def prices(false_alarm: float | None, miss: float | None) -> tuple[float, float] | None:
    if false_alarm is None and miss is None:
        return None
    if false_alarm is None or miss is None:
        raise ValueError("Only one mistake has a price. Give both: a false alarm and a miss.")
    return amount(false_alarm, "false_alarm"), amount(miss, "miss")


def count(value: object, name: str, low: int = 0) -> int:
    if number(value, name, low) % 1 != 0:
        raise ValueError(f"{name} is {value!r}. It is a count, so pass a whole number.")
    return int(number(value, name))


def threshold_as(dtype: np.dtype, threshold: float) -> Array | None:
    """The threshold in the scores' own dtype, or None if no number of that dtype is as high."""
    threshold = number(threshold, "threshold")
    if dtype.kind != "f":
        limits = np.iinfo(dtype)
        if threshold > limits.max:
            return None
        threshold = math.ceil(max(threshold, limits.min))
    with np.errstate(over="ignore"):  # too big for float32 is as good as infinite
        return np.array(threshold, dtype=dtype)


def able_to_hold_infinity(rising: Array) -> Array:
    """The same scores as floats, or as Python's integers where a float would round them."""
    if rising.dtype.kind == "f":
        return rising
    largest = max(abs(int(rising[0])), abs(int(rising[-1])))
    return rising.astype(float if largest <= 2**53 else object)
