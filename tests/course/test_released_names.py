import json
from pathlib import Path

from tests.course.declared import EXERCISES, NOTEBOOKS


def test_no_released_exercise_is_renamed_or_moved():
    """Learners keep their notebooks, and their answers are found by name."""
    released = Path(__file__).with_name("released_names.json").read_text(encoding="utf-8")
    for notebook, names in json.loads(released).items():
        assert set(names) <= {exercise.name for exercise in NOTEBOOKS[notebook]}


def test_every_released_answer_still_earns_its_points():
    """Never regenerate the file. Right functions are in test_other_methods.py."""
    released = json.loads(Path(__file__).with_name("released_answers.json").read_bytes())
    for name, answer in released.items():
        exercise = EXERCISES[name]
        if not callable(exercise.right):
            assert exercise.mark(answer).points == 1, name
