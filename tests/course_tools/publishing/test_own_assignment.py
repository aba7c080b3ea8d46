"""The keys that the manual shows a teacher, from `build` to the reports of `grade`."""

import csv
import re
import shutil
from textwrap import dedent

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_checker.assignments.handout import case_of
from course_checker.course import installed, read_course
from course_checker.keys import exercises_of
from course_tools import cli
from course_tools.authoring.build import case_checks, command
from tests.course_tools.authoring.build.tiny import edit


def examples(page, language):
    manual = (installed().root / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return [dedent(one) for one in re.findall(rf"```{language}\n(.*?) *```", manual, re.S)]


[TOML], (KEY, SOLUTION) = examples("assignments", "toml"), examples("assignments", "python")
FEEDBACK, FUNCTION, QUIZ = examples("exercises", "python")
ANSWER, FIRST_KEY = examples("own-course", "python")
LESSON, KEY_FILE = "01_ten_scores", "solutions/keys/filter.py"
PRACTICE_KEY = "\n".join([FEEDBACK, FUNCTION, QUIZ.replace("quiz(", "miss = quiz(")])
PRACTICE_KEY = re.sub(r"(?m)^print.*", "", PRACTICE_KEY) + "EXERCISES = [recall, bill, miss]\n"
PRACTICE = [
    "from course_lib.practice import check",
    ANSWER.replace("churn", "axle"),
    'check("axle_recall")',
    "### BEGIN SOLUTION\ndef axle_bill(misses, price): return misses * price\n### END SOLUTION",
    'check("axle_bill")',
    '### BEGIN SOLUTION\nquiz_miss = "b"\n### END SOLUTION',
    'check("quiz_miss")',
]


def write(path, title, sources):
    cells = [new_markdown_cell(title)]
    for source in sources:
        cells += [new_markdown_cell("A question.")] * ("BEGIN" in source)
        cells.append(new_code_cell(source.strip()))
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)


def run(*arguments):
    return cli.main([str(one) for one in arguments])


def make(root):
    (root / "solutions" / "keys").mkdir(parents=True)
    settings = f'title = "Mine"\nlessons = ["{LESSON}"]\nfollow_through = true\n{TOML}'
    (root / "course.toml").write_text(settings, encoding="utf-8")
    (root / KEY_FILE).write_text(KEY, encoding="utf-8")
    (root / f"solutions/keys/{LESSON}.py").write_text(PRACTICE_KEY, encoding="utf-8")
    write(root / f"notebooks/{LESSON}.ipynb", "# 01 Axles\n\n**Which?**\n\nAbout 5 minutes.", [])
    write(root / f"solutions/{LESSON}.ipynb", "# Exercises 01", PRACTICE)
    write(root / "solutions/filter.ipynb", "# The filter", SOLUTION.split("# %%\n")[1:])
    return root


@pytest.fixture
def root(tmp_path):
    return make(tmp_path / "mine")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = make(tmp_path_factory.mktemp("manual") / "mine")
    assert run("build", root) == 0
    return root


def graded(root, notebook, answers, folder):
    """The row of grades.csv, and the pages, for a released notebook with these answers."""
    work = folder / "handed_in" / "ada.ipynb"
    work.parent.mkdir()
    shutil.copy(folder / "handout" / "exercises" / f"{notebook}.ipynb", work)
    for blank, answer in answers.items():
        edit(work, blank, answer)
    out = folder / "marks"
    assert run("grade", work.parent, "--course", root, "--out", out, "--no-isolation") == 0
    pages = "".join(page.read_text(encoding="utf-8") for page in out.rglob("*.html"))
    [row] = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    return row, pages


@pytest.mark.parametrize("private", [False, True])
def test_the_assignment_is_built_released_and_graded(built, tmp_path, private):
    root, roster = shutil.copytree(built, tmp_path / "mine"), tmp_path / "roster.csv"
    roster.write_text("id\nada\n", encoding="utf-8")
    flags = ["--roster", roster] if private else []
    assert run("release", root, "--out", tmp_path / "handout", *flags) == 0
    brief = case_of(read_course(tmp_path / "handout"), "filter", "ada").brief[0]
    caught, missed = map(int, re.findall(r"\d+", brief))
    answers = {
        "student_id": '"ada"',
        "real_cases": f"{caught} + {missed} + 1",
        "found": f"{caught} / real_cases",
        "top_five": 'sorted(case.data["scores"])[-5] - 0.5',
        "written_answer": '"It needs work."',
    }
    answers = {f"{name} = ...": f"{name} = {answer}" for name, answer in answers.items()}
    row, pages = graded(root, "filter", answers, tmp_path)
    assert (row["status"], row["points"]) == ("ok", "2")
    assert "follows correctly from your own" in pages
    assert f"Mentions the {missed} misses." in pages and "It needs work." in pages


def test_the_exercises_are_built_released_and_graded(built, tmp_path):
    assert run("release", built, "--out", tmp_path / "handout") == 0
    answers = {
        "axle_recall = ...": "axle_recall = 0.6",
        "return ...": "return price * misses",
        "quiz_miss = ...": 'quiz_miss = "b"',
    }
    row, pages = graded(built, LESSON, answers, tmp_path)
    assert (row["status"], row["points"]) == ("ok", "2")
    assert "0.6 is 3 of the 5 stops" in pages


def test_the_one_line_key_is_enough(root):
    (root / f"solutions/keys/{LESSON}.py").write_text(FIRST_KEY, encoding="utf-8")
    [exercise] = exercises_of(read_course(root), LESSON)
    exec(ANSWER, variables := {})
    assert exercise.judge(exercise.observe(variables)).status == "right"


@pytest.mark.parametrize("example", [FEEDBACK, FUNCTION], ids=["feedback", "function"])
def test_an_example_prints_what_its_comment_says(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("  # ")[2]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("caught == missed", "True", "5,000 draws in a row"),
        ("= caught + missed", "= caught + mised", r"filter.py, line \d+: NameError"),
        ('{"scores": scores}', '{"beds": 37}', r"filter.py, line \d+: .*'beds' is 37"),
        (", scores=scores", "", r"filter.py, line \d+: .*'scores'"),
        ("scores=scores", "scores=37", r"filter.py, line \d+: .*`scores` needs"),
        ("wrong.get(", "wrong.got(", r"filter.py, line \d+: AttributeError"),
        ('wrong.get("real_cases", 0)', 'wrong["real_cases"]', r"filter.py, line \d+: KeyError"),
        ("caught < wrong", "-9 < wrong", r"filter.py, line \d+: (ZeroDivision|Key)Error"),
        ('Followed(["real_cases"]', 'Followed(["real_case"]', "Did you mean 'real_cases'"),
        ('{"found": caught', '{"fond": caught', "Did you mean 'found'"),
        ("right=real,", "right=real, points=int(caught % 2) + 1,", "one notebook"),
        (
            "    forgot =",
            "    assert caught == CAUGHT\n    forgot =",
            r"(?s)line \d+: Assert.*trial-",
        ),
    ],
)
def test_build_names_a_slip_in_the_key(root, old, new, said):
    edit(root / KEY_FILE, old, new.replace("CAUGHT", re.search(r"= (\d+) \+", SOLUTION)[1]))
    [problem] = command.practice(read_course(root), "filter").problems
    assert re.search(said, problem), problem


def test_build_stops_if_grade_would(built, tmp_path):
    course = read_course(shutil.copytree(built, tmp_path / "mine"))
    solution, blank = command.practice(course, "filter").notebooks.values()
    edit(course.root / KEY_FILE, "    forgot =", "    1 / 0\n    forgot =")
    [problem] = case_checks.graded(course, "filter", solution, blank)
    assert "`grade` fails" in problem and str(course.root / KEY_FILE) in problem


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_setting_that_would_never_be_drawn_is_named_at_its_line(root, number):
    stem = f"assignment_{number}"
    shutil.copytree(installed().keys, root / "solutions/keys", dirs_exist_ok=True)
    edit(root / "course.toml", "assignments.filter", f"assignments.{stem}")
    edit(root / f"solutions/keys/{stem}/brief.py", "SETTINGS = (", "SETTINGS = (None,")
    with pytest.raises(ValueError, match=r"brief.py, line \d+: .*facts.py draws from"):
        exercises_of(read_course(root), stem)
