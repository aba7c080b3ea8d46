"""Whether an answer has the right form, and what to tell a learner when it has not."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from course_checker.agreement import is_number, is_share, same
from course_checker.json_values import Labelled
from course_checker.wording import quoted, written


def is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, kind) for item in value)


def is_blank(value: object) -> bool:
    """Still the `...` that the notebook came with."""
    if isinstance(value, dict | list) and value:
        return all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return value is ... or value is None


def shape_of(value: Any) -> Any:
    """`float` for any number, `str`, `[shape]` for a list, or a dict of shapes."""
    if isinstance(value, Mapping):
        return {key: shape_of(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [shape_of(value[0]) if value else float]
    return str if isinstance(value, str) else float


def misfit(value: Any, shape: Any, where: str) -> str:
    """Why `value` does not have this shape, or "" if it has. `where` is how to refer to it."""
    if value is ...:
        return f"`{where}` is still `...`. Fill that in too."
    if isinstance(shape, dict):
        if not isinstance(value, dict) or set(value) != set(shape):
            wanted = "{" + ", ".join(f'"{key}": ...' for key in shape) + "}"
            return f"`{where}` is {quoted(value)}. It needs exactly these keys: `{wanted}`."
        faults = (misfit(value[key], shape[key], f'{where}["{key}"]') for key in shape)
        return next(filter(None, faults), "")
    if isinstance(shape, list):
        if not isinstance(value, list):
            return f"`{where}` is {quoted(value)}. It needs to be a list, in square brackets."
        faults = (
            "" if isinstance(item, bool) else misfit(item, shape[0], f"{where}[{index}]")
            for index, item in enumerate(value)
        )
        return next(filter(None, faults), "")
    if shape is str:
        if isinstance(value, str):
            return ""
        return f"`{where}` is {quoted(value)}. It needs to be text, in quotation marks."
    if is_number(value):
        return ""
    return f"`{where}` is {quoted(value)}. {_how_to_write_a_number(value)}"


def _how_to_write_a_number(value: Any) -> str:
    if isinstance(value, str):
        if value.strip().casefold() in ("undefined", "nan"):
            return 'Python spells an undefined number `float("nan")`.'
        if "%" in value:
            return "Write a share as a plain number from 0 to 1: for 25%, write `0.25`."
        if re.search(r"\d", value):
            return "That is text. Write the number alone, with no quotation marks or units."
    if isinstance(value, list) and len(value) > 1 and all(type(item) is int for item in value):
        return (
            "A comma splits a number in two in Python. Write `0.25` for a quarter, "
            "and `1500` for fifteen hundred."
        )
    return "It needs to be a single number."


def out_of_range(got: float, right: float, where: str, tolerance: float | None = None) -> str:
    """What rules a number out, whatever the case. It tells nothing of `right` but its kind."""
    opening = f"{where} is {written(got)}, but it needs to be"
    if is_share(right) and not 0 <= got <= 1:
        return f"{opening} from 0 to 1. For 25%, write `0.25`."
    if 0 <= right < math.inf and not 0 <= got < math.inf:
        return f"{opening} an ordinary number, 0 or more."
    if isinstance(right, int) and not tolerance and math.isfinite(got):
        return "" if same(got, round(got)) else f"{opening} a whole number."
    return ""


def spelt_as(options: Sequence[str], value: Any) -> Any:
    """The option that `value` spells, whatever its capitals, spaces or brackets."""
    if not isinstance(value, str):
        return value
    spellings = {option.strip(" ().").casefold(): option for option in options}
    return value if value in options else spellings.get(value.strip(" ().").casefold(), value)


def keyed_as(right: Any, value: Any) -> Any:
    """`value` as a dict with the keys of `right`, if it is one in another spelling or type."""
    if not isinstance(right, dict):
        return value
    keys = list(right)
    if isinstance(value, Labelled) and {spelt_as(keys, key) for key in value.labels} == set(keys):
        value = dict(zip(value.labels, value, strict=True))
    # The two ends of a range have an order that everyone agrees on. Four cells do not.
    ends = keys in (["low", "high"], ["lowest", "highest"])
    if ends and isinstance(value, list) and len(value) == 2:
        return dict(zip(keys, value, strict=True))
    if isinstance(value, dict):
        return {spelt_as(keys, key): item for key, item in value.items()}
    return value
