"""The right answers, and those that follow from a student's own earlier slip."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np

import course_lib as cl
from course_lib.practice import Number
from course_lib.practice.assignments import Followed

from .facts import Facts


def answers(
    f: Facts, other_class: bool = False, total: int = 0, today: int = 0
) -> dict[str, float]:
    """The answers about the survey, with any of these in place of the truth."""
    real = ~f.real if other_class else f.real
    s = cl.sweep(real, f.scores) if other_class else f.sweep
    c = s.at(today or f.today)
    total = total or (f.total if f.total_told else c.positives + f.unseen)
    found = {
        "candidate_auc": s.roc_auc,
        "candidate_ap": s.average_precision,
        "chance_ap": c.prevalence,
        "rival_auc": cl.sweep(real, f.likeness).roc_auc,
    }
    if total >= c.positives:
        found |= {"overall_recall": c.tp / total, "recall_ceiling": c.positives / total}
    if c.positives <= total and (needed := math.ceil(total * f.promise)) <= c.positives:
        found["promised_cut"] = int(np.sort(f.scores[real])[-needed])
    return found


def follow(f: Facts, wrong: Mapping[str, Any]) -> Iterator[Followed]:
    """No question asks for the positive class or the total, so the first to use each shows it."""

    def shows(name: str, reading: dict[str, float]) -> bool:
        if name not in wrong or name not in reading:
            return False
        return Number(name=name, right=reading[name]).mark(wrong[name]).status == "right"

    backwards = shows("candidate_auc", answers(f, other_class=True))
    if backwards:
        yield Followed(["candidate_auc"], answers(f, other_class=True))
    totals = [f.seen, f.seen + f.total] if f.total_told else [f.seen]
    for total, today in product(totals, (f.today, f.today + 1)):
        if shows("overall_recall", reading := answers(f, total=total, today=today)):
            yield Followed(["overall_recall"], reading)
    yield from _repeated(f)


def _repeated(f: Facts) -> Iterator[Followed]:
    """Mistakes of method, with what each gives in every question that allows it."""
    for other_class, unseen_left_out, above in product((False, True), repeat=3):
        made = {"other class": other_class, "unseen": unseen_left_out, "> for >=": above}
        repeats = [name for name in made if made[name]]
        total = int((f.real != other_class).sum()) if unseen_left_out else 0
        theirs = answers(f, other_class, total, f.today + 1 if above else f.today)
        if above and "promised_cut" in theirs:  # they may try each whole number, or each score
            cut = theirs.pop("promised_cut")
            for lower in (cut - 1, f.scores[f.scores < cut].max(initial=-1).item()):
                yield Followed([], {"promised_cut": lower}, repeats)
        yield Followed([], theirs, repeats)
    s = f.sweep
    decisions = cl.sweep(f.real, np.where(f.scores >= f.today, 0.75, 0.25))
    for mistake, auc, ap in [
        ("decisions for scores", decisions.roc_auc, decisions.average_precision),
        ("AUC and AP swapped", s.average_precision, s.roc_auc),
    ]:
        yield Followed([], {"candidate_auc": auc, "candidate_ap": ap}, [mistake])
    rival_ap = cl.sweep(f.real, f.likeness).average_precision
    yield Followed([], {"rival_auc": rival_ap}, ["AUC and AP swapped"])
    swapped = cl.multiclass(f.sorted_kinds, f.true_kinds)
    kind = swapped.per_class[f.watched]
    theirs_by_kind = {
        "headline_f1": swapped.f1(f.average),
        "funders_kind": {"precision": kind.precision, "recall": kind.recall},
    }
    yield Followed([], theirs_by_kind, ["rows and columns swapped"])
