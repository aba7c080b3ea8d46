"""Open an output folder, whichever version wrote it, and refuse if a run would lose anything."""

from contextlib import suppress

from course_tools.files import Output
from course_tools.grading.migration import from_version_1
from course_tools.grading.store import ledger
from course_tools.grading.store.decisions import MARKS
from course_tools.grading.store.earlier import adopt
from course_tools.grading.store.ledger import LEDGER, Ledger
from course_tools.grading.store.request import Request
from course_tools.grading.submissions.notebooks import Catalogue


def opened(asked: Request, output: Output, catalogue: Catalogue) -> Ledger:
    """What the folder stores. With --fresh it is read only to list the grades that change."""
    out = asked.out
    output.prepare()
    adopt(output)
    reports = ["grades.csv", "class.html"]
    if asked.gradebook:
        reports += ["gradebook.csv", "unmatched.txt"]
    if edited := output.edited(reports):
        raise ValueError(
            f"{out / edited[0]} is not as `grade` left it, so it may be your work, and "
            "nothing was changed. Rename it, or use another --out. To change a grade for good, "
            f"grade with --course, and type it into {MARKS}."
        )
    if asked.fresh and not output.edited([LEDGER]):
        with suppress(ValueError):
            return _stored(output, catalogue)
        return Ledger()
    known = _stored(output, catalogue)
    if known.for_credit and not asked.for_credit:
        raise ValueError(f"{out} was graded with --course. Give it again, or another --out.")
    typed = sum(bool(one.decisions.marks or one.decisions.comments) for one in known.grades)
    if typed and not (out / MARKS).exists():
        raise ValueError(
            f"{out / MARKS} is missing, and it had your marks or comments for {typed} of the "
            "grades. Put it back. To drop them, save a file of that name with only this line: "
            "student,assignment,question,allowed,version,mark,comment"
        )
    return known


def _stored(output: Output, catalogue: Catalogue) -> Ledger:
    out = output.folder
    if not (out / LEDGER).exists():
        if LEDGER in output.written() and (out / "grades.csv").exists():
            raise ValueError(
                f"{out / LEDGER} holds the grades, and is missing. Restore it from your backup. "
                "Or grade all of the work again, the first time with --fresh."
            )
        return Ledger()
    saved = ledger.saved_in(out)
    is_old = saved["version"] == 1
    known = from_version_1(out, saved, catalogue) if is_old else ledger.loaded(out, saved)
    if output.edited([LEDGER]):  # it has been restored from a backup
        output.claim(LEDGER)
    return known
