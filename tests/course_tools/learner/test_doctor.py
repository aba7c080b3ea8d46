import json
from types import SimpleNamespace

import pytest

from course_tools import cli
from course_tools.learner import doctor


def test_a_healthy_install_passes_even_with_no_sandbox(monkeypatch, capsys):
    monkeypatch.setattr(doctor, "why_not", lambda: "Install bubblewrap.")
    assert cli.main(["doctor"]) == 0
    report = capsys.readouterr().out
    assert report.count("\nok ") == 4 and "Install bubblewrap." in report


@pytest.mark.parametrize(
    ("platform", "python", "typed"),
    [
        ("linux", "/home/a b/$x/python", "Run: '/home/a b/$x/python'"),
        ("win32", r"C:\course\.venv\python.exe", r"Run: C:\course\.venv\python.exe"),
        ("win32", r"C:\Jo O'Neil\python.exe", r"In PowerShell, run: & 'C:\Jo O''Neil\python.exe'"),
    ],
)
def test_a_cure_can_be_pasted_into_the_shell(monkeypatch, platform, python, typed):
    monkeypatch.setattr(doctor, "sys", SimpleNamespace(platform=platform, executable=python))
    assert doctor._run("pip") == f"{typed} -m pip"


def test_missing_and_old_packages_are_named(monkeypatch):
    monkeypatch.setattr(doctor.metadata, "requires", lambda _: ["numpy>=99", "not-here-at-all"])
    old, missing = doctor.packages()
    assert old.startswith("numpy ") and "too old" in old
    assert "not-here-at-all is not installed" in missing


def test_a_kernel_from_a_deleted_python_is_named(tmp_path, monkeypatch, capsys):
    folder = tmp_path / "kernels" / "python3"
    folder.mkdir(parents=True)
    spec = {"argv": [str(tmp_path / "gone")], "display_name": "Python 3", "language": "python"}
    (folder / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert cli.main(["doctor"]) == 1
    report = capsys.readouterr().out
    assert "PROBLEM kernel" in report and "-m ipykernel install" in report


def test_extensions_that_are_off_or_absent_are_named(tmp_path, monkeypatch):
    (tmp_path / "labconfig").mkdir()
    config = json.dumps({"disabledExtensions": {"anywidget": True}})
    (tmp_path / "labconfig" / "page_config.json").write_text(config, encoding="utf-8")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    monkeypatch.setitem(doctor.EXTENSIONS, "absent", "absent")
    off, absent = doctor.widget_extensions()
    assert 'labextensions enable "anywidget"' in off and "cannot find absent" in absent
