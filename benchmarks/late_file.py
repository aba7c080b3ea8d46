"""One late file at the end of a term, beside the same file in an empty folder.

    python -m benchmarks.term --keep FOLDER
    python -m benchmarks.late_file FOLDER

It fails if the term's folder takes over twice as long. Whole commands are timed, each on a new
copy of its folder, and the median of five rounds counts.
"""

import argparse
import shutil
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.term import COURSE, OUT, SECOND, Student, Term


def seconds(file: Path, out: Path) -> float:
    command = [sys.executable, "-m", "course_lib", "grade", file, "--course", COURSE, "--out", out]
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as benchmarks.term left it")
    with chdir(parser.parse_args().folder), TemporaryDirectory() as scratch:
        work, late = Term(1).work(Student(1), SECOND, skill=1), Path(scratch)
        file = late / work.file.replace("_90001_", "_990001_")
        file.write_bytes(work.content)
        stored = len((OUT / "grades.csv").read_text("utf-8").splitlines()) - 1
        empty, full = [], []
        for turn in range(5):
            empty.append(seconds(file, late / f"empty{turn}"))
            full.append(seconds(file, shutil.copytree(OUT, late / f"full{turn}")))
    ratio = median(full) / median(empty)
    print(f"In an empty folder: {median(empty):.2f} s")
    print(f"Among {stored} grades: {median(full):.2f} s, which is {ratio:.2f}x. The aim is 2x.")
    return int(ratio > 2)


if __name__ == "__main__":
    sys.exit(main())
