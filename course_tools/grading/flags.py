"""The flags of `grade`."""

import argparse
from pathlib import Path

from course_tools.shared_flags import Commands, add_course, chosen_course


def add_to(commands: Commands) -> None:
    grade = commands.add_parser(
        "grade",
        help="grade a class's notebooks, and fill in its gradebook",
        epilog="A run marks only the work that it is given, and lists every grade that it changes. "
        "Other people's code runs only in a sandbox, unless you give --no-isolation.",
    )
    add = grade.add_argument
    add(
        "submissions",
        type=Path,
        nargs="?",
        metavar="SUBMISSIONS",
        help="a notebook, a folder or a zip. With none, the reports follow marks.csv",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    add_course(grade)
    add("--gradebook", type=Path, metavar="FILE", help="a Canvas or Moodle CSV, as downloaded")
    add("--column", metavar="NAME", help="the gradebook's column, if that is not obvious")
    add("--assignment", metavar="NAME", help="grade only this notebook, such as assignment_1")
    add("--timeout", type=above_zero, metavar="SECONDS", help="for a cell (30)")
    add("--memory", type=above_zero, metavar="MB", help="for a notebook (2000)")
    add("--jobs", type=above_zero, metavar="N", help="notebooks at once (one for each core)")
    add("--regrade", action="store_true", help="run the work again, even if nothing has changed")
    add("--replace", action="store_true", help="use this work in place of whatever was graded")
    add("--fresh", action="store_true", help="forget the grades that this --out holds")
    either = grade.add_mutually_exclusive_group().add_argument
    either(
        "--require-isolation", action="store_true", help="refuse even your own work with no sandbox"
    )
    either(
        "--no-isolation", action="store_true", help="run the code with no sandbox, and your rights"
    )
    grade.set_defaults(run=run_grade)


def above_zero(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def run_grade(args: argparse.Namespace) -> int:
    from course_tools.grading.batch import grade
    from course_tools.grading.running.isolation import why_not
    from course_tools.grading.store.request import Request

    if args.require_isolation and why_not():
        raise ValueError(f"There is no isolation here, so nothing was graded. {why_not()}")
    request = Request(
        args.submissions,
        args.out,
        chosen_course(args),
        for_credit=args.course is not None,
        seconds=args.timeout,
        megabytes=args.memory,
        isolated=not args.no_isolation,
        jobs=args.jobs,
        gradebook=args.gradebook,
        column=args.column,
        assignment=args.assignment,
        regrade=args.regrade,
        replace=args.replace,
        fresh=args.fresh,
    )
    return grade(request)
