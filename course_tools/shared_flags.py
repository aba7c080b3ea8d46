"""Each command's flags. A command imports its own code only when it runs."""

import argparse
from pathlib import Path
from typing import TypeAlias

from course_checker.course import Course, installed, read_course

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_course(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--course", type=Path, metavar="FOLDER", help="a course of your own, in place of ours"
    )


def chosen_course(args: argparse.Namespace) -> Course:
    return read_course(args.course) if args.course else installed()
