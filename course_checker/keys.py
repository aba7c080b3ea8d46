"""The exercises that a course's keys declare, by notebook or by name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from course_checker.assignments.handout import EXAMPLE_ID, case_of
from course_checker.course import Course
from course_checker.exercise import Exercise, Verdict
from course_checker.key_loading import key_of
from course_checker.settings import CourseError, did_you_mean


def exercises_of(course: Course, notebook: str, student_id: str = "") -> tuple[Exercise, ...]:
    """A notebook's exercises, in order. An assignment's answers depend on the id; no name does."""
    if notebook in course.assignments:
        return tuple(case_of(course, notebook, student_id or EXAMPLE_ID).questions)
    if notebook not in course.practice:
        raise ValueError(
            f"No notebook is called {notebook!r}. Choose from {', '.join(course.practice)}."
        )
    declared = _declared(key_of(course, notebook), notebook)
    return tuple(
        replace(one, points=0) if is_left_out(course, notebook, one) else one for one in declared
    )


def is_left_out(course: Course, notebook: str, exercise: Exercise) -> bool:
    """Whether it is a diagnostic's question on a lesson that this course does not teach.

    Learners are not asked it. In a copy that still has it, it is in no score and no plan.
    """
    has_a_lesson = exercise.lesson != notebook
    return notebook in course.diagnostics and has_a_lesson and not course.lesson(exercise.lesson)


def without_unasked(course: Course, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Leave out each question worth no points that this copy lacks, or whose lesson is dropped.

    So a question can be added to a quiz that people have already answered.

    >>> from course_checker.course import installed
    >>> without_unasked(installed(), [Verdict("added_later", "missing", "", 0, 0, lesson=1)])
    []
    """
    return [
        verdict
        for verdict in verdicts
        if verdict.possible or (verdict.status != "missing" and course.lesson(verdict.lesson))
    ]


@lru_cache(maxsize=64)
def _declared(key: ModuleType, notebook: str) -> tuple[Exercise, ...]:
    declared = getattr(key, "EXERCISES", None)
    found = (declared,) if isinstance(declared, Exercise) else declared
    if not isinstance(found, Sequence) or not all(isinstance(one, Exercise) for one in found):
        lines = Path(str(key.__file__)).read_text(encoding="utf-8").splitlines()
        line = next((n for n, text in enumerate(lines, 1) if text.startswith("EXERCISES")), 1)
        raise CourseError(
            f"{key.__file__}, line {line}: a key needs a list of exercises called EXERCISES, as in "
            '`EXERCISES = (Number(name="axle_recall", right=3 / 4),)`.'
        )
    return tuple(one if one.lesson else replace(one, lesson=notebook) for one in found)


def find(course: Course, name: str) -> Exercise:
    """The practice exercise whose answer has this name."""
    if not isinstance(name, str):
        raise ValueError('Give the name of the answer in quotation marks, as in check("my_f1").')

    def never_mentions_it(notebook: str) -> bool:
        path = course.keys / f"{notebook}.py"
        return not path.exists() or f'"{name}"'.encode() not in path.read_bytes()

    # Trying the likely key first is quicker, and a slip in another key then stops nothing here.
    names = []
    notebooks = [one for one in course.practice if one not in course.assignments]
    for notebook in sorted(notebooks, key=never_mentions_it):
        for exercise in exercises_of(course, notebook):
            if exercise.name == name:
                return exercise
            names.append(exercise.name)
    raise ValueError(f"No exercise is called {name!r}.{did_you_mean(name, names)}")
