"""The right answers, and those that follow from a student's own earlier slip."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice.assignments import Followed

from ..assignment_cells import cells_of, counted_on
from .facts import Facts

# Mistakes of method, which a student is likely to make again in each question that allows them.
ABOVE, SWAPPED = "> for >=", "FP and FN swapped"
CATCHES, LICENCE = "catches charged as false alarms", "a fixed cost on the bill"
METHODS = [made for n in range(5) for made in combinations((ABOVE, SWAPPED, CATCHES, LICENCE), n)]


def _cost(tp: Any, fp: Any, fn: Any, prices: tuple[float, float], made: Collection[str]) -> Any:
    if SWAPPED in made:
        fp, fn = fn, fp
    return (fp + tp if CATCHES in made else fp) * prices[0] + fn * prices[1]


def total_bill(made: Collection[str] = ()) -> Callable[..., Any]:
    """The function that question 10 asks for, with these mistakes `made` in it."""

    def bill(
        actual: NDArray[np.bool_],
        scores: NDArray,
        threshold: float,
        false_alarm: float,
        miss: float,
    ) -> Any:
        flagged = scores > threshold if ABOVE in made else scores >= threshold
        tp, fp, fn = (flagged & actual).sum(), (flagged & ~actual).sum(), (~flagged & actual).sum()
        return _cost(tp, fp, fn, (false_alarm, miss), made)

    return bill


def answers(
    f: Facts,
    other_class: bool = False,
    cells: cl.Confusion | None = None,
    prices: tuple[float, float] | None = None,
) -> dict[str, Any]:
    """Every number but the threshold, with any of these in place of the truth."""
    s = cl.sweep(~f.real, f.scores) if other_class else f.sweep
    c, (false_alarm, miss) = cells or s.at(f.today), prices or (f.false_alarm, f.miss)
    return {
        "cells_today": cells_of(c),
        "managers_share": getattr(c, f.asked),
        "mistake_prices": {"false_alarm": false_alarm, "miss": miss},
        "bill_today": c.fp * false_alarm + c.fn * miss,
        "bill_without_model": min(c.negatives * false_alarm, c.positives * miss),
        "matching_beta": math.sqrt(miss / false_alarm),
        "recall_at_capacity": s.at(s.within_capacity(f.capacity)).recall,
    }


def follow(f: Facts, wrong: Mapping[str, Any]) -> Iterator[Followed]:
    own_cells = counted_on(f.sweep, wrong.get("cells_today"))
    own_prices = _misread(f, **wrong["mistake_prices"]) if "mistake_prices" in wrong else None
    if own_prices and own_prices[0] != f.false_alarm and own_prices[1] != f.miss:
        # Another case's prices can look like two slips, so a bill must show work on this case.
        bills = [answers(f, cells=c, prices=own_prices)["bill_today"] for c in (None, own_cells)]
        own_prices = own_prices if wrong.get("bill_today") in bills else None
    classes = {False, "positive_label" in wrong}
    for other_class, cells, prices in product(classes, {None, own_cells}, {None, own_prices}):
        used = {"positive_label": other_class, "cells_today": cells, "mistake_prices": prices}
        slips = [name for name in used if used[name]]
        theirs = answers(f, other_class, cells, prices)
        if not 0 < theirs["managers_share"] < 1:
            del theirs["managers_share"]
        yield Followed(slips, theirs)
        s = cl.sweep(~f.real, f.scores) if other_class else f.sweep
        for made, worked in _worked(f, s, cells, prices or (f.false_alarm, f.miss)):
            yield Followed(slips, worked, repeats=made)
    exchanged = {"false_alarm": f.miss, "miss": f.false_alarm}
    yield Followed([], {"mistake_prices": exchanged}, repeats=[SWAPPED])
    for made in METHODS:
        if LICENCE not in made:
            yield Followed([], {"total_bill": total_bill(made)}, repeats=made)
    if f.asked == "recall":
        at = {"managers_share": f.today, "recall_at_capacity": f.sweep.within_capacity(f.capacity)}
        precisions = {name: f.sweep.at(threshold).precision for name, threshold in at.items()}
        yield Followed([], precisions, repeats=["precision for recall"])


def _worked(
    f: Facts, s: cl.Sweep, cells: cl.Confusion | None, prices: tuple[float, float]
) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    """For each way of working: the cells, the two bills, and each cheapest threshold."""
    levels = [*np.unique(f.scores).tolist(), math.inf]
    counts = [s.at(level) for level in levels]
    tp, fp, fn = np.array([(c.tp, c.fp, c.fn) for c in counts]).T
    for made in METHODS:
        fixed = f.licence if LICENCE in made else 0
        bills = _cost(tp, fp, fn, prices, made) + fixed
        c = s.at(f.today + 1 if ABOVE in made else f.today)
        c = cells or (replace(c, fp=c.fn, fn=c.fp) if SWAPPED in made else c)
        theirs = {
            "cells_today": cells_of(c),
            "bill_today": _cost(c.tp, c.fp, c.fn, prices, set(made) - {SWAPPED}) + fixed,
            "bill_without_model": min(bills[0], bills[-1]),
        }
        yield made, theirs
        # The question tries each score. But a made-up price must not make the top one the answer.
        lowest = min(bills[:-1] if set(prices) == {f.false_alarm, f.miss} else bills)
        for at in range(1, len(levels) - 1):  # to flag all or nothing takes no search
            if math.isclose(bills[at], lowest):
                yield made, {"cheapest_cut": levels[at - 1 if ABOVE in made else at]}


def _misread(f: Facts, false_alarm: float, miss: float) -> tuple[float, float] | None:
    """Their prices, if these could come from this brief and leave some work to do."""
    one_is_right = false_alarm == f.false_alarm or miss == f.miss
    alarms = {f.false_alarm, f.labour, f.waste, f.hourly, f.hourly + f.waste}
    misses = {f.miss, f.repair, f.repair + f.daily, f.days * f.daily, f.miss + f.licence}
    from_the_brief = (false_alarm in alarms and miss in misses) or (
        miss in alarms and false_alarm in misses
    )
    in_reason = all(1 < price < 10_000 for price in (false_alarm, miss)) and false_alarm != miss
    if in_reason and (one_is_right or from_the_brief):
        return _whole(false_alarm), _whole(miss)
    return None


def _whole(price: float) -> float:
    """A bill from whole prices is exact, so that a slip does not buy the right to round."""
    return price if price % 1 else int(price)
