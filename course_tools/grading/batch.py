"""`metrics-course grade`: mark the work that is given, store the grades, and write the reports."""

from collections.abc import Mapping
from dataclasses import replace

from course_tools.classroom.private import everyone_enrolled
from course_tools.classroom.roster import Roster
from course_tools.files import Output
from course_tools.grading.opening import opened
from course_tools.grading.reports.outputs import OUTPUTS, Reports
from course_tools.grading.store import earlier, own_work, unfinished
from course_tools.grading.store.changes import changes_between
from course_tools.grading.store.decisions import MARKS
from course_tools.grading.store.gradebooks import Gradebooks
from course_tools.grading.store.grades import Grade
from course_tools.grading.store.intake import Given, Intake
from course_tools.grading.store.ledger import LEDGER, Ledger
from course_tools.grading.store.marks_file import MarksFile, read_marks
from course_tools.grading.store.request import Request
from course_tools.grading.store.updating import Interrupted, Update
from course_tools.grading.submissions.identity import Directory
from course_tools.grading.submissions.notebooks import Catalogue
from course_tools.grading.submissions.owners import Owners
from course_tools.grading.submissions.uploads import Upload, uploads_in
from course_tools.locks import one_at_a_time
from course_tools.material.source import refuse_a_handout


def grade(asked: Request) -> int:
    """Return the exit status. Whatever can be refused is refused before any notebook is run."""
    _refuse_if_doubtful(asked)
    ours = [asked.out / name for name in (*OUTPUTS, MARKS, earlier.EARLIER, "feedback")]
    try:
        with one_at_a_time(asked.out, "grade"):
            if asked.source is None:
                return _run(asked, [])
            with uploads_in(asked.source, [*ours, *filter(None, [asked.gradebook])]) as uploads:
                return _run(asked, uploads)
    except Interrupted as left:
        print(
            f"Interrupted with {left} to go, so no grade has changed. "
            "Run the same command again to finish."
        )
        return 130


def _run(asked: Request, uploads: list[Upload]) -> int:
    catalogue, output = Catalogue(asked.course), Output(asked.out, "grade")
    before = opened(asked, output, catalogue)
    known = Ledger(changes=before.changes) if asked.fresh else before
    books = Gradebooks(asked, known)
    roster = everyone_enrolled(asked.course) if asked.for_credit else Roster()
    known = _with_identities(known, Directory(roster, books.remembered))
    stored, directory = _by_key(known), Directory(roster, books.remembered, books.export)
    owners = Owners(asked.course.practice, directory.canvas_ids, directory.logins)
    given = _given(asked, uploads, catalogue, owners, known)
    column = books.column_of(given.notebook)
    if asked.for_credit:
        read_marks(asked.out / MARKS)

    update = Update(asked, stored, given, directory)
    grades = sorted(update.grades().values(), key=_in_order)
    notes, marks = [*owners.notes, *update.notes], None
    if asked.for_credit:  # read now, since it may have been edited while the notebooks ran
        seen = {key: one.version for key, one in stored.items()}
        marks = MarksFile(asked.out / MARKS, catalogue, grades, seen)
        grades, notes = list(map(marks.applied_to, grades)), [*marks.notes, *notes]

    known = replace(known, grades=tuple(grades), for_credit=asked.for_credit, latest=given.notebook)
    changes = changes_between(_by_key(before), _by_key(known)) + earlier.changes_to_rows(known)
    known = replace(
        known, changes=(*known.changes, *changes), earlier_rows=earlier.still_needed(known)
    )
    reports = Reports(asked, catalogue, known, given, books, column, stored, notes, update.keys)
    books.keep_export()
    if marks:
        marks.save()
    output.publish(reports.files | {LEDGER: reports.ledger.content})
    books.forget_unused(reports.ledger)
    unfinished.forget(asked.out)
    reports.tell(changes)
    if update.machine_failed:
        print("This machine could not grade them all. Mend that, and run the same command again.")
    return int(update.machine_failed)


def _with_identities(known: Ledger, directory: Directory) -> Ledger:
    """Version 1 of the ledger did not store who anybody is. This changes no grade."""
    grades = (
        one
        if one.basis or one.identity.is_known
        else replace(one, identity=directory.identity(one.submission))
        for one in known.grades
    )
    return replace(known, grades=tuple(grades))


def _given(
    asked: Request, uploads: list[Upload], catalogue: Catalogue, owners: Owners, known: Ledger
) -> Given:
    if asked.source is None:
        if not known.grades:
            raise ValueError(
                f"{asked.out} holds no grades yet. Name a notebook, a folder or a zip."
            )
        if asked.gradebook and not asked.assignment and len({g.notebook for g in known.grades}) > 1:
            raise ValueError("Say with --assignment which notebook the gradebook is for.")
        return Given(asked.assignment or known.latest)
    doubt = own_work.why_not_own(asked, uploads, known.grades)
    if asked.isolated:
        own_work.check_the_sandbox(doubt)
    intake = Intake(
        catalogue,
        owners,
        _by_key(known),
        is_own_work=not doubt,
        assignment=asked.assignment,
        latest=known.latest,
        has_gradebook=asked.gradebook is not None,
    )
    return intake.given(asked.source, uploads)


def _refuse_if_doubtful(asked: Request) -> None:
    course = asked.course
    refuse_a_handout(course)
    for name in course.practice:
        if not (course.exercises / f"{name}.ipynb").is_file():
            raise ValueError(
                f"{course.root} has no exercises/{name}.ipynb. Run `metrics-course build` on it."
            )
    if asked.assignment and asked.assignment not in course.practice:
        raise ValueError(f"--assignment must be one of {', '.join(course.practice)}.")
    if asked.source is None and (asked.regrade or asked.replace or asked.fresh):
        raise ValueError("Only work that is given is marked. Name a notebook, a folder or a zip.")
    outputs = [(asked.out / name).resolve() for name in OUTPUTS]
    if asked.gradebook and asked.gradebook.resolve() in outputs:
        raise ValueError(f"The results would overwrite {asked.gradebook}. Choose another --out.")


def _by_key(known: Ledger) -> Mapping[str, Grade]:
    return {one.key: one for one in known.grades}


def _in_order(one: Grade) -> tuple[str, ...]:
    return one.student.name.casefold(), one.student.name, one.notebook
