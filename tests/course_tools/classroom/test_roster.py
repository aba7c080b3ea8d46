"""Rosters as people save them."""

import pytest

from course_tools.classroom.roster import Enrolled, Roster, read_roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Assignment 1 (77)
    Points Possible,,,,,20.00
"A, Student",412,20260017,StudentA,One,
"B, Student",413,20260018,,One,
"C, Student",414,,,One,
"Student, Test",999,,,One,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 5531,Student A,a@example.org,No submission,,20.00,-
"""


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return saved_and_read


def test_a_student_types_their_login_or_else_the_next_best_thing(read):
    first, *_ = people = read(CANVAS)
    assert [one.id for one in people] == ["studenta", "20260018", "414"]
    assert (first.name, first.number, first.school_id) == ("A, Student", "412", "20260017")
    [moodle] = read(MOODLE)
    assert (moodle.id, moodle.number, moodle.name) == ("a@example.org", "5531", "Student A")


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("id\nélève 1\n20260017\n", "utf-8"),
        ("Class list\r\n\r\nName;ID \r\nA;Élève 1\r\n;\r\nB;20260017.0\r\n", "utf-8-sig"),
        ("name\tid\nA\télève1\nname\tid\nB\t20260017\n", "utf-16"),
    ],
)
def test_a_plain_list_however_it_was_saved(read, text, encoding):
    assert [one.id for one in read(text, encoding)] == ["élève1", "20260017"]


@pytest.mark.parametrize(
    "text, said",
    [
        ("id\nab\ncd\nA B\n", "'ab' is in rows 2 and 4"),
        ("id,name\nab,A\n,B\n", "row 3: there is no id"),
        ("id\nab\n---\n", "row 3: there is no id"),
        ("id\n2.02600E+11\n", "a spreadsheet has shortened"),
        ("id\nExample\n", "kept for the worked example"),
        ("id\nab+resit\n", "for resits"),
        ("id\n" + "a" * 81, "over 80 characters"),
        ("id\n", "lists 0 students"),
        ("login\nab\n", "a column headed `id`"),
        ("id,ID\nab,cd\n", "two columns"),
        ("id\n" + "a\n" * 20_001, "20,001 students"),
    ],
    ids=lambda text: text[:20],
)
def test_a_roster_that_cannot_be_used_is_told_why(read, text, said):
    with pytest.raises(ValueError, match=said):
        read(text)


def test_a_student_whose_login_changes_keeps_the_id_that_their_case_was_drawn_for(read):
    later = Roster(read(CANVAS)).joined_by(read(CANVAS.replace("StudentA", "renamed")))
    assert [one.id for one in later.people] == ["studenta", "20260018", "414"]
    assert later.person("studenta").login == "renamed"


def test_to_ask_for_a_resit_twice_gives_one_and_a_second_must_name_the_first():
    roster = Roster([Enrolled("ab")]).with_resit("one", ["AB"]).with_resit("one", ["ab"])
    assert (roster.sittings("one", "ab"), roster.sittings("two", "ab")) == (2, 1)
    assert roster.with_resit("one", ["ab+resit"]).sittings("one", "ab+resit2") == 3
    with pytest.raises(ValueError, match="Did you mean 'ab'"):
        roster.with_resit("one", ["abc"])


@pytest.mark.parametrize("email", ["n/a", "office@example.org"])
def test_a_value_that_two_people_have_identifies_nobody(email):
    first, second, third = (Enrolled(own, email=email) for own in "abc")
    roster = Roster().joined_by([first, second])
    for later in ([first, second, third], [third]):
        assert [one.id for one in roster.joined_by(later).people] == ["a", "b", "c"]
    assert len(Roster().joined_by([first]).joined_by([second, third]).people) == 3
