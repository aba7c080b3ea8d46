"""Our keys import only public names, and the keys that teachers copied from 1.0 still work.

keys-1.0.zip holds course.toml and solutions/keys as that release shipped them. Never regenerate it.
"""

import ast
import json
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

import pytest

import course_lib as cl
from course_checker.assignments.follow_through import marked
from course_checker.assignments.handout import case_of
from course_checker.course import read_course
from course_checker.keys import exercises_of
from tests.course.declared import COURSE
from tests.course.test_assignment_4 import digest as table_digest
from tests.course.test_released_draws import IDS, RELEASED, digest

PUBLIC = {"course_lib.examples", "course_lib.practice", "course_lib.practice.assignments"}


def test_our_keys_import_only_public_names():
    for path in COURSE.keys.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Import(names=names):
                    ours = {(n.name, n.asname) for n in names if n.name.startswith("course_")}
                    assert ours <= {("course_lib", "cl")}, path
                case ast.ImportFrom(module=str(module), level=0) if module.startswith("course_"):
                    assert module in PUBLIC, path
                    assert {n.name for n in node.names} <= set(import_module(module).__all__), path
                case ast.Attribute(value=ast.Name("cl"), attr=name):
                    assert name in cl.__all__, path


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    with ZipFile(Path(__file__).with_name("keys-1.0.zip")) as archive:
        archive.extractall(folder)
    return read_course(folder)


def test_each_stored_key_passes_its_right_answers_and_not_its_mistakes(stored):
    assert len(stored.practice) == 22
    for notebook in stored.practice:
        for exercise in exercises_of(stored, notebook):
            verdicts = [exercise.mark(one.answer) for one in exercise.mistakes]
            assert not [one for one in verdicts if "could not be read" in one.message]
            assert all(one.status != "right" for one in verdicts), exercise.name
            # A key's own function may call the library, which a learner's may not.
            seen = exercise.observe({exercise.name: exercise.right}) | {"borrowed": ""}
            assert exercise.judge(seen).status == "right", exercise.name


@pytest.mark.parametrize("assignment", RELEASED)
def test_a_stored_assignment_draws_the_cases_that_it_did(stored, assignment):
    cases = [case_of(stored, assignment, one) for one in IDS[:10]]
    assert [digest(case) for case in cases] == RELEASED[assignment].split()[:10]


def test_the_stored_fourth_assignment_draws_the_tables_that_it_did(stored):
    pinned = json.loads(Path(__file__).with_name("assignment_4_draws.json").read_bytes())
    cases = [case_of(stored, "assignment_4", one) for one in IDS[:3]]
    assert [table_digest(case) for case in cases] == pinned["public"].split()[:3]


def test_a_stored_assignment_follows_a_slip_through(stored):
    for assignment in stored.assignments:
        case = case_of(stored, assignment, "example")
        right = {one.name: one.right for one in case.questions}
        for slipped in (one for one in case.questions if one.mistakes):
            answers = right | {slipped.name: slipped.mistakes[0].answer}
            seen = {one.name: one.observe(answers) | {"borrowed": ""} for one in case.questions}
            lost = [one.exercise for one in marked(case, seen, True) if one.status != "right"]
            assert lost == [slipped.name]
