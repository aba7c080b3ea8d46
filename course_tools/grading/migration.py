"""Open a folder whose ledger is of version 1, which listed files and stored no grade.

Nothing is marked again, since the key or the secret may have changed. Each grade is put together
from what that version last reported: its row of grades.csv, its feedback page, and the result in
`.results` that the two agree with.
"""

import csv
import html
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import escape

from course_checker.course import Assignment
from course_checker.exercise import Status, Verdict
from course_tools.classroom.download_names import Student, from_canvas, from_moodle
from course_tools.classroom.sheets import inert
from course_tools.grading.marks.results import CaseText, Result
from course_tools.grading.reports.pages import file_names
from course_tools.grading.reports.returning import score_of
from course_tools.grading.store import ledger
from course_tools.grading.store.decisions import (
    ACCEPT,
    LATE,
    TOTAL,
    WRITTEN,
    Decisions,
    written_part,
)
from course_tools.grading.store.doubts import BORROWED, DOUBTS
from course_tools.grading.store.grades import REFUSED, UNMARKED, Grade
from course_tools.grading.store.ledger import KeptGradebook, Ledger
from course_tools.grading.submissions.attempts import Submission
from course_tools.grading.submissions.handed_in import File
from course_tools.grading.submissions.notebooks import Catalogue
from course_tools.grouping import grouped

LOST = "not carried over from the earlier version: grade it again"
_STATUSES: Mapping[str, Status] = {
    "✓ Right.": "right",
    "✗ Not right.": "wrong",
    "△ Not in the form that was asked for.": "malformed",
    "△ It did not run.": "error",
    "○ Not answered.": "unanswered",
    "○ No answer found.": "missing",
}
_VERDICT = re.compile(
    r"<small><code>(\w+)</code> · (?:([\d.]+) of (\d+)|not in the score)</small></h3>\s*"
    r"(?:<p>Your instructor changed this mark from (\d+) [^<]*</p>\s*)?"
    r'<div class="notice \w+"><strong>(.*?)</strong> ?(.*?)(?:<pre>(.*?)</pre>)?</div>',
    re.S,
)


def from_version_1(out: Path, saved: Mapping[str, Any], catalogue: Catalogue) -> Ledger:
    try:
        files = msgspec.convert(saved["files"], list[File])
        versions = msgspec.convert(saved["versions"], dict[str, str])
        books = msgspec.convert(saved["gradebooks"], dict[str, tuple[str, str, int]])
        for_credit, rows = bool(saved["for_credit"]), tuple(map(dict, saved["earlier_rows"]))
        in_order = sorted(saved["files"], key=lambda file: file["run"])
        latest = in_order[-1]["expected"] if in_order else ""
    except (ValueError, LookupError, TypeError, msgspec.ValidationError):
        raise ledger.damaged(out) from None
    by_notebook = grouped(files, lambda file: file.meant_for)
    submissions = {}
    for key, version in versions.items():
        name, _, notebook = key.rpartition("|")
        if (found := _submission(name, version, by_notebook.get(notebook, []))) is None:
            raise ledger.damaged(out)
        submissions[key] = found
    reports = _Reports(out, catalogue, {one.student for one in submissions.values()})
    grades = [reports.of(one, versions[key]).grade(for_credit) for key, one in submissions.items()]
    gradebooks = {
        notebook: KeptGradebook(digest, column, offered=_scores(grades, notebook))
        for notebook, (digest, column, _) in books.items()
    }
    return Ledger(tuple(grades), for_credit, latest, gradebooks, earlier_rows=rows)


def _scores(grades: Sequence[Grade], notebook: str) -> dict[str, str]:
    graded = [one for one in grades if one.notebook == notebook and one.points is not None]
    return {grade.student.name: score_of(grade) for grade in graded}


def _submission(name: str, version: str, files: Sequence[File]) -> Submission | None:
    """The file that was graded for this row. The student's other files were set aside."""
    plain_name = re.sub(r" \(\d+\)$", "", name)
    theirs = []
    for file in files:
        moodle, canvas = from_moodle(file.path), from_canvas(file.path[-1], [name.split("_")[-1]])
        if moodle and moodle.name == name:
            theirs.append(Submission(moodle, file))
        elif canvas and canvas.student.name == name:
            theirs.append(Submission(canvas.student, file, canvas))
        elif re.match(rf"({re.escape(name)}|{re.escape(plain_name)})($|[./])", file.name):
            theirs.append(Submission(Student(name), file))
    start = version.split("-")[2]
    others = [Submission(Student(name), file) for file in files]
    graded = next((one for one in (*theirs, *others) if one.file.digest.startswith(start)), None)
    if graded is None:
        return None
    same = [one for one in theirs if graded.student.system or one.file.own_id == graded.file.own_id]
    digests = {one.file.digest for one in same} - {graded.file.digest}
    return replace(graded, set_aside=tuple(sorted(digests)))


class _Reports:
    """grades.csv, the feedback and `.results`. Any of them may have been deleted."""

    def __init__(self, out: Path, catalogue: Catalogue, students: set[Student]) -> None:
        self._out, self._catalogue, self._pages = out, catalogue, file_names(students)
        self._rows: dict[tuple[str, str], dict[str, str]] = {}
        with suppress(OSError), (out / "grades.csv").open(encoding="utf-8", newline="") as table:
            self._rows = {(r["student"], r["assignment"]): r for r in csv.DictReader(table)}
        results = []
        for path in sorted(out.glob(".results/*.json")):
            with suppress(OSError, ValueError, msgspec.ValidationError):
                results.append(msgspec.convert(json.loads(path.read_bytes()), Result))
        self._results = grouped(results, lambda result: (result.notebook, written_part(result)))

    def of(self, submission: Submission, version: str) -> "_Reported":
        file = submission.file
        return _Reported(
            self._catalogue,
            submission,
            version,
            self._rows.get((inert(submission.student.name), file.notebook), {}),
            self._section(submission),
            self._results.get((file.notebook, version.split("-")[3]), []),
        )

    def _section(self, submission: Submission) -> str:
        """The part of the student's page that is about this notebook."""
        path = self._out / "feedback" / f"{self._pages[submission.student]}.html"
        page = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        parts = [one for one in page.split("<h2>") if f"From {escape(submission.file.name)}" in one]
        title = escape(self._catalogue.title(submission.file.meant_for))
        return max(parts, key=lambda part: part.startswith(f"{title}<"), default="")


@dataclass(frozen=True)
class _Reported:
    """All that version 1 left of one grade."""

    catalogue: Catalogue
    submission: Submission
    version: str
    row: Mapping[str, str]
    page: str
    cached: Sequence[Result]  # with this id and written answer, from this run or an earlier one

    def grade(self, for_credit: bool) -> Grade:
        result, canvas = self._result(for_credit), self.submission.canvas
        late = {"yes": True, "no": False}.get(self.row.get("late", ""))
        if late is None and "which was handed in late" in self.page:
            late = True
        system_says = canvas.late if canvas else late
        marks = self._marks(result)
        if late is not None and late != system_says:
            marks[LATE] = float(late)
        opening = f"{self._text(r'<p class=.muted.>From (.*?)</p>')} ".split(". ")
        notes = tuple(sentence for sentence in opening if " was set aside: " in sentence)
        return Grade(
            replace(self.submission, notes=notes),
            result,
            version=self.version,
            system_says_late=system_says,
            rules=self._rules(result, bool(late)) if for_credit else None,
            doubt=self._doubt(result),
            decisions=Decisions(marks),
        )

    def _result(self, for_credit: bool) -> Result:
        file = self.submission.file
        if fault := self.submission.fault:
            exercises = self.catalogue.exercises.get(file.expected, ())
            most = sum(one.points for one in exercises) if for_credit and exercises else None
            return Result("", fault[0], fault[1], possible=most)
        shown = self._verdicts_shown()
        fitting = [one for one in self.cached if self._agrees(one, shown)]
        result = fitting[0] if fitting else self._result_from_reports(shown)
        return replace(result, case=self._case())

    def _agrees(self, result: Result, shown: Sequence[Verdict]) -> bool:
        if shown:
            return list(map(_as_shown, result.verdicts)) == list(map(_as_shown, shown))
        status = self._status() or result.status
        if result.status != "ok" or status not in ("ok", UNMARKED, REFUSED, *DOUBTS):
            return result.status == status
        scored = (one for one in result.verdicts if one.possible)
        return all(self._number(one.exercise) in (None, one.points) for one in scored)

    def _result_from_reports(self, shown: Sequence[Verdict]) -> Result:
        file, status = self.submission.file, self._status() or LOST
        exercises = self.catalogue.exercises.get(file.notebook, ())
        verdicts = shown or [
            Verdict(one.name, "right" if n >= one.points else "wrong", "", int(n), one.points, "")
            for one in exercises
            if (n := self._number(one.name)) is not None
        ]
        if not verdicts:
            status = LOST if status in ("ok", UNMARKED, *DOUBTS) else status
            advice = re.search(r"Not graded: .*?</strong> (.*?) This is not a mark", self.page)
            most = sum(one.points for one in exercises)
            return Result(file.notebook, status, _plain(advice[1]) if advice else "", possible=most)
        written = self._text(r'<div class="notice blank typed">(.*?)</div>')
        return Result(
            file.notebook,
            verdicts=tuple(verdicts),
            student_id=self._text(r"<summary>The brief for (.*?), and its") or file.typed_id,
            possible=sum(verdict.possible for verdict in verdicts),
            written="" if written == "You left this blank." else written,
        )

    def _verdicts_shown(self) -> list[Verdict]:
        exercises = self.catalogue.exercises.get(self.submission.file.notebook, ())
        lessons = {one.name: one.lesson for one in exercises}
        return [
            Verdict(
                name,
                _STATUSES.get(words, "wrong"),
                _plain(message),
                int(automatic or float(earned or 0)),
                int(possible or 0),
                lessons.get(name, ""),
                detail=html.unescape(detail),
            )
            for name, earned, possible, automatic, words, message, detail in _VERDICT.findall(
                self.page
            )
        ]

    def _case(self) -> CaseText | None:
        text = self.page.partition("<h3>Your case</h3>")[2]
        brief, _, rest = text.partition("<table>")
        answers = re.findall(r"<code>(\w+)</code></th><td>(.*?)</td>", rest, re.S)
        case = CaseText(
            tuple(map(_plain, re.findall(r"<p>(.*?)</p>", brief, re.S))),
            tuple((name, html.unescape(answer)) for name, answer in answers),
            rubric=tuple(map(_plain, re.findall(r"<li>(.*?)</li>", rest, re.S))),
        )
        return case if text else None

    def _marks(self, result: Result) -> dict[str, float]:
        """What marks.csv said then, so that a later edit to it is listed as a change."""
        marks: dict[str, float | None] = {
            one.exercise: earned
            for one in result.verdicts
            if (earned := self._number(one.exercise)) not in (None, one.points)
        }
        marks |= {WRITTEN: self._number("written")}
        if self.row and "Your instructor set the total" in self.page:
            marks[TOTAL] = (self._number("points") or 0) + (self._number("penalty") or 0)
        if self.row.get("status") == REFUSED:
            marks[ACCEPT] = 0
        return {question: mark for question, mark in marks.items() if mark is not None}

    def _rules(self, result: Result, is_late: bool) -> Assignment | None:
        """course.toml may have been edited since, so the reports come first."""
        course, notebook = self.catalogue.course, self.submission.file.meant_for
        every = {one.name: one for one in (*course.assignments.values(), *course.left_out)}
        if (rules := every.get(notebook)) is None:
            return None
        if (possible := self._number("possible")) and result.possible is not None:
            rules = replace(rules, written_points=max(possible - result.possible, 0))
        if percent := self._text(r"Late work loses ([\d.]+)%"):
            if abs(float(percent) - 100 * rules.late_penalty) > 0.005:
                rules = replace(rules, late_penalty=float(percent) / 100)
        elif is_late and self._number("points") and self._number("penalty") == 0:
            rules = replace(rules, late_penalty=0)
        return rules

    def _doubt(self, result: Result) -> str:
        if (status := self._status()) in DOUBTS:
            return status
        is_hidden = self.page and result.verdicts and not self._verdicts_shown()
        return BORROWED if is_hidden and status != REFUSED else ""

    def _status(self) -> str:
        return self.row.get("status") or self._text(r"Not graded: (.*?)\.</strong>")

    def _number(self, column: str) -> float | None:
        return float(self.row[column]) if self.row.get(column) else None

    def _text(self, pattern: str) -> str:
        return html.unescape(found[1]) if (found := re.search(pattern, self.page, re.S)) else ""


def _as_shown(verdict: Verdict) -> tuple[object, ...]:
    message = "" if verdict.status == "unanswered" else verdict.message.strip()
    return verdict.exercise, verdict.status, verdict.points, verdict.possible, message


def _plain(markup: str) -> str:
    return html.unescape(re.sub(r"</?code>", "`", markup))
