"""The `metrics-course` command. Each subcommand imports its code only when it runs."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="metrics-course", description="A course on classification metrics."
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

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

    site = commands.add_parser("site", help="build the lessons and slides as an offline site")
    site.add_argument("out", type=Path, metavar="OUT", help="the folder to build it in")
    site.set_defaults(run=run_site)

    for name in ("cli_report", "cli_grade"):
        if find_spec(f"course_lib.{name}"):
            import_module(f"course_lib.{name}").add_commands(commands)
    return top


def run_start(args: argparse.Namespace) -> int:
    from course_lib.classroom.start import start

    return start(args.folder, args.copy_only, not args.no_solutions, args.jupyter_flags)


def run_doctor(_: argparse.Namespace) -> int:
    from course_lib.classroom.doctor import doctor

    return doctor()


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
