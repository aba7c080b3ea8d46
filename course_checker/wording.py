"""How a message words a value, a list or a count. Every package words them here."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from course_checker.agreement import is_number, same
from course_checker.json_values import Other


def written(value: Any) -> str:
    """A value as a sentence would give it: 1,100 or 0.667 or [1, 0, 1]."""
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": {_literal(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        more = ", ..." if len(value) > 16 else ""
        return "[" + ", ".join(map(_literal, value[:16])) + more + "]"
    if not is_number(value):
        return "..." if value is ... else str(value)
    if not math.isfinite(value):
        return str(value)
    places = max(3, 2 - math.floor(math.log10(abs(value) or 1)))
    if places > 9:
        return f"{value:.3g}"
    # An AUC of 0.9899 must not be called 0.99 by the message that says it is under 0.99.
    while f"{value:.{places}f}"[-1] == "0" and not same(value, round(value, places)):
        places += 1
    return f"{value:,.{places}f}".rstrip("0").rstrip(".")


def _literal(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    return written(value).replace(",", "") if is_number(value) else written(value)


def quoted(value: Any) -> str:
    """A value of unknown kind, as code."""
    if isinstance(value, Other):
        return f"an object of type `{value.kind}`"
    return "`" + _literal(value)[:200].replace("`", "'") + "`"


def filled(message: str, facts: Mapping[str, Any]) -> str:
    """Put values in place of {names}. Other braces are left alone."""
    return re.sub(r"\{(\w+)\}", lambda m: written(facts[m[1]]) if m[1] in facts else m[0], message)


def listed(words: Sequence[str], last: str = "and") -> str:
    """All the words, as a sentence lists them.

    >>> listed(["red", "green", "blue"], "or")
    'red, green or blue'
    """
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def first_few(items: Sequence[Any], most: int, show: Callable[[Any], str] = str) -> str:
    """The start of a list that may be long.

    >>> first_few(["red", "green", "blue"], 2, repr)
    "'red', 'green' and 1 more"
    """
    start = ", ".join(map(show, items[:most]))
    return f"{start} and {len(items) - most:,} more" if len(items) > most else start


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "case"), counted(1200, "case")
    ('1 case', '1,200 cases')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
