import pytest

from course_tools.class_lists import read_class_list
from course_tools.sheets import read_sheet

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
