"""Our own course passes the checks that `build` gives a teacher's, and is saved as it was built."""

import re
import tomllib

import pytest

from course_checker.course import installed
from course_tools.authoring.build import case_checks, command, figures
from course_tools.material import published

COURSE = installed()


def saved(stem):
    return published.read_notebook(COURSE.notebooks / f"{stem}.ipynb")


@pytest.mark.parametrize("stem", COURSE.reading)
def test_a_page_passes_on_its_saved_outputs(stem):
    """nbval shows that those outputs are current, so the page need not run again here."""
    part = command.reading(COURSE, stem)
    warnings = part.warnings + command.unsupported_figures(COURSE, stem, saved(stem))
    assert part.problems + warnings == []  # what only warns a teacher is an error here
    assert command.out_of_date(COURSE, part.notebooks) == []


@pytest.mark.parametrize("stem", COURSE.practice)
def test_a_solution_passes_and_its_exercises_are_current(stem):
    """nbval runs both notebooks, and marks them."""
    part = command.practice(COURSE, stem)
    assert part.problems + part.warnings + command.out_of_date(COURSE, part.notebooks) == []
    if stem in COURSE.assignments:
        assert case_checks.graded(COURSE, stem, *part.notebooks.values()) == []


@pytest.mark.parametrize(
    ("right", "wrong"), [("0.191", "0.192"), ("163", "164"), ("97.55%", "97.56%")]
)
def test_a_changed_digit_is_caught(right, wrong):
    notebook = saved("02_ticket_inbox")
    cell = next(c for c in notebook.cells if c.cell_type == "markdown" and right in c.source)
    cell.source = cell.source.replace(right, wrong, 1)
    assert [figure for _, figure in figures.unsupported(notebook)] == [wrong]


def test_saved_outputs_name_this_version():
    paths = [*COURSE.notebooks.glob("*.ipynb"), *COURSE.root.glob("solutions/*.ipynb")]
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    project = tomllib.loads((COURSE.root / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(re.findall(r"course_lib (\S+), numpy", text)) == {project["version"]}
