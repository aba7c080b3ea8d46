"""The grader's speed beside nbclient and nbgrader, and a whole generated class.

    python benchmarks/grading.py speed [--students 20] [--against PYTHON]
    python benchmarks/grading.py class [--students 200] [--keep FOLDER]

`speed` fails if isolation costs over 15%, or if isolated grading is slower than bare nbclient.
With the Python of another installation of this course, it also fails if that one is 5% quicker.
`class` grades a Canvas zip in which every tenth file is damaged, watches the memory, and fails
unless every grade, in grades.csv and in the gradebook, is the one that was intended.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from course_checker.assignments.handout import case_of
from course_checker.course import installed
from course_tools.publishing.nbgrader_course import lay_out, source_notebook

NOTEBOOK = "assignment_1"
ROUNDS = 5
GRADE = [sys.executable, "-c", "import sys, course_tools.cli as c; sys.exit(c.main())", "grade"]
ISOLATED, BARE = "grade, isolated", "grade, not isolated"
OTHER = "the other installation"
NBCLIENT = """
import sys, nbclient, nbformat
for path in sys.argv[1:]:
    nbclient.execute(nbformat.read(path, as_version=4))
"""

FUNCTION = "def total_bill(actual, scores, threshold, false_alarm, miss):\n    "
BILL = "((scores {0} threshold) & ~actual).sum() * false_alarm + "
BILL += "(~(scores {0} threshold) & actual).sum() * miss"
BROKEN_FUNCTIONS = [
    "while True: pass",
    "import os; os._exit(1)",
    "import time; hog = b'x' * 700_000_000; time.sleep(600)",
    "return (",
    "return input()",
]
HARMLESS_CELLS = ["while True: print('still going')", "%pip install numpy", "exit()"]


def attempt(student_id: str, damage: int | None) -> tuple[bytes, int | None]:
    """One invented student's file, and the points that it should earn."""
    dice = random.Random(student_id)
    skill = dice.uniform(0.45, 1)
    answers, points = {"student_id": f"student_id = {student_id!r}"}, {}
    for question in case_of(installed(), NOTEBOOK, student_id).questions:
        is_right = dice.random() < skill
        if not is_right and dice.random() < 0.15:
            continue  # left blank
        points[question.name] = question.points * is_right
        if callable(question.right):
            answers[question.name] = FUNCTION + "return " + BILL.format(">=" if is_right else ">")
            continue
        value = question.right if is_right else dice.choice(question.mistakes).answer
        value = question.right | value if isinstance(value, dict) else value
        answers[question.name] = f"{question.name} = {value!r}".replace("= inf", "= 1000")

    notebook = json.loads((installed().exercises / f"{NOTEBOOK}.ipynb").read_bytes())
    kind = -1 if damage is None else damage % 10
    if kind in range(5):
        answers["total_bill"], points["total_bill"] = FUNCTION + BROKEN_FUNCTIONS[kind], 0
    for cell in notebook["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(name, cell["source"])
    if kind in range(5, 8):
        notebook["cells"].insert(6, {"cell_type": "code", "source": HARMLESS_CELLS[kind - 5]})
    content = json.dumps(notebook).encode()
    if kind in (8, 9):
        return content[:2000] if kind == 8 else b"%PDF-1.7\n", None
    return content, sum(points.values())


def make_class(folder: Path, students: int) -> dict[str, int | None]:
    """Write class.zip and canvas.csv, and return the intended points by Canvas id."""
    intended = {}
    rows = ["Student,ID,SIS Login ID,Section,Assignment 1 (77)", "    Points Possible,,,,20.00"]
    with zipfile.ZipFile(folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(1, students + 1):
            number, late = str(4000 + n), "_LATE" if n % 23 == 0 else ""
            content, intended[number] = attempt(f"student-{n:03}", None if n % 10 else n // 10)
            archive.writestr(f"student{n:03}{late}_{number}_{90000 + n}_hw.ipynb", content)
            rows.append(f"Student {n:03},{number},student-{n:03},A,")
    (folder / "canvas.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    return intended


def whole_class(folder: Path, students: int) -> int:
    intended = make_class(folder, students)
    flags = ["--gradebook", "canvas.csv", "--jobs", "2", "--timeout", "5", "--memory", "500"]
    started = time.perf_counter()
    grader = psutil.Popen([*GRADE, "class.zip", "--out", "graded", *flags], cwd=folder)
    own, kernels = [], set()
    while grader.poll() is None:
        with suppress(psutil.Error):
            own.append(grader.memory_info().rss / 10**6)
            kernels.update(grader.children(recursive=True))
        time.sleep(0.25)
    seconds = time.perf_counter() - started

    def column(file: str, key: str, value: str) -> dict[str, int | None]:
        lines = (folder / "graded" / file).read_text(encoding="utf-8").splitlines()
        rows = [row for row in csv.DictReader(lines) if row[key]]
        return {row[key][-4:]: int(row[value]) if row[value] else None for row in rows}

    grades = column("grades.csv", "student", "points")
    book = column("gradebook.csv", "ID", "Assignment 1 (77)")
    wrong = [n for n in intended if not grades.get(n, -1) == book.get(n) == intended[n]]
    left = 0
    for process in kernels:
        with suppress(psutil.Error):  # a zombie has ended, and only waits for the system to say so
            left += process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    peaks = [max(own[len(own) * q // 4 : len(own) * (q + 1) // 4]) for q in range(4)]
    print(f"\n{students - len(wrong)} of {students} grades as intended, in {seconds:.0f} s", *wrong)
    print("The grader's peak memory in each quarter, MB:", *(f"{peak:.0f}" for peak in peaks))
    print(f"Processes seen: {len(kernels)}. Left running: {left}.")
    return int(bool(wrong or left or grader.returncode))


def require_full_marks(out: Path, students: int) -> None:
    rows = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8").splitlines())
    if [row["points"] for row in rows] != ["20"] * students:
        raise SystemExit(f"Not every copy of the solution earned full marks in {out.name}.")


def speed(folder: Path, students: int, against: str | None) -> int:
    """Whole commands, start-up included, on copies of the solution. The best round counts."""
    with suppress(AttributeError):  # macOS cannot pin a process to a core
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:1])
    lay_out(installed(), folder)
    nbgrader = [sys.executable, "-m", "nbgrader"]
    generate = [*nbgrader, "generate_assignment", NOTEBOOK]
    subprocess.run(generate, cwd=folder, check=True, capture_output=True)
    files = [
        folder / "submitted" / f"s{n}" / NOTEBOOK / f"{NOTEBOOK}.ipynb" for n in range(students)
    ]
    for n, file in enumerate(files):
        notebook = source_notebook(installed(), NOTEBOOK)
        last = [cell for cell in notebook.cells if cell.cell_type == "code"][-1]
        last.source += f"\n# copy {n}"  # `grade` runs identical files only once
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(notebook), encoding="utf-8")
    grade = [*GRADE, "submitted", "--jobs", "1", "--out"]
    times: dict[str, list[float]] = {}
    for turn in range(ROUNDS):
        commands = {
            ISOLATED: [*grade, f"isolated{turn}", "--require-isolation"],
            BARE: [*grade, f"bare{turn}", "--no-isolation"],
            "bare nbclient": [sys.executable, "-c", NBCLIENT, *map(str, files)],
            "nbgrader autograde": [*nbgrader, "autograde", NOTEBOOK, "--force"],
        }
        if against:
            commands[OTHER] = [against, *grade[1:], f"other{turn}", "--require-isolation"]
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            times.setdefault(name, []).append((time.perf_counter() - started) / students)
        for out in (f"isolated{turn}", f"bare{turn}"):
            require_full_marks(folder / out, students)
    each = {name: min(seconds) for name, seconds in times.items()}
    print(f"\n{students} submissions, one at a time on one core:")
    for name, seconds in each.items():
        print(f"{name:22} {seconds:5.2f} s each  {seconds / each['bare nbclient']:.2f}x nbclient")
    cost = each[ISOLATED] / each[BARE]
    print(f"Isolated grading takes {cost:.2f}x the time without. The aim is 1.15x at most.")
    ratio = each[ISOLATED] / each.get(OTHER, each[ISOLATED])
    if against:
        print(f"It takes {ratio:.2f}x the time of the other installation.")
    return int(cost > 1.15 or each[ISOLATED] > each["bare nbclient"] or ratio > 1.05)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "class"])
    parser.add_argument("--students", type=int)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    parser.add_argument("--against", metavar="PYTHON", help="of another installation, for `speed`")
    args = parser.parse_args()
    if args.keep:
        args.keep.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        if args.part == "speed":
            return speed(folder, args.students or 20, args.against)
        return whole_class(folder, args.students or 200)


if __name__ == "__main__":
    sys.exit(main())
