"""What a student calls in an assignment: their brief, their data, and a check of form."""

import json
import os
import sys
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from numpy.typing import NDArray

from course_checker import grader_mode
from course_checker.assignments.case import Case
from course_checker.assignments.handout import EXAMPLE_ID, case_of, sheet_in, tidy_id
from course_checker.assignments.student_sheet import (
    NotOnRoster,
    from_sheet,
)
from course_checker.course import course_around
from course_checker.tutor import check
from course_checker.verdict_display import AMBER, BLUE, NOTHING, Note, as_html, box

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


@dataclass(frozen=True, repr=False)
class StudentCase:
    """One student's case. Shown in a notebook, it is their brief."""

    assignment: str
    student_id: str
    data: Mapping[str, NDArray]
    _case: Case
    _trouble: str  # why there is no brief

    def check(self, name: str) -> None:
        """Say whether an answer is there and has the right form, but not whether it is right."""
        from IPython.display import display

        if grader_mode.current():
            return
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
        if grader_mode.current():
            return NOTHING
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


def my_case(assignment: str, student_id: object, private: bool = False) -> StudentCase:
    """The brief and the data for one student. Until the id has a case, the data is empty.

    `release` adds `private=True`, so that a notebook moved out of its handout shows no public case.

    >>> sorted(my_case("assignment_1", "student-017").data)
    ['labels', 'scores']
    """
    student_id = tidy_id(student_id)
    try:
        text = _sheet(assignment, student_id or EXAMPLE_ID)
        trouble = "" if student_id else _NO_ID
    except NotOnRoster as refusal:
        text, trouble = _sheet(assignment, EXAMPLE_ID), str(refusal)
    if private and not json.loads(text)["private"]:
        trouble = _STRAYED
    case = from_sheet(text)
    data = {name: values[: 0 if trouble else None] for name, values in case.data.items()}
    return StudentCase(assignment, student_id, data, case, trouble)


def _sheet(assignment: str, student_id: str) -> str:
    if grader := grader_mode.current():
        return grader.sheet(assignment, student_id)
    return sheet_in(course_around(Path()), assignment, student_id)
