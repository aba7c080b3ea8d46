"""Every grade that a run changes: from what, to what, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

from course_tools.classroom.gradebook import figure
from course_tools.grading.store.decisions import MARKS
from course_tools.grading.store.grades import REFUSED, UNMARKED, Grade


@dataclass(frozen=True)
class Change:
    student: str
    notebook: str
    before: str
    after: str
    why: str
    day: str = field(default_factory=lambda: date.today().isoformat())

    def __str__(self) -> str:
        return f"{self.student}, {self.notebook}: from {self.before} to {self.after} ({self.why})"


def changes_between(before: Mapping[str, Grade], after: Mapping[str, Grade]) -> list[Change]:
    """A first grade is no change, and nor is the mark that a written answer was waiting for."""
    found = []
    for key, old in before.items():
        new = after.get(key)
        if not (old.stands or old.status == REFUSED) or (new and _is_unchanged(old, new)):
            continue
        why = "; ".join(_reasons(old, new)) if new else "its row was dropped"
        now = shown(new) if new else "no grade"
        found.append(Change(old.student.name, old.notebook, shown(old), now, why))
    return found


def shown(grade: Grade) -> str:
    if grade.status == UNMARKED:
        return f"{figure(grade.before_penalty)} before the written answer"
    if grade.points is None:
        return f"no grade, as it is {grade.status}"
    return f"{figure(grade.points)} of {figure(grade.possible)}"


def _is_unchanged(old: Grade, new: Grade) -> bool:
    if old.status == UNMARKED and new.status == "ok":
        return sum(old.earned.values()) == sum(new.earned.values())
    return shown(old) == shown(new)


def _reasons(old: Grade, new: Grade) -> Iterator[str]:
    before, now = old.submission.file, new.submission.file
    if before.digest != now.digest:
        yield f"{'a resit' if now.sitting > before.sitting else 'new work'}, {now.name}"
    else:
        if old.result.verdicts != new.result.verdicts or old.result.possible != new.result.possible:
            yield _why_marked_again(old, new)
        if old.decisions.marks != new.decisions.marks:
            yield f"what you typed in {MARKS}"
        if old.doubt != new.doubt:
            yield "the roster or the gradebook shows whose id it is"
    if bool(old.system_says_late) != bool(new.system_says_late):
        yield "it is late" if new.system_says_late else "it is not late"
    if old.rules != new.rules:
        yield "the rules in course.toml"


def _why_marked_again(old: Grade, new: Grade) -> str:
    if old.basis is None or new.basis is None:
        return "marked again, by this version and today's key"
    if old.basis.key != new.basis.key:
        return "the key has changed"
    if not old.basis.marks_like(new.basis):
        return f"limits of {new.basis.seconds:g} seconds and {new.basis.megabytes:,} MB"
    return "marked again, as you asked"
