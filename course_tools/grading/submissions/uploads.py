"""Find the files in a notebook, a folder or a zip that was handed in.

A zip is read where it lies and never unpacked, so no entry can land anywhere.
"""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

MOST_FILES = 20_000
MOST_UNPACKED_BYTES = 4 * 10**9


@dataclass(frozen=True)
class Upload:
    path: tuple[str, ...]
    size: int
    read: Callable[[], bytes]

    @property
    def name(self) -> str:
        return "/".join(self.path)


@contextmanager
def uploads_in(source: Path, ignore: Collection[Path] = ()) -> Iterator[list[Upload]]:
    if not source.exists():
        raise ValueError(f"There is no {source}. Name a notebook, a folder or a zip.")
    if source.is_dir():
        yield sorted(_in_folder(source, ignore), key=lambda upload: upload.path)
    elif source.suffix.lower() == ".zip" or zipfile.is_zipfile(source):
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a whole zip. Download it again.") from None
        with archive:
            yield sorted(_in_zip(archive), key=lambda upload: upload.path)
    else:
        yield [on_disk(source, source.parent)]


def printable(text: str) -> str:
    """Text that any file can hold, and that no terminal will take for a command."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def _is_clutter(path: tuple[str, ...]) -> bool:
    """Checkpoints, and what operating systems leave in folders."""
    litter = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
    return any(
        part.lower() in litter or (part.startswith(".") and "_assignsubmission_" not in part)
        for part in path
    )


def on_disk(file: Path, folder: Path) -> Upload:
    path = tuple(map(printable, file.relative_to(folder).parts))
    return Upload(path, file.stat().st_size, file.read_bytes)


def _in_folder(folder: Path, ignore: Collection[Path]) -> list[Upload]:
    ignored = {path.resolve() for path in ignore}
    found = []
    for file in folder.rglob("*"):
        if _is_clutter(file.relative_to(folder).parts) or not file.is_file():
            continue
        if ignored.isdisjoint([file.resolve(), *file.resolve().parents]):
            found.append(on_disk(file, folder))
        if len(found) > MOST_FILES:
            raise ValueError(f"{folder} holds over {MOST_FILES:,} files. Grade it in parts.")
    return found


def _in_zip(archive: zipfile.ZipFile) -> list[Upload]:
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if len(entries) > MOST_FILES:
        raise ValueError(f"{archive.filename} holds over {MOST_FILES:,} files. Grade it in parts.")
    if sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES:
        raise ValueError(
            f"{archive.filename} unpacks to over {MOST_UNPACKED_BYTES // 10**9} GB. "
            "Take out the largest files, or grade it in parts."
        )
    found = []
    for entry in entries:
        parts = re.split(r"[/\\]", printable(entry.filename))
        path = tuple(part for part in parts if part.strip("."))
        if path and not _is_clutter(path):
            read = partial(archive.read, entry)
            found.append(Upload(path, entry.file_size, read))
    return found
