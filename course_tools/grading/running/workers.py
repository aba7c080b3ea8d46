"""Several kernels at once, behind a progress bar, and all of them gone after Ctrl+C."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

import psutil
from tqdm import tqdm

from course_tools.grading.running.kernel import Cancelled
from course_tools.grading.running.limits import Limits, MachineFault

T = TypeVar("T")
R = TypeVar("R")
PAUSES = (0, 2)  # seconds before each further try
_STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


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


def in_parallel(
    work: Callable[[T, threading.Event], R], items: Sequence[T], jobs: int
) -> list[R | None]:
    """Each item's result, or None for those that an interruption left unfinished."""
    cancel = threading.Event()

    def attempt(item: T) -> R | None:
        with suppress(Cancelled):
            return None if cancel.is_set() else work(item, cancel)
        return None

    with ExitStack() as stack:
        # A signal only sets the flag, so that a second Ctrl+C cannot cut the tidying short.
        if threading.current_thread() is threading.main_thread():
            for number in _STOPS:
                if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                    before = signal.signal(number, lambda *_: cancel.set())
                    stack.callback(signal.signal, number, before)
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.callback(cancel.set)
        futures = [pool.submit(attempt, item) for item in items]
        with tqdm(total=len(items), unit="notebook") as bar:
            waiting = set(futures)
            while waiting:  # on Windows, Ctrl+C is not noticed during a wait that has no end
                done, waiting = wait(waiting, 0.2, FIRST_COMPLETED)
                if finished := sum(future.result() is not None for future in done):
                    bar.update(finished)
    return [future.result() for future in futures]
