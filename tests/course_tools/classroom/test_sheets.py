import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_tools.classroom import sheets
from course_tools.classroom.class_lists import read_class_list
from course_tools.classroom.sheets import read_sheet

TEXT = 'Autumn term\n\nID, Note \n007,"Très bien; ""£5"", señal"\n\n008\n'


def sheet_of(tmp_path, content):
    (tmp_path / "list.csv").write_bytes(content)
    return read_sheet(tmp_path / "list.csv", lambda sheet: "id" in sheet.names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_sheet_is_read_and_added_to_as_it_was_saved(tmp_path, encoding, newline, separator):
    def saved(text):
        return text.replace("|", separator).replace("\n", newline).encode(encoding)

    text = TEXT.replace("ID,", "ID|").replace("007,", "007|")
    sheet = sheet_of(tmp_path, saved(text))
    note = sheet.column("note")
    assert [(row.number, row[0], row[note]) for row in sheet.rows] == [
        (4, "007", 'Très bien; "£5", señal'),
        (6, "008", ""),
    ]
    changed = sheet.changed([(sheet.rows[1], note, "8,5")], [["009", "new"]])
    assert changed == saved(text.replace("008", '008|"8,5"') + "009|new\n")


@pytest.mark.parametrize(
    "comment, encoding",
    [("Dobře", "cp1250"), ("Don’t", "mac_roman"), ("£5", "cp1252"), ("Good", "utf-16-le")],
)
def test_no_encoding_is_guessed(tmp_path, comment, encoding):
    with pytest.raises(ValueError, match=r"list\.csv: line \d .*save it as CSV UTF-8"):
        sheet_of(tmp_path, f"id,note\n7,{comment}\n".encode(encoding))


def test_a_workbook_is_named(tmp_path):
    with pytest.raises(ValueError, match="Save it as CSV"):
        sheet_of(tmp_path, b"PK\x03\x04")


def test_a_plain_list_is_from_neither_system(tmp_path):
    (tmp_path / "list.csv").write_text("id,name,age,year,section\ns1,A,19,2,x\ns2,B,20,2,y\n")
    assert read_class_list(tmp_path / "list.csv") is None


def ids_in(tmp_path, text):
    sheet = sheet_of(tmp_path, text.encode())
    return [row[sheet.column("id")] for row in sheet.rows]


@pytest.mark.parametrize(
    "top",
    [
        "",
        "Autumn term\n",
        "Statistics 101, Autumn\n\n",
        "Class list,,\nExported on,2030-01-31,\n",
        "sep=,\n",
        '"Autumn term,\nsecond group"\n',
    ],
)
def test_a_title_is_passed_over(tmp_path, top):
    text = "id,name,email\ns1,Bo Chen,b@example.org\ns2\0\0,Kim,k@example.org\n"
    assert ids_in(tmp_path, top + text) == ["s1", "s2"]


@pytest.mark.parametrize("title", ["Autumn term", "Statistics 101"])
def test_a_title_above_a_single_column(tmp_path, title):
    assert ids_in(tmp_path, f"{title}\nid\nkim\ns2\n") == ["kim", "s2"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("17,Bo Chen\nid,name\n18,Kim\n", "row 1 .* the header is below it in row 2"),
        ("ann\nbo\nid\nkim\n", "row 1 .* the header is below it in row 3"),
        ("name,id\nBo Chen,17\nLee, Ann,18\n", "row 3 has 3 cells.* a comma seems"),
        ('id,name\n17,"Bo\n18,Kim"\n19,Ann Lee\n', "row 2 has a quotation mark that joins 2"),
        ('id,name\n17,"Bo\n18,Kim\n', "row 2 has a quotation mark that does not close"),
    ],
)
def test_nobody_is_lost_or_shifted(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        ids_in(tmp_path, text)


@given(
    st.permutations(["id", "name", "email"]),
    st.integers(2, 3),
    st.lists(st.sampled_from(["Bo", "Ann Lee", '"Bo', 'Kim"', '"Al" Li']), min_size=1, max_size=6),
)
def test_stray_quotation_marks_lose_nobody(tmp_path_factory, order, width, names):
    header = [name for name in order if name != "email" or width == 3]
    people = [{"id": f"s{i}", "name": x, "email": f"{i}@example.org"} for i, x in enumerate(names)]
    lines = [header, *([person[name] for name in header] for person in people)]
    with suppress(ValueError):
        found = ids_in(tmp_path_factory.getbasetemp(), "\n".join(map(",".join, lines)))
        assert found == [person["id"] for person in people]


@pytest.mark.parametrize("place", range(8))
def test_an_essay_with_commas_is_one_cell(tmp_path, place):
    essay = "\n".join(", ".join(["the cheapest one"] * n) for n in range(1, 12))
    header = ["ID", "Full name", "Email", "Status", "Grade", "Maximum", "Last modified"]
    person = ["Participant 5531", "Bo Chen", "b@example.org", "Submitted", "", "100.00", "-"]
    header.insert(place, "Online text")
    person.insert(place, essay)
    file = io.StringIO()
    csv.writer(file).writerows([header, person, person])
    assert ids_in(tmp_path, file.getvalue()) == ["Participant 5531"] * 2


@pytest.mark.parametrize(
    "limit, unit", [("MOST_BYTES", "bytes"), ("MOST_LINES", "lines"), ("MOST_ROWS", "rows")]
)
def test_a_sheet_past_a_limit_is_refused(tmp_path, monkeypatch, limit, unit):
    monkeypatch.setattr(sheets, limit, 10)
    with pytest.raises(ValueError, match=f"{unit}.*, and the limit is 10"):
        ids_in(tmp_path, "id\n" + "s1\n" * 20)
