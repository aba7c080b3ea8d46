"""`metrics-course nbgrader`: lay a course out for a school that runs nbgrader."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from nbformat import NotebookNode

from course_checker.assignments.case import Written
from course_checker.course import Course, installed
from course_checker.settings import CourseError
from course_tools.authoring.build import stale
from course_tools.files import Output
from course_tools.material import published
from course_tools.material.attachments import attachments, left_out
from course_tools.material.key_files import all_keys
from course_tools.material.source import refuse_a_handout

CONFIG = """\
c = get_config()

c.CourseDirectory.course_id = "classification-metrics"
# Each answer cell already starts with a stub that shows the form of the answer.
c.ClearSolutions.code_stub = {"python": ""}
# Without this, deleting a check cell would make the notebook ungradable.
c.OverwriteCells.add_missing_cells = True
"""
_TO_LESSONS = re.compile(r"\.\./notebooks\b")
_IN_PIECES = re.compile(r"(?m)^.*(\.parent|pardir|[\"']\.\./?[\"']).*[\"']/?notebooks[\"'/].*")


def source_notebook(course: Course, name: str) -> NotebookNode:
    """The exercises, with each answer's solution below its stub, and no link to another notebook.

    The solution notebook will not do, as nbgrader would release its explanations to the students.
    """
    path = f"exercises/{name}.ipynb"
    notebook = published.unlinked(published.notebook(course, path), path, kept=())
    solution = published.read_notebook(course.solutions / f"{name}.ipynb")
    answers = {_answer_name(cell): cell.source for cell in solution.cells}
    for cell in notebook.cells:
        if (answer := _answer_name(cell)) and cell.cell_type == "code":
            code = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", answers[answer]).rstrip()
            cell.source += f"\n### BEGIN SOLUTION\n{code}\n### END SOLUTION"
        rules = course.assignments.get(name)
        if answer == Written.name and rules and rules.written_points:  # for a person to mark
            cell.metadata.nbgrader.update(grade=True, points=rules.written_points)
    return notebook


def _answer_name(cell: NotebookNode) -> str:
    role = cell.metadata.get("nbgrader", {})
    return role["grade_id"] if role.get("solution") else ""


def _assignment(course: Course, name: str) -> dict[str, bytes]:
    """One folder's files. nbgrader hands out a folder at a time, so nothing may point outside."""
    notebook, attached = source_notebook(course, name), attachments(course)
    files = _within("exercises/", attached)
    modules = {
        path: one.decode(errors="replace") for path, one in files.items() if path.endswith(".py")
    }
    texts = [*(cell.source for cell in notebook.cells), *modules.values()]
    if of_lessons := _within("notebooks/", attached):
        _refuse_a_path_in_pieces(course, name, texts)
    if any(_TO_LESSONS.search(text) for text in texts):
        files |= {f"from_lessons/{path}": one for path, one in of_lessons.items()}
    for cell in notebook.cells:
        cell.source = _moved(cell.source)
    files |= {path: _moved(code).encode() for path, code in modules.items() if _moved(code) != code}
    files[f"{name}.ipynb"] = published.as_bytes(notebook)
    if course.root != installed().root:  # `check` uses the keys that it finds beside the notebook
        files["course.toml"] = (course.root / "course.toml").read_bytes()
        others = {*course.assignments, *(one.name for one in course.left_out)} - {name}
        files |= {f"keys/{path}": one for path, one in all_keys(course, without=others).items()}
    return files


def _within(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {name.removeprefix(folder): files[name] for name in files if name.startswith(folder)}


def _moved(text: str) -> str:
    return _TO_LESSONS.sub("from_lessons", text).replace("../exercises/", "./")


def _refuse_a_path_in_pieces(course: Course, name: str, texts: Iterable[str]) -> None:
    """It cannot be changed to suit nbgrader's folders, so every student's cell would fail."""
    for text in texts:
        if found := _IN_PIECES.search(text):
            raise CourseError(
                f"{course.solutions / name}.ipynb, or a module beside its exercises, builds a path "
                f'from pieces: `{found[0].strip()}`. For nbgrader, write "../notebooks" as one '
                "string, and build the course again."
            )


def lay_out(course: Course, folder: Path) -> int:
    """Write all of it or none. A file that someone else wrote or changed is left as it is."""
    refuse_a_handout(course)
    if behind := stale(course):
        raise CourseError(f"{course.root / behind[0]} is out of date. Run `metrics-course build`.")
    output = Output(folder, "nbgrader")
    output.prepare()
    files = {"nbgrader_config.py": CONFIG.encode()}
    for name in course.practice:
        files |= {f"source/{name}/{path}": one for path, one in _assignment(course, name).items()}
    theirs = [n for n in output.edited(files) if (folder / n).read_bytes() != files[n]]
    output.publish({name: files[name] for name in files if name not in theirs})
    print(f"{len(course.practice)} assignments are in {folder / 'source'}.")
    for note in left_out(course):
        print(note)
    for name in theirs:
        print(f"  Kept your own {name}. Delete it and run this again to get the course's.")
    if (course.root / "private").is_dir():
        print("nbgrader cannot mark private cases, so these assignments draw the public ones.")
    first = next(iter([*course.assignments, *course.practice]), "NAME")
    print(f"In {folder}, start with: nbgrader generate_assignment {first}")
    return 0
