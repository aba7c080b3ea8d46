"""Keep the outputs of a notebook in a form that shows anywhere."""

import base64

import resvg_py
from nbformat import NotebookNode

from course_tools.material.widget_outputs import replace_widget

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def for_saving(notebook: NotebookNode) -> NotebookNode:
    """A notebook that has just run, with nothing in it that changes from run to run."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            _freeze(output)
    return notebook


def _freeze(output: NotebookNode) -> None:
    """Save a picture as a PNG, which GitHub shows, and JupyterLab too before it trusts the file."""
    data = output.get("data", {})
    replace_widget(data)
    if svg := data.pop("image/svg+xml", None):
        data.pop("text/html", None)
        png = bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=2))
        data["image/png"] = base64.b64encode(png).decode("ascii")
        width = int.from_bytes(png[16:20]) // 2
        output.metadata = {"image/png": output.metadata.get("image/svg+xml", {}) | {"width": width}}
