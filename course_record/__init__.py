"""A user's own model: reading its scores from a file, and the record of its evaluation."""

from course_record.evaluation import record
from course_record.reading import read_scores
from course_record.result import load_record

__all__ = ["load_record", "read_scores", "record"]
