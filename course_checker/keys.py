"""Load a course's keys: for each notebook in exercises/, the Python file of the same name.

A key has `EXERCISES`, or `draw` if it is an assignment's. Keys may import one another with a dot,
as in `from .shared import CELLS`.
"""

import sys
import traceback
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType

from course_checker.course import Course
from course_checker.exercise import Exercise
from course_checker.settings import CourseError, guess


def fingerprint(course: Course) -> str:
    """Changes whenever a key does."""
    digest = sha256()
    for path in sorted(course.keys.rglob("*.py")):
        digest.update(path.relative_to(course.keys).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def key_of(course: Course, notebook: str) -> ModuleType:
    """The key as it is on disk now, so that an edit counts without restarting the kernel."""
    if not any((course.keys / name).exists() for name in (f"{notebook}.py", notebook)):
        raise CourseError(
            f"{course.keys / notebook}.py is missing. It is the key to {notebook}.ipynb: write it, "
            "or take the notebook out of course.toml."
        )
    package = "course_keys_" + sha256(f"{course.keys}{fingerprint(course)}".encode()).hexdigest()
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(course.keys)]
    # Bytecode would litter the course, and can outlive an edit made within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return import_module(f"{package}.{notebook}")
    except Exception as error:
        raise slip_in_key(course, error) from None
    finally:
        sys.dont_write_bytecode = before


def slip_in_key(course: Course, error: Exception) -> CourseError:
    """An exception that a key's own code raised, as its file, its line and what went wrong."""
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError):
        places, cause = [*places, (error.filename or "", error.lineno)], error.msg
    ours = [f"{file}, line {line}" for file, line in places if course.keys in Path(file).parents]
    return CourseError(f"{[course.keys, *ours][-1]}: {type(error).__name__}: {cause}")


def exercises_of(course: Course, notebook: str, student_id: str = "") -> tuple[Exercise, ...]:
    """A notebook's exercises, in order. An assignment's answers depend on the id; no name does."""
    if notebook in course.assignments:
        from course_checker.assignments.handout import EXAMPLE_ID, case_of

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
    raise ValueError(f"No exercise is called {name!r}.{guess(name, names)}")
