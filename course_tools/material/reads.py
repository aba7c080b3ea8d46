"""Watch which files a notebook reads, so that its result is reused only while they are the same.

This module is also an IPython extension. In the kernel, Python's audit events tell it of each file
that is opened, and it writes them to a log.
"""

import json
import os
import sys
from dataclasses import dataclass, field
from importlib.util import source_from_cache
from pathlib import Path
from stat import S_ISDIR
from typing import Any

LOG = "METRICS_COURSE_READS"  # the environment variable that gives the kernel its log
Stamp = list[int] | list[str]
_READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
# What another program reads, or a server sends, cannot be watched.
_UNWATCHED = {
    *("subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.startfile"),
    *("os.fork", "os.forkpty", "_winapi.CreateProcess", "socket.connect"),
}
_WATCHING, _LOST_SIGHT = "watching", "lost sight"  # the lines of the log that are no path


@dataclass
class Reads:
    """What a run has read, beyond the course's data and keys."""

    notebooks: dict[str, str] = field(default_factory=dict)  # each one's digest, by its name
    outside: dict[str, Stamp] = field(default_factory=dict)  # of the course, by the full path
    complete: bool = True  # False if it may have read more


def stamp(path: str) -> Stamp:
    """Changes when the file does, or the folder's list. It is empty if there is none."""
    try:
        found = Path(path).stat()
        if S_ISDIR(found.st_mode):
            return ["/", *sorted(one.name for one in Path(path).iterdir())]
    except (OSError, ValueError):
        return []
    # An installer links one file into many environments, and each new link changes this time.
    changed = found.st_ctime_ns if found.st_nlink == 1 else 0
    return [found.st_size, found.st_mtime_ns, found.st_ino, changed]


def logged(log: Path) -> dict[str, Stamp] | None:
    """Each path, with its stamp when it was first read. None unless that is all that was read."""
    try:
        lines = log.read_text(encoding="utf-8").splitlines()
        lines.remove(_WATCHING)
        return None if _LOST_SIGHT in lines else dict(map(json.loads, lines))
    except (OSError, ValueError):
        return None


def load_ipython_extension(shell: object) -> None:
    log = Path(os.environ.pop(LOG)).open("a", encoding="utf-8", buffering=1)  # noqa: SIM115
    seen: set[str] = set()
    ignored = ["/proc/", "/sys/", "/dev/"]  # and what the notebook makes for the moment

    def note(file: Any) -> None:
        if not isinstance(file, str | bytes | os.PathLike):  # a file that is already open
            return
        path = os.path.abspath(os.fsdecode(file))  # noqa: PTH100
        if "__pycache__" in path:
            try:
                path = source_from_cache(path)
            except ValueError:  # bytecode on its way to the disk
                return
        if path not in seen and not f"{path}{os.sep}".startswith(tuple(ignored)):
            seen.add(path)
            log.write(json.dumps([path, stamp(path)]) + "\n")

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _READING:
            # Python lists these folders to find modules, and each module is noted as it is read.
            if arguments[0] not in sys.path:
                note(arguments[0])
        elif event in ("tempfile.mkdtemp", "tempfile.mkstemp"):
            ignored.append(f"{os.fsdecode(arguments[0])}{os.sep}")
        elif event == "import":
            note(arguments[1])  # a compiled module's file
        elif event in _UNWATCHED:
            log.write(f"{_LOST_SIGHT}\n")

    for module in filter(None, list(sys.modules.values())):
        note(vars(module).get("__file__"))
    sys.addaudithook(hear)
    log.write(f"{_WATCHING}\n")
