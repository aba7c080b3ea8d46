"""Labels and scores from a file, as people really save one. No row is dropped without a word."""

import csv
from os import PathLike
from pathlib import Path

from course_lib.metrics.inputs import Array, Flags
from course_lib.records import cells
from course_lib.records.cells import Column
from course_lib.records.files import Grid, Row, find_table, plain, quoted


def read_scores(
    path: str | PathLike[str],
    actual: str,
    score: str,
    positive: object = None,
    *,
    allow_unscored: bool = False,
    sheet: str | None = None,
) -> tuple[Flags, Array]:
    """Two columns of a CSV, TSV or xlsx file: whether each case is positive, and its score.

    `actual` and `score` name the columns. TRUE/FALSE, 0/1 and -1/1 need no `positive`. With
    `allow_unscored`, a blank score is read as NaN; otherwise it is an error.
    """
    path, names = Path(path).expanduser(), (str(actual), str(score))
    label = None if positive is None else str(positive)
    try:
        grid, header = find_table(path, names, label or "", sheet)
        labels, scores = two_columns(grid, header, names)
        return cells.real_cases(labels, label), cells.scores(scores, allow_unscored)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def two_columns(grid: Grid, header_index: int, names: tuple[str, str]) -> tuple[Column, Column]:
    header, *below = grid.top[header_index:]
    left, right = (position(header, name) for name in names)
    if left == right:
        raise ValueError(f"{names[0]!r} is named as both truth and score. Name two columns.")
    width, first = len(header), next(filter(has_text, below), header)
    if not has_text(first[width:]):
        width = max(width, len(first))  # a separator at the end of every row
    elif len(first) == width + 1 and grid.name == "\t":
        # R writes row names with no heading. With commas, this could be a split decimal.
        left, right, width = left + 1, right + 1, width + 1

    labels: list[str] = []
    scores: list[str] = []
    empty_rows: list[int] = []
    shared: dict[str, str] = {}  # a million labels need only two strings
    number = header_index + 1
    try:
        for number, row in enumerate(grid.split(header_index + 1)[1], header_index + 2):
            if len(row) != width or not (label := shared.get(row[left])):
                if not has_text(row):
                    empty_rows.append(number)
                    continue
                if len(row) > width:
                    raise ValueError(
                        f"row {number:,} has {len(row)} cells ({quoted(row)}) under a header of "
                        f"{len(header)}. Name every column, and put quotation marks round any "
                        f"cell that holds {grid.name!r}."
                    )
                row += [""] * (width - len(row))
                label = shared.setdefault(row[left], row[left])
            labels.append(label)
            scores.append(row[right])
    except csv.Error:
        raise ValueError(
            f"row {number + 1:,} has a quotation mark that does not close at the end of a cell. "
            "Close it, or remove it."
        ) from None
    if not labels:
        raise ValueError("there are no rows under the header. Export it again.")

    def row_of(index: int) -> int:
        row = header_index + 2 + index
        for empty in empty_rows:
            row += empty <= row
        return row

    refuse_cases_above(grid.top[:header_index], left, right, set(map(cells.label, shared)))
    return Column(names[0], labels, row_of), Column(names[1], scores, row_of)


def has_text(row: Row) -> bool:
    return any(map(str.strip, row))


def position(header: Row, name: str) -> int:
    places = [i for i, cell in enumerate(header) if cell.strip() == name]
    places = places or [i for i, cell in enumerate(header) if plain(cell) == plain(name)]
    if len(places) > 1:
        raise ValueError(
            f"columns {places[0] + 1} and {places[1] + 1} are both called {name!r}. Rename one."
        )
    return places[0]


def refuse_cases_above(rows: list[Row], left: int, right: int, labels: set[str]) -> None:
    """What stands above the header is passed over as a title, unless a sort has put cases there."""
    for number, row in enumerate(rows, 1):
        if len(row) > max(left, right) and row[right] and cells.label(row[left]) in labels - {""}:
            raise ValueError(
                f"row {number} ({quoted(row)}) looks like a case, but the header is below it "
                f"in row {len(rows) + 1}. Move the header to the top."
            )
