"""A folder that version 1.0 graded carries on whole.

stored/term-1.0.zip is a simulated term as that version left it: its results, private/, and all
that was handed in. It has marks, overrides, late work, held work, Canvas and Moodle.
"""

import csv
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from course_checker.course import read_course
from course_tools.cli import main
from course_tools.grading.marks import marking
from tests.course_tools.grading.handing_in import (
    answers,
    assignment,
    edit,
    grade,
    text_of,
    uploaded,
    write,
)

OUT = Path("graded")


@pytest.fixture
def course(term, tmp_path):
    root = Path(shutil.copytree(term("written_points = 4", "late_penalty = 0.25").root, "course"))
    table = "[assignments.assignment_2]\n"
    edit(root / "course.toml", table, f"{table}late_penalty = 0.5\n")
    with zipfile.ZipFile(Path(__file__).with_name("stored") / "term-1.0.zip") as archive:
        archive.extractall(tmp_path)
    shutil.move("private", root / "private")
    return root


def rows():
    table = csv.DictReader((OUT / "grades.csv").read_text(encoding="utf-8").splitlines())
    return {row["student"]: {name: cell for name, cell in row.items() if cell} for row in table}


def pages():
    return {path.name: text_of(path) for path in OUT.glob("feedback/*")}


def reports(course, *flags):
    return main(["grade", "--out", str(OUT), "--course", str(course), *flags])


@pytest.mark.parametrize("lost", [None, ".results", "feedback", "grades.csv"])
def test_nothing_is_marked_again_whatever_became_of_the_course(course, monkeypatch, capsys, lost):
    before, said, marks = rows(), pages(), (OUT / "marks.csv").read_bytes()
    if lost:
        shutil.move(OUT / lost, "elsewhere")
    shutil.rmtree(course / "private")
    if lost not in ("feedback", "grades.csv"):
        edit(course / "course.toml", "late_penalty = 0.25", "late_penalty = 1")
    monkeypatch.setattr(marking, "run_notebook", None)
    for _ in range(2):
        assert reports(course) == 0
        now = rows()
        if lost == "grades.csv":  # which alone said that Moodle's work was on time
            now["Student B_72"]["late"] = "no"
        assert now == before and (OUT / "marks.csv").read_bytes() == marks
        if lost is None:
            assert pages() == said
        assert ("Grades that changed" in capsys.readouterr().out) <= (lost == "grades.csv")


def test_the_same_work_again_keeps_its_marks_and_overrides(course, capsys):
    before = rows()
    for work in ("one.zip", "two.zip", "practice.zip"):
        assert grade(work, OUT, "--course", course) == 0
    assert rows() == before and "Grades that changed" not in capsys.readouterr().out


def test_it_is_marked_against_its_own_term_after_a_new_secret(course, monkeypatch):
    before = rows()
    (course / "private").rename(course / "private-2030")
    monkeypatch.setattr("course_tools.publishing.release.stale", lambda _: [])
    assert main(["release", str(course), "--out", "handout", "--roster", "canvas.csv"]) == 0
    assert grade("one.zip", OUT, "--course", course, "--regrade") == 0
    assert rows() == before


def test_a_stricter_key_lowers_an_old_grade_only_on_request(course, capsys):
    key = "from course_lib.practice import Number\nEXERCISES = [Number(name='axle_fpr', right=7)]"
    write(course / "solutions/keys/01_ten_scores.py", key.encode())
    for _ in range(2):
        assert grade("practice.zip", OUT, "--course", course) == 0
        assert rows()["a"]["points"] == "2" and "with --regrade" in capsys.readouterr().out
        edit(course / "solutions/keys/01_ten_scores.py", "right=7", "right=7 ")
    assert grade("practice.zip", OUT, "--course", course, "--regrade") == 0
    assert "a, 01_ten_scores: from 2 of 9 to 0 of 1" in capsys.readouterr().out


def test_the_term_goes_on(course, capsys):
    before = rows()
    marks = (OUT / "marks.csv").read_text(encoding="utf-8")
    marks = re.sub(r"(studentf_416,.*),,\n", r"\1,4,\n", marks) + "b,assignment_1,is late,,,no,\n"
    (OUT / "marks.csv").write_text(marks, encoding="utf-8")
    write(Path("studenth_418_990_hw.ipynb"), assignment(read_course(course), "h"))
    assert grade("studenth_418_990_hw.ipynb", OUT, "--course", course) == 0
    assert "studentb_412, assignment_1: from 15 of 24 to 20 of 24" in capsys.readouterr().out
    assert uploaded(OUT) == {"412": "20", "416": "9"}
    assert {name for name, row in rows().items() if row != before[name]} == {
        *("studentb_412", "studentf_416", "studenth_418")
    }
    write(Path("studenta_411_900_hw.ipynb"), answers("assignment_1", right=1, student_id="a"))
    assert grade("studenta_411_900_hw.ipynb", OUT, "--course", course) == 0
    assert rows()["studenta_411"] == before["studenta_411"]
