"""What the README's test command collects."""

import os
import subprocess
import sys

import nbformat
import pytest

from course_checker.course import installed


@pytest.fixture(scope="module")
def collected(request):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--collect-only", "-q", "-p", "no:cacheprovider"],
        cwd=request.config.rootpath,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return set(done.stdout.splitlines())


def test_a_later_collection_finds_the_same_tests(request, collected):
    """With `-n 2`, no test runs at all unless both workers collect the same ones."""
    assert {item.nodeid for item in request.session.items} <= collected


@pytest.mark.parametrize("part", ["notebooks", "exercises", "solutions"])
def test_nbval_runs_every_cell_and_compares_the_outputs_that_are_saved(collected, part):
    paths = [p for p in (installed().root / part).rglob("*.ipynb") if p.parent.name[0] != "."]
    assert len(paths) >= 20
    for path in paths:
        name = path.relative_to(installed().root).as_posix()
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        assert {f"{name}::Cell {number}" for number in range(len(cells))} <= collected
        for cell in cells:
            marks = " ".join([cell.source, *cell.metadata.get("tags", [])]).lower()
            assert "nbval-skip" not in marks.replace("_", "-"), name
            # nbval compares nothing for a cell with no count. Exercises are saved that way.
            assert (cell.execution_count is None) == (part == "exercises"), name
