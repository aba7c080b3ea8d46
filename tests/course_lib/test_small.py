"""The library stays small enough to read, and holds only what a lesson imports."""

import ast
import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
IMPORT = re.compile(r"^\s*from (course_lib[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def lines(folder):
    files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".js", ".css")]
    return [line for path in files for line in path.read_text(encoding="utf-8").splitlines()]


def test_the_formulas_fit_in_1100_lines():
    assert 0 < len(lines("course_lib/metrics")) <= 1_100


def test_the_library_has_at_most_5000_lines():
    assert 0 < len(lines("course_lib")) <= 5_000


def imported_by(source):
    """Each name that may be a module, with the packages above it."""
    for module, names in IMPORT.findall(source):
        parts = module.split(".")
        yield from (".".join(parts[: end + 1]) for end in range(len(parts)))
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names))


def test_a_notebook_imports_every_module():
    unused = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "course_lib").rglob("*.py")
    }
    sources = [
        "".join(cell["source"])
        for folder in ("notebooks", "exercises")
        for path in (ROOT / folder).glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "code"
    ]
    while sources:
        for name in imported_by(sources.pop()):
            if name in unused:
                sources.append(unused.pop(name).read_text(encoding="utf-8"))
    kit = {f"course_lib.views.{path.stem}" for path in (ROOT / "course_drawing").glob("*.py")}
    assert set(unused) - kit == {"course_lib.__main__"}  # a teacher's own lesson imports the kit


@pytest.mark.parametrize("folder", ["course_drawing", "course_lib", "course_record", "benchmarks"])
def test_no_module_reads_the_private_fields_of_another(folder):
    found = []
    for path in (ROOT / folder).rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        reads = [node for node in nodes if isinstance(node, ast.Attribute)]
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        own |= {node.attr for node in reads if ast.unparse(node.value) == "self"}
        private = {node.attr for node in reads if re.fullmatch(r"_[a-z]\w*[^_]", node.attr)}
        found += [f"{path.name}: {name}" for name in private - own]
    assert not found
