"""What the cells of a column mean: labels as yes or no, and scores as numbers."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import NoReturn

import numpy as np

from course_lib.metrics.inputs import Array, Flags
from course_lib.records.files import plain, quoted

NO_LABEL = {"", "nan", "n/a", "#n/a"}
NO_SCORE = NO_LABEL | {"na", "<na>", "null", "none"}

# 1,234 and 1,234.5 could have thousands commas. 0,234 and 1,23 could not.
THOUSANDS = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{point}\d*)?\s*%?")
    for mark, point in (",.", ".,")
}
SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[str]
    row_of: Callable[[int], int]  # a cell's row number, as a spreadsheet shows it

    def cite(self, index: int) -> str:
        return f"row {self.row_of(index):,} has {quoted([self.cells[index]])}"

    def refuse(self, index: int, problem: str) -> NoReturn:
        raise ValueError(f"{self.cite(index)} in column {self.name!r}, {problem}")


def label(text: str) -> str:
    """One spelling for each label: Fraud is fraud, and TRUE and 1.0 are both 1."""
    text = plain(text)
    if whole := re.fullmatch(r"\+?(-?\d+)([.,]0{1,2}|\.0+(e\+?0+)?)?", text):
        return whole[1]
    return {"true": "1", "false": "0"}.get(text, text)


def real_cases(column: Column, positive: str | None) -> Flags:
    """True for each case whose label is the positive one."""
    cells, spellings = column.cells, Counter(column.cells)
    tally: Counter[str] = Counter()
    spelt: dict[str, str] = {}
    for spelling, count in spellings.items():
        tally[meaning := label(spelling)] += count
        spelt.setdefault(meaning, spelling)
        if meaning in NO_LABEL:
            column.refuse(cells.index(spelling), "which is no label. Fill it in or delete the row.")
    labels = [spelt[meaning] for meaning, _ in tally.most_common()]
    if len(labels) > 2:
        column.refuse(
            cells.index(labels[2]),
            f"a third label beside {quoted(labels[:2])}. "
            "Mend it, or name a column that holds two labels.",
        )
    if positive is None and not (set(tally) <= {"0", "1"} or set(tally) <= {"-1", "1"}):
        raise ValueError(
            f"column {column.name!r} holds {quoted(labels)}. Which is the class to detect? "
            "Name it with --positive (positive=)."
        )
    wanted = "1" if positive is None else label(positive)
    if len(labels) == 2 and wanted not in tally:
        raise ValueError(
            f"column {column.name!r} holds {quoted(labels)}, and never {positive!r}. "
            "Spell the positive label as the file does."
        )
    yes = {spelling for spelling in spellings if label(spelling) == wanted}
    return np.fromiter(map(yes.__contains__, cells), bool, len(cells))


def scores(column: Column, allow_unscored: bool) -> Array:
    """Each case's score. A missing one is NaN."""
    try:
        values = np.fromiter(map(float, column.cells), float, len(column.cells))
    except ValueError:
        values = typed_scores(column)
    if np.isinf(values).any():
        column.refuse(int(np.isinf(values).argmax()), "which is infinite. Give a finite score.")
    if np.isnan(values).any() and not allow_unscored:
        column.refuse(
            int(np.isnan(values).argmax()),
            "so that case has no score. Fill it in, or count such cases as never flagged "
            "with --allow-unscored (allow_unscored=True).",
        )
    return values


def typed_scores(column: Column) -> Array:
    """Scores as a spreadsheet shows them: 0,55 or 55% or 1,234.5."""
    decimal, thousands = marks(column)
    texts = (cell.replace(thousands, "") for cell in column.cells) if thousands else column.cells
    if decimal == ",":
        texts = [text.replace(",", ".") for text in texts]
        with suppress(ValueError):  # most such columns need nothing more
            return np.fromiter(map(float, texts), float, len(texts))
    values: list[float] = []
    try:
        values.extend(map(number, texts))
    except ValueError:
        column.refuse(len(values), "which is not a number. Mend it, or delete the row.")
    result = np.array(values)
    percent = np.array(["%" in cell for cell in column.cells])
    bare = ~percent & (np.abs(result) > 0)
    if percent.any() and bare.any():
        column.refuse(
            int(bare.argmax()),
            f"but {column.cite(int(percent.argmax()))}. Give every score a % sign, or none.",
        )
    return result


def number(text: str) -> float:
    """A number with a decimal point. 55% is exactly 0.55, which 55 / 100 need not be."""
    try:
        return float(text[:-1] + "e-2") if text[-1:] == "%" else float(text)
    except ValueError:
        text = plain(text).replace("−", "-")
    if text in NO_SCORE:
        return math.nan
    text = SPACED_THOUSANDS.sub("", {"true": "1", "false": "0"}.get(text, text))
    if text.endswith("%"):
        with suppress(ArithmeticError):
            return float(Decimal(text[:-1]).scaleb(-2))
    return float(text)


def marks(column: Column) -> tuple[str, str]:
    """The column's decimal mark and its thousands mark, where its own cells prove them."""
    cells = column.cells
    commas = [i for i, cell in enumerate(cells) if "," in cell]
    if not commas:
        return ".", ""
    points = [i for i, cell in enumerate(cells) if "." in cell]
    if not points:
        if all(THOUSANDS[","].fullmatch(cells[i].strip()) for i in commas):
            column.refuse(
                commas[0],
                "where the comma could mark decimals or thousands. "
                "Save the scores with a decimal point, and no thousands mark.",
            )
        return ",", ""
    if set(commas) & set(points):  # only a cell such as 1,234.5 shows which is which
        for decimal, thousands, marked in [(".", ",", commas), (",", ".", points)]:
            if all(THOUSANDS[thousands].fullmatch(cells[i].strip()) for i in marked):
                return decimal, thousands
    odd, usual = sorted([commas, points], key=len)
    column.refuse(odd[0], f"but {column.cite(usual[0])}. Use one decimal mark throughout.")
