"""Whose each file is, and which of their files is graded."""

import os
from dataclasses import replace

import pytest

from course_checker.course import installed
from course_tools.classroom.download_names import Student, from_canvas, from_moodle
from course_tools.grading.submissions.notebooks import Catalogue, course_cells
from tests.course_tools.grading.handing_in import (
    answers,
    grade,
    grades,
    load,
    points,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("no_kernel")


@pytest.mark.parametrize(
    ("file", "name", "late", "attachment"),
    [
        ("studenta_412_9931_hw.ipynb", "studenta_412", False, 9931),
        ("studenta_LATE_412_9931_hw-1.ipynb", "studenta_412", True, 9931),
        ("student_2_412_9931_hw.ipynb", "student_2_412", False, 9931),
        ("étudiant李_412_9931_hw (1).ipynb", "étudiant李_412", False, 9931),
        ("studenta_412_9931_01_ten_scores.ipynb", "studenta_412", False, 9931),
        ("studenta_412_9931_10_choose_honestly.ipynb", "studenta_412", False, 9931),
        ("studenta_418_9939_20231234_hw.ipynb", "studenta_418", False, 9939),
        ("studenta_18_9939_20261201_hw.ipynb", "studenta_18", False, 9939),
        ("studenta_LATE_412_9931_20261201_hw.ipynb", "studenta_412", True, 9931),
        ("anon_412_9931_hw.ipynb", "anon_412", False, 9931),
        ("LATE_anon_x7Kp2_9931_hw.ipynb", "anon_x7Kp2", True, 9931),
        ("studenta_LATE_412_link.html", "studenta_412", True, 0),
        ("anon_x7Kp2_text.html", "anon_x7Kp2", False, 0),
    ],
)
def test_canvas_names(file, name, late, attachment):
    found = from_canvas(file)
    assert found.student == Student(name, "Canvas", name.split("_")[-1])
    assert (found.late, found.attachment) == (late, attachment)


def test_the_gradebook_settles_what_a_name_leaves_open():
    assert from_canvas("team_204_412_9931_hw.ipynb", {"412"}).student.name == "team_204_412"


@pytest.mark.parametrize(
    "file",
    [
        "Student A_5531_assignsubmission_file/hw.ipynb",
        "Student A_5531_assignsubmission_file_/hw_1_2_3.ipynb",
        "Student A_5531_assignsubmission_file_hw.ipynb",
        "Week 5/Student A_5531_assignsubmission_file/work/hw.ipynb",
    ],
)
def test_moodle_names(file):
    assert from_moodle(file.split("/")) == Student("Student A_5531", "Moodle", "5531")


@pytest.mark.parametrize(
    "students",
    [
        {"assignment_1_20231001_a.ipynb": None, "assignment_1_20231002_b.ipynb": None},
        {"stats_101_20231001_a.ipynb": None, "stats_101_20231002_b.ipynb": None},
        {"stats_2026_17_a.ipynb": None, "stats_2026_18_b.ipynb": None},
        {"hw_2026_1_a.ipynb": None, "hw_2026_1_b.ipynb": None},
        {"class/a.b.ipynb": "a.b", "class/c.ipynb.json": "c", "class/d/hw.ipynb": "d"},
        {"term/class/a/hw.ipynb": "a", "term/class/b/hw.ipynb": "b"},
        {"class/hw_1.ipynb": "hw_1", "class/hw_2.ipynb": "hw_2"},
        {"monday/a.ipynb": "monday/a", "monday/b.ipynb": "monday/b", "friday/hw.ipynb": "friday"},
        {
            "x/a/hw.ipynb": "x/a",
            "x/b/hw.ipynb": "x/b",
            "y/a/hw.ipynb": "y/a",
            "y/b/hw.ipynb": "y/b",
        },
    ],
)
@pytest.mark.parametrize("as_zip", [False, True])
def test_no_two_students_are_merged(tmp_path, students, as_zip):
    files = {name: answers(right=n) for n, name in enumerate(students, 1)}
    for name, notebook in files.items():
        write(tmp_path / "in" / name, notebook)
    source = zipped(tmp_path / "in.zip", files) if as_zip else tmp_path / "in"
    assert grade(source, tmp_path / "out") == 0
    names = [student or name.removesuffix(".ipynb") for name, student in students.items()]
    assert points(tmp_path / "out") == {name: str(n) for n, name in enumerate(names, 1)}


def test_two_ids_in_one_folder_are_two_students_and_one_id_is_one(tmp_path, capsys):
    ids = {"a/hw.ipynb": "x", "a/hw (1).ipynb": "y", "b/monday.ipynb": "z", "b/tuesday.ipynb": "z"}
    files = {name: answers("assignment_1", student_id=own) for name, own in ids.items()}
    assert grade(zipped(tmp_path / "in.zip", files), tmp_path / "out") == 0
    assert set(grades(tmp_path / "out")) == {"a/hw", "a/hw (1)", "b"}
    assert "a: this folder seems to hold several students' work" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("wanted", "later"),
    [
        ("a/hw.ipynb", "a/hw (1).ipynb"),
        ("a/monday.ipynb", "a/tuesday.ipynb"),
        ("a_412_9931_hw.ipynb", "a_412_9950_hw-1.ipynb"),
    ],
)
def test_an_untouched_copy_never_beats_one_with_answers(tmp_path, wanted, later):
    files = {wanted: answers(right=2), later: load(folder=installed().exercises), "b.pdf": b"%PDF"}
    assert grade(zipped(tmp_path / "in.zip", files), tmp_path / "out") == 0
    assert list(points(tmp_path / "out").values()) == ["2", ""]


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (["a/hw_v10.ipynb", "a/hw_v9.ipynb"], "1"),
        (["a/hw_v2.ipynb", "a/hw_final.ipynb"], "2"),
        (["a/exercises/hw.ipynb", "a/solutions/hw.ipynb"], "1"),
        (["a_412_9950_hw-1.ipynb", "a_412_9931_hw.ipynb"], "1"),
        (["a_412_9931_hw_v10.ipynb", "a_412_9932_hw_v9.ipynb"], "1"),
    ],
)
def test_the_later_version_is_graded_whenever_it_was_saved(tmp_path, names, wanted):
    for n, name in enumerate(names, 1):
        write(tmp_path / "in" / name, answers(right=n))
        os.utime(tmp_path / "in" / name, (1e9 + 100 * n,) * 2)
    assert grade(tmp_path / "in", tmp_path / "out") == 0
    assert list(points(tmp_path / "out").values()) == [wanted]


def test_a_link_or_typed_text_is_its_students_with_the_reason(tmp_path):
    names = ["a_412_link.html", "b_LATE_413_text.html", "C_7_assignsubmission_onlinetext/text.html"]
    assert (
        grade(zipped(tmp_path / "in.zip", dict.fromkeys(names, b"<html>")), tmp_path / "out") == 0
    )
    assert {student: row["status"] for student, row in grades(tmp_path / "out").items()} == {
        "a_412": "a link, not a file",
        "b_413": "typed text, not a file",
        "C_7": "typed text, not a file",
    }


def test_blanks_are_told_from_answers_in_every_notebook():
    catalogue = Catalogue(installed())
    for name, exercises in catalogue.exercises.items():
        # With a changed comment, a cell is no longer known by being the same as ours.
        blank = [replace(cell, source=f"{cell.source}\n# mine") for cell in catalogue.blank(name)]
        solved = course_cells(installed().solutions / f"{name}.ipynb")
        assert (catalogue.answers_in(name, blank), catalogue.answers_in(name, solved)) == (
            0,
            len(exercises),
        )
        headings = catalogue.headings(name)
        assert all(
            len(headings[one.name]) > len("Question 10") or name not in installed().diagnostics
            for one in exercises
        )
