"""Turn what was seen in a student's kernel into points, here in the grader's own process."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from course_lib.course import Course
from course_lib.practice import extras
from course_lib.practice.assignments.case import Written
from course_lib.practice.assignments.handout import tidy_id
from course_lib.practice.exercise import Exercise, Verdict
from course_lib.practice.keys import exercises_of
from course_lib.practice.observe import Probe
from course_lib.settings import CourseError
from course_tools import cases, private
from course_tools.attachments import attachments
from course_tools.grading.limits import Limits, MachineFault
from course_tools.grading.notebooks import Cell, Ungradable
from course_tools.grading.running import Incident, Run, Task, run_notebook

MACHINE_FAULT = "not graded: a fault of the grading machine"
NO_ID, NOT_ON_ROSTER = "no student id", "id not on the roster"
NEEDS_ITS_COURSE = "a private case, which needs --course"


@dataclass(frozen=True)
class Result:
    notebook: str  # "" if the file was not recognised
    status: str = "ok"
    advice: str = ""  # for the student, when the status is not "ok"
    verdicts: tuple[Verdict, ...] = ()
    incidents: tuple[Incident, ...] = ()
    student_id: str = ""
    possible: int | None = None  # without the points for the written answer
    written: str = ""  # the whole of the written answer, which a person marks

    @property
    def points(self) -> int | None:
        """None is not 0: nobody knows what a file that could not be graded is worth."""
        return sum(verdict.points for verdict in self.verdicts) if self.status == "ok" else None


def unmarked(course: Course, notebook: str, status: str, advice: str = "") -> Result:
    """The result of a notebook that has no points, or none yet."""
    possible = sum(exercise.points for exercise in _questions(course, notebook))
    return Result(notebook, status, advice, possible=possible)


def mark(
    course: Course,
    notebook: str,
    cells: Sequence[Cell],
    limits: Limits,
    cancel: threading.Event,
    keep_seal: bool = False,
) -> Result:
    """Run and judge one notebook. With `keep_seal`, an assignment is judged on form alone."""
    probes = [exercise.probe for exercise in _questions(course, notebook)]
    if notebook in course.assignments:
        if cases.lacks_its_course(course, notebook, (c.source for c in cells if c.is_code)):
            advice = "Give --course the folder that the handout was released from."
            return unmarked(course, notebook, NEEDS_ITS_COURSE, advice)
        probes = [{"name": "student_id"}, *probes, {"name": Written.name}]
    sheet, own_probe = partial(_sheet, course, notebook), partial(_own_probe, course, notebook)
    task = Task(cells, probes, attachments(course), sheet, own_probe)
    secrets = (course.root, course.solutions, course.keys, private.folder_of(course))
    try:
        run = run_notebook(task, replace(limits, hidden=(*limits.hidden, *secrets)), cancel)
    except Ungradable as cause:
        return unmarked(course, notebook, *cause.args)
    except MachineFault as fault:
        return unmarked(course, notebook, MACHINE_FAULT, str(fault))

    student_id, written = tidy_id(_value(run.seen.get("student_id"))), run.seen.get(Written.name)
    result = replace(
        unmarked(course, notebook, "ok"),
        incidents=tuple(incident for found in run.incidents.values() for incident in found),
        student_id=student_id,
        written=_sentences(_value(written)),
    )
    changed_id = _overwritten("student_id", run)
    try:
        judged = _judged(course, notebook, student_id, run, keep_seal)
    except cases.NotOnRoster as refusal:
        return replace(result, status=NOT_ON_ROSTER, advice=f"{refusal} {changed_id}".strip())
    verdicts = tuple(extras.asked(course, (_explained(verdict, cells, run) for verdict in judged)))
    answered = any(verdict.status not in ("unanswered", "missing") for verdict in verdicts)
    if notebook in course.assignments and answered and not student_id:
        cure = changed_id or "Set `student_id` in the first code cell."
        return replace(result, status=NO_ID, advice=f"The answers belong to no case. {cure}")
    return replace(result, verdicts=verdicts)


def _questions(course: Course, notebook: str, student_id: str = "") -> Sequence[Exercise]:
    """Their names and points are the same for every id."""
    if notebook in course.assignments:
        return cases.case_for(course, notebook, student_id).questions
    return exercises_of(course, notebook)


def _own_probe(course: Course, notebook: str, probe: Probe, seen: Mapping[str, object]) -> Probe:
    """A function is tried on the calls of the student's own case. The id is looked at first."""
    if "calls" not in probe:
        return probe
    try:
        questions = _questions(course, notebook, tidy_id(_value(seen.get("student_id"))))
    except cases.NotOnRoster:  # so nothing will be judged
        return probe
    return next(one.probe for one in questions if one.name == probe["name"])


def _judged(
    course: Course, notebook: str, student_id: str, run: Run, keep_seal: bool
) -> Sequence[Verdict]:
    if notebook in course.assignments and not keep_seal:
        return cases.judged(course, notebook, student_id, run.seen)
    return [
        (one.form if keep_seal and one.sealed else one.judge)(run.seen.get(one.name))
        for one in _questions(course, notebook, student_id)
    ]


def _sheet(course: Course, notebook: str, assignment: str, student_id: str) -> tuple[str, str]:
    """What `my_case` is given in the kernel, or else why it is given nothing."""
    try:
        return cases.sheet_for(course, assignment, tidy_id(student_id)), ""
    except ValueError as refusal:
        # A slip in the course stops the run, but not one that a notebook has gone looking for.
        if isinstance(refusal, CourseError) and assignment == notebook:
            raise
        return "", str(refusal) if assignment == notebook else f"There is no {assignment} here."


def _sentences(written: object) -> str:
    if not isinstance(written, str) or not written.strip(". \n"):
        return ""
    return written.strip().encode(errors="replace").decode()


def _overwritten(name: str, run: Run) -> str:
    """A sentence on the later cell that undid what an earlier one gave this name, if any did."""
    *earlier, last = run.set_by.get(name, [0])
    if last and run.removed_by.get(name, 0) > last:
        return (
            f"Cell {last} sets `{name}`, but cell {run.removed_by[name]} removes it, as `del` and "
            "`%reset` do. Answers are read after the last cell."
        )
    if earlier:
        return (
            f"Cell {earlier[-1]} sets `{name}`, and then cell {last} changes it. "
            "Its last value is the one that counts."
        )
    return ""


def _value(observation: object) -> object:
    return observation.get("value") if isinstance(observation, dict) else None


def _explained(verdict: Verdict, cells: Sequence[Cell], run: Run) -> Verdict:
    """The verdict, with whatever the run shows of why its answer was lost."""
    name = verdict.exercise
    if name in run.stopped:
        return replace(verdict, message=f"When it was tried, `{name}` {run.stopped[name]}.")
    if verdict.status in ("right", "ready"):
        return verdict
    if verdict.status not in ("missing", "unanswered"):
        causes = filter(None, [_overwritten(name, run), _overwritten("student_id", run)])
        return replace(verdict, message=" ".join([verdict.message, *causes]))
    homes = [cell for cell in reversed(cells) if cell.defines(name)]
    for cell in homes:
        for incident in run.incidents.get(cell.number, []):
            if incident.failed:
                message = f"Cell {cell.number}, which holds `{name}`, {incident.message}"
                return replace(verdict, status="error", message=message, detail=incident.detail)
    if cause := _overwritten(name, run):
        return replace(verdict, message=cause)
    if verdict.status == "unanswered":
        return verdict
    if text := next((cell for cell in homes if not cell.is_code), None):
        cause = (
            f"Cell {text.number} seems to hold it, but is a Markdown or raw cell, and never runs."
        )
    else:
        cause = "Its cell may have been deleted, or the name changed."
    return replace(verdict, message=f"`{name}` is missing from the code. {cause}")
