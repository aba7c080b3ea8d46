"""What the cells of a column mean: labels, scores, verdicts, groups, ids or counts."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import NoReturn

import numpy as np

from course_lib.validation.inputs import Array, Flags
from course_lib.validation.suspicions import GAPS
from course_record.delimited import NOT_UTF8, UNDECODED, Row, quoted_cells
from course_record.grids import fold_text

NO_LABEL = GAPS | {""}
NO_SCORE = NO_LABEL | {"none"}
TOTALS = {"total", "totals", "grand total", "sum", "all"}
UNSCORED = (
    "Fill it in, or count such cases as never flagged with --allow-unscored (allow_unscored=True)."
)
FRACTION = re.compile(r"[+-]?\d*[.,]\d+(e[+-]?\d+)?|\d+e-\d+|[\d.,]+ ?%")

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
    row: Callable[[int], Row]  # the whole row of that number

    def cite(self, index: int) -> str:
        return f"row {self.row_of(index):,} has {quoted_cells([self.cells[index]])}"

    def refuse(self, index: int, problem: str) -> NoReturn:
        whole = quoted_cells(self.row(self.row_of(index)))
        raise ValueError(f"{self.cite(index)} in column {self.name!r}, {problem} The row: {whole}.")

    def where(self, meanings: Collection[str]) -> Flags:
        """True for each cell that is one of these labels, however it is spelt."""
        yes = {spelling for spelling in self.spellings if label(spelling) in meanings}
        return np.fromiter(map(yes.__contains__, self.cells), bool, len(self.cells))

    @cached_property
    def spellings(self) -> Counter[str]:
        found = Counter(self.cells)
        if undecoded := next(filter(UNDECODED.search, found), None):
            row = self.row_of(self.cells.index(undecoded))
            raise ValueError(f"in row {row:,}, column {self.name!r} is {NOT_UTF8}")
        return found

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each label's commonest spelling, with the commonest label first."""
        found: dict[str, str] = {}
        for spelling, _ in self.spellings.most_common():
            found.setdefault(label(spelling), spelling)
        return found

    def refuse_any(self, meanings: Collection[str], problem: str) -> None:
        if not self.labels.keys().isdisjoint(meanings):
            self.refuse(int(self.where(meanings).argmax()), problem)


def label(text: str) -> str:
    """One spelling for each label: Fraud is fraud, and TRUE and 1.0 are both 1."""
    text = fold_text(text)
    if whole := re.fullmatch(r"\+?(-?\d+)([.,]0{1,2}|\.0+(e\+?0+)?)?", text):
        return whole[1]
    return {"true": "1", "false": "0"}.get(text, text)


def real_cases(column: Column, positive: str | None, against_rest: bool = False) -> Flags:
    """True for each case whose label is the positive one."""
    wanted, found = label(positive or "1"), column.labels
    labels = list(found.values())
    column.refuse_any(NO_LABEL - {wanted}, "which is no label. Fill it in or delete the row.")
    if len(found) > 2 and all(FRACTION.fullmatch(x) or x in ("0", "1") for x in found):
        raise ValueError(
            f"column {column.name!r} holds {quoted_cells(labels[:4])}, which look like scores. "
            "Name the column of true labels."
        )
    if not against_rest:
        column.refuse_any(
            list(found)[2:],
            f"a third label beside {quoted_cells(labels[:2])}. Mend it or delete the row. To count "
            "every other label as negative, use --against-rest.",
        )
    strays = {x for x in TOTALS | {label(column.name)} if column.spellings[found.get(x, "")] == 1}
    if against_rest or column.cells[-1].strip().casefold() in TOTALS:
        column.refuse_any(
            strays - {wanted}, "which looks like a total or a header. Delete the row."
        )
    if positive is None and not (set(found) <= {"0", "1"} or set(found) <= {"-1", "1"}):
        raise ValueError(
            f"column {column.name!r} holds {quoted_cells(labels)}. Which is the class to detect? "
            "Name it with --positive (positive=)."
        )
    if len(found) > 1 and wanted not in found:
        raise ValueError(
            f"column {column.name!r} holds {quoted_cells(labels)}, and never {positive!r}. "
            "Spell the positive label as the file does."
        )
    return column.where({wanted})


def verdicts(
    column: Column, truth: Column, positive: str | None, against_rest: bool, allow_unscored: bool
) -> Array:
    """1 for each flagged case, and NaN for no verdict. Verdicts are the truth's labels, or 1/0."""
    wanted = label(positive or "1")
    gaps, known = NO_LABEL - {wanted}, {wanted, *truth.labels}
    said = [meaning for meaning in column.labels if meaning not in gaps]
    if not allow_unscored:
        column.refuse_any(gaps, f"so that case has no verdict. {UNSCORED}")
    column.refuse_any(
        {x for x in said if FRACTION.fullmatch(x)} - known,
        "which looks like a score. Name it with --score, or if it is the second model, give "
        "--versus-threshold.",
    )
    is_true = [fold_text(c.labels.get("1", "")) == "true" for c in (column, truth)]
    if is_true == [True, False] and wanted != "1" and "1" in known:
        raise ValueError(
            f"TRUE in column {column.name!r} could mean flagged, or the label 1. Write the "
            f"verdicts with the labels of {truth.name!r}."
        )
    if set(said) <= {"0", "1"} and known.isdisjoint({"0", "1"}):
        wanted = "1"
    elif not against_rest or known.isdisjoint(said):
        strangers = [meaning for meaning in said if meaning not in known]
        column.refuse_any(
            strangers[len(known) < 2 :],  # the truth may hold no negative to show that label
            f"which is not a label of {truth.name!r}. Spell the two columns alike.",
        )
    return np.where(column.where(gaps), math.nan, column.where({wanted}))


def groups(column: Column) -> Array:
    """Each case's group, in one spelling. NA may be a place, so only a blank is missing."""
    column.refuse_any({""}, "so that case has no group. Give it one, such as unknown.")
    usual: dict[str, str] = {}
    for spelling, _ in column.spellings.most_common():
        usual.setdefault(fold_text(spelling), spelling.strip())
    spelt = {spelling: usual[fold_text(spelling)] for spelling in column.spellings}
    return np.array([spelt[cell] for cell in column.cells], dtype=object)


def clusters(column: Column) -> Array:
    """Each row's id. Case can tell two ids apart, so it is kept."""
    ids = [cell.strip() for cell in column.cells]
    if missing := [name for name in set(ids) if name.casefold() in NO_LABEL]:
        column.refuse(min(map(ids.index, missing)), "which is no id. Give that row one of its own.")
    return np.array(ids, dtype=object)


def counts(column: Column) -> Array:
    if dotted := next(filter(THOUSANDS["."].fullmatch, column.spellings), None):
        column.refuse(column.cells.index(dotted), "which may have a thousands mark. Remove it.")
    # A count has no decimals, so a comma before three digits marks thousands.
    plainly = [c.replace(",", "") if THOUSANDS[","].fullmatch(c) else c for c in column.cells]
    values = typed_scores(replace(column, cells=plainly))
    if (bad := ~np.isfinite(values) | (values < 0) | (values != np.floor(values))).any():
        column.refuse(int(bad.argmax()), "which is no count. Give a whole number, 0 or more.")
    return values


def scores(column: Column, allow_unscored: bool) -> Array:
    """Each case's score. A missing one is NaN."""
    try:
        values = np.fromiter(map(float, column.cells), float, len(column.cells))
    except ValueError:
        if allow_unscored:  # a formula that was never calculated
            column = replace(column, cells=["" if c[:1] == "=" else c for c in column.cells])
        values = typed_scores(column)
    if np.isinf(values).any():
        column.refuse(int(np.isinf(values).argmax()), "which is infinite. Give a finite score.")
    if np.isnan(values).any() and not allow_unscored:
        column.refuse(int(np.isnan(values).argmax()), f"so that case has no score. {UNSCORED}")
    return values


def typed_scores(column: Column) -> Array:
    """Scores as a spreadsheet shows them: 0,55 or 55% or 1,234.5."""
    decimal, thousands = number_marks(column)

    def texts() -> Iterable[str]:
        cells = (c.replace(thousands, "") for c in column.cells) if thousands else column.cells
        return (cell.replace(",", ".") for cell in cells) if decimal == "," else cells

    if decimal == ",":
        with suppress(ValueError):  # most such columns need nothing more
            return np.fromiter(map(float, texts()), float, len(column.cells))
    values: list[float] = []
    try:
        values.extend(map(number, texts()))
    except ValueError:
        words = len(column.spellings) < 10 and not any(map(str.isdigit, "".join(column.spellings)))
        cure = "For verdicts, use --predicted." if words else "Mend it, or delete the row."
        if column.cells[len(values)].startswith("="):
            cure = "To calculate a formula, open the file in a spreadsheet and save it."
        column.refuse(len(values), f"which is not a number. {cure}")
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
        text = fold_text(text).replace("−", "-")
    if text in NO_SCORE:
        return math.nan
    text = SPACED_THOUSANDS.sub("", {"true": "1", "false": "0"}.get(text, text))
    if text.endswith("%"):
        with suppress(ArithmeticError):
            return float(Decimal(text[:-1]).scaleb(-2))
    return float(text)


def number_marks(column: Column) -> tuple[str, str]:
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
