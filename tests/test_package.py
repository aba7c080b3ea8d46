"""The course installed outside the checkout, with only the dependencies that it declares."""

import csv
import json
import os
import shutil
import subprocess
import sys

import pytest

from course_checker.course import installed

UV = [sys.executable, "-m", "uv"]


def run(*command, cwd):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """One for both routes, so that the dependencies are installed once."""
    folder = tmp_path_factory.mktemp("environment")
    run(*UV, "venv", "--python", sys.executable, folder, cwd=folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_commands_work_from_an_install(route, environment, tmp_path):
    if route == "wheel":
        run(*UV, "build", "--wheel", "--out-dir", tmp_path, cwd=installed().root)
        source = next(tmp_path.glob("*.whl"))
    elif (installed().root / ".git").exists():
        source = f"git+{installed().root.as_uri()}"
    else:
        pytest.skip("this copy of the course is not a git clone")
    again = ["--reinstall-package", "classification-metrics-course"]
    run(*UV, "pip", "install", "--python", environment, *again, source, cwd=tmp_path)
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")

    def course(words):
        return run(shutil.which("metrics-course", path=scripts), *words.split(), cwd=tmp_path)

    course("start --copy-only")
    for part in (installed().notebooks, installed().exercises, installed().solutions):
        copied = {path.name for path in (tmp_path / "my-course" / part.name).glob("*.ipynb")}
        assert copied == {path.name for path in part.glob("*.ipynb")}

    (tmp_path / "scores.csv").write_text("y,s\n1,0.9\n0,0.6\n1,0.4\n0,0.1\n", encoding="utf-8")
    report = "report scores.csv --actual y --score s --threshold 0.5 --json --out record.html"
    assert json.loads(course(report))["roc_auc"] == 0.75

    course("new mine")
    assert (tmp_path / "mine" / "notebooks" / "data" / "bank.csv.gz").exists()
    course("grade my-course/solutions/01_ten_scores.ipynb --out marks")
    with (tmp_path / "marks" / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["status"] == "ok" and float(row["points"]) == float(row["possible"]) > 0
    if route == "git":  # it builds the same wheel, so only a file that git ignores could be lost
        ignored = ["git", "ls-files", "--others", "--ignored", "--exclude-standard", "course_*"]
        names = run(*ignored, cwd=installed().root).splitlines()
        assert [name for name in names if "__pycache__" not in name and "/." not in name] == []
        return

    settings = 'title = "Mine"\nlessons = ["11_scores_are_not_probabilities"]\ndiagnostics = []\n'
    (tmp_path / "mine" / "course.toml").write_text(settings, encoding="utf-8")
    course("build mine --only 11_scores_are_not_probabilities")
    course("release mine --out handout")
    course("site site --course handout")
    for page in ["record.html", "site/11_scores_are_not_probabilities.html"]:
        assert 'class="cl-spec"' in (tmp_path / page).read_text(encoding="utf-8")
