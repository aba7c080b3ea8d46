"""Jobs that each wait on a kernel: several at once, and all of them gone after Ctrl+C."""

import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")
TICK = 0.2  # seconds. On Windows, Ctrl+C is not noticed during a wait that has no end
_STOPS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Cancelled(Exception):
    """The job was stopped before it could finish."""


def in_parallel(
    work: Callable[[T, threading.Event], R],
    items: Sequence[T],
    jobs: int,
    stop: Callable[[], None] = lambda: None,
    brief: bool = False,
) -> list[R | None]:
    """Each item's result, or None for those that an interruption left unfinished.

    A signal or the first error sets the event that `work` is given. `stop` is then called until
    all the work has ended. A `brief` progress bar shows only in a terminal, and leaves no line.
    """
    cancel = threading.Event()

    def attempt(item: T) -> R | None:
        with suppress(Cancelled):
            return None if cancel.is_set() else work(item, cancel)
        return None

    def end(futures: list[Future[R | None]]) -> None:
        cancel.set()
        while wait(futures, TICK).not_done:
            stop()

    with ExitStack() as stack:
        # A signal only sets the flag, so that a second Ctrl+C cannot cut the tidying short.
        if threading.current_thread() is threading.main_thread():
            for number in _STOPS:
                if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                    before = signal.signal(number, lambda *_: cancel.set())
                    stack.callback(signal.signal, number, before)
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        futures = [pool.submit(attempt, item) for item in items]
        stack.callback(end, futures)
        hidden = None if brief else False  # None leaves it to tqdm, which looks for a terminal
        with tqdm(total=len(items), unit="notebook", leave=not brief, disable=hidden) as bar:
            waiting = set(futures)
            while waiting:
                done, waiting = wait(waiting, TICK, FIRST_COMPLETED)
                if finished := sum(future.result() is not None for future in done):
                    bar.update(finished)
                if cancel.is_set():
                    stop()
    return [future.result() for future in futures]
