"""The record as JSON, Markdown and a web page."""

import json
import math
import re
from dataclasses import replace
from pathlib import Path

import mistune
import numpy as np
import pytest

import course_lib as cl

ACTUAL, SCORES = [0, 1, 0, 0, 0, 1, 0, 1, 1, 1], [42, 48, 50, 53, 57, 58, 62, 65, 72, 80]
VERSION_1 = Path(__file__).with_name("record_v1.json")
MARKUP = (
    "</title><script>document.title='ran'</script><b>b</b> *c* _d_ `e` [f](g) ![h](i) $j$ "
    "&amp; ~~k~~ a|b https://example.org\n# heading\x1b[31m"
)


def full_of_markup():
    texts = ["title", "split", "cost_unit", "confirmation"]
    actual = [MARKUP if real else "ok" for real in ACTUAL]
    plan = {"threshold": 55, "false_alarm": 1, "miss": 2}
    plan |= {"by": [MARKUP, "b"] * 5, "versus": SCORES, "versus_threshold": 60}
    record = cl.record(actual, SCORES, MARKUP, **plan, **dict.fromkeys(texts, MARKUP))
    return replace(record, source=MARKUP, score_column=MARKUP)


@pytest.mark.parametrize(
    "actual, scores, plan",
    [
        (ACTUAL, SCORES, {"beta": 2, "validation": (ACTUAL[1:], SCORES[1:]), "title": "é 不"}),
        (ACTUAL, np.float32(SCORES) / 100, {"threshold": 0.58}),
        (ACTUAL, SCORES, {"threshold": -math.inf}),
        ([1, 0], [1, 2], {"false_alarm": 9.5, "miss": 1}),  # cheapest to flag nothing
        ([0, 0], [0.2, 0.4], {"threshold": 0.3, "false_alarm": 1, "miss": 2}),
        ([1], [0.2], {"threshold": 0.3, "score_means": "probability"}),
        (ACTUAL, None, {"predicted": ACTUAL[::-1], "versus": ACTUAL, "by": SCORES}),
        (ACTUAL, SCORES, {"false_alarm": 9, "miss": 0, "lower_is_positive": True}),
        ([1, 0], [None, None], {"threshold": 1, "allow_unscored": True}),
    ],
)
def test_json_is_strict_and_loads_back_whole(tmp_path, actual, scores, plan):
    record = cl.record(actual, scores, **plan)
    record.save(tmp_path / "record.json")
    json.loads(record.to_json(), parse_constant=pytest.fail)
    loaded = cl.load_record(tmp_path / "record.json")
    assert loaded == record
    assert repr(vars(loaded)) == repr(vars(record))
    assert loaded.to_markdown() == record.to_markdown()
    assert f">TP {record.confusion.tp}<" in loaded.to_html()
    assert not re.search(r"\b(inf|nan)\b", str(loaded))


def test_version_1_loads_whole():
    saved, record = json.loads(VERSION_1.read_bytes()), cl.load_record(VERSION_1)
    assert record.confusion == cl.Confusion(tp=4, fp=1, fn=2, tn=4)
    assert (record.threshold, record.cost, record.validation.source) == (58, 11, "week-1.csv")
    again = json.loads(record.to_json())
    assert "0.292 to 1.000" in record.to_html()  # DeLong's, as it was saved
    assert "the bill is from 4 to 22 hours" in record.to_markdown()
    # A later release may word its findings better, or have more of them.
    assert {f["code"] for f in saved.pop("audit")} <= {f["code"] for f in again.pop("audit")}
    assert {key: again[key] for key in saved} == saved


@pytest.mark.parametrize(
    "change, message",
    [
        ({"format": None}, "not an evaluation record"),
        ({"format_version": 3}, "format version is 3.*Upgrade"),
        ({"tp": "4"}, "tp is missing or damaged"),
        ({"tp": 5}, "confusion matrix does not fit"),
        ({"threshold": 59}, "confusion matrix does not fit"),
        ({"curve": {}}, "curve.thresholds is missing"),
        ({"scores": []}, "scores is missing or damaged"),
        ({"intervals": {}}, "intervals does not fit"),
        ({"chosen_on": "luck"}, "chosen_on does not fit"),
    ],
)
def test_a_damaged_record_is_refused_by_name(tmp_path, change, message):
    path = tmp_path / "record.json"
    path.write_text(json.dumps(json.loads(VERSION_1.read_bytes()) | change), encoding="utf-8")
    with pytest.raises(ValueError, match=rf"record\.json: .*{message}"):
        cl.load_record(path)


def test_saving_keeps_a_file_that_holds_something_else(tmp_path):
    record, path = cl.load_record(VERSION_1), tmp_path / "new" / "record.MD"
    record.save(path)
    record.save(path)
    with pytest.raises(ValueError, match="not JSON"):
        cl.load_record(path)
    path.write_text("my notes", encoding="utf-8")
    with pytest.raises(ValueError, match="already exists"):
        record.save(path)
    assert path.read_text(encoding="utf-8") == "my notes"
    record.save(path, overwrite=True)
    assert path.read_text(encoding="utf-8") == record.to_markdown()


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def half(path, content):
        path.write_text("half", encoding="utf-8")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "record.md").write_text("old", encoding="utf-8")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(OSError, match="No space.*record.md"):
        cl.load_record(VERSION_1).save(path, overwrite=True)
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == ["old"]


def test_a_record_is_drafted_in_its_own_folder(tmp_path, monkeypatch):
    """On Windows a file keeps the permissions of the folder in which it was made."""
    folders, write = [], Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda p, x: folders.append(p.parent) or write(p, x))
    cl.load_record(VERSION_1).save(tmp_path / "record.md")
    assert folders == [tmp_path.resolve()]


def test_the_same_record_makes_the_same_page():
    assert cl.load_record(VERSION_1).to_html() == cl.load_record(VERSION_1).to_html()


def test_a_users_text_stays_text_in_markdown_and_a_terminal():
    record = full_of_markup()
    plugins = ["table", "strikethrough", "math", "url"]
    html = mistune.create_markdown(escape=False, plugins=plugins)(record.to_markdown())
    for markup in ["<script", "<b>", "<em>c", "<em>d", "<code", "<a ", "<img", "<del", '"math"']:
        assert markup not in html
    assert (
        html.count("*c* _d_ `e` [f](g) ![h](i) $j$") == record.to_markdown().count("heading") > 12
    )
    assert (html.count("<h1>"), html.count("<table>")) == (1, 7)
    assert "\x1b" not in str(record)
    assert "<script" not in record._repr_html_()


def test_the_page_of_a_loaded_record_is_live_with_no_network(tmp_path, browser):
    full_of_markup().save(tmp_path / "record.json")
    cl.load_record(tmp_path / "record.json").save(tmp_path / "record.html")
    page = browser.new_page(offline=True, viewport={"width": 375, "height": 700})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((tmp_path / "record.html").as_uri())

    for shown in [page.title(), page.inner_text("h1")]:
        assert MARKUP.splitlines()[0] in shown
    assert "TP 4, FP 2, FN 1, TN 3" in page.inner_text(".cl-readout")
    for _ in range(3):  # past 57 and 58, to 62
        page.get_by_role("slider").press("ArrowRight")
    assert "TP 3, FP 1, FN 2, TN 4" in page.inner_text(".cl-readout")
    assert "Bill: 5 <" in page.inner_text(".cl-readout")
    page.get_by_role("button", name="Back to the recorded threshold").click()
    assert "TP 4, FP 2, FN 1, TN 3" in page.inner_text(".cl-readout")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert (requests, errors) == ([page.url], [])
