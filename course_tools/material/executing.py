"""Run a course's own notebooks from top to bottom."""

import os
import shutil
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import TypeVar

import psutil
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from course_checker.course import Course
from course_checker.settings import CourseError
from course_tools.material.attachments import attached
from course_tools.material.environment import ONE_THREAD
from course_tools.parallel import Cancelled, in_parallel

MOST_SECONDS = 300  # for one cell
T = TypeVar("T")


class CellFailed(CourseError):
    def __init__(self, path: Path, cell: int, cause: str) -> None:
        super().__init__(f"{path}, cell {cell}: {cause}")
        self.cell, self.cause = cell, cause


def executed(course: Course, name: str, notebook: NotebookNode) -> NotebookNode:
    """The notebook with fresh outputs. `name` is its path, such as "notebooks/glossary.ipynb".

    It runs in a scratch copy of the course, so it leaves no files. A solution runs in exercises/,
    with only what a learner would find there.
    """
    started: list[int] = []
    client = NotebookClient(
        deepcopy(notebook),
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        timeout=MOST_SECONDS,
        on_cell_execute=lambda cell, cell_index: started.append(cell_index + 1),
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy_as_published(course, Path(scratch))
        home = Path(scratch, "notebooks" if name.startswith("notebooks/") else "exercises")
        home.mkdir(exist_ok=True)
        try:
            # A cell's own errors come back as exceptions. The kernel's log is only noise here.
            return client.execute(
                cwd=str(home), env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL
            )
        except CellExecutionError as error:
            said = " ".join(error.evalue.replace(scratch, str(course.root)).split())
            cause = f"it stopped with {error.ename}: {said[:400]}"
        except CellTimeoutError:
            cause = f"it ran for over {MOST_SECONDS} seconds."
        except DeadKernelError:
            cause = "it crashed Python."
    raise CellFailed(course.root / name, started[-1], cause)


def copy_as_published(course: Course, scratch: Path) -> None:
    """So a notebook that needs a file which learners will not have fails here first."""
    notebooks = [*course.notebooks.glob("*.ipynb"), *course.exercises.glob("*.ipynb")]
    for path in [*notebooks, *(course.root / name for name in ("course.toml", *attached(course)))]:
        copy = scratch / path.relative_to(course.root)
        copy.parent.mkdir(exist_ok=True, parents=True)
        shutil.copy(path, copy)
    if course.keys.is_dir():
        shutil.copytree(course.keys, scratch / course.keys.relative_to(course.root))


def side_by_side(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Do jobs that each wait on a kernel. The first failure, or Ctrl+C, stops the rest at once."""
    others = set(psutil.Process().children())

    def kill_kernels() -> None:
        for kernel in set(psutil.Process().children()) - others:
            with suppress(psutil.NoSuchProcess):
                kernel.kill()

    def work(job: Callable[[], T], cancel: Event) -> tuple[T]:
        try:
            return (job(),)
        finally:
            if cancel.is_set():  # whatever the job says, it may only have lost its kernel
                raise Cancelled

    results = in_parallel(work, jobs, min(os.cpu_count() or 1, 4), kill_kernels, brief=True)
    if None in results:
        raise KeyboardInterrupt
    return [result[0] for result in results if result]
