"""Exercises that name the learner's mistake. docs/exercises.md is the manual."""

from course_checker.exercise import Mistake
from course_checker.functions import Function
from course_checker.kinds import Choice, Number, Numbers, Open, Selection
from course_checker.quizzes import quiz
from course_checker.tutor import check, hint, progress, study_plan

__all__ = ["check", "hint", "progress", "study_plan"]  # for a notebook
__all__ += ["Choice", "Function", "Mistake", "Number", "Numbers", "Open", "Selection", "quiz"]
