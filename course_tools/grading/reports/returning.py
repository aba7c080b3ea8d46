"""The grades that go back to Canvas or Moodle: one column, and only the rows with news."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from course_tools.classroom.class_lists import MOODLE, Person
from course_tools.classroom.gradebook import LEFT_ALONE, Gradebook, figure
from course_tools.files import digest
from course_tools.grading.store.decisions import ACCEPT, MARKS
from course_tools.grading.store.grades import Grade
from course_tools.grading.store.ledger import KeptGradebook


@dataclass(frozen=True)
class Entry:
    """A grade, as it would stand in one person's cell."""

    grade: Grade
    person: Person
    cell: str


def score_of(grade: Grade) -> str:
    return f"{figure(grade.points)} of {figure(grade.possible)}"


class Return:
    """What one run offers for upload.

    An importer posts every cell that differs from the live one. So a grade goes in if it has
    changed since it was last offered, and otherwise only if the export shows that it never arrived.
    """

    def __init__(
        self,
        book: Gradebook,
        column: int,
        kept: KeptGradebook,
        grades: Sequence[Grade],
        given: Collection[str],
        has_export: bool,
    ) -> None:
        """`given` names those whose work this run was given, and `has_export` if a book was too."""
        self._book, self._column = book, column
        self._is_new_export = digest(book.sheet.content) != kept.digest
        if kept.column not in ("", book.header[column]):
            kept = KeptGradebook(kept.digest)
        self._before, self.notes = kept, list[str]()
        entries = self._entries(grades)
        work = digest("\n".join(sorted(given)).encode()) if given else kept.given
        changed = {one.grade.student.name for one in entries if self._has_changed(one.grade)}
        wanted = set(changed)
        if has_export:
            wanted |= set(given or kept.offered)
        if work == kept.given and (given or not changed):  # the same command again
            wanted |= set(kept.students)
        self.sent = [one for one in entries if one.grade.student.name in wanted and self._goes(one)]
        sent = {one.grade.student.name for one in self.sent}
        self.repeated = 0 if self._is_new_export else len(sent - changed)
        # An old export says nothing of what has arrived, so only the last upload is asked about.
        in_doubt = set(kept.offered if self._is_new_export else kept.students) - wanted
        self.not_arrived = [
            one.grade.student.name
            for one in entries
            if one.grade.student.name in in_doubt and self._has_not_arrived(one)
        ]
        self.kept = self._kept_after(work)

    @property
    def content(self) -> bytes:
        in_order = sorted(self.sent, key=lambda one: one.person.row.number)
        return self._book.upload(self._column, [(one.person, one.cell) for one in in_order])

    @property
    def needs_a_new_worksheet(self) -> bool:
        """Moodle skips a row whose grade has changed since the worksheet was downloaded."""
        if self._book.system != MOODLE or self._is_new_export:
            return False
        return any(one.grade.student.name in self._before.offered for one in self.sent)

    def _entries(self, grades: Sequence[Grade]) -> list[Entry]:
        """Every grade that has a cell to go in. The notes say why the others have none."""
        book, entries = self._book, []
        matches = {grade.student: book.people_of(grade.student) for grade in grades}
        scored = [grade for grade in grades if not isinstance(grade.for_gradebook, str)]
        claims = Counter(person.row.number for g in scored for person in matches[g.student])
        self.notes += book.drafts(matches)
        for grade in grades:
            people, name = matches[grade.student], grade.student.name
            if not people:
                self.notes.append(f"{name}: {book.why_unmatched(grade.student)}")
                continue
            if isinstance(cause := grade.for_gradebook, str):
                self.notes.append(f"{name}: not filled in ({cause}){self._what_remains(name)}")
                continue
            if remark := book.about_groups(grade.student, people):
                self.notes.append(f"{name}: {remark}")
            for person in people:
                if claims[person.row.number] > 1:
                    self.notes.append(
                        f"{name}: not filled in, as another submission has its row. To drop one, "
                        f"give it a row `{ACCEPT}` with `no` in {MARKS}"
                    )
                elif why := LEFT_ALONE.get(person.row[self._column].upper()):
                    self.notes.append(f"{name}: {why}")
                else:
                    entries.append(Entry(grade, person, self._cell(grade)))
        present = {person.row.number for people in matches.values() for person in people}
        absent = [one for one in book.people if one.row.number not in present and not one.is_test]
        self.notes += [
            f"{one.name or 'Participant'} ({one.number}): no submission" for one in absent
        ]
        return entries

    def _what_remains(self, name: str) -> str:
        if score := self._before.offered.get(name):
            return f". If you uploaded their {score}, it is still in {self._book.system}"
        return ""

    def _cell(self, grade: Grade) -> str:
        points, possible = grade.points or 0, grade.possible or 0
        out_of, decimal_mark = self._book.out_of(self._column)
        if out_of and possible and out_of != possible:
            points *= out_of / possible
            self.notes.insert(0, f"Points out of {possible:g} are scaled to {out_of:g}")
        return figure(points).replace(".", decimal_mark)

    def _goes(self, entry: Entry) -> bool:
        name, live = entry.grade.student.name, self._live(entry)
        is_there = self._is_among(live, [entry.cell])
        if not self._has_changed(entry.grade):
            if is_there:
                # Unless the export is the one that the last upload was made from, it has arrived.
                return name in self._before.students and not self._is_new_export
            if not self._is_among(live, self._known(entry) or [""]):
                self.notes.append(
                    f"{name}: left at {live or 'blank'}, which was entered in {self._book.system}. "
                    f"The grade here is {entry.cell}"
                )
                return False
        if live and not is_there:
            self.notes.append(f"{name}: {entry.cell} replaces {live}")
        return True

    def _has_not_arrived(self, entry: Entry) -> bool:
        live = self._live(entry)
        return not self._is_among(live, [entry.cell]) and self._is_among(
            live, self._known(entry) or [""]
        )

    def _kept_after(self, work: str) -> KeptGradebook:
        before = self._before
        offered = {one.grade.student.name: score_of(one.grade) for one in self.sent}
        cells = {
            one.person.number: (*dict.fromkeys([self._live(one), *self._known(one), one.cell]),)
            for one in self.sent
        }
        return replace(
            before,
            digest=digest(self._book.sheet.content),
            column=self._book.header[self._column],
            offered=before.offered | offered,
            cells=before.cells | cells,
            given=work,
            students=tuple(offered),
        )

    def _has_changed(self, grade: Grade) -> bool:
        return self._before.offered.get(grade.student.name) != score_of(grade)

    def _live(self, entry: Entry) -> str:
        return entry.person.row[self._column]

    def _known(self, entry: Entry) -> Sequence[str]:
        return self._before.cells.get(entry.person.number, ())

    def _is_among(self, cell: str, others: Sequence[str]) -> bool:
        number = self._book.number(cell)
        return cell in others or (number is not None and number in map(self._book.number, others))
