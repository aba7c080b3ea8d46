"""What a record says, section by section. layout.py sets it as text, Markdown or HTML."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from course_lib.metrics.table import Table, shown
from course_lib.records.audit import Finding, findings
from course_lib.records.facts import CHOSEN_ON, SCORE_MEANS, Facts, counted, exact, money


@dataclass(frozen=True)
class Statement:
    subject: str
    text: str | None  # None is shown as "not stated"


Block = str | Statement | Finding | Table
Section = tuple[str, Sequence[Block]]


def opening(facts: Facts) -> Section:
    c = facts.confusion
    summary = (
        f"At a threshold of {exact(facts.threshold)}, the model flags {c.flagged:,} of "
        f"{counted(c.total, 'case')}. It catches {c.tp:,} of {counted(c.positives, 'positive')}, "
        f"and raises {counted(c.fp, 'false alarm')}."
    )
    if facts.cost is not None:
        rival, bill = facts.cheaper_baseline
        summary += f" Its mistakes cost {money(facts.cost)}, against {money(bill)} to {rival}."
    return f"Evaluation record: {facts.title}" if facts.title else "Evaluation record", [summary]


def audit_section(found: Sequence[Finding]) -> Section:
    if not found:
        return "Audit: nothing found", ["The audit sees numbers, not how the data was gathered."]
    return f"Audit: {counted(len(found), 'point')} to answer", found


def sections(facts: Facts, versions: bool = True) -> list[Section]:
    return [
        opening(facts),
        audit_section(list(findings(facts))),
        ("1. The positive class", the_cases(facts)),
        ("2. The split", the_split(facts)),
        ("3. The score", the_score(facts)),
        ("4. The threshold", the_threshold(facts)),
        ("5. The decision", the_decision(facts)),
        ("6. The ranking", the_ranking(facts, versions)),
        ("7. The costs", the_costs(facts)),
    ]


def the_cases(facts: Facts) -> list[Block]:
    c = facts.confusion
    cases = f"{c.positives:,} positive and {c.negatives:,} negative (prevalence {c.prevalence:.3g})"
    return [Statement("Positive class", facts.positive_class), Statement("Cases", cases)]


def the_split(facts: Facts) -> list[Block]:
    blocks: list[Block] = [Statement("Split", facts.split)]
    if other := facts.validation:
        source = f", from {other.source}" if other.source else ""
        cases = f"{other.positives:,} positive and {other.negatives:,} negative{source}"
        blocks.append(Statement("Validation cases", cases))
    if facts.source:
        blocks.append(Statement("Reported cases", f"from {facts.source}"))
    return blocks


def the_score(facts: Facts) -> list[Block]:
    scores = facts.scores
    blocks: list[Block] = [Statement("Meaning", SCORE_MEANS.get(facts.score_means or ""))]
    if not math.isnan(scores.lowest):
        blocks.append(Statement("Range", f"{scores.lowest:.6g} to {scores.highest:.6g}"))
    if scores.unscored_positives or scores.unscored_negatives:
        cases = f"{scores.unscored_positives:,} positive and {scores.unscored_negatives:,} negative"
        blocks.append(Statement("No score", f"{cases}, never flagged and ranked last"))
    return blocks


def the_threshold(facts: Facts) -> list[Block]:
    rule = f"flag a case when score >= {exact(facts.threshold)}"
    blocks: list[Block] = [
        Statement("Rule", "flag nothing" if facts.threshold == math.inf else rule)
    ]
    if facts.chosen_by:
        aim = "the lowest bill" if facts.chosen_by == "cost" else f"the highest F{facts.beta:g}"
        blocks.append(Statement("Chosen for", aim))
    return [*blocks, Statement("Chosen on", CHOSEN_ON.get(facts.chosen_on or ""))]


def the_decision(facts: Facts) -> list[Block]:
    c, everyone = facts.confusion, [facts.confusion, *facts.baselines.values()]
    rows = []
    for name in ("precision", "recall", "F1", "specificity", "accuracy"):
        own, *others = (shown(getattr(cells, name.lower())) for cells in everyone)
        rows.append([name, own, interval(facts, name.lower()), *others])
    if facts.beta is not None and facts.beta != 1:
        own, *others = (shown(cells.fbeta(facts.beta)) for cells in everyone)
        rows.insert(3, [f"F{facts.beta:g}", own, "", *others])
    methods = f"Intervals: {facts.intervals['recall'].method} (F1: {facts.intervals['f1'].method})."
    return [c._tables()[0], Table(["", "model", "95% interval", *facts.baselines], rows, methods)]


def the_ranking(facts: Facts, versions: bool) -> list[Block]:
    names = {"roc_auc": "ROC AUC", "average_precision": "average precision"}
    guessing = {"roc_auc": 0.5, "average_precision": facts.confusion.prevalence}
    rows = [
        [name, shown(getattr(facts, key)), interval(facts, key), shown(guessing[key])]
        for key, name in names.items()
    ]
    used = [f"{names[key]} by {i.method}" for key, i in facts.intervals.items() if key in names]
    note = f"Intervals: {'; '.join(used)}." if used else ""
    method = (
        "course_lib.sweep, for the positive class alone, with no averaging over classes. "
        "A tie counts half in ROC AUC. Average precision is a sum of steps, not of trapezoids."
    )
    blocks: list[Block] = [
        Table(["", "model", "95% interval", "guessing"], rows, note),
        Statement("Method", method),
    ]
    if versions:
        blocks.append(Statement("Versions", ", ".join(map(" ".join, facts.versions.items()))))
    return blocks


def the_costs(facts: Facts) -> list[Block]:
    unit = f" {facts.cost_unit}" if facts.cost_unit else " (unit not stated)"
    blocks: list[Block] = [
        Statement(subject, None if price is None else money(price) + unit)
        for subject, price in [("A false alarm", facts.false_alarm), ("A miss", facts.miss)]
    ]
    blocks.append(Statement("Confirming a flag", facts.confirmation))
    if facts.cost is not None:
        ends = facts.intervals["cost"]
        digits = 0 if ends.high >= 100 else 2
        others = [money(facts.cost_of(cells) or 0) for cells in facts.baselines.values()]
        row = ["bill", money(facts.cost), shown((ends.low, ends.high), digits), *others]
        header = ["", "model", "95% interval", *facts.baselines]
        blocks.append(Table(header, [row], f"Interval: {ends.method}."))
    return blocks


def interval(facts: Facts, metric: str) -> str:
    ends = facts.intervals.get(metric)
    return "undefined" if ends is None or math.isnan(ends.low) else shown((ends.low, ends.high))
