"""Take over a folder that was graded before `grade` kept a receipt of what it wrote.

Any of those files may have been edited since, so all of them are copied before they are replaced.
"""

from pathlib import Path

from course_tools.classroom.sheets import inert, read_sheet
from course_tools.files import Output, add_file
from course_tools.grading.store.changes import Change, shown
from course_tools.grading.store.ledger import LEDGER, Ledger

EARLIER = "earlier"


def adopt(output: Output) -> None:
    out = output.folder
    page = out / "class.html"
    is_ours = (out / ".results").is_dir() or (out / LEDGER).is_file()
    if output.written() or not is_ours or not page.is_file():
        return
    if b"<title>How the class did</title>" not in page.read_bytes():
        return
    names = (
        "grades.csv",
        "class.html",
        "gradebook.csv",
        "unmatched.txt",
        "written.html",
        "feedback.zip",
    )
    files = {name: (out / name).read_bytes() for name in names if (out / name).is_file()}
    for path in out.glob("feedback/*.html"):
        if b"<title>Feedback for " in (content := path.read_bytes()):
            files[f"feedback/{path.name}"] = content
    for name, content in files.items():
        copy = out / EARLIER / name
        if not add_file(copy, content) and copy.read_bytes() != content:
            raise ValueError(f"{out / name} has to be copied to {copy}, which exists. Move it.")
    if (out / LEDGER).exists():  # only the receipt was lost
        output.publish(files | {LEDGER: (out / LEDGER).read_bytes()})
        return
    sheet = "grades.csv" in files and read_sheet(
        out / "grades.csv", lambda sheet: {"student", "assignment"} <= set(sheet.header)
    )
    rows = [dict(zip(sheet.header, row, strict=False)) for row in sheet.rows] if sheet else []
    rows = [row for row in rows if row.get("student")]
    output.publish(files | {LEDGER: Ledger(earlier_rows=tuple(rows)).content})


def still_needed(known: Ledger) -> tuple[dict[str, str], ...]:
    """The rows whose work has not been graded again."""
    here = {(inert(g.student.name), name) for g in known.grades for name in (g.notebook, "")}
    rows = known.earlier_rows
    return tuple(row for row in rows if (row["student"], row.get("assignment", "")) not in here)


def changes_to_rows(known: Ledger) -> list[Change]:
    grades = {(inert(grade.student.name), grade.notebook): grade for grade in known.grades}
    found = []
    for row in known.earlier_rows:
        grade = grades.get((row["student"], row.get("assignment", "")))
        before = f"{row.get('points')} of {row.get('possible')}"
        if grade and row.get("points") and before != shown(grade):
            why = "marked again, by this version and today's key"
            found.append(Change(grade.student.name, grade.notebook, before, shown(grade), why))
    return found


def notes_on(out: Path, known: Ledger) -> list[str]:
    if not (out / EARLIER / "class.html").exists():
        return []
    note = f"What an earlier version wrote here, with any edits of yours, is in {out / EARLIER}"
    if rows := len(known.earlier_rows):
        note += f". {rows} of its rows are still in grades.csv, and in no other report"
    return [note]
