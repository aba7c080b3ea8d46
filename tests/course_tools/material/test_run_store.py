"""A stored run is reused while nothing that it depends on has changed, and never after that."""

import gzip
import json
import os
import shutil
import sys
from importlib import metadata
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_checker.course import read_course
from course_tools import cli
from course_tools.authoring.build import generated
from course_tools.material import environment, executing, published, run_store
from course_tools.material.run_store import RunStore
from tests.course_tools.authoring.build.tiny import contents, edit, make

KEY, LESSON = "solutions/keys/01_axles.py", "notebooks/01_axles.ipynb"
SOLUTION = "solutions/01_axles.ipynb"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(run_store.FOLDER, str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture
def root(tmp_path):
    root = make(tmp_path / "course")
    (root / "notebooks/axles.csv").write_text("1", "utf-8")
    edit(root / LESSON, "2 / 7", 'int(open("axles.csv").read()) + 100')
    return root


@pytest.fixture
def kernels(monkeypatch):
    """Has an item for each kernel that is started."""
    started, client = [], executing.NotebookClient
    monkeypatch.setattr(
        executing, "NotebookClient", lambda *a, **k: started.append(1) or client(*a, **k)
    )
    return started


def entry(root):
    return RunStore(read_course(root)).entry("work")


def printed(root, code, prose=""):
    notebook = new_notebook(cells=[new_markdown_cell(prose), new_code_cell(code)])
    ran = RunStore(read_course(root)).executed(LESSON, notebook)
    assert ran.cells[0].source == prose
    return ran.cells[1].outputs[0].text.strip()


def another_library(root, patch):
    others = [*metadata.distributions(), SimpleNamespace(name="numpy", version="99")]
    patch.setattr(metadata, "distributions", lambda: others)


def our_code(root, patch):
    code = environment.code()
    patch.setattr(environment, "code", lambda: code | {"course_lib/__init__.py": b""})


CHANGES = {
    "a key": lambda root, _: edit(root / KEY, "3 / 5", "2 / 5"),
    "a key's data": lambda root, _: (root / "solutions/keys/rates.csv").touch(),
    "a lesson's data": lambda root, _: edit(root / "notebooks/axles.csv", "1", "2"),
    "data that is deleted": lambda root, _: (root / "notebooks/axles.csv").unlink(),
    "course.toml": lambda root, _: edit(root / "course.toml", "Tiny", "Small"),
    "a new notebook": lambda root, _: shutil.copy(root / LESSON, root / "notebooks/new.ipynb"),
    "our code": our_code,
    "a library": another_library,
    "Python": lambda _, patch: patch.setattr(sys, "version", "4.0"),
    "an environment variable": lambda _, patch: patch.setenv("AXLES", "9"),
    "the format": lambda _, patch: patch.setattr(run_store, "VERSION", run_store.VERSION + 1),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_result_is_not_reused_after_a_change_to(root, monkeypatch, change):
    entry(root).save("result")
    assert entry(root).load() == "result"
    CHANGES[change](root, monkeypatch)
    assert entry(root).load() is None


def test_another_lesson_or_another_terminal_changes_nothing(root, monkeypatch):
    entry(root).save("result")
    edit(root / "notebooks/churn.ipynb", "leaves", "stays")
    monkeypatch.setenv("TERM_SESSION_ID", "2")
    assert entry(root).load() == "result"
    assert "TERM_SESSION_ID" not in executing.kernel_variables()


def test_a_result_is_not_stored_if_the_course_was_edited_during_the_work(root):
    started = entry(root)
    edit(root / KEY, "3 / 5", "2 / 5")
    started.save("from either key")
    edit(root / KEY, "2 / 5", "3 / 5")
    assert entry(root).load() is None


def test_code_runs_again_and_prose_does_not(root, kernels):
    code = "import tempfile\n"
    code += "with tempfile.TemporaryDirectory() as d: print(open(d + '/a', 'w').write('a'))"
    assert printed(root, code) == printed(root, code, "New words") == "1"
    assert len(kernels) == 1
    assert printed(root, "print(2)") == "2"


def test_a_tag_counts_as_code(root):
    cell = new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    store = RunStore(read_course(root))
    store.executed(LESSON, new_notebook(cells=[cell]))
    with pytest.raises(executing.CellFailed):
        store.executed(LESSON, new_notebook(cells=[new_code_cell("1 / 0")]))


def test_a_notebook_that_reads_another_follows_it(root):
    code = 'print("leaves" in open("churn.ipynb").read())'
    assert printed(root, code) == "True"
    edit(root / "notebooks/churn.ipynb", "leaves", "stays")
    assert printed(root, code) == "False"


# The folder is not written in the code, so only the kernel can tell what was read.
OUTSIDE = "import os, pathlib, sys; far = pathlib.Path(os.environ['FAR'])\n"
READERS = {
    "a file": "print((far / 'rates.py').read_text())",
    "a module": "sys.path.append(str(far)); import rates; print(rates.RATE)",
    "a folder": "print(sorted(os.listdir(far)))",
    "a missing file": "try: print(open(far / 'new').name)\nexcept OSError: print('none')",
    "another program": "import subprocess\n"
    "print(subprocess.check_output([sys.executable, str(far / 'rates.py')]))",
}


@pytest.mark.parametrize("reader", READERS)
def test_a_notebook_follows_what_it_reads_outside_the_course(root, tmp_path, monkeypatch, reader):
    (far := tmp_path / "far").mkdir()
    monkeypatch.setenv("FAR", str(far))
    (far / "rates.py").write_text("RATE = 1; print(RATE)", "utf-8")
    before = printed(root, OUTSIDE + READERS[reader])
    (far / "rates.py").write_text("RATE = 22; print(RATE)", "utf-8")
    (far / "new").touch()
    assert printed(root, OUTSIDE + READERS[reader]) != before


def test_a_full_path_in_the_code_counts_though_python_never_opens_it(root, tmp_path):
    entry(root).save("result", [f"polars.read_csv('{(tmp_path / 'far.csv').as_posix()}')"])
    assert entry(root).load() == "result"
    (tmp_path / "far.csv").touch()
    assert entry(root).load() is None


def test_a_run_that_was_not_watched_is_not_stored(root, monkeypatch, folder):
    monkeypatch.setattr(executing, "LOG", "SOME_OTHER_NAME")  # so the extension fails to load
    assert printed(root, "print(1)") == "1"
    assert not folder.exists()


DAMAGE = {
    "empty": lambda whole: b"",
    "cut short": lambda whole: whole[:-9],
    "one bit": lambda whole: whole[:20] + bytes([whole[20] ^ 1]) + whole[21:],
    "a list": lambda whole: gzip.compress(b"[]"),
    "a later version": lambda whole: gzip.compress(
        json.dumps(json.loads(gzip.decompress(whole)) | {"version": 2}).encode()
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_counts_as_none_and_is_replaced(root, damage):
    (place := entry(root)).save("result")
    place.path.write_bytes(DAMAGE[damage](place.path.read_bytes()))
    assert place.load() is None
    place.save("new")
    assert place.load() == "new"


def test_a_store_that_cannot_be_written_stops_nothing(root, folder):
    folder.touch()
    entry(root).save("result")
    assert entry(root).load() is None


def test_the_entries_unused_for_longest_go_and_other_files_stay(root, folder, monkeypatch):
    monkeypatch.setattr(run_store, "MOST_ENTRIES", 2)
    first, second, third = map(RunStore(read_course(root)).entry, "abc")
    for age, one in enumerate([first, second]):
        one.save("result")
        os.utime(one.path, (age, age))
    (folder / "mine.txt").touch()
    first.load()
    third.save("result")
    assert set(folder.iterdir()) == {first.path, third.path, folder / "mine.txt"}


def test_the_store_is_in_the_users_cache_and_so_in_no_course(monkeypatch):
    monkeypatch.delenv(run_store.FOLDER)
    assert run_store.store_folder().parent == run_store.user_cache_path("metrics-course")


def test_build_and_site_run_only_what_was_edited_and_give_the_same_files(root, tmp_path, kernels):
    def runs(*words):
        kernels.clear()
        assert cli.main([*map(str, words)]) == 0
        return len(kernels)

    (root / "exercises").mkdir()  # as after a first build, since a new notebook changes the course
    solution = generated.solution_of(read_course(root), "01_axles")
    blank = generated.exercises_from(read_course(root), "01_axles", solution)
    (root / "exercises/01_axles.ipynb").write_bytes(published.as_bytes(blank))
    assert runs("build", root) == runs("site", tmp_path / "a", "--course", root) + 1 == 2
    before = contents(root)
    assert runs("build", root) == runs("site", tmp_path / "b", "--course", root) == 0
    assert contents(root) == before and contents(tmp_path / "a") == contents(tmp_path / "b")

    edit(root / LESSON, "+ 100", "+ 4320")
    assert runs("build", root) == runs("site", tmp_path / "b", "--course", root) == 1
    assert nbformat.read(root / LESSON, 4).cells[1].outputs[0].data["text/plain"] == "4321"
    assert b"4321" in (tmp_path / "b/01_axles.html").read_bytes()
    assert runs("build", root, "--check") == runs("build", root, "--only", "01_axles") == 2

    edit(root / KEY, "Not {got}.", "Turn it over.")
    runs("site", tmp_path / "b", "--course", root)
    assert b"Turn it over." in (tmp_path / "b/exercises/01_axles.html").read_bytes()


def test_a_solution_that_fails_keeps_failing(root, capsys):
    assert cli.main(["build", str(root)]) == 0
    edit(root / SOLUTION, "3 / 4", "1 / 4")
    for _ in range(2):
        assert cli.main(["build", str(root)]) == 1
        assert "the key does not accept this answer" in capsys.readouterr().err
