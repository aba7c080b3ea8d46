"""Put each cell of a file of scores under its heading. Where rows could be lost or shifted, stop.

The top rows suggest a layout, and every row of the file must then bear it out.
"""

import re
from array import array
from collections.abc import Collection, Sequence
from itertools import islice
from operator import itemgetter

from course_record import columns, limits
from course_record.columns import Column
from course_record.delimited import (
    Multiline,
    Row,
    above_the_header,
    has_text,
    quoted_cells,
    too_wide,
)
from course_record.grids import HEADER_WITHIN, Grid

NUMBER = re.compile(r"\s*[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?\s*%?\s*", re.IGNORECASE)
LONGEST_SAMPLED = 100  # characters of a cell, which are enough to show its kind

Pair = tuple[str, str]  # a row's truth, and the model's output


class Layout:
    """How wide the rows are, and where in them the columns at `places` of the header lie."""

    def __init__(
        self, header: Row, sample: list[Row], places: Sequence[int], separator: str
    ) -> None:
        self.separator = separator
        self.header, self.width, self.places = header, len(header), list(places)
        widths = set(map(len, sample))
        # Between commas, a cell too many in every row may be the decimals of a number.
        has_one_more = widths == {len(header) + 1} and separator != ","
        if has_one_more and starts_with_row_names(sample, places[0]):
            self.width, self.places = len(header) + 1, [place + 1 for place in places]
        elif len(widths) == 1 and not any(has_text(row[len(header) :]) for row in sample):
            self.width = max(len(header), *widths)  # a separator at the end of every row
        self.has_row_names = self.places != list(places)
        self.filled = self.width if self.has_row_names else len(header)
        whole = [row for row in sample if len(row) == self.width]
        self._kinds = [set(map(kind, column)) for column in zip(*whole, strict=True)]

    def fitted(self, number: int, row: Row) -> Row:
        """A row of another width, if it only lacks cells at its end."""
        if len(row) > self.width or has_text(row[self.filled :]):
            raise ValueError(too_wide(number, row, self.header, self.separator))
        if (self.has_row_names and len(row) < self.width) or self._could_be_shifted(row):
            raise ValueError(
                f"row {number:,} has {len(row)} cells ({quoted_cells(row)}) where others have "
                f"{self.width}, and it is not clear which is missing. Add a separator in its place."
            )
        return row + [""] * (self.width - len(row))

    def _could_be_shifted(self, row: Row) -> bool:
        """Whether its cells, from the last that is used, also suit the columns to their right."""
        start, missing = max(self.places), self.filled - len(row)
        if missing <= 0 or not self._kinds or not has_text(row[start : start + 1]):
            return False
        return all(kind(row[i]) in self._kinds[i + missing] for i in range(start, len(row)))


def is_filled(row: Row) -> bool:
    limits.within_limit(len(row), limits.MAX_COLUMNS, "columns")
    return has_text(row)


def kind(cell: str) -> str:
    if not cell.strip():
        return "blank"
    return "number" if NUMBER.fullmatch(cell) else "text"


def starts_with_row_names(rows: list[Row], place: int) -> bool:
    """R writes a first column with no heading. Then the labels are one place to the right."""
    first, here, beside = ({row[i] for row in rows} for i in (0, place, place + 1))
    return len(first) == len(rows) and len(beside) <= 2 < len(here)


def is_case(truth: str, output: str, labels: Collection[str]) -> bool:
    """Whether two cells are a label and a model's output. A whole class may be out of sight."""
    truth, output = columns.label(truth), columns.label(output)
    is_output = kind(output) == "number" or output in labels or output in columns.NO_SCORE
    if truth in labels:
        return is_output or (len(labels) < 2 and kind(output) == "text")
    return len(labels) < 2 and bool(truth and output) and (is_output or output == truth)


def columns_at(grid: Grid, header_index: int, places: list[int]) -> dict[int, Column]:
    """The columns at these places of the header. The first two are the truth and the output."""
    below = filter(is_filled, islice(grid.rows(), header_index + 1, None))
    sample = [[cell[:LONGEST_SAMPLED] for cell in row] for row in islice(below, HEADER_WITHIN)]
    if not sample:
        raise ValueError("there are no rows under the header. Export it again.")
    rows = enumerate(grid.rows(), grid.first)
    *above, (start, header) = islice(rows, header_index + 1)
    layout = Layout(header, sample, places, grid.name)
    left, *others = layout.places
    width, has_margin = layout.width, layout.width > layout.filled

    labels: list[str] = []
    rest: list[str] = []  # the other columns, row after row
    pick, keep = itemgetter(*others), rest.append if len(others) == 1 else rest.extend
    empty_rows = array("q")
    shared: dict[str, str] = {}  # a million labels need only two strings
    known: set[str] = set()  # what those strings mean
    doubts: dict[tuple[Pair, ...], str] = {}  # lines that may be cases, and the fault if they are

    def pairs_in(lines: list[Row]) -> list[Pair]:
        return [(line[left], line[others[0]]) for line in lines if len(line) > max(left, others[0])]

    def note_joined_lines(number: int, row: Row) -> None:
        """Only the labels of the whole file can settle the doubt, so what may count is kept."""
        if isinstance(row, Multiline) and len(lines := row.possible_rows(width)) > 1:
            pairs = [
                (truth, "0" if is_number else output)
                for truth, output in pairs_in(lines)
                if (is_number := kind(output) == "number") or is_case(truth, output, known)
            ]
            if len(pairs) > 1:
                doubts.setdefault(tuple(pairs), row.ambiguity(number))

    for number, row in [*above, (start, header)]:
        note_joined_lines(number, row)
    for number, row in rows:
        if type(row) is Multiline:
            note_joined_lines(number, row)
        if len(row) != width or (has_margin and row[-1]) or not (label := shared.get(row[left])):
            if not is_filled(row):
                empty_rows.append(number)
                continue
            row = layout.fitted(number, row)
            if (label := shared.get(row[left])) is None:
                label = shared[row[left]] = row[left]
                limits.within_limit(len(shared), limits.MAX_LABELS, "different labels or more")
                known |= {columns.label(label)} - {""}
        labels.append(label)
        keep(pick(row))

    for number, row in above:  # a title is passed over, but a sort may have put cases there
        if any(output.strip() and is_case(x, output, known) for x, output in pairs_in([row])):
            raise ValueError(above_the_header(number, row, start))
    for pairs, fault in doubts.items():
        if sum(is_case(truth, output, known) for truth, output in pairs) > 1:
            raise ValueError(fault)

    def row_of(index: int) -> int:
        row = start + 1 + index
        for empty in empty_rows:
            row += empty <= row
        return row

    def whole_row(number: int) -> Row:
        return next(islice(grid.rows(), number - grid.first, None), [])

    cells = [labels, *(rest[i :: len(others)] for i in range(len(others)))]
    return {
        place: Column(header[place].strip(), own, row_of, whole_row)
        for place, own in zip(places, cells, strict=True)
    }
