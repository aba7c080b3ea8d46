"""Turn what was seen in a student's kernel into points, here in the grader's own process."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from course_checker.assignments.case import Written
from course_checker.assignments.handout import tidy_id
from course_checker.assignments.student_sheet import NotOnRoster
from course_checker.course import Course
from course_checker.exercise import Exercise, Verdict
from course_checker.keys import exercises_of, without_unasked
from course_checker.observe import Probe
from course_checker.settings import CourseError
from course_lib.practice import Choice, Function, Selection
from course_tools.classroom import cases
from course_tools.classroom.case_stamps import claim_in
from course_tools.grading.marks.handouts import Handout, UnknownCase, candidates
from course_tools.grading.marks.lost_answers import explained, overwritten
from course_tools.grading.marks.results import (
    MACHINE_FAULT,
    NEEDS_ITS_COURSE,
    NO_ID,
    NOT_ON_ROSTER,
    UNKNOWN_CASE,
    Result,
    case_text,
)
from course_tools.grading.marks.written_answer import written_answer
from course_tools.grading.running.limits import Limits, MachineFault
from course_tools.grading.running.runs import Run, Task, run_notebook
from course_tools.grading.submissions.notebooks import Cell, Ungradable, course_cells
from course_tools.material.attachments import attachments

Runner = Callable[[Task], Run]
_BLANK = ("unanswered", "missing")


def unmarked(course: Course, notebook: str, status: str, advice: str = "") -> Result:
    """The result of a notebook that has no points, or none yet."""
    possible = sum(exercise.points for exercise in exercises_of(course, notebook))
    return Result(notebook, status, advice, possible=possible)


def mark(
    course: Course,
    notebook: str,
    cells: Sequence[Cell],
    limits: Limits,
    cancel: threading.Event,
    keep_seal: bool = False,
    usual: str = "",
) -> Result:
    """Run and judge one notebook. With `keep_seal`, an assignment is judged on form alone.

    `usual` is the stamp of the handout that the work is likely to answer, if it does not say.
    """
    secrets = (course.root, course.solutions, course.keys, *course.root.glob("private*"))
    hiding = replace(limits, hidden=(*limits.hidden, *secrets))
    work = _Work(course, notebook, cells, lambda task: run_notebook(task, hiding, cancel))
    try:
        if notebook not in course.assignments:
            return work.as_practice(keep_seal)
        if keep_seal:
            return work.against(Handout(course, notebook), keep_seal=True).result
        return _against_its_case(work, usual)
    except Ungradable as cause:
        return unmarked(course, notebook, *cause.args)
    except UnknownCase as cause:
        return unmarked(course, notebook, UNKNOWN_CASE, str(cause))
    except MachineFault as fault:
        return unmarked(course, notebook, MACHINE_FAULT, str(fault))


@dataclass(frozen=True)
class _Fit:
    """A result against one handout, and how many answers show that it is the right one."""

    result: Result
    answered: int = 0  # of the questions whose answers differ from case to case
    right: int = 0

    @property
    def is_perfect(self) -> bool:
        has_errors = any(incident.failed for incident in self.result.incidents)
        return self.result.status == "ok" and self.right == self.answered and not has_errors

    @property
    def is_good(self) -> bool:
        return self.right >= max(2, self.answered / 2)


@dataclass(frozen=True)
class _Work:
    course: Course
    notebook: str
    cells: Sequence[Cell]
    run: Runner

    def as_practice(self, keep_seal: bool) -> Result:
        exercises = exercises_of(self.course, self.notebook)
        probes = [one.probe for one in exercises]
        run = self.run(Task(self.cells, probes, attachments(self.course), _no_sheet))
        return self._result(run, _each_alone(exercises, run, keep_seal))

    def against(self, handout: Handout, keep_seal: bool = False) -> _Fit:
        probes = [one.probe for one in exercises_of(self.course, self.notebook)]
        probes = [{"name": "student_id"}, *probes, {"name": Written.name}]
        sheet, own_probe = partial(_sheet, handout), partial(_own_probe, handout)
        run = self.run(Task(self.cells, probes, attachments(self.course), sheet, own_probe))
        student_id, changed_id = _id_in(run.seen), overwritten("student_id", run)
        text = written_answer(_value(run.seen.get(Written.name)), self.cells, self._blank())
        so_far = replace(self._result(run, ()), student_id=student_id, written=text)
        try:
            case = handout.case(student_id)
        except NotOnRoster as refusal:
            advice = f"{refusal} {changed_id}".strip()
            return _Fit(replace(so_far, status=NOT_ON_ROSTER, advice=advice))
        if keep_seal:
            judged = _each_alone(case.questions, run, keep_seal)
        else:
            judged = cases.judged(self.course, self.notebook, case, run.seen)
        verdicts = self._result(run, judged).verdicts
        if not student_id and any(verdict.status not in _BLANK for verdict in verdicts):
            cure = changed_id or "Set `student_id` in the first code cell."
            advice = f"The answers belong to no case. {cure}"
            return _Fit(replace(so_far, status=NO_ID, advice=advice))
        result = replace(so_far, verdicts=verdicts, possible=sum(q.points for q in case.questions))
        if keep_seal or not student_id:
            return _Fit(result)
        result = replace(
            result,
            case=case_text(case),
            handout=handout.stamp,
            by_released_key=handout.needs_released_key(student_id),
        )
        telling = [q for q in case.questions if not isinstance(q, Function | Choice | Selection)]
        statuses = [one.status for one in _each_alone(telling, run, keep_seal=False)]
        return _Fit(result, sum(one not in _BLANK for one in statuses), statuses.count("right"))

    def _result(self, run: Run, judged: Sequence[Verdict]) -> Result:
        verdicts = without_unasked(self.course, (explained(one, self.cells, run) for one in judged))
        return replace(
            unmarked(self.course, self.notebook, "ok"),
            verdicts=tuple(verdicts),
            incidents=tuple(incident for found in run.incidents.values() for incident in found),
        )

    def _blank(self) -> list[Cell]:
        path = self.course.exercises / f"{self.notebook}.ipynb"
        return course_cells(path) if path.is_file() and not self.course.is_handout else []


def _against_its_case(work: _Work, usual: str) -> Result:
    """Marked against the handout that it names, unless its answers clearly belong to another."""
    claim = claim_in(cell.source for cell in work.cells if cell.is_code)
    possible = candidates(work.course, work.notebook, claim, usual)
    if possible is None:
        advice = "Give --course the folder that the handout was released from."
        return unmarked(work.course, work.notebook, NEEDS_ITS_COURSE, advice)
    best = work.against(possible.likeliest)
    student_id = best.result.student_id
    tried = {best.result.case.digest} if best.result.case else set()
    for handout in possible.others:
        if not student_id or best.is_perfect:
            break
        with suppress(NotOnRoster, UnknownCase):
            if (digest := cases.case_digest(handout.case(student_id))) not in tried:
                tried.add(digest)
                other = work.against(handout)
                is_later_on_roster = best.result.status == NOT_ON_ROSTER and (
                    handout.term is possible.likeliest.term
                )
                if is_later_on_roster or (other.is_good and other.right > best.right):
                    best = other
    if not possible.is_sure and best.answered and not best.is_good:
        raise UnknownCase
    return best.result


def _each_alone(exercises: Sequence[Exercise], run: Run, keep_seal: bool) -> Sequence[Verdict]:
    return [
        (one.form if keep_seal and one.sealed else one.judge)(run.seen.get(one.name))
        for one in exercises
    ]


def _own_probe(handout: Handout, probe: Probe, seen: Mapping[str, object]) -> Probe:
    """A function is tried on the calls of the student's own case. The id is looked at first."""
    if "calls" not in probe:
        return probe
    try:
        questions = handout.case(_id_in(seen)).questions
    except (NotOnRoster, UnknownCase):  # so nothing will be judged
        return probe
    return next((one.probe for one in questions if one.name == probe["name"]), probe)


def _sheet(handout: Handout, assignment: str, student_id: str) -> tuple[str, str]:
    """What `my_case` is given in the kernel, or else why it is given nothing."""
    if assignment != handout.assignment:
        return _no_sheet(assignment, student_id)
    try:
        return handout.sheet(tidy_id(student_id)), ""
    except CourseError:  # a slip in the course stops the run
        raise
    except ValueError as refusal:
        return "", str(refusal)


def _no_sheet(assignment: str, _student_id: str) -> tuple[str, str]:
    return "", f"There is no {assignment} here."


def _id_in(seen: Mapping[str, object]) -> str:
    return tidy_id(_value(seen.get("student_id")))


def _value(observation: object) -> object:
    return observation.get("value") if isinstance(observation, dict) else None
