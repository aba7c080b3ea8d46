"""Step one of marking: find the learner's answer, try it, and report it as plain values.

This is all that has to run beside the learner's code, and it never sees a right answer.
"""

import io
import linecache
import math
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, fields, is_dataclass
from decimal import Decimal
from numbers import Integral, Real
from types import FrameType
from typing import Any, NotRequired, TypeAlias, TypedDict

import numpy as np

MOST_ITEMS = 1_000
MOST_CHARACTERS = 500
DEEPEST = 4
LIBRARIES = {
    "course_lib.metrics": "course_lib",
    "course_lib.uncertainty": "course_lib",
    "sklearn": "scikit-learn",
}

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"


class Probe(TypedDict):
    """What to look for. It holds no right answer."""

    name: str
    calls: NotRequired[list[Json]]  # for a function: the arguments of each call
    by_hand: NotRequired[bool]  # whether to watch for a call to a library


class Raised(TypedDict):
    """An exception, and the last line of the learner's own code that it passed through."""

    type: str
    text: str
    line: int  # 0 if it passed through none
    source: str


class Call(TypedDict, total=False):
    """One call of a function: what it printed, and its value or its error."""

    value: Json
    error: Raised
    printed: str


class Observation(TypedDict, total=False):
    """What was found: that it is `missing`, its `value`, or a function's `calls`."""

    missing: bool
    value: Json
    calls: list[Call]
    borrowed: str  # the library that did the function's work, or ""


def observe(probe: Probe, namespace: Mapping[str, object]) -> Observation:
    """Look at the answer that an exercise's `probe` names. Both probe and result are strict JSON.

    An interrupt is not caught, so that an endless loop can be stopped.

    >>> observe({"name": "recall"}, {"recall": np.float64(0.75)})
    {'value': 0.75}
    """
    if probe["name"] not in namespace:
        return {"missing": True}
    answer = namespace[probe["name"]]
    if "calls" not in probe or not callable(answer):
        return {"value": plain(answer)}

    borrowed: set[str] = set()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            module = str(frame.f_globals.get("__name__"))
            borrowed.update(name for start, name in LIBRARIES.items() if module.startswith(start))

    previous = sys.getprofile()
    sys.setprofile(watch if probe["by_hand"] else previous)
    try:
        calls = [_call(answer, restored(values), namespace) for values in probe["calls"]]
    finally:
        sys.setprofile(previous)
    return {"calls": calls, "borrowed": " and ".join(sorted(borrowed))}


def as_arguments(values: list[Any]) -> list[Any]:
    """Lists become new arrays, so that a function which alters its input spoils nothing."""
    return [np.array(value) if isinstance(value, list) else value for value in values]


def _call(function: Callable[..., Any], values: list[Any], namespace: object) -> Call:
    printed = io.StringIO()
    result: Call
    # numpy warns about 0/0 on stderr, and nbgrader fails any cell that writes there.
    with redirect_stdout(printed), redirect_stderr(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            result = {"value": plain(function(*as_arguments(values)))}
        except (Exception, SystemExit) as error:
            result = {"error": _located(error, namespace)}
    return {**result, "printed": printed.getvalue()[:MOST_CHARACTERS]}


def _located(error: BaseException, namespace: object) -> Raised:
    line, source = 0, ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            line, source = number, linecache.getline(frame.f_code.co_filename, number).strip()
    text = str(error)[:MOST_CHARACTERS]
    return {"type": type(error).__name__, "text": text, "line": line, "source": source}


def plain(value: Any, depth: int = 0) -> Json:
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
        # A Confusion is as good as a dict of its cells. A Sweep's insides would only confuse.
        if is_dataclass(value) and not any(field.name[0] == "_" for field in fields(value)):
            value = {field.name: getattr(value, field.name) for field in fields(value)}
        column = isinstance(value, list | tuple | set | frozenset | range | np.ndarray)
        if (column or kind == "Series" or isinstance(value, Mapping)) and len(value) <= MOST_ITEMS:
            if isinstance(value, Mapping):
                return {str(key): plain(item, depth + 1) for key, item in value.items()}
            items: list[Json] = [plain(item, depth + 1) for item in value]
            # Only the judge knows whether a namedtuple or a Series stands for a list or a dict.
            index = getattr(value, "index", ()) if kind == "Series" else ()
            labels = list(getattr(value, "_fields", index))
            if labels and all(isinstance(label, str) for label in labels):
                return {"$": [plain(labels), items]}
            return items
        if column:
            kind = f"very long {kind}"
    return {"$": kind}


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


def restored(value: Any) -> Any:
    """Undo `plain`, as far as it can be undone."""
    if isinstance(value, list):
        return [restored(item) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) != ["$"]:
        return {key: restored(item) for key, item in value.items()}
    match value["$"]:
        case [list(labels), list(items)] if len(labels) == len(items):
            return Labelled([str(label) for label in labels], restored(items))
    word = str(value["$"])
    if word in ("nan", "inf", "-inf"):
        return float(word)
    return ... if word == "..." else Other(word)
