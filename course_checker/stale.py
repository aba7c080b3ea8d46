"""Notice an answer whose cell failed, so that its older value is not marked as if it were new."""

import re
import sys
import traceback
from typing import Any

SETS = re.compile(r"^[ \t]*(?:def +(\w+)|(\w+(?: *, *\w+)*) *(?:\[.*\] *)?=(?!=))", re.M)
_left_over: dict[str, object] = {}  # by name: the value that a failed cell did not replace


def is_stale(name: str, value: object) -> bool:
    """Whether the last cell that tried to set `name` failed, and left this value there."""
    return name in _left_over and _left_over[name] is value


def watch() -> None:
    """Follow each cell from now on, if this is a notebook."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell:
        shell.events.register("post_run_cell", lambda result: _after_cell(result, shell.user_ns))


def _after_cell(result: Any, variables: dict[str, object]) -> None:
    if not result:  # the cell was interrupted before it had one
        return
    lines = result.info.raw_cell.lstrip("\n").split("\n")
    ran = len(lines) if result.success else 0
    if result.error_in_exec:
        frames = traceback.walk_tb(result.error_in_exec.__traceback__)
        failed = next((line for frame, line in frames if frame.f_globals is variables), 1)
        # Everything ran, up to the start of the statement that holds that line.
        ran = max((n for n, line in enumerate(lines[:failed]) if re.match(r"\w", line)), default=0)
    for name in _set_in(lines[:ran]):
        _left_over.pop(name, None)
    _left_over.update({name: variables[name] for name in _set_in(lines[ran:]) & variables.keys()})


def _set_in(lines: list[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(map("".join, SETS.findall("\n".join(lines))))))
