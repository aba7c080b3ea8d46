"""Step one of marking: find the learner's answer, try it, and report it as plain values.

This is all that has to run beside the learner's code, and it never sees a right answer.
"""

import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, NotRequired, TypedDict

import numpy as np

from course_checker.by_hand import library_of
from course_checker.json_values import MOST_CHARACTERS, Json, from_json_value, to_json_value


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
        return {"value": to_json_value(answer)}

    borrowed: set[str] = set()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and (library := library_of(str(frame.f_globals.get("__name__")))):
            borrowed.add(library)

    previous = sys.getprofile()
    sys.setprofile(watch if probe["by_hand"] else previous)
    try:
        calls = [_call(answer, from_json_value(values), namespace) for values in probe["calls"]]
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
            result = {"value": to_json_value(function(*as_arguments(values)))}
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
