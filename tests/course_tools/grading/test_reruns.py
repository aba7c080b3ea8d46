"""Grading again into the same folder loses nothing."""

import errno
from pathlib import Path

import pytest

from course_tools.grading.marks import marking
from course_tools.grading.running.limits import MachineFault
from tests.course_tools.grading.handing_in import (
    answers,
    contents,
    grade,
    grades,
    points,
    text_of,
    uploaded,
    write,
    zipped,
)

pytestmark = pytest.mark.usefixtures("no_kernel")
BOOK = "Student,ID,SIS Login ID,Week 1 (77)\nA,411,a,{}\nB,412,b,{}\nC,413,c,{}\n"


@pytest.fixture
def out(tmp_path, monkeypatch, no_kernel):
    monkeypatch.chdir(tmp_path)
    write(Path("book.csv"), BOOK.format("", "", "").encode())
    files = {"a_411_901_hw.ipynb": answers(right=1), "b_412_902_hw.ipynb": answers(right=2)}
    assert grade(zipped(Path("class.zip"), files), "out", "--gradebook", "book.csv") == 0
    return Path("out")


def test_one_late_file_joins_the_class(out):
    Path("class.zip").unlink()
    write(Path("c.ipynb"), answers(right=3))
    assert grade("c.ipynb", out) == 0
    assert points(out) == {"a_411": "1", "b_412": "2", "c": "3"}
    assert uploaded(out) == {"413": "3"}
    assert len(list(out.glob("feedback/*"))) == 3
    assert grade("c.ipynb", out, "--fresh") == 0
    assert points(out) == {"c": "3"} and not (out / "gradebook.csv").exists()
    assert len(list(out.glob("feedback/*"))) == 1
    assert "a_411 Exercises 01: Ten scores 1 of 9 no grade" in text_of(out / "class.html")


def test_a_second_attempt_still_counts_when_the_first_is_graded_again(out):
    write(Path("first/c.ipynb"), answers(right=1))
    write(Path("second/c.ipynb"), answers(right=3))
    for source, wanted in [("first", "1"), ("second", "3"), ("first", "3")]:
        assert grade(source, out) == 0 and points(out)["c"] == wanted


def test_a_damaged_file_does_not_take_the_place_of_a_graded_one(out):
    assert grade(zipped(Path("class.zip"), {"a_411_901_hw.ipynb": b'{"cells": ['}), out) == 0
    assert points(out) == {"a_411": "1", "b_412": "2"}


def test_a_renamed_file_leaves_no_row_behind(out):
    write(Path("more/hw.ipynb"), answers(right=3))
    assert grade("more", out) == 0
    Path("more/hw.ipynb").rename("more/c.ipynb")
    assert grade("more", out) == 0
    assert set(points(out)) == {"a_411", "b_412", "c"}


@pytest.mark.parametrize("places", [("x", "y"), ("x", "x")])
def test_files_of_one_name_from_two_students_stay_two(out, places):
    for place, own in zip(places, "pq", strict=True):
        write(Path(place, "assignment_1.ipynb"), answers("assignment_1", student_id=own))
        assert grade(Path(place, "assignment_1.ipynb"), out) == 0
    assert {"assignment_1", "assignment_1 (2)"} < set(points(out))


def test_a_notebooks_name_without_its_number_is_nobodys_name(out):
    for right in (1, 2):
        write(Path("ten_scores.ipynb"), answers(right=right))
        assert grade("ten_scores.ipynb", out) == 0
    assert (points(out)["ten_scores"], points(out)["ten_scores (2)"]) == ("1", "2")


@pytest.mark.parametrize(
    "name", ["grades.csv", "gradebook.csv", "class.html", "feedback/a_411.html"]
)
def test_an_edited_file_is_never_overwritten(out, name, capsys):
    with (out / name).open("ab") as file:
        file.write(b"mine")
    before = contents(out)
    assert grade(zipped(Path("late.zip"), {"a_411_999_hw.ipynb": answers(right=3)}), out) == 1
    assert contents(out) == before and str(out / name) in capsys.readouterr().err


def test_an_unrelated_file_is_never_overwritten(out):
    write(Path("other/grades.csv"), b"mine")
    assert grade("class.zip", "other") == 1
    assert contents(Path("other")) == {Path("other/grades.csv"): b"mine"}


def test_a_folder_from_before_there_were_receipts_is_usable_and_loses_nothing(out):
    old = {
        "grades.csv": b"student,assignment,points,possible,status,mine\r\n"
        b"c,01_ten_scores,1,9,ok,\r\nd,01_ten_scores,7,9,ok,spoke to them\r\n",
        "class.html": b"<title>How the class did</title>",
        "gradebook.csv": b"edited",
        "feedback/d.html": b"<title>Feedback for d</title>",
    }
    for name, content in (old | {".results/0.json": b"{}", "feedback/mine.html": b"mine"}).items():
        write(Path("old", name), content)
    write(Path("c.ipynb"), answers(right=3))
    for _ in range(2):
        assert grade("c.ipynb", "old") == 0
        assert points(Path("old")) == {"c": "3", "d": "7"}
        assert grades(Path("old"))["d"]["mine"] == "spoke to them"
        assert {name: Path("old/earlier", name).read_bytes() for name in old} == old
        assert Path("old/feedback/mine.html").read_bytes() == b"mine"


def test_a_disk_that_fills_at_any_write_leaves_all_old_or_all_new(out, monkeypatch):
    before, real = contents(out), Path.write_bytes
    source = zipped(Path("late.zip"), {"a_411_999_hw.ipynb": answers(right=3)})
    for room in range(50):
        left = iter(range(room))

        def write_bytes(path, content, left=left):
            if next(left, None) is None:
                real(path, content[:5])
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(path, content)

        monkeypatch.setattr(Path, "write_bytes", write_bytes)
        if grade(source, out) == 0:
            break
        assert contents(out) == before
    assert room > 3 and uploaded(out) == {"411": "3"}


def test_a_fault_of_the_machine_is_told_and_is_no_grade(out, monkeypatch, capsys):
    def fails(*_):
        raise MachineFault("The disk is full.")

    write(Path("c.ipynb"), answers(right=3))
    with monkeypatch.context() as patch:
        patch.setattr(marking, "run_notebook", fails)
        assert grade("c.ipynb", out) == 1
    assert points(out)["c"] == "" and "The disk is full" in text_of(out / "class.html")
    assert "run the same command again" in capsys.readouterr().out
    assert grade("c.ipynb", out) == 0 and points(out)["c"] == "3"


def test_a_late_file_that_cannot_be_read_has_nothing_to_upload(out):
    write(Path("c.pdf"), b"%PDF")
    assert grade("c.pdf", out) == 0
    assert uploaded(out) == {} and points(out) == {"a_411": "1", "b_412": "2", "c": ""}
