"""A diagnostic quiz, cut down to the lessons that `course.toml` lists."""

import math
import re

from nbformat import NotebookNode

from course_checker.course import Course
from course_checker.keys import exercises_of, is_left_out

CHECK = re.compile(r"""\s*check\(\s*["'](\w+)["']""")
WHY = "**Why.**"
NUMBERS = (
    "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
)  # fmt: skip
COUNT = re.compile(rf"\b(\d+|{'|'.join(NUMBERS)})( scored)? questions\b", re.I)
MINUTES = re.compile(r"(?<=bout )\d+ minutes")


def left_out(course: Course, stem: str) -> list[str]:
    """The names of the questions that learners are not asked."""
    questions = exercises_of(course, stem) if stem in course.diagnostics else ()
    return [one.name for one in questions if is_left_out(course, stem, one)]


def for_course(course: Course, stem: str, notebook: NotebookNode) -> NotebookNode:
    """Without those questions, and with the number and the minutes of the ones that stay."""
    if not (names := left_out(course, stem)):
        return notebook
    cells = notebook.cells
    checks = {n: found[1] for n, cell in enumerate(cells) if (found := CHECK.match(cell.source))}
    gone = {n for at, name in checks.items() if name in names for n in _question_at(cells, at)}
    notebook.cells = [cell for n, cell in enumerate(cells) if n not in gone]
    scored = sum(one.points > 0 for one in exercises_of(course, stem))
    asked = [_question_at(cells, at) for at in checks]
    for n, cell in enumerate(cells):
        if cell.cell_type == "markdown" and not any(n in question for question in asked):
            cell.source = _recounted(cell.source, scored)
    return notebook


def _question_at(cells: list[NotebookNode], check: int) -> range:
    """The cells of a question: its text, its answer, its check and any explanation."""
    first = check
    while first and not CHECK.match(cells[first - 1].source):
        if cells[first - 1].source.startswith((WHY, "# ")):
            break
        first -= 1
        if cells[first].cell_type == "markdown":
            break
    is_explained = check + 1 < len(cells) and cells[check + 1].source.startswith(WHY)
    return range(first, check + 1 + is_explained)


def _recounted(text: str, scored: int) -> str:
    """Correct "Eleven scored questions, and about 10 minutes", and sentences like it."""
    if not (found := COUNT.search(text)):
        return text
    stated = int(found[1]) if found[1].isdecimal() else NUMBERS.index(found[1].lower())
    if stated <= scored:
        return text
    number = NUMBERS[scored] if scored < len(NUMBERS) else str(scored)
    count = f"{number}{found[2] or ''} {'question' if scored == 1 else 'questions'}"
    text = text.replace(found[0], count.capitalize() if found[1].istitle() else count, 1)

    def shorter(minutes: re.Match[str]) -> str:
        return f"{max(2, math.ceil(int(minutes[0].split()[0]) * scored / stated))} minutes"

    return MINUTES.sub(shorter, text)
