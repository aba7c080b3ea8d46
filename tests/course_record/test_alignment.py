"""No row is lost or shifted: every one comes back, or the file is refused."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import course_lib as cl

SCORES = [(i + 1) / 1000 for i in range(200)]
REAL = [i % 3 == 0 for i in range(200)]


def read(folder, text, positive=None):
    (folder / "scores.txt").write_bytes(text.encode())
    real, scores = cl.read_scores(folder / "scores.txt", "label", "score", positive)
    return real.tolist(), scores.tolist()


def unquoted(order, texts, separator="\t", real=REAL):
    """As a program writes it that only joins the cells."""
    rows = [
        {"label": str(int(real[i])), "score": str(SCORES[i]), "text": texts.get(i, "a screen")}
        for i in range(200)
    ]
    return "".join(
        separator.join(row) + "\n" for row in [order, *([r[x] for x in order] for r in rows)]
    )


ORDERS = [("label", "score", "text"), ("text", "label", "score"), ("score", "text", "label")]


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("first, last", [(30, 150), (0, 1), (198, 199), (0, 199)])
@pytest.mark.parametrize("real", [REAL, sorted(REAL), [i == 100 for i in range(200)]])
def test_quotation_marks_that_would_join_rows(tmp_path, order, first, last, real):
    text = unquoted(order, {first: '"Best buy', last: 'a screen of 27"'}, real=real)
    with pytest.raises(ValueError, match=f"row {first + 2} has a quotation mark that joins"):
        read(tmp_path, text)


@pytest.mark.parametrize("order", ORDERS)
def test_quotation_marks_within_a_cell_are_text(tmp_path, order):
    texts = {0: '"Best" buy', 5: '27" wide', 9: 'said "no"', 199: '"open'}
    assert read(tmp_path, unquoted(order, texts)) == (REAL, SCORES)


@given(
    st.sampled_from(ORDERS),
    st.dictionaries(st.integers(0, 199), st.text('a "', max_size=4), max_size=4),
    st.sampled_from(",\t"),
)
def test_stray_marks_never_lose_a_row(tmp_path_factory, order, texts, separator):
    with suppress(ValueError):
        found = read(tmp_path_factory.getbasetemp(), unquoted(order, texts, separator))
        assert found == (REAL, SCORES)


@pytest.mark.parametrize("order", ORDERS)
def test_documents_with_line_breaks_are_read(tmp_path, order):
    note = 'Dear all,\n\nyes, no, maybe\nIt cost 1,200, or "about" that.\n1, 2\nThanks'
    file = io.StringIO()
    writer = csv.DictWriter(file, order)
    writer.writeheader()
    for real, score in zip(REAL, SCORES, strict=True):
        writer.writerow({"label": "spam" if real else "ok", "score": score, "text": note})
    assert read(tmp_path, file.getvalue(), "spam") == (REAL, SCORES)


def test_a_stray_tab_in_the_first_row_does_not_shift_the_others(tmp_path):
    with pytest.raises(ValueError, match="row 2 has 4 cells.*a tab seems to have split"):
        read(tmp_path, unquoted(("text", "label", "score"), {0: "a\tscreen"}))


def test_decimal_commas_between_commas_are_not_taken_for_row_names(tmp_path):
    rows = "".join(f"{i},0,{i + 1},{i % 2}\n" for i in range(50))
    with pytest.raises(ValueError, match="row 2 has 4 cells.*a comma seems to have split"):
        read(tmp_path, "id,score,label\n" + rows)


def test_a_separator_after_one_row_does_not_make_room_in_the_others(tmp_path):
    with pytest.raises(ValueError, match="has 3 cells"):
        read(tmp_path, "label,score\n1,0.5,\n0,0,25\n1,0.7\n")


def test_a_row_that_lacks_a_cell_is_not_shifted(tmp_path):
    with pytest.raises(ValueError, match="row 4 has 2 cells.*not clear which is missing"):
        read(tmp_path, "label,score,age\n1,0.5,40\n0,0.2,31\n1,57\n")
