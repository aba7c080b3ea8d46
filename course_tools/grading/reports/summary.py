"""The class as a whole: what needs a human's eye, what to teach again, and what was learnt."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from course_checker.assignments.handout import EXAMPLE_ID
from course_checker.course import Course, Lesson, LessonName
from course_tools.classroom.class_lists import MOODLE
from course_tools.grading.marks.results import MACHINE_FAULT, NEEDS_ITS_COURSE, UNKNOWN_CASE
from course_tools.grading.store.decisions import ACCEPT, LATE, MARKS
from course_tools.grading.store.doubts import SHARED
from course_tools.grading.store.grades import REFUSED, UNMARKED, Grade
from course_tools.grading.submissions.notebooks import Catalogue
from course_tools.grouping import grouped


@dataclass(frozen=True)
class CommonMistake:
    name: str
    lessons: list[Lesson]
    students: int
    exercises: list[str]
    example: str  # what one of those students was told


@dataclass(frozen=True)
class Gain:
    """Of the answers on one lesson, the share that were right in each diagnostic."""

    lesson: Lesson
    before: float
    after: float
    students: int


def to_look_at(grades: Sequence[Grade]) -> list[str]:
    unknown = (NEEDS_ITS_COURSE, UNKNOWN_CASE)
    notes = [f"{g.status}: {g.result.advice.rstrip('.')}" for g in grades if g.status in unknown]
    notes += [f"{one.student.name}: {note}" for one in grades for note in _about(one)]
    named = [grade for grade in grades if grade.result.student_id]
    for (notebook, used), users in grouped(
        named, lambda g: (g.notebook, g.result.student_id)
    ).items():
        who = ", ".join(grade.student.name for grade in users)
        if any(grade.rules for grade in users) and all(grade.status != SHARED for grade in users):
            continue  # whoever is in doubt has a note of their own
        if used == EXAMPLE_ID:
            notes.append(f"{who}: used the id of the published solution in {notebook}")
        elif len(users) > 1:
            notes.append(f"{who}: share the id {used!r} in {notebook}")
    for notebook, theirs in grouped(grades, lambda grade: grade.notebook).items():
        if waiting := sum(grade.status == UNMARKED for grade in theirs):
            notes.append(
                f"{notebook}: {waiting} of {len(theirs)} have no grade until their written answer "
                f"is marked. Read written.html, type the marks into {MARKS}, and grade again"
            )
        if n := sum(grade.result.by_released_key for grade in theirs):
            notes.append(
                f"{notebook}: {n} of {len(theirs)} were marked by the key as it was released, as "
                "today's draws other cases. Your corrections to the key do not reach them"
            )
        timed = [g for g in theirs if g.rules and (g.rules.due or g.rules.late_penalty)]
        if n := sum(grade.late is None for grade in timed):
            notes.append(
                f"{notebook}: for {n} of {len(theirs)}, neither Canvas nor Moodle has said whether "
                "it was late, so it counts as on time. To change that, give Moodle's latest "
                f"worksheet with --gradebook, or add a row `{LATE}` to {MARKS}"
            )
    return list(dict.fromkeys(notes))


def _about(grade: Grade) -> Iterable[str]:
    if grade.status == MACHINE_FAULT:
        yield f"{MACHINE_FAULT}. {grade.result.advice.rstrip('.')}"
    elif grade.status == grade.doubt:
        own_ids = " or ".join(map(repr, grade.identity.own_ids))
        own = f", and theirs is {own_ids}" if own_ids else ""
        yield (
            f"{grade.notebook} is {grade.doubt}: it uses {grade.result.student_id!r}"
            f"{own}. Put yes or no in its row `{ACCEPT}` in {MARKS}"
        )
    elif grade.status not in ("ok", UNMARKED, REFUSED, NEEDS_ITS_COURSE):
        yield f"not graded ({grade.status})"
    if slip := one_slip(grade):
        yield slip
    if outdated := grade.decisions.outdated:
        yield (
            f"handed in {grade.notebook} again after it was marked, so what you typed for "
            f"{', '.join(sorted(name or 'the whole' for name in outdated))} is not used. "
            f"{MARKS} has new rows at its end"
        )
    yield from grade.submission.notes


def one_slip(grade: Grade) -> str:
    """How a single accident or misreading cost half of the points or more, if it did."""
    lost: dict[str, float] = defaultdict(float)
    failed = [incident.cell for incident in grade.result.incidents if incident.failed]
    for verdict in grade.result.verdicts:
        if failed and verdict.status == "error":
            cause = f"errors, the first of them in cell {min(failed)}"
        else:
            cause = verdict.mistake and f"one mistake, {verdict.mistake}"
        if cause:
            lost[cause] += verdict.possible - grade.earned[verdict.exercise]
    for cause, points in lost.items():
        if grade.counts and points and points * 2 >= (grade.result.possible or 0):
            return (
                f"lost {points:g} of {grade.result.possible} points in {grade.notebook} to {cause}"
            )
    return ""


def in_order(course: Course, names: Iterable[LessonName]) -> list[Lesson]:
    named = set(names)
    return [lesson for lesson in course.lessons if lesson.stem in named or lesson.number in named]


def lessons_needed(course: Course, grade: Grade) -> list[Lesson]:
    """Those behind each answer that is wrong or blank."""
    short = (v.lesson for v in grade.result.verdicts if grade.credit[v.exercise] < 1)
    return in_order(course, short) if grade.is_theirs else []


def common_mistakes(course: Course, grades: Sequence[Grade]) -> list[CommonMistake]:
    """Commonest first. One slip can spoil five answers, so students are counted, not answers."""
    seen = [(g.student, v) for g in grades for v in g.result.verdicts if v.mistake and not v.points]
    mistakes = [
        CommonMistake(
            name,
            in_order(course, (verdict.lesson for _, verdict in cases))[:1],
            len({student for student, _ in cases}),
            list(dict.fromkeys(verdict.exercise for _, verdict in cases)),
            cases[0][1].message,
        )
        for name, cases in grouped(seen, lambda case: case[1].mistake).items()
    ]
    return sorted(mistakes, key=lambda mistake: (-mistake.students, mistake.name))


def sat_both(course: Course, grades: Sequence[Grade]) -> list[tuple[Grade, Grade]]:
    """Each student's first diagnostic and their last, where neither could be anybody else's."""
    if len(course.diagnostics) < 2:
        return []
    ends = course.diagnostics[0], course.diagnostics[-1]
    sittings = [[g for g in grades if g.counts and g.notebook == name] for name in ends]
    pairs: dict[str, tuple[Grade, Grade]] = {}
    for clue in (_roster_id, _email, _name):
        before, after = (grouped(sitting, clue) for sitting in sittings)
        taken = {second.student for _, second in pairs.values()}
        for shared in filter(None, before.keys() & after.keys()):
            (first, *twins), (second, *more) = before[shared], after[shared]
            if not (twins or more or second.student in taken or _differ(first, second)):
                pairs.setdefault(first.submission.key, (first, second))
    return [pairs[key] for key in sorted(pairs)]


def _roster_id(grade: Grade) -> Hashable:
    return grade.identity.own_ids


def _email(grade: Grade) -> Hashable:
    return grade.identity.emails


def _name(grade: Grade) -> Hashable:
    """Moodle gives a student another number in each assignment."""
    student = grade.student
    return (MOODLE, student.called) if student.system == MOODLE else student


def _differ(first: Grade, second: Grade) -> bool:
    clues: Sequence[Callable[[Grade], Hashable]] = (_roster_id, _email)
    return any(clue(first) and clue(second) and clue(first) != clue(second) for clue in clues)


def gains(catalogue: Catalogue, pairs: Sequence[tuple[Grade, Grade]]) -> list[Gain]:
    """For each lesson, among those who were asked about it both times."""
    found = []
    for lesson in catalogue.course.lessons:
        shares = [[_share_right(catalogue, grade, lesson) for grade in pair] for pair in pairs]
        if both := [pair for pair in shares if None not in pair]:
            before, after = map(fmean, zip(*both, strict=True))
            found.append(Gain(lesson, before, after, len(both)))
    return found


def _share_right(catalogue: Catalogue, grade: Grade, lesson: Lesson) -> float | None:
    # A verdict's lesson may be that of a mistake, so go by the question's own.
    credit, questions = grade.credit, catalogue.exercises[grade.notebook]
    asked = [
        q for q in questions if q.name in credit and catalogue.course.lesson(q.lesson) == lesson
    ]
    weights = [one.points or 1 for one in asked]
    return fmean([credit[one.name] for one in asked], weights) if asked else None
