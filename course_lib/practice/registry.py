"""Every practice notebook, and its exercises in order."""

from difflib import get_close_matches
from importlib import import_module

from course_lib.practice.exercise import Exercise
from course_lib.syllabus import LESSONS

# Each notebook's declarations are in lessons/, in a module named like it without the number.
NOTEBOOKS: dict[str, tuple[Exercise, ...]] = {
    stem: import_module(f"course_lib.practice.lessons.{stem[3:]}").EXERCISES
    for stem in ["00_diagnostic", *(stem for stem, _ in LESSONS.values())]
}
EXERCISES = {exercise.name: exercise for group in NOTEBOOKS.values() for exercise in group}


def find(name: str) -> Exercise:
    """The exercise whose answer has this name."""
    if not isinstance(name, str):
        raise ValueError('Give the name of the answer in quotation marks, as in check("my_f1").')
    if name not in EXERCISES:
        guess = "".join(f" Did you mean {g!r}?" for g in get_close_matches(name, EXERCISES, n=1))
        raise ValueError(f"No exercise is called {name!r}.{guess}")
    return EXERCISES[name]
