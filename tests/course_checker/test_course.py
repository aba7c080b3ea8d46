"""course.toml as people write it, and which course's keys a notebook is checked with."""

from datetime import datetime

import pytest

from course_checker import keys
from course_checker.course import course_around, installed, read_course
from course_checker.settings import CourseError
from tests.course_tools.authoring.build.tiny import TOML, edit, make

ASSIGNMENT = '\n[assignments.essay]\nafter = "churn"\n'


@pytest.fixture
def root(tmp_path):
    return make(tmp_path)


def read(root, text, encoding="utf-8"):
    (root / "course.toml").write_bytes(text.encode(encoding))
    return read_course(root)


def test_a_title_and_a_list_are_enough(root):
    course = read(root, TOML.replace("\n", "\r\n"), "utf-8-sig")
    assert course.reading == ["00_start", "01_axles", "churn"]
    assert course.practice == ["01_axles"]
    assert course.lesson(1) == course.lesson("01_axles") == course.lessons[0]
    assert (course.lessons[1].title, course.lessons[1].minutes) == ("Churn", 9)


def test_a_dropped_lesson_is_gone_even_if_it_has_no_number_and_no_exercises(root):
    course = read(root, TOML.replace('"churn",', "") + ASSIGNMENT)
    assert course.reading == ["00_start", "01_axles"]
    assert not course.assignments and [one.name for one in course.left_out] == ["essay"]


def test_a_due_date_lasts_the_whole_day(root):
    essay = read(root, TOML + ASSIGNMENT + "due = 2030-01-31\n").assignments["essay"]
    assert essay.due == datetime(2030, 1, 31, 23, 59, 59)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (TOML.replace('axles",', 'axles"'), "line 4: .*missing comma"),
        (TOML.replace('"Tiny"', "“Tiny”"), "line 1: .*quotation mark"),
        (TOML.replace("lessons", "lesons"), "line 2: `lessons` is missing"),
        (TOML.replace('"churn"', '"churn.ipynb"'), "line 4: .*Did you mean 'churn'"),
        (TOML.replace('"churn"', '"01_axles"'), "line 3: '01_axles' is listed twice"),
        (TOML.replace('"churn"', "2"), "line 2: `lessons` needs to be a list of names"),
        (TOML + "follow_thru = true", "line 6: .*Did you mean 'follow_through'"),
        (TOML + 'follow_through = "yes"', "line 6: `follow_through` needs to be true or false"),
        ("version = 2\n" + TOML, "line 1: .*Upgrade"),
        (TOML + ASSIGNMENT.replace("churn", "chum"), "line 8: there is no notebooks/chum"),
        (TOML + ASSIGNMENT + "late_penalty = 10", "line 9: .*For 10%, write 0.1"),
        (TOML + ASSIGNMENT + 'due = "31/1/30"', "line 9: `due` needs to be a date"),
    ],
)
def test_a_slip_gets_its_line_and_its_cure(root, text, told):
    with pytest.raises(CourseError, match=f"course.toml, {told}"):
        read(root, text)


def test_a_folder_with_no_keys_uses_the_installed_ones(root):
    assert course_around(root / "notebooks").root == root.resolve()
    (root / "solutions" / "keys").rename(root / "elsewhere")
    assert course_around(root / "notebooks") is installed()


def test_an_edit_to_a_key_counts_at_once_and_leaves_no_litter(root):
    course = read_course(root)
    assert keys.find(course, "axle_share").right == 3 / 4
    edit(course.keys / "01_axles.py", "3 / 4", "1 / 4")
    found = keys.find(course, "axle_share")
    assert (found.right, found.lesson) == (1 / 4, "01_axles")
    assert [path.name for path in course.keys.iterdir()] == ["01_axles.py"]
    with pytest.raises(ValueError, match="No exercise is called 'axle_fpr'"):
        keys.find(course, "axle_fpr")
