"""The flags of `new` and `build`."""

import argparse
from pathlib import Path

from course_tools.shared_flags import Commands


def add_to(commands: Commands) -> None:
    new = commands.add_parser("new", help="copy the whole course as a source of your own")
    new.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
    new.set_defaults(run=run_new)

    build = commands.add_parser("build", help="run a course, generate exercises/, and check it")
    add = build.add_argument
    add("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="or this folder")
    add("--only", nargs="+", default=[], metavar="NAME", help="run and check just these notebooks")
    add("--check", action="store_true", help="write nothing, and fail if anything is out of date")
    build.set_defaults(run=run_build)


def run_new(args: argparse.Namespace) -> int:
    from course_tools.authoring.new import new

    return new(args.folder)


def run_build(args: argparse.Namespace) -> int:
    from course_checker.course import read_course
    from course_tools.authoring.build.command import build

    return build(read_course(args.folder), args.only, args.check)
