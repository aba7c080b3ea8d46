"""Most commands need a course's source, with its solutions and all of its keys."""

from course_checker.course import Course
from course_checker.settings import CourseError


def refuse_a_handout(course: Course) -> None:
    if course.is_handout:
        raise CourseError(f"{course.root} is a handout. Give the course that it was released from.")
