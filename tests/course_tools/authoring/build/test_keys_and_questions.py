"""A teacher's key and solution: what is generated from them, and what each slip is told."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_checker.course import read_course
from course_checker.settings import CourseError
from course_tools.authoring.build import key_checks
from course_tools.authoring.build.exercises import completed, without_answers

QUIZ = 'quiz("quiz_miss", right="b", a=("Left", "No."), b=("Right", "Yes."))'


def question(name, answer):
    return [
        new_markdown_cell("A question."),
        new_code_cell(f"### BEGIN SOLUTION\n{name} = {answer}\n### END SOLUTION"),
        new_code_cell(f'check("{name}")'),
    ]


@pytest.fixture
def course(tmp_path):
    (tmp_path / "solutions" / "keys").mkdir(parents=True)
    (tmp_path / "course.toml").write_text('title = "Mine"\nlessons = ["one", "two"]')
    return read_course(tmp_path)


def keyed(course, *lines, stem="one"):
    text = "\n".join(["from course_lib.practice import *", "EXERCISES = [", ",\n".join(lines), "]"])
    (course.keys / f"{stem}.py").write_text(text)


def complete(course, cells):
    return completed(course, "one", new_notebook(cells=cells)).cells


@pytest.fixture
def built(course):
    keyed(course, QUIZ)
    return complete(course, question("quiz_miss", '"b"'))


def test_options_and_their_explanations_come_from_the_key(course, built):
    assert built[0].source == "A question.\n\n- **a.** Left\n- **b.** Right"
    assert built[3].source == "**Why.** Yes.\n\n- Not **a**. No."
    assert complete(course, built) == built
    given = nbformat.writes(without_answers(new_notebook(cells=built)))
    assert "Left" in given and "Yes." not in given and "from_key" not in given


def test_a_changed_key_rewrites_them_and_keeps_the_teachers_own_words(course, built):
    built[0].source = f"Better. {built[0].source}\n\nThink first."
    keyed(course, 'quiz("quiz_miss", right="b", a="Up", b="Down")')
    asked, *rest = complete(course, built)
    assert asked.source == "Better. A question.\n\n- **a.** Up\n- **b.** Down\n\nThink first."
    assert len(rest) == 2


@pytest.mark.parametrize(
    ("cell", "old", "new"),
    [
        (0, "Left\n- **b.** Right", "Right\n- **b.** Left"),
        (0, "- **a.** Left\n- **b.** Right", "- **b.** Right\n- **a.** Left"),
        (0, "Right", "Right\n- **c.** Neither"),
        (0, "- **a.** Left\n- **b.** Right", "a) Left\nb) Right"),
        (3, "Yes.", "Yes, indeed."),
    ],
)
def test_an_edit_to_generated_text_is_neither_lost_nor_accepted(course, built, cell, old, new):
    built[cell].source = built[cell].source.replace(old, new)
    with pytest.raises(CourseError, match=rf"one.ipynb, cell {cell + 1}: .*change in .*one.py"):
        complete(course, built)


def test_a_copied_question_gets_metadata_and_options_of_its_own(course, built):
    keyed(course, QUIZ, 'quiz("other", right="a", a=("Up", "So."), b="Down", points=3)')
    copies = [
        nbformat.from_dict(c | {"id": f"copy{n}", "source": c.source.replace("quiz_miss", "other")})
        for n, c in enumerate(built)
    ]
    asked, answer, check, why = complete(course, built + copies)[4:]
    assert asked.source.endswith("Down") and why.source == "**Why.** So."
    assert (answer.metadata.nbgrader.grade_id, check.metadata.nbgrader.points) == ("other", 3)


def test_a_whole_function_between_the_markers_keeps_its_first_line(course):
    keyed(course)
    source = "### BEGIN SOLUTION\ndef f(tp, fn):\n    return tp\n### END SOLUTION"
    given = without_answers(new_notebook(cells=complete(course, [new_code_cell(source)])))
    assert given.cells[0].source == "def f(tp, fn):\n    return ..."


@pytest.mark.parametrize(
    ("cell", "cure"),
    [
        (new_code_cell("### BEGIN SOLUTON\nx = 1\n### END SOLUTION"), "marker"),
        (new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTON"), "marker"),
        (new_code_cell("### BEGN SOLUTON\nx = 1\n### ED SOLUTON"), "marker"),
        (new_code_cell("# begin solution\nx = 1\n# end solution"), "marker"),
        (new_code_cell("### BEGIN SOLUTION\nx = 1"), "marker"),
        (new_code_cell("### BEGIN SOLUTION\n### END SOLUTION"), "assigning"),
        (new_code_cell("### BEGIN SOLUTION\nprint(1)\n### END SOLUTION"), "assigning"),
        (new_code_cell("### BEGIN SOLUTION\nx =\n### END SOLUTION"), "not valid Python"),
        (new_markdown_cell("### BEGIN SOLUTION\nIt is 1.\n### END SOLUTION"), "leak"),
        (new_markdown_cell("**Why:** it is 1."), "leak"),
        (new_markdown_cell("A question.\n\n**Why.** It is 1."), "leak"),
        (new_code_cell('check("quiz_mis")'), "Did you mean 'quiz_miss'"),
        (new_code_cell("check('quiz_miss')"), "an earlier cell"),
    ],
)
def test_a_slip_in_a_solution_is_refused_with_its_cell(course, built, cell, cure):
    with pytest.raises(CourseError, match=rf"one.ipynb, cell 5: .*{cure}"):
        complete(course, [*built, cell])


def problems(course, *lines):
    keyed(course, *lines)
    nbformat.write(new_notebook(cells=question("x", 0.75)), course.solutions / "one.ipynb")
    return list(key_checks.problems(course, "one"))


def number(*mistakes):
    return f'Number(name="x", right=0.75, mistakes=[{", ".join(mistakes)}])'


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        (number('Mistake("near", 0.75, "No.")'), "passes as right"),
        (number('Mistake("p", 0.6, "One.")', 'Mistake("q", 0.6, "Two.")'), "its own message"),
        (number('Mistake("p", 0.6, "You gave {gott}.")'), "nothing fills {gott}"),
        ('Number(name="x", right=0.75, otherwise="{total}")', "nothing fills {total}"),
        ('Number(name="x", right=0.75, hints="Count.")', "list of texts"),
        ('Open(name="x", right=1, mistakes=[Mistake("p", 0, "", when=bool)])', "does not pass"),
        ('Open(name="x", right=1, mistakes=[Mistake("p", 0, "", when=lambda f: f.no)])', "'no'"),
        ('Function(name="x", right=lambda n: 1 / n, inputs=[[0]])', "by zero"),
        ('Function(name="x", right=lambda n: oops, inputs=[[0]])', "oops"),
        (
            'Function(name="x", right=lambda a, b: a, inputs=[[1, [2]], [3, [2]]])',
            "`b` is `[2]` in",
        ),
    ],
)
def test_a_fault_in_a_key_gets_its_line_and_its_cure(course, line, cure):
    first = problems(course, line)[0]
    assert "one.py, line 3" in first and cure in first


def test_an_argument_may_vary_in_the_drawn_calls_alone(course):
    line = 'Function(name="x", right=lambda n: n, inputs=[[1]], draw_input=lambda d: [d.rand()])'
    assert problems(course, line) == []


def test_question_and_key_must_agree_and_no_name_is_used_twice(course):
    assert problems(course, number()) == []
    in_notebook, in_key = problems(course, 'Number(name="xx", right=1)')
    assert "one.ipynb, cell 3" in in_notebook and "Did you mean 'xx'" in in_notebook
    assert "one.py, line 3" in in_key and 'check("xx")' in in_key
    assert "one.py, line 4" in problems(course, number(), number())[0]
    keyed(course, number(), stem="two")
    assert "already used in two.py" in problems(read_course(course.root), number())[0]
