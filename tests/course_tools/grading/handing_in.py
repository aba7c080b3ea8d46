"""Notebooks as students hand them in, made from the course's own."""

import csv
import html
import json
import re
import threading
import zipfile

from course_checker.course import installed
from course_checker.keys import exercises_of
from course_checker.observe import observe
from course_tools.classroom.cases import case_for
from course_tools.cli import main
from course_tools.grading.running.runs import Incident, Run
from tests.course.declared import EXERCISES

ONE_AT_A_TIME = threading.Lock()
PRACTICE = "01_ten_scores"
RIGHT_FPR = f"axle_fpr = {EXERCISES['axle_fpr'].right}"


def load(name=PRACTICE, folder=None):
    folder = folder or installed().solutions
    return json.loads((folder / f"{name}.ipynb").read_bytes())


def code(source):
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": []}


def cell(notebook, grade_id):
    [found] = [
        c
        for c in notebook["cells"]
        if c["metadata"].get("nbgrader", {}).get("grade_id") == grade_id
    ]
    return found


def changed(notebook, **sources):
    """Each named cell gets a new source, or is deleted for None."""
    for grade_id, source in sources.items():
        if source is None:
            notebook["cells"].remove(cell(notebook, grade_id))
        else:
            cell(notebook, grade_id)["source"] = source
    return notebook


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def answers(notebook=PRACTICE, right=None, questions=None, **more):
    """A notebook of the first `right` answers that are not functions, and `more`."""
    questions = questions or exercises_of(installed(), notebook, more.get("student_id", ""))
    values = [(one.name, one.right) for one in questions if not callable(one.right)][:right]
    return {"cells": [code(f"{name} = {value!r}") for name, value in (dict(values) | more).items()]}


def in_this_process(task, *_):
    """Stands in for a kernel, where a test is about what is done with the marks."""
    run, variables = Run(), {}
    with ONE_AT_A_TIME:  # trying an answer swaps sys.stdout, which the threads share
        for one in task.cells:
            try:
                exec(one.source * one.is_code, variables)
            except Exception as error:
                run.incidents[one.number] = [
                    Incident(one.number, "stopped with an error.", repr(error))
                ]
        for probe in task.probes:
            run.seen[probe["name"]] = observe(task.own_probe(probe, run.seen), variables)
    return run


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else json.dumps(content))
    return path


def grade(source, out, *flags):
    return main(["grade", str(source), "--out", str(out), *map(str, flags)])


def points(out):
    return {student: row["points"] for student, row in grades(out).items()}


def uploaded(out):
    """The grades in the file for Canvas, by id."""
    rows = csv.DictReader((out / "gradebook.csv").read_text(encoding="utf-8").splitlines())
    return {row["ID"]: list(row.values())[-1] for row in rows if row["ID"]}


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def text_of(page):
    """A page's words, on one line."""
    body = page.read_text(encoding="utf-8").partition("<body")[2]
    return " ".join(
        html.unescape(
            re.sub(r"</?(code|strong)>|(<[^>]+>)", lambda m: " " * bool(m[2]), body)
        ).split()
    )


def contents(folder):
    """Every file but the caches."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        p: p.read_bytes()
        for p in files
        if not re.search(r"\.(results|unfinished|handed-in|staging)", str(p))
    }


def assignment(course, student_id, **more):
    """Assignment 1 with every answer right but the function, which is worth 3 of the 20."""
    questions = case_for(course, "assignment_1", student_id).questions
    more = {"student_id": student_id, "written_answer": "Use the cheapest."} | more
    return answers(questions=questions, **more)
