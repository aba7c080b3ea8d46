"""The notebooks in exercises/: what they should hold, and whether someone has changed them."""

import json
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from course_checker.course import Course
from course_checker.settings import CourseError
from course_tools.authoring.build.exercises import completed, without_answers
from course_tools.authoring.build.outputs import METADATA
from course_tools.files import digest
from course_tools.material import navigation, published

STAMP = "metrics_course"
STAMP_VERSION = 1


def solution_of(course: Course, stem: str) -> NotebookNode:
    """A solution, with all that follows from its key and from `course.toml` filled in."""
    name = f"solutions/{stem}.ipynb"
    solution = completed(course, stem, published.read_notebook(course.root / name))
    return navigation.refreshed(course, name, solution)


def exercises_from(course: Course, stem: str, solution: NotebookNode) -> NotebookNode:
    name = f"exercises/{stem}.ipynb"
    notebook = published.for_course(course, name, without_answers(solution))
    notebook = published.unlinked(notebook, name, published.names(course))
    notebook.metadata = {**METADATA, STAMP: {"version": STAMP_VERSION, "text": _text(notebook)}}
    return notebook


def is_untouched(path: Path) -> bool:
    """Whether its cells say what `build` wrote. Running it does not count as a change."""
    try:
        notebook = published.read_notebook(path)
    except CourseError:
        return False
    return notebook.metadata.get(STAMP, {}).get("text") == _text(notebook)


def no_longer_wanted(course: Course) -> Iterator[Path]:
    """What an earlier build generated for a lesson that has since been dropped."""
    for path in course.exercises.glob("*.ipynb"):
        if path.stem not in course.practice and is_untouched(path):
            yield path


def stale(course: Course) -> list[str]:
    """The exercise notebooks that `build` would change. This runs no notebook."""
    found = []
    for stem in () if course.is_handout else course.practice:
        name = f"exercises/{stem}.ipynb"
        wanted = exercises_from(course, stem, solution_of(course, stem))
        if not (course.root / name).exists() or _graded(
            published.notebook(course, name)
        ) != _graded(wanted):
            found.append(name)
    return found


def _text(notebook: NotebookNode) -> str:
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return digest(json.dumps(sources).encode())[:16]


def _graded(notebook: NotebookNode) -> tuple[str, list[object]]:
    roles = (cell.metadata.get("nbgrader", {}) for cell in notebook.cells)
    return _text(notebook), [role["points"] for role in roles if "points" in role]
