"""Work that is held until the instructor decides: its id or its case may not be the sender's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from course_checker.assignments.handout import EXAMPLE_ID, tidy_id
from course_checker.course import Course
from course_tools.classroom.case_stamps import PUBLIC
from course_tools.classroom.private import term_of
from course_tools.classroom.roster import sitting
from course_tools.grading.marks.handouts import stamps_of_this_term
from course_tools.grading.store.grades import Grade
from course_tools.grading.submissions.identity import Directory
from course_tools.grouping import grouped

BORROWED, SHARED = "under another student's id", "under an id that another student used too"
EXAMPLE, STRANGER = "under the id of the published solution", "from someone not on the roster"
PUBLIC_CASE = "on a public case, though the class has private ones"
PAST_CASE = "on a case from an earlier term"
DOUBTS = (BORROWED, SHARED, EXAMPLE, STRANGER, PUBLIC_CASE, PAST_CASE)


def doubted(
    course: Course, directory: Directory, stored: Mapping[str, Grade], given: Sequence[Grade]
) -> tuple[list[Grade], list[str]]:
    """The given grades with their doubts, and notes. Stored work is evidence, and is not judged."""
    notebooks = {grade.notebook for grade in given}
    everyone = {**stored, **{grade.key: grade for grade in given}}.values()
    marked = [grade for grade in everyone if grade.notebook in notebooks and _has_a_case(grade)]
    found = dict(_about_cases(course, marked, stored))
    notes: list[str] = []
    for grades in grouped(marked, lambda grade: grade.notebook).values():
        found |= _about_ids(directory, grades, notes)
    return [_with_doubt(one, found.get(one.key, ""), stored.get(one.key)) for one in given], notes


def _has_a_case(grade: Grade) -> bool:
    return bool(grade.result.student_id and grade.result.verdicts)


def _with_doubt(grade: Grade, doubt: str, old: Grade | None) -> Grade:
    """Work that was trusted stays so, unless it turns out to be somebody else's."""
    was_trusted = old and old.rules and old.result.status == "ok" and not old.doubt
    if old and was_trusted and old.file.is_same_work(grade.file):
        learnt_who = grade.identity.own_ids != old.identity.own_ids
        doubt = doubt if doubt == BORROWED and learnt_who else ""
    return replace(grade, doubt=doubt)


def _about_cases(
    course: Course, marked: Sequence[Grade], stored: Mapping[str, Grade]
) -> Iterator[tuple[str, str]]:
    """The answers to a public or a past case can be had, so it counts only if it was set."""
    if term_of(course) is None:
        return
    current = cache(lambda notebook: stamps_of_this_term(course, notebook))

    def is_past(grade: Grade) -> bool:
        return grade.result.handout not in (PUBLIC, *current(grade.notebook))

    private = [
        g for g in stored.values() if g.stands and _has_a_case(g) and g.result.handout != PUBLIC
    ]
    is_past_terms_folder = any(map(is_past, private))
    for grades in grouped(marked, lambda grade: grade.notebook).values():
        public = [grade for grade in grades if grade.result.handout == PUBLIC]
        if len(public) < 2 or len(public) * 2 <= len(grades):
            yield from ((grade.key, PUBLIC_CASE) for grade in public)
        past = list(filter(is_past, grades))
        if not is_past_terms_folder and (private or len(past) * 2 <= len(grades)):
            yield from ((grade.key, PAST_CASE) for grade in past)


def _about_ids(directory: Directory, grades: Sequence[Grade], notes: list[str]) -> dict[str, str]:
    """For the grades of one notebook, by their keys. It adds to `notes`."""
    found, notebook, has_roster = {}, grades[0].notebook, bool(directory.roster.people)
    users = grouped(grades, lambda grade: sitting(grade.result.student_id)[0])
    unknown = sum(not grade.identity.own_ids for grade in grades)
    # A roster of bare ids may say nothing about files that are named in another way.
    roster_helps = has_roster and unknown * 2 <= len(grades)
    if has_roster and not roster_helps:
        notes.append(
            f"{unknown} of {len(grades)} files of {notebook} could not be matched to the "
            "roster, so nobody checked whose id they use. Give --gradebook, or name each file "
            "by its student's id"
        )
    for grade in grades:
        used, number = sitting(grade.result.student_id)
        listed = not has_roster and grade.identity.known_as and used in directory.logins
        if used == EXAMPLE_ID:
            found[grade.key] = EXAMPLE
        elif _owns(grade, used):
            if number < directory.roster.sittings(notebook, used):
                name = grade.student.name
                notes.append(f"{name}: has a resit of {notebook}, but this is an earlier sitting")
        elif grade.identity.own_ids or listed or any(_owns(one, used) for one in users[used]):
            found[grade.key] = BORROWED
        elif len(users[used]) > 1:
            found[grade.key] = SHARED
        elif roster_helps:
            found[grade.key] = STRANGER
    return found


def _owns(grade: Grade, used: str) -> bool:
    if grade.identity.own_ids:
        return used in grade.identity.own_ids
    return used in map(tidy_id, [grade.student.called, *grade.identity.known_as])
