"""One run of a command at a time in a folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def one_at_a_time(folder: Path, command: str) -> Iterator[None]:
    """The system frees the lock if the command is killed. A folder that stays empty is removed."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder.")
    made = [one for one in (folder, *folder.parents) if not one.exists()]
    path = folder / f".metrics-course-{command}.lock"
    lock = FileLock(path, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise ValueError(
            f"Another `{command}` is at work in {folder}, so this one did nothing. Run it again "
            "when that has finished."
        ) from None
    except OSError as error:
        raise OSError(f"Cannot write in {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, the library removes it
            path.unlink()
        lock.release()
        with suppress(OSError):
            for one in made:
                one.rmdir()
