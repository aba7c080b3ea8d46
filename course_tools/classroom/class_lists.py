"""Who is in a class, from a Canvas gradebook or a Moodle grading worksheet as downloaded.

Moodle translates every heading, so a column that has no English name is found by what it holds.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from course_tools.classroom.sheets import Row, Sheet, fold_name, read_sheet

CANVAS, MOODLE = "Canvas", "Moodle"
_DECIMAL = re.compile(r"[0-9]+([.,٫][0-9]+)?")


@dataclass(frozen=True)
class Person:
    name: str  # "" where Moodle hides it
    number: str  # Canvas's user id, or Moodle's participant id, which is new in each assignment
    row: Row
    login: str = ""  # Canvas's SIS Login ID, or Moodle's username
    school_id: str = ""  # Canvas's SIS User ID, or Moodle's ID number
    email: str = ""
    is_test: bool = False  # Canvas's Test Student

    @property
    def ids(self) -> frozenset[str]:
        """Whatever a file of theirs, or a roster, may call them."""
        known = (self.number, self.login, self.school_id, self.email, self.email.split("@")[0])
        return frozenset(text.casefold() for text in (*known, self.name) if text)


@dataclass(frozen=True)
class ClassList:
    system: str
    sheet: Sheet
    people: list[Person]


def read_class_list(path: Path) -> ClassList | None:
    """None if the file is from neither system."""
    sheet = read_sheet(path, lambda sheet: _canvas(sheet) or _moodle(sheet))
    if sheet is None:
        return None
    people = _canvas(sheet)
    return ClassList(CANVAS if people else MOODLE, sheet, people or _moodle(sheet))


def _canvas(sheet: Sheet) -> list[Person]:
    number, name = sheet.column("id"), sheet.column("student", "lastname")
    if number is None or name is None or sum(map(bool, sheet.names)) < 3:
        return []
    first, login, school_id = map(sheet.column, ("firstname", "sis login id", "sis user id"))
    people = []
    for row in sheet.rows:
        if row[number] and fold_name(row[number]) != "id":
            whole = ", ".join(filter(None, [row[name], row[first]]))
            # Its name is translated, but its login is always a SHA-1 digest.
            is_test = whole == "Student, Test" or bool(re.fullmatch("[0-9a-f]{40}", row[login]))
            own = row[number].removesuffix(".0")  # as a spreadsheet may have saved it
            people.append(Person(whole, own, row, row[login], row[school_id], is_test=is_test))
    return people


def _moodle(sheet: Sheet) -> list[Person]:
    rows = participants(sheet)
    if not rows or rows[0] is not sheet.rows[0] or moodle_grade_column(sheet) is None:
        return []
    identifier, name = sheet.column("identifier"), sheet.column("full name")
    if identifier is None and moodle_status_column(sheet) != 1:
        name = 1
    login, school_id = sheet.column("username"), sheet.column("id number")
    return [
        Person(
            row[name],
            _participant(row[identifier or 0]),
            row,
            row[login],
            row[school_id],
            next((text for text in row if re.fullmatch(r"\S+@\S+", text)), ""),
        )
        for row in rows
    ]


def participants(sheet: Sheet) -> list[Row]:
    identifier = sheet.column("identifier") or 0
    if _participant(sheet.header[identifier]):  # then the header is missing
        return []
    return [row for row in sheet.rows if _participant(row[identifier])]


def _participant(text: str) -> str:
    """5531 from "Participant 5531", in whatever language the site speaks."""
    match = re.fullmatch(r"(?=.*[^\W\d_])[^\d,;\t]+([0-9]+)", text)
    return match[1] if match else ""


def moodle_grade_column(sheet: Sheet) -> int | None:
    """The grade stands before the maximum or the scale, which is the same on every row."""
    names, rows = sheet.names, participants(sheet)
    if "identifier" in names and "grade" in names:
        return names.index("grade")
    for at in reversed(range(2, len(names) - 2)):
        most, *others = {row[at + 1] for row in rows}
        grades = {row[at] for row in rows} - {""}
        in_points = all(map(_DECIMAL.fullmatch, [most, *grades]))
        on_a_scale = "\n" in most and grades <= set(most.splitlines())
        dated = any(re.search(r"^-$|\d[:.]\d\d", text) for text in list(rows[0])[at + 2 :])
        if not others and dated and (in_points or on_a_scale):
            return at
    # In many languages "Grade" comes again in "Last modified (grade)".
    return next((at for at, one in enumerate(names) if one and f"({one})" in "|".join(names)), None)


def moodle_status_column(sheet: Sheet) -> int | None:
    """Each status is one of four phrases, and then any remarks, with " - " between them."""
    if "identifier" in sheet.names:
        return sheet.column("status")
    rows, possible = participants(sheet), []
    grade = moodle_grade_column(sheet) or 0
    for at in range(1, grade):
        states = {row[at].split(" - ")[0] for row in rows}
        if len(states) <= 4 and all(re.fullmatch(r"[^\d@]+", state) for state in states):
            possible.append(at)
    remarked = [at for at in possible if any(" - " in row[at] for row in rows)]
    # The second column is the name, unless marking is anonymous.
    return next(iter(remarked or [at for at in possible if at > 1] or possible), None)
