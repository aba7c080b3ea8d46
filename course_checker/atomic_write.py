"""Write a file whole or not at all, whatever a full disk, Ctrl+C or a kill may do."""

import shutil
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from uuid import uuid4


def replace_file(path: Path, content: bytes) -> None:
    """Write a file whole, or leave it as it was."""
    replace_files({path: content})


def replace_files(files: Mapping[Path, bytes]) -> None:
    """Write each file whole. None is replaced until all of them are safely on the disk."""
    # Not by tempfile: on Windows, what it makes stays readable by its owner alone.
    drafts = {path: path.with_name(f".{uuid4().hex}.part") for path in files}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(files[path])
            if path.exists():
                shutil.copymode(path, draft)
        with undisturbed() if len(drafts) > 1 else nullcontext():  # one rename is atomic
            for path, draft in drafts.items():
                draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def undisturbed() -> Iterator[None]:
    """Hold Ctrl+C, and any other request to stop, until the block is over."""
    is_main = threading.current_thread() is threading.main_thread()  # which alone gets signals
    names = ("SIGINT", "SIGTERM", "SIGHUP") if is_main else ()
    held: list[int] = []
    stops = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {stop: signal.signal(stop, lambda number, _: held.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
        for number in held[:1]:
            signal.raise_signal(number)
