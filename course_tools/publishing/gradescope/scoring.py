"""Mark one submission in Gradescope's folders, and write the results in its format."""

import json
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from course_checker.assignments.handout import EXAMPLE_ID, tidy_id
from course_checker.atomic_write import replace_file
from course_checker.course import Course, read_course
from course_tools.classroom import private
from course_tools.classroom.case_stamps import PUBLIC
from course_tools.classroom.roster import Roster
from course_tools.grading.marks.marking import mark
from course_tools.grading.marks.results import MACHINE_FAULT, Result
from course_tools.grading.running.kernel import is_isolated
from course_tools.grading.running.limits import Limits
from course_tools.grading.submissions.notebooks import Catalogue, Cell, Ungradable, cells_of
from course_tools.grading.submissions.uploads import uploads_in

NOBODY = 65534  # the user who owns nothing
User = Mapping[str, object]  # as submission_metadata.json describes whoever handed the work in
Test = dict[str, object]


def score(root: Path) -> None:
    """After a fault of the machine there are no results, which Gradescope shows as a failure."""
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    course, notebook = read_course(root / "source" / "course"), settings["notebook"]
    users = json.loads((root / "submission_metadata.json").read_bytes()).get("users") or []
    user = NOBODY if os.geteuid() == 0 else None
    limits = Limits(settings["seconds"], settings["megabytes"], user=user)
    if user is None and not is_isolated(limits):
        sys.exit("Not graded: it takes root or bubblewrap to keep the keys from a student's code.")
    catalogue = Catalogue(course)
    try:
        cells = _handed_in(root / "submission", catalogue, notebook)
        result = mark(course, notebook, cells, limits, threading.Event())
    except Ungradable as cause:
        result = Result(notebook, *cause.args)
    if result.status == MACHINE_FAULT:
        sys.exit(f"Not graded. {result.advice} Run the autograder again.")
    if result.status == "ok" and (doubt := _doubt(course, result, users)):
        print(f"{doubt} Under that id, the work would earn {result.points} points.")
        result = replace(result, status="not under your own id", advice=doubt, verdicts=())
    results = {
        "score": result.points or 0,
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_receipt(result), *_marks(result, catalogue)],
    }
    replace_file(root / "results" / "results.json", json.dumps(results, indent=1).encode())


def _handed_in(folder: Path, catalogue: Catalogue, notebook: str) -> list[Cell]:
    found, causes = [], []
    with uploads_in(folder) as uploads:
        for upload in uploads:
            try:
                if (name := catalogue.recognise(cells := cells_of(upload))) == notebook:
                    found.append(cells)
                else:
                    causes.append(f"{upload.name} is {name}.")
            except Ungradable as cause:
                causes.append("{}: {}. {}".format(upload.name, *cause.args))
    if len(found) > 1:
        raise Ungradable(f"{len(found)} copies of {notebook}", "Hand in only the one to be marked.")
    if not found:
        raise Ungradable(f"no {notebook}", " ".join(causes[:5]) or "Hand in the notebook.")
    return found[0]


def _doubt(course: Course, result: Result, users: Sequence[User]) -> str:
    """Why the id is not the submitter's own, if it is not. An instructor's trial has no users."""
    if not users or not result.student_id:
        return ""
    if result.student_id == EXAMPLE_ID:
        return f"`{EXAMPLE_ID}` is the id of the published solution. Use your own."
    roster = private.roster_of(course)
    if roster and result.handout == PUBLIC:  # whose answers anyone can look up
        return "This is the public case of that id. Work in the notebook from your handout."
    if not roster or not (owner := roster.person(result.student_id)):
        return ""
    own_ids = {_own_id(roster, user) for user in users} - {""}
    if owner.id in own_ids:
        return ""
    if own_ids:
        return f"The notebook uses the id `{result.student_id}`, which is another student's."
    emails = ", ".join(str(user.get("email")) for user in users)
    return f"The roster does not link `{result.student_id}` to {emails}. Tell your instructor."


def _own_id(roster: Roster, user: User) -> str:
    """By their email, or else its start. A name can change, and `id` is Gradescope's own."""
    email = tidy_id(user.get("email"))
    for clue in filter(None, [email, email.split("@")[0]]):
        fits = [
            one.id
            for one in roster.people
            if clue in map(tidy_id, (one.id, one.email, one.login, one.school_id))
        ]
        if len(fits) == 1:
            return fits[0]
    return ""


def _receipt(result: Result) -> Test:
    """What a student sees at once. It must not tell a right answer from a wrong one."""
    lines = [f"Not graded: {result.status}. {result.advice}"]
    if result.status == "ok":
        blank = [v.exercise for v in result.verdicts if v.status in ("unanswered", "missing")]
        lines = [f"Your copy of {result.notebook} was run."]
        if blank:
            lines.append(f"No answer was found for: {', '.join(blank)}.")
    lines += [f"Cell {one.cell} {one.message}\n{one.detail}".strip() for one in result.incidents]
    return _test("Handing in", "\n".join(lines), result.status == "ok", "visible")


def _marks(result: Result, catalogue: Catalogue) -> list[Test]:
    """An assignment's marks wait until they are published, or a student could try every answer."""
    is_sealed = result.notebook in catalogue.course.assignments
    shown, tests = "after_published" if is_sealed else "visible", []
    headings = catalogue.headings(result.notebook)
    for one in result.verdicts:
        name, said = headings.get(one.exercise) or one.exercise, f"{one.message}\n{one.detail}"
        test = _test(name, said.strip(), one.status == "right", shown)
        tests.append(test | {"score": one.points, "max_score": one.possible})
    if result.written and result.verdicts:
        tests.append(_test("Written answer, which a person marks", result.written, True, shown))
    return tests


def _test(name: str, output: str, passed: bool, visibility: str) -> Test:
    status = "passed" if passed else "failed"
    return {"name": name, "status": status, "output": output, "visibility": visibility}


if __name__ == "__main__":
    score(Path.cwd())
