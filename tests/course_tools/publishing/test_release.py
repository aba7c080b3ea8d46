"""From a course and a roster to a handout, and back to marks."""

import json
import re
import shutil
from unittest.mock import patch
from zipfile import ZipFile

import nbformat
import pytest

from course_checker.assignments.handout import case_of
from course_checker.assignments.student_sheet import as_sheet
from course_checker.course import installed, read_course
from course_checker.keys import find
from course_lib.practice import Choice, Number
from course_lib.practice.assignments import Case, my_case
from course_tools.classroom import case_archives, cases
from course_tools.classroom.case_stamps import Claim, claim_in
from course_tools.classroom.releases import releases_in
from course_tools.cli import main

LESSON, WORK = "05_price_the_mistakes", "assignment_1"


@pytest.fixture
def root(tmp_path):
    """Our course with every lesson but one dropped, and so with one assignment."""
    ours, root = installed(), tmp_path / "course"
    for part in ("notebooks", "exercises", "solutions"):
        shutil.copytree(ours.root / part, root / part)
    (root / "course.toml").write_text(
        f'title = "One lesson"\nlessons = ["{LESSON}"]\nfollow_through = true\n'
        'start_page = ""\npages = []\ndiagnostics = []\n'
        f'[assignments.{WORK}]\nafter = "{LESSON}"\ndue = 2030-01-31\n'
        '[assignments.assignment_2]\nafter = "08_variant_filter"\n'
    )
    return root


def release(root, *ids, flags=(), out="handout"):
    roster = root.parent / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{one},Named {one}\n" for one in ids))
    flags = [*flags, *["--roster", str(roster)] * bool(ids)]
    return main(["release", str(root), "--out", str(root.parent / out), *flags])


def brief(root, student_id, monkeypatch):
    monkeypatch.chdir(root.parent / "handout" / "exercises")
    return repr(my_case(WORK, student_id, private=True))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_without_a_roster_the_cases_are_public_and_release_says_so(root, capsys):
    assert release(root) == 0
    assert "the cases are public" in capsys.readouterr().out
    handout = read_course(root.parent / "handout")
    assert handout.assignments == read_course(root).assignments
    assert case_of(handout, WORK, "ab").brief == case_of(installed(), WORK, "ab").brief
    assert not (root / "private").exists() and not (handout.root / "solutions").exists()
    assert not list(handout.keys.glob("assignment_2*")) and not list(handout.keys.glob("06*"))
    lesson = nbformat.read(handout.notebooks / f"{LESSON}.ipynb", 4)
    assert not any(cell.get("outputs") for cell in lesson.cells)


def test_a_private_handout_holds_no_key_secret_or_name_even_after_a_public_one(root):
    assert release(root) == release(root, "login-one", "login-two") == 0
    handout = root.parent / "handout"
    files = contents(handout)
    with ZipFile(handout / "keys" / f"{WORK}.cases.zip") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    assert [name for name in files if "keys/assignment" in name] == [f"keys/{WORK}.cases.zip"]
    secret = (root / "private" / "secret.txt").read_text().split()[-1]
    everything = b"".join(name.encode() + content for name, content in files.items())
    for hidden in (secret.encode(), bytes.fromhex(secret), b"login-", b"Named", b"BEGIN SOL"):
        assert hidden not in everything
    assert b"study alone" not in files[f"exercises/{WORK}.ipynb"]
    assert (root / "private" / ".gitignore").read_text() == "*\n"
    assert find(read_course(handout), "gearbox_beta")


def test_a_student_sees_the_case_that_they_are_marked_on(root, monkeypatch, capsys):
    release(root, "ab")
    course = read_course(root)
    theirs = cases.case_for(course, WORK, "ab")
    assert theirs.brief != case_of(course, WORK, "ab").brief
    monkeypatch.chdir(root.parent / "handout" / "exercises")
    variables = {"student_id": " AB"} | {q.name: q.right for q in theirs.questions}
    notebook = nbformat.read(f"{WORK}.ipynb", 4)
    opening = next(cell.source for cell in notebook.cells if "my_case(" in cell.source)
    exec(f"{opening}\nprint(case, case.progress())", variables)
    shown = " ".join(capsys.readouterr().out.split())
    assert theirs.brief[2] in shown and "10 of 10 answers are ready" in shown
    assert (variables["case"].data["scores"] == theirs.data["scores"]).all()

    seen = {q.name: q.observe(variables) for q in theirs.questions}
    assert sum(v.points for v in cases.judged(course, WORK, theirs, seen)) == 20
    with pytest.raises(ValueError, match="is a handout"):
        handout = read_course(root.parent / "handout")
        cases.judged(handout, WORK, case_of(handout, WORK, "ab"), seen)
    [record] = releases_in(root / "private", WORK)
    assert claim_in([opening]) == Claim(record.stamp, is_private=True)

    monkeypatch.chdir(root.parent)  # the notebook has been moved out of its folder
    exec(opening, variables)
    assert "outside it" in repr(variables["case"]) and not len(variables["case"].data["scores"])


def test_forms_are_the_same_for_everyone_but_for_the_words_to_choose_from():
    for name in installed().assignments:
        private_cases = cases.PrivateCases(installed(), name, b"secret")
        forms = [json.loads(private_cases.sheet(str(n)))["forms"] for n in range(8)]
        for form in (form for one in forms for form in one):
            options = form.pop("options", [])
            assert options == sorted(options)
        assert all(one == forms[0] for one in forms)


def test_a_form_does_not_tell_which_side_of_1_an_answer_is_or_the_word_to_give():
    def case(number, word):
        return Case([], {}, [Number(name="n", right=number), Choice(name="w", right=word)])

    both = [case(0.8, "up"), case(1.3, "down")]
    assert as_sheet(both[0], others=both) == as_sheet(both[1], others=both)


def test_a_latecomer_is_told_so_and_then_changes_nobody_elses_case(root, monkeypatch):
    release(root, "ab", "cd")
    before = [brief(root, one, monkeypatch) for one in ("ab", "cd")]
    secret, [first] = contents(root / "private")["secret.txt"], releases_in(root / "private", WORK)
    assert "`late` is not on this course's roster" in brief(root, "late", monkeypatch)
    with pytest.raises(cases.NotOnRoster):
        cases.case_for(read_course(root), WORK, "late")
    assert release(root, "late", "ab") == release(root) == 0
    assert [brief(root, one, monkeypatch) for one in ("ab", "cd")] == before
    assert "The brief for `late`" in brief(root, "late", monkeypatch)
    assert contents(root / "private")["secret.txt"] == secret
    [last] = releases_in(root / "private", WORK)
    assert last.stamp == first.stamp and set(last.digests) == {*first.digests, "late"}


def test_a_resit_is_a_new_case_and_the_first_can_still_be_marked(root, monkeypatch):
    release(root, "ab", "cd")
    course, other = read_course(root), brief(root, "cd", monkeypatch)
    first = cases.case_for(course, WORK, "ab")
    with pytest.raises(cases.NotOnRoster):
        cases.case_for(course, WORK, "ab+resit")
    assert release(root, flags=["--resit", WORK, "ab"]) == 0
    second = cases.case_for(course, WORK, "ab+resit")
    assert first.brief[2] in " ".join(brief(root, "ab", monkeypatch).split())
    assert second.brief[2] in " ".join(brief(root, "ab+resit", monkeypatch).split())
    assert brief(root, "cd", monkeypatch) == other
    assert cases.case_for(course, WORK, "ab").brief == first.brief
    copied = {q.name: q.right for q in first.questions}
    old = {q.name: q.observe(copied) for q in second.questions}
    assert sum(v.points for v in cases.judged(course, WORK, second, old)) == 3


def test_a_new_term_draws_new_cases(root, monkeypatch):
    release(root, "ab")
    before = brief(root, "ab", monkeypatch)
    (root / "private").rename(root / "private-last-term")
    release(root, "ab")
    assert brief(root, "ab", monkeypatch) != before


def test_nothing_in_the_handout_tells_who_resits(root, tmp_path):
    release(root, "ab", "cd")
    twin = shutil.copytree(root, tmp_path / "twin" / "course")
    release(root, flags=["--resit", WORK, "ab"])
    release(twin, flags=["--resit", WORK, "cd"])
    assert contents(root.parent / "handout") == contents(twin.parent / "handout")


def test_a_lost_secret_is_never_replaced_and_a_lost_roster_gives_the_same_cases(root, capsys):
    release(root, "ab")
    before, secret = contents(root.parent / "handout"), root / "private" / "secret.txt"
    secret.rename(root / "backup")
    assert release(root, "ab") == 1 and not secret.exists()
    assert "secret.txt is missing" in capsys.readouterr().err
    (root / "backup").rename(secret)
    (root / "private" / "roster.json").unlink()
    assert release(root) == 1 and release(root, "ab") == 0
    assert contents(root.parent / "handout") == before


def test_a_draw_that_changed_is_a_release_of_its_own_and_keeps_the_first_key(root, capsys):
    release(root, "ab")
    facts = read_course(root).keys / WORK / "facts.py"
    facts.write_text(facts.read_text("utf-8").replace("licence=50", "licence=51"), "utf-8")
    with patch("course_tools.publishing.release.stale", return_value=[]):
        assert release(root, "ab", "cd") == 0
    assert "draws other cases than it did" in capsys.readouterr().out
    second, first = releases_in(root / "private", WORK)
    assert first.digests["ab"] != second.digests["ab"] and "cd" not in first.digests
    assert "licence=50" in (first.folder / "keys" / WORK / "facts.py").read_text("utf-8")


def test_a_refusal_names_its_cause_and_writes_nothing(root, capsys):
    def refused(said, *ids, **rest):
        before = contents(root.parent)
        assert release(root, *ids, **rest) == 1
        assert re.search(said, capsys.readouterr().err)
        assert contents(root.parent) | {"roster.csv": 0} == before | {"roster.csv": 0}

    refused("part of the course", out="course/exercises/handout")
    refused("holds a course", out=".")
    refused("rows 2 and 3", "ab", "AB")
    refused("needs private cases", flags=["--resit", WORK, "ab"])
    refused("'zz' has no case", "ab", flags=["--resit", WORK, "zz"])
    release(root)
    (root.parent / "handout" / "keys" / WORK / "brief.py").write_text("# edited")
    refused("brief.py is not as `release` left it", "ab")
    practice = read_course(root).keys / f"{LESSON}.py"
    practice.write_text(practice.read_text("utf-8") + f"from .{WORK} import draw\n", "utf-8")
    refused("A practice key imports", "ab", out="other")
    solution = root / "solutions" / f"{WORK}.ipynb"
    solution.write_text(solution.read_text("utf-8").replace("first week", "second week"), "utf-8")
    refused(f"{WORK}.ipynb would change", out="other")


def test_a_class_large_enough_for_several_processes_gets_the_same_handout(root, monkeypatch):
    release(root, "ab", "cd", "ef")
    monkeypatch.setattr(case_archives, "WORTH_PROCESSES", 1)
    monkeypatch.setattr(case_archives, "BATCH", 2)
    assert release(root, out="again") == 0
    assert contents(root.parent / "again") == contents(root.parent / "handout")
