"""No fault of the machine becomes a mark. Each fault here is a mock, or a limit of the test's."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

from course_tools.grading.marks.results import MACHINE_FAULT
from course_tools.grading.running import kernel, limits, workers
from tests.course_tools.grading.handing_in import RIGHT_FPR
from tests.course_tools.grading.kernels import (
    BOTH_WAYS,
    NAP,
    alive,
    errors,
    eventually,
    marks,
    napping,
    needs_bubblewrap,
)

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or resource limits")
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells or enforces this")
MARKS = "from tests.course_tools.grading.kernels import marks\n"


@pytest.fixture(autouse=True)
def one_retry(monkeypatch):
    monkeypatch.setattr(workers, "PAUSES", [0])


def assert_not_graded(result, cause):
    assert (result.status, result.points, result.verdicts) == (MACHINE_FAULT, None, ())
    assert cause in result.advice


def at_each_cell(monkeypatch, act):
    """Call `act` with the kernel's own process, as the grader sends each cell to it."""
    ask = kernel.Kernel.ask

    def act_and_ask(self, job, *given, **named):
        if job == "run":
            act([self.meter.leader, *self.meter.leader.children(recursive=True)][-1])
        return ask(self, job, *given, **named)

    monkeypatch.setattr(kernel.Kernel, "ask", act_and_ask)


@POSIX
@BOTH_WAYS
def test_a_kernel_that_is_killed_every_time_is_not_graded(monkeypatch, isolated):
    at_each_cell(monkeypatch, lambda process: process.kill())
    assert_not_graded(marks(RIGHT_FPR, isolated=isolated), "SIGKILL")


@POSIX
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT", "SIGSEGV"])
def test_a_kernel_that_is_killed_once_costs_nothing(monkeypatch, name):
    signals = [getattr(signal, name)]
    at_each_cell(monkeypatch, lambda process: signals and process.send_signal(signals.pop()))
    result = marks(RIGHT_FPR)
    assert (result.points, result.incidents, signals) == (1, (), [])


@LINUX
def test_a_cell_that_is_kept_from_the_processor_does_not_time_out(monkeypatch):
    """Stopped for longer than a cell may sleep, as it might be by a crowd of other processes."""

    def hold_up(process):
        process.suspend()
        threading.Timer(1.5, lambda: alive(process) and process.resume()).start()

    monkeypatch.setattr(limits, "WAITING_ALLOWANCE", 1)
    at_each_cell(monkeypatch, hold_up)
    assert marks(RIGHT_FPR, seconds=0.5).points == 1


@LINUX
def test_a_cell_that_never_gets_the_processor_is_not_graded(monkeypatch):
    monkeypatch.setattr(limits, "BUSY_ALLOWANCE", 1)
    at_each_cell(monkeypatch, lambda process: process.suspend())
    assert_not_graded(marks(RIGHT_FPR, seconds=0.5), "too busy")


def test_a_cell_that_sleeps_for_ever_is_the_notebooks_own_fault(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_ALLOWANCE", 1)
    result = marks("import time\nwhile True: time.sleep(0.1)", RIGHT_FPR, seconds=0.5)
    assert result.points == 1 and "time limit" in result.incidents[0].message


@LINUX
def test_memory_that_is_refused_is_the_machines_fault_only_within_the_limit(monkeypatch):
    result = marks("bytearray(10**15)", RIGHT_FPR, megabytes=500)
    assert (result.points, errors(result)) == (1, {1: "MemoryError: "})

    def cap(process):
        process.rlimit(psutil.RLIMIT_AS, [process.memory_info().vms + 10**8] * 2)

    at_each_cell(monkeypatch, cap)
    assert_not_graded(marks(f"bytearray(3 * 10**8); {RIGHT_FPR}", isolated=False), "MemoryError")


def test_a_machine_with_no_memory_left_grades_nothing(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**6))
    assert_not_graded(marks(RIGHT_FPR), "out of memory")


def test_a_memory_limit_below_what_python_needs_is_not_a_mark():
    assert_not_graded(marks(RIGHT_FPR, megabytes=5), "more than 5 MB")


def test_a_process_that_is_refused_to_an_answer_is_not_a_mark():
    refused = "import errno\ndef my_precision(*_): raise OSError(errno.EAGAIN, 'Try again')"
    assert_not_graded(marks(refused), "Try again")


def test_a_process_that_is_refused_to_the_grader_is_not_a_mark(monkeypatch):
    def refuse(*_, **__):
        raise BlockingIOError(11, "Resource temporarily unavailable")

    monkeypatch.setattr(subprocess, "Popen", refuse)
    assert_not_graded(marks(RIGHT_FPR, isolated=False), "would not start")


def test_a_kernel_that_will_not_start_says_why(monkeypatch, tmp_path):
    (tmp_path / "ipykernel.py").write_text("raise ImportError('half installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert_not_graded(marks(RIGHT_FPR, isolated=False), "ImportError: half installed")


def test_too_many_threads_are_the_notebooks_own_fault(monkeypatch):
    monkeypatch.setattr(limits, "MOST_THREADS", 30)
    crowd = "import threading\nfor _ in range(40): threading.Timer(90, print).start()"
    result = marks(crowd, RIGHT_FPR)
    assert result.points == 1 and "more than 30 processes" in result.incidents[0].message


def test_a_classmate_who_fills_the_disk_costs_nobody_else_a_mark(tmp_path):
    """Without isolation, the two share a temporary disk: here, one of 5 MB."""
    needs_bubblewrap()
    disk, started, full = (str(tmp_path / name) for name in ("disk", "started", "full"))
    wait = "import os, time\nwhile not os.path.exists({!r}): time.sleep(0.01)\n"
    filler = wait.format(started) + (
        "try: open('big', 'wb').write(bytes(10**7))\n"
        f"finally: open({full!r}, 'w').close(); time.sleep(1)"
    )
    honest = f"open({started!r}, 'w').close()\n{wait.format(full)}"
    honest += f"with open('notes', 'w') as file: file.write('x' * 10**5)\n{RIGHT_FPR}"
    script = MARKS + (
        "from course_tools.grading.running import limits, workers\n"
        "workers.PAUSES = [0]; limits.SPARE_DISK = 0\n"
        f"sources = {[filler, honest]}\n"
        "from course_tools.parallel import in_parallel\n"
        "both = in_parallel(lambda s, _: marks(s, isolated=False), sources, 2)\n"
        "print([result.points for result in both])"
    )
    (tmp_path / "disk").mkdir()
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(5 * 10**6), "--tmpfs", disk]
    command = [*small, "--setenv", "TMPDIR", disk, sys.executable, "-c", script]
    assert subprocess.check_output(command, text=True).strip() == "[None, 1]"


def test_a_full_disk_is_noticed_even_if_a_cell_hides_the_error(monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    assert_not_graded(marks(RIGHT_FPR, isolated=False), "is full")


def test_a_second_try_has_the_machine_to_itself():
    events, inside, failed = [], threading.Event(), threading.Event()

    def classmate():
        inside.set()
        failed.wait()
        threading.Event().wait(0.2)
        events.append("the classmate ends")

    def unlucky():
        if not failed.is_set():
            inside.wait()
            failed.set()
            raise limits.MachineFault
        events.append("the second try")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(workers.with_retries, [classmate, unlucky], [threading.Event()] * 2))
    assert events == ["the classmate ends", "the second try"]


@POSIX
@BOTH_WAYS
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_no_kernel_outlives_the_grader(tmp_path, isolated, name):
    if isolated:
        needs_bubblewrap()
    deaf = f"{NAP}\nsum(range(10**14))"  # in C, where no thread of the kernel's gets a turn
    script = (
        "from course_tools.grading.running import limits, runs as running\n"
        f"task = running.Task([running.Cell(1, True, {deaf!r})], [], {{}}, print)\n"
        f"given = limits.Limits(isolated={isolated})\n"
        "from course_tools.parallel import in_parallel\n"
        "in_parallel(lambda t, cancel: running.run_notebook(t, given, cancel), [task], 1)"
    )
    grader = psutil.Popen(
        [sys.executable, "-c", script], env=os.environ | {"TMPDIR": str(tmp_path)}
    )
    napping(grader)
    family = grader.children(recursive=True)
    grader.send_signal(getattr(signal, name))
    grader.wait(120)
    eventually(lambda: not any(map(alive, family)))
    assert not list(tmp_path.glob("grade-*"))


def test_on_windows_a_kernel_is_out_of_reach_of_ctrl_c(monkeypatch):
    """Windows sends Ctrl+C to every process of a console, except one that leads a new group."""
    asked = {}
    monkeypatch.setattr(kernel, "sys", SimpleNamespace(platform="win32"))
    windows = SimpleNamespace(CREATE_NEW_PROCESS_GROUP=0x200, CREATE_NO_WINDOW=0x8000000, PIPE=-1)
    windows.Popen = lambda _, **options: asked.update(options) or Mock()
    monkeypatch.setattr(kernel, "subprocess", windows)
    kernel._launch(Mock(), ["python"])
    assert asked["creationflags"] == 0x8000200
