import shutil

import pytest

from course_checker.course import read_course
from course_tools.classroom import private
from course_tools.cli import main
from course_tools.grading.marks import marking
from tests.course_tools.grading.handing_in import in_this_process


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(marking, "run_notebook", in_this_process)


@pytest.fixture(scope="session")
def own_course(tmp_path_factory):
    """A teacher's copy of the course. A test may rewrite its course.toml and its private/."""
    folder = tmp_path_factory.mktemp("own") / "course"
    assert main(["new", str(folder)]) == 0
    return folder, (folder / "course.toml").read_text(encoding="utf-8")


@pytest.fixture
def term(own_course, no_kernel, tmp_path, monkeypatch):
    """Makes the course's rules for assignment 1 those given, and works in an empty folder."""
    folder, settings = own_course
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(folder / "private", ignore_errors=True)

    def with_rules(*rules, roster=None):
        table = "[assignments.assignment_1]\n"
        text = settings.replace(table, table + "".join(f"{rule}\n" for rule in rules))
        (folder / "course.toml").write_text(text, encoding="utf-8")
        course = read_course(folder)
        if roster:
            private.save(course, private.Term(b"s" * 32, roster))
        return course

    return with_rules
