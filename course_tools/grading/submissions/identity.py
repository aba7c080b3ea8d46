"""Who handed a file in, by the roster and the gradebooks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from course_checker.assignments.handout import tidy_id
from course_tools.classroom.class_lists import CANVAS, MOODLE, Person
from course_tools.classroom.gradebook import Gradebook
from course_tools.classroom.roster import Enrolled, Roster
from course_tools.grading.submissions.attempts import Submission
from course_tools.grouping import grouped


@dataclass(frozen=True)
class Identity:
    own_ids: tuple[str, ...] = ()  # on the roster: one, a group's, or none that is known
    known_as: tuple[str, ...] = ()  # all that the gradebook calls them, if it has them
    emails: tuple[str, ...] = ()
    is_test: bool = False  # Canvas's Test Student

    @property
    def is_known(self) -> bool:
        return bool(self.own_ids or self.known_as)


class Directory:
    """Finds a student on the roster, which may be empty, by all that the gradebooks know."""

    def __init__(
        self, roster: Roster, books: Mapping[str, Gradebook], export: Gradebook | None = None
    ) -> None:
        """`books` are by notebook. `export` is the one that came with this run's work."""
        self.roster, self._books, self._export = roster, books, export
        clues = [
            (tidy_id(clue), one.id) for one in roster.people for clue in _clues(one, one.system)
        ]
        self._called = grouped(clues, lambda pair: pair[0])
        every = [*books.values(), *filter(None, [export])]
        listed = (text for book in every for one in book.people for text in one.ids)
        self.logins = {*listed, *(one.id for one in roster.people)}
        self.canvas_ids = {
            *(one.number for book in every if book.system == CANVAS for one in book.people),
            *(one.number for one in roster.people if one.system == CANVAS),
        }

    def identity(self, submission: Submission) -> Identity:
        student = submission.student
        book = self._export_for(submission) or self._books.get(submission.file.meant_for)
        people = book.people_of(student) if book else []
        clues = [_clues(person, book.system) for person in people if book]
        called = re.sub(r" \(\d+\)$", "", student.called)  # the second of that name
        alone = _clues(Enrolled("", called, number=student.number), student.system)
        return Identity(
            _each_once(map(self._find, clues or [alone])),
            _each_once(text for person in people for text in person.ids),
            _each_once(person.email for person in people if "@" in person.email),
            any(person.is_test for person in people),
        )

    def lateness(self, submission: Submission) -> bool | None:
        """A worksheet speaks only of what Moodle held when it was downloaded."""
        if submission.canvas:
            return submission.canvas.late
        book = self._export_for(submission)
        if book is None or submission.student.system != MOODLE:
            return None
        people = book.people_of(submission.student)
        late = book.is_late(people[0]) if people else None
        return None if not late and self._is_old(submission, book) else late

    def _export_for(self, submission: Submission) -> Gradebook | None:
        file = submission.file
        return self._export if file.meant_for == file.expected else None

    def _is_old(self, submission: Submission, export: Gradebook) -> bool:
        before = self._books.get(submission.file.meant_for)
        return before is not None and before.sheet.content == export.sheet.content

    def _find(self, clues: Sequence[str]) -> str:
        """The first clue that fits exactly one student settles it."""
        for clue in filter(None, map(tidy_id, clues)):
            if person := self.roster.person(clue):
                return person.id
            if len(fits := {own for _, own in self._called.get(clue, [])}) == 1:
                return fits.pop()
        return ""


def _each_once(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(texts) - {""}))


def _clues(person: Person | Enrolled, system: str) -> list[str]:
    """The surest first. A number in Moodle may be a group's, so it counts only with the name."""
    name = "" if system == CANVAS else person.name
    numbered = f"{system} {person.number} {name}" if person.number else ""
    lasting = [person.login, person.email, person.school_id, person.email.split("@")[0]]
    return [*lasting, numbered, person.name]
