"""A Jupyter server extension, so that no notebook of a course reopens with "model not found".

JupyterLab saves a reference to each widget, and by default not the widget. Its setting `saveState`
would save every widget that was ever made in the notebook, so a lesson would grow with each run,
and would reopen with a slider that moves nothing. This saves a note in place of the reference.

Installing the package switches it on, by save_hook.json. It changes no other notebook.
"""

from typing import Any

from course_tools.material.widget_outputs import WIDGET_VIEW, replace_widget, saved_models

# Each lesson and each set of exercises ends with a cell that starts so: see navigation.py.
COURSE_MARK = "<!-- next (written from course.toml) -->"


def replace_unsaved_widgets(model: dict[str, Any], **_: object) -> None:
    """`model` is the file that is about to be saved, as Jupyter's contents API gives it."""
    if model.get("type") != "notebook":
        return
    notebook = model["content"]
    if not any("".join(cell["source"]).startswith(COURSE_MARK) for cell in notebook["cells"]):
        return
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            view = output.get("data", {}).get(WIDGET_VIEW)
            if view and view["model_id"] not in saved_models(notebook):
                replace_widget(output["data"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    # Wait until every extension has loaded, since Jupytext replaces the contents manager.
    server.io_loop.add_callback(
        lambda: server.contents_manager.register_pre_save_hook(replace_unsaved_widgets)
    )
