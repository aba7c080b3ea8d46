"""A course's private/ folder: the secret that its cases are drawn from, and the roster."""

import json
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from course_checker.atomic_write import replace_file
from course_checker.course import Course
from course_checker.settings import CourseError
from course_tools.classroom.roster import Enrolled, Roster
from course_tools.files import add_file

VERSION = 1
STAMP_LENGTH = 8
_SECRET = re.compile(rb"metrics-course secret 1\s+([0-9a-f]{64})")


@dataclass(frozen=True)
class Term:
    secret: bytes = field(repr=False)
    roster: Roster
    # In a term that version 1.0 began, its notebooks carry no stamp. This holds the digest of
    # each assignment's trial case as those notebooks had it, and never changes.
    released: Mapping[str, str] = field(default_factory=dict)

    def unstamped(self, assignment: str) -> str:
        """The stamp that such notebooks would have had, or "" if there are none."""
        return self.released.get(assignment, "")[:STAMP_LENGTH]


def folder_of(course: Course) -> Path:
    return course.root / "private"


def term_of(course: Course) -> Term | None:
    """None until the course has been released with a roster."""
    return _term_in(folder_of(course))


def terms_of(course: Course) -> dict[Path, Term]:
    """By folder: this term, if there is one, and then those set aside as in private-2026/."""
    terms = {folder_of(course): term_of(course)}
    for folder in sorted(course.root.glob("private?*"), reverse=True):
        with suppress(CourseError, OSError):
            terms[folder] = _term_in(folder)
    return {folder: term for folder, term in terms.items() if term}


def _term_in(folder: Path) -> Term | None:
    roster, secret = folder / "roster.json", folder / "secret.txt"
    if not roster.exists():
        if secret.exists():
            raise CourseError(
                f"{roster} is missing. Restore it from your backup, or run `release` "
                "with --roster, and any --resit, again: each student will get the same case."
            )
        return None
    if not secret.exists():
        raise CourseError(
            f"{secret} is missing, and the cases that students have were drawn from it. Restore it "
            f"from your backup. To begin again with new cases, move {folder} away."
        )
    return _term(folder, _read_secret(secret), roster.read_bytes())


def roster_of(course: Course) -> Roster | None:
    return term.roster if (term := term_of(course)) else None


def everyone_enrolled(course: Course) -> Roster:
    """This term's roster, and after it anyone who is only on an earlier term's."""
    people: dict[str, Enrolled] = {}
    for term in terms_of(course).values():
        people |= {one.id: one for one in term.roster.people if one.id not in people}
    return replace(roster_of(course) or Roster(), people=tuple(people.values()))


def begun(course: Course) -> Term:
    """The term so far, or a new one that is not yet saved."""
    folder = folder_of(course)
    if (folder / "secret.txt").exists() and not (folder / "roster.json").exists():
        return Term(_read_secret(folder / "secret.txt"), Roster())
    return term_of(course) or Term(secrets.token_bytes(32), Roster())


def save(course: Course, term: Term) -> None:
    folder = folder_of(course)
    folder.mkdir(mode=0o700, exist_ok=True)
    add_file(folder / ".gitignore", b"*\n")
    add_file(folder / "secret.txt", f"metrics-course secret 1\n{term.secret.hex()}\n".encode())
    if _read_secret(folder / "secret.txt") != term.secret:
        raise CourseError(f"Another release has just made {folder}. Run this one again.")
    saved = {"version": VERSION, **asdict(term.roster), "released": term.released}
    replace_file(folder / "roster.json", json.dumps(saved, indent=1, ensure_ascii=False).encode())


def _read_secret(path: Path) -> bytes:
    if found := _SECRET.search(path.read_bytes()):
        return bytes.fromhex(found[1].decode())
    raise CourseError(f"{path} is damaged. Restore it from your backup.")


@lru_cache(maxsize=2)
def _term(folder: Path, secret: bytes, content: bytes) -> Term:
    path = folder / "roster.json"
    try:
        saved = json.loads(content)
        if saved["version"] <= VERSION:
            people = tuple(Enrolled(**person) for person in saved["people"])
            return Term(secret, Roster(people, saved["resits"]), saved["released"])
    except (ValueError, LookupError, TypeError):
        raise CourseError(f"{path} is damaged. Restore it from your backup.") from None
    raise CourseError(f"{path} was written by a newer metrics-course. Upgrade this one.")
