"""The whole command, from a zip to a gradebook and pages."""

import os
import re
import shutil
import signal
import sys
import zipfile
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from benchmarks.grading import attempt
from course_tools.cli import main
from course_tools.grading.marks import marking
from course_tools.grading.running import isolation
from course_tools.grading.store import updating
from course_tools.grading.submissions import notebooks
from course_tools.parallel import Cancelled
from tests.course_tools.grading.handing_in import (
    RIGHT_FPR,
    answers,
    changed,
    code,
    contents,
    grade,
    grades,
    in_this_process,
    load,
    points,
    text_of,
    uploaded,
    write,
)

MARKUP = "<img src=x onerror=document.title=1>"
BOOK = "Student,ID,Section,Assignment 1 (77)\nPoints Possible,,,40\n" + "".join(
    f"Student {n},{n},A,{{}}\n" for n in range(411, 417)
)


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    root = tmp_path_factory.mktemp("canvas")
    content, earned = attempt("student-001", None)
    write(root / "example.ipynb", load("assignment_1"))
    write(root / "no_id.ipynb", changed(load("assignment_1"), student_id="student_id = ..."))
    with zipfile.ZipFile(root / "class.zip", "w") as archive:
        archive.writestr("a_LATE_411_9931_hw-1.ipynb", content)
        archive.writestr("a_411_998_hw.ipynb", (root / "example.ipynb").read_bytes())
        copy = content.replace(b"student-001", b" Student-001")
        copy = re.sub(rb"positive_label = '\w+'", f"positive_label = '{MARKUP}'".encode(), copy)
        archive.writestr(f"{MARKUP}_412_9932_hw.ipynb", copy)
        archive.write(root / "example.ipynb", "c_413_9933_hw.ipynb")
        archive.write(root / "no_id.ipynb", "d_414_9934_hw.ipynb")
        archive.writestr("=1+1_415_9935_hw.pdf", b"%PDF-1.7")
        archive.writestr("../stray.ipynb", b"{}")
    (root / "work").mkdir()
    (root / "book.csv").write_text(BOOK.format(*[""] * 6))
    out = root / "work" / "out"
    command = ["grade", root / "class.zip", "--out", out, "--gradebook", root / "book.csv"]
    assert main(list(map(str, command))) == 0
    return root, out, earned, list(map(str, command))


def test_the_gradebook_is_filled_only_where_a_grade_is_sure(canvas):
    root, out, earned, _ = canvas
    copier = int(grades(out)[f"{MARKUP}_412"]["points"])
    assert copier == earned - 1 > 0
    assert uploaded(out) == {"411": str(2 * earned), "412": str(2 * copier)}
    assert (root / "book.csv").read_text() == BOOK.format(*[""] * 6)
    unmatched = (out / "unmatched.txt").read_text()
    assert "c_413: not filled in (it uses the id of the published solution)" in unmatched
    assert "d_414: not filled in (no student id)" in unmatched
    assert "stray: matches no rows" in unmatched and "Student 416 (416): no submission" in unmatched


def test_a_second_run_starts_no_kernel_and_reports_the_same(canvas, monkeypatch, capsys):
    _, out, _, command = canvas
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    monkeypatch.setattr(updating, "mark", None)
    assert main(command) == 0
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before
    printed = capsys.readouterr().out
    assert f"{MARKUP}_412, a_411: share the id 'student-001'" in printed
    assert "a_411_998_hw.ipynb was set aside" in printed


def test_names_stay_text_and_inside_the_folder(canvas):
    root, out, _, _ = canvas
    assert grades(out)["'=1+1_415"]["points"] == ""
    assert list(root.rglob("stray*")) == [out / "feedback" / "stray.html"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_in_a_browser(canvas, browser, scheme):
    page = browser.new_page(color_scheme=scheme, viewport={"width": 390, "height": 800})
    page.goto((canvas[1] / "class.html").as_uri())
    for _ in ("the class", "one student"):
        assert MARKUP in page.inner_text("main") and not page.query_selector("img")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        found = Axe().run(page).response["violations"]
        assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []
        if link := page.query_selector("a:has-text('_412')"):
            link.click()
            page.wait_for_url("**/feedback/*")
    assert page.title() == f"Feedback for {MARKUP}_412"


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
def test_an_interrupted_run_changes_no_report_and_keeps_what_is_finished(tmp_path, monkeypatch):
    folder, out, ran = tmp_path / "class", tmp_path / "out", []

    def run(task, limits, cancel):
        ran.append(len(task.cells))
        if ran == [1, 2, 3]:
            os.kill(os.getpid(), signal.SIGINT)
            assert cancel.wait(60)
            raise Cancelled
        return in_this_process(task)

    monkeypatch.setattr(marking, "run_notebook", run)
    write(folder / "a.ipynb", answers(right=1))
    assert grade(folder, out) == 0
    before = contents(out)
    write(folder / "a.ipynb", answers(right=2))
    write(folder / "b.ipynb", answers(right=3))
    assert grade(folder, out, "--jobs", 1) == 130 and contents(out) == before
    assert grade(folder, out) == 0
    assert ran == [1, 2, 3, 3] and points(out) == {"a": "2", "b": "3"}


def test_a_changed_file_is_graded_again(tmp_path, no_kernel):
    for source, earned in [("axle_fpr = 7", "0"), (RIGHT_FPR, "1")]:
        write(tmp_path / "a.ipynb", {"cells": [code(source)]})
        assert main(["grade", str(tmp_path), "--out", str(tmp_path)]) == 0
        assert [row["points"] for row in grades(tmp_path).values()] == [earned]


def test_files_that_are_too_large_or_for_another_week_are_never_run(tmp_path, monkeypatch):
    monkeypatch.setattr(updating, "mark", None)
    monkeypatch.setattr(notebooks, "MOST_BYTES", 10**6)
    write(tmp_path / "class" / "a.ipynb", load())
    write(tmp_path / "class" / "b.ipynb", b" " * (10**6 + 1))
    flags = ["--out", str(tmp_path), "--assignment", "assignment_1"]
    assert main(["grade", str(tmp_path / "class"), *flags]) == 0
    statuses = [row["status"] for row in grades(tmp_path).values()]
    assert statuses == ["the wrong notebook: 01_ten_scores", "over 1 MB"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--assignment", "week 5"], "--assignment must be one of"),
        (["--column", "Quiz"], "needs --gradebook"),
        (["--gradebook", "out/gradebook.csv"], "would overwrite"),
        (["--gradebook", "book.csv"], "Name it with --assignment"),
        (["--gradebook", "book.csv", "--assignment", "assignment_2"], "Name it with --column"),
    ],
)
def test_a_doubtful_command_is_refused_before_any_work(
    tmp_path, monkeypatch, capsys, flags, message
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "class" / "a.ipynb", load())
    write(tmp_path / "class" / "b.ipynb", load("assignment_2"))
    write(tmp_path / "book.csv", BOOK.encode())
    assert main(["grade", "class", "--out", "out", *flags]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.fixture
def no_sandbox(no_kernel, tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "why_not", lambda: "bubblewrap is not installed.")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-course" / "notebooks").mkdir(parents=True)


@pytest.mark.parametrize(
    ("file", "given"),
    [
        ("class/01_ten_scores.ipynb", "class"),
        ("01_ten_scores.ipynb", "01_ten_scores.ipynb"),
        ("my-course/exercises/kim.ipynb", "my-course/exercises"),
        ("my-course/exercises/kim/01_ten_scores.ipynb", "my-course/exercises"),
    ],
)
def test_with_no_sandbox_other_peoples_work_is_refused(no_sandbox, capsys, file, given):
    write(Path(file), answers())
    assert grade(given, "out") == 1 and not Path("out").exists()
    assert re.search("not installed.*--no-isolation", capsys.readouterr().err)
    assert grade(given, "out", "--no-isolation") == 0
    for told in (capsys.readouterr().out, text_of(Path("out/class.html"))):
        assert told.count("without isolation") == 1


@pytest.mark.parametrize("given", ["my-course/exercises", "my-course/exercises/assignment_1.ipynb"])
def test_your_own_work_needs_no_flag_and_each_try_takes_the_last_ones_place(no_sandbox, given):
    write(Path("my-course/exercises/01_ten_scores.ipynb"), answers())
    for own_id, right, earned in [("kim", 1, "1"), ("lee", 2, "3")]:
        work = answers("assignment_1", right=right, student_id=own_id)
        write(Path("my-course/exercises/assignment_1.ipynb"), work)
        assert grade(given, "out") == 0 and points(Path("out"))["assignment_1"] == earned
    assert "without isolation" not in text_of(Path("out/class.html"))
    shutil.copytree("my-course", "theirs")
    assert grade(given.replace("my-course", "theirs"), "out") == 1
    assert grade(given, "other", "--require-isolation") == 1 and not Path("other").exists()
