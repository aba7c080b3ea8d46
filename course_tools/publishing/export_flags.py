"""The flags of the commands that hand a course to another grader."""

import argparse
from pathlib import Path

from course_tools.grading.flags import above_zero
from course_tools.shared_flags import Commands, add_course, chosen_course


def add_to(commands: Commands) -> None:
    nbgrader = commands.add_parser("nbgrader", help="lay the exercises out as an nbgrader course")
    nbgrader.add_argument("folder", type=Path, metavar="FOLDER")
    add_course(nbgrader)
    nbgrader.set_defaults(run=run_nbgrader)

    gradescope = commands.add_parser("gradescope", help="make an autograder for Gradescope")
    add = gradescope.add_argument
    add("course", nargs="?", type=Path, metavar="COURSE", help="a course of your own, or ours")
    add("--assignment", required=True, metavar="NAME", help="the notebook, such as assignment_1")
    add("--out", type=Path, required=True, metavar="FILE", help="the zip to upload")
    add("--timeout", type=above_zero, default=30, metavar="SECONDS", help="for a cell (30)")
    add("--memory", type=above_zero, default=500, metavar="MB", help="for a notebook (500)")
    gradescope.set_defaults(run=run_gradescope)


def run_nbgrader(args: argparse.Namespace) -> int:
    from course_tools.publishing.nbgrader_course import lay_out

    return lay_out(chosen_course(args), args.folder)


def run_gradescope(args: argparse.Namespace) -> int:
    from course_tools.grading.running.limits import Limits
    from course_tools.publishing.gradescope.packing import pack

    return pack(chosen_course(args), args.assignment, args.out, Limits(args.timeout, args.memory))
