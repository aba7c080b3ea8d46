"""Keep a student's code away from the instructor's files, with bubblewrap.

The sandbox starts empty, and is shown only what Python needs. Nothing in it can be written but a
folder in memory, so it shares no writable file with the grader or with another sandbox.
"""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from course_checker.course import installed
from course_tools.material.environment import MATERIAL, PACKAGES, TOP, libraries, outline

HOME = Path("/tmp/student")
_OUTLINE = Path("/tmp/installed")
_NEEDED = ("numpy", "IPython", "ipykernel")
_PROGRAMS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec")
_SYSTEM = [
    *(f"{top}/{part}" for top in ("", "/usr", "/usr/local") for part in _PROGRAMS),
    *("/usr/share", "/nix/store", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
]
_INSTALL = "On Debian 12 or Ubuntu 24.04: `sudo apt install bubblewrap`. conda-forge has it too."


@cache
def why_not() -> str:
    """Nothing if notebooks can be isolated here. Otherwise the cause, and how to get isolation."""
    if sys.platform != "linux":
        return "Isolation needs Linux. Grade in a Linux virtual machine, or on Windows in WSL 2."
    if not shutil.which("bwrap"):
        return f"bubblewrap is not installed. {_INSTALL}"
    trial = f"import importlib.util as u; assert all(map(u.find_spec, {_NEEDED}))"
    command = [*sandbox([], 10**6), sys.executable, "-c", trial]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if not done.returncode:
        return ""
    said = done.stderr.strip().rpartition("\n")[2].rstrip(".")
    if "Unknown option" in said:
        return f"bubblewrap is older than version 0.8. {_INSTALL}"
    return (
        f"bubblewrap does not work here ({said}). Most often the system or its container forbids "
        "user namespaces: docs/isolation.md says how to allow them."
    )


def python_folders() -> list[Path]:
    """Where this Python's code is. A whole prefix would be too much: it may be someone's home."""
    prefixes = {sys.prefix, sys.base_prefix, sys.exec_prefix, sys.base_exec_prefix}
    parts = ("bin", "lib", sys.platlibdir, "pyvenv.cfg")
    found = [Path(prefix, part) for prefix in prefixes for part in parts]
    found += map(Path, [*site.getsitepackages(), sysconfig.get_path("stdlib")])
    if site.ENABLE_USER_SITE:
        found.append(Path(site.getusersitepackages()))
    found += {Path(str(library.locate_file(""))) for library in libraries()}
    return sorted({path for path in [*found, *PACKAGES] if path.exists()})


def sandbox(hidden: Iterable[Path], folder_bytes: int) -> list[str]:
    """The words that go before a command. Nothing `hidden` is seen, even in a folder that is."""
    python = python_folders()
    wanted = [*map(Path, _SYSTEM), *python, *_links(Path(sys.executable))]
    shown = {path: path.resolve() for path in wanted if path.exists()}
    shown |= {real: real for real in shown.values()}
    courses = [TOP, *(folder / MATERIAL for folder in python)]
    secrets = {path.resolve() for path in [*hidden, *courses] if path.exists()}
    # A folder can be in view by two names, as /lib and /usr/lib are. It is covered under each.
    covered = {
        place / secret.relative_to(real)
        for place, real in shown.items()
        for secret in secrets
        if secret != real and secret.is_relative_to(real)
    }
    words = [str(shutil.which("bwrap")), "--unshare-all", "--unshare-user", "--disable-userns"]
    words += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--hostname", "grader"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        words += ["--size", str(folder_bytes), "--tmpfs", folder]
    mounted: dict[Path, bool] = {Path("/"): False}  # whether what is there is in view
    for path in sorted({*shown, *covered}):  # a folder comes before what is in it
        if (path in shown) == mounted[next(up for up in path.parents if up in mounted)]:
            continue
        mounted[path] = path in shown
        if path in shown or not path.is_dir():
            words += ["--ro-bind", str(shown.get(path, os.devnull)), str(path)]
        else:
            words += ["--tmpfs", str(path)]
    for name in sorted({Path(name).parts[0] for name in outline(installed())}):
        words += ["--symlink", str(_OUTLINE / name), str(TOP / MATERIAL / name)]
    empty = [str(path) for path, in_view in mounted.items() if path.is_dir() and not in_view]
    for folder in ["/proc", "/dev", *empty]:
        words += ["--remount-ro", folder]
    return [*words, "--dir", str(HOME), "--chdir", str(HOME), "--"]


def own_files() -> dict[str, bytes]:
    """What a sandbox is to write as it starts: the outline that stands for the hidden course."""
    return {str(_OUTLINE / name): content for name, content in outline(installed()).items()}


def _links(program: Path) -> list[Path]:
    """Each name on the way from a symbolic link to its file."""
    if not program.is_symlink():
        return [program]
    return [program, *_links(Path(os.path.normpath(program.parent / program.readlink())))]
