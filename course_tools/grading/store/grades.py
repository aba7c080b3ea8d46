"""A student's final grade: the automatic marks, the instructor's, and any penalty."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from course_checker.assignments.handout import EXAMPLE_ID
from course_checker.course import Assignment
from course_tools.classroom.download_names import Student
from course_tools.classroom.gradebook import figure
from course_tools.classroom.sheets import inert
from course_tools.grading.marks.basis import Basis
from course_tools.grading.marks.results import MACHINE_FAULT, Result
from course_tools.grading.store.decisions import ACCEPT, LATE, TOTAL, WRITTEN, Decisions
from course_tools.grading.submissions.attempts import Submission
from course_tools.grading.submissions.handed_in import File
from course_tools.grading.submissions.identity import Identity
from course_tools.grading.submissions.notebooks import Catalogue

UNMARKED, REFUSED = "written answer not marked yet", "not accepted by the instructor"
FIRST_COLUMNS = ("student", "assignment", "points", "possible", "status")


@dataclass(frozen=True)
class Grade:
    submission: Submission
    result: Result
    basis: Basis | None = None  # None if it was not run, or was marked by version 1.0
    version: str = ""  # which copy of the work this is, for marks.csv
    identity: Identity = field(default_factory=Identity)
    system_says_late: bool | None = None
    rules: Assignment | None = None  # only for an assignment, and only with --course
    doubt: str = ""  # about whose work it is
    decisions: Decisions = field(default_factory=Decisions)

    @property
    def key(self) -> str:
        return self.submission.key

    @property
    def file(self) -> File:
        return self.submission.file

    @property
    def notes(self) -> tuple[str, ...]:
        return self.submission.notes

    @property
    def student(self) -> Student:
        return self.submission.student

    @property
    def notebook(self) -> str:
        return self.result.notebook or self.submission.file.meant_for

    @property
    def is_theirs(self) -> bool:
        """If not, its verdicts are about somebody else's case, and must not be shown to them."""
        return bool(self.decisions.marks.get(ACCEPT, not self.doubt))

    @property
    def stands(self) -> bool:
        """Whether there are marks here that other work must not take away by accident."""
        return self.status in ("ok", UNMARKED)

    @property
    def status(self) -> str:
        marks = self.decisions.marks
        if marks.get(ACCEPT) == 0 and TOTAL not in marks:
            return REFUSED
        if TOTAL in marks:
            return "ok"
        if self.result.status != "ok" or not self.is_theirs:
            return self.doubt if self.result.status == "ok" else self.result.status
        return UNMARKED if self.written_points and WRITTEN not in marks else "ok"

    @property
    def written_points(self) -> float:
        return self.rules.written_points if self.rules else 0

    @cached_property
    def earned(self) -> dict[str, float]:
        """By exercise, with the instructor's marks in place of the automatic ones."""
        marks = self.decisions.marks
        return {v.exercise: marks.get(v.exercise, v.points) for v in self.result.verdicts}

    @cached_property
    def credit(self) -> dict[str, float]:
        """By exercise, the share that is right. An extra question has one, though no points."""
        earned = self.earned
        return {
            v.exercise: earned[v.exercise] / v.possible if v.possible else v.status == "right"
            for v in self.result.verdicts
        }

    @property
    def late(self) -> bool | None:
        marks = self.decisions.marks
        return bool(marks[LATE]) if LATE in marks else self.system_says_late

    @property
    def before_penalty(self) -> float:
        marks = self.decisions.marks
        return marks.get(TOTAL, sum(self.earned.values()) + marks.get(WRITTEN, 0))

    @property
    def penalty(self) -> float:
        share = self.rules.late_penalty if self.rules and self.late else 0
        return round(share * self.before_penalty, 2)

    @property
    def points(self) -> float | None:
        return self.before_penalty - self.penalty if self.status == "ok" else None

    @property
    def possible(self) -> float | None:
        return None if self.result.possible is None else self.result.possible + self.written_points

    @property
    def for_gradebook(self) -> float | str:
        """The points, or why there are none to enter."""
        if self.result.student_id == EXAMPLE_ID and not self.rules:
            return "it uses the id of the published solution"
        return self.status if self.points is None else self.points

    @property
    def counts(self) -> bool:
        """Whether it says something about how the class is doing."""
        return self.result.status == "ok" and self.is_theirs and not self.identity.is_test

    @property
    def questions(self) -> list[str]:
        """What marks.csv should have a row for."""
        wanted = {
            ACCEPT: self.doubt,
            TOTAL: self.result.status not in ("ok", MACHINE_FAULT) and self.possible,
            WRITTEN: self.rules and self.result.status == "ok",
            LATE: self.rules and self.rules.late_penalty and self.system_says_late,
        }
        asked = [*(name for name in wanted if wanted[name]), *self.decisions.outdated]
        return list(dict.fromkeys(asked))


def grades_csv(
    catalogue: Catalogue,
    grades: Sequence[Grade],
    for_credit: bool,
    earlier_rows: Sequence[Mapping[str, str]],
) -> bytes:
    notebooks = sorted({grade.result.notebook for grade in grades} - {""})
    names = []
    for notebook in notebooks:
        names += [one.name for one in catalogue.exercises.get(notebook, ()) if one.points]
        verdicts = (v for g in grades if g.notebook == notebook for v in g.result.verdicts)
        names += [verdict.exercise for verdict in verdicts if verdict.possible]
    rows = [*map(_row, grades), *earlier_rows]
    more = [name for row in earlier_rows for name in row]
    if for_credit:
        more += ["written", "late", "penalty"]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, [*dict.fromkeys([*FIRST_COLUMNS, *names, *more])], extrasaction="ignore"
    )
    writer.writeheader()
    writer.writerows(sorted(rows, key=lambda row: row["student"].removeprefix("'").casefold()))
    return text.getvalue().encode(errors="replace")


def _row(grade: Grade) -> dict[str, str]:
    totals = [figure(grade.points), figure(grade.possible), grade.status]
    first = [inert(grade.student.name), grade.result.notebook, *totals]
    return {
        "written": figure(grade.decisions.marks.get(WRITTEN)),
        "late": {True: "yes", False: "no", None: ""}[grade.late],
        "penalty": "" if grade.points is None else figure(grade.penalty),
        **{name: figure(points) for name, points in grade.earned.items()},
        **dict(zip(FIRST_COLUMNS, first, strict=True)),
    }
