"""All the feedback as one upload, named as Canvas and Moodle match a file to its student."""

import json
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from course_tools.classroom.class_lists import MOODLE
from course_tools.classroom.download_names import CanvasName
from course_tools.classroom.gradebook import Gradebook
from course_tools.grading.marks.results import MACHINE_FAULT, NEEDS_ITS_COURSE, UNKNOWN_CASE
from course_tools.grading.reports.pages import Pages
from course_tools.grading.store.grades import UNMARKED, Grade
from course_tools.zips import zipped

ZIP = "feedback.zip"


def feedback_zip(
    pages: Pages, grades: Sequence[Grade], book: Gradebook | None
) -> tuple[dict[str, bytes], list[str]]:
    """The zip, if any of the work came from either system, and who is not in it."""
    if not any(grade.student.system for grade in grades):
        return {}, []
    files: dict[str, bytes] = {}
    notes = []
    for grade in grades:
        if grade.status in (UNMARKED, MACHINE_FAULT, NEEDS_ITS_COURSE, UNKNOWN_CASE, grade.doubt):
            continue  # there is a note on it already, and the feedback is not final
        if grade.student.system == MOODLE and (book is None or book.system != MOODLE):
            notes.append(
                f"There is no {ZIP} for Moodle until you give its worksheet with --gradebook. "
                "Without that, a group's number cannot be told from a student's"
            )
            continue
        canvas = grade.submission.canvas
        theirs = _for_canvas(pages, grade, canvas) if canvas else _for_moodle(pages, grade, book)
        if not theirs:
            notes.append(
                f"{grade.student.name}: not in {ZIP}, as the system could not match it. "
                f"Send them {pages.file_of(grade.student)}"
            )
        files |= theirs
    return {ZIP: zipped(files)} if files else {}, notes


def _for_canvas(pages: Pages, grade: Grade, name: CanvasName) -> dict[str, bytes]:
    """Canvas gives the feedback the submission's own file name, so it must be of the same kind."""
    student, kind = grade.student, PurePosixPath(name.own_name).suffix.lower()
    if not name.attachment or name.is_from_a_quiz or kind not in (".ipynb", ".html"):
        return {}
    # It takes the first two numbers between underscores for the student and the attachment.
    called = re.sub(r"(^|_)(?=\d+(_|$))", r"\1n", re.sub(r"[^\w-]", "", student.called))
    start = f"{called}{'_LATE' if name.late else ''}_{student.number}_{name.attachment}"
    start = f"LATE_{start.replace('_LATE', '')}" if name.late and called == "anon" else start
    if kind == ".html":
        return {f"{start}_feedback.html": pages.feedback([grade])}
    cell = {
        "cell_type": "markdown",
        "id": "feedback",
        "metadata": {},
        "source": pages.as_cell(grade),
    }
    # Without this, JupyterLab would cover the feedback with a question about kernels.
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return {f"{start}_feedback.ipynb": json.dumps(notebook).encode()}


def _for_moodle(pages: Pages, grade: Grade, book: Gradebook | None) -> dict[str, bytes]:
    """Moodle reads the participant's number after the first underscore. A group's is no use."""
    student = grade.student
    people = book.people_of(student) if book and book.system == MOODLE else []
    alone = [person.number for person in people] == [student.number]
    folders = [(student.called if alone else one.name, one.number) for one in people]
    page = pages.feedback([grade])
    cleaned = [
        (re.sub(r'^\.+|[_/\\:*?"<>|]', " ", name).strip(), number) for name, number in folders
    ]
    return {
        f"{n or 'Participant'}_{number}_assignsubmission_file/feedback.html": page
        for n, number in cleaned
    }
