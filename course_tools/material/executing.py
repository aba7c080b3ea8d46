"""Run a course's own notebooks from top to bottom."""

import os
import re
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
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode

from course_checker.course import Course
from course_checker.settings import CourseError
from course_tools.files import digest
from course_tools.material.attachments import attached
from course_tools.material.environment import ONE_THREAD
from course_tools.material.reads import LOG, Reads, logged
from course_tools.parallel import Cancelled, in_parallel

MOST_SECONDS = 300  # for one cell
T = TypeVar("T")
_OF_A_TERMINAL = re.compile(
    r"_|PWD|OLDPWD|SHLVL|WINDOWID|COLUMNS|LINES|(I?TERM|WT|XDG)_SESSION(_ID)?|SECURITYSESSIONID"
    r"|SSH_(CLIENT|CONNECTION|TTY)|GPG_TTY|(TMUX|GNOME_TERMINAL|KONSOLE|VSCODE)(_\w+)?"
    r"|PYTEST_(CURRENT_TEST|XDIST_WORKER)"
)


class CellFailed(CourseError):
    def __init__(self, path: Path, cell: int, cause: str) -> None:
        super().__init__(f"{path}, cell {cell}: {cause}")
        self.cell, self.cause = cell, cause


class ListeningOutput(OutputWidget):
    """An Output widget, as `interact` makes, that never writes back to the kernel.

    nbclient would write on the socket where it waits for a cell's reply, and can then miss the
    reply and wait until the time limit.
    """

    def sync_state(self) -> None:
        pass


def executed(
    course: Course, name: str, notebook: NotebookNode, reads: Reads | None = None
) -> NotebookNode:
    """The notebook with fresh outputs. `name` is its path, such as "notebooks/glossary.ipynb".

    It runs in a scratch copy of the course, so it leaves no files. A solution runs in exercises/,
    with only what a learner would find there. What it reads is added to `reads`.
    """
    started: list[int] = []
    client = NotebookClient(
        deepcopy(notebook),
        kernel_name="python3",
        extra_arguments=[f"--InteractiveShellApp.extra_extensions={logged.__module__}"],
        record_timing=False,
        coalesce_streams=True,
        timeout=MOST_SECONDS,
        on_cell_execute=lambda cell, cell_index: started.append(cell_index + 1),
    )
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = ListeningOutput
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch, log = Path(folder, "course").resolve(), Path(folder, "reads")
        copy_as_published(course, scratch)
        home = home_of(name, scratch)
        home.mkdir(exist_ok=True)
        variables = kernel_variables() | {LOG: str(log)}
        try:
            # A cell's own errors come back as exceptions. The kernel's log is only noise here.
            ran = client.execute(cwd=str(home), env=variables, stderr=subprocess.DEVNULL)
        except CellExecutionError as error:
            said = " ".join(error.evalue.replace(str(scratch), str(course.root)).split())
            cause = f"it stopped with {error.ename}: {said[:400]}"
        except CellTimeoutError:
            cause = f"it ran for over {MOST_SECONDS} seconds."
        except DeadKernelError:
            cause = "it crashed Python."
        else:
            if reads is not None:
                _add_reads(reads, log, scratch)
            return ran
    raise CellFailed(course.root / name, started[-1], cause)


def home_of(name: str, root: Path) -> Path:
    """The folder that a notebook runs in. A solution runs where a learner's answers would."""
    return root / ("notebooks" if name.startswith("notebooks/") else "exercises")


def kernel_variables() -> dict[str, str]:
    """Without those that differ from one terminal to the next, so no result depends on them."""
    kept = {name: one for name, one in os.environ.items() if not _OF_A_TERMINAL.fullmatch(name)}
    return kept | ONE_THREAD


def published_files(course: Course) -> list[str]:
    """What a notebook finds around it, by paths from the top of the course."""
    notebooks = [*course.notebooks.glob("*.ipynb"), *course.exercises.glob("*.ipynb")]
    keys = [one for one in course.keys.rglob("*") if one.parent.name != "__pycache__"]
    paths = [path for path in [*notebooks, *keys] if path.is_file()]
    names = [path.relative_to(course.root).as_posix() for path in paths]
    return ["course.toml", *names, *attached(course)]


def copy_as_published(course: Course, scratch: Path) -> None:
    """So a notebook that needs a file which learners will not have fails here first."""
    for name in published_files(course):
        (scratch / name).parent.mkdir(exist_ok=True, parents=True)
        shutil.copy(course.root / name, scratch / name)
    if course.keys.is_dir():
        (scratch / course.keys.relative_to(course.root)).mkdir(exist_ok=True, parents=True)


def _add_reads(reads: Reads, log: Path, scratch: Path) -> None:
    found = logged(log)
    if found is None:
        reads.complete = False
        return
    for file, stamp in found.items():
        path = Path(file)
        if not path.is_relative_to(scratch):
            reads.outside[file] = stamp
        elif path.suffix == ".ipynb" and stamp and path.is_file():
            reads.notebooks[path.relative_to(scratch).as_posix()] = digest(path.read_bytes())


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
