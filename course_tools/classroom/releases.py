"""private/releases/: the cases that each handout gave, and the key that drew them.

With these, work on an earlier handout can be marked however the key has been edited since.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from course_checker.atomic_write import replace_files
from course_checker.course import Course
from course_checker.settings import CourseError
from course_tools.classroom.cases import PrivateCases
from course_tools.classroom.private import STAMP_LENGTH, Term, folder_of
from course_tools.material.key_files import key_files

VERSION = 1
RECORD = "release.json"


@dataclass(frozen=True)
class Release:
    """One set of cases of one assignment. A latecomer or a resit only adds to it."""

    folder: Path  # it holds the record, and keys/
    assignment: str
    stamp: str
    number: int  # from 1, in the order of their first release
    digests: Mapping[str, str]  # of each id's case


def releases_in(private: Path, assignment: str) -> list[Release]:
    """The newest first."""
    found = [_read(path, assignment) for path in private.glob(f"releases/{assignment}/*/{RECORD}")]
    return sorted(found, key=lambda release: -release.number)


def todays_stamp(course: Course, term: Term, assignment: str) -> str:
    return PrivateCases(course, assignment, term.secret).trial()[:STAMP_LENGTH]


def release_of(course: Course, term: Term, assignment: str, digests: Mapping[str, str]) -> Release:
    """An earlier release with more ids in it, or a new one if anybody's case has changed."""
    earlier = releases_in(folder_of(course), assignment)
    stamp = todays_stamp(course, term, assignment)
    alike = [one for one in earlier if one.stamp.startswith(stamp)]
    for one in alike:
        if all(digests.get(student, case) == case for student, case in one.digests.items()):
            return Release(
                one.folder, assignment, one.stamp, one.number, {**one.digests, **digests}
            )
    if alike:  # the edit changed some cases, and not the trial one
        stamp += f"-{len(alike) + 1}"
    folder = folder_of(course) / "releases" / assignment / stamp
    return Release(folder, assignment, stamp, len(earlier) + 1, digests)


def save(course: Course, release: Release) -> None:
    keys = release.folder / "keys"
    files = {
        keys / path.relative_to(course.keys): path.read_bytes()
        for path in key_files(course, [release.assignment])
    }
    record = {"version": VERSION, "number": release.number, "cases": release.digests}
    replace_files(files | {release.folder / RECORD: json.dumps(record, indent=1).encode()})
    for path in keys.rglob("*.py"):
        if path not in files:
            path.unlink()


def _read(path: Path, assignment: str) -> Release:
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] <= VERSION:
            cases = dict(saved["cases"])
            return Release(path.parent, assignment, path.parent.name, saved["number"], cases)
    except (ValueError, LookupError, TypeError):
        raise CourseError(f"{path} is damaged. Restore it from your backup.") from None
    raise CourseError(f"{path} was written by a newer metrics-course. Upgrade this one.")
