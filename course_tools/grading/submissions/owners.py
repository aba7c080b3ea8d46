"""Whose each file is. Two files are one student's only if nothing suggests otherwise."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from course_checker.assignments.handout import EXAMPLE_ID
from course_tools.classroom.download_names import (
    Student,
    from_canvas,
    from_moodle,
    is_date,
    personal,
    stem,
)
from course_tools.grading.submissions.attempts import Submission
from course_tools.grading.submissions.handed_in import File
from course_tools.grading.submissions.uploads import Upload
from course_tools.grouping import grouped


def unwrapped(uploads: list[Upload], notebooks: Collection[str]) -> list[Upload]:
    """The files without any folder that holds all of them, unless it is one student's."""
    tops = {upload.path[:-1][:1] for upload in uploads}
    if len(uploads) < 2 or len(tops) > 1 or tops == {()} or from_moodle(uploads[0].path[:1]):
        return uploads
    inside = [replace(upload, path=upload.path[1:]) for upload in uploads]
    theirs = personal(uploads[0].path[0], notebooks)
    names = {upload.name: personal(stem(upload.name), notebooks) - theirs for upload in inside}
    telling = {words for name, words in names.items() if words or ".ipynb" in name}
    in_folders = all(personal("".join(one.path[:-1][:1]), notebooks) - theirs for one in inside)
    return unwrapped(inside, notebooks) if len(telling) > 1 or in_folders else uploads


@dataclass
class Owners:
    notebooks: Collection[str]
    canvas_ids: Collection[str] = ()  # those in a gradebook
    logins: Collection[str] = ()  # and every other name that a gradebook or a roster has
    notes: list[str] = field(default_factory=list)

    def of(self, files: Sequence[File], graded: Sequence[File] = ()) -> list[Submission]:
        """What was `graded` before may show that a name or a folder is several students'."""
        groups, paths = set(map(self._group, files)), {file.path for file in files}
        beside = [one for one in graded if one.path not in paths and self._group(one) in groups]
        given = set(files)
        return [one for one in self._of([*files, *beside]) if one.file in given]

    def _group(self, file: File) -> object:
        name = from_canvas(file.path[-1], self.canvas_ids)
        return from_moodle(file.path) or (name.student if name else file.path[0])

    def _of(self, files: Sequence[File]) -> list[Submission]:
        owned, canvas, rest = [], [], []
        for file in files:
            if student := from_moodle(file.path):
                owned.append(Submission(student, file))
            elif name := from_canvas(file.path[-1], self.canvas_ids):
                canvas.append(Submission(name.student, file, name))
            else:
                rest.append(file)
        for student, theirs in grouped(canvas, lambda one: one.student).items():
            if self._is_canvas(student, theirs):
                owned += theirs
            else:
                rest += [one.file for one in theirs]
        return owned + self._by_name(rest, 0)

    def _is_canvas(self, student: Student, theirs: Sequence[Submission]) -> bool:
        """assignment_1_20231001_alice has the look of a name from Canvas, and is not one."""
        if not any(map(str.isalpha, "".join(personal(student.called, self.notebooks)))):
            return student.number in self.canvas_ids and not any(map(str.isalpha, student.called))
        names = {one.file: one.canvas for one in theirs if one.canvas}
        if len({name.attachment for name in names.values()}) < len(
            {n.own_name for n in names.values()}
        ):
            return False  # Canvas gives each attachment a number of its own
        if student.number in self.canvas_ids:
            return True
        # Canvas adds -1 to a name that the student has used before.
        words = {f: self.words(re.sub(r"-\d+$", "", stem(n.own_name))) for f, n in names.items()}
        dated = all(is_date(str(name.attachment)) for name in names.values())
        if (dated and len(set(words.values())) > 1) or _are_several(words):
            self.notes.append(
                f"{student.name}: these files may be different students', so each has its own "
                "row. If they are from Canvas, give --gradebook"
            )
            return False
        return True

    def _by_name(self, files: Sequence[File], depth: int) -> list[Submission]:
        """A folder is a student, and so is a file that is in no folder."""

        def name_of(file: File) -> str:
            name = "/".join(file.path[: depth + 1])
            return (
                name if len(file.path) > depth + 1 else re.sub(r"(?i)\+resit\d*$", "", stem(name))
            )

        owned = []
        for name, theirs in grouped(files, name_of).items():
            inside = [file for file in theirs if len(file.path) > depth + 1]
            own = self.words(name)
            words = {f: self.words(stem("/".join(f.path[depth + 1 :]))) - own for f in inside}
            if name.split("/")[-1].casefold() not in self.logins and _are_several(words):
                self.notes.append(
                    f"{name}: this folder seems to hold several students' work, so each has a row"
                )
                owned += self._by_name(inside, depth + 1)
                theirs = [file for file in theirs if file not in words]
            owned += [Submission(Student(name), file) for file in theirs]
        return owned

    def words(self, name: str) -> frozenset[str]:
        return personal(name, self.notebooks)


def _are_several(words: dict[File, frozenset[str]]) -> bool:
    """Whether answered copies of one notebook differ in their ids, or failing that their names."""
    answered = [file for file in words if file.answers and file.typed_id != EXAMPLE_ID]
    for copies in grouped(answered, lambda file: file.notebook).values():
        ids, names = {file.own_id for file in copies}, {words[file] for file in copies}
        differ = len(ids - {""}) > 1 or ("" in ids and len(names - {frozenset()}) > 1)
        if differ and len({file.path for file in copies}) > 1:
            return True
    return False
