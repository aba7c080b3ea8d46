"""A file as people save it reads as the clean one does, or is refused by row, value and cure."""

import csv
import gzip
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import course_lib as cl
from course_record import limits

CLEAN = "label,score\n1,0.07\n0,0.2\n1,0.57\n0,0.5\n"
RIGHT = [True, False, True, False], [0.07, 0.2, 0.57, 0.5]
CASES = [["label", "score"], [1, 0.07], [0, 0.2], [1, 0.57], [0, 0.5]]
TABLE = pd.DataFrame(CASES[1:], columns=CASES[0])
LINES = TABLE.to_json(orient="records", lines=True)


def lists(path, actual="label", score="score", positive=None, **options):
    real, scores = cl.read_scores(path, actual, score, positive, **options)
    return real.tolist(), scores.tolist()


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8", **options):
        path = tmp_path / "scores.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return lists(path, **options)

    return from_text


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "scores.xlsx")
        return tmp_path / "scores.xlsx"

    return save


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'label,score\n1,"0,07"\n0,"0,2"\n1,"0,57"\n0,"0,5"\n',
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a title": 'Scores, "final"; label and score\n\n' + CLEAN,
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n0", "\n\n , \n,,,\n0") + "\n\n",
    "pandas' index": ",label,score\n0,1,0.07\n1,0,0.2\n2,1,0.57\n3,0,0.5\n",
    "R's row names": 'label\tscore\n"1"\t1\t0.07\n"2"\t0\t0.2\n"3"\t1\t0.57\n"4"\t0\t0.5\n',
    "spaces and case": ' LABEL , Score\u00a0\n 1 , 0.07\n0, "0.2"\n1 ,0.57 \n0,0.5',
    "a separator after each row": "label,score\n1,0.07,\n0,0.2,\n1,0.57,\n0,0.5,\n",
    "TRUE and FALSE": "label,score\nTRUE,0.07\nFalse,0.2\ntrue,0.57\nFALSE,0.5\n",
    "labels as floats": "label,score\n1.0,0.07\n0.0,0.2\n1.000000e+00,0.57\n0,0.5\n",
    "padding of NULs": "label,score\n1\0\0,0.07\0\n0\0,0.2\n1,0.57\n0,0.5\n",
    "minus one": CLEAN.replace("\n0", "\n-1"),
    "percentages": "label,score\n1,7%\n0,20.0%\n1,57 %\n0,50%\n",
    "French percentages": "label;score\n1;7,0\u202f%\n0;20\u00a0%\n1;57,00%\n0;5E1%\n",
    "exponents": "label;score\n1;7E-2\n0;2,0E-01\n1;5,7e-1\n0;,5\n",
    "a note over two lines": 'label,score,note\n1,0.07,"a,\nb"\n0,0.2\n1,0.57,5" nail\n0,0.5,\n',
    "one column twice": "label,score,score\n1,0.07,0.07\n0,0.2,0.2\n1,0.57,0.57\n0,0.5,0.5\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "JSON Lines": LINES,
    "JSON Lines, gzipped": gzip.compress(LINES.encode("utf-8-sig")),
    "Parquet": TABLE.assign(tags=[[1], [], [2], []]).to_parquet(),
    "Parquet, other types": TABLE.astype({"label": bool, "score": "float32"}).to_parquet(),
    "a long document": f"label,score,text\n1,0.07,{'word ' * 40_000}\n0,0.2,\n1,0.57,\n0,0.5,\n",
}


@pytest.mark.parametrize("form", SAME)
def test_a_saved_form_reads_as_the_clean_file(read, form):
    assert read(SAME[form]) == RIGHT


@pytest.mark.parametrize(
    "encoding, column, yes, no",
    [
        ("utf-8", "réel", "✅", "❌"),
        ("utf-8-sig", "réel", "défaut", "sain"),
        ("utf-16", "réel", "défaut", "sain"),
        ("utf-8", "正解", "不正", "正常"),
    ],
)
@pytest.mark.parametrize("repeats", [1, 50])
def test_encodings(read, encoding, column, yes, no, repeats):
    rows = f"{yes};0,07\n{no};0,2\n{yes.upper()};0,57\n{no};0,5\n" * repeats
    found = read(f'"{column}";score\n{rows}', encoding, actual=column, positive=yes)
    assert found == (RIGHT[0] * repeats, RIGHT[1] * repeats)


@pytest.mark.parametrize(
    "encoding, column, yes, no",
    [
        ("utf-16-le", "label", "yes", "no"),
        ("utf-32", "label", "yes", "no"),
        ("cp1252", "rótulo", "não", "sim"),
        ("cp1252", "label", "não", "sim"),
        ("mac_roman", "Größe", "yes", "no"),
        ("cp1250", "label", "dobrý", "špatný"),
        ("cp1251", "метка", "да", "нет"),
        ("cp932", "正解", "不正", "正常"),
    ],
)
def test_no_other_encoding_is_guessed(read, encoding, column, yes, no):
    with pytest.raises(ValueError, match="save it as CSV UTF-8"):
        read(f"{column};score\n{yes};0,07\n{no};0,2\n", encoding, actual=column, positive=yes)


def test_the_encoding_of_an_unused_column_does_not_matter(read):
    assert read(CLEAN.replace("\n", ",Dobře\n"), "cp1250") == RIGHT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_large_file_whose_first_accent_comes_late(read, encoding):
    rows = f"sim,0.2,{'x' * 999}\n" * 1500 + f"não,0.7,{'ação ' * 200}\n" * 1500
    real, _ = read(f"label,score,note\n{rows}", encoding, positive="não")
    assert real == [False] * 1500 + [True] * 1500


@pytest.mark.parametrize(
    "cells, values",
    [
        (["1,234.5", "0.5", "2,000"], [1234.5, 0.5, 2000]),
        (["1.234,5", "0,5", "2.000"], [1234.5, 0.5, 2000]),
        (["1\u00a0234,5", "−0,5", "7"], [1234.5, -0.5, 7]),
        (["1,234", "0,567", "7"], [1.234, 0.567, 7]),
        (["1.234", "2.500", "7"], [1.234, 2.5, 7]),
        (["TRUE", "FALSE", "true"], [1, 0, 1]),
    ],
)
def test_a_column_shows_what_its_marks_mean(read, cells, values):
    assert read("label;score\n" + "".join(f"1;{cell}\n" for cell in cells))[1] == values


@pytest.mark.parametrize(
    "text, message",
    [
        ("Title\n\nlabel,score\n1,0.5\n\n0,high\n", r"row 6 has 'high' in column 'score'.*Mend"),
        (CLEAN + "1,\n", "row 6 has '' in column 'score'.*--allow-unscored"),
        (CLEAN + "1\n", "row 6 has '' in column 'score'"),
        (CLEAN + "1,inf\n", "row 6 has 'inf'.*infinite"),
        (CLEAN + ",0.3\n", "row 6 has '' in column 'label'.*Fill it in"),
        (CLEAN + "Total,1.34\n", "row 6 has 'Total'.*third label"),
        (CLEAN + CLEAN, "row 6 has 'label'.*third label"),
        (CLEAN + "1,0,3\n", r"row 6 has 3 cells \('1', '0', '3'\)"),
        (CLEAN.replace(".", ","), "row 2 has 3 cells"),
        (CLEAN + '1,"0,3"\n', r"row 6 has '0,3'.*row 2 has '0\.07'.*one decimal mark"),
        ("label;score\n1;1,234\n0;987\n", "row 2 has '1,234'.*decimals or thousands"),
        ("label;score\n1;0,5\n0;0,7\n0;1.234\n", r"row 4 has '1\.234'.*one decimal mark"),
        ("label,score\n1,55%\n0,40\n", "row 3 has '40'.*row 2 has '55%'"),
        ('label,score,note\n1,0.5,a\n0,0.4,"b\n1,0.3,c\n', "row 3 has a quotation mark"),
        ("0,0.2\n1,0.5\nlabel,score\n0,0.3\n", "row 1 .* looks like a row of the table"),
        ("label,score,score\n1,0.5,0.6\n", "columns 2 and 3 are both called 'score'"),
        ("label,scores\n1,0.5\n", "no column 'score'.*Did you mean 'scores'"),
        ("1;0.5\n0;0.4\n", "no column 'label'.*add a header row"),
        ("label,score\nyes,0.5\nno,0.4\n", "holds 'yes', 'no'.*--positive"),
        ("label,score\n", "no rows under the header"),
        ("label,score\n1,0.5\nNA,0.4\n", "row 3 has 'NA'.*no label"),
        ("label,score\n1,0.5\nNULL,0.4\n", "row 3 has 'NULL'.*no label"),
        ("id,label,score\n1,1,0.5\nTotal,,0.5\n", "The row: 'Total', '', '0.5'"),
        ("id,label,score\n#,0/1,%\n1,1,0.5\n2,0,0.4\n2,0,0.4\n2,1,0.4\n", "The row: '#', '0/1'"),
        ("label,score\n1,0.5\n1,0.4\nTotal,0.9\n", "row 4 has 'Total'.*a total"),
        ("label,score\n0.1,1\n0.7,0\n0.3,1\n", "look like scores"),
        ("label,score\n1,spam\n0,ham\n", "--predicted"),
        (LINES + '\n{"label": 1, "score": null}\n', "row 6 has '' in column 'score'"),
        (LINES + '{"label": 1,', "line 5 is not one JSON object"),
        (TABLE.to_json(orient="records"), "line 1 .*JSON Lines"),
        (gzip.compress(CLEAN.encode())[:-9], "gzip file is damaged"),
        (TABLE.assign(score=[1, 2, None, 3]).to_parquet(), "row 3 has '' in column 'score'"),
        (TABLE.assign(score=[[0.2, 0.8]] * 4).to_parquet(), "one value in each cell"),
        (TABLE.rename(columns={"score": "scores"}).to_parquet(), "Did you mean 'scores'"),
        ("", "empty"),
        (b"PK\x03\x04 cut short", "does not open as a workbook"),
        (b"\xd0\xcf\x11\xe0 cut short", "does not open as a workbook"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "no column|neither text nor a workbook"),
    ],
)
def test_a_fault_is_named_on_one_line(read, text, message):
    with pytest.raises(ValueError, match=rf"^scores\.csv: .*({message})") as caught:
        read(text)
    assert "\n" not in str(caught.value)


def test_the_positive_label_must_be_one_of_two(read):
    assert read(CLEAN, positive=0)[0] == [False, True, False, True]
    assert read(CLEAN, positive=True) == RIGHT
    with pytest.raises(ValueError, match="never 'fraud'"):
        read(CLEAN, positive="fraud")
    with pytest.raises(ValueError, match="both truth and score"):
        read(CLEAN, score="LABEL")


def test_unscored_cases_are_kept(read):
    real, scores = read(CLEAN + "1,\n0,NA\n1,#N/A\n", allow_unscored=True)
    assert real == [*RIGHT[0], True, False, True]
    np.testing.assert_array_equal(scores, [*RIGHT[1], np.nan, np.nan, np.nan])
    with pytest.raises(ValueError, match="row 6 has 'oops'"):
        read(CLEAN + "1,oops\n", allow_unscored=True)


@given(
    st.lists(
        st.tuples(st.booleans(), st.floats(-1, 1), st.text('ab ,;\t"\né', max_size=6)), min_size=1
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_every_case_comes_back_exactly(tmp_path_factory, cases, separator, decimal, encoding):
    path = tmp_path_factory.getbasetemp() / "property.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        rows = [[note, real, repr(score).replace(".", decimal)] for real, score, note in cases]
        csv.writer(file, delimiter=separator).writerows([["note", "label", "score"], *rows])
    assert lists(path) == ([case[0] for case in cases], [case[1] for case in cases])


def test_a_workbook_with_a_cover_sheet_and_a_title(workbook):
    rows = [["Scores"], [], [None, "Label", "score"], [None, True, 0.07], [None, 0, "0.2"], []]
    rows += [[None, "1", 0.57], [None, False, 0.5]]
    assert lists(workbook(cover=[["Read me"]], data=rows)) == RIGHT
    with pytest.raises(ValueError, match="row 9 has 'tbc'"):
        lists(workbook(data=[*rows, [None, 1, "tbc"]]))


def test_two_sheets_with_the_columns_need_a_choice(workbook):
    path = workbook(validation=CASES[:2], test=CASES)
    assert lists(path, sheet="Test") == RIGHT
    with pytest.raises(ValueError, match="'validation', 'test' all have.*--sheet"):
        lists(path)
    with pytest.raises(ValueError, match="no sheet 'train'"):
        lists(path, sheet="train")


def test_files_past_a_limit_are_refused(read, workbook, monkeypatch):
    assert limits.MAX_ROWS > 10_000_000
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    assert read(CLEAN) == RIGHT
    with pytest.raises(ValueError, match="6 lines, and the limit is 5"):
        read(CLEAN + "1,0.3\n")

    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    with pytest.raises(ValueError, match="100,001 bytes, and the limit is 100,000"):
        read("x" * 100_001)
    with pytest.raises(ValueError, match="bytes or more when unpacked"):
        read(gzip.compress(b"x" * 200_000))
    path = workbook(data=CASES)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 100_000)
    with pytest.raises(ValueError, match="bytes when unpacked"):
        lists(path)


@pytest.mark.parametrize("stated", ["A1:CU1000000", "A1:B5"])
def test_a_stray_value_in_the_far_corner_of_a_sheet(workbook, stated):
    path = workbook(data=CASES)
    book = openpyxl.load_workbook(path)
    book["data"]["CU1000000"] = "x"
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml.replace(b"A1:CU1000000", stated.encode()))
    with pytest.raises(ValueError, match="row 1,000,000 and column 99.*stray value"):
        lists(path)


def test_a_far_cell_that_is_only_formatted_does_no_harm(workbook):
    path = workbook(data=CASES)
    book = openpyxl.load_workbook(path)
    book["data"]["CU1000000"].number_format = "0.0"
    book.save(path)
    assert lists(path) == RIGHT


def test_an_error_in_a_workbook_is_named(workbook):
    with pytest.raises(ValueError, match="row 6 has '#DIV/0!'"):
        lists(workbook(data=[*CASES, [1, "#DIV/0!"]]), allow_unscored=True)


def test_a_formula_that_was_never_calculated(workbook):
    path = workbook(data=[*CASES, [1, "=B2/2"]])
    with pytest.raises(ValueError, match="row 6 has '=B2/2'.*open the file in a spreadsheet"):
        lists(path)
    np.testing.assert_array_equal(lists(path, allow_unscored=True)[1], [*RIGHT[1], np.nan])


def test_a_column_that_looks_like_counts_is_pointed_out(read, recwarn):
    read("label,score,n,weight\n1,0.9,1,71.5\n0,0.2,1,80\n")
    assert not recwarn
    with pytest.warns(UserWarning, match="'Count' may hold counts"):
        read("label,score,Count\n1,0.9,80\n0,0.2,1\n")
