"""An edition is not refused for a weakness that it was given."""

import re

import pytest

from course_tools.cli import main
from tests.course_tools.authoring.build.tiny import edit, make

KEY = """from course_lib.practice import Function

EXERCISES = (Function(name="{}", right=lambda a, b: a / b, inputs=[(1, 4), (3, 4), (2, 4)]),)
"""


@pytest.mark.parametrize(("name", "status"), [("my_recalls", 0), ("my_own", 1)])
def test_an_argument_that_never_varies(tmp_path, capsys, name, status):
    (make(tmp_path) / "solutions/keys/01_axles.py").write_text(KEY.format(name), encoding="utf-8")
    solution = tmp_path / "solutions/01_axles.ipynb"
    edit(solution, "axle_share = 3 / 4", f"def {name}(a, b):\n    return a / b")
    edit(solution, '"axle_share"', f'"{name}"')
    assert main(["build", str(tmp_path)]) == status
    assert re.search("`b` is .* in every call", "".join(capsys.readouterr()))
