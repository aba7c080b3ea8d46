"""Open a file of any format that we read, and find the table that has the columns asked for."""

import gzip
import io
import json
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import islice
from pathlib import Path

from course_record import delimited, limits
from course_record.delimited import BLOCK, NOT_UTF8, SEPARATORS, UNDECODED, Row, quoted_cells
from course_record.limits import within_limit

HEADER_WITHIN = 100  # rows from the top
ZIP, OLD_OFFICE, GZIP, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"PAR1"
COUNTS = {
    "n",
    "count",
    "counts",
    "freq",
    "frequency",
    "cases",
    "n_cases",
    "weight",
    "sample_weight",
}


@dataclass(frozen=True)
class Grid:
    """One way to read a file as rows: a sheet, or the text split at one separator."""

    name: str  # of the sheet, or the separator
    rows: Callable[[], Iterator[Row]]  # from the top, each time that it is called
    first: int = 1  # the top row's number: 0 where the header is no row of the file


def fold_text(text: str) -> str:
    """Text without the differences that nobody means: case, spacing, how an accent is stored."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip("\ufeff\u200b\0")


def find_table(path: Path, columns: Sequence[str], sheet: str | None) -> tuple[Grid, int]:
    """The grid whose header names all of `columns`, and the index of that header."""
    data = content_of(path)
    if data.startswith((ZIP, OLD_OFFICE)):
        found = headers(sheets(data, sheet), columns)
        first = next(found)
        if others := [grid.name for grid, _ in found]:
            raise ValueError(
                f"the sheets {quoted_cells([first[0].name, *others])} all have these columns. "
                "Choose one with --sheet (sheet=)."
            )
        return first
    if sheet is not None:
        raise ValueError("this is no workbook, so it has no sheets. Leave the sheet out.")
    if data.startswith(PARQUET) and data.endswith(PARQUET):
        grids = [Grid("", partial(parquet, data, columns), first=0)]
    else:
        check_size(delimited.count_lines(data), "lines", columns)
        start = next(filter(str.strip, delimited.lines(data)), "")
        if re.match(r'[\s[]*\{\s*"', start) or {".jsonl", ".ndjson"} & set(path.suffixes):
            grids = [json_lines(data, columns)]
        else:
            grids = [Grid(mark, partial(delimited.rows, data, mark)) for mark in SEPARATORS]
    return next(headers(iter(grids), columns))


def content_of(path: Path) -> bytes:
    with path.open("rb") as file:
        within_limit(path.stat().st_size, limits.MAX_BYTES, "bytes")
        data = up_to_the_limit(file, "bytes or more")  # a pipe states no size
    if not data.startswith(GZIP):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as packed:
            return up_to_the_limit(packed, "bytes or more when unpacked")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"this gzip file is damaged ({error}). Fetch it again.") from None


def up_to_the_limit(file: io.BufferedIOBase, unit: str) -> bytes:
    content = io.BytesIO()
    while content.write(file.read(BLOCK)):
        within_limit(content.tell(), limits.MAX_BYTES, unit)
    return content.getvalue()


def check_size(rows: int, unit: str, columns: Sequence[str]) -> None:
    within_limit(rows, limits.MAX_ROWS, unit)
    unit = f"cells in the {len(columns)} columns that are used"
    within_limit(rows * len(columns), limits.MAX_CELLS, unit)


def headers(grids: Iterator[Grid], columns: Sequence[str]) -> Iterator[tuple[Grid, int]]:
    """Each grid that has a row with all these names, and that row's index. None is an error."""
    wanted, is_found = set(map(fold_text, columns)), False
    closest: tuple[int, int, Row] = 0, 0, []
    fault = None
    for grid in grids:
        try:
            for index, row in enumerate(islice(grid.rows(), HEADER_WITHIN)):
                within_limit(len(row), limits.MAX_COLUMNS, "columns")
                names = [cell.strip() for cell in row if cell.strip()]
                shared = len(wanted & {fold_text(name[:1000]) for name in names})
                if shared == len(wanted):
                    is_found = True
                    yield grid, index
                    break
                closest = max(closest, (shared, len(names), names), key=lambda one: one[:2])
        except ValueError as error:  # which may only show that the separator is another
            fault = fault or error
    if not is_found:
        raise fault if fault and closest[1] < 2 else ValueError(no_such_column(closest[2], columns))


def no_such_column(header: Row, columns: Sequence[str]) -> str:
    if not header:
        return "the file is empty. Export it again."
    names = {fold_text(name[:1000]): name for name in header}
    missing = next(name for name in columns if fold_text(name) not in names)
    close = get_close_matches(fold_text(missing), names, n=1)
    cure = f"Did you mean {names[close[0]]!r}?" if close else "Name one, or add a header row."
    is_a_slip = missing.isascii() and close and not UNDECODED.search(names[close[0]])
    if any(map(UNDECODED.search, header)) and not is_a_slip:
        return f"no column {missing!r} can be found, and this is {NOT_UTF8}"
    return f"there is no column {missing!r}. The header seems to be {quoted_cells(header)}. {cure}"


def sheets(data: bytes, wanted: str | None) -> Iterator[Grid]:
    from course_record.workbooks import Workbook

    book = Workbook(data)
    names = [name for name in book.parts if wanted is None or fold_text(name) == fold_text(wanted)]
    if wanted is not None and not names:
        raise ValueError(
            f"there is no sheet {wanted!r}. Choose from {quoted_cells(list(book.parts))}."
        )
    return (Grid(name, book.open(name)) for name in names)


@contextmanager
def as_parquet() -> Iterator[None]:
    try:
        from pyarrow import ArrowException
    except ImportError:
        raise ValueError("Parquet needs pyarrow. Install it: pip install pyarrow") from None
    try:
        yield
    except MemoryError:  # Arrow's own is also an ArrowException
        raise
    except (ArrowException, OSError) as error:
        raise ValueError(f"this does not read as Parquet ({error}). Save it again.") from None


def parquet(data: bytes, columns: Sequence[str]) -> Iterator[Row]:
    """Only the columns that matter are unpacked, and only a few rows at a time."""
    wanted = set(map(fold_text, columns))
    with as_parquet():
        from pyarrow import BufferReader, types
        from pyarrow.parquet import ParquetFile

        file = ParquetFile(BufferReader(data))
        schema = file.schema_arrow
        if not wanted <= set(map(fold_text, schema.names)):
            raise ValueError(no_such_column(schema.names, columns))
        check_size(file.metadata.num_rows, "rows", columns)
        nested = {field.name for field in schema if types.is_nested(field.type)}
        if odd := next((name for name in nested if fold_text(name) in wanted), None):
            raise ValueError(f"column {odd!r} holds lists or records. Give one value in each cell.")
        names = [n for n in schema.names if fold_text(n) in wanted | COUNTS and n not in nested]
        yield names
        size = 0
        for batch in file.iter_batches(2000, columns=names, use_threads=False):
            texts = [column.cast("string").fill_null("") for column in batch.columns]
            size += sum(column.nbytes - 4 * len(column) for column in texts)  # less their offsets
            within_limit(size, limits.MAX_BYTES, "bytes or more in the columns that are used")
            yield from map(list, zip(*(column.to_pylist() for column in texts), strict=True))


def json_objects(data: bytes) -> Iterator[dict[str, object]]:
    for number, line in enumerate(delimited.lines(data), 1):
        try:
            yield {**json.loads(line.strip() or "{}")}
        except (ValueError, TypeError, RecursionError):
            raise ValueError(
                f"line {number:,} is not one JSON object. Save it as JSON Lines, one case a line."
            ) from None


def json_lines(data: bytes, columns: Sequence[str]) -> Grid:
    """Only the keys that matter become columns, since every row may have one of its own."""
    wanted = set(map(fold_text, columns))
    header: dict[str, str] = {}  # each key, and its plain spelling
    others: dict[str, None] = {}
    for number, case in enumerate(json_objects(data), 1):
        for key in case:
            if key in others:
                continue
            if (name := fold_text(key)) in wanted or name in COUNTS:
                header[key] = name
            elif len(others) < limits.MAX_COLUMNS:
                others[key] = None
        if number >= HEADER_WITHIN and wanted <= set(header.values()):
            break
    if not wanted <= set(header.values()):
        raise ValueError(no_such_column([*header, *others], columns))

    def row(case: dict[str, object]) -> Row:
        try:
            values = [case[key] for key in header]
        except KeyError:
            respelt = {fold_text(key): value for key, value in case.items()}
            values = [case.get(key, respelt.get(name)) for key, name in header.items()]
        cells = ["" if value is None else str(value) for value in values]
        # A case that has only other keys is still a case, and must not pass for an empty row.
        is_unfilled = not any(cells) and any(value not in (None, "") for value in case.values())
        return [*cells, "..." if is_unfilled else ""]

    def rows() -> Iterator[Row]:
        yield [*header, ""]
        yield from map(row, json_objects(data))

    return Grid("", rows, first=0)
