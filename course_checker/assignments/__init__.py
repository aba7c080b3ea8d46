"""Assignments, in which each student's id draws a case of their own."""
