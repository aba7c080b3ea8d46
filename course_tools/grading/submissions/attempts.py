"""Choose what to grade when a student has handed in more than one file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from course_tools.classroom.download_names import CanvasName, Student, stem, version
from course_tools.grading.submissions.handed_in import File
from course_tools.grouping import grouped

_NO_FILE = {"link": "a link, not a file", "text": "typed text, not a file"}


@dataclass(frozen=True)
class Submission:
    """A file and its owner. The one that is chosen for a notebook is a row of grades.csv."""

    student: Student
    file: File
    canvas: CanvasName | None = None
    notes: tuple[str, ...] = ()  # on the student's other files
    set_aside: tuple[str, ...] = ()  # the digests of their other attempts, in all runs

    @property
    def key(self) -> str:
        return f"{self.student.name}|{self.file.meant_for}"

    @property
    def attachment(self) -> int:
        """Canvas gives a later upload a higher number. It is 0 for any other file."""
        return self.canvas.attachment if self.canvas else 0

    @property
    def fault(self) -> tuple[str, ...]:
        """The status and advice of a file that is not a notebook to run."""
        kind = self.canvas.own_name if self.canvas and not self.canvas.attachment else ""
        if kind := "text" if "_assignsubmission_onlinetext" in self.file.name else kind:
            return _NO_FILE[kind], "Upload the notebook itself: its name ends in `.ipynb`."
        return self.file.fault


def one_each(files: Sequence[Submission], stored: Mapping[str, Submission]) -> list[Submission]:
    """Each student's best copy of each notebook, or why they have none."""
    ranked = sorted(files, key=lambda one: _standing(one, stored.get(one.key)))
    students = grouped(ranked, lambda one: one.student)
    return [chosen for theirs in students.values() for chosen in _chosen(theirs)]


def _is_work(one: Submission) -> tuple[int, ...]:
    # Someone who hands in their whole course folder does not mean the published solutions.
    theirs = "solutions" not in one.file.path[:-1]
    return ".ipynb" in one.file.name, theirs, one.file.answers > 0, one.file.sitting


def _standing(one: Submission, stored: Submission | None) -> tuple[object, ...]:
    """A file's time plays no part: copying, zipping and downloading all change it."""
    file = one.file
    was_set_aside = stored is not None and file.digest in stored.set_aside
    is_new = stored is None or file.digest != stored.file.digest
    return *_is_work(one), one.attachment, not was_set_aside, is_new, file.answers, stem(file.name)


def _chosen(files: list[Submission]) -> list[Submission]:
    readable = grouped([one for one in files if one.file.notebook], lambda one: one.file.notebook)
    # With nothing to run, one row is enough, about the file most likely to be the work.
    best = [_best(copies) for copies in readable.values()] or [files[-1]]
    chosen = []
    for kept in best:
        others = [
            one.file
            for one in files
            if one is not kept and one.file.notebook in ("", kept.file.notebook)
        ]
        notes = tuple(f"{file.name} was set aside: {_why(file, kept.file)}" for file in others)
        digests = {file.digest for file in others if file.notebook} - {kept.file.digest}
        chosen.append(Submission(kept.student, kept.file, kept.canvas, notes, (*sorted(digests),)))
    return chosen


def _best(copies: list[Submission]) -> Submission:
    """The last in standing, or a higher version of it: v10 in place of v9."""

    def named(one: Submission) -> tuple[str, int]:
        return version(one.canvas.own_name if one.canvas else one.file.name)

    last = copies[-1]
    rivals = [
        one
        for one in reversed(copies)
        if _is_work(one) == _is_work(last) and named(one)[0] == named(last)[0]
    ]
    return max(rivals, key=lambda one: named(one)[1])


def _why(file: File, kept: File) -> str:
    if file.fault:
        return file.fault[0]
    if not file.answers:
        return "it has no answers"
    if file.answers > kept.answers and "solutions" not in file.path[:-1]:
        return "another attempt was graded, though this one has more answers"
    return "another attempt was graded"
