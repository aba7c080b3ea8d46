"""Complete a worked solution from its key, and make the exercises from it, in nbgrader's format.

A solution marks its cells by what they hold:

- a code cell with `### BEGIN SOLUTION` ... `### END SOLUTION` is an answer;
- a code cell that is just `check("name")`, or `case.check("name")`, is graded;
- a Markdown cell that starts `**Why.**` explains an answer, and is left out of the exercises.

Cells that have nbgrader metadata of another kind keep it.
"""

import ast
import copy
import hashlib
import re
import textwrap

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from course_checker.course import Course
from course_checker.keys import exercises_of
from course_checker.settings import CourseError, did_you_mean
from course_lib.practice import Choice
from course_tools.material.quiz_editions import WHY

REGION = re.compile(r"^( *)### BEGIN SOLUTION *\n(.*?)^ *### END SOLUTION *$", re.M | re.S)
LIKE_A_MARKER = re.compile(r"^\s*#+.*\b(beg\w*|end|start)\W*sol|^\s*#{2,}.*\bsol\w*n", re.I | re.M)
ECHO = re.compile(r"(?<=### END SOLUTION)\s*\n\w+\s*\Z")
CHECK = re.compile(r"""\s*(?:case\.)?check\(\s*["'](\w+)["']\s*\)\s*(?:#.*\s*)?""")
# From the first lettered line to the last, in any style that a person might type.
_OPTION = r"^[-*+ ]*\(?[a-z][.)][* ].*"
OPTIONS = re.compile(rf"{_OPTION}(?:(?s:.*){_OPTION})?", re.M)
# In a cell's metadata: the digest of the text that was last written there from the key. It tells
# a key that has changed from a notebook that someone has edited.
WRITTEN = "from_key_v1"
ROLE = {"grade": False, "locked": False, "schema_version": 3, "solution": False, "task": False}


def checked(cell: NotebookNode) -> str:
    """The name of the answer that this cell checks, or "" if it is no check cell."""
    return found[1] if cell.cell_type == "code" and (found := CHECK.fullmatch(cell.source)) else ""


def completed(course: Course, stem: str, solution: NotebookNode) -> NotebookNode:
    """The solution with what follows from its key: points, and each quiz's options and "Why"."""
    key = {exercise.name: exercise for exercise in exercises_of(course, stem)}
    solution = copy.deepcopy(solution)
    cells, whys, seen = solution.cells, {}, set()

    def slip(index: int, message: object) -> CourseError:
        return CourseError(f"{course.solutions / stem}.ipynb, cell {index + 1}: {message}")

    def write(index: int, old: str, new: str, what: str) -> None:
        cell = cells[index]
        if old and old != new and _digest(old) != cell.metadata.get(WRITTEN):
            raise slip(
                index,
                f"{what} is written from the key, and this one differs from it. Make your change "
                f"in {course.keys / stem}.py. Then delete {what} here, and build again.",
            )
        cell.source = cell.source.replace(old, new) if old else f"{cell.source.rstrip()}\n\n{new}"
        cell.metadata[WRITTEN] = _digest(new)

    for index, cell in enumerate(cells):
        name = checked(cell)
        if name and name not in key:
            cure = did_you_mean(name, key) or f' Add it, as in `Number(name="{name}", right=0.5)`.'
            raise slip(index, f"{course.keys / stem}.py has no exercise called {name!r}.{cure}")
        try:
            _label(cell, key[name].points if name else 0)
        except ValueError as error:
            raise slip(index, error) from None
        if label := cell.metadata.get("nbgrader", {}).get("grade_id"):
            if label in seen:
                raise slip(
                    index, f"an earlier cell has {name or label!r} too. Rename or delete one."
                )
            seen.add(label)
        if not isinstance(quiz := key.get(name), Choice) or not quiz.wording:
            continue
        asked = next((n for n in range(index)[::-1] if cells[n].cell_type == "markdown"), index)
        if cells[asked].source.startswith(WHY) or any(map(checked, cells[asked : index or 1])):
            raise slip(index, f"{name!r} has no question. Put a Markdown cell above its answer.")
        listed = "\n".join(f"- **{letter}.** {words}" for letter, words in quiz.wording.items())
        found = OPTIONS.search(cells[asked].source)
        write(asked, found[0] if found else "", listed, "the list of options")
        why = _explained(quiz)
        after = cells[index + 1] if index + 1 < len(cells) else new_markdown_cell()
        if after.source.startswith(WHY) and (why or WRITTEN in after.metadata):
            write(index + 1, after.source, why, 'the "Why" cell')
        elif why:
            whys[index + 1] = new_markdown_cell(why, metadata={WRITTEN: _digest(why)})
            whys[index + 1].id = f"why-{_digest(name)}"
    for index in sorted(whys, reverse=True):
        cells.insert(index, whys[index])
    solution.cells = [cell for cell in cells if cell.source or WRITTEN not in cell.metadata]
    return solution


def without_answers(solution: NotebookNode) -> NotebookNode:
    """The notebook that a learner is given, from a solution that is `completed`."""
    notebook = copy.deepcopy(solution)
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(WHY)]
    for cell in notebook.cells:
        cell.source = _blanked(cell)
        cell.metadata.pop(WRITTEN, None)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        role = cell.metadata.get("nbgrader", {})
        grade, answer = role.get("grade", False), role.get("solution", False)
        locked = not answer and (grade or role.get("locked", False))
        if answer or locked:
            cell.metadata.update(deletable=False, **({"editable": False} if locked else {}))
            parts = [cell.source, cell.cell_type, grade, answer, locked, role["grade_id"]]
            parts += [float(role["points"])] if grade else []
            checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
            role.update(checksum=checksum.hexdigest(), cell_type=cell.cell_type)
    return notebook


def _label(cell: NotebookNode, points: int) -> None:
    """Write nbgrader's metadata afresh, since a copied cell comes with that of its original."""
    blank, role = _blanked(cell), cell.metadata.get("nbgrader", {})
    if role.get("grade_id", "").startswith("check_"):
        del cell.metadata["nbgrader"]
    if name := checked(cell):
        graded = {"grade": True, "locked": True, "points": points, "grade_id": f"check_{name}"}
        cell.metadata.nbgrader = ROLE | graded
    elif blank != cell.source and not (role.get("grade") and role.get("solution")):
        names = re.findall(r"^(?:def (\w+)|(\w+) = (?:\.\.\.|\{)$)", blank, re.M)
        if not names:
            raise ValueError("put the solution markers around an answer, or a function's body.")
        cell.metadata.nbgrader = ROLE | {"solution": True, "grade_id": "".join(names[-1])}


def _blanked(cell: NotebookNode) -> str:
    if cell.cell_type != "code":
        leak = re.search(r"(BEGIN|END) SOLUTION|^\W*Why\W*\*", cell.source, re.I | re.M)
        if leak and not cell.source.startswith(WHY):
            raise ValueError(
                f"an answer would leak to learners, at {leak[0].strip()!r}. An explanation needs a "
                f"cell of its own that starts with `{WHY}`, and solution markers need a code cell."
            )
        return str(cell.source)
    # A solution may end by showing its answer. Left blank, that would print "Ellipsis".
    blank = REGION.sub(_stub, ECHO.sub("", cell.source))
    if marker := LIKE_A_MARKER.search(blank):
        raise ValueError(
            f"{marker[0].strip()!r} looks like a misspelt or unpaired marker. Write `### BEGIN "
            "SOLUTION` above the answer and `### END SOLUTION` below it."
        )
    return blank


def _stub(region: re.Match[str]) -> str:
    """What stands in for a solution. It runs without raising, and shows the form of the answer."""
    if indent := region[1]:
        return f"{indent}return ..."
    try:
        body = ast.parse(textwrap.dedent(region[2])).body
    except SyntaxError as error:
        raise ValueError(f"the solution is not valid Python: {error.msg}.") from None
    match body:
        case [*_, ast.FunctionDef(name=name, args=arguments)]:
            return f"def {name}({ast.unparse(arguments)}):\n    return ..."
        case [*_, ast.Assign(targets=[ast.Name(id=name)], value=ast.Dict(keys=keys))]:
            lines = [f'    "{key.value!s}": ...,' for key in keys if isinstance(key, ast.Constant)]
            return "\n".join([f"{name} = {{", *lines, "}"])
        case [*_, ast.Assign(targets=[ast.Name(id=name)])]:
            return f"{name} = ..."
    raise ValueError("a solution must end by assigning its answer, as in `axle_recall = 3 / 4`.")


def _explained(quiz: Choice) -> str:
    others = "\n".join(f"- Not **{m.answer}**. {m.message}" for m in quiz.mistakes if m.message)
    opening = quiz.why or f"The answer is **{quiz.right}**."
    return f"{WHY} {opening}\n\n{others}".strip() if quiz.why or others else ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
