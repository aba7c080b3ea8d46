"""The `metrics-course` command. Each subcommand imports its code only when it runs."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="metrics-course", description="A course on classification metrics."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    for add in (add_learning, add_report, add_grading, add_teaching):
        add(commands)
    return top


def add_learning(commands: Any) -> None:
    start = commands.add_parser(
        "start",
        help="copy the course into a folder and open it in JupyterLab",
        epilog="Other flags go to JupyterLab, as in --port 8899 or --no-browser.",
        allow_abbrev=False,
    )
    start.add_argument("folder", nargs="?", type=Path, default=Path("my-course"), metavar="FOLDER")
    start.add_argument("--copy-only", action="store_true", help="stop after the copy")
    start.add_argument("--no-solutions", action="store_true", help="leave the answers out")
    start.set_defaults(run=run_start)

    doctor = commands.add_parser("doctor", help="check the install, and say how to mend it")
    doctor.set_defaults(run=run_doctor)

    progress = commands.add_parser("progress", help="mark your exercises, and see what is next")
    progress.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help="my-course, or else this folder"
    )
    progress.set_defaults(run=run_progress)


def add_report(commands: Any) -> None:
    report = commands.add_parser(
        "report",
        help="write the evaluation record for a file of labels and scores",
        description="Judge the scores in a CSV, TSV or xlsx file, and audit the result.",
        allow_abbrev=False,
    )
    report.set_defaults(run=run_report)
    add = report.add_argument
    add("file", type=Path, metavar="FILE")
    add("--actual", required=True, metavar="COLUMN", help="the column of true labels")
    add("--score", required=True, metavar="COLUMN", help="higher must mean more likely positive")
    add("--positive", metavar="LABEL", help="the class to detect, unless it is 1 or TRUE")
    add("--allow-unscored", action="store_true", help="count a blank score as never flagged")
    add("--sheet", metavar="NAME", help="the sheet, if several have these columns")

    add = report.add_argument_group("the threshold: give it, or have it chosen").add_argument
    add("--threshold", metavar="T", help="flag a case when score >= T")
    add("--false-alarm-cost", metavar="PRICE", help="with --miss-cost, choose the lowest bill")
    add("--miss-cost", metavar="PRICE")
    add("--beta", metavar="B", help="choose the highest F-beta")
    add("--validation", type=Path, metavar="FILE", help="choose on this file's cases")
    add("--validation-sheet", metavar="NAME", help="as --sheet, for that file")

    add = report.add_argument_group("what only you can state").add_argument
    add("--title", metavar="TEXT")
    add("--split", metavar="TEXT", help="which rows trained, validated and tested")
    add("--score-means", choices=["probability", "ranking"])
    add("--chosen-on", choices=["validation", "training", "reported", "advance"])
    add("--cost-unit", metavar="TEXT", help="such as euros or minutes")
    add("--confirmation", metavar="TEXT", help="how a flag is confirmed")

    add = report.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the record as JSON")
    add("--out", type=Path, metavar="PATH", help="also write it to a .md, .json or .html file")
    add("--overwrite", action="store_true", help="let --out replace a file")


def add_grading(commands: Any) -> None:
    grade = commands.add_parser(
        "grade",
        help="grade a class's notebooks, and fill in its gradebook",
        epilog="This runs the students' code with your rights. It is not a sandbox.",
    )
    add = grade.add_argument
    add("submissions", type=Path, metavar="SUBMISSIONS", help="a notebook, a folder or a zip")
    add("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    add("--gradebook", type=Path, metavar="FILE", help="a Canvas or Moodle CSV, to fill a copy of")
    add("--column", metavar="NAME", help="the gradebook's column, if that is not obvious")
    add("--assignment", metavar="NAME", help="grade only this notebook, such as assignment_1")
    add("--timeout", type=above_zero, default=30, metavar="SECONDS", help="for a cell (30)")
    add("--memory", type=above_zero, default=2000, metavar="MB", help="for a notebook (2000)")
    add("--jobs", type=above_zero, metavar="N", help="notebooks at once (one for each core)")
    grade.set_defaults(run=run_grade)

    nbgrader = commands.add_parser("nbgrader", help="lay the exercises out as an nbgrader course")
    nbgrader.add_argument("folder", type=Path, metavar="FOLDER")
    nbgrader.set_defaults(run=run_nbgrader)


def add_teaching(commands: Any) -> None:
    site = commands.add_parser("site", help="build the lessons and slides as an offline site")
    site.add_argument("out", type=Path, metavar="OUT", help="the folder to build it in")
    site.set_defaults(run=run_site)


def above_zero(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def run_start(args: argparse.Namespace) -> int:
    from course_lib.classroom.start import start

    return start(args.folder, args.copy_only, not args.no_solutions, args.jupyter_flags)


def run_doctor(_: argparse.Namespace) -> int:
    from course_lib.classroom.doctor import doctor

    return doctor()


def run_report(args: argparse.Namespace) -> int:
    from course_lib.records.report import report

    return report(args)


def run_grade(args: argparse.Namespace) -> int:
    from course_lib.classroom.grading.batch import grade
    from course_lib.classroom.grading.kernel import Limits

    limits = Limits(args.timeout, args.memory)
    return grade(
        args.submissions, args.out, limits, args.jobs, args.gradebook, args.column, args.assignment
    )


def run_progress(args: argparse.Namespace) -> int:
    from course_lib.classroom.grading.progress import progress

    return progress(args.folder)


def run_nbgrader(args: argparse.Namespace) -> int:
    from course_lib.classroom.grading.nbgrader_course import lay_out

    return lay_out(args.folder)


def run_site(args: argparse.Namespace) -> int:
    from course_lib.classroom.site.build import build_site

    print(f"Built the site. Open {build_site(args.out)} in a browser.")
    return 0


def split_jupyter_flags(words: list[str]) -> tuple[list[str], list[str]]:
    """Ours, and Jupyter's. In `start --port 8899`, argparse alone would take 8899 for FOLDER."""
    own_flags = {"--copy-only", "--no-solutions", "-h", "--help"}
    bare_flags = {"--no-browser", "--allow-root", "--debug", "-y"}
    ours: list[str] = []
    theirs: list[str] = []
    awaits_value = False
    for word in words:
        is_flag = word.startswith("-")
        is_theirs = word not in own_flags and (is_flag or awaits_value)
        (theirs if is_theirs else ours).append(word)
        awaits_value = is_theirs and is_flag and "=" not in word and word not in bare_flags
    return ours, theirs


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    words, flags = split_jupyter_flags(words) if words[:1] == ["start"] else (words, [])
    args = parser().parse_args(words, argparse.Namespace(jupyter_flags=flags))
    try:
        return args.run(args)
    except (ValueError, OSError) as error:
        print(f"metrics-course: {error}", file=sys.stderr)
        return 1
