"""What a result came from, besides the work itself and its case."""

import json
from dataclasses import dataclass, replace
from importlib.metadata import version

from course_checker.course import Course
from course_tools.files import digest
from course_tools.grading.running.kernel import is_isolated
from course_tools.grading.running.limits import Limits
from course_tools.material.attachments import attachments
from course_tools.material.key_files import key_files

UNRECORDED = "1.0"  # the version whose marks came with no basis


@dataclass(frozen=True)
class Basis:
    key: str  # a digest of the notebook's key, and of all else in the course that marking reads
    seconds: float
    megabytes: int
    isolated: bool
    software: str

    def marks_like(self, other: "Basis") -> bool:
        """Another machine or a later release is no reason to mark the same work again."""
        return replace(other, isolated=self.isolated, software=self.software) == self


def key_digest(course: Course, notebook: str) -> str:
    files = {
        path.relative_to(course.keys).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in key_files(course, [notebook])
    }
    rules = course.assignments.get(notebook)
    facts = [
        {name: digest(content) for name, content in (files | attachments(course)).items()},
        [lesson.stem for lesson in course.lessons],
        rules is not None and rules.follow_through,
    ]
    return digest(json.dumps(facts, sort_keys=True).encode())


def basis_of(key: str, limits: Limits) -> Basis:
    software = version("classification-metrics-course")
    return Basis(key, float(limits.seconds), limits.megabytes, is_isolated(limits), software)
