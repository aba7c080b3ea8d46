"""Who is in a class, and the id that each of them types."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from course_checker.assignments.handout import EXAMPLE_ID, tidy_id
from course_checker.settings import did_you_mean
from course_tools.classroom.class_lists import CANVAS, read_class_list
from course_tools.classroom.sheets import Row, read_sheet

MOST_STUDENTS = 20_000
LONGEST_ID = 80
_RESIT = re.compile(r"(.+)\+resit([2-9]|[1-9][0-9])?")


@dataclass(frozen=True)
class Enrolled:
    id: str  # what they type, tidied
    name: str = ""
    system: str = ""  # class_lists.CANVAS or MOODLE, or "" for a plain list
    number: str = ""  # the rest are as in class_lists.Person
    login: str = ""
    school_id: str = ""
    email: str = ""

    @property
    def lasting(self) -> list[tuple[str, str]]:
        """What shows that a row of a later roster is the same person."""
        number = self.number if self.system == CANVAS else ""
        email = self.email.casefold() if "@" in self.email else ""  # and not "n/a"
        marks = {"number": number, "email": email}
        return [mark for mark in marks.items() if mark[1]]


def sitting(student_id: str) -> tuple[str, int]:
    """The id on the roster, and which sitting this is: 2 for "kim+resit", 3 for "kim+resit2"."""
    found = _RESIT.fullmatch(student_id)
    return (found[1], int(found[2] or 1) + 1) if found else (student_id, 1)


def ending(number: int) -> str:
    """What is added to an id for this sitting."""
    return "" if number == 1 else "+resit" if number == 2 else f"+resit{number - 1}"


@dataclass(frozen=True)
class Roster:
    people: Sequence[Enrolled] = ()
    # For each assignment, the number of sittings of each student who has more than one.
    resits: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    @cached_property
    def _by_id(self) -> dict[str, Enrolled]:
        return {person.id: person for person in self.people}

    def person(self, student_id: str) -> Enrolled | None:
        """Whose tidied id this is, for any sitting."""
        return self._by_id.get(sitting(student_id)[0])

    def sittings(self, assignment: str, student_id: str) -> int:
        """How many cases of this assignment the owner of the id has been given."""
        person = self.person(student_id)
        return self.resits.get(assignment, {}).get(person.id, 1) if person else 0

    def joined_by(self, people: Sequence[Enrolled]) -> "Roster":
        """Nobody leaves and no id changes, so that work already begun can still be marked."""
        everyone = dict(self._by_id)
        listed = {person.id for person in people}
        known, unique = _unique(self.people), _unique(people)
        for person in people:
            own = person.id
            if own not in everyone:
                same = [known[mark] for mark in person.lasting if mark in known and mark in unique]
                # Someone who is on the new list already is not also somebody else.
                own = next((one for one in same if one not in listed), own)
                listed.add(own)
            news = {name: value for name, value in vars(person).items() if value and name != "id"}
            everyone[own] = replace(everyone.get(own, person), **news)
        return replace(self, people=tuple(everyone.values()))

    def with_resit(self, assignment: str, ids: Iterable[str]) -> "Roster":
        """A sitting after the one that each id names, so to ask twice changes nothing."""
        sittings = dict(self.resits.get(assignment, {}))
        for typed in ids:
            own, number = sitting(tidy_id(typed))
            if number > self.sittings(assignment, own):
                raise ValueError(
                    f"{typed!r} has no case of {assignment}, so cannot resit it."
                    + did_you_mean(own, self._by_id)
                )
            sittings[own] = max(number + 1, sittings.get(own, 1))
        return replace(self, resits={**self.resits, assignment: sittings})


def _unique(people: Sequence[Enrolled]) -> dict[tuple[str, str], str]:
    """The id of each value's owner. A value that two people have identifies nobody."""
    uses = Counter(mark for person in people for mark in person.lasting)
    return {mark: person.id for person in people for mark in person.lasting if uses[mark] == 1}


def read_roster(path: Path) -> list[Enrolled]:
    rows = _rows(path)
    if not rows or len(rows) > MOST_STUDENTS:
        raise ValueError(f"{path} lists {len(rows):,} students. It needs 1 to {MOST_STUDENTS:,}.")
    places: dict[str, list[int]] = {}
    for row, person in rows:
        if fault := _fault(person):
            raise ValueError(f"{path}, row {row.number}: {fault}")
        places.setdefault(person.id, []).append(row.number)
    repeated = [
        f"{one!r} is in rows {' and '.join(map(str, numbers))}"
        for one, numbers in places.items()
        if numbers[1:]
    ]
    if repeated:
        raise ValueError(
            f"In {path}, {'; '.join(repeated[:10])}. Each student needs an id of their own, and "
            "capitals and spaces do not count."
        )
    return [person for _, person in rows]


def _rows(path: Path) -> list[tuple[Row, Enrolled]]:
    if listed := read_class_list(path):
        rows = []
        for p in listed.people:
            # Moodle's number is new in each assignment, so it cannot serve.
            number = p.number if listed.system == CANVAS else ""
            typed = p.login or p.school_id or p.email or number
            known = p.name, listed.system, p.number, p.login, p.school_id, p.email
            if not p.is_test:
                rows.append((p.row, Enrolled(_id(typed), *known)))
        return rows
    sheet = read_sheet(path, lambda sheet: "id" in sheet.names)
    if sheet is None:
        raise ValueError(
            f"{path} is not a roster. Give a Canvas gradebook or a Moodle grading worksheet as "
            "downloaded, or a CSV with a column headed `id`."
        )
    if sheet.names.count("id") > 1:
        raise ValueError(f"{path} has two columns headed `id`. Rename one of them.")
    typed_in, name = sheet.column("id"), sheet.column("name", "full name", "student")
    login, email = sheet.column("login", "username"), sheet.column("email", "email address")
    return [
        (row, Enrolled(_id(row[typed_in]), row[name], login=row[login], email=row[email]))
        for row in sheet.rows
        if list(row) != list(sheet.header)  # as where two lists were pasted together
    ]


def _id(text: str) -> str:
    """A spreadsheet may have saved 20260017 as 20260017.0."""
    return tidy_id(re.sub(r"^(\d+)\.0+$", r"\1", text))


def _fault(person: Enrolled) -> str:
    if not person.id and person.system:
        return "there is no login, ID number or email. Download it with identities shown."
    if not any(map(str.isalnum, person.id)):
        return "there is no id. Fill it in, or delete the row."
    if re.fullmatch(r"\d[.,]\d+e\+\d+", person.id):
        return f"a spreadsheet has shortened the id to {person.id}. Save that column as text."
    if person.id == EXAMPLE_ID or sitting(person.id)[1] > 1:
        return f"{person.id!r} is kept for the worked example or for resits. Use another id."
    if len(person.id) > LONGEST_ID:
        return f"the id is over {LONGEST_ID} characters long."
    return ""
