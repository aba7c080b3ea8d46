"""Read a file that was handed in, and recognise which of the course's notebooks it is.

Only the cells' text is used. Names, ids and metadata are the first things that students lose.
"""

import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course_checker import keys
from course_checker.assignments.handout import tidy_id
from course_checker.course import Course, Lesson, LessonName
from course_tools.grading.submissions.uploads import Upload

MOST_BYTES = 100 * 10**6
MOST_CELLS = 2_000

_STILL_BLANK = r"(?m)^[^#\n]*(?:[=:\[(,]|return) *\.\.\.(?= *(?:[,\])}#]|$))|^ +\.\.\.$"
_SEND_THE_NOTEBOOK = "Hand in the notebook itself: the file whose name ends in `.ipynb`."
_OTHER_FILES = {
    rb"%PDF": "a PDF",
    rb"PK\x03\x04": "a zip or an Office document",
    rb"(?i)\s*<(!doctype|html)": "a web page",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}


class Ungradable(Exception):
    """Raised with a status for grades.csv, and advice for the student."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, counting Markdown cells too
    is_code: bool
    source: str

    def defines(self, name: str) -> bool:
        """By its look, since a cell with a syntax error cannot be parsed."""
        return bool(re.search(rf"(?m)^[ \t]*(def +{name}\b|{name} *[=:](?!=))", self.source))


def cells_of(upload: Upload) -> list[Cell]:
    if upload.size > MOST_BYTES:
        raise Ungradable(
            f"over {MOST_BYTES // 10**6} MB",
            "Clear the outputs of all cells, save the notebook, and hand it in again.",
        )
    try:
        content = upload.read()
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError):
        raise Ungradable(
            "file cannot be opened", "It is damaged or locked. Hand it in again."
        ) from None
    return _parsed(content)


def course_cells(path: Path) -> list[Cell]:
    return _parsed(path.read_bytes())


def as_notebook(cells: Sequence[Cell]) -> bytes:
    """The least that `course_cells` needs to give these cells back."""
    kept = [{"cell_type": "code" if c.is_code else "markdown", "source": c.source} for c in cells]
    return json.dumps({"cells": kept}).encode()


def _parsed(content: bytes) -> list[Cell]:
    try:
        cells = [
            Cell(number, cell["cell_type"] == "code", _text(cell.get("source") or ""))
            for number, cell in enumerate(json.loads(content)["cells"], 1)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _why_unreadable(content) from None
    if len(cells) > MOST_CELLS:
        raise Ungradable(f"over {MOST_CELLS:,} cells", "Delete the cells that you do not need.")
    return cells


def _text(source: str | list[str]) -> str:
    return "".join(source).replace("\r\n", "\n").encode(errors="replace").decode()


def _why_unreadable(content: bytes) -> Ungradable:
    if not content.strip():
        return Ungradable("empty file", "Save the notebook, and hand it in again.")
    for start, kind in _OTHER_FILES.items():
        if re.match(start, content):
            return Ungradable(f"not a notebook: {kind}", _SEND_THE_NOTEBOOK)
    if re.match(rb'\W*\{\s*"(cells|metadata|nbformat)', content[:100]):
        return Ungradable(
            "damaged notebook: its JSON is cut short or corrupt",
            "The upload may have been interrupted. See that the notebook opens, and send it again.",
        )
    return Ungradable("not a notebook", _SEND_THE_NOTEBOOK)


class Catalogue:
    """A course's practice notebooks, each read once."""

    def __init__(self, course: Course, worked_in: bool = False) -> None:
        """`worked_in` says that the course's exercises/ are a learner's own, and not blanks."""
        self.course, self._worked_in = course, worked_in or course.is_handout
        self.exercises = {name: keys.exercises_of(course, name) for name in course.practice}
        self._blanks: dict[str, list[Cell]] = {}
        self._lessons = {f"# {Lesson(path).title}" for path in course.notebooks.glob("*.ipynb")}

    def blank(self, notebook: str) -> list[Cell]:
        """The notebook as students get it."""
        if notebook not in self._blanks:
            self._blanks[notebook] = course_cells(self.course.exercises / f"{notebook}.ipynb")
        return self._blanks[notebook]

    def recognise(self, cells: Sequence[Cell]) -> str:
        """The notebook with the most of its exercises defined or checked in these cells."""
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        found = re.findall(r"""(?m)^[ \t]*(?:def +(\w+)|(\w+) *[=:])|check\(["'](\w+)""", code)
        names = {name for groups in found for name in groups}
        hits = {n: sum(e.name in names for e in each) for n, each in self.exercises.items()}
        best = max(hits, key=hits.__getitem__, default="")
        # A lesson may happen to use an exercise's name for a variable of its own.
        if best and _title(cells) in self._lessons and hits[best] < len(self.exercises[best]) / 2:
            raise Ungradable(
                "a lesson, not its exercises", "Hand in the notebook from the `exercises` folder."
            )
        if not hits.get(best):
            raise Ungradable(
                "not one of the course's exercise notebooks",
                "None of its variables has the name of an answer. Start from the `exercises` "
                "folder.",
            )
        return best

    def answers_in(self, notebook: str, cells: Sequence[Cell]) -> int:
        """How many answers look written: their cell has lost the `...` that it came with."""
        changed = self._changed(notebook, cells)
        filled = [cell for cell in changed if not re.search(_STILL_BLANK, cell.source)]
        return sum(any(c.defines(one.name) for c in filled) for one in self.exercises[notebook])

    def is_started(self, notebook: str, cells: Sequence[Cell]) -> bool:
        if self._worked_in:
            return bool(self.answers_in(notebook, cells) or typed_id(cells))
        names = ["student_id", *(one.name for one in self.exercises[notebook])]
        return any(c.defines(name) for c in self._changed(notebook, cells) for name in names)

    def _changed(self, notebook: str, cells: Sequence[Cell]) -> list[Cell]:
        given = () if self._worked_in else [c.source for c in self.blank(notebook)]
        return [cell for cell in cells if cell.is_code and cell.source not in given]

    def headings(self, notebook: str) -> dict[str, str]:
        """What the notebook calls each exercise, with its subject if that is only a number."""
        found, heading = {}, ""
        for cell in self.blank(notebook):
            if not cell.is_code:
                marked = re.findall(r"(?m)^##+ (.*)|^\*\*(Question \d+)\.?\*\*", cell.source)
                heading = [heading, *map("".join, marked)][-1]
                continue
            for one in self.exercises[notebook]:
                if cell.defines(one.name):
                    lesson = self.course.lesson(one.lesson)
                    bare = lesson and re.fullmatch(r"(Question)? ?\d*\.?", heading)
                    subject = re.sub(r"^\d+ ", "", lesson.title) if lesson and bare else ""
                    found[one.name] = ": ".join(filter(None, [heading, subject]))
        return found

    def title(self, notebook: str) -> str:
        if lesson := self.course.lesson(notebook):
            return f"Exercises {lesson.title.replace(' ', ': ', lesson.number is not None)}"
        if notebook in self.course.diagnostics:
            when = "before" if notebook == self.course.diagnostics[0] else "after"
            return f"Diagnostic, {when} the course"
        return notebook.replace("_", " ").capitalize() or "Files that were not recognised"

    def lesson(self, name: LessonName) -> str:
        """As in "lesson 05, Price the mistakes", or "" if the course has dropped it."""
        lesson = self.course.lesson(name)
        return "lesson " + re.sub(r"^(\d+) ", r"\1, ", lesson.title) if lesson else ""


def typed_id(cells: Sequence[Cell]) -> str:
    """The student's id as it looks without running anything, or "" if it cannot be seen so."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    found = re.search(r"""(?m)^student_id *= *(?:["'](.*?)["']|(\d+))""", code)
    return tidy_id(found[1] or found[2]) if found else ""


def _title(cells: Sequence[Cell]) -> str:
    titles = (c.source.split("\n")[0] for c in cells if not c.is_code and c.source[:2] == "# ")
    return next(titles, "")
