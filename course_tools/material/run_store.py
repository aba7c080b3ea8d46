"""What `build` and `site` have run, kept so that they run again only what could now differ.

The store is in the user's cache folder, so no handout, site or repository holds it. An entry's name
is a digest of all that is known before the work starts: the code, the course's settings, keys and
data, our own code, Python, the libraries' versions and the environment variables. The entry lists
the other files that the kernel read, and counts only while each of those is the same.

An entry is gzipped JSON: {"version": 1, "notebooks": {}, "outside": {}, "result": ...}.
"""

import gzip
import json
import os
import platform
import re
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from platformdirs import user_cache_path

from course_checker.course import Course
from course_tools.files import digest, replace_file
from course_tools.material import environment
from course_tools.material.executing import executed, kernel_variables, published_files
from course_tools.material.reads import Reads, Stamp, stamp

VERSION = 1
FOLDER = "METRICS_COURSE_RUNS"  # the environment variable that names another place for the store
MOST_ENTRIES = 400  # our own course has about 80
_ENTRY = re.compile(r"[0-9a-f]{64}\.json\.gz")
_FULL_PATH = re.compile(r"""["']((?:~?/|[A-Za-z]:[\\/])[^"'\n]+)["']""")


def store_folder() -> Path:
    return Path(os.environ.get(FOLDER) or user_cache_path("metrics-course") / "runs")


@dataclass
class RunStore:
    course: Course
    reuse: bool = True  # if not, all is run, and takes the place of what was stored

    def entry(self, *work: object) -> "Entry":
        """The place for the result of this work, which is described in full, as JSON."""
        described = json.dumps([VERSION, self.inputs, work], sort_keys=True)
        return Entry(self, store_folder() / f"{digest(described.encode())}.json.gz")

    def executed(
        self,
        name: str,
        notebook: NotebookNode,
        finish: Callable[[NotebookNode], NotebookNode] | None = None,
    ) -> NotebookNode:
        """The notebook with its outputs, as `finish` leaves them. Its prose plays no part."""
        entry = self.entry("outputs", name, code_of(notebook), finish and finish.__qualname__)
        if stored := entry.load():
            return with_outputs(notebook, stored)
        entry.forget()  # so that a run which now fails leaves no earlier success behind
        ran = executed(self.course, name, notebook, entry.reads)
        outputs = outputs_of(finish(ran) if finish else ran)
        entry.save(outputs, [cell.source for cell in _run_cells(notebook)])
        return with_outputs(notebook, outputs)

    @cached_property
    def inputs(self) -> str:
        libraries = sorted(f"{one.name} {one.version}" for one in metadata.distributions())
        variables = {name: one for name, one in kernel_variables().items() if name != FOLDER}
        python = [sys.version, sys.prefix, platform.system(), platform.machine()]
        known = [self.files, self.course.practice, libraries, variables, python]
        return digest(json.dumps(known, sort_keys=True).encode())

    @cached_property
    def files(self) -> dict[str, str]:
        return _digests(self.course)


@dataclass
class Entry:
    store: RunStore
    path: Path
    reads: Reads = field(default_factory=Reads)  # for `executed` to fill in

    def load(self) -> Any:
        """The stored result, or None if there is none, or it is damaged or out of date."""
        if not self.store.reuse:
            return None
        try:
            saved = json.loads(gzip.decompress(self.path.read_bytes()))
            if saved["version"] != VERSION or not self._is_current(saved):
                return None
            self.path.touch()  # the entries that have been unused for longest go first
            return saved["result"]
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError):
            return None

    def save(self, result: object, code: Iterable[str] = ()) -> None:
        """A store that cannot be written only costs time, so that is no error."""
        course, reads = self.store.course, self.reads
        with suppress(OSError):
            if not reads.complete or _digests(course) != self.store.files:  # edited meanwhile
                return
            modules = [course.root / name for name in self.store.files if name.endswith(".py")]
            texts = [path.read_text("utf-8", "replace") for path in modules]
            outside = _named_in([*code, *texts]) | reads.outside
            saved = {"version": VERSION, "notebooks": reads.notebooks, "outside": outside}
            content = json.dumps(saved | {"result": result}).encode()
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds answers
            replace_file(self.path, gzip.compress(content, compresslevel=1))
            _prune(self.path.parent)

    def forget(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    def _is_current(self, saved: dict[str, Any]) -> bool:
        root = self.store.course.root
        return all(stamp(path) == then for path, then in saved["outside"].items()) and all(
            digest((root / name).read_bytes()) == then for name, then in saved["notebooks"].items()
        )


def code_of(notebook: NotebookNode) -> list[object]:
    return [(cell.source, cell.metadata.get("tags", [])) for cell in _run_cells(notebook)]


def outputs_of(notebook: NotebookNode) -> dict[str, Any]:
    """All that a run adds to a notebook."""
    cells = [(cell.execution_count, cell.outputs) for cell in _run_cells(notebook)]
    return {"cells": cells, "widgets": notebook.metadata.get("widgets")}


def with_outputs(notebook: NotebookNode, outputs: dict[str, Any]) -> NotebookNode:
    notebook = deepcopy(notebook)
    for cell, (count, shown) in zip(_run_cells(notebook), outputs["cells"], strict=True):
        cell.execution_count, cell.outputs = count, nbformat.from_dict(shown)
    notebook.metadata.pop("widgets", None)
    if outputs["widgets"]:
        notebook.metadata["widgets"] = outputs["widgets"]
    return notebook


def _run_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Those that nbclient does not pass over."""
    return [
        cell
        for cell in notebook.cells
        if cell.cell_type == "code" and cell.source.strip()
        if "skip-execution" not in cell.metadata.get("tags", [])
    ]


def _digests(course: Course) -> dict[str, str]:
    """Of our code and the course's files. A notebook counts by its name, unless it is read."""
    found = {
        name: "" if name.endswith(".ipynb") else digest((course.root / name).read_bytes())
        for name in published_files(course)
    }
    ours = {name: digest(content) for name, content in environment.code().items()}
    return found | {"": digest(json.dumps(ours, sort_keys=True).encode())}


def _named_in(code: Iterable[str]) -> dict[str, Stamp]:
    """Each full path in the code. A compiled library can read a file with no audit event."""
    paths = {found for text in code for found in _FULL_PATH.findall(text)}
    expanded = (str(Path(path).expanduser()) for path in paths)
    return {path: stamp(path) for path in expanded}


def _prune(folder: Path) -> None:
    entries = [path for path in folder.iterdir() if _ENTRY.fullmatch(path.name)]
    for path in sorted(entries, key=lambda path: path.stat().st_mtime)[:-MOST_ENTRIES]:
        path.unlink()
