"""The chart of exercises 13: its stored figures, its feedback, and who marks it."""

import json
import sys
from functools import cache

import matplotlib.pyplot as plt
import pytest

from course_checker.course import installed
from course_tools.authoring.build.exercises import checked
from course_tools.material import published
from course_tools.publishing.gradescope import scoring
from tests.course.declared import EXERCISES
from tests.course_tools.grading import handing_in
from tests.course_tools.grading.kernels import needs_bubblewrap

STEM = "13_the_tools_you_will_use"
PLOT = EXERCISES["bill_plot"]
TRUTH, LINE = "(malignant_train, chance >= threshold)", 'ax.plot(thresholds, bills, marker="o")'
# Changes to the worked solution, and the mistake that they are. "" is no mistake.
CHANGES = [
    ({}, ""),
    ({"bill_plot = ax": "bill_plot = figure"}, ""),
    ({LINE: "ax.scatter(thresholds, bills)"}, ""),
    ({LINE: f"ax.axvline(0.5); ax.axhline(178); {LINE}"}, ""),
    ({LINE: "ax.step(thresholds[::-1], bills[::-1])"}, ""),
    ({"0, 1, 11": "0, 1, 101"}, ""),
    ({'"bill"': '"Total Bill"', ", title=": "); figure.suptitle("}, ""),
    ({"model.predict_proba(X_train)[:, 0]": "tuned.predict_proba(X_train)[:, 1]"}, ""),
    ({"[:, 0]": "[:, 1]"}, "the wrong column of predict_proba"),
    ({"[:, 0]": "[:, 1]", "malignant_train": "y_train"}, "the wrong positive class"),
    ({"malignant_train": "y_train"}, "the wrong positive class"),
    ({">=": "<"}, "threshold direction reversed"),
    ({TRUTH: "(chance >= threshold, malignant_train)"}, "truth and prediction swapped"),
    (
        {f"lump_bill{TRUTH}": "sum(malignant_train != (chance >= threshold))"},
        "mistakes counted, not priced",
    ),
    ({"_train": "_test"}, "tuning on test"),
    ({"(thresholds, bills": "(bills, thresholds"}, "axes swapped"),
    ({"(thresholds, bills": "(bills"}, "other values across"),
    ({"chance >= threshold": "chance >= 0.5"}, "other bills"),
    ({'xlabel="threshold", ': ""}, "axes not labelled"),
    (
        {'xlabel="threshold", ylabel="bill"': 'ylabel="threshold", xlabel="bill"'},
        "axes not labelled",
    ),
    ({", title=": ", label="}, "no title"),
]


@cache
def worked():
    """The answer's code, and the variables as they stand after it."""
    variables = {}
    for cell in published.read_notebook(installed().solutions / f"{STEM}.ipynb").cells:
        if cell.cell_type == "code" and not checked(cell):
            exec(cell.source, variables)
        if cell.metadata.get("nbgrader", {}).get("grade_id") == PLOT.name:
            return cell.source, variables


def verdict_after(edits):
    source, variables = worked()
    for old, new in edits.items():
        assert old in source, old
        source = source.replace(old, new)
    exec(source, variables := dict(variables))
    plt.close("all")
    return PLOT.judge(json.loads(json.dumps(PLOT.observe(variables), allow_nan=False)))


@pytest.mark.parametrize(("edits", "mistake"), CHANGES)
def test_each_change_to_the_solution_gets_its_own_verdict(edits, mistake):
    verdict = verdict_after(edits)
    assert (verdict.status, verdict.mistake) == ("wrong" if mistake else "right", mistake)


def test_each_mistake_is_one_that_some_code_makes():
    assert {one.name for one in PLOT.mistakes} <= {name for _, name in CHANGES}


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"bill_plot = ax": "bill_plot = plt.plot(thresholds, bills)"}, "one matplotlib chart"),
        ({"bill_plot = ax": "bill_plot, _ = plt.subplots(2)"}, "one matplotlib chart"),
        ({"bill_plot = ax": "bill_plot = bills"}, "one matplotlib chart"),
        ({"bill_plot = ax": "plt.close('all'); bill_plot = plt.gca()"}, "no line and no dots"),
        ({LINE: "ax.plot(np.zeros(1001))"}, "1,000 points at most"),
    ],
)
def test_what_is_not_a_chart_of_lines_is_told_so(edits, words):
    verdict = verdict_after(edits)
    assert verdict.status == "malformed" and words in verdict.message


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope's images are Linux")
@pytest.mark.parametrize("edits", [{}, {"[:, 0]": "[:, 1]"}, None], ids=["right", "wrong", "old"])
def test_grade_and_gradescope_say_what_check_says_and_an_old_copy_keeps_its_marks(
    edits, tmp_path, monkeypatch
):
    needs_bubblewrap()
    notebook, source = handing_in.load(STEM), worked()[0]
    if edits is None:
        handing_in.changed(notebook, bill_plot=None, check_bill_plot=None)
    else:
        for old, new in edits.items():
            source = source.replace(old, new)
        handing_in.changed(notebook, bill_plot=f"{source}\nplt.show()")
    handing_in.write(tmp_path / "submission" / "ada.ipynb", notebook)
    assert handing_in.grade(tmp_path / "submission", tmp_path / "out") == 0
    row = handing_in.grades(tmp_path / "out")["ada"]
    (page,) = (tmp_path / "out").rglob("*ada*.html")

    settings = {"notebook": STEM, "seconds": 300, "megabytes": 2000}
    handing_in.write(tmp_path / "source" / "settings.json", settings)
    handing_in.write(tmp_path / "submission_metadata.json", {})
    (tmp_path / "source" / "course").symlink_to(installed().root)
    monkeypatch.setattr(scoring, "NOBODY", None)  # who may not enter pytest's folder
    scoring.score(tmp_path)
    results = json.loads((tmp_path / "results" / "results.json").read_bytes())

    assert (row["points"], row["possible"], results["score"]) == ("10", "10", 10)
    said = [test["output"] for test in results["tests"] if "Draw the bill" in test["name"]]
    if edits is None:
        assert said == [] and PLOT.name not in handing_in.text_of(page)
    else:
        message = verdict_after(edits).message
        assert said == [message] and message.split(".")[0] in handing_in.text_of(page)
