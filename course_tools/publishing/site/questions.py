"""An exercise notebook's questions, as its page asks them."""

import re
from dataclasses import dataclass
from hashlib import sha256

from markupsafe import Markup
from nbformat import NotebookNode

from course_checker.course import Course
from course_checker.diagnostic import is_closing, solution_to
from course_checker.exercise import Exercise
from course_checker.feedback import as_html, folded
from course_checker.keys import exercises_of
from course_tools.publishing.site.answers import Form, form_for

CHECK = re.compile(r"""^(?:\w+\.)?check\(["'](\w+)["']\)""", re.M)


@dataclass(frozen=True)
class Question:
    exercise: Exercise
    form: Form | None  # None if it can only be answered in the notebook
    stamp: str  # changes with its words or its answer, so that an old tick is not kept
    lesson: str  # the stem of the one that teaches it, or ""
    solution: Markup  # which only a closing quiz has

    @property
    def wording(self) -> dict[str, str]:
        """What each letter of a quiz says."""
        return dict(getattr(self.exercise, "wording", {})) if self.form else {}

    @property
    def hints(self) -> Markup:
        return Markup(folded(self.exercise.hints))


def checked_in(cell: NotebookNode) -> list[str]:
    shown = cell.cell_type == "code" and "jupyter-only" not in cell.metadata.get("tags", [])
    return CHECK.findall(cell.source) if shown else []


def questions_of(course: Course, stem: str, notebook: NotebookNode) -> dict[str, Question]:
    """By name. An assignment has none: its key is never read for a page."""
    if stem in course.assignments or not any(map(checked_in, notebook.cells)):
        return {}
    exercises = {one.name: one for one in exercises_of(course, stem)}
    questions, words, closing = {}, [], is_closing(course, stem)
    for cell in notebook.cells:
        words.append(cell.source)
        for one in [exercises[name] for name in checked_in(cell) if name in exercises]:
            form, lesson = form_for(course, one, closing), course.lesson(one.lesson)
            asked = repr((words, form and (form.labels, one.right, one.sealed)))
            stamp = sha256(asked.encode()).hexdigest()[:12]
            taught = lesson.stem if lesson else ""
            solution = Markup(as_html(solution_to(one)) if closing else "")
            questions[one.name] = Question(one, form, stamp, taught, solution)
        if checked_in(cell):
            words = []
    return questions
