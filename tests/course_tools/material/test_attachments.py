"""Only what a course uses or lists is published."""

import io
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_checker.course import installed, read_course
from course_checker.settings import CourseError
from course_tools.cli import main
from course_tools.material.attachments import attached, left_out
from course_tools.publishing.browser import runtime
from tests.browsers import program
from tests.course_tools.authoring.build.tiny import edit, make
from tests.course_tools.grading.handing_in import write
from tests.course_tools.grading.kernels import own_course

LESSON, SOLUTION = "notebooks/01_axles.ipynb", "solutions/01_axles.ipynb"
STRAYS = [
    f"{part}/{name}"
    for part in ("notebooks", "exercises")
    for name in (
        *("roster.csv", "scores.csv", "grades.csv", "check.py", "old_calls.csv", "calls.csv.bak"),
        *("test.csv", "validation.csv", "caravan.html", "simulated_payments_record_1.html"),
        *("scores/ada.html", "assignments/ada.py", "feedback/ada.html", "marked/calls.csv"),
    )
]


def add(path, text):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(
        new_code_cell(text[4:]) if text[:4] == ">>> " else new_markdown_cell(text)
    )
    nbformat.write(notebook, path)


def listing(root, *entries):
    edit(root / "course.toml", "title", f"files = {list(entries)}\ntitle")


@pytest.mark.parametrize(
    ("notebook", "text", "name"),
    [
        (LESSON, ">>> open('calls.csv')", "notebooks/calls.csv"),
        (LESSON, "Get [this](calls.csv), and not `scores.csv`.", "notebooks/calls.csv"),
        (LESSON, ">>> print('#', open('calls.csv'))  # or 'scores.csv'", "notebooks/calls.csv"),
        (LESSON, "[the data]: calls.csv", "notebooks/calls.csv"),
        (LESSON, "![](an%20axle.svg)", "notebooks/an axle.svg"),
        (LESSON, '<img src="img/été.png">', "notebooks/img/été.png"),
        (LESSON, ">>> open(DATA / 'data' / 'calls.csv')", "notebooks/data/calls.csv"),
        (LESSON, r">>> open(r'data\calls.csv')", "notebooks/data/calls.csv"),
        (LESSON, ">>> open(f'week{n}.csv')", "notebooks/week3.csv"),
        (LESSON, ">>> [open(f'{name}.csv') for name in ['calls']]", "notebooks/calls.csv"),
        (LESSON, ">>> glob('data/*.csv')", "notebooks/data/a.csv"),
        (LESSON, ">>> os.listdir('data')", "notebooks/data/more/a.bin"),
        (LESSON, ">>> import os, helper as h", "notebooks/helper.py"),
        (LESSON, ">>> from tools.plots import check", "notebooks/tools/__init__.py"),
        (SOLUTION, ">>> open('calls.csv')", "exercises/calls.csv"),
        (SOLUTION, ">>> open('../notebooks/calls.csv')", "notebooks/calls.csv"),
        (SOLUTION, ">>> sys.path.append('../notebooks'); import helper", "notebooks/helper.py"),
    ],
)
def test_a_file_that_is_named_goes_and_no_other(tmp_path, notebook, text, name):
    add(make(tmp_path) / notebook, text)
    for one in [name, *STRAYS]:
        write(tmp_path / one, b"")
    assert attached(read_course(tmp_path)) == [name]


def test_our_own_notebooks_name_none_of_a_teachers_files(tmp_path):
    course = own_course(tmp_path)
    for name in [*STRAYS, "notebooks/data/roster.csv"]:
        write(tmp_path / name, b"")
    assert attached(course) == ["notebooks/data/CREDIT.txt", "notebooks/data/bank.csv.gz"]
    assert left_out(installed()) == []


def test_a_module_brings_its_data_and_a_dropped_lesson_takes_its_own_away(tmp_path):
    add(make(tmp_path) / "notebooks/churn.ipynb", ">>> import helper")
    write(tmp_path / "notebooks/helper.py", b"open('calls.csv')")
    write(tmp_path / "notebooks/calls.csv", b"")
    assert attached(read_course(tmp_path)) == ["notebooks/calls.csv", "notebooks/helper.py"]
    edit(tmp_path / "course.toml", '"churn",', "")
    assert attached(read_course(tmp_path)) == []


def test_a_picture_of_the_answer_goes_only_with_the_solutions(tmp_path):
    add(make(tmp_path) / SOLUTION, "![](../exercises/answer.png)")
    write(tmp_path / "exercises/answer.png", b"")
    assert attached(read_course(tmp_path)) == []
    assert attached(read_course(tmp_path), solutions=True) == ["exercises/answer.png"]


def test_build_finds_a_file_that_learners_would_lack_and_listing_it_mends_that(tmp_path, capsys):
    add(make(tmp_path) / LESSON, ">>> open('CALLS.CSV'.lower()).close()")
    write(tmp_path / "notebooks/calls.csv", b"")
    command = ["build", str(tmp_path), "--only", "01_axles"]
    assert main(command) == 1
    said = capsys.readouterr()
    assert 'files = ["notebooks/calls.csv"]' in said.out and "FileNotFoundError" in said.err
    listing(tmp_path, "notebooks/calls.csv")
    assert main(command) == 0 and "do not get" not in capsys.readouterr().out


@pytest.mark.parametrize("entry", ["notebooks/call.csv", "solutions/keys", "../x", "", "."])
def test_a_listed_path_must_name_something_to_hand_out(tmp_path, entry):
    listing(make(tmp_path), entry)
    write(tmp_path / "notebooks/calls.csv", b"")
    with pytest.raises(CourseError, match="nothing to hand out there"):
        attached(read_course(tmp_path))


def opened(files):
    for name, content in files.items():
        yield name, content
        if name.endswith(".zip"):
            yield from opened(runtime.unzipped(io.BytesIO(content)))


def test_grades_among_the_exercises_reach_nothing_that_is_published(tmp_path):
    program("npm")
    root, out = make(tmp_path / "course"), tmp_path / "out"
    add(root / SOLUTION, ">>> 'calls.csv', 'grades.csv', 'marks.csv'")
    write(root / "exercises/calls.csv", b"the course's own")
    write(root / "exercises/roster.csv", b"id\nquillfeather\n")
    write(root / "exercises/extra/notes.txt", b"listed")
    listing(root, "exercises/extra")
    assert main(["build", str(root)]) == 0
    work = root / "exercises/submissions/quillfeather.ipynb"
    work.parent.mkdir()
    shutil.copy(root / SOLUTION, work)
    for graded in ("exercises/extra/graded", "exercises"):
        flags = ["--course", str(root), "--out", str(root / graded), "--no-isolation"]
        assert main(["grade", str(work.parent), *flags]) == 0
        assert b"quillfeather" in (root / graded / "grades.csv").read_bytes()
    for place, command in {
        "handout": ["release", str(root), "--out"],
        "site": ["site", "--practice", "--course", str(root)],
        "nbgrader": ["nbgrader", "--course", str(root)],
        "gradescope/a.zip": ["gradescope", str(root), "--assignment", "01_axles", "--out"],
    }.items():
        assert main([*command, str(out / place)]) == 0
        files = dict(opened(runtime.files_in(out / place.split("/")[0])))
        assert {b"the course's own", b"listed"} <= set(files.values()), place
        assert not [name for name in files if b"quillfeather" in name.encode() + files[name]], place
