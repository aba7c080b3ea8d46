"""The flags of `release`."""

import argparse
from pathlib import Path

from course_tools.shared_flags import Commands


def add_to(commands: Commands) -> None:
    release = commands.add_parser("release", help="make the folder that students get")
    release.add_argument("folder", type=Path, metavar="FOLDER", help="the course")
    release.add_argument(
        "--out", type=Path, required=True, metavar="HANDOUT", help="one folder for the whole class"
    )
    release.add_argument(
        "--roster",
        type=Path,
        metavar="CSV",
        help="give these students private cases: a Canvas or Moodle gradebook, or a column `id`",
    )
    release.add_argument(
        "--resit",
        nargs="+",
        action="append",
        default=[],
        metavar=("ASSIGNMENT", "ID"),
        help="draw new cases of one assignment for these students",
    )
    release.set_defaults(run=run_release)


def run_release(args: argparse.Namespace) -> int:
    from course_checker.course import read_course
    from course_tools.publishing.release import release

    return release(read_course(args.folder), args.out, args.roster, args.resit)
