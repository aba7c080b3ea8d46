"""What the instructor types into marks.csv counts, and is never lost."""

import csv
import io
from pathlib import Path

import pytest

from course_tools.classroom.roster import Enrolled, Roster
from tests.course_tools.grading.handing_in import (
    assignment,
    contents,
    grade,
    grades,
    points,
    text_of,
    uploaded,
    write,
    zipped,
)

OUT, MARKS = Path("out"), Path("out/marks.csv")
COLUMNS = ["student", "assignment", "question", "allowed", "version", "mark", "comment"]
BOOK = "Student,ID,SIS Login ID,Assignment 1 (77)\nA,411,a,{}\nB,412,b,{}\n"


def rows():
    return list(csv.DictReader(io.StringIO(MARKS.read_text(encoding="utf-8-sig"))))


def save(typed, encoding="utf-8", separator=","):
    with MARKS.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, delimiter=separator)
        writer.writeheader()
        writer.writerows(typed)


def row(student, question, mark="", comment=""):
    return {"student": student, "question": question, "mark": mark, "comment": comment}


@pytest.fixture
def again(term):
    """Grades a class of two, the second of them late. Call it to grade again, with more files."""
    course = term("written_points = 4", "late_penalty = 0.1", "due = 2030-01-31")
    write(Path("book.csv"), BOOK.format("", "").encode())

    def run(**files):
        for name, changes in files.items():
            write(Path("in", f"{name}.ipynb"), assignment(course, name.split("_")[0], **changes))
        return grade("in", OUT, "--course", course.root, "--gradebook", "book.csv")

    assert run(a_411_901_hw={}, b_LATE_412_902_hw={}) == 0
    return run


def test_an_unmarked_written_answer_is_not_a_zero(again):
    assert [(r["points"], r["possible"], r["status"], r["late"]) for r in grades(OUT).values()] == [
        ("", "24", "written answer not marked yet", "no"),
        ("", "24", "written answer not marked yet", "yes"),
    ]
    assert uploaded(OUT) == {}
    assert not (OUT / "feedback.zip").exists()
    assert text_of(OUT / "written.html").count("not marked yet Use the cheapest.") == 2
    assert [(r["student"], r["question"], r["allowed"]) for r in rows()] == [
        ("a_411", "written answer", "0 to 4"),
        ("b_412", "written answer", "0 to 4"),
        ("b_412", "is late", "yes or no"),
    ]


@pytest.mark.parametrize(
    ("encoding", "separator", "half"),
    [
        ("utf-8-sig", ",", "2.5"),
        ("utf-8-sig", ";", "2,5"),
        ("utf-16", "\t", "2,50"),
        ("utf-8", ",", "2,5"),
    ],
)
def test_marks_comments_overrides_and_the_penalty(again, encoding, separator, half):
    a, b, late = rows()
    comment = "Très bien, but <b>say</b> why: £5."
    typed = [b | {"mark": "3"}, a | {"mark": half, "comment": comment}, late, b | {"mark": "3"}]
    save([*typed, row("a", "total_bill", "1", "Nearly.")], encoding, separator)
    assert again() == 0
    assert (OUT / "gradebook.csv").read_text() == BOOK.format(20.5, 18)
    a, b = grades(OUT).values()
    assert (a["total_bill"], a["written"], a["penalty"], b["penalty"]) == ("1", "2.5", "0", "2")
    said = text_of(OUT / "feedback" / "a_411.html")
    assert comment in said and "changed this mark from 0 to 1" in said and "Nearly." in said
    assert "You earned 20. Late work loses 10%" in text_of(OUT / "feedback" / "b_412.html")

    before = MARKS.read_bytes()
    assert again(c_413_903_hw={}) == 0
    assert MARKS.read_bytes().startswith(before)
    assert f"c_413{separator}assignment_1" in MARKS.read_text(encoding=encoding)
    assert points(OUT) == {"a_411": "20.5", "b_412": "18", "c_413": ""}


def test_lateness_can_be_waived_or_added(again):
    a, b, late = rows()
    save(
        [
            a | {"mark": "3"},
            b | {"mark": "3"},
            late | {"mark": "No"},
            row("a_411", "is late", "yes"),
        ]
    )
    assert again() == 0
    assert [(r["points"], r["late"]) for r in grades(OUT).values()] == [("18", "yes"), ("20", "no")]


def test_a_mark_for_one_copy_is_not_given_to_the_next(again, capsys):
    a, b, _ = rows()
    save([a | {"mark": "4"}, b | {"mark": "3"}, row("b_412", "total_bill", "3")])
    new = {"a_411_950_hw": {"written_answer": "Toss a coin."}, "b_412_951_hw": {"bill_today": 1}}
    for _ in range(2):
        assert again(**new) == 0
        # The second has the same written answer as before, so that mark holds.
        assert points(OUT) == {"a_411": "", "b_412": "18"}
        assert capsys.readouterr().out.count("again after it was marked") == 2
    assert [r["mark"] for r in rows()] == ["4", "3", "3", "", ""]
    save([r | {"mark": r["mark"] or "1"} for r in rows()])
    assert again() == 0 and points(OUT) == {"a_411": "18", "b_412": "19"}
    assert "again after" not in capsys.readouterr().out


def test_a_row_copied_from_another_student_is_for_the_one_that_it_names(again):
    a, *_ = rows()
    save([a | {"mark": "4"}, a | {"student": "b_412", "mark": "3"}])
    assert again() == 0 and points(OUT) == {"a_411": "21", "b_412": "18"}


def test_a_student_can_be_named_by_their_id_on_the_roster(term):
    course = term(roster=Roster([Enrolled("k-17", "Kim", "Canvas", "411")]))
    write(Path("in/kim_411_901_hw.ipynb"), assignment(course, "k-17"))
    assert grade("in", OUT, "--course", course.root) == 0
    save([row("K-17", "total points", "5")])
    assert grade("in", OUT, "--course", course.root) == 0 and points(OUT) == {"kim_411": "5"}


def test_names_as_a_spreadsheet_leaves_them(again):
    mangled = {"00123": "123", "123456789012": "1.23457E+11", "123456789013": "1.23457E+11"}
    mangled |= {"李四": "??", "王五": "??", "mar01": "'mar01"}
    assert again(**{name: {} for name in mangled}) == 0
    typed = [r for r in rows() if r["student"].removeprefix("'") in mangled]
    assert [r["student"][0] for r in typed] == [*"''''", "李", "王"]
    wanted = {}
    for n, one in enumerate(typed):
        name = one["student"].removeprefix("'")
        one |= {"student": mangled[name], "mark": n / 2}
        wanted[name] = f"{17 + n / 2:g}"
    save(typed, "cp1252")
    assert again() == 0 and wanted.items() <= points(OUT).items()


def test_a_file_that_cannot_be_run_can_be_given_a_total(again):
    write(Path("in/c_413_903_hw.pdf"), b"%PDF")
    assert again() == 0
    save([r | {"mark": "12"} for r in rows() if r["question"] == "total points"])
    assert again() == 0
    assert [grades(OUT)["c_413"][name] for name in ("points", "possible", "status")] == [
        "12",
        "24",
        "ok",
    ]


def test_a_slip_is_named_and_changes_nothing(again, capsys):
    header = ",".join(COLUMNS)
    version = rows()[0]["version"]
    for lines, message in [
        ("a_411,,written answer,,,5,", "row 2: the mark is 5, but written answer is out of 4"),
        ("a_411,,bill_today,,,-1,", "the mark is -1"),
        ("a_411,,written answer,,,03-May,", "'03-May' is not a number"),
        ("a_411,,written answer,,,2,5", "a comma seems to have split a cell"),
        ("a_411,,written answer,,,2,Good, but short", "a comma seems to have split a cell"),
        ("a_411,,written answer,,,2,\na_411,,written answer,,,3,", "rows 2 and 3"),
        ("a_141,,written answer,,,2,", "no student is called 'a_141'"),
        (f"b_421,,written answer,,{version},2,", "no student is called 'b_421'"),
        ("a_411,assignment_2,written answer,,,2,", "only assignment_1"),
        ("a_411,,bill,,,2,", "'bill' is not a question"),
        ("a_411,,,,,2,", "a mark but no question"),
        ("a_411,,is late,,,maybe,", "yes or no"),
        ("a_411,,written answer,,3,,", "'3' is not a version"),
    ]:
        MARKS.write_text(f"{header}\n{lines}\n")
        before = contents(OUT)
        assert again() == 1 and message in capsys.readouterr().err and contents(OUT) == before
    MARKS.write_text("name,score\nA,3\n")
    assert again() == 1 and "needs one column each" in capsys.readouterr().err


def test_the_marks_are_not_dropped_by_forgetting_the_course(again, capsys):
    assert grade("in", OUT) == 1 and "was graded with --course" in capsys.readouterr().err


def test_without_a_course_there_are_no_more_columns(term):
    files = {"a_LATE_411_901_hw.ipynb": (notebook := assignment(term(), "a"))}
    assert grade(zipped(Path("in.zip"), files), OUT) == 0
    columns = list(grades(OUT)["a_411"])
    assert columns[:5] == ["student", "assignment", "points", "possible", "status"]
    assert len(columns) == 15 and columns[5] in notebook["cells"][0]["source"]
    assert points(OUT) == {"a_411": "17"} and not MARKS.exists()


def test_marks_that_were_saved_as_a_workbook_are_pointed_out(again, capsys):
    write(OUT / "marks.xlsx", b"PK")
    assert again() == 0 and "marks.xlsx is not read" in capsys.readouterr().out


def test_a_comment_is_kept_though_an_earlier_one_holds_its_words(again):
    first, second = "Not right for the old price.", "right"
    comments = [row("a", "total_bill", comment=text) for text in (first, second, first)]
    save([*rows(), *comments, row("a", "written answer", "3")])
    assert again() == 0
    said = text_of(OUT / "feedback" / "a_411.html")
    assert f"{first} {second}" in said and said.count(first) == 1
