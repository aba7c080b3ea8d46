"""The flags of `start`, `doctor` and `progress`."""

import argparse
from pathlib import Path

from course_checker.course import course_around
from course_tools.shared_flags import Commands


def add_to(commands: Commands) -> None:
    start = commands.add_parser(
        "start",
        help="copy the course into a folder and open it in JupyterLab",
        epilog="Other flags go to JupyterLab, as in --port 8899 or --no-browser.",
        allow_abbrev=False,
    )
    start.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="FOLDER",
        help="my-course, unless you are in a handout",
    )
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


def run_start(args: argparse.Namespace) -> int:
    from course_tools.learner.start import start

    folder = args.folder or (
        here.root if (here := course_around(Path())).is_handout else Path("my-course")
    )
    return start(folder, args.copy_only, not args.no_solutions, args.jupyter_flags)


def run_doctor(_: argparse.Namespace) -> int:
    from course_tools.learner.doctor import doctor

    return doctor()


def run_progress(args: argparse.Namespace) -> int:
    from course_tools.learner.progress import progress

    return progress(args.folder)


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
