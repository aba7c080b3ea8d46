"""Generated terms: whatever happens in whatever order, no grade moves without a request.

The model here knows nothing of the grader. Its students read their figures from their handout.
"""

import io
import re
import shutil
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from benchmarks.canvas import Canvas
from course_tools.cli import main
from course_tools.grading.marks import marking
from course_tools.parallel import Cancelled
from course_tools.publishing import release
from tests.course_tools.grading.handing_in import in_this_process, zipped
from tests.course_tools.grading.small_course import (
    NOTEBOOKS,
    from_handout,
    small_course,
    table,
    write_key,
)

notebooks, people = st.sampled_from(list(NOTEBOOKS)), st.integers(0, 5)


@dataclass(frozen=True)
class Attempt:
    number: int  # Canvas's, for the attachment
    sitting: int
    right: int
    late: bool
    cases: tuple  # the term, and how often the draw had been edited
    files: dict


@dataclass
class Mark:
    attempt: Attempt
    weight: int
    total: float | None = None  # typed into marks.csv

    @property
    def points(self):
        earned = self.attempt.right + (self.weight - 1) * (self.attempt.right > 0)
        return (earned if self.total is None else self.total) * (0.5 if self.attempt.late else 1)

    @property
    def shown(self):
        return f"{self.points:g}", f"{3 + self.weight}"


class Term(RuleBasedStateMachine):
    home = Path()

    @initialize()
    def begin(self):
        self.folder = Path(mkdtemp(dir=self.home))
        self.root, self.out = small_course(self.folder / "course"), self.folder / "out"
        self.canvas = Canvas(dict.fromkeys([*NOTEBOOKS.values(), "Midterm (73)"], ""))
        self.term, self.uploads = 0, 9000
        self.draws, self.weights = dict.fromkeys(NOTEBOOKS, 0), dict.fromkeys(NOTEBOOKS, 1)
        self.released_weights, self.sittings = {}, {}
        self.attempts = {name: {} for name in NOTEBOOKS}  # then by student, the oldest first
        self.marks, self.reported, self.sent, self.has_book = {}, {}, {}, set()
        self.last_rows = {name: set() for name in NOTEBOOKS}
        for _ in range(3):
            self.enrol()
        self.release()
        for who in range(3):
            self.hand_in(who, "first", 4 - who, late=False, stray=False)
        self.grade("first", None, is_old=False, has_export=True, is_interrupted=False)

    def enrol(self):
        number = 401 + len(self.canvas.people)
        self.canvas.people[number] = ("Same, Name", f"s{number}")

    def someone(self, who):
        return 401 + who % len(self.canvas.people)

    def run(self, *words):
        with redirect_stdout(io.StringIO()) as said:
            return main(list(map(str, words))), said.getvalue()

    def release(self, *flags):
        roster = self.canvas.export(self.folder / "roster.csv")
        out = self.folder / "handout"
        assert self.run("release", self.root, "--out", out, "--roster", roster, *flags)[0] == 0
        for name in NOTEBOOKS:
            self.released_weights[name, self.term, self.draws[name]] = self.weights[name]

    @rule(
        who=people, name=notebooks, right=st.integers(0, 4), late=st.booleans(), stray=st.booleans()
    )
    def hand_in(self, who, name, right, late, stray):
        student, files = self.someone(who), {}
        for one in [name, *(other for other in NOTEBOOKS if stray and other != name)]:
            self.uploads += 1
            ending = "+resit" if self.sittings.get((student, one), 1) > 1 else ""
            file = f"samename{'_LATE' * late}_{student}_{self.uploads}_hw{len(files)}.ipynb"
            files[file] = from_handout(
                self.folder / "handout", one, f"s{student}{ending}", right, self.uploads
            )
        sitting, cases = self.sittings.get((student, name), 1), (self.term, self.draws[name])
        attempt = Attempt(self.uploads, sitting, right, late, cases, files)
        self.attempts[name].setdefault(student, []).append(attempt)

    @rule(
        name=notebooks,
        who=st.none() | people,
        is_old=st.booleans(),
        has_export=st.booleans(),
        is_interrupted=st.booleans(),
    )
    def grade(self, name, who, is_old, has_export, is_interrupted):
        given = {
            student: attempts[0 if is_old else -1]
            for student, attempts in self.attempts[name].items()
            if who is None or student == self.someone(who)
        }
        if not given:
            return
        files = {file: work for attempt in given.values() for file, work in attempt.files.items()}
        words = ["grade", zipped(self.folder / "in.zip", files), "--out", self.out]
        words += ["--course", self.root, "--jobs", 1]
        on_time_after_late = any(
            (s, name) in self.marks and self.marks[s, name].attempt.late and not attempt.late
            for s, attempt in given.items()
        )
        if on_time_after_late or len(files) >= 1.5 * len(given):  # or half sent both notebooks
            words += ["--assignment", name]
        if has_export:
            words += ["--gradebook", self.canvas.export(self.folder / "export.csv")]
            self.has_book.add(name)
        status = None
        if is_interrupted:
            runs = iter([in_this_process])
            with patch.object(marking, "run_notebook", lambda *a: next(runs, cancelled)(*a)):
                status, said = self.run(*words)
        if status != 0:
            assert status in (None, 130)
            self.grades_are_those_reported()
            status, said = self.run(*words)
        assert status == 0
        for student, attempt in given.items():
            self.expect(student, name, attempt)
        self.after_a_run(name, said, is_sure=has_export, given=set(given))

    def expect(self, student, name, attempt):
        old, (term, draw) = self.marks.get((student, name)), attempt.cases
        is_todays = draw == self.draws[name]
        weight = self.weights[name] if is_todays else self.released_weights[name, term, draw]
        if old is None:
            self.marks[student, name] = Mark(attempt, weight)
        elif attempt is old.attempt:
            old.weight = weight if is_todays else old.weight
        elif attempt.sitting > old.attempt.sitting or (
            attempt.number > old.attempt.number
            and attempt.sitting >= max(old.attempt.sitting, self.sittings.get((student, name), 1))
        ):
            self.marks[student, name] = Mark(attempt, weight)

    def after_a_run(self, name, said, is_sure, given=frozenset()):
        now = {place: mark.shown for place, mark in self.marks.items()}
        moved = {(str(s), n) for (s, n), was in self.reported.items() if now[s, n] != was}
        assert set(re.findall(r"(?m)^  samename_(\d+), (\w+): from ", said)) == moved
        self.reported = now
        if name not in self.has_book:
            return
        column, upload = NOTEBOOKS[name], self.out / "gradebook.csv"
        rows = {int(row["ID"]) for row in table(upload) if row["ID"]}
        news = {s for (s, n), shown in now.items() if n == name and self.sent.get((s, n)) != shown}
        # With an old export, to run the same command again gives the same file again.
        assert rows <= news | given | self.last_rows[name]
        touched = self.canvas.upload(upload)
        assert {place for _, place in touched} <= {column}
        if is_sure:
            assert news <= rows
            assert all(self.is_ours(s, name) for s, _ in touched if s not in news)
        for student in rows:
            assert float(self.canvas.cells[student, column]) == self.marks[student, name].points
            self.sent[student, name] = now[student, name]
        self.last_rows[name] = rows

    def is_ours(self, student, name):
        return self.sent.get((student, name, "by hand")) is None

    @precondition(lambda self: self.marks)
    @rule(which=st.integers(0, 11), total=st.sampled_from([0, 1.5, 3]))
    def override(self, which, total):
        (student, name), mark = list(self.marks.items())[which % len(self.marks)]
        if mark.total is None:
            mark.total = total
            with (self.out / "marks.csv").open("a", encoding="utf-8") as file:
                file.write(f"s{student},{name},total points,,,{total},\n")
        status, said = self.run(
            "grade", "--out", self.out, "--course", self.root, "--assignment", name
        )
        assert status == 0
        self.after_a_run(name, said, is_sure=False)

    @rule(who=people, column=st.sampled_from([*NOTEBOOKS, ""]), cell=st.sampled_from(["9.75", ""]))
    def edit_in_canvas(self, who, column, cell):
        student = self.someone(who)
        if not column:
            self.canvas.cells[student, "Midterm (73)"] = cell or "EX"
        elif (student, column) in self.sent:
            self.canvas.cells[student, NOTEBOOKS[column]] = "9.75"
            self.sent[student, column, "by hand"] = True

    @precondition(lambda self: len(self.canvas.people) < 6)
    @rule()
    def latecomer(self):
        self.enrol()
        self.release()

    @rule(who=people, name=notebooks)
    def resit(self, who, name):
        self.release("--resit", name, f"s{self.someone(who)}")
        self.sittings[self.someone(who), name] = 2

    @rule(name=notebooks)
    def correct_the_key(self, name):
        self.weights[name] = 3 - self.weights[name]
        write_key(self.root, name, self.draws[name], self.weights[name])

    @rule(name=notebooks)
    def edit_the_draw(self, name):
        self.draws[name] += 1
        write_key(self.root, name, self.draws[name], self.weights[name])
        self.release()

    @rule()
    def new_secret(self):
        (self.root / "private").rename(self.root / f"private-{self.term}")
        self.term, self.sittings = self.term + 1, {}
        self.release()

    @invariant()
    def grades_are_those_reported(self):
        rows = table(self.out / "grades.csv") if self.reported else []
        found = {
            (int(row["student"][-3:]), row["assignment"]): (row["points"], row["possible"])
            for row in rows
        }
        assert found == self.reported and len(rows) == len(found)

    def teardown(self):
        if hasattr(self, "folder"):
            shutil.rmtree(self.folder)


def cancelled(*_):
    raise Cancelled


def test_no_grade_moves_without_a_request(tmp_path, no_kernel, monkeypatch):
    monkeypatch.setattr(release, "stale", lambda _: [])
    monkeypatch.setattr(Term, "home", tmp_path)
    run_state_machine_as_test(Term, settings=settings(max_examples=25, stateful_step_count=30))
