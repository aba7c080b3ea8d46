"""solutions/ is the one source, and exercises/ is what it gives with the answers taken out."""

from copy import deepcopy

import nbformat
import pytest
from nbgrader.preprocessors import CheckCellMetadata, ComputeChecksums, Execute, LockCells
from nbgrader.utils import determine_grade, is_grade

from course_checker.course import installed
from course_tools.authoring.build import exercises as generator
from tests.course.declared import EXERCISES, LESSONS, NOTEBOOKS


def read(folder, stem):
    return nbformat.read(folder / f"{stem}.ipynb", as_version=4)


def verdicts(notebook, stem):
    namespace = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            exec(cell.source, namespace)
    return [exercise.judge(exercise.observe(namespace)) for exercise in NOTEBOOKS[stem]]


@pytest.mark.parametrize("stem", installed().practice)
def test_our_metadata_and_checksums_are_what_nbgrader_would_write(stem):
    ours = generator.without_answers(read(installed().solutions, stem))
    theirs = deepcopy(ours)
    for cell in theirs.cells:
        if role := cell.metadata.get("nbgrader"):
            del cell.metadata["deletable"], role["checksum"], role["cell_type"]
            cell.metadata.pop("editable", None)
    for step in (LockCells(), ComputeChecksums(), CheckCellMetadata()):
        theirs, _ = step.preprocess(theirs, {})
    assert theirs == ours


def test_every_practice_notebook_is_registered():
    assert {path.stem for path in installed().solutions.glob("[0-9]*.ipynb")} == set(NOTEBOOKS)


@pytest.mark.parametrize("stem", NOTEBOOKS)
def test_each_exercise_has_an_answer_cell_a_check_and_a_reason_in_that_order(stem):
    cells = read(installed().solutions, stem).cells
    places = [i for i, cell in enumerate(cells) if is_grade(cell)]
    for place, exercise in zip(places, NOTEBOOKS[stem], strict=True):
        answer, checked, reason = cells[place - 1 : place + 2]
        assert answer.metadata.nbgrader.grade_id == exercise.name
        assert checked.source == f'check("{exercise.name}")'
        assert reason.source.startswith(generator.WHY)


@pytest.mark.parametrize("stem", [stem for stem, _ in LESSONS.values()])
def test_a_lesson_and_its_exercises_link_to_each_other(stem):
    assert f"../exercises/{stem}.ipynb" in nbformat.writes(read(installed().notebooks, stem))
    assert f"../notebooks/{stem}.ipynb" in nbformat.writes(read(installed().exercises, stem))


def test_the_length_of_a_quiz_option_does_not_give_it_away():
    longest = shortest = 0
    quizzes = [one for one in EXERCISES.values() if getattr(one, "wording", None)]
    for quiz in quizzes:
        lengths = {letter: len(words) for letter, words in quiz.wording.items()}
        right, others = lengths.pop(quiz.right), lengths.values()
        assert 0.7 * min(others) <= right <= 1.25 * max(others), quiz.name
        longest += right > max(others)
        shortest += right < min(others)
    assert len(quizzes) >= 36 and max(longest, shortest) <= len(quizzes) / 3


def test_real_nbgrader_gives_a_half_right_notebook_the_same_points(monkeypatch):
    stem = "01_ten_scores"
    notebook = read(installed().exercises, stem)
    answers = {
        "axle_precision": "axle_precision = 0.6",
        "axle_fpr": "axle_fpr = 0.4",
        "my_precision": "def my_precision(tp, fp, fn, tn):\n    return np.float64(tp) / (tp + fp)",
        "mended_recall": "def mended_recall(actual, scores, threshold):\n    return oops",
        "quiz_flip": 'quiz_flip = "d"',
    }
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    ours = [verdict.points for verdict in verdicts(notebook, stem)]
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    notebook, _ = Execute().preprocess(notebook, {})
    assert [determine_grade(cell)[0] for cell in notebook.cells if is_grade(cell)] == ours
    assert sum(ours) == 3
