"""Exercises that name the learner's mistake. docs/exercises.md is the manual."""

from course_checker.by_hand import rule_out
from course_checker.exercise import Mistake
from course_checker.functions import Function
from course_checker.kinds import Choice, Number, Numbers, Open, Selection
from course_checker.quizzes import quiz
from course_checker.tutor import check, hint, progress, study_plan

__all__ = ["check", "hint", "progress", "study_plan"]  # for a notebook
__all__ += ["Choice", "Function", "Mistake", "Number", "Numbers", "Open", "Selection", "quiz"]

# What a function that is to be written by hand may not call, and how the feedback names it.
LIBRARIES = {
    "course_lib.metrics": "course_lib",
    "course_lib.uncertainty": "course_lib",
    "course_record": "course_lib",
    "sklearn": "scikit-learn",
}
rule_out(LIBRARIES)
