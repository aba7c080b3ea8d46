"""A Canvas gradebook or a Moodle grading worksheet: whose row is whose, and which column."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from os.path import commonprefix
from pathlib import Path

from course_tools.classroom.class_lists import (
    CANVAS,
    MOODLE,
    ClassList,
    Person,
    moodle_grade_column,
    moodle_status_column,
    read_class_list,
)
from course_tools.classroom.download_names import Student
from course_tools.classroom.sheets import Row, fold_name, inert
from course_tools.grouping import grouped

_CANVAS_IDENTITY = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id", "section"),
    *("integration id", "root account"),
)
_CANVAS_OWN = ("", "notes", *_CANVAS_IDENTITY)
LEFT_ALONE = {
    "EX": "excused, and left so",
    "N/A": "not filled in, as Canvas has N/A: it is not assigned to them, or is graded anonymously",
}
_MOODLE_DATE = re.compile(r"-|[^\n<>]{0,60}\d[:.]\d\d[^\n<>]{0,30}")


class Gradebook:
    def __init__(self, listed: ClassList) -> None:
        self.system, self.sheet, self.people = listed.system, listed.sheet, listed.people
        self.header, self._name = list(self.sheet.header), self.sheet.path.name
        self._numbered = grouped(self.people, lambda person: person.number)
        pairs = [(text, person) for person in self.people for text in person.ids]
        self._known_as = grouped(pairs, lambda pair: pair[0])

    def column_for(self, assignment: str, wanted: str | None, taken: Collection[str] = ()) -> int:
        """The column asked for, or else the only one that it can be. `taken` are other work's."""
        names = self.sheet.names
        if self.system == CANVAS:
            # Totals have "(read only)", in the site's language, where a maximum would be.
            totals = [i for i, most in enumerate(self._points_possible) if most[:1] in ("(", "（")]
            options = [i for i, n in enumerate(names) if n not in _CANVAS_OWN and i not in totals]
            guesses = self._likely_columns(fold_name(assignment), options)
            guesses = [i for i in guesses if self.header[i] not in taken]
        else:
            options = [i for i, name in enumerate(names) if name]
            guesses = [i for i in options if i == self._moodle_grade]
        if wanted is not None:
            guesses = [i for i in options if fold_name(wanted) == names[i]] or [
                i for i in options if _title(fold_name(wanted)) == _title(names[i])
            ]
        if len(guesses) != 1:
            listed = ", ".join(repr(self.header[i]) for i in options) or "none"
            raise ValueError(
                f"Cannot tell which column of {self._name} is for {wanted or assignment}. "
                f"Name it with --column. The choices are: {listed}."
            )
        for person in self.people:
            if guesses[0] >= len(person.row.fields):
                raise ValueError(f"In {self._name}, the row of {person.name} is cut short.")
        self.out_of(guesses[0])  # so that a bad maximum is found before the grading
        return guesses[0]

    def people_of(self, student: Student) -> list[Person]:
        """Whose work this is: one person, the members of a Moodle group, or nobody known."""
        found = self._candidates(student)
        return self._group(student) or (found if len(found) == 1 else [])

    def is_late(self, person: Person) -> bool | None:
        """Moodle's second remark is then a length of time. One with a year is an extension."""
        if self._moodle_status is None:
            return None
        remark = "".join(person.row[self._moodle_status].split(" - ")[1:2])
        return bool(re.search(r"\d\s*[^\W\d]", remark)) and not re.search(r"\d{4}", remark)

    def upload(self, column: int, cells: Sequence[tuple[Person, str]]) -> bytes:
        """These people's rows alone, with no cell that could change anything but this grade."""
        columns = self._columns_to_upload(column)

        def line(row: Row, grade: str) -> list[str]:
            return [grade if at == column else _as_text(row[at]) for at in columns]

        lines = [[self.header[at] for at in columns]]
        if self._points_possible.fields:
            lines.append(line(self._points_possible, self._points_possible[column]))
        lines += [line(person.row, grade) for person, grade in cells]
        text = io.StringIO()
        csv.writer(text, delimiter=";" if self.sheet.separator == ";" else ",").writerows(lines)
        return text.getvalue().encode()

    def _columns_to_upload(self, column: int) -> list[int]:
        """Moodle needs its dates, and would overwrite a comment with the worksheet's old one."""
        names = self.sheet.names
        if self.system == CANVAS:
            return [at for at, name in enumerate(names) if name in _CANVAS_IDENTITY or at == column]
        if "identifier" in names:
            typed = ("feedback comments", "online text")
            return [at for at, name in enumerate(names) if at == column or name not in typed]
        return [
            at
            for at in range(len(names))
            if at <= column + 1 or all(_MOODLE_DATE.fullmatch(one.row[at]) for one in self.people)
        ]

    def _candidates(self, student: Student) -> list[Person]:
        if not student.system:
            return [person for _, person in self._known_as.get(student.called.casefold(), [])]
        found = self._numbered.get(student.number, []) if student.system == self.system else []
        return [person for person in found if self.system == CANVAS or _is_called(person, student)]

    def _group(self, student: Student) -> list[Person]:
        """Moodle's worksheet has each person's group between their status and their grade."""
        if student.system != MOODLE or self.system != MOODLE:
            return []
        groups = self._moodle_groups
        named = groups.get(_letters(student.called), [])
        # A lone student may be listed as a marker, or be in a group that bears their name.
        own = self._candidates(student)
        return [] if own and _letters(own[0].name) == _letters(student.called) else named

    @cached_property
    def _moodle_groups(self) -> dict[str, list[Person]]:
        columns = range((self._moodle_status or 1) + 1, self._moodle_grade or 0)
        cells = [(_letters(person.row[at]), person) for person in self.people for at in columns]
        groups = grouped([cell for cell in cells if cell[0]], lambda cell: cell[0])
        return {name: [person for _, person in members] for name, members in groups.items()}

    def about_groups(self, student: Student, found: list[Person]) -> str:
        if found[0].is_test:
            return "this is Canvas's Test Student"
        if self._group(student):
            return f"a group, so the grade goes to {', '.join(p.name or p.number for p in found)}"
        theirs, filed = _letters(found[0].name), _letters(student.called)
        if (
            student.system == CANVAS
            and filed != "anon"
            and theirs
            and sorted(theirs) != sorted(filed)
        ):
            return (
                f"filled in for {found[0].name} alone. If this is a group's work, give the others "
                "the grade yourself: Canvas's files do not say who they are"
            )
        return ""

    def why_unmatched(self, student: Student) -> str:
        if student.system == CANVAS and student.called == "anon":
            return (
                "Canvas hides whose this is while grading is anonymous. Type the grade into "
                "SpeedGrader, or turn that off and download the files again"
            )
        why = f"matches {len(self._candidates(student)) or 'no'} rows of the gradebook"
        if student.system == self.system == MOODLE and student.number in self._numbered:
            return f"{why}. Participant {student.number} has another name, so this may be a group"
        return why

    def drafts(self, matches: Mapping[Student, list[Person]]) -> list[str]:
        """Moodle puts drafts in the zip too. Their status is the odd one out, in any language."""
        states = {
            student.name: found[0].row[self._moodle_status].split(" - ")[0]
            for student, found in matches.items()
            if found and student.system
        }
        usual = Counter(states.values()).most_common()
        odd = {state for state, n in usual if n < usual[0][1] or n * 2 == len(states)}
        return [
            f"{name}: Moodle's status is {state!r}. The file was graded even if it is a draft"
            for name, state in states.items()
            if state.startswith("Draft") or (state in odd and not state.startswith("Submitted"))
        ]

    def _likely_columns(self, assignment: str, options: Sequence[int]) -> list[int]:
        """One with its very name. Any other has to be without grades, so that none is lost."""
        names = self.sheet.names
        if exact := [at for at in options if _title(names[at]) == assignment]:
            return exact
        titled = [at for at in options if names[at].startswith(f"{assignment}:")]
        if not titled and len(options) == 1 and not re.search(r"assignment \d", names[options[0]]):
            titled = list(options)
        graded = (one.row[at] for at in titled for one in self.people if not one.is_test)
        return [] if any(cell.upper() not in ("", *LEFT_ALONE) for cell in graded) else titled

    def out_of(self, column: int) -> tuple[float | None, str]:
        """The column's maximum, if it states one, and the decimal mark that the file uses."""
        written = self._points_possible[column]
        if self.system == MOODLE:
            at = self.sheet.column("maximum grade", "scale")
            translated = "identifier" not in self.sheet.names
            if at is None and translated and not self.sheet.header[column + 1].endswith(")"):
                at = column + 1
            written = next(filter(None, (person.row[at] for person in self.people)), "")
        if written and self.number(written) is None:
            raise ValueError(
                f"In {self._name}, {self.header[column]!r} is out of {written!r}, which is not a "
                "plain number. Set the assignment to be graded in points, and download it again."
            )
        mark = re.search(rf"([,٫]){self._decimals}$", written)
        return self.number(written), mark[1] if mark else "."

    def number(self, written: str) -> float | None:
        match = re.fullmatch(
            rf"([0-9]+(?:[.,\s][0-9]{{3}})*?)(?:[.,٫]({self._decimals}))?", written
        )
        return float(re.sub(r"\D", "", match[1]) + "." + (match[2] or "0")) if match else None

    @property
    def _decimals(self) -> str:
        """Canvas writes two, so 1,000 is a thousand. Moodle writes up to five, and no thousands."""
        return "[0-9]{1,2}" if self.system == CANVAS else "[0-9]+"

    @cached_property
    def _points_possible(self) -> Row:
        rows = (row for row in self.sheet.rows if "points possible" in map(fold_name, row))
        return next(rows, Row(0, []))

    @cached_property
    def _moodle_grade(self) -> int | None:
        return moodle_grade_column(self.sheet)

    @cached_property
    def _moodle_status(self) -> int | None:
        return moodle_status_column(self.sheet) if self.system == MOODLE else None


def read_gradebook(path: Path) -> Gradebook:
    if listed := read_class_list(path):
        return Gradebook(listed)
    raise ValueError(
        f"{path} is neither a Canvas gradebook (a CSV of students with their IDs) nor a Moodle "
        "grading worksheet (a CSV whose rows start like 'Participant 5531')."
    )


def figure(points: float | None) -> str:
    """Points to two decimals at most."""
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


def _as_text(cell: str) -> str:
    """Moodle has a dash where there is no date."""
    return cell if cell == "-" else inert(cell)


def _is_called(person: Person, student: Student) -> bool:
    """A group's id can equal a participant's, so in Moodle the name has to agree as well."""
    filed = _letters(student.called)
    if len(commonprefix([filed, _letters(person.row[0])])) >= min(len(filed), 6):
        return True  # "Participant", where marking is anonymous
    names = (re.split(r"[\s_-]", name) for name in (student.called, person.name))
    ours, theirs = ({*map(_letters, words)} - {""} for words in names)
    return ours <= theirs or theirs <= ours or filed == _letters(person.name)


def _letters(name: str) -> str:
    """Both systems drop punctuation from a file's name, and macOS splits off its accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _title(name: str) -> str:
    """A column's words, without the number that Canvas adds: "assignment 1: prices (77)"."""
    return " ".join(re.findall(r"\w+", re.sub(r"\(\d+\)$", "", name)))
