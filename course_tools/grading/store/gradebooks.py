"""The gradebook that a run is given, and those that its folder remembers."""

from contextlib import suppress

from course_tools.classroom.class_lists import MOODLE
from course_tools.classroom.gradebook import Gradebook, read_gradebook
from course_tools.files import add_file, digest
from course_tools.grading.store.ledger import KEPT, Ledger
from course_tools.grading.store.request import Request


class Gradebooks:
    def __init__(self, asked: Request, known: Ledger) -> None:
        self._asked, self._kept = asked, known.gradebooks
        self.export = read_gradebook(asked.gradebook) if asked.gradebook else None
        self.remembered: dict[str, Gradebook] = {}
        for notebook, kept in self._kept.items():
            with suppress(ValueError, OSError):  # `notes_on` tells of it, where it matters
                self.remembered[notebook] = read_gradebook(asked.out / KEPT / kept.digest)

    def of(self, notebook: str) -> Gradebook | None:
        return self.export or self.remembered.get(notebook)

    def column_of(self, notebook: str) -> int | None:
        """The one that was named now, or else the one that was filled before."""
        book, named = self.of(notebook), self._asked.column
        if book is None:
            if named:
                raise ValueError(
                    "--column names a column of the gradebook, so it needs --gradebook."
                )
            return None
        before = self._kept[notebook].column if notebook in self._kept else ""
        others = {kept.column: name for name, kept in self._kept.items() if name != notebook}
        column = None
        if before and not named:
            with suppress(ValueError):  # it may have been renamed
                column = book.column_for(notebook, before)
        if column is None:
            column = book.column_for(notebook, named, others)
        if not self._asked.assignment:
            self._refuse_if_anothers(notebook, book, others.get(book.header[column], ""))
        return column

    def _refuse_if_anothers(self, notebook: str, book: Gradebook, column_is_for: str) -> None:
        """The work may be the wrong notebook, handed in where another one belongs."""
        if book.system == MOODLE:  # which numbers its participants anew in each assignment
            numbers = {person.number for person in book.people}
            is_alike = {
                name: any(person.number in numbers for person in before.people)
                for name, before in self.remembered.items()
                if before.system == MOODLE
            }
            if is_alike.get(notebook, not any(is_alike.values())):
                return
            cause = "the worksheet seems to be another assignment's"
        elif column_is_for:
            cause = f"that column has been for {column_is_for}"
        else:
            return
        raise ValueError(
            f"The work is {notebook}, but {cause}, so nothing was changed. Say with --assignment "
            "which notebook it was handed in for."
        )

    def notes_on(self, notebook: str) -> list[str]:
        if notebook in self._kept and self.of(notebook) is None:
            return [f"The gradebook that you gave for {notebook} cannot be read. Give it again"]
        return []

    def keep_export(self) -> None:
        if self.export:
            content = self.export.sheet.content
            add_file(self._asked.out / KEPT / digest(content), content)

    def forget_unused(self, known: Ledger) -> None:
        in_use = {kept.digest for kept in known.gradebooks.values()}
        for name in {kept.digest for kept in self._kept.values()} - in_use:
            with suppress(OSError):
                (self._asked.out / KEPT / name).unlink()
