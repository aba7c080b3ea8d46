"""The flags of `site`."""

import argparse
from contextlib import nullcontext, suppress
from pathlib import Path

from course_tools.shared_flags import Commands, add_course, chosen_course

ONLY_WITH = {"roster": "practice", "pyodide": "practice", "host": "serve", "port": "serve"}


def add_to(commands: Commands) -> None:
    site = commands.add_parser("site", help="build the lessons and slides as an offline site")
    site.add_argument("out", type=Path, metavar="OUT", help="the folder to build it in")
    add_course(site)
    add = site.add_argument_group("notebooks that run in the browser").add_argument
    add("--practice", action="store_true", help="add them, in OUT/practice")
    add("--roster", type=Path, metavar="FILE", help="the ids that get a public case there")
    add("--pyodide", type=Path, metavar="FOLDER", help="a full Pyodide, for scikit-learn and more")
    add = site.add_argument_group("serving").add_argument
    add("--serve", action="store_true", help="serve OUT, until Ctrl+C")
    add("--host", metavar="ADDRESS", help="0.0.0.0 for the whole network (default: 127.0.0.1)")
    add("--port", type=int, metavar="N", help="the port to serve on (default: 8000)")
    site.set_defaults(run=run_site)


def run_site(args: argparse.Namespace) -> int:
    from course_tools.files import Output
    from course_tools.publishing.site.serving import LOOPBACK, PORT, listening

    for flag, other in ONLY_WITH.items():
        if getattr(args, flag) is not None and not getattr(args, other):
            raise ValueError(f"--{flag} does nothing without --{other}. Give both.")
    place = args.host or LOOPBACK, PORT if args.port is None else args.port
    # A port that is taken is better found before the build than after it.
    with listening(args.out, *place) if args.serve else nullcontext() as server:
        # Building again with fewer flags would take the notebooks, or the course, out of the site.
        if args.practice or args.course or not server or not Output(args.out, "site").written():
            _build(args)
        if server:
            print(f"Serving {args.out} at {server.address} until you press Ctrl+C.", flush=True)
            with suppress(KeyboardInterrupt):
                server.serve_forever()
    return 0


def _build(args: argparse.Namespace) -> None:
    from course_tools.publishing.browser import Practice
    from course_tools.publishing.browser.assembly import practice
    from course_tools.publishing.site.build import build_site

    course = chosen_course(args)
    added = practice(course, args.roster, args.pyodide) if args.practice else Practice()
    print(f"Built the site. Open {build_site(course, args.out, added)} in a browser.")
    if args.practice:
        print(
            f"{len(added.addresses)} notebooks run in the browser, and {len(added.obstacles)} need "
            "packages that it lacks. They need a web host, or --serve."
        )
