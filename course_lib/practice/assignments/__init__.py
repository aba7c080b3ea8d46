"""Graded assignments. Each student's id draws a case of their own: a brief, and its data.

A notebook imports `my_case`. The rest is for an assignment's key: see docs/assignments.md.
"""

from course_checker.assignments.case import Answers, Case, Followed, Misreading, Written
from course_checker.assignments.drawing import Dice, Unfair, pick, shuffled
from course_checker.my_case import my_case
from course_lib.practice.threshold import Threshold

__all__ = [
    "Answers",
    "Case",
    "Dice",
    "Followed",
    "Misreading",
    "Threshold",
    "Unfair",
    "Written",
    "my_case",
    "pick",
    "shuffled",
]
