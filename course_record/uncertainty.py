"""The record's 95% intervals: of one model, of its lead over another, and of each group."""

import math
from dataclasses import asdict, replace
from statistics import NormalDist

import numpy as np

from course_lib.metrics.binary import share
from course_lib.uncertainty.intervals import Estimate
from course_lib.uncertainty.measures import MEASURES, Measure, bill
from course_lib.uncertainty.samples import AREAS, Scored, Verdicts
from course_lib.validation import inputs
from course_lib.validation.inputs import Array
from course_record import measures
from course_record.facts import GROUP_RATES, RATES, Group, Interval
from course_record.plan import Aim

MOST_GROUPS = 1_000


def wanted(aim: Aim, total: int, kappa: bool) -> dict[str, tuple[Measure, int]]:
    """What is measured at the threshold. A bill is for one case, so each comes with a factor."""
    found = {name: (MEASURES[name], 1) for name in RATES}
    if kappa:
        found["kappa"] = MEASURES["kappa"], 1
    if aim.beta is not None:
        found["fbeta"] = measures.fbeta(aim.beta), 1
    if aim.prices:
        found["cost"] = bill(*aim.prices), total
    if aim.prevalence:
        found["precision_at_prevalence"] = measures.precision_at(aim.prevalence), 1
        if aim.prices:
            found["cost_per_1000"] = bill(*aim.prices, aim.prevalence), 1000
    return found


def intervals(model: Scored | None, verdicts: Verdicts, aim: Aim) -> dict[str, Interval]:
    """`model` is None where there are no scores."""
    c = verdicts.confusion
    asked = wanted(aim, c.total, kappa=model is None)
    found = {name: verdicts.estimate(measure).times(k) for name, (measure, k) in asked.items()}
    if model and c.positives and c.negatives:
        found |= {area: model.estimate(area) for area in AREAS}
    if aim.prices:
        # The baselines' bills move with the sample too, and either may really be the cheaper.
        one, two = (
            verdicts.estimate(measures.saving(*aim.prices, over, aim.prevalence))
            for over in ("nothing", "everything")
        )
        least = replace(one, low=min(one.low, two.low), high=min(one.high, two.high))
        name, cases = ("saving_per_1000", 1000) if aim.prevalence else ("saving", c.total)
        found[name] = least.times(cases)
    return {name: Interval(x.low, x.high, x.method) for name, x in found.items()}


def differences(
    ours: Verdicts, theirs: Verdicts, models: tuple[Scored, Scored] | None, aim: Aim
) -> dict[str, Estimate]:
    c = ours.confusion
    asked = wanted(aim, c.total, kappa=models is None)
    found = {name: ours.minus(theirs, measure).times(k) for name, (measure, k) in asked.items()}
    if aim.prices:
        found["cost"] = ours.cost(*aim.prices, minus=theirs)  # exact, unlike a product
    if models and c.positives and c.negatives:
        found |= {area: models[0].minus(models[1], area) for area in AREAS}
    return found


def groups(verdicts: Verdicts, by: Array) -> dict[str, Group]:
    names, place = inputs.numbered(by, "by")
    if len(names) > MOST_GROUPS:
        raise ValueError(
            f"--by (by=) has {len(names):,} groups, and the limit is {MOST_GROUPS:,}. If it tells "
            "which rows belong together, such as one patient's, use --cluster (cluster=)."
        )
    order = np.argsort(place.astype(np.int16), kind="stable")
    rows = dict(zip(names, np.split(order, np.bincount(place).cumsum()[:-1]), strict=True))
    parts = [
        Verdicts(verdicts.cases.only(rows[name]), verdicts.flagged[rows[name]])
        for name in inputs.in_order(names)
    ]
    odd = {rate: stand_out(parts, rate) for rate in GROUP_RATES}
    found = {}
    for i, (name, part) in enumerate(zip(inputs.in_order(names), parts, strict=True)):
        estimates = {rate: part.estimate(rate) for rate in GROUP_RATES}
        found[str(name)] = Group(
            **asdict(part.confusion),
            intervals={rate: Interval(x.low, x.high, x.method) for rate, x in estimates.items()},
            differs_in=[rate for rate in GROUP_RATES if odd[rate][i]],
        )
    return found


def z_for(comparisons: int) -> float:
    """The `z` at which so many intervals all hold together 95% of the time (Bonferroni).

    >>> round(z_for(1), 2), round(z_for(20), 2)
    (1.96, 3.02)
    """
    return NormalDist().inv_cdf(1 - 0.025 / comparisons)


def stand_out(parts: list[Verdicts], rate: str) -> list[bool]:
    """Which groups differ from all the rest, allowing for how many comparisons are made.

    This is a likelihood-ratio test. Wilson's interval is not to be trusted so far into the tail:
    among many small groups, it would take a single miss for a difference.
    """
    (yes, no), effects = MEASURES[rate].whole, np.array([p.design_effect(rate) for p in parts])
    cells = np.array([part.cells for part in parts], dtype=float)[:, [yes, no]]
    totals, sizes = cells.sum(axis=0), cells.sum(axis=1)
    usual = share(effects @ sizes, sizes.sum())  # a small group measures its own effect badly
    z = z_for(len(GROUP_RATES) * (len(parts) if len(parts) > 2 else 1))

    def differs(own: Array, effect: float) -> bool:
        seen = np.array([own, totals - own])
        expected = np.outer(seen.sum(axis=1), totals) / max(totals.sum(), 1)
        if not expected.all():
            return False
        seen = (seen - expected) / effect
        expected /= effect
        seen = expected + np.sign(seen) * np.maximum(abs(seen) - 0.5, 0)  # Yates's half case
        return math.sqrt(max(2 * (seen * np.log(seen / expected)).sum(), 0)) > z

    return [differs(own, max(effect, usual)) for own, effect in zip(cells, effects, strict=True)]
