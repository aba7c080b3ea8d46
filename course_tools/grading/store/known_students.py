"""Whether the owner of a file is someone who has a row already. When in doubt, they are not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from course_checker.assignments.handout import tidy_id
from course_tools.classroom.class_lists import CANVAS
from course_tools.classroom.download_names import Student, stem
from course_tools.grading.store.grades import Grade
from course_tools.grading.submissions.attempts import Submission
from course_tools.grading.submissions.owners import Owners
from course_tools.grouping import grouped


class KnownStudents:
    def __init__(self, stored: Sequence[Grade], owners: Owners, is_own_work: bool) -> None:
        self._owners, self._is_own_work = owners, is_own_work
        self._grades = grouped(stored, lambda grade: grade.student)
        self._at_path = grouped(stored, lambda grade: grade.submission.file.path)
        self._numbered = grouped(stored, lambda grade: (grade.student.system, grade.student.number))
        self._called = grouped(self._grades, lambda one: re.sub(r" \(\d+\)$", "", one.name))
        self._enrolled = grouped(stored, lambda grade: (grade.identity.own_ids, grade.notebook))
        self._taken: set[Student] = set()

    def matched(self, files: Sequence[Submission]) -> list[Submission]:
        """Each file under the name that its owner has in the stored grades, or under a new one."""
        matched, new = [], []
        for one in files:
            if student := self._by_system(one) or self._by_file(one) or self._by_own_id(one):
                matched.append(replace(one, student=student))
            else:
                new.append(one)
        for (named, _), theirs in grouped(new, self._sender).items():
            student = self._by_name(named, theirs)
            self._taken.add(student)
            if student != named and student not in self._grades:
                self._owners.notes.append(
                    f"{theirs[0].file.name} may not be from the same student as the other "
                    f"{named.name}, so it has a row of its own: {student.name}"
                )
            matched += [replace(one, student=student) for one in theirs]
        return matched

    def _by_system(self, one: Submission) -> Student | None:
        """In Canvas a student's name may change, and their number does not."""
        student = one.student
        if student.system == CANVAS:
            for grade in self._numbered.get((CANVAS, student.number), []):
                is_same_upload = grade.submission.attachment == one.attachment
                if is_same_upload or student.number in self._owners.canvas_ids:
                    return grade.student
        return student if student.system else None

    def _by_file(self, one: Submission) -> Student | None:
        earlier = self._at_path.get(one.file.path, [])
        return next(
            (g.student for g in earlier if g.submission.file.digest == one.file.digest), None
        )

    def _by_own_id(self, one: Submission) -> Student | None:
        """An emailed file that bears a student's id joins what they uploaded."""
        graded = self._enrolled.get(((tidy_id(one.student.name),), one.file.notebook), [])
        return graded[0].student if len(graded) == 1 else None

    def _sender(self, one: Submission) -> tuple[Student, str]:
        return one.student, "" if self._is_named(one) else one.file.own_id

    def _is_named(self, one: Submission) -> bool:
        """Anybody's file may be called assignment_1.ipynb."""
        return self._is_own_work or bool(self._owners.words(stem(one.file.name)))

    def _by_name(self, named: Student, files: Sequence[Submission]) -> Student:
        at_path = [grade.student for one in files for grade in self._at_path.get(one.file.path, [])]
        known = [*filter(self._grades.__contains__, [named]), *self._called.get(named.name, [])]
        free = [one for one in (*known, *at_path) if one not in self._taken and not one.system]
        same = [one for one in free if self._is_same(one, files)]
        if any(map(self._is_named, files)):
            same += [one for one in free if not self._is_another(one, files)]
        unused = (s for s in _numbered(named) if s not in self._grades and s not in self._taken)
        return same[0] if same else next(unused)

    def _is_same(self, student: Student, files: Sequence[Submission]) -> bool:
        stored = [grade.submission for grade in self._grades[student]]
        ids = {one.file.own_id for one in stored} - {""}
        digests = {digest for one in stored for digest in (one.file.digest, *one.set_aside)}
        return any(one.file.own_id in ids or one.file.digest in digests for one in files)

    def _is_another(self, student: Student, files: Sequence[Submission]) -> bool:
        """Two people may have one name, but then they have two ids. A login is one person's."""
        if self._is_own_work or student.called.casefold() in self._owners.logins:
            return False
        graded = {g.notebook: g.submission.file.own_id for g in self._grades[student] if g.stands}
        pairs = [(one.file.own_id, graded.get(one.file.notebook)) for one in files]
        listed = {old for old in graded.values() if old in self._owners.logins}
        is_listed_apart = any(
            listed and one.file.own_id in self._owners.logins and one.file.own_id not in listed
            for one in files
        )
        return is_listed_apart or any(new and old and new != old for new, old in pairs)


def _numbered(student: Student) -> Iterator[Student]:
    yield student
    for number in count(2):
        yield Student(f"{student.name} ({number})")
