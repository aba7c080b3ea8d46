"""The line in a handout's notebook that says which cases it was released with.

It is a comment beside the call to `my_case`, because a cell's text outlives a notebook's metadata.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from course_checker.assignments.handout import case_of
from course_checker.course import Course
from course_tools.classroom.cases import case_digest
from course_tools.classroom.private import STAMP_LENGTH
from course_tools.files import digest

PUBLIC = "public"
_CALL = re.compile(r"^([ \t]*)[^#\n]*\bmy_case\(.*", re.M)
_PRIVATE_CALL = re.compile(r"^[^#\n]*\bmy_case\([^#]*?\bprivate *= *True", re.M)
_STAMP = re.compile(rf"# Handout ((?:{PUBLIC}-)?[0-9a-f]{{{STAMP_LENGTH}}}(?:-\d+)?)\.")


@dataclass(frozen=True)
class Claim:
    """What a notebook's code says about its case."""

    stamp: str  # "" if it has none
    is_private: bool | None  # None if it does not even call `my_case`


def stamped(code: str, stamp: str) -> str:
    note = f"# Handout {stamp}. Keep this line: it tells the grader which case you were given."
    return _CALL.sub(lambda call: f"{call[1]}{note}\n{call[0]}", code, count=1)


def claim_in(cells: Iterable[str]) -> Claim:
    code = "\n".join(cells)
    if found := _STAMP.search(code):
        return Claim(found[1], not found[1].startswith(PUBLIC))
    return Claim("", bool(_PRIVATE_CALL.search(code)) if _CALL.search(code) else None)


def public_stamp(course: Course, assignment: str) -> str:
    """Anyone has a public case, so a few that are nobody's stand for all of them."""
    trials = [case_digest(case_of(course, assignment, f"trial {n}")) for n in range(4)]
    return f"{PUBLIC}-{digest(' '.join(trials).encode())[:STAMP_LENGTH]}"
