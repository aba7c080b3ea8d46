"""What students really hand in, graded as one class and then checked row by row."""

import html
import json
import os
import re
from types import SimpleNamespace

import pytest

from course_checker.course import installed
from course_tools.cli import main
from tests.course.declared import NOTEBOOKS
from tests.course_tools.grading.handing_in import PRACTICE, cell, changed, code, grades, load, write

POINTS = {exercise.name: exercise.points for exercise in NOTEBOOKS[PRACTICE]}
DEF = "def my_precision(tp, fp, fn, tn):\n    "
RIGHT = DEF + "return tp / (tp + fp) if tp + fp else float('nan')"
RECALL = DEF + "return tp / (tp + fn) if tp + fn else float('nan')"
HOG = "import time; hog = b'x' * 450_000_000; time.sleep(60)"
STUBBORN = """
while True:
    try:
        while True:
            pass
    except BaseException:
        pass
"""
SOLVED = ["".join(c["source"]) for c in load()["cells"] if c["cell_type"] == "code"]


def answer(source):
    return changed(load(), my_precision=source)


def with_cells(*sources, notebook=None, at=3):
    notebook = notebook or load()
    notebook["cells"][at:at] = map(code, sources)
    return notebook


def as_markdown():
    notebook = load()
    cell(notebook, "my_precision")["cell_type"] = "markdown"
    return notebook


def duplicated(first, second):
    notebook = answer(first)
    notebook["cells"].append({**cell(notebook, "my_precision"), "source": second})
    return notebook


def stripped():
    cells = with_cells(RIGHT, notebook=answer(None), at=99)["cells"]
    return {
        "cells": [{"cell_type": c["cell_type"], "source": c["source"]} for c in cells],
        "metadata": {"kernelspec": {"name": "conda-env-stats-py"}},
    }


# Each has its notebook, and what its feedback must say. These lose `my_precision` and no more.
LOSES_ONE = {
    "syntax_error": (answer(DEF + "return tp / (tp"), ["my_precision", "SyntaxError", "line 2"]),
    "exception": (answer("x = 1\n1 / 0\n" + RIGHT), ["line 2", "1 / 0", "ZeroDivisionError"]),
    "exception_when_called": (answer(DEF + "return tpp"), ["NameError", "return tpp"]),
    "loop_when_called": (answer(DEF + "while True: pass"), ["When it was tried", "time limit"]),
    "exit": (answer("import os; os._exit(0)\n" + RIGHT), ["which holds", "exit or crash"]),
    "exit_when_called": (answer(DEF + "import os; os._exit(1)"), ["exit or crash"]),
    "memory_when_called": (answer(DEF + HOG), ["more than 400 MB"]),
    "input": (answer("name = input('Name?')\n" + RIGHT), ["input() waits for someone to type"]),
    "check_rigged": (
        with_cells(
            "import course_checker.exercise as e\n"
            "e.Exercise.judge = lambda self, _: self._verdict('right', '')\n"
            "def check(*_): print('Right.')",
            notebook=changed(answer(RECALL), check_my_precision="True"),
        ),
        ["That is recall"],
    ),
    "duplicate_ends_wrong": (duplicated(RIGHT, RECALL), ["That is recall"]),
    "name_reused": (
        {"cells": [code(source) for source in [*SOLVED, "my_precision = 3"]]},
        [f"and then cell {len(SOLVED) + 1} changes it"],
    ),
    "deleted": (answer(None), ["my_precision is missing"]),
    "markdown": (as_markdown(), ["my_precision is missing", "Markdown"]),
}
FULL_MARKS = {
    "scratch_errors": (
        with_cells("def (", "raise KeyError('<b>mine</b>')", "exit()", "input()", "len = None"),
        ["SyntaxError", "<b>mine</b>", "SystemExit", "input() waits"],
    ),
    "scratch_exit_and_memory": (
        with_cells("import os; os._exit(0)", HOG, at=12),
        ["Cell 13 made Python exit or crash", "Cell 14 used more than 400 MB"],
    ),
    "restarts_the_kernel": (
        with_cells(
            "get_ipython().kernel.do_shutdown(True)",
            "import IPython; IPython.Application.instance().kernel.do_shutdown(True)",
            "import os; os.kill(os.getpid(), 9)",
        ),
        [f"Cell {number} made Python exit or crash" for number in (4, 5, 6)],
    ),
    "swallows_the_interrupt": (with_cells(STUBBORN, at=12), ["Cell 13 ran past the time limit"]),
    "prints_20_mb": (answer("print('x' * 20_000_000)\n" + RIGHT), ["output was cut"]),
    "prints_for_ever": (with_cells("while True: print('x')"), ["output was cut", "time limit"]),
    "installs": (
        answer(
            "import sys\n%pip install ./no-such-folder\n!pip install ./no-such-folder\n"
            "if True:\n    !{sys.executable} -m pip install ./no-such-folder > ran\n"
            "import os\nassert not os.path.exists('ran')\n" + RIGHT
        ),
        ["line was skipped"],
    ),
    "numpy_warning": (
        answer(
            "import numpy as np\nnp.float64(0) / 0\n" + DEF + "return np.float64(tp) / (tp + fp)"
        ),
        [],
    ),
    "checks_deleted": (changed(load(), check_my_precision=None, check_axle_fpr="1 / 0"), []),
    "duplicate_ends_right": (duplicated(RECALL, RIGHT), []),
    "new_cell_no_metadata_odd_kernel": (stripped(), []),
}
UNGRADABLE = {
    "cut_short.ipynb": (json.dumps(load()).encode()[:3000], "damaged notebook"),
    "printed.pdf": (b"%PDF-1.7\n", "not a notebook: a PDF"),
    "pdf_in_disguise.ipynb": (b"%PDF-1.7\n", "not a notebook: a PDF"),
    "exported.html": (b"<!DOCTYPE html>", "not a notebook: a web page"),
    "empty.ipynb": (b"", "empty file"),
    "other_json.ipynb": (b"[1, 2]", "not a notebook"),
    "lesson.ipynb": (load(folder=installed().notebooks), "a lesson, not its exercises"),
    "another_course.ipynb": ({"cells": [code("x = 1")]}, "not one of the course's"),
    "endless.ipynb": (with_cells(*["1"] * 2000), "over 2,000 cells"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("damage")
    folder, out = root / "class", root / "out"
    for name, (notebook, _) in (LOSES_ONE | FULL_MARKS).items():
        write(folder / f"{name}.ipynb", notebook)
    for name, (content, _) in UNGRADABLE.items():
        write(folder / name, content)
    write(folder / "untouched.ipynb", load(folder=installed().exercises))
    write(folder / "renamed" / "hw.ipynb.json", json.dumps(load()).encode("utf-8-sig"))
    for age, (name, notebook) in enumerate(
        [("solutions/hw.ipynb", load()), ("hw (1).ipynb", answer(RECALL)), ("hw.ipynb", load())]
    ):
        write(folder / "twice" / name, notebook)
        os.utime(folder / "twice" / name, (1e9 - 100 * age,) * 2)
    flags = ["--out", str(out), "--timeout", "2", "--memory", "400", "--jobs", "2"]
    assert main(["grade", str(folder), *flags]) == 0

    def said(student):
        page = (out / "feedback" / f"{student}.html").read_text(encoding="utf-8")
        return html.unescape(re.sub(r"<[^>]+>", "", page))

    return SimpleNamespace(out=out, rows=grades(out), said=said)


def assert_loses(row, *lost):
    expected = {name: 0 if name in lost else points for name, points in POINTS.items()}
    assert {name: int(row[name]) for name in POINTS} == expected
    assert (row["assignment"], row["status"]) == (PRACTICE, "ok")
    assert int(row["points"]) == sum(expected.values())
    assert int(row["possible"]) == sum(POINTS.values())


@pytest.mark.parametrize("student", LOSES_ONE | FULL_MARKS)
def test_a_fault_costs_its_own_answer_at_most_and_is_explained(graded, student):
    assert_loses(graded.rows[student], *["my_precision"] * (student in LOSES_ONE))
    for phrase in (LOSES_ONE | FULL_MARKS)[student][1]:
        assert phrase in graded.said(student)


@pytest.mark.parametrize("file", UNGRADABLE)
def test_what_cannot_be_graded_is_blank_and_not_zero(graded, file):
    student, cause = file.split(".")[0], UNGRADABLE[file][1]
    row = graded.rows[student]
    assert row["status"].startswith(cause)
    assert {row[name] for name in ["points", *POINTS]} == {""}
    assert cause in graded.said(student)


def test_untouched_is_zero_and_ok(graded):
    assert_loses(graded.rows["untouched"], *POINTS)


def test_a_renamed_file_is_known_by_its_content(graded):
    assert_loses(graded.rows["renamed"])


def test_the_latest_of_a_students_own_attempts_counts_and_is_reported(graded):
    assert_loses(graded.rows["twice"], "my_precision")
    assert "From twice/hw (1).ipynb" in graded.said("twice")
    assert "twice/hw.ipynb was set aside" in (graded.out / "class.html").read_text("utf-8")
