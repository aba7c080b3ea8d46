"""What goes back to Canvas or Moodle can change only this assignment's grades."""

import zipfile
from pathlib import Path

import pytest

from benchmarks.canvas import Canvas
from course_tools.cli import main
from tests.course_tools.grading.handing_in import answers, grade, uploaded, write, zipped

pytestmark = pytest.mark.usefixtures("no_kernel")
OUT, BOOK, COLUMN = Path("out"), Path("book.csv"), "01 Ten scores (77)"
CLASS = {"a_411_901_hw.ipynb": answers(right=1), "b_412_902_hw.ipynb": answers(right=2)}
WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Online text,Last modified (grade),Feedback comments
Participant 71,Student A,Submitted for grading,{},9.00,Here it is,{},See me
Participant 72,Student B,Submitted for grading,,9.00,,-,
"""


@pytest.fixture
def canvas(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people = {411 + n: (x.upper(), x) for n, x in enumerate("abc")}
    return Canvas({COLUMN: "9.00", "Midterm (78)": "100.00"}, people)


def run(files, *flags):
    assert grade(zipped(Path("in.zip"), files), OUT, *flags) == 0
    return uploaded(OUT)


def returned():
    with zipfile.ZipFile(OUT / "feedback.zip") as archive:
        return [name.split("_")[0] for name in archive.namelist()]


def test_a_late_file_touches_one_cell_however_old_the_export(canvas):
    run(CLASS, "--gradebook", canvas.export(BOOK))
    canvas.upload(OUT / "gradebook.csv")
    canvas.cells |= {(413, "Midterm (78)"): "71.00", (411, COLUMN): "EX"}
    for _ in range(2):
        assert run({"c_413_903_hw.ipynb": answers(right=3)}) == {"413": "3"}
    assert canvas.upload(OUT / "gradebook.csv") == {(413, COLUMN)} and returned() == ["c"]


def test_a_cell_that_was_changed_in_canvas_is_left_until_the_grade_changes(canvas, capsys):
    run(CLASS, "--gradebook", canvas.export(BOOK))
    canvas.upload(OUT / "gradebook.csv")
    canvas.cells[411, COLUMN] = "8.00"
    assert run(CLASS, "--gradebook", canvas.export(BOOK)) == {}
    assert "a_411: left at 8.00, which was entered in Canvas" in capsys.readouterr().out
    assert run({"a_411_950_hw.ipynb": answers(right=3)}) == {"411": "3"}
    assert "a_411: 3 replaces 8.00" in capsys.readouterr().out


def test_grades_that_were_never_uploaded_can_be_had_again(canvas, capsys):
    run(CLASS, "--gradebook", canvas.export(BOOK))
    run({"c_413_903_hw.ipynb": answers(right=3)})
    assert "grades of a_411, b_412 were only in an earlier" in capsys.readouterr().out
    canvas.upload(OUT / "gradebook.csv")
    assert main(["grade", "--out", str(OUT), "--gradebook", str(canvas.export(BOOK))]) == 0
    assert uploaded(OUT) == {"411": "1", "412": "2"}


def test_a_column_that_only_sounds_right_is_asked_about_once(canvas, capsys):
    canvas.columns = {"Reading quiz for 01 Ten scores (70)": "5.00", "Week 1 (77)": "9.00"}
    canvas.cells[411, "Reading quiz for 01 Ten scores (70)"] = "5.00"
    assert grade(zipped(Path("in.zip"), CLASS), OUT, "--gradebook", canvas.export(BOOK)) == 1
    assert "--column" in capsys.readouterr().err
    run(CLASS, "--gradebook", BOOK, "--column", "week 1")
    canvas.upload(OUT / "gradebook.csv")
    run({"c_413_903_hw.ipynb": answers(right=3)}, "--gradebook", canvas.export(BOOK))
    assert canvas.upload(OUT / "gradebook.csv") == {(413, "Week 1 (77)")}


def test_a_quizs_file_is_matched_by_the_students_id(canvas):
    canvas.people[4120] = ("Student, A2", "a2")
    files = {"studenta24120_question_411_99310_hw.ipynb": answers(right=3)}
    assert run(files, "--gradebook", canvas.export(BOOK)) == {"4120": "3"}


def test_moodle_gets_no_feedback_by_a_number_that_may_be_a_groups(canvas, capsys):
    files = {"Team Red_72_assignsubmission_file/hw.ipynb": answers(right=1)}
    assert grade(zipped(Path("in.zip"), files), OUT) == 0
    assert not (OUT / "feedback.zip").exists() and "its worksheet" in capsys.readouterr().out


def test_moodle_is_told_the_order_and_when_its_worksheet_is_too_old(canvas, capsys):
    def hand_in(right, *flags):
        files = {"Student A_71_assignsubmission_file/hw.ipynb": answers(right=right)}
        assert grade(zipped(Path("in.zip"), files), OUT, *flags) == 0
        return (OUT / "gradebook.csv").read_text().splitlines(), capsys.readouterr().out

    write(BOOK, WORKSHEET.format("", "-").encode())
    lines, said = hand_in(1, "--gradebook", BOOK)
    assert lines == [
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)",
        "Participant 71,Student A,Submitted for grading,1,9.00,-",
    ]
    assert "after the grades" in said and "download it again" not in said
    assert "download it again" in hand_in(2)[1]
    write(BOOK, WORKSHEET.format("1.00", "3 May 2030 9:15").encode())
    lines, said = hand_in(2, "--gradebook", BOOK)
    assert lines[1].endswith(",2,9.00,3 May 2030 9:15") and "download it again" not in said
