"""With --course: whose id it is, what goes back to whom, and which course's keys are used."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from course_tools.classroom.roster import Enrolled, Roster
from course_tools.cli import main
from tests.course_tools.grading.handing_in import (
    answers,
    assignment,
    grade,
    grades,
    points,
    text_of,
    uploaded,
    write,
    zipped,
)

OUT = Path("out")
CANVAS = "Student,ID,SIS Login ID,Assignment 1 (77)\nA,411,a,{}\nB,412,b,{}\nC,413,c,{}\n"
ON_CANVAS = Roster([Enrolled(x, x.upper(), "Canvas", str(n), x) for n, x in enumerate("abc", 411)])
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 71,Student A,a@example.org,Submitted for grading - 2 days 1 hour late,,{},20.00,-
Participant 72,Student B,b@example.org,Submitted for grading,Team Red,{},20.00,-
Participant 73,Student C,c@example.org,Submitted for grading,Team Red,{},20.00,-
"""
BARE = Roster([Enrolled(x) for x in "abc"])


def graded(course, used, book=None):
    """`used` gives the id that each file was worked under."""
    files = {f"{name}.ipynb": assignment(course, own) for name, own in used.items()}
    flags = ["--course", course.root]
    if book:
        write(Path("book.csv"), book.format("", "", "").encode())
        flags += ["--gradebook", "book.csv"]
    assert grade(zipped(Path("in.zip"), files), OUT, *flags) == 0
    return [row["status"] for row in grades(OUT).values()]


def decide(word):
    marks = (OUT / "marks.csv").read_bytes()
    (OUT / "marks.csv").write_bytes(re.sub(rb"(yes or no,[^,]*),\w*,", rb"\1,%s," % word, marks))


@pytest.mark.parametrize(("roster", "book"), [(ON_CANVAS, None), (BARE, CANVAS), (None, CANVAS)])
def test_a_borrowed_id_is_held_and_its_owner_is_not(term, roster, book):
    used = {"studenta_411_1_hw": "a", "studentb_412_2_hw": "a", "studentc_413_3_hw": "b"}
    assert graded(term(roster=roster), used, book) == ["ok", *["under another student's id"] * 2]


def test_the_instructor_decides_and_the_other_students_case_is_not_shown(term):
    course, used = term(roster=ON_CANVAS), {"a_411_1_hw": "a", "b_412_2_hw": "a"}
    for word, entered, shown in [(None, None, False), (b"no", None, False), (b"yes", "17", True)]:
        if word:
            decide(word)
        graded(course, used, CANVAS)
        assert (uploaded(OUT)["411"], uploaded(OUT).get("412")) == ("17", entered)
        page = text_of(OUT / "feedback" / "b_412.html")
        assert ("The brief for a" in page, "bill_today" in page) == (shown, shown)


def test_ids_that_nobody_can_vouch_for(term, capsys):
    used = {"p": "x", "q": "x", "r": "example", "s": "y"}
    shared, _, example, alone = graded(term(), used)
    assert (
        "another student used too" in shared and "published solution" in example and alone == "ok"
    )
    shutil.rmtree(OUT)
    assert (
        graded(term(roster=BARE), {"a": "a", "b": "b", "z": "c"})[2]
        == "from someone not on the roster"
    )
    shutil.rmtree(OUT)
    assert graded(term(roster=BARE), {"anon_x7Kp2_1_hw": "a", "anon_y7Kp2_2_hw": "b"}) == ["ok"] * 2
    assert "2 of 2 files of assignment_1 could not be matched" in capsys.readouterr().out


def test_a_resit_replaces_the_first_sitting(term, capsys):
    course = term(roster=ON_CANVAS.with_resit("assignment_1", ["a", "b"]))
    used = {"a_411_9_hw": "a", "a_411_5_hw": "a+resit", "b_412_2_hw": "b"}
    assert graded(course, used) == ["ok", "ok"] and points(OUT) == {"a_411": "17", "b_412": "17"}
    assert "The brief for a+resit" in text_of(OUT / "feedback" / "a_411.html")
    assert re.findall(r"(\w+): has a resit", capsys.readouterr().out) == ["b_412"]


def test_moodle_from_the_worksheet_to_the_feedback(term):
    used = {
        "Student A_71_assignsubmission_file/hw": "a",
        "Team Red_71_assignsubmission_file/hw": "c",
    }
    assert graded(term("late_penalty = 0.5", roster=BARE), used, MOODLE) == ["ok", "ok"]
    assert (OUT / "gradebook.csv").read_text() == MOODLE.format(8.5, 17, 17)
    with zipfile.ZipFile(OUT / "feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}
    ending = "_assignsubmission_file/feedback.html"
    assert list(pages) == [f"Student {x}_{n}{ending}" for n, x in enumerate("ABC", 71)]
    assert [b"The brief for c" in page for page in pages.values()] == [False, True, True]


def test_canvas_can_match_each_file_of_the_feedback(term, capsys):
    course, text = term(), "Costs $5 or $6.\n\n<script>alert(1)</script> *so* `x`"
    names = ["a_LATE_411_901_link.ipynb", "team_2_412_902_hw.ipynb", "LATE_anon_x7Kp2_903_hw.ipynb"]
    files = {name: assignment(course, name[:2], written_answer=text) for name in names}
    files |= {"d_414_904_hw.pdf": b"%PDF", "e_415_905_hw.html": b"<html>"}
    assert grade(zipped(Path("in.zip"), files), OUT, "--course", course.root) == 0
    with zipfile.ZipFile(OUT / "feedback.zip") as archive:
        assert archive.namelist() == [
            "LATE_anon_x7Kp2_903_feedback.ipynb",
            "a_LATE_411_901_feedback.ipynb",
            "e_415_905_feedback.html",
            "team_n2_412_902_feedback.ipynb",
        ]
        notebook = json.loads(archive.read(archive.namelist()[1]))
    nbformat.validate(notebook)
    [source] = [cell["source"] for cell in notebook["cells"]]
    assert "17 of 20" in source and "Costs &#36;5" in source
    assert not re.search(r"[\n$`]|<script", source)
    assert "d_414: not in feedback.zip" in capsys.readouterr().out


def test_the_keys_are_those_of_the_course_that_is_named(term, capsys):
    course = shutil.copytree(term().root, "mine")
    key = Path(course, "solutions/keys/01_ten_scores.py")
    key.write_text(
        "from course_lib.practice import Number\nEXERCISES = (Number(name='axle_fpr', right=7),)"
    )
    write(Path("in/a.ipynb"), answers(right=0, axle_fpr=7))
    assert grade("in", "ours") == grade("in", "theirs", "--course", course) == 0
    assert (points(Path("ours")), points(Path("theirs"))) == ({"a": "0"}, {"a": "1"})

    assert main(["release", str(term().root), "--out", "handout"]) == 0
    assert (
        grade("in", OUT, "--course", "handout") == 1 and "is a handout" in capsys.readouterr().err
    )
    shutil.rmtree(Path(course, "exercises"))
    assert (
        grade("in", OUT, "--course", course) == 1
        and "metrics-course build" in capsys.readouterr().err
    )
    assert not OUT.exists()


def test_an_old_worksheet_does_not_say_that_a_new_file_was_on_time(term, capsys):
    course = term("late_penalty = 0.5")
    graded(course, {"Student A_71_assignsubmission_file/hw": "a"}, MOODLE)
    graded(course, {"Student B_72_assignsubmission_file/hw": "b"})
    assert [row["late"] for row in grades(OUT).values()] == ["yes", ""]
    assert "for 1 of 2, neither Canvas nor Moodle" in capsys.readouterr().out
