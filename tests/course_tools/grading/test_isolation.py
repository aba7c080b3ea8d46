"""What a notebook can reach. Each file and server here is the test's own."""

import re
import shutil
import socket
import sys
import time
from dataclasses import replace

import psutil
import pytest

from course_checker.course import installed
from course_tools.grading.running import isolation, kernel, limits
from tests.course_tools.grading.handing_in import RIGHT_FPR, write
from tests.course_tools.grading.kernels import (
    BOTH_WAYS,
    alive,
    errors,
    eventually,
    marks,
)


def reading(path):
    return f"assert open({str(path)!r}, 'rb').read()"


@BOTH_WAYS
def test_files_and_servers_are_reached_only_without_isolation(tmp_path, isolated):
    write(tmp_path / "classmate.ipynb", b"{}")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = [
            reading(tmp_path / "classmate.ipynb"),
            reading(installed().keys / "01_ten_scores.py"),
            reading(installed().solutions / "assignment_1.ipynb"),
            f"open({str(tmp_path / 'written')!r}, 'x').close()",
            f"import socket; socket.create_connection({server.getsockname()}).close()",
            f"import psutil; assert psutil.Process({psutil.Process().pid}).create_time() == "
            f"{psutil.Process().create_time()}",
        ]
        result = marks(*tries, RIGHT_FPR, isolated=isolated)
    assert list(errors(result)) == [1, 2, 3, 4, 5, 6] * isolated
    assert (tmp_path / "written").exists() != isolated
    assert result.points == 1


def test_a_course_under_a_folder_that_is_shown_is_still_hidden(tmp_path, monkeypatch):
    """As one in /usr/share would be, or the course that a wheel puts in site-packages."""
    site, course = tmp_path / "site", replace(installed(), root=tmp_path / "site" / "stats101")
    shutil.copytree(installed().keys, course.keys)
    secrets = [
        course.keys / "01_ten_scores.py",
        course.root / "private" / "secret",
        site / "course_material" / "solutions" / "keys" / "assignment_1.py",
        site / "submissions.zip",
        tmp_path / "alias" / "submissions.zip",
    ]
    for path in [*secrets[1:4], site / "library.py"]:
        write(path, b"text")
    (tmp_path / "alias").symlink_to(site)
    folders = [*isolation.python_folders(), tmp_path / "alias"]
    monkeypatch.setattr(isolation, "python_folders", lambda: folders)
    result = marks(
        *map(reading, [*secrets, site / "library.py"]),
        f"open({str(site / 'library.py')!r}, 'a')",
        f"open({str(course.root / 'new')!r}, 'x')",
        course=course,
        isolated=True,
        hidden=(site / "submissions.zip",),
    )
    assert list(errors(result)) == [1, 2, 3, 4, 5, 7, 8]


def test_only_its_own_folders_can_be_written_and_they_are_small(monkeypatch):
    monkeypatch.setattr(kernel, "FOLDER_BYTES", 10**6)
    writable = """
import os
mounts = [line.split() for line in open('/proc/self/mounts')]
found = {m[1] for m in mounts if 'rw' in m[3].split(',') and os.path.isdir(m[1])}
assert found == {'/tmp', '/dev/shm', '/dev/pts'}, found
assert 'CapEff:\\t0000000000000000' in open('/proc/self/status').read()
"""
    fill = "from pathlib import Path; Path({!r}).write_bytes(bytes(3 * 10**6))"
    sources = [writable, "open('mine', 'w').close()", *map(fill.format, ["big", "/dev/shm/big"])]
    result = marks(*sources, RIGHT_FPR, isolated=True)
    assert errors(result) == dict.fromkeys([3, 4], "OSError: [Errno 28] No space left on device")
    assert result.points == 1


def test_without_isolation_a_cell_that_writes_too_much_is_left_out(monkeypatch):
    monkeypatch.setattr(limits, "FOLDER_BYTES", 10**6)
    result = marks("open('big', 'wb').write(bytes(3 * 10**6))", RIGHT_FPR, isolated=False)
    assert [one.message[:15] for one in result.incidents] == ["wrote over 1 MB"]
    assert result.points == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it has no sleep command")
@BOTH_WAYS
def test_a_kernel_has_a_bare_folder_and_environment_and_leaves_nothing(
    isolated, monkeypatch, tmp_path
):
    monkeypatch.setenv("INSTRUCTORS_OWN", "1")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    seen, end, find_family = set(), kernel.Kernel.end, limits.Meter.find_family

    def find_slowly(self):
        time.sleep(0.3)  # as on a busy machine
        find_family(self)

    def note_and_end(self):
        seen.update(psutil.Process(self.child.pid).children(recursive=True))
        monkeypatch.setattr(limits.Meter, "find_family", find_slowly)
        end(self)

    monkeypatch.setattr(kernel.Kernel, "end", note_and_end)
    result = marks(
        "import os; assert os.listdir() == [] and 'INSTRUCTORS_OWN' not in os.environ",
        "import subprocess\n"
        "for new in (False, True): subprocess.Popen(['sleep', '612'], start_new_session=new)",
        isolated=isolated,
    )
    assert not errors(result) and len(seen) >= 2
    eventually(lambda: not any(map(alive, seen)))
    assert not list(tmp_path.iterdir())


def test_what_a_sandbox_had_to_compile_is_kept_for_the_next(tmp_path, monkeypatch):
    write(tmp_path / "shown" / "library.py", b"x = 1")
    write(tmp_path / "private" / "notes.py", b"x = 1")
    folders = [*isolation.python_folders(), tmp_path / "shown"]
    monkeypatch.setattr(isolation, "python_folders", lambda: folders)
    result = marks(
        f"import sys; sys.path.append({str(tmp_path / 'shown')!r}); import library",
        "import course_tools.grading.running.in_kernel as k\n"
        f"real = k._Jobs.uncompiled; more = [{str(tmp_path / 'private' / 'notes.py')!r}]\n"
        "k._Jobs.uncompiled = lambda self: real(self) + more",
        isolated=True,
    )
    assert not errors(result)
    assert [path.parts[-3] for path in tmp_path.rglob("*.pyc")] == ["shown"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the cause is the system")
@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (None, "apt install bubblewrap"),
        ("bwrap: Unknown option --disable-userns", "older than version 0.8"),
        ("bwrap: setting up uid map: Permission denied", "Permission denied.*user namespaces"),
    ],
)
def test_the_cause_of_no_isolation_is_named(tmp_path, monkeypatch, said, cause):
    if said:
        write(tmp_path / "bwrap", f"#!/bin/sh\necho '{said}' >&2; exit 1".encode())
        (tmp_path / "bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert re.search(cause, isolation.why_not.__wrapped__())
