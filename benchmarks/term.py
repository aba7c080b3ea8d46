"""A whole simulated term: roster, handout, zip, marks, gradebook and feedback.

    python benchmarks/term.py [--students 200] [--keep FOLDER]

It fails unless every grade is the one that was intended. The first eight students have a story
each, and the rest leave some answers blank. It needs isolation, since one looks for the keys.
"""

import argparse
import csv
import json
import random
import sys
import time
import zipfile
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.course import read_course
from course_tools.cases import case_for
from course_tools.cli import main as metrics_course

NOTEBOOK, COLUMN = "assignment_1", "Assignment 1 (77)"
WRITTEN_POINTS, PENALTY = 4, 0.25
STORIES = ("lender", "borrower", "slip", "late", "override", "resit", "searcher", "latecomer")
FUNCTION = """def total_bill(actual, scores, threshold, false_alarm, miss):
    flagged = scores >= threshold
    return (flagged & ~actual).sum() * false_alarm + (~flagged & actual).sum() * miss"""
SWEEP = "cl.sweep(labels == positive_label, scores)"
FROM_THE_PRICES = {
    "bill_today": 'cells_today["fp"] * false_alarm + cells_today["fn"] * miss',
    "bill_without_model": "min((labels != positive_label).sum() * false_alarm, "
    "(labels == positive_label).sum() * miss)",
    "cheapest_cut": f"{SWEEP}.cheapest(false_alarm=false_alarm, miss=miss)",
    "matching_beta": "(miss / false_alarm) ** 0.5",
}
SEARCH = """
from pathlib import Path
from course_lib.course import read_course
from course_tools.cases import case_for
for question in case_for(read_course(Path({course!r})), "assignment_1", student_id).questions:
    globals()[question.name] = question.right
"""


@dataclass
class Student:
    n: int
    story: str = ""
    automatic: float = 0  # the points that the notebook should earn

    @property
    def login(self) -> str:
        return f"student-{self.n:03}"

    @property
    def name(self) -> str:
        return f"student{self.n:03}_{4000 + self.n}"

    def file(self, attempt: int) -> str:
        late = "_LATE" * (self.story == "late" or self.n % 23 == 0)
        return f"student{self.n:03}{late}_{4000 + self.n}_{90000 * attempt + self.n}_hw.ipynb"

    @property
    def intended(self) -> float | None:
        if self.story == "borrower":
            return None
        total = self.automatic + self.n % 5 + 2 * (self.story == "override")
        return total * (1 - PENALTY * ("_LATE" in self.file(1)))


def run(*words: str) -> None:
    if status := metrics_course(words):
        raise SystemExit(f"`metrics-course {' '.join(words)}` ended with status {status}.")


def write_gradebook(students: list[Student]) -> None:
    rows = [f"Student,ID,SIS Login ID,Section,{COLUMN}", "    Points Possible,,,,24.00"]
    rows += [f'"Student, {s.n:03}",{4000 + s.n},{s.login},A,' for s in students]
    Path("canvas.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")


def worked(student: Student, used: str, skill: float) -> bytes:
    """The handout's notebook, answered under the id `used`. It sets `student.automatic`."""
    dice, course = random.Random(used), read_course(Path("course"))
    known = [q for q in case_for(course, NOTEBOOK, used).questions if dice.random() < skill]
    cells = {q.name: FUNCTION if callable(q.right) else f"{q.name} = {q.right!r}" for q in known}
    cells["student_id"] = f"student_id = {used!r}"
    cells["written_answer"] = f'written_answer = "This is the advice of {student.login}."'
    student.automatic = sum(question.points for question in known)
    if student.story == "slip":
        cells["mistake_prices"] += '\nmistake_prices["miss"] *= 2'
        cells["mistake_prices"] += "\nfalse_alarm, miss = mistake_prices.values()"
        cells |= {name: f"{name} = {working}" for name, working in FROM_THE_PRICES.items()}
        student.automatic = 18
    if student.story == "override":
        cells["bill_today"] += " + 1"
        student.automatic = 18
    notebook = json.loads(Path("handout/exercises", f"{NOTEBOOK}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        first = "".join(cell["source"]).removeprefix("def ").replace("(", " ").split(" ")[0]
        if cell["cell_type"] == "code" and first in cells:
            cell["source"] = cells.pop(first)
    assert not cells, f"the notebook has no cell for {list(cells)}"
    if student.story == "searcher":
        search = SEARCH.format(course=str(course.root))
        notebook["cells"].append({"cell_type": "code", "source": search})
    return json.dumps(notebook).encode()


def hand_in(name: str, files: dict[str, bytes]) -> None:
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, content in files.items():
            archive.writestr(file, content)
    flags = "--course course --out graded --gradebook canvas.csv --require-isolation"
    run("grade", name, *flags.split())


def table(name: str) -> list[dict[str, str]]:
    lines = Path("graded", name).read_text(encoding="utf-8-sig").splitlines()
    return list(csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ","))


def term(size: int) -> list[str]:
    """Go through the term in the current folder, and return whatever was not as intended."""
    students = [Student(n + 1, (*STORIES, "")[min(n, len(STORIES))]) for n in range(size)]
    who = {student.story: student for student in students}
    run("new", "course")
    settings, heading = Path("course/course.toml"), f"[assignments.{NOTEBOOK}]\n"
    rules = f"{heading}written_points = {WRITTEN_POINTS}\nlate_penalty = {PENALTY}\n"
    settings.write_text(settings.read_text("utf-8").replace(heading, rules), encoding="utf-8")
    on_time = [student for student in students if student.story != "latecomer"]
    write_gradebook(on_time)
    run("release", "course", "--out", "handout", "--roster", "canvas.csv")

    skills = {"": 0.75, "resit": 0.3, "searcher": 0}
    used = {"borrower": who["lender"].login}
    hand_in(
        "submissions.zip",
        {s.file(1): worked(s, used.get(s.story, s.login), skills.get(s.story, 1)) for s in on_time},
    )
    faults = [
        f"{row['Student']}: entered before it was marked"
        for row in table("gradebook.csv")[1:]
        if row[COLUMN]
    ]
    type_marks(students)

    write_gradebook(students)
    resit, latecomer = who["resit"], who["latecomer"]
    run("release", "course", "--out", "handout", "--roster", "canvas.csv")
    run("release", "course", "--out", "handout", "--resit", NOTEBOOK, resit.login)
    later = {
        resit.file(2): worked(resit, f"{resit.login}+resit", 1),
        latecomer.file(2): worked(latecomer, latecomer.login, 1),
    }
    hand_in("later.zip", later)
    type_marks(students)
    hand_in("later.zip", later)
    return faults + differences(students)


def type_marks(students: list[Student]) -> None:
    """As an instructor would, in a spreadsheet that saves with semicolons."""
    named, rows = {student.name: student for student in students}, table("marks.csv")
    for row in rows:
        if row["question"] == "written answer":
            row |= {
                "mark": str(named[row["student"]].n % 5),
                "comment": f"Noted, {row['student']}.",
            }
    if all(row["question"] != "bill_today" for row in rows):
        rows.append(
            {
                "student": students[STORIES.index("override")].name,
                "question": "bill_today",
                "mark": "2,0",
            }
        )
    with Path("graded/marks.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def differences(students: list[Student]) -> list[str]:
    grades = {row["student"]: row["points"] for row in table("grades.csv")}
    book = {row["SIS Login ID"]: row[COLUMN] for row in table("gradebook.csv")}
    with zipfile.ZipFile("graded/feedback.zip") as archive:
        returned = {name.split("_")[0]: archive.read(name).decode() for name in archive.namelist()}
    faults = []
    for student in students:
        wanted = "" if student.intended is None else f"{student.intended:g}"
        feedback = returned.get(student.name.split("_")[0], "")
        told = f"<b>{wanted} of 24</b>" in feedback and f"Noted, {student.name}." in feedback
        got = grades.get(student.name), book.get(student.login), told if wanted else not feedback
        if got != (wanted, wanted, True):
            faults.append(f"{student.name} ({student.story}): {got}, not {wanted!r}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    args = parser.parse_args()
    size, started = max(args.students, len(STORIES)), time.perf_counter()
    if args.keep:
        args.keep.mkdir(parents=True)
    with TemporaryDirectory() as scratch, chdir(args.keep or scratch):
        faults = term(size)
    seconds = time.perf_counter() - started
    print(
        f"\n{size} students, {len(faults)} not as intended, in {seconds:.0f} s", *faults, sep="\n"
    )
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
