"""Any answer as strict JSON, so that it can leave a student's kernel, and back again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from course_checker.charts import chart_contents

MOST_ITEMS = 1_000
MOST_CHARACTERS = 500
DEEPEST = 4

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"


def to_json_value(value: Any, depth: int = 0) -> Json:
    """Any answer as strict JSON. What JSON cannot hold becomes `{"$": a word for it}`."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return value[:MOST_CHARACTERS]
    if value is ...:
        return {"$": "..."}
    if isinstance(value, Real | Decimal):
        if isinstance(value, Integral) and abs(int(value)) < 2**53:
            return int(value)
        try:
            number = float(value)
        except OverflowError:
            return {"$": "huge number"}
        return number if math.isfinite(number) else {"$": str(number)}
    kind = type(value).__name__
    if depth < DEEPEST and not isinstance(value, type):
        value = chart_contents(value) or value
        if is_dataclass(value) and _reads_as_a_dict(value):
            value = {field.name: getattr(value, field.name) for field in fields(value)}
        column = isinstance(value, list | tuple | set | frozenset | range | np.ndarray)
        if (column or kind == "Series" or isinstance(value, Mapping)) and len(value) <= MOST_ITEMS:
            if isinstance(value, Mapping):
                return {str(key): to_json_value(item, depth + 1) for key, item in value.items()}
            items: list[Json] = [to_json_value(item, depth + 1) for item in value]
            # Only the judge knows whether a namedtuple or a Series stands for a list or a dict.
            index = getattr(value, "index", ()) if kind == "Series" else ()
            labels = list(getattr(value, "_fields", index))
            if labels and all(isinstance(label, str) for label in labels):
                return {"$": [to_json_value(labels), items]}
            return items
        if column:
            kind = f"very long {kind}"
    return {"$": kind}


def _reads_as_a_dict(instance: Any) -> bool:
    """Not if a field is private, or is a dataclass that is no value and equals only itself."""
    parts = {field.name: getattr(instance, field.name) for field in fields(instance)}
    return not any(
        name.startswith("_") or (is_dataclass(part) and type(part).__eq__ is object.__eq__)
        for name, part in parts.items()
    )


@dataclass(frozen=True, repr=False)
class Other:
    """Stands for an answer that is no kind of plain value, such as a function."""

    kind: str

    def __repr__(self) -> str:
        return f"<{self.kind}>"


class Labelled(list[Any]):
    """A list whose items also have names."""

    def __init__(self, labels: list[str], items: list[Any]) -> None:
        super().__init__(items)
        self.labels = labels


def from_json_value(value: Any) -> Any:
    """Undo `to_json_value`, as far as it can be undone."""
    if isinstance(value, list):
        return [from_json_value(item) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) != ["$"]:
        return {key: from_json_value(item) for key, item in value.items()}
    match value["$"]:
        case [list(labels), list(items)] if len(labels) == len(items):
            return Labelled([str(label) for label in labels], from_json_value(items))
    word = str(value["$"])
    if word in ("nan", "inf", "-inf"):
        return float(word)
    return ... if word == "..." else Other(word)


def as_observed(value: Any) -> Any:
    """A value as the judge would get it: Python's own numbers, texts, lists and dicts."""
    return from_json_value(to_json_value(value))
