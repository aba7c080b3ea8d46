"""What an output folder stores: each grade with what it came from, and what was sent back."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from course_tools.grading.store.changes import Change
from course_tools.grading.store.grades import Grade

VERSION = 2
LEDGER = ".class.json"
KEPT = ".handed-in"  # it holds the gradebooks, each under its digest


@dataclass(frozen=True)
class KeptGradebook:
    """The last export that was given for a notebook, and what has been offered for upload."""

    digest: str
    column: str = ""
    offered: dict[str, str] = field(default_factory=dict)  # "18 of 24", by student
    # By each person's number in the system: what we offered for their cell, or found in it then.
    cells: dict[str, tuple[str, ...]] = field(default_factory=dict)
    given: str = ""  # a digest of the work that the last upload was made for
    students: tuple[str, ...] = ()  # those in the last upload


@dataclass(frozen=True)
class Ledger:
    grades: tuple[Grade, ...] = ()
    for_credit: bool = False  # it was graded with --course
    latest: str = ""  # the notebook of the last run
    gradebooks: dict[str, KeptGradebook] = field(default_factory=dict)  # by notebook
    changes: tuple[Change, ...] = ()  # the oldest first
    earlier_rows: tuple[dict[str, str], ...] = ()  # of a grades.csv that had no ledger

    @property
    def content(self) -> bytes:
        return json.dumps({"version": VERSION, **msgspec.to_builtins(self)}).encode()


def saved_in(out: Path) -> dict[str, Any]:
    """The ledger as JSON, of this version or an earlier one."""
    try:
        saved: dict[str, Any] = json.loads((out / LEDGER).read_bytes())
        is_later = saved["version"] > VERSION
    except (ValueError, LookupError, TypeError):
        raise damaged(out) from None
    if is_later:
        raise ValueError(f"{out} was written by a later metrics-course. Upgrade this one.")
    return saved


def loaded(out: Path, saved: dict[str, Any]) -> Ledger:
    try:
        return msgspec.convert(saved, Ledger)
    except msgspec.ValidationError:
        raise damaged(out) from None


def damaged(out: Path) -> ValueError:
    return ValueError(
        f"{out / LEDGER} holds the grades, and is damaged. Restore it from your backup. Or delete "
        "it, and grade all of the work again, the first time with --fresh."
    )
