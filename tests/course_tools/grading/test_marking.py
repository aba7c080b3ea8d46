"""One notebook against one course: whose keys and case it meets, and what its feedback names."""

import pytest

from course_checker.course import read_course
from course_tools.classroom.roster import Enrolled
from course_tools.cli import main
from course_tools.grading.marks.results import NEEDS_ITS_COURSE, NO_ID, NOT_ON_ROSTER
from tests.course_tools.authoring.build.tiny import edit, make
from tests.course_tools.grading.handing_in import RIGHT_FPR, write
from tests.course_tools.grading.kernels import BOTH_WAYS, errors, marks, own_course, worked

ASSIGNMENT = "assignment_1"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return own_course(tmp_path_factory.mktemp("course"), Enrolled("s-1"), Enrolled("s-2"))


def said(result, name):
    return next(verdict.message for verdict in result.verdicts if verdict.exercise == name)


@BOTH_WAYS
def test_a_teachers_notebook_runs_whole_and_only_their_key_counts(tmp_path, isolated):
    write(make(tmp_path) / "exercises" / "helper.py", b"STOPPED = 3")
    write(tmp_path / "notebooks" / "data" / "axles.txt", b"4")
    edit(tmp_path / "course.toml", "title", 'files = ["exercises", "notebooks/data"]\ntitle')
    key = "from course_lib.practice import Number\nEXERCISES = [Number(name='axle_share', right=9)]"
    sources = [
        "from course_lib.practice import check, hint, progress\nimport helper",
        "%matplotlib inline\n%autosave 60\nimport asyncio\nawait asyncio.sleep(0)",
        "import os; os.mkdir('keys'); open('course.toml', 'w').write('title = \"Mine\"')\n"
        f"print({key!r}, file=open('keys/01_axles.py', 'w'))",
        "axle_share = helper.STOPPED / int(open('../notebooks/data/axles.txt').read())",
        "check('axle_share'); display(hint('axle_share', 2)); progress('01_axles')",
    ]
    result = marks(*sources, course=read_course(tmp_path), notebook="01_axles", isolated=isolated)
    assert (errors(result), result.points, result.possible) == ({}, 1, 1)


@pytest.mark.parametrize(
    ("scratch", "phrase"),
    [
        ("axle_fpr = 0.123", "Cell 1 sets `axle_fpr`, and then cell 3 changes it"),
        ("for axle_fpr in [...]: pass", "Cell 1 sets `axle_fpr`, and then cell 3 changes it"),
        ("%reset -f", "Cell 1 sets `axle_fpr`, but cell 3 removes it"),
    ],
)
def test_a_scratch_cell_that_spoils_an_answer_is_named(scratch, phrase):
    result = marks(RIGHT_FPR, RIGHT_FPR, scratch)
    assert result.points == 0 and phrase in said(result, "axle_fpr")
    assert "Cell" not in said(result, "axle_precision")


def test_a_scratch_cell_that_changes_or_removes_the_id_is_named(course):
    sources, points = worked(course, "s-1")
    changed, unknown, removed = (
        marks(*sources, last, course=course, notebook=ASSIGNMENT)
        for last in ("student_id = 's-2'", "student_id = 'x'", "del student_id")
    )
    phrase = "Cell 1 sets `student_id`, and then cell 4 changes it"
    assert changed.points < points and phrase in said(changed, "bill_today")
    assert (unknown.status, unknown.points) == (NOT_ON_ROSTER, None) and phrase in unknown.advice
    assert (removed.status, removed.points) == (NO_ID, None) and "cell 4 removes" in removed.advice


def test_a_private_case_is_served_and_marked_and_the_written_answer_is_whole(course):
    sources, points = worked(course, "s-1")
    result = marks(*sources, "written_answer = 'é ' * 2000", course=course, notebook=ASSIGNMENT)
    assert (errors(result), result.points, result.student_id) == ({}, points, "s-1")
    assert result.written == ("é " * 2000).strip()


def test_a_private_case_is_not_marked_against_the_public_one():
    call = "case = my_case('assignment_1', student_id, private=True)"
    result = marks("student_id = 's-1'", call, "bill_today = 3", notebook=ASSIGNMENT)
    assert (result.status, result.points, result.possible) == (NEEDS_ITS_COURSE, None, 20)


def test_a_handout_with_no_key_says_which_answers_are_ready(tmp_path):
    source, roster = own_course(tmp_path / "course"), tmp_path / "roster.csv"
    write(roster, b"id\ns-1\n")
    flags = ["--out", str(tmp_path / "handout"), "--roster", str(roster)]
    assert main(["release", str(source.root), *flags]) == 0
    sources, _ = worked(source, "s-1")
    handout = read_course(tmp_path / "handout")
    result = marks(*sources, course=handout, notebook=ASSIGNMENT, keep_seal=True)
    assert not errors(result) and result.points == 0
    assert {verdict.status for verdict in result.verdicts} == {"ready", "missing"}
