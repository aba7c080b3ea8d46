"""A kernel in a process and a folder of its own, and in a sandbox where there can be one.

The grader and the kernel take turns on two pipes. So no port or file is shared with a student's
code, and what comes back is only ever read as JSON.
"""

import compileall
import json
import os
import pickle
import signal
import site
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import IO, Any

import psutil

from course_tools.grading.running import isolation, keeper
from course_tools.grading.running.limits import (
    FOLDER_BYTES,
    TICK,
    Limits,
    MachineFault,
    Meter,
    Stopped,
)
from course_tools.material import environment
from course_tools.parallel import Cancelled

MOST_REPORT_BYTES = 5 * 10**6
SECONDS_TO_START = 60
Listener = Callable[[str, Any], object]  # is given each report's kind and value, and may reply


class Crashed(Stopped):
    """The kernel ended by itself, as far as can be told."""


class Kernel:
    def __init__(self, child: subprocess.Popen[bytes], meter: Meter, cancel: threading.Event):
        self.child, self.meter, self.cancel = child, meter, cancel
        self.last_words = ""  # the last line that was no report: at the start, perhaps an error
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._carry, args=(child.stdin, child.stdout), daemon=True).start()

    def ask(self, job: str, *given: object, listen: Listener = lambda *_: None) -> Any:
        """Have the kernel do one of its jobs, and return the result, which may be anything."""
        self.meter.start(SECONDS_TO_START if job == "prepare" else self.meter.limits.seconds)
        self._outbox.put(pickle.dumps((job, given)))
        while True:
            line = self._next_line()
            try:
                kind, value = json.loads(line)
            except (ValueError, TypeError, RecursionError):
                self.last_words = line[:300].decode(errors="replace").strip()
                self._outbox.put(b"")
                continue
            self.meter.finish()
            if kind == "done":
                return value
            self._outbox.put(pickle.dumps(listen(str(kind), value)))

    def _next_line(self) -> bytes:
        while not self.cancel.is_set():
            self.meter.tick()
            with suppress(Empty):
                if line := self._inbox.get(timeout=TICK):
                    return line
            if (status := self.child.poll()) is not None and self._inbox.empty():
                self.meter.finish()
                raise _ending(status)
        raise Cancelled

    def _carry(self, requests: IO[bytes], reports: IO[bytes]) -> None:
        """In a thread, because a kernel that has gone wrong can leave either pipe blocked."""
        with suppress(OSError), reports, requests:
            while (message := self._outbox.get()) is not None:
                with suppress(OSError):  # it has died, and may have said why
                    requests.write(message)
                    requests.flush()
                self._inbox.put(reports.readline(MOST_REPORT_BYTES))

    def keep_bytecode(self) -> None:
        """Compile what the kernel had to, since it may not write beside the libraries itself."""
        libraries = {folder.resolve() for folder in isolation.python_folders()}
        with suppress(Stopped, TypeError, ValueError, OSError):
            for path in {Path(name).resolve() for name in self.ask("uncompiled")}:
                if libraries.intersection(path.parents) and os.access(path.parent, os.W_OK):
                    compileall.compile_file(path, quiet=2)

    def end(self) -> None:
        self.meter.find_family()  # first, since an orphan is nobody's to find
        self._outbox.put(None)
        for member in self.meter.family.keys() - {self.meter.leader}:
            with suppress(psutil.Error):
                member.kill()
        if is_isolated(self.meter.limits):  # bubblewrap ends when its sandbox has been emptied
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(2)


def _ending(status: int) -> Exception:
    """A kernel that signals itself exits instead, so these signals came from outside."""
    for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGXCPU"):
        if (number := getattr(signal, name, 0)) and status in (-number, 128 + number):
            return MachineFault(f"Something killed the kernel ({name}), perhaps to free memory.")
    return Crashed("made Python exit or crash")


def is_isolated(limits: Limits) -> bool:
    return limits.isolated and not isolation.why_not()


@cache
def _font_lists() -> dict[str, bytes]:
    """Without its own copy, each kernel that draws would list the machine's fonts anew."""
    import matplotlib

    lists = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
    return {f".matplotlib/{path.name}": path.read_bytes() for path in lists}


def _environment(home: Path) -> dict[str, str]:
    """What Python needs to start, and none of the instructor's other variables."""
    needed = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT")
    homes = ("HOME", "USERPROFILE", "APPDATA", "IPYTHONDIR", "TMPDIR", "TEMP", "TMP")
    ours = {str(environment.TOP)} - {*site.getsitepackages()}
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(homes, str(home)),
        **environment.ONE_THREAD,
        "PYTHONPATH": os.pathsep.join([*ours, *filter(None, [os.environ.get("PYTHONPATH")])]),
        **dict.fromkeys(("USER", "USERNAME"), "student"),  # a sandbox has no list of users
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(home / ".matplotlib"),
        "PIP_NO_INDEX": "1",
    }


def _launch(stack: ExitStack, command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    """Start a process where the terminal's Ctrl+C cannot reach it, and kill it at the end."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    child = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)
    stack.callback(child.wait if child.stdout else child.communicate)
    stack.callback(child.kill)
    return child


@contextmanager
def started_kernel(
    files: Mapping[str, bytes], limits: Limits, cancel: threading.Event
) -> Iterator[Kernel]:
    """This Python's kernel, with `files` in its folder. Nothing of it outlives the block."""
    isolated = is_isolated(limits)
    files = {**files, **_font_lists(), **(isolation.own_files() if isolated else {})}
    given = sum(map(len, files.values()))
    command = [
        sys.executable,
        "-P",
        "-c",
        "import gc; gc.disable(); import course_tools.grading.running.in_kernel as k; k.serve()",
    ]
    options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with ExitStack() as stack:
        try:
            if isolated:
                command = isolation.sandbox(limits.hidden, FOLDER_BYTES + given) + command
                child = _launch(stack, command, env=_environment(isolation.HOME), **options)
                meter = Meter(child.pid, limits, None, given)
            else:
                scratch = TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True)
                home = Path(stack.enter_context(scratch))
                if limits.user is not None:
                    os.chown(home, limits.user, limits.user)
                    options |= {"user": limits.user, "group": limits.user, "extra_groups": []}
                child = _launch(stack, command, env=_environment(home), cwd=home, **options)
                watch = [sys.executable, "-P", keeper.__file__, str(child.pid), str(home)]
                _launch(stack, watch)
                stack.callback(keeper.kill_family, child.pid)
                meter = Meter(child.pid, limits, home, given)
            kernel = Kernel(child, meter, cancel)
        except (OSError, RuntimeError, psutil.Error) as error:
            raise MachineFault(f"A kernel would not start: {error}.") from None
        stack.callback(kernel.end)
        try:
            kernel.ask("prepare", files, isolated)
        except Stopped as why:  # no student's code has run yet
            cause = kernel.last_words if isinstance(why, Crashed) else ""
            raise MachineFault(f"A kernel would not start: {cause or f'it {why}'}.") from None
        meter.find_family()
        yield kernel
