"""What a private handout has in place of each assignment's key: a zip of every student's sheet."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context, parent_process
from threading import Thread

from tqdm import tqdm

from course_checker.assignments.handout import EXAMPLE_ID
from course_checker.assignments.student_sheet import archive_of, entry_name
from course_checker.course import Course
from course_tools.classroom.cases import PrivateCases, case_digest
from course_tools.classroom.private import Term
from course_tools.classroom.roster import ending
from course_tools.zips import zipped

BATCH = 25
WORTH_PROCESSES = 150  # students


@dataclass(frozen=True)
class ClassCases:
    """One assignment's cases for a whole class."""

    name: str  # of the archive, in the handout
    archive: bytes
    digests: dict[str, str]  # of each id's case


def archives(course: Course, term: Term) -> dict[str, bytes]:
    return {one.name: one.archive for one in draw_for_class(course, term).values()}


def draw_for_class(course: Course, term: Term) -> dict[str, ClassCases]:
    """Everyone gets as many sittings as anyone has, so the handout cannot tell who resits."""
    batches = []
    for name in course.assignments:
        sittings = max(term.roster.resits.get(name, {}).values(), default=1)
        endings = [ending(number + 1) for number in range(sittings)]
        ids = [EXAMPLE_ID, *(person.id + end for person in term.roster.people for end in endings)]
        batches += [(name, ids[at : at + BATCH]) for at in range(0, len(ids), BATCH)]
    sheets: dict[str, dict[str, str]] = {name: {} for name in course.assignments}
    digests: dict[str, dict[str, str]] = {name: {} for name in course.assignments}
    drawn = tqdm(_drawn(course, term, batches), "cases", len(batches), leave=False, disable=None)
    for (name, ids), cases in zip(batches, drawn, strict=True):
        for student_id, (sheet, digest) in zip(ids, cases, strict=True):
            sheets[name][student_id], digests[name][student_id] = sheet, digest
    return {
        name: ClassCases(
            f"keys/{archive_of(course, name).name}",
            archive_of_sheets(
                sheets[name], PrivateCases(course, name, term.secret).signed("the salt")
            ),
            digests[name],
        )
        for name in course.assignments
    }


def _drawn(
    course: Course, term: Term, batches: Sequence[tuple[str, list[str]]]
) -> Iterator[list[tuple[str, str]]]:
    draw = partial(_sheets_and_digests, course, term.secret)
    if len(term.roster.people) < WORTH_PROCESSES:
        yield from map(draw, batches)
        return
    jobs = min(os.cpu_count() or 1, 8)
    with ProcessPoolExecutor(jobs, get_context("spawn"), _end_with_the_parent) as pool:
        yield from pool.map(draw, batches)


def _end_with_the_parent() -> None:
    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to answer
    Thread(target=wait, daemon=True).start()


def _sheets_and_digests(
    course: Course, secret: bytes, batch: tuple[str, list[str]]
) -> list[tuple[str, str]]:
    private_cases = PrivateCases(course, batch[0], secret)
    return [(private_cases.sheet(one), case_digest(private_cases.case(one))) for one in batch[1]]


def archive_of_sheets(sheets: dict[str, str], salt: bytes) -> bytes:
    """Each sheet is named by a digest of its id, and they stand in the digests' order."""
    entries = {entry_name(salt, one): sheet.encode() for one, sheet in sheets.items()}
    return zipped({**entries, "salt": salt}, level=3)
