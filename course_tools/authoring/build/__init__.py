"""`metrics-course build`: run a course, generate what follows from it, and check it."""

from course_tools.authoring.build.generated import stale

__all__ = ["stale"]
