"""What our own course declares."""

from functools import partial

from course_checker.assignments import handout
from course_checker.course import installed
from course_checker.keys import exercises_of

COURSE = installed()
ASSIGNMENTS = list(COURSE.assignments)
LESSONS = {lesson.number: (lesson.stem, lesson.title) for lesson in COURSE.lessons}
NOTEBOOKS = {
    name: exercises_of(COURSE, name) for name in COURSE.practice if name not in ASSIGNMENTS
}
EXERCISES = {exercise.name: exercise for group in NOTEBOOKS.values() for exercise in group}
case_of = partial(handout.case_of, COURSE)
