"""marks.csv, where the instructor types marks, comments and decisions.

The file is theirs. Rows are added at its end and an empty `version` is filled in, and no other
byte of it ever changes. `version` says which copy of the work a row is about, so that a mark for
one copy is not given to the next.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from pathlib import Path

from course_checker.assignments.handout import tidy_id
from course_checker.atomic_write import replace_file
from course_checker.settings import did_you_mean
from course_tools.classroom.gradebook import figure
from course_tools.classroom.sheets import Row, Sheet, fold_name, inert, read_sheet
from course_tools.files import add_file
from course_tools.grading.store.decisions import (
    ACCEPT,
    IN_GENERAL,
    LATE,
    MARKS,
    TOTAL,
    VERSION,
    WRITTEN,
    Decisions,
    is_about,
    whose,
)
from course_tools.grading.store.grades import Grade
from course_tools.grading.submissions.notebooks import Catalogue
from course_tools.grouping import grouped

COLUMNS = ("student", "assignment", "question", "allowed", "version", "mark", "comment")
_YES_NO = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}


@dataclass(frozen=True)
class Typed:
    """One row that is about a known piece of work."""

    row: Row
    question: str
    version: str
    mark: float | None  # 1 for yes, and 0 for no
    comment: str


class MarksFile:
    def __init__(
        self, path: Path, catalogue: Catalogue, grades: Sequence[Grade], seen: Mapping[str, str]
    ) -> None:
        """`seen` has the versions last reported on, which a row with none must have meant."""
        self.path, self._catalogue, self._seen = path, catalogue, seen
        self._work = grouped(grades, lambda grade: grade.student.name)
        self._here = {whose(grade.key) for grade in grades}
        self._sheet = read_marks(path)
        self._typed: dict[str, list[Typed]] = {}
        self._stamps: list[tuple[Row, int, str]] = []
        self._more: list[dict[str, str]] = []
        self.notes = [
            f"{copy.name} is not read. If your marks are in it, save it as CSV, over {MARKS}"
            for copy in map(path.with_suffix, (".xlsx", ".xls", ".ods", ".numbers"))
            if copy.exists() and (not path.exists() or copy.stat().st_mtime >= path.stat().st_mtime)
        ]
        faults = []
        for row in self._sheet.rows if self._sheet else ():
            try:
                self._take(row)
            except ValueError as fault:
                faults.append(f"{path}, row {row.number}: {fault}")
        if faults:
            raise ValueError("\n".join([*faults[:10], "Nothing was changed."]))

    def applied_to(self, grade: Grade) -> Grade:
        """The grade under what was typed for it. `save` adds rows for what it still needs."""
        current, earlier = [], set()
        for typed in self._typed.get(grade.key, []):
            meant = typed.version or self._seen.get(grade.key, grade.version)
            if not typed.version and self._sheet:
                self._stamps.append((typed.row, self._sheet.names.index("version"), meant))
            if is_about(typed.question, meant, grade.version):
                current.append(typed)
            elif typed.mark is not None or typed.comment:
                earlier.add(typed.question)
        marks, comments = self._marks(grade, current), _comments(current)
        outdated = tuple(sorted(earlier - {*marks, *comments}))
        decided = replace(grade, decisions=Decisions(marks, comments, outdated))
        for question in decided.questions:
            if all(typed.question != question for typed in current):
                self._ask(decided, question)
        return decided

    def save(self) -> None:
        if self._sheet is None:  # the mark at the start tells Excel that this is UTF-8
            add_file(self.path, (",".join(COLUMNS) + "\r\n").encode("utf-8-sig"))
        sheet = self._sheet or read_marks(self.path)
        if sheet and (self._stamps or self._more):
            if self.path.read_bytes() != sheet.content:
                raise ValueError(f"{self.path} was saved just now. Run the same command again.")
            rows = [[row.get(name, "") for name in sheet.names] for row in self._more]
            try:
                replace_file(self.path, sheet.changed(self._stamps, rows))
            except PermissionError:
                raise OSError(
                    f"Cannot add rows to {self.path}. If it is open in another program, close it."
                ) from None

    def _marks(self, grade: Grade, rows: Sequence[Typed]) -> dict[str, float]:
        first: dict[str, Typed] = {}
        for typed in (one for one in rows if one.mark is not None):
            if (other := first.setdefault(typed.question, typed)).mark != typed.mark:
                raise ValueError(
                    f"{self.path}, rows {other.row.number} and {typed.row.number}: these give "
                    f"{grade.student.name} two marks for {typed.question}. Delete one of them."
                )
        return {question: float(typed.mark or 0) for question, typed in first.items()}

    def _ask(self, grade: Grade, question: str) -> None:
        most = self._maxima(grade).get(question)
        allowed = f"0 to {figure(most)}" if most else "a comment"
        allowed = "yes or no" if question in (LATE, ACCEPT) else allowed
        name = _as_text(grade.student.name)
        cells = (name, grade.notebook, question, allowed, grade.version, "", "")
        self._more.append(dict(zip(COLUMNS, cells, strict=True)))

    def _take(self, row: Row) -> None:
        assert self._sheet
        cell = {name: row[self._sheet.column(name)] for name in COLUMNS}
        is_filled = bool(cell["mark"] or cell["comment"])
        if [fold_name(cell["student"]), fold_name(cell["mark"])] == ["student", "mark"]:
            return  # the header again, where two files were joined
        if self._sheet.separator == "," and cell["mark"].isdigit() and cell["comment"].isdigit():
            raise ValueError(
                'a comma seems to have split a cell. Put it in quotation marks: "2,5".'
            )
        version = VERSION.fullmatch(cell["version"].lower())
        if cell["version"] and not version:
            raise ValueError(f"{cell['version']!r} is not a version. Leave that cell empty.")
        owner = version[1] if version else ""
        try:
            grade = self._grade(cell["student"].removeprefix("'"), cell["assignment"], owner)
            question = self._question(grade, cell["question"])
        except ValueError:
            if is_filled and (not owner or owner in self._here):
                raise
            if is_filled:
                self.notes.append(f"{MARKS}, row {row.number}: not used, as this work is not here")
            return
        # A row that was copied from another student's has their version in it.
        own = version[0] if version and owner == whose(grade.key) else ""
        is_old = own and not is_about(question, own, grade.version)  # and may be out of more
        mark = _mark(question, cell["mark"], None if is_old else self._maxima(grade).get(question))
        typed = Typed(row, question, own, mark, cell["comment"])
        self._typed.setdefault(grade.key, []).append(typed)

    def _grade(self, student: str, notebook: str, owner: str) -> Grade:
        def of_the_notebook(grades: Sequence[Grade]) -> list[Grade]:
            return [one for one in grades if fold_name(notebook) in ("", fold_name(one.notebook))]

        found = self._work.get(student, [])
        if not any(whose(one.key) == owner or not owner for one in of_the_notebook(found)):
            alike = [g for its in self._work.values() for g in its if _may_be(student, g)]
            stamped = [one for one in alike if whose(one.key) == owner]
            found = stamped or of_the_notebook(found) or alike
        if not found:
            raise ValueError(
                f"no student is called {student!r}.{did_you_mean(student, list(self._work))}"
            )
        if not (theirs := of_the_notebook(found)):
            handed = ", ".join(sorted({one.notebook for one in found}))
            raise ValueError(f"{student} has no {notebook!r} here, only {handed}.")
        theirs = [one for one in theirs if whose(one.key) == owner] or theirs
        if len(theirs) > 1:
            could = " or ".join(f"{one.student.name} ({one.notebook})" for one in theirs[:4])
            raise ValueError(f"this could be {could}. Copy the names from grades.csv.")
        return theirs[0]

    def _question(self, grade: Grade, typed: str) -> str:
        names = [*self._maxima(grade), LATE, ACCEPT, IN_GENERAL]
        if typed in names:
            return typed
        for name in names:
            if fold_name(typed) in (fold_name(name), fold_name(name).removesuffix(" answer")):
                return name
        raise ValueError(f"{typed!r} is not a question. Choose from {', '.join(names[:-1])}.")

    def _maxima(self, grade: Grade) -> dict[str, float]:
        """As they were when it was graded."""
        exercises = self._catalogue.exercises.get(grade.notebook, ())
        most: dict[str, float] = {one.name: one.points for one in exercises}
        most |= {verdict.exercise: verdict.possible for verdict in grade.result.verdicts}
        if grade.rules or grade.notebook in self._catalogue.course.assignments:
            most[WRITTEN] = grade.written_points
        return most | {TOTAL: grade.possible or sum(most.values())}


def _mark(question: str, typed: str, most: float | None) -> float | None:
    if not typed:
        return None
    if question in (LATE, ACCEPT):
        if fold_name(typed) not in _YES_NO:
            raise ValueError(f"the mark for {question!r} is yes or no, not {typed!r}.")
        return _YES_NO[fold_name(typed)]
    if question == IN_GENERAL:
        raise ValueError(f"it has a mark but no question. For the whole, write {TOTAL!r}.")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)", typed):
        raise ValueError(f"the mark {typed!r} is not a number.")
    mark = float(typed.replace(",", "."))
    if most is not None and not 0 <= mark <= most:
        fault = f"the mark is {typed}, but {question} is out of {figure(most)}."
        if question == WRITTEN and not most:
            fault += " Give it `written_points` in course.toml, and grade the work again."
        raise ValueError(fault)
    return mark


def _comments(rows: Sequence[Typed]) -> dict[str, str]:
    """By question. A row that is there twice is said once."""
    commented = grouped([one for one in rows if one.comment], lambda one: one.question)
    return {
        question: "\n".join(dict.fromkeys(one.comment for one in its))
        for question, its in commented.items()
    }


def read_marks(path: Path) -> Sheet | None:
    if not path.exists():
        return None
    needed = [name for name in COLUMNS if name != "allowed"]
    sheet = read_sheet(path, lambda sheet: set(needed) <= set(sheet.names))
    if sheet is None or any(sheet.names.count(name) > 1 for name in needed):
        raise ValueError(
            f"{path} needs one column each called {', '.join(needed)}. Put its first row back, or "
            "if it is some other file, move it."
        )
    return sheet


def _as_text(name: str) -> str:
    """A spreadsheet would turn 00123, 1e5 and mar01 into numbers and dates."""
    at_risk = re.fullmatch(r"(?i)[\W\d].*|[a-z]{3,9}\W?\d{1,4}|true|false", name) and not re.search(
        "_", name
    )
    return f"'{name}" if at_risk else inert(name)


def _may_be(typed: str, grade: Grade) -> bool:
    """Whether a name, typed by hand or saved by a spreadsheet, could have come out so."""
    student, name = grade.student, grade.student.name
    if grade.identity.own_ids == (tidy_id(typed),):  # and not one of a group's ids
        return True
    if not typed or fold_name(typed) in map(fold_name, (name, student.called, student.number)):
        return bool(typed)
    if re.search("[?\ufffd]", typed):  # what a code page has no letter for
        parts = map(re.escape, re.split("[?\ufffd]+", typed))
        return bool(re.fullmatch(r"[^\x00-\x7f]+".join(parts), name))
    try:  # 00123 loses its zeros, and 123456789012 becomes 1.23457E+11
        shown = Decimal(typed.replace(",", "."))
        return name.isdigit() and Decimal(name).quantize(shown) == shown
    except InvalidOperation:
        return False
