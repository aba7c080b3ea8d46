"""All that a run writes and says. It is drawn from the stored grades, and never from a key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from course_checker.wording import first_few
from course_tools.classroom.class_lists import MOODLE
from course_tools.classroom.gradebook import Gradebook
from course_tools.files import Output
from course_tools.grading.reports import summary
from course_tools.grading.reports.feedback_zip import ZIP, feedback_zip
from course_tools.grading.reports.pages import Pages
from course_tools.grading.reports.returning import Return, score_of
from course_tools.grading.store import earlier
from course_tools.grading.store.changes import Change
from course_tools.grading.store.decisions import MARKS
from course_tools.grading.store.gradebooks import Gradebooks
from course_tools.grading.store.grades import UNMARKED, Grade, grades_csv
from course_tools.grading.store.intake import Given
from course_tools.grading.store.ledger import KeptGradebook, Ledger
from course_tools.grading.store.request import Request
from course_tools.grading.submissions.notebooks import Catalogue
from course_tools.grading.submissions.uploads import printable
from course_tools.grouping import grouped

OUTPUTS = ("grades.csv", "class.html", "written.html", "gradebook.csv", "unmatched.txt", ZIP)
MOST_NOTES = 30  # on the terminal. The class page has them all.


class Reports:
    def __init__(
        self,
        asked: Request,
        catalogue: Catalogue,
        known: Ledger,
        given: Given,
        books: Gradebooks,
        column: int | None,
        before: Mapping[str, Grade],
        notes: Sequence[str],
        keys: Mapping[str, str],
    ) -> None:
        """`ledger` is `known`, with a record of what `files` offers for upload.

        `keys` has the digest of today's key to each notebook that was given.
        """
        self._keys = keys
        self._asked, self._given, self.ledger = asked, given, known
        self._grades = grouped(known.grades, lambda grade: grade.notebook)
        self._pages = Pages(catalogue, known.grades, given.notebook)
        self._steps: list[str] = []  # what to upload, in order
        self.files: dict[str, bytes] = {}

        theirs, book = self._grades.get(given.notebook, []), books.of(given.notebook)
        notebooks = {one.file.meant_for for one in given.submissions} or set(self._grades)
        current = [grade for grade in known.grades if grade.notebook in notebooks]
        self._notes = [*notes, *books.notes_on(given.notebook), *summary.to_look_at(current)]
        if book and column is not None:
            self._add_grades_to_upload(book, column, theirs)
        self._add_feedback_to_upload(book, theirs, before)
        self._notes += self._about_old_keys() + self._about_other_notebooks()
        self._notes += earlier.notes_on(asked.out, known)
        self._notes = list(dict.fromkeys(self._notes))

        older = summary.to_look_at([g for g in known.grades if g.notebook not in notebooks])
        self.files |= self._pages.all(
            [*self._notes, *older], self._warning, known.changes, self._unchanged_pages(before)
        )
        self.files["grades.csv"] = grades_csv(
            catalogue, known.grades, asked.for_credit, known.earlier_rows
        )

    def tell(self, changes: Sequence[Change]) -> None:
        out, keys = self._asked.out, {one.key for one in self._given.submissions}
        grades = [one for one in self.ledger.grades if one.key in keys or not keys]
        lines = [f"Graded {sum(one.status == 'ok' for one in grades)} of {len(grades)}."]
        if waiting := sum(one.status == UNMARKED for one in grades):
            lines[0] += f" Waiting for your mark of the written answer: {waiting}."
        if others := len(self.ledger.grades) - len(grades):
            lines[0] += f" From earlier runs: {others} more."
        if self._warning and not self._asked.isolated:
            lines.append(self._warning)
        if changes:
            lines += [f"Grades that changed: {len(changes)}", *(f"  {one}" for one in changes)]
        elif others or not keys:
            lines.append("No earlier grade has changed.")
        if self._notes:
            lines += ["To look at:", *(f"  {note}" for note in self._notes[:MOST_NOTES])]
        if len(self._notes) > MOST_NOTES:
            lines.append(f"  ... and {len(self._notes) - MOST_NOTES} more")
        lines.append(
            f"The grades are in {out / 'grades.csv'}. Open {out / 'class.html'} to see the class."
        )
        if self._asked.for_credit:
            lines.append(f"Your own marks and comments go in {out / MARKS}.")
        print("\n".join(map(printable, [*lines, *self._steps])))

    @property
    def _warning(self) -> str:
        bare = sum(bool(one.basis and not one.basis.isolated) for one in self.ledger.grades)
        if not bare or self._given.is_own_work:
            return ""
        return (
            f"Notebooks that ran without isolation: {bare}. Their code could read the keys, and "
            "your files."
        )

    def _unchanged_pages(self, before: Mapping[str, Grade]) -> dict[str, bytes]:
        """One late file should not cost a whole term's feedback. With no work, all is written."""
        if not self._given.submissions:
            return {}
        earlier = grouped(before.values(), lambda grade: grade.student)
        now = grouped(self.ledger.grades, lambda grade: grade.student)
        same = (student for student, grades in now.items() if grades == earlier.get(student))
        return Output(self._asked.out, "grade").as_written(map(self._pages.file_of, same))

    def _add_grades_to_upload(self, book: Gradebook, column: int, grades: Sequence[Grade]) -> None:
        notebook, has_export = self._given.notebook, self._asked.gradebook is not None
        kept = self.ledger.gradebooks.get(notebook, KeptGradebook(""))
        offer = Return(book, column, kept, grades, self._names_given, has_export)
        self.ledger = replace(
            self.ledger, gradebooks=self.ledger.gradebooks | {notebook: offer.kept}
        )
        notes = list(dict.fromkeys(offer.notes))
        self.files["gradebook.csv"] = offer.content
        self.files["unmatched.txt"] = "".join(f"{one}\n" for one in notes).encode(errors="replace")
        said = {f"{grade.student.name}: not filled in ({grade.status})" for grade in grades}
        self._notes += [f"Gradebook: {note}" for note in notes if note not in said]

        path, title = self._asked.out / "gradebook.csv", book.header[column]
        if not offer.sent:
            self._steps.append(f"There is no grade to upload to {title!r}.")
        elif offer.needs_a_new_worksheet:
            self._steps.append(
                "If you have uploaded grades or feedback since you downloaded the worksheet, "
                "Moodle will skip those rows. Then download it again, and run this again with "
                "--gradebook."
            )
        if offer.sent:
            self._steps.append(
                f"Upload {path} to {book.system}. It changes only {title!r}, for "
                f"{len(offer.sent)} of {len(book.people)} students."
            )
        if offer.repeated:
            self._steps.append(
                f"An earlier one had {offer.repeated} of these grades too. If you uploaded that, "
                f"and have edited them in {book.system} since, run this again with a new export."
            )
        if offer.not_arrived:
            self._notes.append(
                f"Gradebook: the grades of {first_few(offer.not_arrived, 3)} were only in an "
                "earlier gradebook.csv. If you did not upload it, run this with no submissions, "
                f"--assignment {notebook} and a new --gradebook"
            )

    def _add_feedback_to_upload(
        self, book: Gradebook | None, grades: Sequence[Grade], before: Mapping[str, Grade]
    ) -> None:
        """Canvas adds a comment for each upload, so a late file does not bring the whole class."""
        notebook = self._given.notebook
        kept = self.ledger.gradebooks.get(notebook)
        names = {*self._names_given, *(kept.students if kept else ())}
        if self._given.submissions:
            grades = [g for g in grades if g.student.name in names or g != before.get(g.key)]
        files, notes = feedback_zip(self._pages, grades, book)
        self.files |= files
        self._notes += notes
        if files:
            step = f"{self._asked.out / ZIP} returns the feedback on {notebook} in one upload."
            if book and book.system == MOODLE:
                step += " Upload it after the grades, or Moodle will skip them."
            self._steps.append(step)

    @property
    def _names_given(self) -> list[str]:
        given = self._given
        return [
            one.student.name for one in given.submissions if one.file.meant_for == given.notebook
        ]

    def _about_old_keys(self) -> list[str]:
        notes, given = [], {one.key for one in self._given.submissions}
        for notebook, grades in self._grades.items():
            if notebook in self._keys:
                today = self._keys[notebook]
                marked = (g for g in grades if g.key not in given and g.result.status == "ok")
                if old := [g.student.name for g in marked if g.basis and g.basis.key != today]:
                    notes.append(
                        f"{notebook}: the key has changed since {first_few(old, 3)} had their "
                        "marks. To apply it to them too, give their work again"
                    )
        return notes

    def _about_other_notebooks(self) -> list[str]:
        notes = []
        for notebook, grades in self._grades.items():
            rules, kept = self._asked.course.assignments.get(notebook), self.ledger.gradebooks
            if rules and (n := sum(grade.rules not in (None, rules) for grade in grades)):
                notes.append(
                    f"{notebook}: {n} of {len(grades)} keep the rules that they were graded under. "
                    "To apply those in course.toml now, give their work again"
                )
            if notebook != self._given.notebook and notebook in kept:
                offered = kept[notebook].offered
                graded = [g for g in grades if g.points is not None and g.student.name in offered]
                if n := sum(offered[grade.student.name] != score_of(grade) for grade in graded):
                    notes.append(
                        f"{notebook}: {n} of its grades changed after their upload was made. For "
                        f"a new one, run this with no submissions and --assignment {notebook}"
                    )
        return notes
