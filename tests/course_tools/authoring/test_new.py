from course_checker.course import installed, read_course
from course_tools import cli
from course_tools.authoring.build import stale
from tests.course_tools.authoring.build.tiny import contents


def test_a_new_course_is_whole_built_and_follows_slips_through(tmp_path):
    assert cli.main(["new", str(tmp_path / "mine")]) == 0
    course = read_course(tmp_path / "mine")
    assert (course.reading, course.practice) == (installed().reading, installed().practice)
    assert {one.follow_through for one in course.assignments.values()} == {True}
    assert {one.follow_through for one in installed().assignments.values()} == {False}
    assert stale(course) == []
    assert "private/" in (course.root / ".gitignore").read_text(encoding="utf-8").split()


def test_a_folder_with_anything_in_it_is_refused(tmp_path, capsys):
    (tmp_path / "course.toml").write_text("mine", encoding="utf-8")
    before = contents(tmp_path)
    assert cli.main(["new", str(tmp_path)]) == 1
    assert "is not empty" in capsys.readouterr().err
    assert contents(tmp_path) == before
