from copy import deepcopy

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_checker.course import installed
from course_tools.learner.save_hook import replace_unsaved_widgets
from course_tools.material import published
from course_tools.material.widget_outputs import NOTE, WIDGET_STATE, WIDGET_VIEW

SLIDER = {"text/plain": "IntSlider()", WIDGET_VIEW: {"model_id": "a1"}}


def after_saving(notebook, data=SLIDER):
    notebook.cells.append(new_code_cell(outputs=[new_output("display_data", deepcopy(data))]))
    replace_unsaved_widgets(model={"type": "notebook", "content": notebook}, path="any.ipynb")
    return notebook.cells[-1].outputs[0].data


def lesson():
    return published.notebook(installed(), "notebooks/01_ten_scores.ipynb")


@pytest.mark.parametrize("folder", ["notebooks", "exercises"])
def test_each_lesson_and_its_exercises_are_saved_with_a_note_for_a_widget(folder):
    for one in installed().lessons:
        notebook = published.notebook(installed(), f"{folder}/{one.stem}.ipynb")
        assert after_saving(notebook) == {"text/plain": "IntSlider()", "text/html": NOTE}


def test_a_widget_that_has_a_picture_keeps_it():
    data = after_saving(lesson(), SLIDER | {"image/png": "AAAA"})
    assert set(data) == {"text/plain", "image/png"}


def test_a_widget_whose_state_is_saved_is_kept():
    notebook = lesson()
    notebook.metadata["widgets"] = {WIDGET_STATE: {"state": {"a1": {}}}}
    assert after_saving(notebook) == SLIDER


def test_other_notebooks_and_files_are_saved_as_they_are():
    assert after_saving(new_notebook()) == SLIDER
    replace_unsaved_widgets(model=(text := {"type": "file", "content": "words"}))
    assert text == {"type": "file", "content": "words"}
