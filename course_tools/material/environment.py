"""What a notebook's Python has in it, wherever we put one together.

The sandbox, the browser and Gradescope all take it from here: our own code, the package's metadata
and the lessons' titles. None of it is a key. The libraries are those that the metadata requires.
A browser can have only the few that are built for it, which lite/runtime.py pins.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course_checker.course import Course

DISTRIBUTION = "classification-metrics-course"
TOP = Path(__file__).resolve().parents[2]  # site-packages, or a checkout
FOR_NOTEBOOKS = tuple(TOP / f"course_{name}" for name in ("checker", "drawing", "lib", "record"))
PACKAGES = (*FOR_NOTEBOOKS, TOP / "course_tools")
MATERIAL = "course_material"  # the folder beside the packages where `installed()` looks
# Kernels run side by side, and a pool of threads in each would only compete for the same cores.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_EXTRA_FOR_NOTEBOOKS = "parquet"


def requirements() -> list[Requirement]:
    """What the package needs, and what it can use if it is there."""
    declared = map(Requirement, metadata.requires(DISTRIBUTION) or [])
    extra = {"extra": _EXTRA_FOR_NOTEBOOKS}
    return [one for one in declared if not one.marker or one.marker.evaluate(extra)]


@cache
def libraries() -> tuple[metadata.Distribution, ...]:
    """Those of the requirements that this Python has."""
    found = []
    for requirement in requirements():
        with suppress(metadata.PackageNotFoundError):
            found.append(metadata.distribution(requirement.name))
    return tuple(found)


def pinned(modules: Iterable[str] = ()) -> list[str]:
    """Lines for pip: our libraries and those that provide `modules`, at this Python's versions."""
    providers = metadata.packages_distributions()
    others = [metadata.distribution(name) for one in modules for name in providers.get(one, [])]
    versions = {canonicalize_name(one.name): one.version for one in [*libraries(), *others]}
    return [
        f"{name}=={version.partition('+')[0]}"  # an index has no local build, such as 2.1+cpu
        for name, version in sorted(versions.items())
        if name != DISTRIBUTION
    ]


def code(packages: Iterable[Path] = PACKAGES) -> dict[str, bytes]:
    """Each file of our packages, by its path in site-packages."""
    return {
        path.relative_to(TOP).as_posix(): path.read_bytes()
        for package in packages
        for path in package.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__"
    }


def installation(course: Course, packages: Iterable[Path] = PACKAGES) -> dict[str, bytes]:
    """The files to put in site-packages, so that `course` is the installed course there."""
    material = {f"{MATERIAL}/{name}": content for name, content in outline(course).items()}
    return code(packages) | _own_metadata() | material


def outline(course: Course) -> dict[str, bytes]:
    """A course with nothing in it but each lesson's opening, where feedback finds its title."""
    lessons = [lesson.stem for lesson in course.lessons]
    settings = {"title": course.title, "lessons": lessons}
    lines = [f"{name} = {json.dumps(one, ensure_ascii=False)}\n" for name, one in settings.items()]
    files = {"course.toml": "".join(lines).encode()}
    for lesson in course.lessons:
        cell = {"cell_type": "markdown", "source": lesson.first_cell}
        files[f"notebooks/{lesson.path.name}"] = json.dumps({"cells": [cell]}).encode()
    return files


def _own_metadata() -> dict[str, bytes]:
    version = metadata.version(DISTRIBUTION)
    lines = ["Metadata-Version: 2.1", f"Name: {DISTRIBUTION}", f"Version: {version}"]
    lines += [f"Requires-Dist: {one}" for one in metadata.requires(DISTRIBUTION) or []]
    folder = f"{DISTRIBUTION.replace('-', '_')}-{version}.dist-info"
    return {f"{folder}/METADATA": "".join(f"{line}\n" for line in lines).encode()}
