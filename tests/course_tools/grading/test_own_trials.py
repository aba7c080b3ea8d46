"""A function is tried on calls that come from the student's own case, and that no handout holds."""

import json
import threading

import pytest

from course_checker.course import read_course
from course_tools.classroom import cases, private
from course_tools.classroom.roster import Enrolled, Roster
from course_tools.grading.marks.marking import mark
from course_tools.grading.running.limits import Limits
from course_tools.grading.submissions.notebooks import Cell

KEY = """
from course_lib.practice import Function
from course_lib.practice.assignments import Case

def draw(dice):
    return dice.randint(1000)

def case(facts):
    one = lambda dice: [dice.randint(10**6)]
    double = Function(name="double", right=lambda n: 2 * n, inputs=[[1], [2]], draw_input=one)
    return Case([f"Yours is {facts}."], {}, [double])
"""


@pytest.fixture
def course(tmp_path):
    (tmp_path / "solutions" / "keys").mkdir(parents=True)
    (tmp_path / "solutions" / "keys" / "mine.py").write_text(KEY, encoding="utf-8")
    settings = 'title = "T"\nlessons = ["a"]\n[assignments.mine]\nafter = "a"\n'
    (tmp_path / "course.toml").write_text(settings, encoding="utf-8")
    return read_course(tmp_path)


def test_the_secret_and_the_id_decide_the_calls_and_the_sheet_has_none_of_them(course):
    def calls(secret, student_id):
        return cases.PrivateCases(course, "mine", secret).case(student_id).questions[0].calls

    ours = calls(b"one", "ana")
    assert ours == calls(b"one", "ana")
    public = cases.case_for(course, "mine", "ana").questions[0].calls
    for other in (calls(b"two", "ana"), calls(b"one", "bo"), calls(b"one", "ana+resit"), public):
        assert [call for call in ours if call in other] == [[1], [2]]
    sheet = json.loads(cases.PrivateCases(course, "mine", b"one").sheet("ana"))
    assert sheet["forms"][0]["inputs"] == [[1], [2]]


@pytest.mark.parametrize("is_learnt_by_heart", [False, True])
def test_the_grader_tries_the_students_own_calls(course, is_learnt_by_heart):
    public = [cases.case_for(course, "mine", one).questions[0] for one in ("example", "ana")]
    table = {n: 2 * n for question in public for (n,) in question.calls}
    private.save(course, private.Term(b"s" * 32, Roster((Enrolled("ana"),))))
    body = f"{table}.get(n, 0)" if is_learnt_by_heart else "n + n"
    cells = [Cell(1, True, f"student_id = 'ana'\ndef double(n):\n    return {body}")]
    result = mark(course, "mine", cells, Limits(isolated=False), threading.Event())
    assert result.points == (0 if is_learnt_by_heart else 1)
