"""Each student's case, public or private, and the marks for their answers. Ids come tidied."""

import hmac
import json
import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from course_lib.course import Course
from course_lib.practice.assignments import Case
from course_lib.practice.assignments.handout import (
    EXAMPLE_ID,
    case_of,
    drawn,
    public_seeds,
    sheet_in,
)
from course_lib.practice.assignments.student_sheet import NotOnRoster, as_sheet
from course_lib.practice.exercise import Verdict
from course_lib.practice.keys import key_of, slip_in_key
from course_lib.settings import CourseError
from course_tools.files import digest
from course_tools.follow_through import marked
from course_tools.private import Term, term_of
from course_tools.roster import ending, sitting

__all__ = ["NotOnRoster", "case_for", "fingerprint", "judged", "lacks_its_course", "sheet_for"]

PRIVATE_CALL = re.compile(r"^[^#\n]*\bmy_case\(.*\bprivate=True", re.M)


class Dealer:
    """The private cases of one assignment."""

    def __init__(self, course: Course, assignment: str, secret: bytes) -> None:
        self.course, self.assignment, self.secret = course, assignment, secret
        self.key = key_of(course, assignment)

    def signed(self, words: str) -> bytes:
        return hmac.digest(self.secret, f"{self.assignment} {words}".encode(), "sha256")

    def case(self, student_id: str) -> Case:
        """It is unlike the worked example, the id's public case, and the sitting before."""
        own, number = sitting(student_id)
        seeds = public_seeds(self.assignment, own)
        if own != EXAMPLE_ID:
            seeds += tuple(self.signed(own + ending(n + 1)) for n in range(number))
        return drawn(self.course, self.key, seeds)

    def sheet(self, student_id: str) -> str:
        return as_sheet(self.case(student_id), private=True, others=self._others)

    @cached_property
    def _others(self) -> list[Case]:
        seeds = (public_seeds(self.assignment, str(n)) for n in range(8))
        return [drawn(self.course, self.key, one) for one in seeds]

    def trial(self) -> str:
        """The digest of the figures and data of a case that is nobody's: no id has a space."""
        case = self.case("a trial")
        figures = sorted(re.findall(r"\d+", " ".join(case.brief)))
        return digest(json.dumps([figures, json.loads(as_sheet(case))["data"]]).encode())


def case_for(course: Course, assignment: str, student_id: str) -> Case:
    """Private once the course has been released with a roster. Raises `NotOnRoster`."""
    student_id = student_id or EXAMPLE_ID
    dealer = _dealer(course, assignment, student_id)
    return dealer.case(student_id) if dealer else case_of(course, assignment, student_id)


def sheet_for(course: Course, assignment: str, student_id: str) -> str:
    """What `handout.fetch_sheet` is to return in a student's kernel. It holds no answer."""
    student_id = student_id or EXAMPLE_ID
    dealer = _dealer(course, assignment, student_id)
    return dealer.sheet(student_id) if dealer else sheet_in(course, assignment, student_id)


def fingerprint(course: Course, assignment: str) -> str:
    """Changes when, with the same keys, an id would draw another case or be marked another way.

    A latecomer or a resit only adds ids, so it does not change this: never cache a `NotOnRoster`.
    """
    term, rules = term_of(course), course.assignments.get(assignment)
    drawn_from = hmac.digest(term.secret, b"fingerprint", "sha256").hex() if term else "public"
    return f"{drawn_from} {rules.follow_through}" if rules else ""


def lacks_its_course(course: Course, assignment: str, code: Iterable[str]) -> bool:
    """Whether a notebook is from a private handout, and this course has only public cases."""
    if not any(map(PRIVATE_CALL.search, code)):
        return False
    return not json.loads(sheet_for(course, assignment, EXAMPLE_ID))["private"]


def _dealer(course: Course, assignment: str, student_id: str) -> Dealer | None:
    term = term_of(course)
    if term is None or assignment not in course.assignments:
        return None
    dealer = Dealer(course, assignment, term.secret)
    if student_id != EXAMPLE_ID:
        if sitting(student_id)[1] > term.roster.sittings(assignment, student_id):
            raise NotOnRoster(student_id)
        if has_changed(term, dealer):
            raise CourseError(
                f"{assignment} now draws other cases than it did when it was released. Put its key "
                "and private/secret.txt back as they were. If nobody has begun it, release again."
            )
    return dealer


def has_changed(term: Term, dealer: Dealer) -> bool:
    before = term.released.get(dealer.assignment)
    return before is not None and before != dealer.trial()


def judged(
    course: Course, assignment: str, student_id: str, observations: Mapping[str, object]
) -> tuple[Verdict, ...]:
    """A verdict for each question, from what `observe` saw of each answer, by name."""
    case = case_for(course, assignment, student_id)
    if not case.keyed:
        raise CourseError(
            f"{course.root} is a handout, which has no key to {assignment}. Give --course the "
            "folder that it was released from."
        )
    try:
        return marked(case, observations, course.assignments[assignment].follow_through)
    except Exception as error:  # a verdict never raises, so this is the key's own `follow`
        raise slip_in_key(course, error) from None
