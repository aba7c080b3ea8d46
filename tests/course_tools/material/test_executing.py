from nbformat.v4 import new_code_cell, new_notebook

from course_checker.course import read_course
from course_tools.material.executing import executed
from tests.course_tools.authoring.build.tiny import make


def test_an_output_widget_keeps_what_it_catches_and_sends_the_kernel_nothing(tmp_path):
    """A message to the kernel during a cell can make nbclient miss that cell's reply."""
    catch = "import ipywidgets\nout = ipywidgets.Output()\nwith out:\n    display('caught')"
    notebook = new_notebook(cells=[new_code_cell(catch), new_code_cell("print(out.outputs)")])
    ran = executed(read_course(make(tmp_path / "course")), "notebooks/01_axles.ipynb", notebook)
    assert ran.cells[0].outputs == [] and "caught" in str(ran.metadata.widgets)
    assert ran.cells[1].outputs[0].text == "()\n"
