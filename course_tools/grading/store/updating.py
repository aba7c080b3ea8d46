"""Mark the work that a run is given, and decide what it may change among the stored grades."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from course_tools.grading.marks.basis import UNRECORDED, Basis, basis_of, key_digest
from course_tools.grading.marks.marking import mark, unmarked
from course_tools.grading.marks.results import MACHINE_FAULT, Result
from course_tools.grading.running.limits import Limits
from course_tools.grading.running.workers import default_jobs
from course_tools.grading.store import unfinished
from course_tools.grading.store.changes import shown
from course_tools.grading.store.decisions import version_of
from course_tools.grading.store.doubts import doubted
from course_tools.grading.store.grades import Grade
from course_tools.grading.store.intake import Given
from course_tools.grading.store.request import Request
from course_tools.grading.submissions.attempts import Submission
from course_tools.grading.submissions.identity import Directory
from course_tools.grouping import grouped
from course_tools.parallel import in_parallel


class Interrupted(Exception):
    """Raised with the number of notebooks that were left."""


@dataclass(frozen=True)
class _Job:
    submission: Submission
    limits: Limits
    basis: Basis
    usual: str  # the stamp of the handout that it is likely to answer


class Update:
    """One run's effect on the stored grades. A grade whose work is not given is not touched."""

    def __init__(
        self, asked: Request, stored: Mapping[str, Grade], given: Given, directory: Directory
    ) -> None:
        self._asked, self._given, self._directory = asked, given, directory
        self._stored = {key: grade for key, grade in stored.items() if key not in given.renamed}
        self._of_notebook = grouped(self._stored.values(), lambda grade: grade.notebook)
        notebooks = {one.file.notebook for one in given.submissions} - {""}
        self.keys = {name: key_digest(asked.course, name) for name in notebooks}
        self._usual = {name: self._usual_handout(name) for name in notebooks}
        self.notes: list[str] = []
        self.machine_failed = False

    def grades(self) -> dict[str, Grade]:
        """Every grade, old and new, by its key. marks.csv has yet to be applied."""
        offered = [one for one in self._given.submissions if self._is_in_turn(one)]
        jobs = [job for one in offered if (job := self._job(one))]
        marked = dict(zip([job.submission.key for job in jobs], self._marked(jobs), strict=True))
        graded = [self._graded(one, marked.get(one.key)) for one in offered]
        if self._asked.for_credit:
            graded, notes = doubted(self._asked.course, self._directory, self._stored, graded)
            self.notes += notes
        new = [grade for grade in graded if self._may_replace(grade)]
        if self._asked.source is None:
            new = self._with_lateness_from_the_worksheet()
        return self._stored | {grade.key: grade for grade in new}

    def _with_lateness_from_the_worksheet(self) -> list[Grade]:
        """A worksheet that is given by itself settles only what was not known."""
        grades = self._of_notebook.get(self._given.notebook, [])
        return [
            replace(grade, system_says_late=self._directory.lateness(grade.submission))
            for grade in grades
            if grade.system_says_late is None
        ]

    # Before anything is run

    def _is_in_turn(self, new: Submission) -> bool:
        old = self._stored.get(new.key)
        if old is None or self._asked.replace or _is_same(old, new):
            return True
        cause = self._why_it_cannot_replace(old, new) if old.stands else ""
        if old.stands or old.result.status == "ok":  # work that is held or refused has its turn too
            cause = cause or self._why_older(old, new)
        if cause:
            self._keep(old, new, cause)
        return not cause

    def _why_it_cannot_replace(self, old: Grade, new: Submission) -> str:
        file = new.file
        if new.fault:
            return new.fault[0]
        if old.file.answers and not file.answers:
            return "it has no answers"
        if file.sitting > old.file.sitting:
            return ""
        if file.sitting < self._sittings(new):
            return "it is from a sitting before their resit"
        counts = self._asked.for_credit or file.notebook in self._asked.course.assignments
        if counts and new.key in self._given.incidental:
            return f"it came with other notebooks, and --assignment {file.notebook} was not given"
        is_on_time = new.canvas is not None and new.canvas.late is False
        is_later = new.attachment > old.submission.attachment
        if is_on_time and is_later and old.system_says_late and self._given.is_guessed:
            return "it is on time after late work, so it may be from another assignment's download"
        return ""

    def _why_older(self, old: Grade, new: Submission) -> str:
        if new.file.digest in old.submission.set_aside:
            return "an attempt that has been set aside before"
        if new.file.sitting < old.file.sitting:
            return "it is from a sitting before their resit"
        if new.file.sitting == old.file.sitting and 0 < new.attachment < old.submission.attachment:
            return "an earlier upload than the one that was graded"
        return ""

    def _sittings(self, new: Submission) -> int:
        return self._directory.roster.sittings(new.file.notebook, new.file.own_id)

    def _job(self, new: Submission) -> _Job | None:
        """None if there is nothing to run, or if the stored result is what running would give."""
        if new.fault:
            return None
        notebook, old = new.file.notebook, self._same_work(new)
        limits = self._limits([old] if old and old.basis else self._of_notebook.get(notebook, []))
        basis = basis_of(self.keys[notebook], limits)
        is_current = old is not None and old.basis is not None and old.basis.marks_like(basis)
        if old and is_current and not (old.result.may_go_better or self._asked.regrade):
            return None
        return _Job(new, limits, basis, (old and old.result.handout) or self._usual[notebook])

    def _limits(self, alike: Sequence[Grade]) -> Limits:
        """Those that were asked for, or else those that such work has had before."""
        asked, default = self._asked, Limits()
        before = [grade.basis for grade in alike if grade.basis]
        return Limits(
            asked.seconds or max((one.seconds for one in before), default=default.seconds),
            asked.megabytes or max((one.megabytes for one in before), default=default.megabytes),
            asked.isolated,
            hidden=tuple(p.resolve() for p in (asked.source, asked.out, asked.gradebook) if p),
        )

    def _usual_handout(self, notebook: str) -> str:
        stamps = {g.key: g.result.handout for g in self._of_notebook.get(notebook, [])}
        for one in self._given.submissions:
            if one.file.notebook == notebook and one.file.stamp:
                stamps[one.key] = one.file.stamp
        counts = Counter(filter(None, stamps.values()))
        return max(sorted(counts), key=counts.__getitem__, default="")

    # Running

    def _marked(self, jobs: Sequence[_Job]) -> list[tuple[Result, Basis]]:
        if not jobs:
            return []
        largest = max((job.limits for job in jobs), key=lambda limits: limits.megabytes)
        results = in_parallel(self._mark, jobs, self._asked.jobs or default_jobs(largest))
        if left := results.count(None):
            raise Interrupted(left)
        self.machine_failed = any(one and one.status == MACHINE_FAULT for one in results)
        return [(one, job.basis) for one, job in zip(results, jobs, strict=True) if one]

    def _mark(self, job: _Job, cancel: threading.Event) -> Result:
        course, file = self._asked.course, job.submission.file

        def run() -> Result:
            cells = self._given.cells(file)
            return mark(course, file.notebook, cells, job.limits, cancel, usual=job.usual)

        return unfinished.remembered(self._asked.out, (file.digest, job.basis, job.usual), run)

    # Afterwards

    def _graded(self, new: Submission, marked: tuple[Result, Basis] | None) -> Grade:
        rules = None
        if self._asked.for_credit:
            rules = self._asked.course.assignments.get(new.file.meant_for)
        identity, late = self._directory.identity(new), self._directory.lateness(new)
        if old := self._same_work(new):
            grade = self._marked_again(old, *marked) if marked else old
            self.notes += [f"{new.student.name}: {n}" for n in new.notes if n not in old.notes]
            return replace(
                grade,
                submission=_with_seen(old.submission, new),
                identity=identity
                if identity.own_ids or not old.identity.is_known
                else old.identity,
                system_says_late=_lateness_of_same_work(old, new, late),
                rules=rules,
            )
        result, basis = marked or (self._not_run(new), None)
        if old := self._stored.get(new.key):
            new = _with_seen(new, old.submission)
            # A resit has a date of its own. Any other attempt is no earlier than the last.
            if late is None and old.system_says_late and new.file.sitting == old.file.sitting:
                late = True
        return Grade(new, result, basis, version_of(new, result), identity, late, rules)

    def _not_run(self, new: Submission) -> Result:
        result, expected = Result("", new.fault[0], new.fault[1]), new.file.expected
        if self._asked.for_credit and expected in self._asked.course.practice:
            # so that it can be given a total by hand
            return replace(result, possible=unmarked(self._asked.course, expected, "").possible)
        return result

    def _marked_again(self, old: Grade, result: Result, basis: Basis) -> Grade:
        """The version stays, so that what was typed in marks.csv for this work still holds."""
        if old.result.status != "ok":
            return replace(
                old, result=result, basis=basis, version=version_of(old.submission, result)
            )
        name, cases = old.student.name, (old.result.case, result.case)
        stays = f"{name}: {old.notebook} keeps its marks"
        if result.status != "ok":
            self.notes.append(f"{stays}, as it could not be marked again ({result.status})")
        elif self._asked.replace:
            return replace(old, result=result, basis=basis)
        elif cases[0] and cases[1] and not cases[0].has_figures_of(cases[1]):
            self.notes.append(f"{stays}, as the key no longer draws the case that it answers")
        elif result.by_released_key and not self._asked.regrade:  # and so without corrections
            self.notes.append(f"{stays}, as the key no longer draws the case that it answers")
            return replace(old, basis=basis)
        elif _is_from_1_0(old) and not self._asked.regrade and _is_lower(result, old.result):
            self.notes.append(
                f"{stays} from an earlier version. Today it would earn {result.points} in place "
                f"of {old.result.points}: for that, give it again with --regrade"
            )
            return replace(old, basis=replace(basis, software=UNRECORDED))
        else:
            return replace(old, result=result, basis=basis)
        return old

    def _may_replace(self, new: Grade) -> bool:
        old = self._stored.get(new.key)
        if old is None or not old.stands or self._asked.replace or _is_same(old, new.submission):
            return True
        if cause := new.doubt if new.result.status == "ok" else new.result.status:
            self._keep(old, new.submission, cause)
        return not cause

    def _keep(self, old: Grade, new: Submission, cause: str) -> None:
        self.notes.append(
            f"{new.student.name}: {new.file.name} was set aside ({cause}), so {old.notebook} stays "
            f"at {shown(old)}. To use it all the same, grade it alone with --replace"
        )

    def _same_work(self, new: Submission) -> Grade | None:
        old = self._stored.get(new.key)
        return old if old and _is_same(old, new) else None


def _is_same(old: Grade, new: Submission) -> bool:
    return old.file.is_same_work(new.file)


def _is_from_1_0(grade: Grade) -> bool:
    return grade.basis is None or grade.basis.software == UNRECORDED


def _is_lower(new: Result, old: Result) -> bool:
    return (new.points or 0) < (old.points or 0) or new.possible != old.possible


def _with_seen(graded: Submission, other: Submission) -> Submission:
    digests = {*graded.set_aside, *other.set_aside, other.file.digest} - {graded.file.digest}
    return replace(graded, set_aside=tuple(sorted(digests)))


def _lateness_of_same_work(old: Grade, new: Submission, late: bool | None) -> bool | None:
    """To upload it again does not make it late, or on time. An extension does make it on time."""
    if old.system_says_late is None:
        return late
    if late is False and new.attachment == old.submission.attachment:
        return False
    return old.system_says_late
