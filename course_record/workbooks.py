"""The sheets of an xlsx file, each measured before it is opened.

calamine holds every cell up to a sheet's far corner, with its own copy of any repeated text, and
it ends the process if memory runs out.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from course_record import limits
from course_record.delimited import Row
from course_record.limits import within_limit

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SHARED_TEXTS = "xl/sharedStrings.xml"
# A cell that holds nothing ends in "/>". Some programs give each tag a prefix, or omit addresses.
FILLED_CELL = re.compile(rb'<(?:\w+:)?c(?: [^>]*?\br="([A-Z]+)\d+")?+(?: [^>/]*+)?>')
ROW_NUMBER = re.compile(rb'[^>]*? r="(\d+)"')
ROW_START = re.compile(rb"<(?:\w+:)?row\b")
SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b|\Z")
USE_OF_TEXT = re.compile(rb' t="s"[^>/]*>\s*<(?:\w+:)?v>(\d+)')
UNCALCULATED = re.compile(rb'<c (r="\w+")(?: s="\d+")?><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')


@contextmanager
def as_a_workbook() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, ElementTree.ParseError):
        raise ValueError(
            "this does not open as a workbook in the xlsx format. Save it as xlsx or CSV UTF-8."
        ) from None


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._cells = self._letters = 0  # of all the sheets opened so far
        with as_a_workbook():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            parts = self._archive.infolist()
            self._common = [p for p in parts if not re.match("xl/(worksheets|media)/", p.filename)]
            self._bytes = sum(part.file_size for part in self._common)
            within_limit(self._bytes, limits.MAX_BYTES, "bytes when unpacked")
            self.parts = self._sheet_parts()
            self._lengths = self._text_lengths()

    def open(self, name: str) -> Callable[[], Iterator[Row]]:
        """What gives the rows of this sheet, from its first."""
        from python_calamine import CalamineWorkbook

        with as_a_workbook():
            self._bytes += self._archive.getinfo(self.parts[name]).file_size
            within_limit(self._bytes, limits.MAX_BYTES, "bytes when unpacked")
            book = CalamineWorkbook.from_filelike(io.BytesIO(self._checked(name)))
            return partial(as_text, book.get_sheet_by_name(name))

    def _sheet_parts(self) -> dict[str, str]:
        """Where in the archive each worksheet is, by its name."""
        links = ElementTree.fromstring(self._archive.read("xl/_rels/workbook.xml.rels"))
        targets = {
            link.attrib["Id"]: "xl/" + link.attrib["Target"].removeprefix("/").removeprefix("xl/")
            for link in links
            if link.attrib["Type"].endswith("/worksheet")
        }
        book = ElementTree.fromstring(self._archive.read("xl/workbook.xml"))
        return {
            sheet.attrib["name"]: targets[value]
            for sheet in book.iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }

    def _text_lengths(self) -> list[int]:
        """The bytes of each text that cells can share, with its few of markup."""
        if SHARED_TEXTS not in self._archive.namelist():
            return []
        starts = map(re.Match.start, SHARED_TEXT.finditer(self._archive.read(SHARED_TEXTS)))
        return [end - start for start, end in pairwise(starts)]

    def _checked(self, name: str) -> bytes:
        """The file, once this sheet is known to fit in memory."""
        xml = self._archive.read(self.parts[name])
        filled, height, width = extent(xml)
        if height * width > max(limits.SPARSE_CELLS, 20 * filled):
            other = ", or choose another sheet with --sheet (sheet=)" if len(self.parts) > 1 else ""
            raise ValueError(
                f"the sheet {name!r} reaches row {height:,} and column {width:,}, but only "
                f"{filled:,} cells hold anything. Delete the stray value out there{other}."
            )
        self._cells += height * width
        within_limit(self._cells, limits.MAX_SHEET_CELLS, "cells")
        if self._lengths:
            uses = (int(match[1]) for match in USE_OF_TEXT.finditer(xml))
            self._letters += sum(self._lengths[i] for i in uses if i < len(self._lengths))
            within_limit(self._letters, limits.MAX_BYTES, "bytes of text in its cells")

        # calamine takes an error such as #DIV/0!, and a formula with no result, for a blank.
        as_typed = xml.replace(b' t="e"', b' t="str"')
        if b"<f>" in xml:
            as_typed = UNCALCULATED.sub(rb'<c \1 t="str"><v>=\2</v></c>', as_typed)
        return self._data if as_typed == xml else self._with_only(name, as_typed)

    def _with_only(self, name: str, xml: bytes) -> bytes:
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
            for part in self._common:
                if part.filename != self.parts[name]:
                    target.writestr(part.filename, self._archive.read(part))
            target.writestr(self.parts[name], xml)
        return copy.getvalue()


def extent(xml: bytes) -> tuple[int, int, int]:
    """How many cells hold something, and their last row and column. A stated size may be wrong."""
    columns: Counter[bytes] = Counter()
    height = width = number = 0
    starts = [*map(re.Match.end, ROW_START.finditer(xml)), len(xml)]
    for start, end in pairwise(starts):
        stated = ROW_NUMBER.match(xml, start)
        number = int(stated[1]) if stated else number + 1
        if cells := FILLED_CELL.findall(xml, start, end):
            columns.update(cells)
            height, width = max(height, number), max(width, len(cells))
    return columns.total(), height, max([width, *map(column_number, columns)])


def column_number(letters: Iterable[int]) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def as_text(sheet: "CalamineSheet") -> Iterator[Row]:
    """A workbook holds 7 as 7.0, which is not what its owner sees."""
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    for row in sheet.iter_rows():
        yield margin + [str(x).removesuffix(".0") if type(x) is float else str(x) for x in row]
