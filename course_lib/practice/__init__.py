"""Exercises that name the learner's mistake. docs/exercises.md is the manual."""

from course_lib.practice.tutor import check, hint, progress, study_plan

__all__ = ["check", "hint", "progress", "study_plan"]
