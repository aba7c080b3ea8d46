"""Output is all old or all new, wherever the writing stops, and nobody's own file is replaced."""

import errno
import json
import signal
from itertools import count
from pathlib import Path

import pytest

from course_checker.atomic_write import replace_files
from course_tools.files import Output, add_file, digest

OLD = {"a.csv": b"old a", "pages/b.html": b"old b", "gone/c.html": b"old c"}
NEW = {"a.csv": b"new a", "pages/b.html": b"new b", "pages/d.html": b"new d"}


class Killed(BaseException):
    """Like a kill, in that nothing which handles a failure gets to tidy up."""


def seen(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in names if not name.startswith(".")}


def stopped_everywhere(tmp_path, monkeypatch, method, stop):
    """Publish NEW over OLD again and again, calling `stop` one step later each time."""
    real = getattr(Path, method)
    for step in count():
        output, calls = Output(tmp_path / str(step), "test"), count()
        output.publish(OLD)

        def failing(path, *rest, calls=calls, step=step):
            if next(calls) == step:
                stop()
            return real(path, *rest)

        with monkeypatch.context() as patch:
            patch.setattr(Path, method, failing)
            try:
                output.publish(NEW)
            except (OSError, KeyboardInterrupt, Killed):
                pass
            else:
                assert step >= len(NEW) and seen(output.folder) == NEW
                return
        yield output


def raising(error):
    def stop():
        raise error

    return stop


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
def test_a_full_disk_or_a_locked_file_leaves_the_old_output(tmp_path, monkeypatch, method):
    stop = raising(OSError(errno.ENOSPC, "No space left on device"))
    for output in stopped_everywhere(tmp_path, monkeypatch, method, stop):
        assert seen(output.folder) == OLD
        assert not list(output.folder.glob("*.staging"))
        output.publish(NEW)
        assert seen(output.folder) == NEW


def test_ctrl_c_leaves_all_old_or_all_new(tmp_path, monkeypatch):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    stops = stopped_everywhere(tmp_path, monkeypatch, "replace", lambda: signal.raise_signal(2))
    left = [seen(output.folder) for output in stops]
    signal.signal(signal.SIGINT, before)
    assert OLD in left and NEW in left and all(one in (OLD, NEW) for one in left)


def test_a_kill_never_mixes_old_with_new_and_the_next_run_mends_it(tmp_path, monkeypatch):
    for output in stopped_everywhere(tmp_path, monkeypatch, "replace", raising(Killed())):
        left = seen(output.folder).items()
        assert left <= OLD.items() or left <= NEW.items()
        output.prepare()
        assert seen(output.folder) in (OLD, NEW)


def test_an_edited_or_unknown_file_is_neither_replaced_nor_removed(tmp_path):
    output = Output(tmp_path, "test")
    output.publish(OLD)
    mine = {"gone/c.html": b"edited", "notes.txt": b"mine", "pages/d.html": b"mine too"}
    replace_files({tmp_path / name: content for name, content in mine.items()})
    with pytest.raises(ValueError, match="d.html is not as `test` left it"):
        output.publish(NEW)
    assert seen(tmp_path) == OLD | mine
    (tmp_path / "pages/d.html").unlink()
    output.publish(NEW)
    assert seen(tmp_path) == mine | NEW


def test_a_receipt_with_no_version_still_counts(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"old a")
    (tmp_path / ".metrics-course-site.json").write_text(json.dumps({"a.csv": digest(b"old a")}))
    Output(tmp_path, "site").publish(NEW)
    assert seen(tmp_path) == NEW


def test_a_file_is_added_whole_or_not_at_all(tmp_path, monkeypatch):
    def half(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="lesson.ipynb"):
        patch.setattr(Path, "write_bytes", half)
        add_file(tmp_path / "lesson.ipynb", b"whole")
    assert list(tmp_path.iterdir()) == []
    assert add_file(tmp_path / "lesson.ipynb", b"whole")
    assert not add_file(tmp_path / "lesson.ipynb", b"other")
    assert seen(tmp_path) == {"lesson.ipynb": b"whole"}
