"""Read a TOML file that a person wrote, and answer each slip with its line and its cure."""

import re
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn


class CourseError(ValueError):
    """A slip in a course's own files. The message has the file, the line and the cure."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of `known`, or nothing if none is near."""
    return "".join(f" Did you mean {near!r}?" for near in get_close_matches(word, list(known), 1))


class TomlTable:
    """One table of `course.toml`, which knows the line that each slip is on."""

    def __init__(self, path: Path, lines: list[str], values: dict[str, Any], first: int) -> None:
        self.path, self.lines, self.values, self.first = path, lines, values, first
        self.known: list[str] = []

    @classmethod
    def read(cls, path: Path) -> "TomlTable":
        if not path.is_file():
            raise CourseError(
                f"{path.parent} is not a course: it has no course.toml. "
                "`metrics-course new FOLDER` makes one."
            )
        try:
            text = path.read_text(encoding="utf-8-sig")
            return cls(path, text.split("\n"), tomllib.loads(text), 0)
        except UnicodeDecodeError:
            raise CourseError(f"{path} is not UTF-8. Save it again in that encoding.") from None
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            raise CourseError(
                f"{path}, line {line[1] if line else len(text.splitlines())}: {cause}. On this "
                "line and the one above, look for a missing comma, bracket or plain quotation mark."
            ) from None

    def take(self, name: str, kind: Any, wanted: str, default: Any = ...) -> Any:
        self.known.append(name)
        if name not in self.values:
            if default is ...:
                near = "".join(get_close_matches(name, list(self.values), 1))
                self.refuse(near, f"`{name}` is missing. Write `{name} =` and {wanted}.")
            return default
        value = self.values[name]
        fits = isinstance(value, kind) and isinstance(value, bool) == (kind is bool)
        if not fits or (kind is list and not all(isinstance(item, str) for item in value)):
            self.refuse(name, f"`{name}` needs to be {wanted}.")
        return value

    def table(self, name: str) -> "TomlTable":
        values = self.take(name, dict, "a table, under a heading such as [assignments.NAME]", {})
        return TomlTable(self.path, self.lines, values, self._line(name))

    def must_exist(self, names: list[str], found: list[str], pattern: str) -> None:
        for index, name in enumerate(names):
            if name not in found:
                cure = did_you_mean(name, found) or " Add that file, or delete this name."
                self.refuse(name, f"there is no {pattern.format(name)}.{cure}")
            if name in names[:index]:
                self.refuse(name, f"{name!r} is listed twice. Delete one of them.")

    def finish(self) -> None:
        for name in self.values:
            if name not in self.known:
                cure = (
                    did_you_mean(name, self.known) or f" Here you can set {', '.join(self.known)}."
                )
                self.refuse(name, f"`{name}` is not a setting.{cure}")

    def refuse(self, word: str, message: str) -> NoReturn:
        raise CourseError(f"{self.path}, line {self._line(word) + 1}: {message}")

    def _line(self, word: str) -> int:
        pattern = re.compile(rf"[^#]*(?<!\w){re.escape(word)}(?!\w)")
        rest = range(self.first, len(self.lines) if word else 0)
        return next((n for n in rest if pattern.match(self.lines[n])), self.first)
