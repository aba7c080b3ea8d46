"""Which handout a piece of work answers, and so which case it is marked against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from course_checker.assignments.handout import EXAMPLE_ID, case_of, sheet_in
from course_checker.assignments.student_sheet import NotOnRoster
from course_checker.course import Course
from course_lib.practice.assignments import Case
from course_tools.classroom.case_stamps import PUBLIC, Claim, public_stamp
from course_tools.classroom.cases import PrivateCases, case_digest, refuse_if_not_enrolled
from course_tools.classroom.private import Term, folder_of, term_of, terms_of
from course_tools.classroom.releases import Release, releases_in, todays_stamp


class UnknownCase(ValueError):
    """The course cannot draw the case that this work answers."""

    def __init__(self) -> None:
        super().__init__(
            "Nothing shows that it is from a handout that this course can still draw. If its line "
            "`# Handout` was deleted, put that back. If it is from another term, or the key has "
            "changed, put back the folder `private` or the key. Then grade it again."
        )


@dataclass(frozen=True)
class Handout:
    """The cases of one assignment, as one release gave them."""

    course: Course
    assignment: str
    stamp: str = PUBLIC
    term: Term | None = None
    release: Release | None = None  # None where only today's key is there to go by

    def case(self, student_id: str) -> Case:
        student_id = student_id or EXAMPLE_ID
        private_cases = self._private_cases(student_id)
        return (
            private_cases.case(student_id) if private_cases else case_of(*self._public(student_id))
        )

    def sheet(self, student_id: str) -> str:
        """What `my_case` is given in a student's kernel. It holds no answer."""
        student_id = student_id or EXAMPLE_ID
        private_cases = self._private_cases(student_id)
        return (
            private_cases.sheet(student_id)
            if private_cases
            else sheet_in(*self._public(student_id))
        )

    def needs_released_key(self, student_id: str) -> bool:
        private_cases = self._private_cases(student_id or EXAMPLE_ID)
        return private_cases is not None and private_cases.course is not self.course

    def _public(self, student_id: str) -> tuple[Course, str, str]:
        return self.course, self.assignment, student_id

    def _private_cases(self, student_id: str) -> PrivateCases | None:
        """Today's key, with its corrections, for as long as it draws the case that was given."""
        if self.term is None:
            return None
        refuse_if_not_enrolled(self.term.roster, self.assignment, student_id)
        if self.release is None or student_id == EXAMPLE_ID:
            return PrivateCases(self.course, self.assignment, self.term.secret)
        if student_id not in self.release.digests:
            raise NotOnRoster(student_id)
        for course in (self.course, replace(self.course, root=self.release.folder)):
            private_cases = PrivateCases(course, self.assignment, self.term.secret)
            if case_digest(private_cases.case(student_id)) == self.release.digests[student_id]:
                return private_cases
        raise UnknownCase


@dataclass(frozen=True)
class Candidates:
    likeliest: Handout
    others: Sequence[Handout]  # one of these is used only if the answers fit it better
    is_sure: bool  # if not, the answers have to fit even the likeliest


def candidates(course: Course, assignment: str, claim: Claim, usual: str) -> Candidates | None:
    """`usual` is the stamp of the class's other work. None means that a secret is needed."""
    public = Handout(course, assignment)
    terms = {
        folder: _handouts(course, assignment, folder, term, claim)
        for folder, term in terms_of(course).items()
    }
    private = [handout for handouts in terms.values() for handout in handouts]
    this_term = terms.get(folder_of(course))
    if claim.is_private and not terms:
        return None
    if claim.stamp and claim.is_private:
        # A student may have moved their notebook into a later handout.
        named = _named(claim.stamp, private)
        alike = [one for one in private if one.term is named.term or one in (this_term or ())]
        return Candidates(named, [one for one in alike if one is not named], is_sure=True)
    if claim.stamp and claim.stamp != public_stamp(course, assignment):
        raise UnknownCase
    if claim.is_private is False or (
        claim.is_private is None and (usual == PUBLIC or (this_term is None and not usual))
    ):
        return Candidates(public, this_term or (), is_sure=True)

    likeliest = _likeliest_private(course, assignment, terms, usual)
    others = [one for one in private if one is not likeliest]
    if claim.is_private is None:
        return Candidates(likeliest, [*others, public], is_sure=True)
    # Where every notebook was stamped, one with no stamp may well be from another term.
    unstamped = likeliest.term and likeliest.term.unstamped(assignment)
    is_the_only_one = likeliest.stamp == usual and not others
    is_sure = is_the_only_one or likeliest.release is None or likeliest.stamp == unstamped
    return Candidates(likeliest, others, is_sure)


def stamps_of_this_term(course: Course, assignment: str) -> list[str]:
    term = term_of(course)
    if term is None or assignment not in course.assignments:
        return []
    recorded = (release.stamp for release in releases_in(folder_of(course), assignment))
    stamps = [*recorded, term.unstamped(assignment), todays_stamp(course, term, assignment)]
    return list(filter(None, stamps))


def _handouts(
    course: Course, assignment: str, folder: Path, term: Term, claim: Claim
) -> list[Handout]:
    """The newest first. Today's cases count, with no record, only if they can have gone out."""
    found = [
        Handout(course, assignment, release.stamp, term, release)
        for release in releases_in(folder, assignment)
    ]
    today = todays_stamp(course, term, assignment)
    unstamped = term.unstamped(assignment)
    went_out = today in (claim.stamp, unstamped) or not (found or unstamped)
    if went_out and all(one.stamp != today for one in found):
        found.append(Handout(course, assignment, today, term))
    return found


def _likeliest_private(
    course: Course, assignment: str, terms: dict[Path, list[Handout]], usual: str
) -> Handout:
    private = [handout for handouts in terms.values() for handout in handouts]
    folder, term = next(iter(terms_of(course).items()), (Path(), None))
    stamps = [handout.stamp for handout in terms.get(folder, ())]
    usual = "" if usual == PUBLIC else usual
    if term is None or (usual and usual not in stamps):
        return _named(usual, private)
    return _named(term.unstamped(assignment) or usual or stamps[0], private)


def _named(stamp: str, handouts: Sequence[Handout]) -> Handout:
    for handout in handouts:
        if handout.stamp == stamp:
            return handout
    raise UnknownCase
