"""What marking one notebook gives: all that its feedback needs, whatever becomes of the key."""

from dataclasses import dataclass

from course_checker.exercise import Verdict
from course_checker.wording import written
from course_lib.practice.assignments import Case
from course_tools.classroom.cases import case_digest, figures_in
from course_tools.grading.running.runs import Incident

MACHINE_FAULT = "not graded: a fault of the grading machine"
NO_ID, NOT_ON_ROSTER = "no student id", "id not on the roster"
NEEDS_ITS_COURSE = "a private case, which needs --course"
UNKNOWN_CASE = "answers a case that the course does not know"


@dataclass(frozen=True)
class CaseText:
    """A student's case in words. Every student's numbers differ, so a query needs them."""

    brief: tuple[str, ...]
    answers: tuple[tuple[str, str], ...]  # each question's name, and its right answer
    prompt: str = ""  # of the written answer
    rubric: tuple[str, ...] = ()
    digest: str = ""  # of the figures and the data, if they are known

    def has_figures_of(self, other: "CaseText") -> bool:
        if self.digest and other.digest:
            return self.digest == other.digest
        return figures_in(self.brief) == figures_in(other.brief)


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
    case: CaseText | None = None
    handout: str = ""  # the stamp of the handout that gave the case
    by_released_key: bool = False  # today's key draws another case

    @property
    def may_go_better(self) -> bool:
        """Whether the cause lies outside the work, the key and the limits."""
        return self.status in (MACHINE_FAULT, NOT_ON_ROSTER, NEEDS_ITS_COURSE, UNKNOWN_CASE)

    @property
    def points(self) -> int | None:
        """None is not 0: nobody knows what a file that could not be graded is worth."""
        return sum(verdict.points for verdict in self.verdicts) if self.status == "ok" else None


def case_text(case: Case) -> CaseText:
    return CaseText(
        tuple(case.brief),
        tuple((one.name, written(one.right)) for one in case.questions if not callable(one.right)),
        case.written.prompt if case.written else "",
        tuple(case.written.rubric) if case.written else (),
        case_digest(case),
    )
