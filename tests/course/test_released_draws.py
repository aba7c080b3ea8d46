"""An id draws the same assignment in every release.

released_draws.json has a digest of each case as the first release drew it. Never regenerate it.
"""

import hashlib
import json
import re
import shutil
from pathlib import Path

import pytest

from course_checker import key_loading
from course_checker.assignments import handout
from course_checker.course import read_course
from course_checker.exercise import Exercise
from tests.course.declared import COURSE, case_of

RELEASED = json.loads(Path(__file__).with_name("released_draws.json").read_bytes())
IDS = ["example", *(f"student-{n:03}" for n in range(999))]


def digest(case):
    figures = sorted(re.findall(r"\d+(?:[.,]\d+)*", " ".join(case.brief)))
    data = {name: values.tolist() for name, values in sorted(case.data.items())}
    right = {q.name: q.right for q in case.questions if not callable(q.right)}
    text = json.dumps([figures, data, right], sort_keys=True, default=lambda x: x.item())
    plain = json.loads(text, parse_float=lambda x: f"{float(x):.9g}")
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()[:8]


@pytest.mark.parametrize("assignment", RELEASED)
def test_a_thousand_ids_draw_the_figures_data_and_answers_that_they_always_did(
    assignment, monkeypatch
):
    unchanged = key_loading.fingerprint(COURSE)  # or each draw reads every key again
    monkeypatch.setattr(key_loading, "fingerprint", lambda _: unchanged)
    drawn = {one: digest(case_of(assignment, one)) for one in IDS}
    assert drawn == dict(zip(IDS, RELEASED[assignment].split(), strict=True))


@pytest.mark.parametrize("assignment", RELEASED)
def test_no_change_to_feedback_or_the_checker_gives_anyone_another_case(
    assignment, tmp_path, monkeypatch
):
    shutil.copy(COURSE.root / "course.toml", tmp_path)
    shutil.copytree(COURSE.keys, tmp_path / "keys")
    questions = tmp_path / "keys" / assignment / "questions.py"
    text, changes = re.subn(r"tolerance=[\d.]+", "tolerance=0.2", questions.read_text("utf-8"))
    assert changes
    # Each number also gains a mistake that gives the right answer, on every case.
    text = text.replace(
        "\ndef ",
        "\nfrom dataclasses import replace\nfrom course_checker.kinds import Number as Plain\n"
        "def Number(**given):\n"
        "    one = Plain(**given)\n"
        "    return replace(one, mistakes=(Mistake('new', one.right, 'No.'), *one.mistakes))\n"
        "\ndef ",
        1,
    )
    questions.write_text(text, "utf-8")
    changed = read_course(tmp_path)

    with monkeypatch.context() as checker:
        checker.setattr(Exercise, "judge", lambda *_: pytest.fail("a draw asked the checker"))
        cases = [handout.case_of(changed, assignment, one) for one in IDS[:60]]
    assert [digest(case) for case in cases] == RELEASED[assignment].split()[:60]
    for question in cases[1].questions:
        assert question.judge(question.observe({question.name: question.right})).status == "right"


def test_what_draws_a_case_imports_nothing_that_marks_one():
    frozen = [*COURSE.keys.glob("*/facts.py"), COURSE.keys / "assignment_drawing.py"]
    assert len(frozen) == 5
    for path in frozen:
        imports = re.findall(r"^from (\.\S*|course_lib\S*)", path.read_text("utf-8"), re.M)
        allowed = r"course_lib\.practice\.assignments|\.\.assignment_drawing"
        assert all(re.fullmatch(allowed, name) for name in imports), path
