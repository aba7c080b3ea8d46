"""A file past a limit is refused before it can fill the memory."""

import gzip
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import course_lib as cl
from course_record import grids, limits

CASES = [["label", "score"], [1, 0.7], [0, 0.2]]
HEADER = b"label,score\n"
CAPPED = """
import resource, sys
import course_lib as cl
resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9, 3 * 10**9))
cl.read_scores(sys.argv[1], "label", "score")
"""


def scores_in(path, **options):
    return cl.read_scores(path, "label", "score", **options)[1].tolist()


def refusal_in_three_gigabytes(path):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces the cap")
    done = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    return done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "start, unit, megabytes, message",
    [
        (b"", b"1,0.5\n", 1800, "bytes or more when unpacked"),
        (b"", b"\n", 300, "lines, and the limit"),
        (b"", b"1,0.5\r0,0.2\n", 100, "lines, and the limit"),
        (b"", b"1,", 400, "characters or more in one line"),
        (b"", b"1,0.5" + b",ab" * 300_000 + b"\n", 400, "300,002 columns"),
        (b'1,"\n', b'",' + b"ab," * 100 + b'"\n', 400, "row 2 has a quotation mark"),
    ],
    ids=["bytes", "empty lines", "mixed line ends", "one line", "wide rows", "one row"],
)
def test_a_small_gzip_of_too_much(tmp_path, start, unit, megabytes, message):
    megabyte = gzip.compress(unit * (10**6 // len(unit)))
    (tmp_path / "scores.gz").write_bytes(gzip.compress(HEADER + start) + megabyte * megabytes)
    assert message in refusal_in_three_gigabytes(tmp_path / "scores.gz")


def test_a_small_workbook_that_repeats_a_long_text(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "scores.xlsx"
    book.active.append(["label", "score", "x" * 32_000])
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/sharedStrings.xml"] = b"<sst><si><t>" + b"x" * 32_000 + b"</t></si></sst>"
    row = b'<row><c><v>1</v></c><c><v>0.5</v></c><c t="s"><v>0</v></c></row>'
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b"</sheetData>", row * 100_000 + b"</sheetData>")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    assert "bytes of text in its cells" in refusal_in_three_gigabytes(path)


def test_a_stray_cell_on_another_sheet_does_no_harm(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "scores.xlsx"
    book.active["XFD1000000"] = "x"
    scores = book.create_sheet("scores")
    for row in CASES:
        scores.append(row)
    book.save(path)
    assert scores_in(path, sheet="scores") == [0.7, 0.2]
    with pytest.raises(ValueError, match="the sheet 'Sheet' reaches row 1,000,000.*--sheet"):
        scores_in(path)


def test_a_key_of_each_row_does_not_widen_the_others(tmp_path):
    path = tmp_path / "scores.jsonl"
    cases = [{f"word {i}": 1, "label": i % 2, "score": i} for i in range(500)]
    path.write_text("\n".join(map(json.dumps, cases)), "utf-8")
    assert scores_in(path) == list(range(500))
    grid, _ = grids.find_table(path, ["label", "score"], None)
    assert max(map(len, grid.rows())) <= 3


def test_parquet_is_measured_by_the_columns_that_are_used(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    table = pd.DataFrame({"label": [1, 0] * 100, "score": 0.5, "text": "x" * 1000})
    table.to_parquet(path := tmp_path / "scores.parquet")
    assert scores_in(path) == [0.5] * 200
    with pytest.raises(ValueError, match="bytes or more in the columns that are used"):
        cl.read_scores(path, "label", "text")


def test_too_little_memory_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "content_of", lambda path: bytes(2**62))
    with pytest.raises(ValueError, match=r"scores\.csv: there is too little memory"):
        scores_in(tmp_path / "scores.csv")


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
    stated = {int(x.replace(",", "")) for x in re.findall(r"\| ([\d,]+) \|\n", manual)}
    assert {x for x in vars(limits).values() if isinstance(x, int)} <= stated
