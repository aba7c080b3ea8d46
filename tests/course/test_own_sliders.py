"""The stock sliders. nbval sees no error inside a callback, so each one is called here."""

from base64 import b64decode
from contextlib import chdir
from functools import cache
from itertools import product

import IPython.display
import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup

from course_lib import examples
from course_lib.views.show import FigureArea
from course_tools.material import published
from course_tools.material.widget_outputs import NOTE, WIDGET_VIEW
from course_tools.publishing.site import blocks
from tests.course.declared import COURSE

OWN = [1, 2, 3, 8]


def saved(number):
    return published.read_notebook(COURSE.notebooks / f"{COURSE.lesson(number).stem}.ipynb")


def has_slider(cell):
    return cell.cell_type == "code" and "interact(" in cell.source


@cache
def ran(number):
    """The source of the slider's cell, and the variables as they stand after it."""
    variables = {}
    with chdir(COURSE.notebooks):
        for cell in saved(number).cells:
            if cell.cell_type == "code":
                exec(cell.source, variables)
            if has_slider(cell):
                return cell.source, variables


def stops(control):
    if hasattr(control, "options"):
        return list(control.options)
    count = round((control.max - control.min) / control.step) + 1
    return [round(control.min + n * control.step, 10) for n in range(count)]


@pytest.fixture
def charts(monkeypatch):
    """Each chart that is drawn, without the time that it takes to make a picture of it."""
    drawn = []

    def keep(_, figure):
        drawn.extend(figure.axes)
        plt.close(figure)

    monkeypatch.setattr(FigureArea, "update", keep)
    return drawn


def test_every_stock_slider_is_tested_here():
    having = [one.number for one in COURSE.lessons if any(map(has_slider, saved(one.number).cells))]
    assert having == [*OWN, 13]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("number", [*OWN, 13])
def test_a_callback_draws_a_new_picture_with_alt_text_at_both_ends(number, monkeypatch):
    variables, shown = ran(number)[1], []
    monkeypatch.setitem(variables, "display", lambda data, **_: shown.append(data))
    monkeypatch.setattr(IPython.display.DisplayHandle, "update", lambda _, d, **__: shown.append(d))
    controls = variables["draw"].widget.kwargs_widgets
    corners = list(product(*((stops(one)[0], stops(one)[-1]) for one in controls)))
    for corner in corners:
        variables["draw"](*corner)
    assert len({data["image/png"] for data in shown}) == len(corners) >= 2
    for data in shown:
        image = BeautifulSoup(data["text/html"], "html.parser").img
        assert len(image["alt"]) > 30 and "nan" not in image["alt"]
        assert b64decode(image["src"].partition(",")[2]).startswith(b"\x89PNG")


def ten_scores(threshold):
    false_alarms = sum(score >= threshold for score in [42, 50, 53, 57, 62])
    misses = sum(score < threshold for score in [48, 58, 65, 72, 80])
    return f"At {threshold}, false alarms: {false_alarms}, misses: {misses}"


def inbox(threshold):
    takeover, score = examples.inbox()
    return f"False alarms take {np.sum(score[~takeover] >= threshold) * 11 / 60:,.1f} hours a week"


def net(mesh):
    kind, size = examples.sea()
    haul = kind[size >= mesh] == "mackerel"
    return f"A mesh of {mesh} cm gives precision {haul.mean():.3f}, recall {haul.sum() / 16:.3f}"


def mix(ratio):
    """The filter keeps 140 of 160 real candidates, and 234 of 990 errors."""
    precision = 140 / (140 + 160 * ratio * 234 / 990)
    return f"At {ratio} to 1, precision is {precision:.3f} and recall 0.875"


@pytest.mark.parametrize(("number", "title"), [(1, ten_scores), (2, inbox), (3, net), (8, mix)])
def test_the_axes_are_labelled_and_the_title_is_true_at_every_stop(number, title, charts):
    draw = ran(number)[1]["draw"]
    for stop in stops(*draw.widget.kwargs_widgets):
        draw(stop)
        assert charts[-1].get_title() == title(stop)
        assert charts[-1].get_xlabel() and charts[-1].get_ylabel()


# What each lesson asks the reader to change, and what its answer says that they will then see.
CHANGES = {
    1: (
        {'{c.fn}"': '{c.fn}, recall: {c.recall:.2f}"'},
        {(48,): "recall: 1.00", (49,): "recall: 0.80"},
    ),
    2: (
        {"0.05))": "0.05), minutes=(1, 20))", "=0.5)": "=0.5, minutes=11)", "* 11": "* minutes"},
        {(0.5, 2): "29.7 hours", (0.5, 3): "44.5 hours"},
    ),
    3: (
        {
            "36))": "36), grid=False)",
            "net.at": "chosen.at",
            "=20):": "=20, grid=False):\n    chosen = better_net if grid else net",
        },
        {(16, False): "0.640, recall 1.000", (16, True): "0.762, recall 1.000"}
        | {(17, grid): "recall 0.938" for grid in (False, True)},
    ),
    8: (
        {"30))": "30), cut=(5, 30))", "=6)": "=6, cut=10)", ">= 10": ">= cut"},
        {(20, 22): "0.429 and recall 0.319", (20, 21): "precision is 0.378"},
    ),
}


@pytest.mark.parametrize("number", OWN)
def test_the_change_that_the_reader_is_asked_for_gives_the_stated_answer(number, charts):
    (source, variables), (edits, titles) = ran(number), CHANGES[number]
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    exec(source, variables := dict(variables))
    for setting, words in titles.items():
        assert len(setting) == len(variables["draw"].widget.kwargs_widgets)
        variables["draw"](*setting)
        assert words in charts[-1].get_title()


@pytest.mark.parametrize("number", OWN)
def test_no_code_comes_after_the_slider_so_a_browser_without_matplotlib_loses_nothing(number):
    assert has_slider([cell for cell in saved(number).cells if cell.cell_type == "code"][-1])


@pytest.mark.parametrize("number", [*OWN, 13])
def test_as_shipped_there_is_a_note_in_place_of_the_widget(number):
    widget = next(filter(has_slider, saved(number).cells)).outputs[-1]
    assert set(widget.data) == {"text/plain", "text/html"} and widget.data["text/html"] == NOTE


@pytest.mark.parametrize("number", OWN)
def test_the_site_shows_the_figure_with_its_alt_text_and_a_note(number):
    notebook = saved(number)
    notebook.cells = [cell := next(filter(has_slider, notebook.cells))]
    del cell.outputs[-1].data["text/html"]
    cell.outputs[-1].data[WIDGET_VIEW] = {"model_id": "1"}  # as it is when it has just run
    _, picture, note = blocks.page_blocks(notebook, lambda link: link, False, {})
    assert picture.kind == "picture" and len(picture.alt) > 80
    assert "run it in Jupyter" in note.content
