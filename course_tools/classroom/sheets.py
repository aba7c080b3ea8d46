"""A roster, a gradebook or marks.csv: find its header, and change cells without touching others."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path
from statistics import median

from course_record import delimited
from course_record.delimited import Multiline
from course_record.grids import OLD_OFFICE, ZIP, fold_text
from course_record.limits import MAX_COLUMNS, within_limit

MOST_BYTES = 20 * 10**6
MOST_LINES = 1_100_000  # a spreadsheet may save every empty row of a sheet
MOST_ROWS = 200_000
MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    number: int  # from 1, as a spreadsheet shows it
    fields: Sequence[str]  # as they were read
    start: int = 0  # where in the sheet's text it begins

    def __getitem__(self, column: int | None) -> str:
        """The text in a column: "" if the row ends before it, or if there is no such column."""
        is_there = column is not None and 0 <= column < len(self.fields)
        return _trimmed(self.fields[column or 0]) if is_there else ""

    def __iter__(self) -> Iterator[str]:
        return map(_trimmed, self.fields)


@dataclass(frozen=True)
class Sheet:
    path: Path
    content: bytes
    separator: str
    header: Row
    rows: Sequence[Row]  # those below the header that hold anything

    @cached_property
    def names(self) -> list[str]:
        return [fold_name(name) for name in self.header]

    def column(self, *wanted: str) -> int | None:
        """The first of these columns that there is. Give the names as `fold_name` writes them."""
        names = self.names
        return next((names.index(name) for name in wanted if name in names), None)

    def changed(
        self, edits: Iterable[tuple[Row, int, str]], more: Iterable[Sequence[str]] = ()
    ) -> bytes:
        """The file with new text in some cells, at most one a row, and with more rows."""
        blocks, encoding = delimited.decoded(self.content)
        text = "".join(blocks)
        parts, done = [], 0
        for row, column, new in sorted(edits, key=lambda edit: edit[0].number):
            cells = list(delimited.written_cells(text, row.start, self.separator))
            start, end = cells[: column + 1][-1].span(1)
            short = max(column + 1 - len(cells), 0)
            parts += [text[done : end if short else start], self.separator * short, _quoted(new)]
            done = end
        whole = "".join(parts) + text[done:]
        *_, last = delimited.written_cells(text, self.header.start, self.separator)
        newline = last[3] or "\r\n"
        if lines := [self.separator.join(map(_quoted, row)) + newline for row in more]:
            whole += ("" if whole.endswith(("\r", "\n")) else newline) + "".join(lines)
        byte_order_mark = self.content.removesuffix(text.encode(encoding))
        return byte_order_mark + whole.encode(encoding, "replace")


def read_sheet(path: Path, fits: Callable[[Sheet], object]) -> Sheet | None:
    """The first reading, by separator and by which row is the header, that `fits`."""
    with delimited.naming(path):
        content = _text_file(path)
        for separator in delimited.SEPARATORS:
            rows: list[Row] = []
            fault = None
            try:
                rows.extend(_rows(content, separator))
            except ValueError as error:  # which may only show that the separator is another
                fault = error
            for at, header in enumerate(rows[:MOST_TITLE_ROWS]):
                sheet = Sheet(path, content, separator, header, rows[at + 1 :])
                if fits(sheet):
                    if fault:
                        raise fault
                    _check_rows(sheet, rows[:at])
                    return sheet
    return None


def fold_name(name: str) -> str:
    """A name without regard to capitals, underscores or spacing."""
    return " ".join(fold_text(name).replace("_", " ").split())


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text


def _trimmed(cell: str) -> str:
    """Also without NULs for padding, or the byte-order mark of a file that was joined on."""
    return cell.strip("\ufeff\0").strip()


def _text_file(path: Path) -> bytes:
    within_limit(path.stat().st_size, MOST_BYTES, "bytes")
    content = path.read_bytes()
    if content.startswith((ZIP, OLD_OFFICE)):
        raise ValueError("this is a workbook or a zip. Save it as CSV UTF-8.")
    within_limit(delimited.count_lines(content), MOST_LINES, "lines")
    for number, line in enumerate(delimited.lines(content), 1):
        if delimited.UNDECODED.search(line):
            raise ValueError(f"line {number:,} is {delimited.NOT_UTF8}")
    return content


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    starts = accumulate(map(len, delimited.lines(content)), initial=0)
    kept = 0
    for number, cells in enumerate(delimited.rows(content, separator), 1):
        start, *_ = islice(starts, len(cells.lines) if isinstance(cells, Multiline) else 1)
        if any(map(_trimmed, cells)):
            kept += 1
            within_limit(kept, MOST_ROWS, "rows or more")
            within_limit(len(cells), MAX_COLUMNS, "columns")
            yield Row(number, cells, start)


def _check_rows(sheet: Sheet, above: Sequence[Row]) -> None:
    """Refuse a reading in which a row is lost or shifted."""
    header, usual = list(sheet.header), _UsualRow(sheet.rows)
    for row in (*above, sheet.header, *sheet.rows):
        if isinstance(joined := row.fields, Multiline):
            lines = joined.possible_rows(len(header))
            if sum(usual.is_like(line, except_for=joined.column) for line in lines) > 1:
                raise ValueError(joined.ambiguity(row.number))
    for row in above:  # a title is passed over, but a sort may have put people there
        if usual.is_like(list(row)) and not _is_title(row, sheet.rows):
            raise ValueError(delimited.above_the_header(row.number, list(row), sheet.header.number))
    for row in sheet.rows:
        if delimited.has_text(row.fields[len(header) :]):
            raise ValueError(delimited.too_wide(row.number, list(row), header, sheet.separator))


def _is_title(row: Row, rows: Sequence[Row]) -> bool:
    """Whether it is one phrase, above a first column that has none."""
    return " " in row[0] and sum(map(bool, row)) == 1 and not any(" " in one[0] for one in rows)


@dataclass(frozen=True)
class _UsualRow:
    """What the rows of a sheet hold, to tell one of them from a title or a line of prose."""

    rows: Sequence[Row]

    @cached_property
    def _kinds(self) -> dict[int, set[str]]:
        kinds: dict[int, set[str]] = {}
        for row in self.rows:
            for column, cell in enumerate(row):
                if cell:
                    kinds.setdefault(column, set()).add(_kind(cell))
        return kinds

    @cached_property
    def _filled(self) -> float:
        return median([sum(map(bool, row)) for row in self.rows] or [3])

    def is_like(self, cells: Sequence[str], except_for: int | None = None) -> bool:
        alike = [
            _kind(cell) in self._kinds.get(column, ())
            for column, cell in enumerate(map(_trimmed, cells))
            if cell and column != except_for
        ]
        enough = min(3, self._filled - (except_for is not None))
        return sum(alike) >= max(enough, 0.75 * len(alike))


def _kind(cell: str) -> str:
    if not any(map(str.isalpha, cell)):
        return "number"
    if "@" in cell:
        return "address"
    return "code" if any(map(str.isdigit, cell)) else "words"
