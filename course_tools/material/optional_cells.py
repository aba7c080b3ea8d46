"""Cells that belong to a lesson, and go when `course.toml` drops it.

A cell tagged `with-14`, or `with-` and a notebook's file name, is given to learners only if the
course has that notebook. With several such tags, one is enough. With `needs-` in place of `with-`,
the course must have them all. Prefer the file name: if a lesson is dropped, another may take its
number.
"""

import re
from urllib.parse import unquote

from nbformat import NotebookNode

from course_checker.course import Course

NUMBER_LINK = r"\[\d+\]\([^)]+\.ipynb\)"
# Such as "([09](09_base_rates.ipynb))", or several with commas between them.
REFERENCES = re.compile(rf"( \(|\| )({NUMBER_LINK}(?:, {NUMBER_LINK})*)(\)|(?= \|))")


def for_course(course: Course, notebook: NotebookNode) -> NotebookNode:
    """Take out those cells, and in the ones that stay, each line on a dropped lesson alone."""
    kept = []
    for cell in notebook.cells:
        any_of, all_of = (_tags_met(course, cell, prefix) for prefix in ("with-", "needs-"))
        if (any_of and not any(any_of)) or not all(all_of):
            continue
        if cell.cell_type == "markdown":
            lines = cell.source.split("\n")
            lines = [line for line in lines if not (any_of and _leads_nowhere(course, line))]
            cell.source = _without_dead_references(course, "\n".join(lines))
        kept.append(cell)
    notebook.cells = kept
    return notebook


def _tags_met(course: Course, cell: NotebookNode, prefix: str) -> list[bool]:
    """For each tag of this kind, whether the course has the notebook that it names."""
    tags = cell.metadata.get("tags", [])
    names = [tag.removeprefix(prefix) for tag in tags if tag.startswith(prefix)]
    return [
        bool(course.lesson(int(name))) if name.isdecimal() else _has(course, name) for name in names
    ]


def _has(course: Course, stem: str) -> bool:
    return stem in course.reading or stem in course.practice


def _links_only_to_dropped(course: Course, text: str) -> bool:
    stems = re.findall(r"\]\((?:[^)]*/)?([^)/]+)\.ipynb", text)
    return bool(stems) and not any(_has(course, unquote(stem)) for stem in stems)


def _leads_nowhere(course: Course, line: str) -> bool:
    """Whether it is a table's row or a list's item, and links only to what has been dropped."""
    return line[:2] in ("| ", "- ") and _links_only_to_dropped(course, line)


def _without_dead_references(course: Course, text: str) -> str:
    """A lesson's bare number, in brackets or in a table, means nothing once its link is gone."""

    def alive(found: re.Match[str]) -> str:
        before, links, after = found.groups()
        kept = [one for one in links.split(", ") if not _links_only_to_dropped(course, one)]
        return "" if after and not kept else f"{before}{', '.join(kept)}{after}"

    return REFERENCES.sub(alive, text)
