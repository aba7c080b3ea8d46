"""Whatever works under Run All in Jupyter works in the grader's kernel."""

import subprocess
import sys

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.course_tools.grading.handing_in import RIGHT_FPR
from tests.course_tools.grading.kernels import BOTH_WAYS, errors, marks

OUTPUTS = [
    "from course_lib.practice import check, hint",
    "10",
    "",
    "# Only a comment, which Jupyter counts as a cell.",
    "20",
    "30;",
    "check('axle_fpr')",
    "assert (_, __, _2, Out[4], _oh[2]) == (20, 10, 10, 20, 10)\n"
    "assert (In[2], _i4, _iii, len(In)) == ('10', '20', '20', 8)",
    "class Unprintable:\n    _repr_html_ = None\nUnprintable()",
    "assert isinstance(_, Unprintable)",
    "hint('axle_fpr')",
    "assert __.__class__ is Unprintable",
]
MAGICS = [
    "%%time\ntimed = 1\ntimed + 1",
    "assert _ == 2\nspent = %timeit -n1 -r1 -o timed\nassert spent.loops == 1",
    "%%capture caught\nprint('text')\ndisplay(3)",
    "assert caught.stdout == 'text\\n' and caught.outputs[0].data['text/plain'] == '3'",
    "%load_ext autoreload\n%autoreload 2\n%precision 3\n%env MINE=1\n%who\n%history\n%xmode Plain",
    "%%writefile mine.py\nwritten = 4",
    "import mine\n%run mine.py\nassert written == mine.written",
    "%%html\n<b>bold</b>",
    "len?",
    "import gc\nassert gc.isenabled()",
    "from importlib.util import find_spec\nassert find_spec('debugpy')",
    "%autoreload 0\n%config InlineBackend.figure_format = 'retina'",
]
WAITING = [
    "import asyncio\nawaited = await asyncio.sleep(0, 5)\nassert awaited == 5",
    "task = asyncio.create_task(asyncio.sleep(0, 6))",
    "await task",
    "assert _ == 6",
]
SHOWING = [
    "from IPython.display import Markdown, clear_output\n"
    "display(Markdown('a'), display_id=True).update(Markdown('b'))\nclear_output(wait=True)",
    "import warnings, matplotlib.pyplot as plt\nplt.plot([1, 2])",
    "assert not plt.get_fignums()",
    "plt.plot([1, 2])\nwith warnings.catch_warnings(action='error'):\n    plt.show()\n"
    "assert not plt.get_fignums()",
    "%matplotlib inline\nplt.plot([1, 2])\nplt.savefig('mine.png')",
    "import ipywidgets\nmoved = []\nipywidgets.interact(lambda x: moved.append(x), x=3)\n"
    "with ipywidgets.Output():\n    print(1)",
    "assert set(moved) == {3}",
    "from tqdm.notebook import tqdm\nassert sum(tqdm(range(3))) == 3",
    "import sys, subprocess\nsubprocess.run([sys.executable, '-V'], stdout=sys.stdout, check=True)",
]
SHELL = ["!mkdir made\nopen('made/file', 'w').close()", "said = !echo 7\nassert said.n == '7'"]
if sys.platform != "win32":
    SHELL += ["%%bash --out said\necho 8", "assert said == '8\\n'"]
# What the manual has a learner write in Colab. That the handout is not here stops nothing.
SHELL += ["!unzip -qo handout.zip\n%cd handout/exercises"]
CELLS = [*OUTPUTS, *MAGICS, *WAITING, *SHOWING, *SHELL]


def test_these_cells_do_work_in_jupyter(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_CURRENT_TEST")  # with which a kernel's output has no file number
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = new_notebook(cells=[new_code_cell(source) for source in CELLS])
    client = NotebookClient(notebook, kernel_name="python3", timeout=120)
    client.widget_registry.clear()  # whose Output widget can make nbclient miss a reply
    ran = client.execute(cwd=str(tmp_path), stderr=subprocess.DEVNULL)
    assert ran.cells[-1].execution_count == len(CELLS) - 1


@BOTH_WAYS
def test_they_work_in_the_graders_kernel(isolated):
    answer = RIGHT_FPR.partition("=")[2].strip()
    result = marks(*CELLS, answer, "axle_fpr = _", isolated=isolated)
    assert result.incidents == () and result.points == 1


def test_a_cell_that_is_left_out_keeps_its_number():
    result = marks("import os; os._exit(1)", "5", "assert _2 == 5")
    assert list(errors(result)) == [1]
