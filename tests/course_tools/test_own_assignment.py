"""The key that docs/assignments.md shows a teacher."""

import re

import pytest

from course_lib.course import installed, read_course
from course_lib.practice.assignments.handout import case_of, sheet_in
from course_lib.practice.assignments.student_sheet import from_sheet
from course_tools import cases

MANUAL = (installed().root / "docs" / "assignments.md").read_text(encoding="utf-8")
KEY = re.search(r"```python\n(.*?)```", MANUAL, re.S)[1]


def course_with(key, folder):
    (folder / "keys").mkdir()
    (folder / "keys" / "mine.py").write_text(key, encoding="utf-8")
    (folder / "course.toml").write_text(
        'title = "T"\nlessons = ["a"]\nfollow_through = true\n[assignments.mine]\nafter = "a"\n'
    )
    return read_course(folder)


def test_it_draws_checks_and_follows_a_slip(tmp_path):
    course = course_with(KEY, tmp_path)
    sheet = from_sheet(sheet_in(course, "mine", "ab"))
    caught, missed = map(int, re.findall(r"\d+", sheet.brief[0]))
    answers = {"real_cases": caught + missed + 9, "found": caught / (caught + missed + 9)}
    seen = {q.name: q.observe(answers) for q in sheet.questions}
    assert [q.judge(seen[q.name]).status for q in sheet.questions] == ["ready", "ready"]
    assert [
        v.points for v in cases.judged(course, "mine", case_of(course, "mine", "ab"), seen)
    ] == [0, 1]


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("caught == missed", "True", "5,000 draws in a row"),
        ("= caught + missed", "= caught + mised", r"mine.py, line \d+: NameError"),
        ("wrong.get(", "wrong.got(", r"mine.py, line \d+: AttributeError"),
    ],
)
def test_a_slip_in_it_gets_its_file(tmp_path, old, new, said):
    with pytest.raises(ValueError, match=said):
        course = course_with(KEY.replace(old, new), tmp_path)
        cases.judged(course, "mine", case_of(course, "mine", "ab"), {"found": {"value": 2}})
