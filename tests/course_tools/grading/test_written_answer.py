"""The instructor sees what the student wrote, wherever they typed it."""

import pytest

from course_checker.course import installed
from course_tools.grading.marks.written_answer import written_answer
from course_tools.grading.submissions.notebooks import Cell, course_cells

ADVICE = "Lower the threshold to 0.2, which saves £900."


@pytest.mark.parametrize("name", installed().assignments)
@pytest.mark.parametrize("value", [..., "", "See below."])
def test_a_markdown_cell_under_the_variable(name, value):
    blank = course_cells(installed().exercises / f"{name}.ipynb")
    at = next(n for n, cell in enumerate(blank) if cell.defines("written_answer"))
    cells = [*blank[: at + 1], Cell(0, False, ADVICE), *blank[at + 1 :]]
    start = "See below.\n" if value == "See below." else ""
    assert written_answer(value, cells, blank) == start + ADVICE
    assert written_answer(..., blank, blank) == ""


@pytest.mark.parametrize("is_code", [True, False])
def test_sentences_with_no_quotation_marks(is_code):
    blank = [
        Cell(1, False, "Advise your manager, in brief."),
        Cell(2, True, "written_answer = ..."),
    ]
    older = Cell(1, False, "Advise your manager in brief.")
    cells = [older, Cell(2, is_code, f"written_answer = {ADVICE}")]
    assert written_answer(None, cells, blank) == ADVICE


def test_a_whole_answer_is_left_as_it_is():
    blank = [Cell(1, True, "written_answer = ...")]
    assert written_answer(ADVICE, [*blank, Cell(2, False, "Thank you!")], blank) == ADVICE
