import csv
from typing import NamedTuple

import pytest

from course_tools.classroom.download_names import Student
from course_tools.classroom.gradebook import read_gradebook
from course_tools.grading.marks.results import Result
from course_tools.grading.reports.returning import Return
from course_tools.grading.store.decisions import TOTAL, Decisions
from course_tools.grading.store.grades import Grade
from course_tools.grading.store.ledger import KeptGradebook
from course_tools.grading.submissions.attempts import Submission
from course_tools.grading.submissions.handed_in import File

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Assignment 1: prices (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Étudiante, Première",412,00017,student-017,"Section ""A""\",4.00,{},80.00
"Student, B",413,00018,student-018,A,,EX,
"Student, C",414,00019,student-019,A,3.00,{},60.00
"Student, D",415,00020,student-020,A,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)",\
"Feedback comments"
"Participant 5531","Student A",student-017@example.org,Submitted,{},100.00,-,"Two
lines, kept"
"Participant 5532","Student B",student-018@example.org,"No submission",,100.00,-,
"""
GERMAN = """\
ID;"Vollständiger Name";Status;Bewertung;Bestwertung;"Zuletzt geändert (Bewertung)"
Teilnehmer/in5531;"Person Ä";"Zur Bewertung abgegeben";{};10,00;-
"""


def canvas(number):
    name = {412: "étudiantepremière", 413: "studentb", 414: "studentc"}.get(number, "studentd")
    return Student(f"{name}_{number}", "Canvas", str(number))


class Filled(NamedTuple):
    cells: dict  # by the person's number
    notes: list
    text: str


def graded(student, score):
    """Out of 20. Text for `score` is the status of work with no points."""
    submission = Submission(student, File("", ()))
    if isinstance(score, str):
        return Grade(submission, Result("", score))
    return Grade(submission, Result("", possible=20), decisions=Decisions({TOTAL: score}))


def fill(tmp_path, content, points, column=None, assignment="assignment_1"):
    path = tmp_path / "book.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    book = read_gradebook(path)
    at = book.column_for(assignment, column)
    grades = [graded(student, score) for student, score in points.items()]
    offer = Return(book, at, KeptGradebook(""), grades, [one.name for one in points], True)
    cells = {entry.person.number: entry.cell for entry in offer.sent}
    return Filled(cells, list(dict.fromkeys(offer.notes)), offer.content.decode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
def test_only_who_they_are_and_this_grade_go_back(tmp_path, encoding, newline, separator):
    text = "Autumn term\n\n" + CANVAS.format("", "")
    saved = text.replace(",", separator).replace("\n", newline).encode(encoding)
    upload = fill(tmp_path, saved, {canvas(412): 17, canvas(413): 20, canvas(414): 0}).text
    rows = list(csv.reader(upload.splitlines(), delimiter=";" if separator == ";" else ","))
    assert [row[1:] for row in rows] == [
        ["ID", "SIS User ID", "SIS Login ID", "Section", "Assignment 1: prices (77)"],
        ["", "", "", "", "20.00"],
        ["412", "00017", "student-017", 'Section "A"', "17"],
        ["414", "00019", "student-019", "A", "0"],
    ]
    assert [row[0][:9] for row in rows] == [
        "Student",
        "Points Po",
        "Étudiante",
        f"Student{separator} ",
    ]


def test_whoever_is_not_filled_in_is_listed(tmp_path):
    points = {canvas(412): 20, canvas(413): 5, canvas(414): "a PDF", canvas(999): 3}
    points[Student("Student D_415", "Moodle", "415")] = 9  # the same number in another system
    cells, notes, _ = fill(tmp_path, CANVAS.format("12.00", "7.00"), points, "Assignment 1: prices")
    assert cells == {"412": "20"}
    assert notes == [
        "studentb_413: excused, and left so",
        "studentc_414: not filled in (a PDF)",
        "studentd_999: matches no rows of the gradebook",
        "Student D_415: matches no rows of the gradebook",
        "Student, D (415): no submission",
        "étudiantepremière_412: 20 replaces 12.00",
    ]


def test_files_named_by_login_match_and_two_for_one_row_do_not(tmp_path):
    points = {Student("Student-017"): 11, Student("00019"): 12, canvas(414): 13}
    cells, notes, _ = fill(tmp_path, CANVAS.format("", ""), points)
    assert cells == {"412": "11"}
    assert "00019: not filled in, as another submission has its row" in " ".join(notes)


@pytest.mark.parametrize(
    ("sheet", "name", "grade"), [(MOODLE, "Student A", "85"), (GERMAN, "Person Ä", "8,5")]
)
def test_moodle_in_any_language_is_scaled_to_its_maximum(tmp_path, sheet, name, grade):
    cells, notes, _ = fill(
        tmp_path, sheet.format(""), {Student(f"{name}_5531", "Moodle", "5531"): 17}
    )
    assert cells == {"5531": grade}
    assert notes[0].startswith("Points out of 20 are scaled to 10")


def test_a_column_is_never_guessed(tmp_path):
    book, points = CANVAS.format("", ""), {canvas(415): 10}
    with pytest.raises(
        ValueError, match=r"--column.*'Quiz \(70\)', 'Assignment 1: prices \(77\)'\."
    ):
        fill(tmp_path, book, points, assignment="assignment_2")
    assert fill(tmp_path, book, points, column="quiz").cells == {"415": "2.5"}


def test_a_lone_column_serves_unless_it_is_for_something_else(tmp_path):
    book = "Student,ID,Section,{}\nA,412,S,"
    assert fill(tmp_path, book.format("Week 5"), {canvas(412): 10}).cells == {"412": "10"}
    with pytest.raises(ValueError, match="Cannot tell which column"):
        fill(tmp_path, book.format("Assignment 12 (7)"), {canvas(412): 10})
    for title in ("Midterm", "Assignment 1: peer review", "Quiz on assignment 1"):
        with pytest.raises(ValueError, match="Cannot tell which column"):
            fill(tmp_path, book.format(title) + "71\nB,413,S,\nC,414,S,", {canvas(412): 10})


@pytest.mark.parametrize(
    "book",
    [
        "Week 5,ID,Section,Student\n{},412.0,S,A\n",
        "Grade,Last modified (grade),Identifier\n{},-,Participant 412\n",
        "ID,氏名,評点,最大評点,最終更新日時（評点）\n参加者412,A,{},20.00,-\n",
    ],
)
def test_columns_moved_dropped_or_translated(tmp_path, book):
    points = {canvas(412): 10, Student("A_412", "Moodle", "412"): 10}
    assert fill(tmp_path, book.format(""), points).text.splitlines() == book.format(10).splitlines()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "neither a Canvas"),
        (b"PK\x03\x04\x00\xff\x00\x00" * 50, "Save it as CSV"),
        ("student,assignment,points\nstudent-017,assignment_1,3\n", "neither a Canvas"),
        (MOODLE.format("").replace("100.00", '"Poor,Good"'), "graded in points"),
        ("Student,ID,Section,Week 5\nA,412", "row of A is cut short"),
    ],
)
def test_a_bad_gradebook_is_named(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        fill(tmp_path, content, {})


def moodle(name, number):
    return Student(f"{name}_{number}", "Moodle", str(number))


@pytest.mark.parametrize(
    ("most", "grade"), [("20.000", "8.5"), ('"20,000"', "8,5"), ("20", "8.5"), ("1000.0", "425")]
)
def test_a_maximum_in_moodle_has_no_thousands(tmp_path, most, grade):
    sheet = MOODLE.replace("100.00", most)
    cells, *_ = fill(tmp_path, sheet.format(""), {moodle("Student A", 5531): 8.5})
    assert cells == {"5531": grade}


@pytest.mark.parametrize(
    "participant", ["Deelnemer", "参加者", "المشاركين", "Συμμετέχων_", "شریک\u200f-"]
)
@pytest.mark.parametrize(
    "extras", [[], ["a@example.org"], ["20260017", "Physics", "a@example.org"]]
)
def test_a_worksheet_is_read_without_knowing_any_of_its_words(tmp_path, participant, extras):
    rows = [
        [
            f"{participant}5531",
            "Ä One",
            *extras,
            "ζ",
            "{}",
            "20.00",
            "ναι",
            "1/2/30 17:05",
            "-",
            "",
        ],
        [
            f"{participant}5532",
            "Ö Two",
            *extras,
            "ζ - 2日 3時間 λ - β",
            "4.00",
            "20.00",
            "ναι",
            "-",
            "-",
            "",
        ],
        [
            f"{participant}5533",
            "Ü Six",
            *extras,
            "ζ - ε 3 μ 2030",
            "",
            "20.00",
            "ναι",
            "-",
            "-",
            "",
        ],
        [f"{participant}5534", "É Ten", *extras, "δ", "", "20.00", "ναι", "-", "-", ""],
    ]
    sheet = "\n".join(map(",".join, [list("абвгдежзиклм"[: len(rows[0])]), *rows]))
    work = {moodle(row[1], 5531 + n): "a PDF" for n, row in enumerate(rows)}
    _, notes, text = fill(tmp_path, sheet.format(""), work | {moodle("Ä One", 5531): 17})
    assert text.splitlines()[1].split(",") == [*rows[0][:-6], "17", "20.00", "1/2/30 17:05", "-"]
    book = read_gradebook(tmp_path / "book.csv")
    assert [book.is_late(person) for person in book.people] == [False, True, False, False]
    assert [note for note in notes if "draft" in note] == [
        "É Ten_5534: Moodle's status is 'δ'. The file was graded even if it is a draft"
    ]


GROUPS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 12,Student A,No submission,Team Blue,,20.00,-
Participant 13,Student B,Submitted for grading,Team Red,{0},20.00,-
Participant 14,Student C,Submitted for grading,Team Red,{0},20.00,-
"""


def test_a_moodle_group_is_its_members_and_never_the_participant_with_its_number(tmp_path):
    cells, notes, _ = fill(tmp_path, GROUPS.format(""), {moodle("Team Red", 12): 9})
    assert cells == {"13": "9", "14": "9"}
    assert "Team Red_12: a group, so the grade goes to Student B, Student C" in notes
    cells, notes, _ = fill(tmp_path, GROUPS.format(""), {moodle("Team Green", 12): 9})
    assert not cells and "may be a group" in notes[0]


def test_moodle_with_names_hidden(tmp_path):
    sheet = "Identifier,Status,Grade,Maximum Grade\nParticipant 7,Draft (not submitted),{},20.00\n"
    cells, notes, _ = fill(tmp_path, sheet.format(""), {moodle("Participant", 7): 9})
    assert cells == {"7": "9"} and "'Draft (not submitted)'" in notes[0]


SPLIT = f"""\
LastName,FirstName,ID,SIS Login ID,Section,Week 5 (77),Current Score
    Points Possible,,,,,"1,000.00",(nur Lesen)
Student,B,413,b,A,{{}},
Student,C,414,c,A,N/A,
Student,D,415,d,A,{{}},
Testperson,,999,{"5e" * 20},A,,
"""


def test_canvas_with_split_names_a_group_hidden_names_and_its_test_student(tmp_path):
    work = {canvas(413): 10, canvas(414): 10, Student("teamred_415", "Canvas", "415"): 5}
    work[Student("anon_x7Kp2", "Canvas", "x7Kp2")] = 3
    cells, notes, _ = fill(tmp_path, SPLIT.format("", ""), work)
    assert cells == {"413": "500", "415": "250"}
    reasons = ["scaled to 1000", "has N/A", "Student, D alone. If this is a group's", "anonymous"]
    assert all(reason in note for reason, note in zip(reasons, notes, strict=True))


def test_a_file_that_mends_an_unreadable_one_takes_its_row(tmp_path):
    cells, *_ = fill(tmp_path, CANVAS.format("", ""), {canvas(412): "a PDF", Student("00017"): 11})
    assert cells == {"412": "11"}
