"""Check an install, and say how to mend whatever is wrong with it."""

import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from course_checker.course import installed
from course_tools.grading.running.isolation import why_not
from course_tools.material.environment import DISTRIBUTION

EXTENSIONS = {"@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets", "anywidget": "anywidget"}
REINSTALL = "Delete the .venv folder in your copy of the course, and run the start command again."


def _run(arguments: str) -> str:
    """How to run a module in this Python, in words that the user's own shell accepts."""
    python = sys.executable
    if sys.platform != "win32":
        return f"Run: {shlex.quote(python)} -m {arguments}"
    if re.fullmatch(r"[\w.:\\-]+", python):
        return f"Run: {python} -m {arguments}"
    quoted = re.sub("['\u2018\u2019]", r"\g<0>\g<0>", python)
    return f"In PowerShell, run: & '{quoted}' -m {arguments}"


def _install(requirement: str) -> str:
    if find_spec("pip") is None:  # an environment that uv made, and can make again
        return REINSTALL
    return _run(f'pip install --force-reinstall "{requirement}"')


def packages() -> Iterator[str]:
    from packaging.requirements import Requirement

    for wanted in map(Requirement, metadata.requires(DISTRIBUTION) or []):
        if wanted.marker:  # an extra, for those who test or develop the course
            continue
        try:
            version = metadata.version(wanted.name)
        except metadata.PackageNotFoundError:
            yield f"{wanted.name} is not installed. {_install(str(wanted))}"
            continue
        if not wanted.specifier.contains(version, prereleases=True):
            yield f"{wanted.name} {version} is too old. {_install(str(wanted))}"


def notebooks() -> Iterator[str]:
    if not (installed().notebooks / (installed().start_page + ".ipynb")).is_file():
        yield f"The lessons are missing from {installed().notebooks}. {REINSTALL}"


def kernel() -> Iterator[str]:
    """Notebooks run in whichever Python the "python3" kernel names, which need not be this one."""
    from jupyter_client.manager import start_new_kernel

    cure = _run("ipykernel install --sys-prefix")
    try:
        manager, client = start_new_kernel(kernel_name="python3", stderr=subprocess.DEVNULL)
    except (OSError, RuntimeError, KeyError) as error:
        yield f"The python3 kernel does not start ({error}). {cure}"
        return
    try:
        code = "from course_lib.views import show; _ = show.smoke_alarm()"
        reply = client.execute_interactive(code, timeout=120, output_hook=lambda _: None)["content"]
        if reply["status"] != "ok":
            yield f"The python3 kernel cannot draw an explorer ({reply['evalue']}). {cure}"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def widget_extensions() -> Iterator[str]:
    from jupyter_core.paths import jupyter_path
    from jupyterlab_server.config import get_static_page_config

    disabled = get_static_page_config(level="all").get("disabledExtensions", {})
    for name, package in EXTENSIONS.items():
        if not any(
            Path(top, name, "package.json").exists() for top in jupyter_path("labextensions")
        ):
            yield f"JupyterLab cannot find {name}, so sliders will not show. {_install(package)}"
        elif disabled.get(name):
            cure = _run(f'jupyterlab.labextensions enable "{name}"')
            yield f"{name} is switched off, so sliders will not show. {cure}"


CHECKS: dict[str, Callable[[], Iterator[str]]] = {
    "package versions": packages,
    "lessons": notebooks,
    "kernel": kernel,
    "widget extensions": widget_extensions,
}


def doctor() -> int:
    print(f"Python {sys.version.split()[0]} at {sys.executable}")
    healthy = True
    for name, check in CHECKS.items():
        try:
            problems = list(check())
        except (ImportError, TimeoutError) as error:
            problems = [f"This could not be checked ({error}). {REINSTALL}"]
        print(f"{'PROBLEM' if problems else 'ok':8}{name}", *problems, sep="\n        ", flush=True)
        healthy = healthy and not problems
    if cause := why_not():
        heading = f"{'note':8}only for instructors: `grade` has no sandbox here"
        rule = "Without one, it marks other people's work only if you give --no-isolation."
        print(heading, cause, rule, sep="\n        ")
    else:
        print(f"{'note':8}only for instructors: `grade` has a sandbox here")
    if healthy:
        print("All is well. If sliders still do not show, restart JupyterLab and reload its page.")
    return 0 if healthy else 1
