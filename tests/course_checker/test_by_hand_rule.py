"""Which calls a function that is written by hand may make."""

import pytest

import course_lib as cl
from course_checker.by_hand import library_of
from course_lib import examples
from course_lib.practice import Function

ONLY_SHOW = {"explore", "table"}


@pytest.mark.parametrize("name", sorted(set(cl.__all__) - ONLY_SHOW))
def test_all_that_computes_is_ruled_out(name):
    assert library_of(getattr(cl, name).__module__) == "course_lib"


def test_data_and_a_learners_own_module_are_not():
    for module in (examples.ten_scores.__module__, "sklearn_notes", "course_records"):
        assert library_of(module) == ""


def test_a_function_that_only_calls_the_interval_does_not_pass():
    exercise = Function(name="f", right=lambda k, n: cl.wilson(k, n)[0], inputs=[(1, 4)])
    assert "hands the work to course_lib" in exercise.mark(exercise.right).message
