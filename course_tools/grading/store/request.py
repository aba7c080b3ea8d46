"""What `grade` was asked to do."""

from dataclasses import dataclass
from pathlib import Path

from course_checker.course import Course


@dataclass(frozen=True)
class Request:
    source: Path | None  # with none, nothing is marked, and the reports are written again
    out: Path
    course: Course
    for_credit: bool = False  # the course was named, so its roster, rules and marks.csv apply
    seconds: float | None = None  # None for what the notebook had before
    megabytes: int | None = None
    isolated: bool = True
    jobs: int | None = None
    gradebook: Path | None = None
    column: str | None = None
    assignment: str | None = None
    regrade: bool = False  # run the work again, though nothing that it depends on has changed
    replace: bool = False  # the work takes the place of whatever is stored
    fresh: bool = False
