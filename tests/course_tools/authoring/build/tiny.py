"""A course of two short lessons, as a teacher might write it from nothing."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

TOML = 'title = "Tiny"\nlessons = [\n    "01_axles",\n    "churn",\n]\n'
KEY = """from course_lib.practice import Mistake, Number

EXERCISES = (
    Number(name="axle_share", right=3 / 4, mistakes=(Mistake("upside", 3 / 5, "Not {got}."),)),
)
"""
NOTEBOOKS = {
    "notebooks/00_start": ["# Start", "<!-- map -->"],
    "notebooks/01_axles": [
        "# 01 Axles\n\n**Which are cracked?** \n\nAbout 5 minutes.",
        ">>> 2 / 7",
        "It is 0.286. See [the other](churn.ipynb).",
    ],
    "notebooks/churn": ["# Churn\n\n**Who leaves?**\n\nAbout 9 minutes."],
    "solutions/01_axles": [
        "# Exercises\n\nThree of four were stopped. See [churn](../notebooks/churn.ipynb).",
        ">>> from course_lib.practice import check",
        ">>> ### BEGIN SOLUTION\naxle_share = 3 / 4\n### END SOLUTION",
        '>>> check("axle_share")',
    ],
}


def make(root):
    (root / "solutions" / "keys").mkdir(parents=True)
    (root / "notebooks").mkdir()
    (root / "course.toml").write_text(TOML, encoding="utf-8")
    (root / "solutions" / "keys" / "01_axles.py").write_text(KEY, encoding="utf-8")
    for name, texts in NOTEBOOKS.items():
        cells = [new_code_cell(t[4:]) if t[:4] == ">>> " else new_markdown_cell(t) for t in texts]
        nbformat.write(new_notebook(cells=cells), root / f"{name}.ipynb")
    return root


def edit(path, old, new):
    """As in an editor: in a notebook's cells, or in the text of any other file."""
    if path.suffix != ".ipynb":
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
        return
    notebook = nbformat.read(path, 4)
    cell = next(cell for cell in notebook.cells if old in cell.source)
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def text(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)


def contents(root):
    return {p.relative_to(root): p.read_bytes() for p in root.rglob("*") if p.is_file()}
