"""What the run of a notebook shows of why an answer was lost."""

from collections.abc import Sequence
from dataclasses import replace

from course_checker.exercise import Verdict
from course_tools.grading.running.runs import Run
from course_tools.grading.submissions.notebooks import Cell


def overwritten(name: str, run: Run) -> str:
    """A sentence on the later cell that undid what an earlier one gave this name, if any did."""
    *earlier, last = run.set_by.get(name, [0])
    if last and run.removed_by.get(name, 0) > last:
        return (
            f"Cell {last} sets `{name}`, but cell {run.removed_by[name]} removes it, as `del` and "
            "`%reset` do. Answers are read after the last cell."
        )
    if earlier:
        return (
            f"Cell {earlier[-1]} sets `{name}`, and then cell {last} changes it. "
            "Its last value is the one that counts."
        )
    return ""


def explained(verdict: Verdict, cells: Sequence[Cell], run: Run) -> Verdict:
    """The verdict, with whatever the run shows of why its answer was lost."""
    name = verdict.exercise
    if name in run.stopped:
        return replace(verdict, message=f"When it was tried, `{name}` {run.stopped[name]}.")
    if verdict.status in ("right", "ready"):
        return verdict
    if verdict.status not in ("missing", "unanswered"):
        causes = filter(None, [overwritten(name, run), overwritten("student_id", run)])
        return replace(verdict, message=" ".join([verdict.message, *causes]))
    homes = [cell for cell in reversed(cells) if cell.defines(name)]
    for cell in homes:
        for incident in run.incidents.get(cell.number, []):
            if incident.failed:
                message = f"Cell {cell.number}, which holds `{name}`, {incident.message}"
                return replace(verdict, status="error", message=message, detail=incident.detail)
    if cause := overwritten(name, run):
        return replace(verdict, message=cause)
    if verdict.status == "unanswered":
        return verdict
    if text := next((cell for cell in homes if not cell.is_code), None):
        cause = (
            f"Cell {text.number} seems to hold it, but is a Markdown or raw cell, and never runs."
        )
    else:
        cause = "Its cell may have been deleted, or the name changed."
    return replace(verdict, message=f"`{name}` is missing from the code. {cause}")
