"""A simulated term of twelve weeks, full of what could spoil a grade.

    python -m benchmarks.term [--students 200] [--keep FOLDER]

After every run it fails unless each grade is the one that was intended, in grades.csv and in a
stand-in for Canvas, and no other cell there has moved. The first nine students have a story each.
It needs isolation, since one of them looks for the keys.
"""

import argparse
import csv
import io
import json
import os
import random
import signal
import sys
import time
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any
from unittest.mock import patch

from benchmarks.canvas import Canvas
from course_checker.course import read_course
from course_tools.classroom.cases import case_for
from course_tools.cli import main as metrics_course
from course_tools.locks import one_at_a_time

FIRST, SECOND, HOMEWORK, LAST = (f"assignment_{n}" for n in (1, 2, 3, 4))
COLUMNS = {FIRST: "Prices (71)", SECOND: "Assignment 2 (72)", HOMEWORK: "Assignment 3 (73)"}
COLUMNS |= {LAST: "Assignment 4: a year of alarms (74)"}
QUIZ, MIDTERM = "Reading quiz for assignment 1 (70)", "Midterm (75)"
WRITTEN_POINTS, PENALTY = 4, 0.25
STORIES = ("lender", "borrower", "late", "override", "resit", "searcher", "slow", "last", "new")
COURSE, OUT = Path("course"), Path("course/exercises/graded")  # where a handout might take it along
SEARCH = """
from pathlib import Path
from course_checker.course import read_course
from course_tools.classroom.cases import case_for
for question in case_for(read_course(Path({course!r})), "assignment_1", student_id).questions:
    globals()[question.name] = question.right
"""
ONE_MORE_POINT = """
from dataclasses import replace
_case = case

def case(facts):
    first, *others = (made := _case(facts)).questions
    return replace(made, questions=[replace(first, points=first.points + 1), *others])
"""


@dataclass(frozen=True)
class Student:
    n: int
    story: str = ""

    @property
    def login(self) -> str:
        return f"student-{self.n:03}"

    @property
    def number(self) -> int:
        return 4000 + self.n

    @property
    def name(self) -> str:
        return f"student{self.n:03}_{self.number}"


@dataclass(frozen=True)
class Work:
    student: Student
    notebook: str
    file: str
    content: bytes
    right: tuple[str, ...]  # the questions that it answers, all rightly
    points: float


class Term:
    def __init__(self, size: int) -> None:
        self.students = [Student(n + 1, (*STORIES, "")[min(n, len(STORIES))]) for n in range(size)]
        self.who = {student.story: student for student in self.students}
        self.canvas = Canvas(dict.fromkeys([QUIZ, *COLUMNS.values(), MIDTERM], ""))
        self.intended: dict[tuple[Student, str], float | None] = {}
        self.by_hand: dict[tuple[int, str], str] = {}  # what the instructor typed into Canvas
        self.entered: dict[tuple[int, str], str] = {}  # what our uploads should have put there
        self.faults: list[str] = []
        self.week, self.uploads = 0, 90_000

    def twelve_weeks(self) -> Iterator[None]:
        """It yields as each week ends."""
        who = self.who
        self.run("new", COURSE)
        rules = f"[assignments.{FIRST}]\n"
        more = f"written_points = {WRITTEN_POINTS}\nlate_penalty = {PENALTY}\n"
        edit(COURSE / "course.toml", rules, rules + more)
        enrolled = [student for student in self.students if student.story != "new"]
        self.enrol(enrolled)

        # 1. Public homework, with limits of its own.
        self.run("release", COURSE, "--out", "handout")
        homework = [self.work(student, HOMEWORK) for student in enrolled]
        self.grade(homework, "--memory", 4000)
        yield

        # 2. From now on the cases are private. Several students have no email.
        self.release(enrolled)
        self.type_in_canvas(QUIZ, dict.fromkeys(enrolled, "5.00"))
        yield

        # 3. The first assignment, after three attempts that must do nothing.
        first = {one: self.first_assignment(one) for one in enrolled}
        slow, last = first.pop(who["slow"]), first.pop(who["last"])
        self.download(list(first.values()))
        self.refused("--column", "--gradebook", self.export())
        with patch("course_tools.grading.running.isolation.why_not", return_value="There is none."):
            self.refused("--no-isolation")
        with one_at_a_time(OUT, "grade"):
            self.refused("Another `grade`")
        self.grade(list(first.values()), "--column", "Prices", interrupted=True)
        yield

        # 4. The written answers are marked, and one mark is overridden by the roster's id.
        self.type_marks(f"{who['override'].login},{FIRST},total_bill,,,2.5,The idea is right.")
        self.grade(list(first.values()), written=True)
        yield

        # 5. The second assignment. Two students attach the first as well.
        second = [self.work(student, SECOND) for student in enrolled]
        strays = [self.work(who["late"], FIRST, 1), self.work(who["lender"], FIRST, 0.2)]
        self.grade(second, strays=strays)
        yield

        # 6. Marks are typed into Canvas. One late file is graded with the old export.
        self.type_in_canvas(MIDTERM, {student: f"{50 + student.n % 50}.00" for student in enrolled})
        self.type_in_canvas(COLUMNS[SECOND], {who["lender"]: "EX"})
        self.grade([self.work(who["borrower"], SECOND, 1)], has_export=False)
        yield

        # 7. A draw is edited, and a latecomer joins. A classmate still has the old handout.
        edit(COURSE / "solutions/keys" / FIRST / "facts.py", "licence=50", "licence=51")
        self.enrol(self.students)
        self.release(self.students)
        self.grade_with_written([slow, self.work(who["new"], FIRST)])
        yield

        # 8. A resit.
        self.run("release", COURSE, "--out", "handout", "--resit", FIRST, who["resit"].login)
        self.grade_with_written([self.work(who["resit"], FIRST, 1, f"{who['resit'].login}+resit")])
        yield

        # 9. Old downloads are given again, with new file times and no flags.
        self.grade(homework, counts=False)
        self.grade(list(first.values()), counts=False)
        yield

        # 10. The last assignment, which one student hands in through a quiz.
        final = [self.work(one, LAST, is_quiz=one.story == "slow") for one in self.students]
        self.grade(final)
        yield

        # 11. Next term's secret is made, and then a straggler from this term is graded.
        (COURSE / "private").rename(COURSE / "private-last-term")
        self.release(self.students[:3])
        self.grade_with_written([last])
        yield

        # 12. A key is corrected, and that work is given again.
        key = COURSE / "solutions/keys" / LAST / "__init__.py"
        key.write_text(key.read_text("utf-8") + ONE_MORE_POINT, encoding="utf-8")
        raised = case_for(read_course(COURSE), LAST, "").questions[0].name
        for one in final:
            self.intended[one.student, LAST] = one.points + (raised in one.right)
        said = self.grade(final, counts=False)
        self.expect(said.count("(the key has changed)") == len(final), "changes were not listed")
        yield

    # The students

    def first_assignment(self, student: Student) -> Work:
        skill = {"late": 0.3, "resit": 0.3, "searcher": 0}.get(student.story, 0.8)
        used = self.who["lender"].login if student.story == "borrower" else ""
        return self.work(student, FIRST, skill, used)

    def work(
        self, student: Student, name: str, skill: float = 0.8, used: str = "", is_quiz: bool = False
    ) -> Work:
        """Today's handout, with some of its values typed in. The function stays blank."""
        used, self.uploads = used or student.login, self.uploads + 1
        dice, questions = (
            random.Random(name + used),
            case_for(read_course(COURSE), name, used).questions,
        )
        known = [one for one in questions if not callable(one.right) and dice.random() < skill]
        typed = {one.name: one.right for one in known}
        typed |= {"student_id": used, "written_answer": f"This is the advice of {used}."}
        notebook = json.loads(Path("handout/exercises", f"{name}.ipynb").read_bytes())
        for cell in notebook["cells"]:
            variable = "".join(cell["source"]).split(" ")[0]
            if cell["cell_type"] == "code" and variable in typed:
                cell["source"] = f"{variable} = {typed.pop(variable)!r}"
        notebook["cells"] += [{"cell_type": "code", "source": f"{n} = {typed[n]!r}"} for n in typed]
        if student.story == "searcher" and name == FIRST:
            search = SEARCH.format(course=str(COURSE.resolve()))
            notebook["cells"].append({"cell_type": "code", "source": search})
        late = "_LATE" if name == FIRST and (student.story == "late" or student.n % 23 == 0) else ""
        file = f"student{student.n:03}{late}_{student.number}_{self.uploads}_hw.ipynb"
        if is_quiz:
            file = f"student{student.n:03}{student.number}_question_55_{self.uploads}_hw.ipynb"
        right, points = tuple(one.name for one in known), sum(one.points for one in known)
        return Work(student, name, file, json.dumps(notebook).encode(), right, points)

    def deserved(self, work: Work, is_marked: bool) -> float | None:
        if work.notebook != FIRST:
            return work.points
        if work.student.story == "borrower" or not is_marked:
            return None
        total = work.points + work.student.n % 5 + (2.5 if work.student.story == "override" else 0)
        return round(total * (1 - PENALTY if "_LATE" in work.file else 1), 2)

    # The instructor

    def enrol(self, students: list[Student]) -> None:
        self.canvas.people |= {one.number: (f"Student, {one.n:03}", one.login) for one in students}

    def release(self, students: list[Student]) -> None:
        rows = [
            f"{s.login},{f'{s.login}@example.org' if s.n % 2 == 0 else 'n/a'}" for s in students
        ]
        Path("roster.csv").write_text("\n".join(["id,email", *rows]), encoding="utf-8")
        said = self.run("release", COURSE, "--out", "handout", "--roster", "roster.csv")
        self.expect(f"private cases: {len(students):,}," in said, "two students became one")
        self.expect(not Path("handout/exercises/graded").exists(), "grades are in the handout")

    def export(self) -> Path:
        return self.canvas.export(Path("canvas.csv"))

    def type_in_canvas(self, column: str, cells: Mapping[Student, str]) -> None:
        self.by_hand |= {(student.number, column): cell for student, cell in cells.items()}
        self.canvas.cells |= self.by_hand

    def type_marks(self, *more: str) -> None:
        rows = list(csv.reader((OUT / "marks.csv").read_text("utf-8-sig").splitlines()))
        for row in rows:
            if row[1:3] == [FIRST, "written answer"]:
                row[-2:] = str((int(row[0][-4:]) - 4000) % 5), f"Noted, {row[0]}."
        with (OUT / "marks.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([*rows, *(line.split(",") for line in more)])

    def download(self, work: list[Work]) -> None:
        with zipfile.ZipFile("submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for one in work:
                archive.writestr(one.file, one.content)

    def grade_with_written(self, work: list[Work]) -> None:
        self.grade(work)
        self.type_marks()
        self.grade(work, written=True)

    def grade(
        self,
        work: list[Work],
        *flags: object,
        strays: list[Work] | None = None,
        has_export: bool = True,
        counts: bool = True,
        written: bool = False,
        interrupted: bool = False,
    ) -> str:
        """With `counts`, the work is meant to take the place of any earlier grade."""
        self.download([*work, *(strays or [])])
        words = [*GRADE, *flags, *(["--gradebook", self.export()] if has_export else [])]
        if interrupted and sys.platform != "win32":
            with interruption():
                self.run(*words, status=130)
        said = self.run(*words)
        if counts:
            self.intended |= {
                (one.student, one.notebook): self.deserved(one, written) for one in work
            }
        self.canvas.upload(OUT / "gradebook.csv")
        self.compare()
        return said

    def refused(self, cause: str, *flags: object) -> None:
        self.expect(cause in self.run(*GRADE, *flags, status=1), f"it did not name {cause}")

    def run(self, *words: object, status: int = 0) -> str:
        with redirect_stdout(said := io.StringIO()), redirect_stderr(said):
            ended = metrics_course(list(map(str, words)))
        if ended != status:
            raise SystemExit(f"Week {self.week + 1}: {words} gave {ended}.\n{said.getvalue()}")
        return said.getvalue()

    # The check

    def compare(self) -> None:
        rows = csv.DictReader((OUT / "grades.csv").read_text("utf-8").splitlines())
        found = {(row["student"], row["assignment"]): row["points"] for row in rows}
        wanted = {}
        for (student, name), points in self.intended.items():
            wanted[student.name, name] = "" if points is None else f"{points:g}"
            if points is not None:  # Canvas keeps the last grade until there is a new one
                self.entered[student.number, COLUMNS[name]] = f"{points:.2f}"
        self.expect_same(found, wanted)
        self.expect_same(self.canvas.cells, self.entered | self.by_hand)

    def expect_same(self, got: Mapping[Any, str], meant: Mapping[Any, str]) -> None:
        for place in sorted({*got, *meant}):
            fault = f"{place} is {got.get(place)!r}, not {meant.get(place)!r}"
            self.expect(got.get(place) == meant.get(place), fault)

    def expect(self, holds: bool, fault: str) -> None:
        if not holds:
            self.faults.append(f"Week {self.week + 1}: {fault}")


GRADE = ("grade", "submissions.zip", "--course", COURSE, "--out", OUT)


def edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")


@contextmanager
def interruption() -> Iterator[None]:
    """Ctrl+C, as soon as one notebook has been marked."""

    def press() -> None:
        while not any(OUT.glob(".unfinished/*.json")):
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    Thread(target=press, daemon=True).start()
    yield


def term(size: int) -> Term:
    """Go through the term in the current folder."""
    simulated = Term(size)
    for _ in simulated.twelve_weeks():
        simulated.week += 1
    return simulated


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    args = parser.parse_args()
    size, started = max(args.students, len(STORIES)), time.perf_counter()
    if args.keep:
        args.keep.mkdir(parents=True)
    with TemporaryDirectory() as scratch, chdir(args.keep or scratch):
        done = term(size)
    seconds = time.perf_counter() - started
    print(
        f"{size} students, {done.week} weeks and {len(done.intended)} grades, in {seconds:.0f} s."
    )
    print(f"Not as intended: {len(done.faults)}", *done.faults, sep="\n")
    return int(bool(done.faults))


if __name__ == "__main__":
    sys.exit(main())
