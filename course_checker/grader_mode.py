"""How a grader tells the checker that it, and no learner, is running the notebook.

The grader's kernel can see no course and no key. So there `check`, `hint`, `progress` and
`study_plan` do nothing, and `my_case` asks the grader for the student's sheet. To check there would
also meet every endless loop twice.
"""

from typing import Protocol


class Grader(Protocol):
    def sheet(self, assignment: str, student_id: str) -> str:
        """What `student_sheet.as_sheet` makes of this id's case. It may raise `NotOnRoster`."""


_grader: Grader | None = None


def enter(grader: Grader) -> None:
    """From now on, this process runs a notebook for `grader`."""
    global _grader
    _grader = grader


def current() -> Grader | None:
    """The grader that runs this notebook, or None in a learner's own kernel."""
    return _grader
