"""Decide, in the grader's own process, whether a function leaves its work to a library.

The watcher in `observe` runs beside the notebook, so any cell can switch it off. The grader
therefore reads the code itself. If what the function depends on names a library, that code alone
is tried again in a new kernel, with each of its calls recorded. If it could reach one without
naming it, the whole notebook is too. Reading alone proves nothing: a library may give only the
data, or be called in a branch that no trial takes.
"""

import ast
import re
import symtable
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from course_checker.by_hand import library_of
from course_lib.practice import LIBRARIES
from course_tools.grading.submissions.notebooks import Cell

CALLED = "_modules_called"  # the variable in which a further trial leaves its record
_RECORD = "_record_call"
_RECORDER = f"""
{CALLED} = set()
def {_RECORD}(function):
    {CALLED}.add(getattr(function, "__module__", None))
    return function
"""
_NAMES_A_LIBRARY = re.compile("|".join(module.split(".")[0] for module in LIBRARIES))
_FOR_ARITHMETIC = {"numpy", "pandas", "math", "statistics", "fractions", "collections", "itertools"}
_IMPORT = re.compile(r"from (\w+)[\w.]* import|import ([\w., ]+)")
_LOOKS_UP_NAMES = re.compile(r"\b(eval|exec|globals|locals|vars|getattr|modules|user_ns|__\w+__)\b")
_CAN_SET_ANY_NAME = {"get_ipython", "exec", "globals", "vars"}  # the first is every magic
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True, eq=False)
class _Statement:
    """One that stands at the top level of a cell, with the notebook's variables that it uses."""

    code: str
    reads: frozenset[str]
    sets: frozenset[str]
    sets_any: bool  # as `import *` can


def further_trials(
    name: str, cells: Sequence[Cell], failed_at: Mapping[int, int]
) -> list[list[Cell]]:
    """Notebooks that show what the function `name` calls, or none if no library is within reach.

    `failed_at` has the line at which a cell stopped, by the cell's number.
    """
    statements = [one for cell in cells for one in _statements(cell, failed_at.get(cell.number))]
    needed = _needed_by(name, statements)
    if any(_could_reach_any_module(one.code) for one in needed):
        return [_recorded(name, needed), _recorded(name, statements)]
    if any(_NAMES_A_LIBRARY.search(one.code) for one in needed):
        return [_recorded(name, needed)]
    return []


def _recorded(name: str, statements: Sequence[_Statement]) -> list[Cell]:
    sources = [_RECORDER, *(_recording(one.code) for one in statements)]
    sources.append(f"{CALLED}.clear(); {_RECORD}({name})")  # which may itself be a library's
    return [Cell(number, True, source) for number, source in enumerate(sources, 1)]


def libraries_called(name: str, seen: Mapping[str, object]) -> str:
    """What a further trial found, in the form of an observation's `borrowed`."""
    found: set[str] = set()
    match seen.get(CALLED):
        case {"value": list(modules)}:
            found |= {library_of(str(module)) for module in modules} - {""}
    match seen.get(name):
        case {"borrowed": str(watched)}:
            found |= {library for library in LIBRARIES.values() if library in watched}
    return " and ".join(sorted(found))


def _could_reach_any_module(code: str) -> bool:
    """This reads the text and not the tree, since a magic's code is in a string."""
    imported = ",".join(one or several for one, several in _IMPORT.findall(code))
    others = set(re.findall(r"(?:^|,) *(\w+)", imported)) - _FOR_ARITHMETIC
    return bool(_LOOKS_UP_NAMES.search(code)) or not all(map(_NAMES_A_LIBRARY.fullmatch, others))


def _statements(cell: Cell, failed_at: int | None) -> Iterator[_Statement]:
    """Those that the cell reached."""
    with suppress(*_UNREADABLE):
        source = TransformerManager().transform_cell(cell.source) if cell.is_code else ""
        for node in ast.parse(source).body:
            if failed_at is None or node.lineno <= failed_at:
                yield _statement(node)


def _statement(node: ast.stmt) -> _Statement:
    code = ast.unparse(node)
    tables, reads, sets = [symtable.symtable(code, "cell", "exec")], set(), set()
    for table in tables:  # which grows on the way
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is tables[0] or not (symbol.is_local() or symbol.is_free()):
                if symbol.is_referenced():
                    reads.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    sets.add(symbol.get_name())
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return _Statement(code, frozenset(reads), frozenset(sets), sets_any=False)
    sets_any = bool(reads & _CAN_SET_ANY_NAME) or "import *" in code
    if sets_any:  # its code may be in a string, as that of `%%time` is
        reads |= {*re.findall(r"\w+", code)}
    return _Statement(code, frozenset(reads), frozenset(sets | _altered(node)), sets_any)


def _altered(statement: ast.stmt) -> set[str]:
    """The variables that it changes in place, as `a.b = 1`, `a[0] = 1` and `a.append(1)` do."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Attribute(value=owner, ctx=ast.Store())
                | ast.Subscript(value=owner, ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
            ):
                while isinstance(owner, ast.Attribute | ast.Subscript):
                    owner = owner.value
                if isinstance(owner, ast.Name):
                    names.add(owner.id)
    return names


def _needed_by(name: str, statements: Sequence[_Statement]) -> list[_Statement]:
    """In the notebook's order: whatever may set `name`, whatever those read, and so on."""
    needed = {one for one in statements if one.sets_any}
    names = {name}
    while True:
        needed |= {one for one in statements if one.sets & names}
        read = {read for one in needed for read in one.reads}
        if read <= names:
            return [one for one in statements if one in needed]
        names |= read


def _recording(code: str) -> str:
    """The same code, with each `f(x)` as `_record_call(f)(x)`."""
    with suppress(*_UNREADABLE):
        tree = ast.parse(code)
        for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
            call.func = ast.Call(ast.Name(_RECORD), [call.func], [])
        return ast.unparse(tree)
    return code
