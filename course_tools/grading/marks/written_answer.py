"""What a student wrote for a person to mark, wherever they typed it."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from course_checker.assignments.case import Written
from course_tools.grading.submissions.notebooks import Cell

FEWEST_WORDS = 8  # fewer may only say "see below"
_ASSIGNED = re.compile(rf"^\s*{Written.name}\s*=")


def written_answer(value: object, cells: Sequence[Cell], blank: Sequence[Cell]) -> str:
    """The variable's text. If that says little, also what they added in the cells around it."""
    text = value.strip() if isinstance(value, str) and value.strip(". \n") else ""
    if len(text.split()) < FEWEST_WORDS:
        added = _added_lines(cells, blank, has_run=bool(text))
        text = "\n".join(filter(None, [text, *added]))
    return text.encode(errors="replace").decode()


def _added_lines(cells: Sequence[Cell], blank: Sequence[Cell], has_run: bool) -> list[str]:
    """Text without its quotation marks is a syntax error, and is an answer all the same."""
    homes = [at for at, cell in enumerate(cells) if cell.defines(Written.name)]
    given = [line.strip() for cell in blank for line in cell.source.splitlines()]
    if not homes or not given:
        return []
    start = homes[0]
    while start and not cells[start - 1].is_code:  # the question's own text
        start -= 1
    lines = [
        _ASSIGNED.sub("", line).strip()
        for at, cell in enumerate(cells[start:], start)
        if not cell.is_code or (at in homes and not has_run)
        for line in cell.source.splitlines()
        if line.strip() not in given
    ]
    # Their handout's sentences may have been corrected since.
    return [
        line
        for line in lines
        if re.search(r"\w", line) and not get_close_matches(line[:2000], given, 1, 0.9)
    ]
