"""Questions worth no points. They guide a learner's plan, and never change a score."""

from collections.abc import Iterable

from course_checker.course import Course
from course_checker.exercise import Verdict


def asked(course: Course, verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Leave out each extra question that this copy lacks, or whose lesson the course has dropped.

    So a question can be added to a quiz that people have already answered.

    >>> from course_checker.course import installed
    >>> asked(installed(), [Verdict("added_later", "missing", "", 0, 0, lesson=1)])
    []
    """
    return [
        verdict
        for verdict in verdicts
        if verdict.possible or (verdict.status != "missing" and course.lesson(verdict.lesson))
    ]
