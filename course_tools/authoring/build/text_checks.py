"""What can be found wrong with a notebook by reading it: dead links, and answers left in view."""

import re
import textwrap
from collections.abc import Collection, Iterator
from copy import deepcopy

from nbformat import NotebookNode

from course_checker.course import Course, Lesson, installed
from course_checker.settings import did_you_mean
from course_tools.authoring.build.exercises import REGION
from course_tools.material import published

LESSONS = re.compile(r"\b[Ll]essons? \d\d?(?:(?:,| and| to) \d\d?)*\b")


def dead_links(
    course: Course, name: str, notebook: NotebookNode, attachments: Collection[str]
) -> Iterator[str]:
    """A link to a dropped lesson is not dead, even once its file is gone: it becomes plain text."""
    kept = published.names(course, solutions=True)
    dropped = [path.relative_to(course.root).as_posix() for path in course.root.glob("*/*.ipynb")]
    dropped += [one.replace("solutions/", "exercises/") for one in dropped]
    known = {*kept, *dropped, *published.names(installed()), *attachments}
    for place, cell in enumerate(notebook.cells, 1):
        links = published.LINK.findall(cell.source) if cell.cell_type == "markdown" else []
        for target in (published.target(name, link) for _, link in links if link):
            if target not in known:
                cure = did_you_mean(target, [*kept, *attachments]) or " Put the file in notebooks/."
                yield (
                    f"{course.root / name}, cell {place}: a link leads to {target}, which learners "
                    f"will not have.{cure}"
                )


def dropped_lessons_named(course: Course, name: str, notebook: NotebookNode) -> Iterator[str]:
    """Sentences are never rewritten, so their author is told of each that names such a lesson."""
    on_disk = {Lesson(path).number for path in course.notebooks.glob("*.ipynb")}
    dropped = {number for number in on_disk if number and not course.lesson(number)}
    given = published.for_course(course, name, deepcopy(notebook))
    texts = {cell.id: cell.source for cell in given.cells if cell.cell_type == "markdown"}
    places = {
        str(place): named
        for place, cell in enumerate(notebook.cells, 1)
        if (named := dropped & _lessons_in(texts.get(cell.id, "")))
    }
    if places:
        numbers = ", ".join(f"{number:02}" for number in sorted(set().union(*places.values())))
        yield (
            f"{course.root / name}, cell {', '.join(places)}: the text names a lesson that the "
            f"course leaves out ({numbers}). Learners will read it as it stands."
        )


def _lessons_in(text: str) -> set[int]:
    numbers = set()
    for mention in LESSONS.findall(text):
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", mention):
            numbers |= {*range(int(first), int(last or first) + 1)}
    return numbers


def leaks(course: Course, stem: str, solution: NotebookNode, given: NotebookNode) -> Iterator[str]:
    """Worked answers that stand, word for word, in what the learner is given."""
    for place, cell in enumerate(solution.cells, 1):
        for is_a_body, code in REGION.findall(cell.source):
            # Broken code that a question quotes may well hold the lines that are right.
            cells = [one for one in given.cells if one.cell_type == "code" or not is_a_body]
            in_view = _squeezed(" ".join(one.source for one in cells))
            if re.search(rf"(?<!\w){re.escape(_squeezed(code))}(?!\.?\w)", in_view):
                first = textwrap.shorten(code, 60)
                yield (
                    f"{course.solutions / stem}.ipynb, cell {place}: the answer `{first}` also "
                    "stands outside the solution markers, where a learner sees it. Delete it there."
                )


def _squeezed(text: str) -> str:
    return " ".join(text.split())
