"""A grade stays as it was given, until the instructor asks for something else."""

import os
import shutil
import threading
from pathlib import Path

import pytest

from course_tools.cli import main
from course_tools.grading.marks import marking
from course_tools.grading.marks.results import UNKNOWN_CASE
from course_tools.grading.store.doubts import PAST_CASE, PUBLIC_CASE
from course_tools.grading.store.grades import REFUSED
from course_tools.publishing import release
from tests.course_tools.grading.handing_in import (
    answers,
    code,
    contents,
    edit,
    grade,
    in_this_process,
    text_of,
    write,
    zipped,
)
from tests.course_tools.grading.small_course import from_handout, small_course, table, write_key

OUT, COURSE, HANDOUT = Path("out"), Path("course"), Path("handout")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch, no_kernel):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(release, "stale", lambda _: [])
    small_course(COURSE)


def hand_out(*ids, flags=()):
    write(Path("roster.csv"), "\n".join(["id", *ids]).encode())
    roster = ["--roster", "roster.csv"] if ids else []
    assert main(["release", str(COURSE), "--out", str(HANDOUT), *roster, *flags]) == 0


def work(student_id, right=4, name="first", remark=""):
    return from_handout(HANDOUT, name, student_id, right, remark)


def run(files, *flags):
    assert grade(zipped(Path("in.zip"), files), OUT, "--course", COURSE, *flags) == 0
    rows = table(OUT / "grades.csv")
    return {f"{r['student']} {r['assignment']}": r["points"] or r["status"] for r in rows}


def without_stamp(notebook):
    notebook["cells"][1] = code(notebook["cells"][1]["source"][-1])
    return notebook


@pytest.mark.parametrize("shape", ["{0}_41{1}_9{2}_hw{2}.ipynb", "{0}/hw{2}.ipynb"])
def test_an_earlier_assignment_that_comes_with_a_later_one_changes_nothing(shape, capsys):
    hand_out("a", "b")
    first = {shape.format(x, n, f"0{n}"): work(x, 2) for n, x in enumerate("ab")}
    before = run(first)
    second = {shape.format(x, n, f"1{n}"): work(x, name="second") for n, x in enumerate("ab")}
    second[shape.format("a", 0, "20")] = work("a", 4)
    second[shape.format("b", 1, "21")] = work("b", 1)
    for _ in range(2):
        capsys.readouterr()
        after = run(second)
        assert before.items() < after.items() and len(after) == 4
        assert capsys.readouterr().out.count("was set aside") == 2
    assert sorted(run(second, "--assignment", "first").values()) == ["1", "4", "4", "4"]


def test_a_download_gives_no_first_grade_for_another_notebook():
    hand_out("a", "b", "c")
    files = {f"{x}_41{n}_90{n}_hw.ipynb": work(x, name="second") for n, x in enumerate("abc")}
    assert list(run(files | {"a_410_910_more.ipynb": work("a")})) == [
        *("a_410 second", "b_411 second", "c_412 second")
    ]


def test_an_older_download_does_not_undo_a_later_upload():
    hand_out("a")
    run({"a_411_950_hw.ipynb": work("a", 3)})
    assert run({"a_411_901_hw.ipynb": work("a", 1)}) == {"a_411 first": "3"}


def test_a_correction_is_not_undone_when_only_the_released_key_draws_the_case():
    hand_out("a")
    files = {"a.ipynb": work("a")}
    write_key(COURSE, "first", weight=3)
    run(files)
    write_key(COURSE, "first", draw=1, weight=3)
    assert run(files) == {"a first": "6"}


def refused(files, *flags):
    before = contents(OUT)
    status = grade(zipped(Path("in.zip"), files), OUT, "--course", COURSE, *flags)
    return status == 1 and contents(OUT) == before


def test_a_download_stays_for_the_notebook_that_it_was_graded_as():
    hand_out("a", "b")
    first = {"a_411_901_hw.ipynb": work("a"), "b_412_902_hw.ipynb": work("b")}
    run(first)
    second = {f"{x}_41{n}_91{n}_hw.ipynb": work(x, 1, "second") for n, x in enumerate("ab", 1)}
    second |= {name.replace("_90", "_92"): notebook for name, notebook in first.items()}
    run(second)
    got = run(second | {"b_412_950_hw-1.ipynb": work("b", 3, "second")})
    assert list(got.values()) == ["4", "1", "4", "3"]
    assert refused(
        {"a_411_960_hw.ipynb": work("a", 2), "a_411_961_x.ipynb": work("a", 2, "second")}
    )
    assert refused({"a_411_970_hw.pdf": b"%PDF"})


def test_the_wrong_notebook_alone_takes_no_other_column_and_lifts_no_penalty():
    hand_out("a")
    write(Path("book.csv"), b"Student,ID,SIS Login ID,First (7),Second (8)\nA,411,a,,\n")
    run({"a_LATE_411_901_hw.ipynb": work("a", 2)}, "--gradebook", "book.csv")
    before = run({"a_411_902_hw.ipynb": work("a", 1, "second")}, "--gradebook", "book.csv")
    wrong = {"a_411_903_hw.ipynb": work("a")}
    assert refused(wrong, "--column", "Second") and run(wrong) == before


def test_the_wrong_notebook_alone_takes_no_other_worksheet():
    hand_out("a")
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant {},A,Submitted,,4\n"
    for number, check in [(71, run), (85, refused)]:
        write(Path("book.csv"), sheet.format(number).encode())
        files = {f"A_{number}_assignsubmission_file/hw.ipynb": work("a")}
        assert check(files, "--gradebook", "book.csv")


def test_a_worksheet_that_comes_later_settles_who_was_late(capsys):
    hand_out("a")
    run({"A_71_assignsubmission_file/hw.ipynb": work("a")})
    sheet = (
        "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 71,A,Sent - 2 days late,,4"
    )
    write(Path("book.csv"), sheet.encode())
    assert main(["grade", "--out", "out", "--course", "course", "--gradebook", "book.csv"]) == 0
    assert "from 4 of 4 to 2 of 4 (it is late)" in capsys.readouterr().out


def test_someone_who_takes_the_course_again_has_only_the_new_case():
    hand_out("a", "b")
    old, moved = work("a"), work("b")
    shutil.move(COURSE / "private", COURSE / "private-2030")
    hand_out("a", "b", "c")
    moved["cells"][2:] = work("b")["cells"][2:]
    got = run({"a.ipynb": old, "b.ipynb": moved, "c.ipynb": work("c")})
    assert list(got.values()) == [PAST_CASE, "4", "4"]


def test_a_refusal_is_not_undone_by_an_older_download():
    hand_out("a")
    older = {"a_411_901_hw.ipynb": work("a", 1)}
    run(older)
    run({"a_411_950_hw.ipynb": work("a")})
    with (OUT / "marks.csv").open("a") as marks:
        marks.write("a,first,accept work,,,no,\n")
    assert run(older) == run(older) == {"a_411 first": REFUSED}


def test_an_emailed_resit_replaces_an_upload():
    hand_out("a")
    run({"a_411_901_hw.ipynb": work("a", 1)})
    hand_out(flags=["--resit", "first", "a"])
    assert run({"a+resit.ipynb": work("a+resit", 3)}) == {"a_411 first": "3"}


def test_a_weak_answer_with_no_stamp_is_marked_where_there_is_one_handout():
    hand_out("a", "b")
    got = run({"a.ipynb": work("a"), "b.ipynb": without_stamp(work("b", 1))})
    assert list(got.values()) == ["4", "1"]


def test_two_people_of_one_name_stay_two_across_notebooks():
    hand_out("kim-1", "kim-2")
    run({"Kim.ipynb": work("kim-1")})
    assert list(run({"Kim.ipynb": work("kim-2", name="second")})) == ["Kim first", "Kim (2) second"]


def test_public_homework_survives_a_roster_and_so_does_its_straggler():
    hand_out()
    homework, straggler = {f"{x}.ipynb": work(x) for x in "ab"}, work("c")
    run(homework)
    hand_out("a", "b", "c")
    run({"a.ipynb": work("a", name="second")})
    run({"c.ipynb": straggler})
    assert set(run(homework, "--regrade").values()) == {"4"}


def test_a_public_case_is_held_where_the_class_has_private_ones():
    hand_out()
    public = work("c")
    hand_out("a", "b", "c")
    got = run({"a.ipynb": work("a"), "b.ipynb": work("b"), "c.ipynb": public})
    assert list(got.values()) == ["4", "4", PUBLIC_CASE]


@pytest.mark.parametrize("is_kept", [True, False])
@pytest.mark.parametrize("spoil", [lambda notebook: notebook, without_stamp])
def test_a_straggler_from_last_term_meets_their_own_case_or_none(is_kept, spoil):
    hand_out("a", "b")
    run({"a.ipynb": work("a")})
    straggler = spoil(work("b", 3))
    shutil.move(COURSE / "private", COURSE / "private-2030" if is_kept else "elsewhere")
    hand_out("b", "c")
    assert run({"b.ipynb": straggler}) == {
        "a first": "4",
        "b first": "3" if is_kept else UNKNOWN_CASE,
    }


def test_each_handout_of_an_edited_draw_is_marked_against_its_own_cases():
    hand_out("a", "b", "d")
    files = {"a.ipynb": work("a"), "b.ipynb": work("b", 1)}
    moved = work("d")
    write_key(COURSE, "first", draw=1)
    hand_out("a", "b", "c", "d")
    moved["cells"][2:] = work("d")["cells"][2:]  # an old notebook, in the new handout's folder
    files |= {"c.ipynb": work("c", 3), "d.ipynb": moved}
    assert list(run(files).values()) == ["4", "1", "3", "4"]


def test_a_public_draw_that_was_edited_marks_nobody_against_it():
    hand_out()
    first, late = {"a.ipynb": without_stamp(work("a"))}, {"b.ipynb": work("b")}
    run(first)
    write_key(COURSE, "first", draw=1)
    assert run(first | late) == {"a first": "4", "b first": UNKNOWN_CASE}


def test_a_corrected_key_reaches_only_the_work_that_is_given_and_is_listed(capsys):
    hand_out("a", "b")
    run({"a.ipynb": work("a"), "b.ipynb": work("b")})
    write_key(COURSE, "first", weight=3)
    assert run({"a.ipynb": work("a")}) == {"a first": "6", "b first": "4"}
    said = capsys.readouterr().out
    assert "a, first: from 4 of 4 to 6 of 6 (the key has changed)" in said
    assert "the key has changed since b had their marks" in said
    run({"a.ipynb": work("a", name="second")})
    assert "a First 4 of 4 6 of 6 the key has changed" in text_of(OUT / "class.html")


def test_new_rules_reach_only_the_work_that_is_given(capsys):
    hand_out("a", "b")
    a, b = {"a_LATE_411_901_hw.ipynb": work("a")}, {"b_LATE_412_902_hw.ipynb": work("b")}
    run(a | b)
    edit(COURSE / "course.toml", "late_penalty = 0.5", "late_penalty = 0.25")
    assert list(run(a).values()) == ["3", "2"]
    said = capsys.readouterr().out
    assert "(the rules in course.toml)" in said and "1 of 2 keep the rules" in said


def test_limits_are_remembered_for_their_notebook(monkeypatch):
    seen = []

    def watched(task, limits, _):
        seen.append(limits.megabytes)
        return in_this_process(task)

    monkeypatch.setattr(marking, "run_notebook", watched)
    hand_out("a", "b")
    run({"a.ipynb": work("a")}, "--memory", 4000)
    run({"a.ipynb": work("a", name="second")})
    run({"a.ipynb": work("a"), "b.ipynb": work("b")})
    assert seen == [4000, 2000, 4000]
    run({"a.ipynb": work("a")}, "--memory", 500)
    run({"a.ipynb": work("a")}, "--regrade")
    assert seen[3:] == [500, 500]


def test_the_same_bytes_are_no_new_attempt(monkeypatch):
    hand_out("a", "b")
    write(path := Path("in/a.ipynb"), work("a"))
    write(Path("in/b_LATE_412_902_hw.ipynb"), work("b"))
    assert grade("in", OUT, "--course", COURSE) == 0
    monkeypatch.setattr(marking, "run_notebook", None)
    before = contents(OUT)
    os.utime(path, (2e9, 2e9))
    assert grade("in", OUT, "--course", COURSE) == 0 and contents(OUT) == before
    assert run({"b_412_950_hw.ipynb": work("b")})["b_412 first"] == "2"
    assert run({"b_412_902_hw.ipynb": work("b")})["b_412 first"] == "4"  # after an extension
    assert run({"b_LATE_412_951_hw.ipynb": work("b")})["b_412 first"] == "4"


@pytest.mark.parametrize(
    "spoiled", [lambda: b"%PDF", lambda: work("b"), lambda: answers("01_ten_scores")]
)
def test_work_with_no_grade_replaces_a_grade_only_on_request(spoiled):
    hand_out("a", "b")
    run({"a.ipynb": work("a")})
    assert run({"a.ipynb": spoiled()}) == {"a first": "4"}
    assert "4" not in run({"a.ipynb": spoiled()}, "--replace").values()


def test_a_first_sitting_corrected_from_its_feedback_is_no_resit():
    hand_out("a")
    run({"a.ipynb": work("a", 1)})
    hand_out(flags=["--resit", "first", "a"])
    assert run({"a.ipynb": work("a", 4)}) == {"a first": "1"}
    assert run({"a.ipynb": work("a+resit", 3)}) == {"a first": "3"}


@pytest.mark.parametrize("name", ["kim.ipynb", "first.ipynb", "late/first.ipynb"])
def test_two_ids_under_one_name_are_two_people(name):
    hand_out("kim-1", "kim-2")
    run({name: work("kim-1", 1)})
    run({name: work("kim-2", 2)})
    assert list(run({name: work("kim-1", 3)}).values()) == ["3", "2"]


def test_a_new_name_in_canvas_is_the_same_student():
    hand_out("a")
    write(Path("book.csv"), b"Student,ID,SIS Login ID,First (7)\nA,411,a,\n")
    run({"before_411_901_hw.ipynb": work("a", 1)}, "--gradebook", "book.csv")
    assert run({"after_411_902_hw.ipynb": work("a", 3)}) == {"before_411 first": "3"}


def test_a_grade_outlives_its_place_in_the_course():
    hand_out("a")
    run({"a.ipynb": work("a")})
    second = {"a.ipynb": work("a", name="second")}
    edit(COURSE / "course.toml", '[assignments.first]\nafter = "one"\nlate_penalty = 0.5\n', "")
    assert run(second) == {"a first": "4", "a second": "4"}


def test_a_second_run_at_once_is_refused(monkeypatch, capsys):
    hand_out("a", "b")
    write(Path("b.ipynb"), work("b"))
    statuses = []

    def other_run():
        statuses.append(grade("b.ipynb", OUT, "--course", COURSE))

    def meanwhile(task, *_):
        thread = threading.Thread(target=other_run)
        thread.start()
        thread.join()
        return in_this_process(task)

    with monkeypatch.context() as patch:
        patch.setattr(marking, "run_notebook", meanwhile)
        run({"a.ipynb": work("a")})
    assert statuses == [1] and "Another `grade` is at work" in capsys.readouterr().err
    assert run({"b.ipynb": work("b")}) == {"a first": "4", "b first": "4"}


@pytest.mark.parametrize("name", ["marks.csv", ".class.json"])
def test_a_missing_store_is_refused_and_one_from_a_backup_is_taken(name, capsys):
    hand_out("a", "b")
    run({"a.ipynb": work("a", 1)})
    with (OUT / "marks.csv").open("a") as marks:
        marks.write("a,first,total points,,,3,\n")
    run({"a.ipynb": work("a", 1)})
    backup = (OUT / name).read_bytes()
    run({"b.ipynb": work("b")})
    (OUT / name).unlink()
    before = contents(OUT)
    assert grade("in.zip", OUT, "--course", COURSE) == 1 and contents(OUT) == before
    assert "missing" in capsys.readouterr().err
    write(OUT / name, backup)
    assert run({"b.ipynb": work("b")}) == {"a first": "3", "b first": "4"}
