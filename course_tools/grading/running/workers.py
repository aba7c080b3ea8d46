"""How many kernels run at once, and how one is tried again with the machine to itself."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

from course_tools.grading.running.limits import Limits, MachineFault
from course_tools.parallel import Cancelled

R = TypeVar("R")
PAUSES = (0, 2)  # seconds before each further try


class _MachineLock:
    """Any number of notebooks may run together, until one needs the machine to itself."""

    def __init__(self) -> None:
        self.door, self.emptied, self.sharing = threading.Lock(), threading.Condition(), 0

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self.door, self.emptied:
            self.sharing += 1
        try:
            yield
        finally:
            with self.emptied:
                self.sharing -= 1
                self.emptied.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self.door:
            with self.emptied:
                self.emptied.wait_for(lambda: not self.sharing)
            yield


_MACHINE = _MachineLock()


def with_retries(work: Callable[[], R], cancel: threading.Event) -> R:
    """After a fault of the machine, try again with no classmate's notebook running."""
    with suppress(MachineFault), _MACHINE.shared():
        return work()
    for pause in PAUSES:
        with _MACHINE.alone():
            if cancel.wait(pause):
                raise Cancelled
            try:
                return work()
            except MachineFault as fault:
                last = fault
    raise last


def default_jobs(limits: Limits) -> int:
    """One kernel to a core, as long as each could use all the memory that it is allowed."""
    room = psutil.virtual_memory().available // (limits.megabytes * 10**6)
    return max(1, min(psutil.cpu_count() or 1, room, 16))
