"""Labels and scores from a file, as people really save one. No row is dropped without a word."""

from collections.abc import Iterable, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path

from course_lib.validation import suspicions
from course_lib.validation.inputs import Array, Flags
from course_record import columns
from course_record.alignment import columns_at
from course_record.columns import Column
from course_record.delimited import Row, naming
from course_record.grids import COUNTS, HEADER_WITHIN, find_table, fold_text


def read_scores(
    path: str | PathLike[str],
    actual: str,
    score: str,
    positive: object = None,
    *,
    allow_unscored: bool = False,
    sheet: str | None = None,
) -> tuple[Flags, Array]:
    """Two columns of a file: whether each case is positive, and its score.

    It reads CSV, TSV, xlsx, Parquet and JSON Lines, gzipped or not. TRUE/FALSE, 0/1 and -1/1 need
    no `positive`. With `allow_unscored`, a blank score is read as NaN; otherwise it is an error.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "mail.csv").write_text("Kind;Risk\\nspam;0,9\\nok;0,2", "utf-8")
    ...     read_scores(Path(folder, "mail.csv"), "kind", "risk", positive="spam")
    (array([ True, False]), array([0.9, 0.2]))
    """
    path, label = Path(path).expanduser(), None if positive is None else str(positive)
    with naming(path.name):
        (labels, scores), counts = read_columns(path, [str(actual), str(score)], sheet)
        found = columns.real_cases(labels, label), columns.scores(scores, allow_unscored)
    if counts:
        suspicions.warn(
            f"Each row is taken as one case, but the column {counts!r} may hold counts. If it "
            "does, pass it as counts=, or use the report command with --counts."
        )
    return found


def read_columns(
    path: Path, names: Sequence[str], sheet: str | None
) -> tuple[list[Column], str | None]:
    """The columns, of which the first is the truth, and the name of another that may be counts."""
    grid, top = find_table(path, names, sheet)
    header = next(islice(grid.rows(), top, None))
    places = [positions(header, name) for name in names]
    if places[0] == places[1]:
        raise ValueError(f"{names[0]!r} is named as both truth and score. Name two columns.")
    found = columns_at(grid, top, [place for own in places for place in own])
    for name, (first, *others) in zip(names, places, strict=True):
        if other := next((i for i in others if found[i].cells != found[first].cells), None):
            raise ValueError(
                f"columns {first + 1} and {other + 1} are both called {name!r}, and they differ. "
                "Rename one."
            )
    unused = (
        name.strip()
        for i, name in enumerate(header)
        if fold_text(name) in COUNTS and i not in found
        if holds_counts(islice(grid.rows(), top + 1, top + HEADER_WITHIN), i)
    )
    return [found[own[0]] for own in places], next(unused, None)


def holds_counts(rows: Iterable[Row], place: int) -> bool:
    cells = {columns.label(row[place]) for row in rows if len(row) > place} - {"", "1"}
    return bool(cells) and all(cell.replace(",", "").isdigit() for cell in cells)


def positions(header: Row, name: str) -> list[int]:
    places = [i for i, cell in enumerate(header) if cell.strip() == name]
    return places or [i for i, cell in enumerate(header) if fold_text(cell) == fold_text(name)]
