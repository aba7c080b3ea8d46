"""`pytest -m quick`: the tests of the libraries, the manual and the saved notebooks.

A test is chosen by where it is, unless it drives a browser or is marked `slow`. In every run, one
that has been chosen and is not quick gives a warning. Processor time counts, so a busy machine
gives none.
"""

import os
import warnings

import pytest

PLACES = (
    *("course_checker/", "course_drawing/", "course_lib/", "course_record/"),  # docstrings
    *("tests/course_checker/", "tests/course_lib/", "tests/course_record/"),
    *("tests/test_manual", "tests/course/test_files.py", "tests/course/test_declarations.py"),
)
MOST_SECONDS = 5
STARTED = pytest.StashKey[float]()


def pytest_configure(config):
    config.addinivalue_line("markers", "quick: given by tests/quick_marker.py, never by hand")
    config.addinivalue_line("markers", "slow: keeps a test out of `-m quick`")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_slow = item.get_closest_marker("slow") or "browser" in getattr(item, "fixturenames", ())
        if item.nodeid.startswith(PLACES) and not is_slow:
            item.add_marker("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    item.stash[STARTED] = processor_seconds()
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    result = yield
    seconds = processor_seconds() - item.stash[STARTED]
    if item.get_closest_marker("quick") and seconds > MOST_SECONDS:
        said = f"{item.nodeid} took {seconds:.0f} s. Make it quicker, or add @pytest.mark.slow."
        warnings.warn(said, stacklevel=1)
    return result


def processor_seconds():
    """Of this process, and of those that it has waited for."""
    return sum(os.times()[:4])
