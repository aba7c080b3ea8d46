"""The part of the grader that runs in a student's kernel. It reports, and never judges.

It has no key and no course: what a notebook may know of its case, it asks the grader for.
"""

import asyncio
import builtins
import errno
import gc
import getpass
import io
import json
import mmap
import os
import pickle
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from ipykernel.inprocess.ipkernel import InProcessKernel
from jupyter_client.session import Session
from traitlets.config import Application, Config

import course_lib.practice  # noqa: F401  It tells `observe` which libraries to watch for.
from course_checker import grader_mode
from course_checker.assignments.case import Written
from course_checker.assignments.student_sheet import NotOnRoster
from course_checker.json_values import to_json_value
from course_checker.observe import Probe, observe

MOST_PRINTED = 100_000  # characters from one cell
MOST_WRITTEN = 100_000  # characters in a written answer
MOST_FILE_BYTES = 200 * 10**6
MOST_TASKS = 1_000  # a backstop: the grader's own limit is lower, but it only looks now and then
_INSTALLERS = ("pip", "uv", "conda", "mamba", "micromamba")  # each is also a magic
_INSTALLS = re.compile(
    rf"\b({'|'.join(_INSTALLERS)}|apt|brew|npm)[\d.]*\b.*\b((un)?install|add|sync|up(date|grade))\b"
)


class _Line:
    """The pipes to the grader, moved to where no cell's reading or printing will meet them."""

    def __init__(self) -> None:
        self.requests, self.reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self.owner, self.turn = os.getpid(), threading.Lock()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)

    def tell(self, kind: str, value: object = None) -> Any:
        """Report something, and return the grader's reply."""
        if os.getpid() != self.owner:  # a copy that a cell made with fork
            return os._exit(0) if kind == "done" else None
        with self.turn:
            self.reports.write(json.dumps([kind, value]).encode() + b"\n")
            self.reports.flush()
            return pickle.load(self.requests)

    def sheet(self, assignment: str, student_id: str) -> str:
        """What the notebook may know of this id's case."""
        sheet, refusal = self.tell("sheet", [str(assignment), student_id])
        if refusal:
            raise NotOnRoster(student_id, refusal)
        return str(sheet)


class _Output(io.TextIOBase):
    """Counts what a cell prints, and keeps none of it."""

    encoding = "utf-8"
    printed = 0

    def __init__(self, line: _Line) -> None:
        self.line = line

    def write(self, text: str) -> int:
        if self.printed <= MOST_PRINTED < self.printed + len(text):
            self.line.tell("cut")
        self.printed += len(text)
        return len(text)

    def fileno(self) -> int:
        """For a program that a cell starts. It leads nowhere."""
        return 1

    def close(self) -> None:
        """The kernel needs it open, whatever a cell does."""


class _Jobs:
    """What the grader can ask for."""

    def __init__(self) -> None:
        # With no format, a figure is closed at the end of its cell, as usual, but never drawn.
        config = Config(HistoryManager={"enabled": False}, InlineBackend={"figure_formats": set()})
        # ipykernel does without a debugger that it cannot import. Loading one is a fifth of a run.
        sys.modules["debugpy"] = None  # type: ignore[assignment]
        self.kernel = InProcessKernel(config=config)
        del sys.modules["debugpy"]
        self.shell: Any = self.kernel.shell
        self.loop = asyncio.new_event_loop()
        self.line = _Line()  # last, so that the grader hears of any error up to here
        self.output = _Output(self.line)
        self.answers: dict[str, object] = {}  # as they were after the last cell

    def prepare(self, files: Mapping[str, bytes], isolated: bool) -> None:
        """Make the kernel fit to run with nobody watching."""
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        Path("exercises").mkdir(exist_ok=True)
        os.chdir("exercises")
        sys.path.append("")
        sys.stdout = sys.stderr = self.output
        shell = self.shell
        shell.displayhook.compute_format_data = lambda _: ({}, {})  # `_` is set, and not shown
        shell.loop_runner = self.loop.run_until_complete
        shell.showtraceback = shell.showsyntaxerror = shell.display_pub.publish = _nothing
        shell.ask_exit = sys.exit
        # ipywidgets 7 asks which request is being served, as `interact` shows its output.
        self.kernel.set_parent([], Session().msg("execute_request"))
        self._install_nothing()
        vars(builtins)["input"] = vars(getpass)["getpass"] = _no_input
        vars(Application.instance())["kernel"] = self.kernel
        vars(self.kernel)["do_shutdown"] = lambda *_, **__: os._exit(0)
        grader_mode.enter(self.line)
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would be some cell's error
        if sys.platform != "win32":
            _confine(isolated)

    def _install_nothing(self) -> None:
        """A line such as `!pip install` is meant for the student's own Python. Others are run."""

        def guarded(run: Callable[..., object]) -> Callable[..., object]:
            def unless_it_installs(*texts: str, **options: object) -> object:
                if _INSTALLS.search(" ".join(map(str, texts))):
                    return self._skip()
                return run(*texts, **options)

            return unless_it_installs

        shell = self.shell
        shell.system, shell.getoutput = guarded(shell.system), guarded(shell.getoutput)
        for name in _INSTALLERS:
            shell.register_magic_function(self._skip, "line_cell", name)
        for name in ("bash", "sh", "script", "cmd"):
            if magic := shell.find_cell_magic(name):
                shell.register_magic_function(guarded(magic), "cell", name)

    def _skip(self, *_: object, **__: object) -> list[str]:
        self.line.tell("skipped")
        return []

    def run(self, source: str, names: Sequence[str], passed_over: int) -> None:
        """Run a cell. Report its error, and which of `names` it changed or removed."""
        for _ in range(passed_over):  # cells that are left out: `Out[7]` must still be the same one
            self.shell.run_cell("pass", store_history=True)
        self.output.printed = 0
        result = self._run_as_jupyter_does(source)
        if (error := result.error_before_exec or result.error_in_exec) is not None:
            self.line.tell("error", _described(error))
        variables, before = self.shell.user_ns, self.answers
        self.answers = {name: _likeness(variables[name]) for name in names if name in variables}
        changed = [name for name in self.answers if self.answers[name] != before.get(name)]
        if removed := [name for name in before if name not in self.answers]:
            self.line.tell("removed", removed)
        if changed := [name for name in changed if name in before or variables[name] is not ...]:
            self.line.tell("changed", changed)

    def _run_as_jupyter_does(self, source: str) -> Any:
        """In a running event loop. IPython itself starts the loop for a cell that has `await`."""

        async def in_the_loop() -> object:
            return self.shell.run_cell(source, store_history=True)

        awaits = False
        with suppress(Exception):  # which running the cell will report
            code = self.shell.transform_cell(source)
            awaits = self.shell.should_run_async(source, transformed_cell=code)
        if awaits:
            return self.shell.run_cell(source, store_history=True)
        return self.loop.run_until_complete(in_the_loop())

    def look(self, probe: Probe) -> object:
        if probe["name"] == Written.name:  # `observe` would cut it short
            text = self.shell.user_ns.get(probe["name"])
            return {"value": text[:MOST_WRITTEN] if isinstance(text, str) else None}
        return observe(probe, self.shell.user_ns)

    def has_room(self, megabytes: float) -> bool:
        """Whether the system would grant this much more memory. None of it is touched."""
        try:
            mmap.mmap(-1, int(megabytes * 10**6) + 1).close()
        except OSError as error:
            return error.errno not in (errno.ENOMEM, errno.EINVAL)
        return True

    def uncompiled(self) -> list[str]:
        """The source of each module that was imported with no fresh bytecode to be had."""
        found = []
        for module in list(sys.modules.values()):
            with suppress(Exception):
                source, kept = Path(vars(module)["__file__"]), Path(vars(module)["__cached__"])
                if not kept.exists() or kept.stat().st_mtime < source.stat().st_mtime:
                    found.append(str(source))
        return found


def _nothing(*_: object, **__: object) -> None:
    return None


def _no_input(*_: object, **__: object) -> NoReturn:
    raise EOFError("input() waits for someone to type, and nobody can during grading")


def _likeness(answer: object) -> object:
    """Something that is equal for the same answer, and that later cells cannot alter."""
    with suppress(Exception):
        return getattr(answer, "__code__", None) or json.dumps(to_json_value(answer))
    return id(answer)


def _described(error: BaseException) -> dict[str, object]:
    if isinstance(error, SyntaxError):
        line, text = error.lineno, error.msg
    else:  # the first frame is IPython's own, and the second is the cell
        lines = [number for _, number in traceback.walk_tb(error.__traceback__)]
        line, text = lines[1] if len(lines) > 1 else 0, ""
        with suppress(Exception):
            text = str(error)
    # Python 3.13 calls an unclosed bracket _IncompleteInputError, which no student has heard of.
    kind = next(cls.__name__ for cls in type(error).__mro__ if not cls.__name__.startswith("_"))
    return {"type": kind, "text": str(text)[:300], "line": line or 0}


def _confine(isolated: bool) -> None:
    import resource

    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: MOST_FILE_BYTES}
    # Before Linux 5.14, all of the instructor's other processes would count too.
    if isolated and [int(part) for part in os.uname().release.split(".")[:2]] >= [5, 14]:
        caps[resource.RLIMIT_NPROC] = MOST_TASKS
    for kind, most in caps.items():
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(kind, (most, most))

    # A death by signal is put down to the machine, so a cell that kills its own kernel must exit.
    def exiting(send: Callable[..., None], ours: Sequence[int]) -> Callable[..., None]:
        def instead(*given: int) -> None:
            ends = given[-1] in (signal.SIGKILL, signal.SIGSTOP, signal.SIGINT, signal.SIGTERM)
            if ends and os.getpid() == kernel and all(whom in ours for whom in given[:-1]):
                os._exit(1)
            send(*given)

        return instead

    kernel = os.getpid()
    vars(os)["kill"] = exiting(os.kill, [0, kernel])
    vars(os)["killpg"] = exiting(os.killpg, [0, os.getpgrp()])
    vars(signal)["raise_signal"] = exiting(signal.raise_signal, [])


def serve() -> NoReturn:
    jobs = _Jobs()
    gc.freeze()  # all this stays to the end, so it was loaded with the collector off
    gc.enable()
    try:
        request = pickle.load(jobs.line.requests)
        while True:
            job, given = request
            request = jobs.line.tell("done", getattr(jobs, job)(*given))
    except BaseException as error:
        jobs.line.reports.write(f"{type(error).__name__}: {error}\n".encode())
        jobs.line.reports.flush()
    finally:
        os._exit(1)  # whatever threads the cells have left running
