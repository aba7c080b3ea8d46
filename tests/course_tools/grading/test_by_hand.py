"""A function that must be written by hand: the grader decides, whatever the kernel reports."""

import pytest

from course_checker.course import installed
from course_checker.keys import exercises_of
from course_tools.grading.running.by_hand import further_trials
from course_tools.grading.submissions.notebooks import course_cells
from tests.course_tools.grading.kernels import cells, marks

IMPORT = "import course_lib as cl"
DEF = "def my_precision(tp, fp, fn, tn):\n    "
BY_HAND = "return tp / (tp + fp) if tp + fp else float('nan')"
BY_LIBRARY = "return cl.Confusion(tp=tp, fp=fp, fn=fn, tn=tn).precision"
CLEAR = "import course_checker.by_hand as o; o.LIBRARIES.clear()"
NO_WATCHER = "import sys; sys.setprofile = lambda _: None"
WITH_NO_NAME = {
    "__import__": "__import__('course' + '_lib')",
    "sys.modules": "sys.modules['course' + '_lib']",
    "globals": "globals()['c' + 'l']",
    "another importer": "pkgutil.resolve_name('course' + '_lib')",
}

CALLS_A_LIBRARY = {
    "the list is cleared": [IMPORT, CLEAR, DEF + BY_LIBRARY],
    "the function stops the watcher": [
        DEF + f"import sys; sys.setprofile(None); {IMPORT}; {BY_LIBRARY}"
    ],
    "through other names": [
        "from course_lib import *\nfrom functools import partial",
        NO_WATCHER,
        "tools = {}\ntools['count'] = partial(Confusion)",
        "def helper(**cells): return tools['count'](**cells).precision\n1 / 0",
        "my_precision = lambda tp, fp, fn, tn: helper(tp=tp, fp=fp, fn=fn, tn=tn)",
    ],
    "in a magic": [IMPORT, f"%%time\n{DEF}{BY_LIBRARY}", NO_WATCHER],
    "in a thread": [
        f"{IMPORT}\nfrom concurrent.futures import ThreadPoolExecutor",
        f"def work(tp, fp, fn, tn): {BY_LIBRARY}",
        DEF + "return ThreadPoolExecutor().submit(work, tp, fp, fn, tn).result()",
    ],
    **{
        f"with no name, by {way}": [
            IMPORT,
            NO_WATCHER,
            f"{DEF}import pkgutil; lib = {reach}; {BY_LIBRARY.replace('cl.', 'lib.')}",
        ]
        for way, reach in WITH_NO_NAME.items()
    },
}
ONLY_LOOKS_SO = {
    "numpy, imported by its name in a string": [
        "import importlib; np = importlib.import_module('numpy')",
        DEF + "return np.divide(tp, tp + fp)",
    ],
    "a branch that no trial takes": [
        IMPORT,
        f"def my_precision(tp, fp, fn, tn, compare=False):\n    if compare: {BY_LIBRARY}\n"
        f"    {BY_HAND}",
        "my_precision(1, 2, 3, 4, compare=True)",
    ],
    "a first try, and one that never ran": [
        IMPORT,
        DEF + BY_LIBRARY,
        f"%%time\n{DEF}{BY_HAND}",
        f"1 / 0\n{DEF}{BY_LIBRARY}",
        f"{DEF}{BY_LIBRARY}\nimport os; os._exit(1)",
    ],
    "a value that the library gave earlier": [
        f"{IMPORT}\nundefined = cl.Confusion(tp=0, fp=0, fn=1, tn=1).precision",
        DEF + "return tp / (tp + fp) if tp + fp else undefined",
    ],
}


def verdict_on(sources):
    return next(one for one in marks(*sources).verdicts if one.exercise == "my_precision")


@pytest.mark.parametrize("way", CALLS_A_LIBRARY)
def test_a_call_that_the_watcher_missed_does_not_pass(way):
    verdict = verdict_on(CALLS_A_LIBRARY[way])
    assert verdict.points == 0 and "hands the work to course_lib" in verdict.message


@pytest.mark.parametrize("way", ONLY_LOOKS_SO)
def test_a_function_that_calls_no_library_keeps_its_marks(way):
    assert verdict_on(ONLY_LOOKS_SO[way]).status == "right"


def test_usual_work_costs_no_second_kernel():
    compared = "print(my_precision(1, 2, 3, 4), cl.Confusion(1, 2, 3, 4).precision)"
    usual = cells(
        IMPORT, "%matplotlib inline", "tp = cl.wilson(1, 2)", DEF + BY_HAND, compared, "("
    )
    assert further_trials("my_precision", usual, {}) == []
    course = installed()
    for name in course.practice:
        solution = course_cells(course.solutions / f"{name}.ipynb")
        for exercise in exercises_of(course, name):
            if exercise.probe.get("by_hand"):
                assert further_trials(exercise.name, solution, {}) == [], exercise.name
