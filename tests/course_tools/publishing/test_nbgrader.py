"""The course under real nbgrader, which must agree with our grader."""

import csv
import errno
import json
import shutil
import subprocess
import sys

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderApp
from nbgrader.preprocessors import ClearSolutions

from benchmarks.grading import attempt
from course_checker.course import installed
from course_checker.keys import exercises_of
from course_tools import files
from course_tools.cli import main
from course_tools.material import published
from course_tools.publishing.nbgrader_course import source_notebook
from tests.course_tools.authoring.build.tiny import contents, edit, make, text
from tests.course_tools.grading.handing_in import PRACTICE, RIGHT_FPR, changed, grades, load, write
from tests.course_tools.grading.kernels import own_course


def nbgrader(command, *words):
    """The command's own application, in this process, as importing nbgrader takes seconds."""
    app = NbGraderApp.subcommands[command][0]()
    app.initialize(list(words))
    app.start()


def half_right(name):
    """Some answers by name, and the points that they should earn."""
    if name == PRACTICE:
        answers = {"axle_precision": "axle_precision = 7", "axle_fpr": RIGHT_FPR}
        answers["my_precision"] = (
            "import numpy as np\n"
            "def my_precision(tp, fp, fn, tn): return np.float64(tp) / (tp + fp)"
        )
        return answers, 2
    content, points = attempt("student-002", None)
    roles = [(c["metadata"].get("nbgrader", {}), c) for c in json.loads(content)["cells"]]
    return {role["grade_id"]: c["source"] for role, c in roles if role.get("solution")}, points


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own
@pytest.mark.parametrize("name", [PRACTICE, "assignment_1"])
def test_generate_autograde_and_export(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert main(["nbgrader", str(tmp_path)]) == 0
    nbgrader("generate_assignment", name)
    release, (answers, points) = tmp_path / "release" / name, half_right(name)
    handed_in = {
        "solved": load(name),
        "untouched": load(name, release),
        "half": changed(load(name, release), **answers),
    }
    for student, notebook in handed_in.items():
        write(tmp_path / "submitted" / student / name / f"{name}.ipynb", notebook)
    nbgrader("autograde", name)
    nbgrader("export")
    theirs = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    possible = sum(exercise.points for exercise in exercises_of(installed(), name))
    expected = {"solved": possible, "untouched": 0, "half": points}
    assert 0 < points < possible
    assert {row["student_id"]: float(row["score"]) for row in theirs} == expected

    only_half = [str(tmp_path / "submitted" / "half"), "--out", str(tmp_path / "ours")]
    assert main(["grade", *only_half]) == 0
    assert [int(row["points"]) for row in grades(tmp_path / "ours").values()] == [points]


@pytest.mark.parametrize("name", installed().practice)
def test_what_nbgrader_releases_is_the_exercise_and_no_more(name):
    clear = ClearSolutions(code_stub={"python": ""})
    released, _ = clear.preprocess(source_notebook(installed(), name), {})
    path = f"exercises/{name}.ipynb"
    exercise = published.unlinked(published.notebook(installed(), path), path, kept=())
    assert [c.source.strip() for c in released.cells] == [c.source.strip() for c in exercise.cells]
    assert not any(".ipynb)" in cell.source for cell in released.cells)


def test_the_written_answer_has_the_points_that_the_course_gives_it(tmp_path, monkeypatch):
    course = own_course(tmp_path / "course")
    heading = "[assignments.assignment_1]\n"
    edit(course.root / "course.toml", heading, f"{heading}written_points = 4\n")
    assert main(["nbgrader", str(tmp_path), "--course", str(course.root)]) == 0
    monkeypatch.chdir(tmp_path)
    nbgrader("generate_assignment", "assignment_1")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        assert book.find_assignment("assignment_1").max_score == 24
    keys = {path.name for path in (tmp_path / "release" / "assignment_1" / "keys").iterdir()}
    assert "assignment_1" in keys and "assignment_2" not in keys


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A teacher's course, in which `axle_fpr` has another answer than it has in ours."""
    root = make(tmp_path_factory.mktemp("tiny"))
    key, solution = root / "solutions/keys/01_axles.py", root / "solutions/01_axles.ipynb"
    for path in (key, solution, solution):
        edit(path, "axle_share", "axle_fpr")
    for path in (key, solution):
        edit(path, "3 / 4", "1 / 8")
    edit(solution, "Three of", "![An axle](../notebooks/an%20axle.svg) Three of")
    write(root / "notebooks" / "an axle.svg", b"<svg/>")
    opens = "open('../notebooks/data/n.txt').close()\nfrom course_lib"
    edit(solution, "from course_lib", opens)  # if this fails, `check` is never imported
    write(root / "notebooks" / "data" / "n.txt", b"8")
    write(root / "exercises" / "axles.csv", b"1")
    edit(root / "course.toml", "title", 'files = ["exercises/axles.csv"]\ntitle')
    assert main(["build", str(root)]) == 0
    return root


@pytest.fixture
def laid_out(built, tmp_path):
    """The course, nbgrader's folder, and the command that makes the one from the other."""
    root, folder = shutil.copytree(built, tmp_path / "tiny"), tmp_path / "school"
    command = ["nbgrader", str(folder), "--course", str(root)]
    assert main(command) == 0
    return root, folder, command


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_a_teachers_question_is_graded_by_their_key(laid_out, monkeypatch):
    monkeypatch.chdir(folder := laid_out[1])
    nbgrader("generate_assignment", "01_axles")
    ours = RIGHT_FPR.split(" = ")[1]
    for student, answer in {"theirs": "1 / 8", "ours": ours}.items():
        own = shutil.copytree("release/01_axles", folder / "submitted" / student / "01_axles")
        edit(own / "01_axles.ipynb", "axle_fpr = ...", f"axle_fpr = {answer}")
        edit(own / "keys" / "01_axles.py", "1 / 8", ours)  # nbgrader puts the real one back
    nbgrader("autograde", "01_axles")
    nbgrader("export")
    rows = csv.DictReader((folder / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: row["score"] for row in rows} == {"theirs": "1.0", "ours": "0.0"}
    assert "![An axle](from_lessons/an%20axle.svg)" in text(own / "01_axles.ipynb")
    assert "See churn." in text(own / "01_axles.ipynb")
    assert (own / "from_lessons" / "an axle.svg").exists() and (own / "axles.csv").exists()


def test_a_mended_key_arrives_and_an_instructors_files_are_never_replaced(laid_out, capsys):
    root, folder, command = laid_out
    write(folder / "nbgrader_config.py", b"# mine")
    edit(root / "solutions/keys/01_axles.py", "Not {got}", "No, not {got}")
    for _ in range(2):
        assert main(command) == 0
        assert "Kept your own nbgrader_config.py" in capsys.readouterr().out
    assert (folder / "nbgrader_config.py").read_bytes() == b"# mine"
    assert b"No, not" in (folder / "source/01_axles/keys/01_axles.py").read_bytes()


def test_a_full_disk_or_an_unbuilt_change_leaves_all_as_it_was(laid_out, monkeypatch, capsys):
    root, folder, command = laid_out
    before, replace_file = contents(folder), files.replace_file

    def fail_on_the_key(path, content):
        if path.suffix == ".py":
            raise OSError(errno.ENOSPC, "No space left on device")
        replace_file(path, content)

    edit(root / "course.toml", "Tiny", "Small")
    edit(root / "solutions/keys/01_axles.py", "Not {got}", "No, not {got}")
    monkeypatch.setattr(files, "replace_file", fail_on_the_key)
    assert main(command) == 1 and "No space" in capsys.readouterr().err
    edit(root / "solutions/01_axles.ipynb", "Three of", "Some of")
    assert main(command) == 1 and "metrics-course build" in capsys.readouterr().err
    assert contents(folder) == before


def test_a_path_to_the_lessons_files_is_changed_in_a_module_too_or_else_refused(tmp_path, capsys):
    root, school = make(tmp_path / "course"), tmp_path / "school"
    edit(root / "solutions/01_axles.ipynb", "from course_lib", "import helper\nfrom course_lib")
    write(root / "notebooks/n.txt", b"8")
    opens = "from pathlib import Path\nassert ({} / 'n.txt').read_text() == '8'"
    write(root / "exercises/helper.py", opens.format("Path('../notebooks')").encode())
    assert main(["build", str(root)]) == 0
    assert main(["nbgrader", str(school), "--course", str(root)]) == 0
    subprocess.run([sys.executable, "helper.py"], cwd=school / "source/01_axles", check=True)
    for pieces in ("Path('..') / 'notebooks'", "Path.cwd().parent / 'notebooks'"):
        write(root / "exercises/helper.py", opens.format(pieces).encode())
        assert main(["nbgrader", str(school), "--course", str(root)]) == 1
        assert pieces in capsys.readouterr().err
