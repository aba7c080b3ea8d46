"""The work that one run is given: which notebook it is for, and each student's copy."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_tools.grading.store.doubts import STRANGER
from course_tools.grading.store.grades import Grade
from course_tools.grading.store.known_students import KnownStudents
from course_tools.grading.store.which_notebook import graded_before_as, likely_notebooks
from course_tools.grading.submissions.attempts import Submission, one_each
from course_tools.grading.submissions.handed_in import File, cells_again, first_look
from course_tools.grading.submissions.notebooks import Catalogue, Cell
from course_tools.grading.submissions.owners import Owners, unwrapped
from course_tools.grading.submissions.uploads import Upload


@dataclass(frozen=True)
class Given:
    notebook: str  # the one that the run is for, or "" if nothing tells
    submissions: Sequence[Submission] = ()
    incidental: frozenset[str] = frozenset()  # keys of work that came beside another notebook
    renamed: frozenset[str] = frozenset()  # keys of stored grades whose file now has an owner
    uploads: Mapping[tuple[tuple[str, ...], str], Upload] = field(default_factory=dict)
    is_own_work: bool = False
    is_guessed: bool = False  # only the files' contents say which notebook it is for

    def cells(self, file: File) -> list[Cell]:
        return cells_again(self.uploads[file.path, file.digest], file)


@dataclass(frozen=True)
class Intake:
    catalogue: Catalogue
    owners: Owners
    stored: Mapping[str, Grade]
    is_own_work: bool
    assignment: str | None  # as named with --assignment
    latest: str  # the notebook of the last run
    has_gradebook: bool

    def given(self, source: Path, found: list[Upload]) -> Given:
        uploads = unwrapped(found, self.catalogue.course.practice)
        if not uploads:
            raise ValueError(f"{source} holds no files to grade.")
        files = [first_look(one, str(source.resolve()), self.catalogue) for one in uploads]
        stored = list(self.stored.values())
        owned = self.owners.of(files, [grade.submission.file for grade in stored if grade.stands])
        owned = KnownStudents(stored, self.owners, self.is_own_work).matched(owned)
        known_to_be = self.assignment or graded_before_as(owned, self.stored)
        notebook = known_to_be or self._likeliest(owned)
        owned = [replace(one, file=self._as_meant_for(notebook, one)) for one in owned]
        submissions = one_each(owned, {key: g.submission for key, g in self.stored.items()})
        return Given(
            notebook,
            submissions,
            self._incidental(notebook, submissions),
            self._renamed(files, submissions),
            {(f.path, f.digest): upload for f, upload in zip(files, uploads, strict=True)},
            self.is_own_work,
            is_guessed=not known_to_be,
        )

    def _likeliest(self, owned: Sequence[Submission]) -> str:
        """A plain folder may hold several notebooks, and need not be for any one of them."""
        likely = likely_notebooks(owned, self.stored, self.latest)
        if len(likely) == 1:
            return likely[0]
        is_download = any(one.student.system for one in owned)
        is_unreadable = not any(one.file.notebook for one in owned)
        if self.has_gradebook or (likely and (is_download or is_unreadable)):
            raise ValueError(
                "Cannot tell which notebook this work was handed in for. Name it with --assignment"
                + (f": {' or '.join(likely)}." if likely else ".")
            )
        return ""

    def _as_meant_for(self, notebook: str, one: Submission) -> File:
        """A download from Canvas or Moodle is for one assignment, whatever else is in it."""
        file = replace(one.file, expected=notebook)
        if file.notebook in ("", notebook) or not (self.assignment or one.student.system):
            return file
        fault = (f"the wrong notebook: {file.notebook}", f"Hand in `{notebook}.ipynb`.")
        return replace(file, notebook="", fault=fault)

    def _incidental(self, notebook: str, submissions: Sequence[Submission]) -> frozenset[str]:
        if self.is_own_work:
            return frozenset()
        notebooks = Counter(one.student for one in submissions)
        return frozenset(
            one.key
            for one in submissions
            if notebooks[one.student] > 1 or one.file.meant_for != notebook
        )

    def _renamed(self, files: Sequence[File], given: Sequence[Submission]) -> frozenset[str]:
        """A row whose name said nothing goes when its file comes back under somebody's name."""
        paths, keys = {file.path for file in files}, {one.key for one in given}
        arrived = {
            (one.file.source, one.file.digest) for one in given if one.key not in self.stored
        }
        return frozenset(
            key
            for key, grade in self.stored.items()
            if (grade.submission.file.source, grade.submission.file.digest) in arrived
            and key not in keys
            and grade.submission.file.path not in paths
            and (grade.doubt == STRANGER or not self.owners.words(grade.student.name))
        )
