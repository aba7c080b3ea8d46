"""What an instructor can decide about a piece of work, and which copy of it they meant."""

import re
from dataclasses import dataclass, field

from course_tools.files import digest
from course_tools.grading.marks.results import Result
from course_tools.grading.submissions.attempts import Submission

MARKS = "marks.csv"
WRITTEN, TOTAL, LATE, ACCEPT = "written answer", "total points", "is late", "accept work"
IN_GENERAL = ""
# The format, and then digests of whose work it is, of all its cells, and of its written answer.
VERSION = re.compile(r"v1-([0-9a-f]{6})-([0-9a-f]{6})-([0-9a-f]{6})")


@dataclass(frozen=True)
class Decisions:
    """What the instructor has said about the copy that was graded, by question."""

    marks: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    outdated: tuple[str, ...] = ()  # something was typed for an earlier copy only


def version_of(submission: Submission, result: Result) -> str:
    return f"v1-{whose(submission.key)}-{submission.file.digest[:6]}-{written_part(result)}"


def whose(key: str) -> str:
    return digest(key.encode())[:6]


def written_part(result: Result) -> str:
    return digest(f"{result.student_id} {result.written}".encode(errors="replace"))[:6]


def is_about(question: str, meant: str, version: str) -> bool:
    """A mark for a written answer holds for any copy with the same sentences."""
    part = 3 if question == WRITTEN else 2
    return meant.split("-")[part] == version.split("-")[part]
