"""Find a student's case from their id, and show them all of it but the answers."""

import hashlib
import json
import os
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from types import ModuleType

from numpy.typing import NDArray

from course_checker.assignments.case import Case
from course_checker.assignments.drawing import first_fair
from course_checker.assignments.student_sheet import (
    NotOnRoster,
    archive_of,
    archived,
    as_sheet,
    from_sheet,
)
from course_checker.course import Course, course_around
from course_checker.feedback import AMBER, BLUE, Note, as_html, box
from course_checker.keys import key_of, slip_in_key
from course_checker.settings import CourseError
from course_checker.tutor import check

EXAMPLE_ID = "example"  # the id that solutions/ works

_NOT_READY = {
    "unanswered": "not answered yet.",
    "missing": "not found. Run its cell.",
    "malformed": "in the wrong form. Its check says why.",
    "error": "stops with an error. Its check shows where.",
}
_NO_ID = (
    'Put your id in the first code cell, in quotation marks, as in `student_id = "student-017"`. '
    "Then run the notebook again from the top."
)
_STRAYED = (
    "Your brief is in the folder that your instructor gave you, and this notebook is outside it. "
    "Move the notebook into `exercises` in that folder, and open it there."
)


def tidy_id(student_id: object) -> str:
    """An id without regard to capitals or spaces, or "" if this is no id.

    >>> tidy_id(" Student 017")
    'student017'
    """
    if not isinstance(student_id, str | Integral):
        return ""
    text = unicodedata.normalize("NFKC", str(student_id)[:100]).casefold()
    return "".join(c for c in text if c.isprintable() and not c.isspace())


def case_of(course: Course, assignment: str, student_id: str) -> Case:
    """The public case of a tidied id. In a private handout, it is theirs without its answers."""
    if (archive := _archive(course, assignment)).exists():
        return from_sheet(archived(archive, student_id))
    return drawn(course, key_of(course, assignment), public_seeds(assignment, student_id))


def public_seeds(assignment: str, student_id: str) -> tuple[bytes, ...]:
    ids = dict.fromkeys([EXAMPLE_ID, student_id])
    return tuple(hashlib.sha256(f"{assignment} {one}".encode()).digest() for one in ids)


def drawn(course: Course, key: ModuleType, seeds: tuple[bytes, ...]) -> Case:
    """The case of the last seed. It is unlike those of the first and of the two before it."""
    try:
        return _case(key, seeds)
    except CourseError:
        raise
    except Exception as error:
        raise slip_in_key(course, error) from None


@lru_cache(maxsize=64)
def _case(key: ModuleType, seeds: tuple[bytes, ...]) -> Case:
    return key.case(_facts(key, seeds)).seeded(seeds[-1])


@lru_cache(maxsize=32)
def _facts(key: ModuleType, seeds: tuple[bytes, ...]) -> object:
    earlier = [_facts(key, seeds[:end]) for end in range(1, len(seeds))]
    return first_fair(key, seeds[-1], [*earlier[:1], *earlier[1:][-2:]])


def _archive(course: Course, assignment: str) -> Path:
    if assignment not in course.assignments:
        raise ValueError(
            f"No assignment is called {assignment!r}. Try {', '.join(course.assignments)}."
        )
    return archive_of(course, assignment)


def sheet_in(course: Course, assignment: str, student_id: str) -> str:
    if (archive := _archive(course, assignment)).exists():
        return archived(archive, student_id)
    return as_sheet(case_of(course, assignment, student_id))


def _sheet_from_here(assignment: str, student_id: str) -> str:
    return sheet_in(course_around(Path()), assignment, student_id)


# The grader replaces this, because the kernel that it starts can see no course.
fetch_sheet: Callable[[str, str], str] = _sheet_from_here


@dataclass(frozen=True, repr=False)
class Handout:
    """One student's case. Shown in a notebook, it is their brief."""

    assignment: str
    student_id: str
    data: Mapping[str, NDArray]
    _case: Case
    _trouble: str  # why there is no brief

    def check(self, name: str) -> None:
        """Say whether an answer is there and has the right form, but not whether it is right."""
        from IPython.display import display

        nbgrader, case = os.environ.get("NBGRADER_EXECUTION"), self._case
        if self._trouble:
            display(self._brief())
            if nbgrader:  # where a cell that does not raise has passed
                raise AssertionError(self._trouble)
            return
        if nbgrader == "autograde":
            case = case_of(course_around(Path()), self.assignment, self.student_id)
            if not case.keyed:
                raise AssertionError("nbgrader cannot mark a private case: it has no key here.")
        questions = {question.name: question for question in case.questions}
        if name not in questions:
            raise ValueError(f"No question is called {name!r}. Choose from {', '.join(questions)}.")
        check(questions[name], sys._getframe(1).f_globals)

    def progress(self) -> Note:
        """Which answers are ready to hand in."""
        if self._trouble:
            return self._brief()
        variables, written = sys._getframe(1).f_globals, self._case.written
        forms = [question.form(question.observe(variables)) for question in self._case.questions]
        left = [f"`{f.exercise}`: {_NOT_READY[f.status]}" for f in forms if f.status != "ready"]
        lines = [
            f"{len(forms) - len(left)} of {len(forms)} answers are ready to hand in, under the id "
            f"`{self.student_id}`. Whether they are right is decided after that.",
            *left,
        ]
        if written and written.name in variables:  # a notebook from the first release has none
            text = variables[written.name]
            if not isinstance(text, str) or not text.strip(". \n"):
                lines.append(f"`{written.name}`: no sentences yet. Put them in quotation marks.")
        html = "".join(f"<div>{as_html(line)}</div>" for line in lines)
        return Note("\n".join(lines), box(AMBER if lines[1:] else BLUE, html))

    def _brief(self) -> Note:
        if self._trouble:
            return Note(self._trouble, box(AMBER, as_html(self._trouble)))
        title, paragraphs = f"The brief for `{self.student_id}`", self._case.brief
        html = "".join(f'<p style="margin:.7em 0">{as_html(text)}</p>' for text in paragraphs)
        text = "\n\n".join(textwrap.fill(text, 100) for text in [title, *paragraphs])
        return Note(text, box(BLUE, f"<strong>{as_html(title)}</strong>{html}"))

    def __repr__(self) -> str:
        return self._brief().text

    def _repr_html_(self) -> str:
        return self._brief().html


def my_case(assignment: str, student_id: object, private: bool = False) -> Handout:
    """The brief and the data for one student. Until the id has a case, the data is empty.

    `release` adds `private=True`, so that a notebook moved out of its handout shows no public case.

    >>> sorted(my_case("assignment_1", "student-017").data)
    ['labels', 'scores']
    """
    student_id = tidy_id(student_id)
    try:
        text, trouble = fetch_sheet(assignment, student_id or EXAMPLE_ID), _NO_ID * (not student_id)
    except NotOnRoster as refusal:
        text, trouble = fetch_sheet(assignment, EXAMPLE_ID), str(refusal)
    if private and not json.loads(text)["private"]:
        trouble = _STRAYED
    case = from_sheet(text)
    data = {name: values[: 0 if trouble else None] for name, values in case.data.items()}
    return Handout(assignment, student_id, data, case, trouble)
