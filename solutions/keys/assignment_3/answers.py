"""The right answers, and those that follow from a student's own earlier slip."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import course_lib as cl
from course_lib.practice import Number
from course_lib.practice.assignments import Followed

from ..assignment_cells import cells_of, counted_on, took_counting
from .facts import Batch, Facts, carried

# Wrong formulas for the borrower's precision, which a student is likely to use again in question 9.
FORMULAS: dict[str, Callable[[float, float, float], Any]] = {
    "the base rate ignored": lambda recall, fpr, prevalence: carried(recall, fpr, 0.5),
    "FPR applied to all cases": lambda recall, fpr, prevalence: (
        recall * prevalence / (recall * prevalence + fpr)
    ),
    "specificity for FPR": lambda recall, fpr, prevalence: carried(recall, 1 - fpr, prevalence),
}


def reported(c: cl.Confusion) -> dict[str, Any]:
    low, high = cl.wilson(c.tp, c.positives)
    return {"reported_cells": cells_of(c), "reported_interval": {"low": low, "high": high}}


def cheapest(f: Facts, batch: Batch, swapped: bool = False) -> float:
    false_alarm, miss = (f.miss, f.false_alarm) if swapped else (f.false_alarm, f.miss)
    return batch.sweep.cheapest(false_alarm=false_alarm, miss=miss)


def precision_there(f: Facts, alarms: int) -> float:
    return carried(f.caught / 100, alarms / 100, 1 / f.one_in)


def follow(f: Facts, wrong: Mapping[str, Any]) -> Iterator[Followed]:
    if "honest_cut" in wrong:
        yield from _from_the_threshold(f, wrong["honest_cut"])
    for batch in (f.test, f.validation):
        if (c := counted_on(batch.sweep, wrong.get("reported_cells"))) and c.positives:
            yield Followed(["reported_cells"], reported(c))
            for real in (batch.real, ~batch.real):  # their cells show which they took as positive
                if c.positives == real.sum():
                    theirs = {"reported_brier": cl.brier(real, batch.scores)}
                    yield Followed(["reported_cells"], theirs)
    if "borrowers_precision" in wrong:
        yield from _from_the_precision(f, wrong["borrowers_precision"])
    yield from _with_the_other_class(f, wrong.get("honest_cut", f.cut))
    for mistake, formula in FORMULAS.items():
        precision = formula(f.caught / 100, f.alarms / 100, 1 / f.one_in)
        theirs = {"borrowers_precision": precision, "borrowers_staff": _staff(f, precision)}
        yield Followed([], theirs | {"carried_precision": formula}, [mistake])


def _with_the_other_class(f: Facts, cut: float) -> Iterator[Followed]:
    repeats = ["the wrong positive class"]
    tuning = cl.sweep(~f.validation.real, f.validation.scores)
    theirs: dict[str, Any] = {
        "honest_cut": tuning.cheapest(false_alarm=f.false_alarm, miss=f.miss),
        "reported_brier": cl.brier(~f.test.real, f.test.scores),
    }
    if took_counting(c := cl.sweep(~f.test.real, f.test.scores).at(cut)):
        theirs |= reported(c)
    yield Followed([], theirs, repeats)


def _staff(f: Facts, precision: float) -> int:
    return math.ceil(f.catches / precision / (f.daily * f.days) - 1e-9)


def _from_the_threshold(f: Facts, cut: float) -> Iterator[Followed]:
    def acts_like(other: float, batch: Batch) -> bool:
        return batch.sweep.at(cut) == batch.sweep.at(other)

    slips = ["honest_cut"]
    if took_counting(c := f.test.sweep.at(cut)):
        yield Followed(slips, {"reported_cells": cells_of(c)})
    if acts_like(cheapest(f, f.test), f.test):  # they may have given each batch the other's role
        yield Followed(slips, {"reported_cells": cells_of(f.validation.sweep.at(cut))})
    tuning = f.validation.sweep
    swapped = partial(cl.Confusion.cost, false_alarm=f.miss, miss=f.false_alarm)
    if swapped(tuning.at(cut)) <= min(swapped(tuning.at(t)) for t in set(f.validation.scores)):
        yield Followed(slips, {"calibrated_cut": f.miss / (f.false_alarm + f.miss)})


def _from_the_precision(f: Facts, precision: float) -> Iterator[Followed]:
    """They misread the share of the negatives that is flagged."""
    for alarms in (f.alarms - 1, f.alarms + 1, 100 - f.alarms, 100 - f.caught):
        theirs = Number(name="precision", right=precision_there(f, alarms))
        if theirs.mark(precision).status == "right":
            yield Followed(["borrowers_precision"], {"borrowers_staff": _staff(f, theirs.right)})
