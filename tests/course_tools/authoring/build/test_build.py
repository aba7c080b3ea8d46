"""`build` on a teacher's own course: what it writes, and each slip that it must name."""

import shutil

import pytest

from course_checker.course import read_course
from course_tools import cli
from course_tools.authoring.build import command, stale
from course_tools.material import published
from tests.course_tools.authoring.build.tiny import contents, edit, make, text

KEY, LESSON = "solutions/keys/01_axles.py", "notebooks/01_axles.ipynb"
SOLUTION, EXERCISES = "solutions/01_axles.ipynb", "exercises/01_axles.ipynb"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = make(tmp_path_factory.mktemp("tiny"))
    assert cli.main(["build", str(root)]) == 0
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "tiny")


def build(root, *flags):
    return cli.main(["build", str(root), *flags])


def test_it_generates_the_exercises_the_map_and_the_way_onward(built):
    assert "axle_share = ..." in text(built / EXERCISES)
    assert "3 / 4" not in text(built / EXERCISES)
    rows = text(built / "notebooks/00_start.ipynb")
    assert "[01 Axles](01_axles.ipynb) | Which are cracked? | 5 | [exercises](../exe" in rows
    assert "| [Churn](churn.ipynb) | Who leaves? | 9 |  |" in rows
    assert text(built / LESSON).endswith("Next: [Churn](churn.ipynb). Who leaves?")
    assert text(built / "notebooks/churn.ipynb").endswith("That was the last lesson.")


def test_a_second_build_changes_nothing(root):
    before = contents(root)
    assert build(root) == 0
    assert contents(root) == before
    assert stale(read_course(root)) == []


def test_one_line_drops_a_lesson_and_its_links_become_text(root):
    edit(root / "course.toml", '    "01_axles",\n', "")
    assert build(root) == 0
    assert "Axles" not in text(root / "notebooks/00_start.ipynb")
    assert not (root / EXERCISES).exists() and (root / SOLUTION).exists()


def test_learners_get_the_new_order_even_before_a_build(root):
    edit(root / "course.toml", '    "churn",\n', "")
    course = read_course(root)
    given = {name: one.cells for name, one in published.notebooks(course).items()}
    assert "notebooks/churn.ipynb" not in given
    assert given[LESSON][2].source == "It is 0.286. See the other."
    assert given[EXERCISES][-1].source.endswith("That was the last lesson.")
    assert stale(course) == []


def test_a_changed_question_is_stale_until_it_is_built(root):
    edit(root / SOLUTION, "3 / 4", "1 / 4")
    edit(root / SOLUTION, "Three of", "One of")
    edit(root / KEY, "3 / 4", "1 / 4")
    assert stale(read_course(root)) == [EXERCISES]
    assert build(root, "--only", "01_axles") == 0
    assert stale(read_course(root)) == []
    assert "One of" in text(root / EXERCISES)


def test_check_finds_an_old_output_and_writes_nothing(root, capsys):
    edit(root / LESSON, "2 / 7", "round(2 / 7, 3)")
    before = contents(root)
    assert build(root, "--check") == 1
    assert "01_axles.ipynb is out of date" in capsys.readouterr().err
    assert contents(root) == before


SLIPS = [
    ("course.toml", '"churn"', '"chrun"', "line 4: there is no notebooks/chrun.ipynb. Did you"),
    (KEY, "right=3 / 4,", "right=3 / 4", "01_axles.py, line 4: SyntaxError"),
    (KEY, "right=", "rihgt=", "01_axles.py, line 4: TypeError"),
    (KEY, "EXERCISES", "EXERCISE", "01_axles.py, line 1: a key needs a list"),
    (KEY, "3 / 5", "0.75", "line 4: in 'axle_share', the mistake 'upside' passes as right"),
    (KEY, '"axle_share"', '"axle_shar"', "cell 4: "),
    (KEY, "right=3 / 4", "right=1 / 4", "cell 3: the key does not accept this answer"),
    (LESSON, "churn.ipynb).", "chum.ipynb).", "cell 3: a link leads to notebooks/chum.ipynb"),
    (LESSON, "2 / 7", "2 / 0", "cell 2: it stopped with ZeroDivisionError"),
    (SOLUTION, "Three of", "So axle_share = 3 / 4. Three of", "cell 3: the answer `axle_share"),
    (SOLUTION, "### BEGIN SOLUTION\naxle_share = 3 / 4\n### END SOLUTION", "axle_share = 0.75",
     "cell 3: `axle_share` earns its points with nothing filled in"),
    (SOLUTION, "END SOLUTION", "END SOLUTION\nround(axle_share)", "answers are still blank"),
    (EXERCISES, "Three of", "Just three of", "has been edited, but it is generated"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "old", "new", "told"), SLIPS, ids=[s[3] for s in SLIPS])
def test_a_slip_is_named_with_its_place_and_nothing_is_written(root, capsys, name, old, new, told):
    edit(root / name, old, new)
    before = contents(root)
    assert build(root, "--only", "01_axles") == 1
    said = capsys.readouterr().err
    assert told in said and "Traceback" not in said
    assert contents(root) == before


def test_a_figure_that_no_code_gives_is_a_warning_and_the_course_is_built(root, capsys):
    edit(root / LESSON, "It is 0.286.", "Section 8.4 is for week 3, in room 214. It is 0.287.")
    edit(root / LESSON, "2 / 7", "round(2 / 7, 4)")
    assert build(root, "--only", "01_axles") == 0
    warning, summary = capsys.readouterr().out.splitlines()
    assert warning.startswith("Warning:") and "cell 3: the text says 8.4; 3; 214; 0.287," in warning
    assert summary.endswith("with 1 warning. Wrote 1.")


def test_a_figure_that_is_no_result_can_be_declared(root):
    edit(root / "notebooks/churn.ipynb", "Who leaves?**", "Who leaves?**\n\nOf 480 people.")
    assert command.unsupported_figures(*churn(root))
    edit(root / "notebooks/churn.ipynb", "people.", "people. <!-- given: 480 -->")
    assert not command.unsupported_figures(*churn(root))


def churn(root):
    return read_course(root), "churn", published.read_notebook(root / "notebooks/churn.ipynb")


def test_an_edited_map_is_the_teachers_own(root, capsys):
    edit(root / "notebooks/00_start.ipynb", "Who leaves?", "My own words")
    assert build(root, "--only", "00_start") == 0
    assert "My own words" in text(root / "notebooks/00_start.ipynb")
    assert "the `map` cell was edited" in capsys.readouterr().out


def test_a_lesson_that_takes_a_dropped_ones_number_is_pointed_out(root, capsys):
    shutil.copy(root / "notebooks/churn.ipynb", root / "notebooks/01_dropped.ipynb")
    assert build(root, "--only", "churn") == 0
    assert "01_axles has the number of 01_dropped" in capsys.readouterr().out


def test_a_notebook_saved_during_a_build_is_kept(root, monkeypatch, capsys):
    monkeypatch.setattr(command, "run_all", lambda _: edit(root / LESSON, "It is", "It comes to"))
    assert build(root) == 1
    assert "was saved while the build ran" in capsys.readouterr().err
    assert "It comes to" in text(root / LESSON)
