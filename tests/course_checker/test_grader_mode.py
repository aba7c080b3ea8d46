"""Under a grader, a notebook's own checks do nothing, and its case comes from the grader."""

import pytest

from course_checker import grader_mode
from course_checker.assignments.case import Case
from course_checker.assignments.student_sheet import NotOnRoster, as_sheet
from course_lib.practice import Number, check, hint, progress, study_plan
from course_lib.practice.assignments import my_case


class Grader:
    def sheet(self, assignment, student_id):
        if student_id == "stranger":
            raise NotOnRoster(student_id)
        return as_sheet(Case([f"{assignment} of {student_id}"], {}, [Number(name="n", right=1)]))


@pytest.fixture(autouse=True)
def under_a_grader(monkeypatch):
    monkeypatch.setattr(grader_mode, "_grader", None)  # so that the mode ends with the test
    grader_mode.enter(Grader())


def test_no_check_needs_a_key_or_calls_an_answer(capsys):
    check("in_no_key", {"in_no_key": lambda: pytest.fail("the answer was called")})
    case = my_case("in_no_course", "ada")
    case.check("n")
    notes = [hint("in_no_key"), progress("in_no_course"), study_plan(), case.progress()]
    assert [note.text for note in notes] == ["", "", "", ""]
    assert capsys.readouterr().out == ""


def test_the_case_is_the_one_that_the_grader_gives():
    assert "in_no_course of ada" in repr(my_case("in_no_course", " Ada"))
    assert "not on this course's roster" in repr(my_case("in_no_course", "stranger"))
