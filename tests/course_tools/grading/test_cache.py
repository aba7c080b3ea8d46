"""A stored result is used only while everything that it depends on is unchanged."""

import errno
import threading
from dataclasses import replace
from unittest.mock import Mock

import pytest

from course_lib.course import read_course
from course_lib.practice.exercise import Verdict
from course_tools import private
from course_tools.grading import cache, isolation
from course_tools.grading.limits import Limits
from course_tools.grading.marking import MACHINE_FAULT, NOT_ON_ROSTER, Result
from course_tools.grading.running import Incident
from course_tools.roster import Roster
from tests.course_tools.build.tiny import TOML, edit, make
from tests.course_tools.grading.handing_in import write
from tests.course_tools.grading.kernels import cells

RESULT = Result(
    "task",
    verdicts=(Verdict("share", "right", "Right.", 1, 1, "01_axles"),),
    incidents=(Incident(3, "stopped."),),
    student_id="s-1",
    possible=1,
    written="Keep it.",
)


class Bench:
    """A course, two packages and a shelf of libraries, with `mark` only counted."""

    def __init__(self, root, monkeypatch):
        self.root, self.patch, self.mark = make(root), monkeypatch, Mock(return_value=RESULT)
        write(root / "course.toml", f'{TOML}[assignments.task]\nafter = "churn"\n'.encode())
        edit(root / "notebooks/01_axles.ipynb", "2 / 7", "open('data.csv')")
        self.given = {"student": "a", "notebook": "task", "cells": cells("x"), "limits": Limits()}
        monkeypatch.setattr(cache, "mark", self.mark)
        monkeypatch.setattr(cache, "_software", cache._software.__wrapped__)
        monkeypatch.setattr(isolation, "why_not", lambda: "")
        monkeypatch.setattr(isolation, "python_folders", lambda: [root / "libraries"])
        monkeypatch.setattr(isolation, "PACKAGES", [root / p.name for p in isolation.PACKAGES])

    def marked(self):
        course, cancel = read_course(self.root), threading.Event()
        return cache.marked(self.root / ".results", course, cancel=cancel, **self.given)

    def give(self, **given):
        self.given |= given

    def add(self, name):
        write(self.root / name, b"x = 1")

    def new_secret(self):
        private.save(read_course(self.root), private.Term(bytes(32), Roster()))


CHANGES = {
    "student": lambda b: b.give(student="b"),
    "notebook": lambda b: (
        b.give(notebook="01_axles"),
        b.marked(),
        b.mark.reset_mock(),
        b.give(notebook="churn"),
    ),
    "cells": lambda b: b.give(cells=cells("y")),
    "seconds": lambda b: b.give(limits=Limits(seconds=5)),
    "megabytes": lambda b: b.give(limits=Limits(megabytes=500)),
    "isolation refused": lambda b: b.give(limits=Limits(isolated=False)),
    "isolation lost": lambda b: b.patch.setattr(isolation, "why_not", lambda: "It is gone."),
    "key": lambda b: edit(b.root / "solutions/keys/01_axles.py", "3 / 4", "1 / 4"),
    "settings": lambda b: edit(b.root / "course.toml", "after =", "written_points = 2\nafter ="),
    "lessons": lambda b: edit(b.root / "course.toml", '"01_axles",', ""),
    "secret": Bench.new_secret,
    "attachment": lambda b: b.add("notebooks/data.csv"),
    "course_lib": lambda b: b.add("course_lib/metrics/binary.py"),
    "course_tools": lambda b: b.add("course_tools/grading/marking.py"),
    "a library": lambda b: b.add("libraries/pandas-3.0.dist-info/METADATA"),
    "python": lambda b: b.patch.setattr("sys.version", "4"),
    "a damaged file": lambda b: [write(p, b"{") for p in (b.root / ".results").iterdir()],
}


@pytest.fixture
def bench(tmp_path, monkeypatch):
    return Bench(tmp_path, monkeypatch)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_has_the_notebook_run_again(bench, change):
    assert bench.marked() == bench.marked() == RESULT and bench.mark.call_count == 1
    bench.mark.reset_mock()
    CHANGES[change](bench)
    assert bench.marked() == RESULT and bench.mark.call_count == 1


def test_where_the_files_were_put_is_no_change(bench):
    bench.marked()
    bench.give(limits=Limits(hidden=(bench.root / "late.zip",)))
    bench.marked()
    assert bench.mark.call_count == 1


@pytest.mark.parametrize("status", [MACHINE_FAULT, NOT_ON_ROSTER])
def test_what_may_go_better_next_time_is_never_stored(bench, status):
    bench.mark.side_effect = [replace(RESULT, status=status), RESULT]
    assert [bench.marked().status for _ in range(2)] == [status, "ok"]


def test_a_result_is_not_lost_for_want_of_room_to_store_it(bench):
    bench.patch.setattr(cache, "replace_file", Mock(side_effect=OSError(errno.ENOSPC, "Full")))
    assert bench.marked() == RESULT
