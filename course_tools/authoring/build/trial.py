"""Run a solution, and then its blank exercises, and see what each of them earns."""

import json
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course_checker.course import Course
from course_tools.authoring.build import key_checks
from course_tools.material.executing import CellFailed, executed
from course_tools.material.reads import Reads

_MARK = """\
from course_checker.course import course_around as _around
from course_checker.keys import exercises_of as _exercises_of
import json as _json, pathlib as _pathlib
_found = [e.judge(e.observe(globals())) for e in _exercises_of(_around(_pathlib.Path()), {stem!r})]
print(_json.dumps([(v.exercise, v.status == "right", v.message) for v in _found]))
"""


def tried(
    course: Course, stem: str, solution: NotebookNode, blank: NotebookNode, reads: Reads
) -> tuple[NotebookNode, list[str]]:
    """The solution with fresh outputs, and what is wrong with the marks. One kernel runs both."""
    name, mark, own = f"solutions/{stem}.ipynb", _MARK.format(stem=stem), len(solution.cells)
    both = deepcopy(solution)
    after = [mark, "%reset -f", *(c.source for c in blank.cells if c.cell_type == "code"), mark]
    both.cells += [new_code_cell(source) for source in after]
    try:
        both = executed(course, name, both, reads)
    except CellFailed as failure:
        if failure.cell <= own + 1:
            raise
        source = after[failure.cell - own - 1]
        raise CellFailed(
            course.root / name,
            _place(solution, source),
            f"while the answers are still blank, {failure.cause} A learner meets that before "
            "they have answered: move what needs an answer between the solution markers.",
        ) from None
    worked, untouched = (json.loads(both.cells[at].outputs[-1].text) for at in (own, -1))
    problems = [
        f"{course.root / name}, cell {_place(solution, answer)}: the key does not accept this "
        f"answer to `{answer}`. Mend the solution, or {key_checks.place_of(course, stem, answer)}. "
        f"The check says: {said}"
        for answer, is_right, said in worked
        if not is_right
    ]
    problems += [
        f"{course.root / name}, cell {_place(solution, answer)}: `{answer}` earns its points with "
        "nothing filled in. Put its answer between `### BEGIN SOLUTION` and `### END SOLUTION`."
        for answer, is_right, _ in untouched
        if is_right
    ]
    del both.cells[own:]
    return both, problems


def _place(notebook: NotebookNode, text: str) -> int:
    """The first code cell with this text in it, counting from 1."""
    cells = enumerate(notebook.cells, 1)
    return next((n for n, cell in cells if cell.cell_type == "code" and text in cell.source), 1)
