"""The class page tells who needs which lesson, and what was learnt."""

import csv
import re
from pathlib import Path

from course_checker.course import installed
from course_checker.keys import exercises_of
from tests.course.declared import EXERCISES
from tests.course_tools.grading.handing_in import (
    answers,
    assignment,
    code,
    grade,
    text_of,
    write,
    zipped,
)

PAGE = Path("out/class.html")


def test_a_mistake_is_counted_among_those_who_had_the_notebook(term):
    mistake = EXERCISES["axle_precision"].mistakes[0]
    files = {"a.ipynb": answers(axle_precision=mistake.answer), "b.ipynb": answers()}
    files |= {f"{x}.ipynb": answers("03_fishing_net") for x in "cde"}
    assert grade(zipped(Path("in.zip"), files), "out") == 0
    assert re.search(
        rf"{mistake.name} In axle_precision\. .*?” 1 of 2 lesson 01, Ten", text_of(PAGE)
    )


def test_blanks_lead_to_lessons_and_the_questions_have_subjects(term):
    first = installed().diagnostics[0]
    *_, last_but_one, last = exercises_of(installed(), first)
    blanks = answers(first, right=-2)
    blanks["cells"] += [code(f"{one.name} = ...") for one in (last_but_one, last)]
    assert grade(zipped(Path("in.zip"), {"a.ipynb": blanks, "b.ipynb": answers(first)}), "out") == 0
    page, lessons = text_of(PAGE), [installed().lesson(q.lesson) for q in (last_but_one, last)]
    assert re.search(
        rf" a \d+ of \d+ ok {lessons[0].number}, {lessons[1].number} b (\d+) of \1 ok$",
        page.replace(" ,", ","),
    )
    assert f"{lessons[1].title} 1 of 2" in page
    assert "Question diagnostic" not in page and not re.search(r"Question \d+ diagnostic", page)
    assert f"lesson {lessons[1].number}, " in text_of(Path("out/feedback/a.html"))


def test_a_student_whom_one_typo_cost_most_marks_stands_out(term):
    typo = assignment(term(), "a")
    rest = "\n".join(cell["source"] for cell in typo["cells"][1:-2])
    typo["cells"][1:-2] = [code(f"scores = scroes\n{rest}")]
    weak = answers("assignment_1", right=1, student_id="b")
    assert grade(zipped(Path("in.zip"), {"a.ipynb": typo, "b.ipynb": weak}), "out") == 0
    said = re.findall(r"(\w+): lost (\d+) of 20 points.*?in cell (\d)", text_of(PAGE))
    assert said == [("a", "16", "2")]


def test_the_gain_is_for_those_who_sat_both_though_moodle_renumbers_them(term):
    before, after = installed().diagnostics
    for quiz, start, right in [
        (before, 10, {"A": 1, "B": 0, "Twin": 0, "C": 3}),
        (after, 50, {"B": 2, "A": 1, "Twin": 3, "D": 3}),
    ]:
        for n, (name, count) in enumerate([*right.items(), ("Twin", 1)], start):
            work = answers(quiz, right=count, **{exercises_of(installed(), quiz)[-1].name: "z"})
            write(Path(quiz, f"Student {name}_{n}_assignsubmission_file/hw.ipynb"), work)
        assert grade(quiz, "out") == 0
    one, two, three = (lesson.title for lesson in installed().lessons[:3])
    assert "for the 2 who sat both" in text_of(PAGE)
    assert f"{one} 50% 100% +50 {two} 0% 50% +50 {three} 0% 0% 0" in text_of(PAGE)


def test_extra_questions_show_in_the_gain_and_change_no_score_or_column(term):
    before, after = installed().diagnostics
    write(Path("in/kim/a.ipynb"), answers(before, right=11))
    write(Path("in/kim/b.ipynb"), answers(after))
    unsure = answers(before, diagnostic_13="a")
    write(Path("in/lee/a.ipynb"), unsure)
    write(Path("in/lee/b.ipynb"), answers(after))
    assert grade("in", "out") == 0
    rows = list(csv.DictReader(Path("out/grades.csv").read_text("utf-8").splitlines()))
    assert [(row["points"], row["possible"]) for row in rows] == [("11", "11")] * 4
    assert "diagnostic_11" in rows[0] and "diagnostic_12" not in rows[0]
    page = text_of(PAGE)
    assert f"{installed().lesson(14).title} (1 had this question) 0% 100% +100" in page
    assert f"{installed().lesson(15).title} (1 had this question) 100% 100% 0" in page
