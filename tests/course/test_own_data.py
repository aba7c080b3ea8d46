"""The template for a learner's own file, run as a learner would change it."""

import math
from pathlib import Path

import nbformat
import pytest

from course_checker.course import installed, read_course
from course_lib.views.own_data import KEPT, SettingError
from course_tools.material.executing import executed

NAME = "notebooks/your_own_data.ipynb"
MINE = {"file = example": 'file = "mine.csv"', '"outcome", "risk", "fraud"': '"ill", "test", "yes"'}
NO_PRICES = '"false_alarm": None, "miss": None'


@pytest.fixture(autouse=True)
def beside_my_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scores()


def write_scores(times=1):
    rows = "".join(f"{'no' if i % 3 else 'yes'},{times * (i % 7 - i % 3)}\n" for i in range(90))
    Path("mine.csv").write_text("ill,test\n" + rows, encoding="utf-8")


def run_all(changes):
    """In new variables, as on another day. An error's note is the id of its cell."""
    names = {}
    try:
        for cell in nbformat.read(installed().root / NAME, 4).cells:
            for old, new in changes.items():
                cell.source = cell.source.replace(old, new)
            if cell.cell_type == "code":
                exec(cell.source, names)
    except SettingError as error:
        error.add_note(cell.id)
        raise
    finally:
        names["folder"].cleanup()
    return names


def test_a_file_becomes_a_saved_record_with_nothing_of_the_example(tmp_path):
    (tmp_path / "mine_record_1.html").write_text("my own page", encoding="utf-8")
    names = run_all(MINE)
    record = names["record"]
    assert record.threshold == names["explorer"].threshold == names["start"]
    assert (record.positive_class, record.cost, record.split) == ("ill = yes", None, None)
    assert (tmp_path / "mine_record_1.html").read_text(encoding="utf-8") == "my own page"
    page = (tmp_path / "mine_record_2.html").read_text(encoding="utf-8").lower()
    assert "mine.csv" in page
    assert not [word for word in ("simulated", "invented", "fraud", "euros") if word in page]
    assert not (tmp_path / KEPT).exists()


@pytest.mark.parametrize("file", [MINE, {}], ids=["mine", "example"])
@pytest.mark.parametrize("chosen", [0.123456789, math.inf])
def test_the_chosen_threshold_outlives_python_and_new_prices(file, chosen):
    run_all(file)["explorer"].threshold = chosen
    names = run_all(file | {NO_PRICES: '"false_alarm": 1, "miss": 10'})
    assert names["record"].threshold == chosen != names["start"]


def test_a_choice_stays_with_the_scores_that_it_was_made_on(capsys):
    run_all(MINE)["explorer"].threshold = 3.5
    write_scores(times=10)
    names = run_all(MINE)
    assert names["record"].threshold == names["start"]
    assert "for other cases or scores" in capsys.readouterr().out
    names["explorer"].threshold = 35
    write_scores()
    assert run_all(MINE)["record"].threshold == 3.5


@pytest.mark.parametrize(
    ("prices", "said"),
    [
        ('"false_alarm": 5, "miss": None', 'Give a price for "miss" too'),
        ('"false_alarm": None, "miss": 0', 'Give a price for "false_alarm" too'),
        ('"false_alarm": "5 euros", "miss": 9', "The price of false_alarm is '5 euros'"),
    ],
)
def test_a_wrong_price_stops_at_the_cell_to_change_with_no_traceback(prices, said):
    with pytest.raises(SettingError) as stopped:
        run_all(MINE | {NO_PRICES: prices})
    (line,) = stopped.value._render_traceback_()
    assert line.startswith(said) and stopped.value.__notes__ == ["your-settings"]


@pytest.mark.parametrize("text", ["", "[]", '{"version": 2, "thresholds": {}}'])
def test_a_file_of_choices_that_cannot_be_read_is_named_and_left(text):
    Path(KEPT).write_text(text, encoding="utf-8")
    with pytest.raises(SettingError, match=KEPT):
        run_all(MINE)
    assert Path(KEPT).read_text(encoding="utf-8") == text


def test_where_an_author_left_the_slider_is_not_published(tmp_path):
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / KEPT).write_text("{}", encoding="utf-8")
    (tmp_path / "course.toml").write_text('title = "Birds"\nlessons = ["herons"]', "utf-8")
    cell = nbformat.v4.new_code_cell("import os; print(os.listdir())")
    notebook = nbformat.v4.new_notebook(cells=[cell])
    nbformat.write(notebook, tmp_path / "notebooks/herons.ipynb")
    ran = executed(read_course(tmp_path), "notebooks/herons.ipynb", notebook)
    assert ran.cells[0].outputs[0].text.strip() == "['herons.ipynb']"
