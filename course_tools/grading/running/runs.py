"""Run a notebook from top to bottom, whatever is in it, and then look at its answers.

A cell that hangs, crashes or outgrows its memory costs the kernel. A new one then runs the
notebook again without that cell, so what is left never depends on how far the cell got.
After a fault of the machine, nothing of the run is kept.
"""

import errno
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from course_checker.observe import Probe
from course_tools.grading.running import by_hand
from course_tools.grading.running.kernel import Crashed, Kernel, is_isolated, started_kernel
from course_tools.grading.running.limits import Limits, MachineFault, Stopped
from course_tools.grading.running.workers import with_retries
from course_tools.grading.submissions.notebooks import Cell, Ungradable

MOST_STOPS = 20
_NO_PROCESS = rf"\[Errno ({errno.EAGAIN}|{errno.ENFILE}|{errno.EIO})\]|can't start new thread"
_NO_DISK = rf"\[Errno ({errno.ENOSPC}|{errno.EDQUOT})\]|\[WinError 112\]"
_NO_MEMORY = rf"MemoryError|\[Errno {errno.ENOMEM}\]|\[WinError (8|1455)\]|failed to map segment"


@dataclass(frozen=True)
class Incident:
    """Something that happened in a cell, to follow the words "Cell 7"."""

    cell: int
    message: str
    detail: str = ""
    failed: bool = True  # the cell did not reach its end


@dataclass(frozen=True)
class Task:
    """A notebook, and all that its kernel may be told."""

    cells: Sequence[Cell]
    probes: Sequence[Probe]
    files: Mapping[str, bytes]  # by their paths from the top of the course
    sheet: Callable[[str, str], object]  # what `my_case` is given, for an assignment and an id
    # A probe as it is to be sent, given what has been seen so far: trials depend on the id.
    own_probe: Callable[[Probe, Mapping[str, object]], Probe] = lambda probe, seen: probe


@dataclass
class Run:
    seen: dict[str, object] = field(default_factory=dict)  # observations, by the answer's name
    stopped: dict[str, str] = field(default_factory=dict)  # why an answer could not be observed
    left_out: set[int] = field(default_factory=set)
    failed_at: dict[int, int] = field(default_factory=dict)  # the line of each cell's error
    incidents: dict[int, list[Incident]] = field(default_factory=dict)
    set_by: dict[str, list[int]] = field(default_factory=dict)  # the cells that changed each name
    removed_by: dict[str, int] = field(default_factory=dict)
    crashed: set[int | str] = field(default_factory=set)  # cells and answers, once each so far
    seconds: float = 0  # at work or asleep, in kernels that have ended


def run_notebook(task: Task, limits: Limits, cancel: threading.Event) -> Run:
    """Raises Ungradable for the notebook's fault, and MachineFault if trying again did not help."""
    run = with_retries(partial(_run_afresh, task, limits, cancel), cancel)
    for probe in task.probes:
        seen = run.seen.get(probe["name"])
        if probe.get("by_hand") and isinstance(seen, dict) and "calls" in seen:
            watched = seen.get("borrowed")
            seen["borrowed"] = watched or _libraries_called(task, probe, run, limits, cancel)
    return run


def _libraries_called(
    task: Task, probe: Probe, run: Run, limits: Limits, cancel: threading.Event
) -> str:
    """The kernel says that a function calls none. That is not taken on trust."""
    ran = [cell for cell in task.cells if cell.number not in run.left_out]
    probes: list[Probe] = [task.own_probe(probe, run.seen), {"name": by_hand.CALLED}]
    for cells in by_hand.further_trials(probe["name"], ran, run.failed_at):
        trial = replace(task, cells=cells, probes=probes, own_probe=lambda probe, _: probe)
        with suppress(Ungradable):  # which shows no call
            again = with_retries(partial(_run_afresh, trial, limits, cancel), cancel)
            if called := by_hand.libraries_called(probe["name"], again.seen):
                return called
    return ""


def _run_afresh(task: Task, limits: Limits, cancel: threading.Event) -> Run:
    run = Run()
    while len(run.left_out) + len(run.stopped) < MOST_STOPS:
        with started_kernel(task.files, limits, cancel) as kernel:
            with suppress(Stopped):
                _run_through(kernel, task, run)
                return run
            run.seconds += kernel.meter.charged
    raise Ungradable(
        f"hung or crashed {MOST_STOPS} times",
        "Restart the kernel, run all the cells, and mend or delete each one that does not finish.",
    )


def _run_through(kernel: Kernel, task: Task, run: Run) -> None:
    allowed = max(600, 30 * kernel.meter.limits.seconds)
    run.set_by, run.removed_by, run.failed_at = {}, {}, {}
    passed_over = 0
    for cell in task.cells:
        if run.seconds + kernel.meter.charged > allowed:
            advice = f"The notebook ran for over {allowed / 60:g} minutes in all."
            raise Ungradable("too slow to grade", advice)
        if cell.number in run.left_out:
            passed_over += 1
        elif cell.is_code and cell.source.strip():
            _run_cell(kernel, task, cell, run, passed_over)
            passed_over = 0
    for probe in task.probes:
        if probe["name"] not in run.stopped and probe["name"] not in run.seen:
            _look(kernel, task, task.own_probe(probe, run.seen), run)
    if is_isolated(kernel.meter.limits):
        kernel.keep_bytecode()


def _run_cell(kernel: Kernel, task: Task, cell: Cell, run: Run, passed_over: int) -> None:
    reports: dict[str, Any] = {}
    names = [probe["name"] for probe in task.probes]
    stop = []
    try:
        kernel.ask("run", cell.source, names, passed_over, listen=partial(_listen, task, reports))
    except Stopped as why:
        if _is_certain(why, cell.number, run):
            run.left_out.add(cell.number)
            message = f"{why}, so the notebook was run without it."
            stop.append(Incident(cell.number, message, cell.source[:400]))
        raise
    finally:
        run.incidents[cell.number] = stop + _incidents(cell, reports)
    _blame_machine(kernel, [reports.get("error")])
    with suppress(LookupError, TypeError, ValueError, OverflowError):  # none, or anything at all
        run.failed_at[cell.number] = int(reports["error"]["line"])
    for name in names:
        with suppress(TypeError):  # a report may be anything
            if name in reports.get("changed", ()):
                run.set_by.setdefault(name, []).append(cell.number)
            if name in reports.get("removed", ()):
                run.removed_by[name] = cell.number


def _look(kernel: Kernel, task: Task, probe: Probe, run: Run) -> None:
    try:
        seen = kernel.ask("look", probe, listen=partial(_listen, task, {}))
    except Stopped as why:
        if _is_certain(why, probe["name"], run):
            run.stopped[probe["name"]] = str(why)
        raise
    run.seen[probe["name"]] = seen
    with suppress(LookupError, TypeError, AttributeError):
        _blame_machine(kernel, [call.get("error") for call in seen["calls"]])


def _listen(task: Task, reports: dict[str, Any], kind: str, value: Any) -> object:
    if kind == "sheet" and isinstance(value, list) and len(value) == 2:
        return task.sheet(*map(str, value))
    if kind in ("error", "cut", "skipped", "changed", "removed"):
        reports[kind] = value
    return None


def _is_certain(why: Stopped, step: int | str, run: Run) -> bool:
    """A crash may have come from outside, so it counts only when it happens in one place twice."""
    if isinstance(why, Crashed) and step not in run.crashed:
        run.crashed.add(step)
        return False
    return True


def _blame_machine(kernel: Kernel, errors: Sequence[Any]) -> None:
    """Raise MachineFault if the system refused a notebook something that was within its limits."""
    meter = kernel.meter
    for text in {f"{e.get('type')}: {e.get('text')}" for e in errors if isinstance(e, dict)}:
        # A sandbox's folder is its own, so only the notebook can have filled it.
        refused = bool(re.search(_NO_PROCESS, text) or meter.folder and re.search(_NO_DISK, text))
        if re.search(_NO_MEMORY, text):
            try:
                refused = not kernel.ask("has_room", meter.limits.megabytes - meter.megabytes)
            except Stopped:
                refused = True
        if refused:
            raise MachineFault(f"The machine ran short of something ({text[:200]}).")


def _incidents(cell: Cell, reports: Mapping[str, Any]) -> list[Incident]:
    harmless = {
        "cut": "printed so much that its output was cut. That costs no points.",
        "skipped": "has a command that installs packages. That line was skipped.",
    }
    found = [Incident(cell.number, harmless[k], failed=False) for k in reports if k in harmless]
    with suppress(LookupError, TypeError, ValueError, OverflowError):  # none, or anything at all
        error = reports["error"]
        line, said = int(error["line"]), f"{error['type']}: {error['text']}"[:400]
        source = cell.source.lstrip("\n").split("\n")[line - 1 : line] if line > 0 else []
        detail = "\n".join([*(text[:200] for text in source), said])
        where = f" on line {line}" if source else ""
        found.append(Incident(cell.number, f"stopped with an error{where}.", detail))
    return found
