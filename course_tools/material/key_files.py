"""The files that make up a notebook's key."""

import ast
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from course_checker.course import Course


def key_files(course: Course, stems: Sequence[str]) -> list[Path]:
    """These notebooks' keys, with the modules that they import and the data that they name."""
    data = [
        path
        for path in course.keys.rglob("*")
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ]
    found = [path for stem in stems for path in _module(course.keys / stem)]
    for path in found:  # which grows on the way
        if path.suffix == ".py":
            text = path.read_text(encoding="utf-8-sig")
            needed = [*_imported(path, text), *(one for one in data if one.name in text)]
            found += [one for one in dict.fromkeys(needed) if one not in found]
    return found


def all_keys(course: Course, without: Collection[str] = ()) -> dict[str, bytes]:
    """Each file's content, by its path in the keys' folder."""
    stems = sorted({path.stem for path in course.keys.iterdir()} - set(without))
    paths = sorted(key_files(course, stems))
    return {path.relative_to(course.keys).as_posix(): path.read_bytes() for path in paths}


def _module(place: Path) -> list[Path]:
    files = place.with_name(f"{place.name}.py"), place / "__init__.py"
    return [path for path in files if path.is_file()]


def _imported(path: Path, text: str) -> Iterator[Path]:
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.level:
            place = path.parents[node.level - 1]
            for part in node.module.split(".") if node.module else ():
                yield from _module(place := place / part)
            for alias in node.names:
                yield from _module(place / alias.name)
