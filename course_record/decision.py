"""A record's opening, for the person who decides: what is flagged, what it costs, how sure."""

import math

from course_checker.wording import counted
from course_lib.uncertainty.intervals import Estimate
from course_record.facts import Facts, Interval, Versus, exact, money, percent

SURE = "is unlikely to be luck"


def sentences(facts: Facts) -> list[str]:
    lead = [which_model(facts, facts.versus)] if facts.versus else []
    return [*lead, what_is_flagged(facts), what_it_costs(facts), how_sure(facts)]


def rule(facts: Facts, threshold: float) -> str:
    if math.isinf(threshold):
        return "nothing" if facts.sign * threshold > 0 else "every case that has a score"
    return f"each case that scores {exact(threshold)} or {'less' if facts.sign < 0 else 'more'}"


def what_is_flagged(facts: Facts) -> str:
    c, name = facts.confusion, facts.names[0]
    name = f"The model {name}" if facts.versus and facts.score_column else "The model"
    flags = f"{c.flagged:,} of {counted(c.total, 'case')}"
    if (threshold := facts.short_threshold) is not None:
        flags = f"{rule(facts, threshold)}, which here is {flags}"
    return (
        f"{name} flags {flags}: it catches {c.tp:,} of {counted(c.positives, 'positive')}, and "
        f"raises {counted(c.fp, 'false alarm')}."
    )


def what_it_costs(facts: Facts) -> str:
    c, service = facts.confusion, facts.at_prevalence
    where = (
        f"In service, where {service.prevalence * 100:g}% of cases are positive," if service else ""
    )
    if facts.cost is not None:
        nothing, everything = (money(facts.bill(cells)) for cells in facts.baselines.values())
        return (
            f"{where + ' its' if where else 'Its'} mistakes cost {facts.in_units(facts.bill(c))}, "
            f"against {nothing} to flag nothing and {everything} to flag everything."
        )
    if service and c.flagged:
        return (
            f"{where} {percent(service.precision)} of its flags would be right, but its mistakes "
            "have no prices, so there is no bill."
        )
    return (
        f"It makes {counted(c.fp + c.fn, 'mistake')}, against {c.positives:,} to flag nothing and "
        f"{c.negatives:,} to flag everything, but they have no prices, so there is no bill."
    )


def how_sure(facts: Facts) -> str:
    if facts.cost is not None:
        ends, saved = facts.saving, facts.cheaper_baseline[1] - facts.bill(facts.confusion)
        verdict = SURE if ends.low > 0 else "could be luck"
        start = (
            f"It saves {money(saved)}, which {verdict}" if saved > 0 else "It saves nothing here"
        )
        text = f"{start}: {saving_range(facts)}"
    else:
        precision = "precision_at_prevalence" if facts.at_prevalence else "precision"
        claims = {
            "recall": "it catches {} of positives",
            precision: "{} of its flags are right",
            "specificity": "it leaves {} of negatives alone",
        }
        known = [
            claim.format(f"{percent(ends.low)} to {percent(ends.high)}")
            for name, claim in claims.items()
            if not math.isnan((ends := facts.intervals[name]).low)
        ]
        text = f"With 95% confidence, {', and '.join(known[:2])}"
    if facts.chosen_on == "reported":
        text += ", though these same cases chose the threshold, so new ones may do worse"
    return text + "."


def saving_range(facts: Facts) -> str:
    """A record from an earlier release has an interval for the bill alone."""
    known = not facts.intervals.keys().isdisjoint(["saving", "saving_per_1000"])
    what, ends = ("saving", facts.saving) if known else ("bill", facts.intervals["cost"])
    return f"with 95% confidence, the {what} is from {span(facts, ends)}"


def span(facts: Facts, ends: Interval | Estimate, sign: int = 1) -> str:
    """The ends of an interval for an amount of money, in no more digits than they deserve."""
    digits = 2 - math.floor(math.log10(ends.high - ends.low or 1))
    low, high = sorted(round(sign * x, max(digits - 1, 0)) + 0 for x in (ends.low, ends.high))
    return f"{money(low)} to {facts.in_units(high)}"


def which_model(facts: Facts, other: Versus) -> str:
    c, thresholds = facts.confusion, (facts.short_threshold, other.short_threshold)
    both = [
        name if t is None else f"{name} (flagging {rule(facts, t)})"
        for name, t in zip(facts.names, thresholds, strict=True)
    ]
    if facts.cost is not None:
        gap = other.difference["cost_per_1000" if facts.at_prevalence else "cost"]
        (low, best), (high, worst) = sorted(zip(map(facts.bill, (c, other)), both, strict=True))
        if low == high:
            return f"The mistakes of {both[0]} and of {both[1]} cost the same here."
        sure = "could be luck, so either may be the better" if gap.low <= 0 <= gap.high else SURE
        return (
            f"Of the two models, {best} is the cheaper here. Its mistakes cost "
            f"{facts.in_units(low)}, against {money(high)} for {worst}. That lead {sure}: with 95% "
            f"confidence, it is from {span(facts, gap, -1 if gap.value < 0 else 1)}."
        )

    def compared(ours: int, theirs: int, rate: str) -> str:
        gap = other.difference[rate]
        sure = SURE if gap.low > 0 or gap.high < 0 else "could be luck"
        counts = f"{ours:,} against {theirs:,}"
        return counts if ours == theirs else f"{counts}, a gap that {sure}"

    text = (
        f"This compares {both[0]} with {both[1]}. Positives caught: "
        f"{compared(c.tp, other.tp, 'recall')}. False alarms: "
        f"{compared(c.fp, other.fp, 'specificity')}."
    )
    if (c.tp - other.tp) * (c.fp - other.fp) > 0:
        text += " Which is better depends on the prices of the two mistakes."
    return text
