"""The files beside a course's notebooks that go out with them: those that it uses, or lists.

A teacher's folders also collect rosters, submissions and grades, so being there is not enough.
The grader needs this module, and so it does without nbformat, which is slow to load.
"""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from course_checker.course import Course
from course_checker.settings import CourseError, did_you_mean
from course_checker.wording import first_few
from course_tools.files import Output

_PARTS = ("notebooks", "exercises")
_QUOTED = re.compile(r"\"([^\"\n]*)\"|'([^'\n]*)'")
_COMMENT = re.compile(rf"{_QUOTED.pattern}|#.*")  # a string is matched first, as it may hold a #
# Only a link counts in prose, which may well give `scores.csv` as an example.
_LINK = re.compile(r"(?m)(?:\]\(|^ *\[.+\]:|\b(?:src|href|data|poster) *=|\burl\()([^)>\n]+)")
_IMPORT = re.compile(r"(?m)(?:^|;)[ \t]*(?:(?:from|%run|%load_ext) +(\w+)|import +([^;#\n]+))")
_FOLDER = re.compile(r"\b(?:Path|path\.join|listdir|scandir|walk)\(\s*[\"']([^\"'\n]+)")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\d*[sd]")
_CREDIT = re.compile(r"(?i)(credits?|licen[cs]e|copying|notice)(\.\w+)?")
# Files that may name other files in their turn.
_CODE, _PROSE = (".py", ".js"), (".html", ".css", ".md")


@dataclass(frozen=True)
class _Source:
    """A notebook or a module, as far as it can name a file."""

    text: str = ""  # its code and its links
    strings: frozenset[str] = frozenset()  # of its code, with `*` for each blank to be filled in
    paths: frozenset[str] = frozenset()  # those of them that are paths: "data/", "week*.csv"
    modules: frozenset[str] = frozenset()  # that it imports


def attached(course: Course, solutions: bool = False) -> list[str]:
    """Each file's path from the top of the course. With `solutions`, their pictures count too."""
    candidates = _candidates(course)
    chosen = _listed(course, candidates)
    sources = [*_sources(course, solutions), *_sources_among(course, chosen)]
    for folder, source in sources:  # which grows on the way
        used = {name for name in candidates - chosen if _uses(source, folder, name)}
        chosen |= used
        sources += _sources_among(course, used)
    folders = {posixpath.dirname(name) for name in chosen}
    for name in candidates:  # the terms under which data may be passed on
        if _CREDIT.fullmatch(posixpath.basename(name)) and posixpath.dirname(name) in folders:
            chosen.add(name)
    return sorted(chosen)


def attachments(course: Course, solutions: bool = False) -> dict[str, bytes]:
    return {name: (course.root / name).read_bytes() for name in attached(course, solutions)}


def left_out(course: Course) -> list[str]:
    """A sentence for the teacher on the files that are not published, if there are any."""
    names = sorted(_candidates(course) - {*attached(course, solutions=True)})
    if not names:
        return []
    return [
        f"Students do not get {first_few(names, 5)}, which the course does not use. "
        f"To hand out such a file, list it in course.toml: files = [{json.dumps(names[0])}]"
    ]


def _candidates(course: Course) -> set[str]:
    """Nothing that `grade` or another command wrote is one, whatever names it."""
    found: set[Path] = set()
    for folder in (course.notebooks, course.exercises):
        paths = {path for path in folder.rglob("*") if path.is_file()}
        outputs = {path.parent for path in paths if path.name.startswith(".metrics-course-")}
        if graded := Output(folder, "grade").written():
            paths -= {folder / name for name in [*graded, "marks.csv"]}
        found |= {
            path
            for path in paths
            if path.suffix != ".ipynb" and (outputs - {folder}).isdisjoint(path.parents)
            if not any(_is_hidden(part) for part in path.relative_to(folder).parts)
        }
    return {path.relative_to(course.root).as_posix() for path in found}


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__")) and name != "__init__.py"


def _listed(course: Course, candidates: set[str]) -> set[str]:
    """What `files` in course.toml lists. A handout has no solutions, so its receipt counts too."""
    chosen = candidates & {*Output(course.root, "release").written()}
    for entry in course.files:
        path = PurePosixPath(entry)
        found = {name for name in candidates if PurePosixPath(name).is_relative_to(path)}
        if not found or not path.parts:
            raise CourseError(
                f"{course.root / 'course.toml'}: `files` lists {entry!r}, but there is nothing to "
                "hand out there. Name a file or a folder in notebooks/ or exercises/, with `/` "
                f"between its parts. A notebook goes in `pages`.{did_you_mean(entry, candidates)}"
            )
        chosen |= found
    return chosen


def _sources(course: Course, solutions: bool) -> Iterator[tuple[str, _Source]]:
    """Each with the folder that it runs in."""
    for stem in course.reading:
        yield "notebooks", _read(course.notebooks / f"{stem}.ipynb")
    for stem in course.practice:
        yield "exercises", _read(course.exercises / f"{stem}.ipynb")
        # A learner needs what the worked answer reads, and must not see what explains it.
        yield "exercises", _read(course.solutions / f"{stem}.ipynb", with_prose=solutions)
    for path in course.keys.rglob("*.py"):
        yield from ((part, _read(path)) for part in _PARTS)


def _sources_among(course: Course, names: Iterable[str]) -> list[tuple[str, _Source]]:
    return [
        (folder, _read(course.root / name))
        for name in names
        if name.endswith(_CODE + _PROSE)
        for folder in {posixpath.dirname(name), name.split("/")[0]}
    ]


def _read(path: Path, with_prose: bool = True) -> _Source:
    with suppress(OSError, ValueError, LookupError, TypeError):  # `build` says what is wrong
        return _parsed(path.read_bytes(), path.suffix, with_prose)
    return _Source()


@lru_cache(maxsize=256)  # the grader asks again for each student
def _parsed(content: bytes, suffix: str, with_prose: bool) -> _Source:
    if suffix == ".ipynb":
        cells = [(one["cell_type"], "".join(one["source"])) for one in json.loads(content)["cells"]]
    else:
        cells = [("code" if suffix in _CODE else "prose", content.decode(errors="replace"))]
    code = "\n".join(source for kind, source in cells if kind == "code")
    code = _COMMENT.sub(lambda found: "" if found[0].startswith("#") else found[0], code)
    prose = "\n".join(source for kind, source in cells if kind != "code" and with_prose)
    strings = {_PLACEHOLDER.sub("*", double or single) for double, single in _QUOTED.findall(code)}
    paths = {string for string in strings if "/" in string or "*." in string}
    imported = ",".join(one or several for one, several in _IMPORT.findall(code))
    return _Source(
        "\n".join([code, *map(unquote, _LINK.findall(prose))]),
        frozenset(strings),
        frozenset(paths | {*_FOLDER.findall(code)}),
        frozenset(re.findall(r"(?:^|,) *(\w+)", imported)),
    )


def _uses(source: _Source, folder: str, name: str) -> bool:
    """Whether a source that runs in `folder` names the file, whole or in pieces."""
    route = PurePosixPath(posixpath.relpath(f"/{name}", f"/{folder}"))
    steps = [part for part in route.parts if part != ".."]
    named = list(takewhile(partial(_has_word, source.text), steps))
    if named == steps:
        return True
    reached = steps[: len(named) + 1]  # each lies in a folder that the source names
    if route.suffix == ".py" and source.modules & {step.removesuffix(".py") for step in reached}:
        return True
    endings = {route.suffix, f"*{route.suffix}"}  # as in `name + ".csv"` or `f"{name}.csv"`
    if reached == steps and route.stem in source.strings and source.strings & endings:
        return True
    places = [name, *map(str, PurePosixPath(name).parents[:-2])]
    return any(fnmatchcase(place, one) for one in _patterns(source, folder) for place in places)


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w-]|\.\w)", text))


@lru_cache(maxsize=256)
def _patterns(source: _Source, folder: str) -> list[str]:
    """Its paths from the top of the course. One such as `*.csv` could be anything, and is none."""
    paths = (posixpath.normpath(posixpath.join(folder, one)) for one in source.paths)
    return [path for path in paths if re.match(rf"({'|'.join(_PARTS)})/\w", path)]
