"""From bytes to rows of cells. Scores, rosters, marks and gradebooks are all read here."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from course_checker.wording import first_few
from course_record import limits
from course_record.limits import within_limit

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
BLOCK = 2**20
NOT_UTF8 = "not UTF-8 text. Open the file in a spreadsheet, and save it as CSV UTF-8."
# What `decoded` leaves of other text: bytes that it escaped, or UTF-16's NUL beside each letter.
UNDECODED = re.compile("[\udc80-\udcff]|\0[a-zA-Z]\0")

Row = list[str]


class Multiline(Row):
    """A row in which quotation marks join several lines of the file."""

    def __init__(self, cells: Row, lines: list[str], separator: str) -> None:
        super().__init__(cells)
        self.lines, self.separator = lines, separator
        self.column = ["\n" in cell or "\r" in cell for cell in cells].index(True)

    def possible_rows(self, width: int) -> list[Row]:
        """Two or more lines that could be rows if the marks are text, as in 27" for inches."""
        long_enough = [line for line in self.lines if line.count(self.separator) >= self.column]
        if len(long_enough) < 2:
            return []
        rows = (split_line(line, self.separator) for line in long_enough)
        return [row for row in rows if len(row) <= width]

    def ambiguity(self, number: int) -> str:
        return (
            f"row {number:,} has a quotation mark that joins {len(self.lines):,} lines into one "
            "row, but they look like separate rows. If they are, remove the mark. If not, remove "
            "the line breaks."
        )


@contextmanager
def naming(name: str | Path) -> Iterator[None]:
    """Say which file a fault is in."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    except MemoryError:
        raise ValueError(f"{name}: there is too little memory to read it. {limits.CURE}") from None


def decoded(data: bytes) -> tuple[Iterator[str], str]:
    """The text in blocks, and its encoding: UTF-8, unless a byte-order mark declares UTF-16."""
    from webencodings import iter_decode

    blocks = (data[start : start + BLOCK] for start in range(0, len(data), BLOCK))
    text, encoding = iter_decode(blocks, "utf-8", errors="surrogateescape")
    return text, encoding.codec_info.name


def count_lines(data: bytes) -> int:
    if b"\r" not in data:
        return data.count(b"\n")
    pairs = data.count(b"\r\n") or data.count(b"\r\0\n")  # the second is UTF-16
    return data.count(b"\n") + data.count(b"\r") - pairs


def lines(data: bytes) -> Iterator[str]:
    """Each with its line end. The whole text is never held, as it may be four times the bytes."""

    def batches() -> Iterator[list[str]]:
        rest = ""
        try:
            for block in decoded(data)[0]:
                *whole, rest = io.StringIO(rest + block, newline="").readlines()
                longest = max(map(len, [*whole[:1], rest]))  # the others lie within the block
                within_limit(longest, limits.MAX_ROW_LENGTH, "characters or more in one line")
                yield whole
        except UnicodeDecodeError:
            raise ValueError("this UTF-16 text is damaged. Export it again.") from None
        if rest:
            yield [rest]

    return chain.from_iterable(batches())


def rows(data: bytes, separator: str) -> Iterator[Row]:
    """Every row, empty ones too, so that they can be numbered as a spreadsheet numbers them."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_ROW_LENGTH))
    if b'"' not in data:
        return csv.reader(lines(data), delimiter=separator, skipinitialspace=True)
    return rows_with_quotes(lines(data), separator)


def rows_with_quotes(text: Iterable[str], separator: str) -> Iterator[Row]:
    taken: list[str] = []  # the lines of the row that is being read

    def source() -> Iterator[str]:
        length = 0
        for line in text:
            length = length + len(line) if taken else len(line)
            taken.append(line)
            if length > limits.MAX_ROW_LENGTH:
                raise ValueError(
                    f"row {number:,} has a quotation mark that is still open after "
                    f"{limits.MAX_ROW_LENGTH:,} characters. Close it, or remove it."
                )
            yield line

    # Unless it is strict, a mark that never closes swallows the rows below without a word.
    reader = csv.reader(source(), delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1:
                raise ValueError(
                    f"row {number:,} has a quotation mark that does not close at the end of a "
                    "cell. Close it, or remove it."
                ) from None
            row = split_line(taken[0], separator)
        yield Multiline(row, taken.copy(), separator) if len(taken) > 1 else row
        taken.clear()


def written_cells(text: str, start: int, separator: str) -> Iterator[re.Match[str]]:
    """Where each cell of the row at `start` lies, as group 1. The csv module does not say."""
    mark = re.escape(separator)
    cell = re.compile(rf'( *"((?:[^"]|"")*+)" *|[^{mark}\r\n]*)({mark}|\r\n?|\n|\Z)')
    for match in cell.finditer(text, start):
        yield match
        if match[3] != separator:
            return


def split_line(line: str, separator: str) -> Row:
    """One line by itself. Quotation marks that do not enclose a whole cell are part of its text."""
    if '"' not in line:
        return line.rstrip("\r\n").split(separator)
    cells = written_cells(line, 0, separator)
    return [cell[1] if cell[2] is None else cell[2].replace('""', '"') for cell in cells]


def has_text(row: Sequence[str]) -> bool:
    return any(map(str.strip, row))


def too_wide(number: int, row: Row, header: Row, separator: str) -> str:
    return (
        f"row {number:,} has {len(row):,} cells ({quoted_cells(row)}) under a header of "
        f"{len(header)}, so a {SEPARATORS[separator]} seems to have split a cell. Put that cell in "
        "quotation marks, or give every column a heading."
    )


def above_the_header(number: int, row: Row, header_number: int) -> str:
    return (
        f"row {number} ({quoted_cells(row)}) looks like a row of the table, but the header is "
        f"below it in row {header_number}. Move the header to the top, and delete any title."
    )


def quoted_cells(texts: Sequence[str]) -> str:
    """Cells as a message shows them: on one line, and not too many or too long."""
    return first_few(texts, 20, lambda text: repr(text if len(text) <= 40 else text[:40] + "..."))
