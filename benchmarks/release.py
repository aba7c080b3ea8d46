"""`release` with a roster, for a class and for one ten times the size.

    python benchmarks/release.py [--students 200] [--copying]

It fails if the larger takes over ten times as long. Whole commands are timed.

`--copying` measures what other answers earn on a private case, and fails if public ones earn 30%.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from course_checker.assignments.follow_through import marked
from course_checker.course import installed
from course_lib.practice.assignments import Case
from course_tools.classroom.cases import PrivateCases, case_for

ASSIGNMENT = "assignment_1"


def seconds(folder: Path, *words: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "course_lib", *words]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def released(folder: Path, students: int) -> float:
    ids = "".join(f"student-{n}\n" for n in range(students))
    (folder / "roster.csv").write_text(f"id\n{ids}", encoding="utf-8")
    return seconds(folder, "release", "course", "--out", f"to-{students}", "--roster", "roster.csv")


def speed(students: int) -> int:
    with TemporaryDirectory() as name:
        folder = Path(name)
        seconds(folder, "new", "course")
        small = released(folder, students)
        large = released(folder, 10 * students)
        size = sum(path.stat().st_size for path in folder.glob(f"to-{students}/keys/*.zip"))
    print(f"release {students}: {small:.1f} s, {size / 1e6:.1f} MB")
    print(f"release {10 * students}: {large:.1f} s, {large / small:.1f}x the smaller release")
    return int(large > 10 * small)


def earned(case: Case, copied: Case) -> int:
    answers = {q.name: q.right for q in copied.questions}
    seen = {q.name: q.observe(answers) for q in case.questions}
    return sum(verdict.points for verdict in marked(case, seen, follow_through=True))


def copying(students: int) -> int:
    ids, worst = [f"student-{n}" for n in range(students)], 0
    for name in installed().assignments:
        own = list(map(PrivateCases(installed(), name, b"benchmark").case, ids))
        public = list(map(earned, own, (case_for(installed(), name, one) for one in ids)))
        classmate = list(map(earned, own, own[1:]))
        for source, points in [("public", public), ("a classmate's", classmate)]:
            print(f"{name}, {source}: mean {mean(points):.1f}, at most {max(points)} of 20")
        worst = max(worst, *public)
    return int(worst >= 0.3 * 20)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--copying", action="store_true")
    args = parser.parse_args()
    return (copying if args.copying else speed)(args.students)


if __name__ == "__main__":
    sys.exit(main())
