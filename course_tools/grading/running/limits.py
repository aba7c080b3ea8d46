"""What a notebook may use, and a meter that tells its own excess from a fault of the machine."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

WAITING_ALLOWANCE = 6  # a cell may sleep for this many times its limit
BUSY_ALLOWANCE = 60  # and may queue for a processor this many times, before the machine is blamed
FOLDER_BYTES = 200 * 10**6
MOST_FILES = 10_000
MOST_THREADS = 500  # in all of a notebook's processes
SPARE_MEMORY = 50 * 10**6
SPARE_DISK = 10**6
TICK = 0.05
_HELD_UP = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, psutil.STATUS_STOPPED)


@dataclass(frozen=True)
class Limits:
    """Time is processor time, so that a busy machine costs nobody a mark."""

    seconds: float = 30  # for each cell, and for trying each answer
    megabytes: int = 2_000
    isolated: bool = True  # wherever `isolation.why_not()` has nothing to say
    hidden: tuple[Path, ...] = field(default=(), repr=False)  # even from inside Python's folders
    user: int | None = None  # with no sandbox, root can run the kernel under this user and group


class Stopped(Exception):
    """The notebook's own code has cost it its kernel. The message says why, to follow "It"."""


class MachineFault(Exception):
    """What happened says nothing about the notebook, and must not become a mark."""


class Meter:
    """Watches one kernel, with all that it has been seen to start."""

    def __init__(self, pid: int, limits: Limits, folder: Path | None, given_bytes: int) -> None:
        """`folder` is the kernel's, if that is on the machine's disk. It holds `given_bytes`."""
        self.limits, self.folder, self.given_bytes = limits, folder, given_bytes
        self.leader = psutil.Process(pid)
        self.family = {self.leader: 0.0}  # each one's processor time, when it was last read
        self.megabytes = self.charged = 0.0  # `charged` is seconds at work or asleep, in all
        self.start(limits.seconds)

    def start(self, seconds: float) -> None:
        """Begin to time a new step."""
        self._seconds, self._worked, self._slept, self._ticks = seconds, 0.0, 0.0, 0
        self._ticked = time.monotonic()

    def find_family(self) -> None:
        with suppress(psutil.Error):
            self.family = dict.fromkeys(self.leader.children(recursive=True), 0.0) | self.family

    def tick(self) -> None:
        """Time is counted in ticks and not by the clock, which runs on while a laptop sleeps."""
        if time.monotonic() - self._ticked < TICK:
            return
        self._ticked = time.monotonic()
        self.find_family()
        self._ticks += 1
        if self._read():
            self._slept += TICK
            self.charged += TICK
        if max(self._worked, self._slept / WAITING_ALLOWANCE) > self._seconds:
            raise Stopped(f"ran past the time limit of {self._seconds:g} seconds")
        if self._ticks * TICK > BUSY_ALLOWANCE * self._seconds:
            raise MachineFault("The machine was too busy to run the notebook.")

    def finish(self) -> None:
        self._read()

    def _read(self) -> bool:
        """Check everything but time, and say whether the family was asleep by its own choice."""
        worked = megabytes = threads = 0.0
        held_up = False
        for member, before in list(self.family.items()):
            try:
                with member.oneshot():
                    self.family[member] = sum(member.cpu_times()[:2])
                    worked += self.family[member] - before
                    megabytes += member.memory_info().rss / 10**6
                    threads += member.num_threads()
                    # Other systems call every live process "running".
                    held_up |= psutil.LINUX and member.status() in _HELD_UP
            except psutil.Error:
                del self.family[member]
        self._worked += worked
        self.charged += worked
        self.megabytes = megabytes
        if megabytes > self.limits.megabytes:
            raise Stopped(f"used more than {self.limits.megabytes:,} MB of memory")
        if threads > MOST_THREADS:
            raise Stopped(f"started more than {MOST_THREADS} processes and threads")
        if self.folder:
            self._check_disk(self.folder)
        if psutil.virtual_memory().available < SPARE_MEMORY:
            raise MachineFault("The machine ran out of memory.")
        return worked < TICK / 25 and not held_up

    def _check_disk(self, folder: Path) -> None:
        files, size = 0, -self.given_bytes
        for parent, _, names in os.walk(folder):
            for name in names:
                files += 1
                with suppress(OSError):
                    size += Path(parent, name).lstat().st_size
            if size > FOLDER_BYTES or files > MOST_FILES:
                raise Stopped(f"wrote over {FOLDER_BYTES // 10**6} MB or {MOST_FILES:,} files")
        if shutil.disk_usage(folder.parent).free < SPARE_DISK:
            raise MachineFault(f"The disk that holds {folder.parent} is full.")
