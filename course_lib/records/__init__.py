"""A user's own model: reading its scores from a file, and the record of its evaluation."""

from course_lib.records.evaluation import record
from course_lib.records.reading import read_scores
from course_lib.records.result import load_record

__all__ = ["load_record", "read_scores", "record"]
