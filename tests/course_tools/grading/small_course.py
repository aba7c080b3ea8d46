"""A course of two small assignments, whose answers are the figures in the brief."""

import csv
import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_checker.assignments.handout import case_of
from course_checker.course import read_course
from tests.course_tools.grading.handing_in import code

NOTEBOOKS = {"first": "First (71)", "second": "Second (72)"}
KEY = """from course_lib.practice import Number
from course_lib.practice.assignments import Case


def draw(dice):
    return [int(n) for n in dice.randint(1000, 900_000 + {draw}, 4) + {draw}]


def case(facts):
    points = [{weight}, 1, 1, 1]
    questions = [Number(name=f"{name}_{{n}}", right=facts[n], points=points[n]) for n in range(4)]
    return Case([" ".join(map(str, facts))], {{}}, questions)
"""


def write_key(root, name, draw=0, weight=1):
    key = KEY.format(name=name, draw=draw, weight=weight)
    (root / "solutions" / "keys" / f"{name}.py").write_text(key, encoding="utf-8")


def small_course(root):
    for part in ("solutions/keys", "exercises", "notebooks"):
        (root / part).mkdir(parents=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell("# One")]), root / "notebooks/one.ipynb")
    tables = "".join(f'[assignments.{n}]\nafter = "one"\nlate_penalty = 0.5\n' for n in NOTEBOOKS)
    (root / "course.toml").write_text(f'title = "Small"\nlessons = ["one"]\n{tables}')
    for name in NOTEBOOKS:
        write_key(root, name)
        opening = ["student_id = ...", f"case = my_case({name!r}, student_id)"]
        cells = [*opening, *(f"{name}_{n} = ..." for n in range(4))]
        notebook = new_notebook(cells=list(map(new_code_cell, cells)))
        nbformat.write(notebook, root / "exercises" / f"{name}.ipynb")
    return root


def from_handout(handout, name, student_id, right, remark=""):
    """The handout's notebook, with its first `right` answers right and the others wrong."""
    [brief] = case_of(read_course(handout), name, student_id).brief[-1:]
    notebook = json.loads((handout / "exercises" / f"{name}.ipynb").read_bytes())
    notebook["cells"][0] = code(f"student_id = {student_id!r}  # {remark}")
    for n, figure in enumerate(brief.split()):
        notebook["cells"][2 + n] = code(f"{name}_{n} = {figure if n < right else 7}")
    return notebook


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
