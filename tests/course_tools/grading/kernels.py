"""Mark a few cells directly, with a sandbox or without."""

import os
import shutil
import threading
import time

import psutil
import pytest

from course_checker.course import installed, read_course
from course_tools.classroom import cases, private
from course_tools.classroom.roster import Roster
from course_tools.grading.marks.marking import mark
from course_tools.grading.running import isolation
from course_tools.grading.running.limits import Limits
from course_tools.grading.submissions.notebooks import Cell
from tests.course_tools.grading.handing_in import PRACTICE

BOTH_WAYS = pytest.mark.parametrize("isolated", [True, False], ids=["isolated", "bare"])
# It needs the package's metadata, and the installed course for the title of a lesson.
AUDIT = """
import course_lib
audited = course_lib.record([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9], threshold=0.5)
print(audited.audit)
assert "Lesson 10: Choose" in " ".join(finding.reading for finding in audited.audit)
"""


def needs_bubblewrap():
    """Without it a test skips, except in CI, where it fails."""
    if cause := isolation.why_not():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(cause)


def cells(*sources):
    return [Cell(number, True, source) for number, source in enumerate(sources, 1)]


def marks(*sources, course=None, notebook=PRACTICE, keep_seal=False, **limits):
    if limits.get("isolated"):
        needs_bubblewrap()
    given = (course or installed(), notebook, cells(*sources), Limits(**limits))
    return mark(*given, threading.Event(), keep_seal)


def errors(result):
    """The last line of each error, by cell."""
    return {one.cell: one.detail.split("\n")[-1] for one in result.incidents if one.failed}


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


NAP = "import subprocess; subprocess.Popen(['sleep', '611'], start_new_session=True)"


def napping(grader):
    """The process that `NAP` starts, once it is there. Its parent is the kernel."""

    def find():
        try:
            return [p for p in grader.children(recursive=True) if p.cmdline() == ["sleep", "611"]]
        except psutil.Error:
            return []

    return eventually(find)[0]


def own_course(root, *people):
    """A copy of our course. With anyone on its roster, its cases are private."""
    for part in ("notebooks", "exercises", "solutions"):
        shutil.copytree(installed().root / part, root / part)
    shutil.copy(installed().root / "course.toml", root)
    course = read_course(root)
    if people:
        private.save(course, private.Term(bytes(32), Roster(people)))
    return course


def worked(course, student_id, notebook="assignment_1"):
    """Cells that answer all but the function, if the kernel is given the id's own data."""
    case = cases.case_for(course, notebook, student_id)
    answers = [f"{q.name} = {q.right!r}" for q in case.questions if not callable(q.right)]
    scores = case.data["scores"][:20].tolist()
    return [
        f"student_id = {student_id!r}",
        "from course_lib.practice.assignments import my_case\n"
        f"case = my_case({notebook!r}, student_id, private={bool(private.term_of(course))})\n"
        f"case.check({case.questions[0].name!r}); case.progress()",
        "\n".join([f"assert case.data['scores'][:20].tolist() == {scores}", *answers]),
    ], sum(q.points for q in case.questions if not callable(q.right))
