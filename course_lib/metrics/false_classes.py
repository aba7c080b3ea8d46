"""Signs that a label is no class, and so spoils the averages over the classes."""

import math
from collections.abc import Iterator, Mapping
from statistics import NormalDist, median
from typing import Any

from course_lib.metrics.binary import Confusion
from course_lib.validation.suspicions import spells_a_gap, warn

PADDING = -100  # the label that deep-learning libraries give to it
ADVICE = "If these classes are right, list them all in labels=."

Classes = Mapping[Any, Confusion]


def warn_of_any(classes: Classes) -> None:
    """Give one warning at most. The most exact diagnosis comes first."""
    for check in (misspelt, wrongly_coded, never_real, never_predicted):
        for message in check(classes):
            warn(message)
            return


def misspelt(classes: Classes) -> Iterator[str]:
    spellings: dict[str, object] = {}
    for label in sorted(classes, key=lambda label: not classes[label].positives):
        spelling = str(label).strip().casefold()
        if spells_a_gap(label) or label in ("None", PADDING):
            yield f"{label!r} is counted as a class, but looks like a missing label. {ADVICE}"
        first = spellings.setdefault(spelling, label)
        if first != label and len(str(label)) > 1:  # "a" and "A" differ to a reader of letters
            yield f"{first!r} and {label!r} are counted as different classes. {ADVICE}"


def wrongly_coded(classes: Classes) -> Iterator[str]:
    real = {label for label, c in classes.items() if c.positives}
    called = {label for label, c in classes.items() if c.flagged}
    if len(real) > 1 and real == {x + 1 for x in called if isinstance(x, int | float)}:
        yield f"Each label in predicted is one below a label in actual, as argmax gives. {ADVICE}"
    if len(called - real) > max(2, len(called) / 2):
        yield (
            f"{len(called - real):,} of the {len(called):,} labels in predicted are never in "
            f"actual, so they may be scores, or other codes for the classes. {ADVICE}"
        )


def never_real(classes: Classes) -> Iterator[str]:
    """Such as a language model's "Sorry, no idea". A rare class may also be absent, by luck."""
    sizes = [c.positives for c in classes.values() if c.positives]
    unknown = {label: c.flagged for label, c in classes.items() if c.flagged and not c.positives}
    has_rare_classes = min(sizes) <= 2 and (len(sizes) >= 20 or sum(sizes) < 20)
    if unknown and not (has_rare_classes and max(unknown.values()) < 5):
        commonest = max(unknown, key=unknown.__getitem__)
        more = f" (one of {len(unknown):,} such labels)" if len(unknown) > 1 else ""
        yield (
            f"{commonest!r} is in predicted but never in actual{more}. It is counted as a class "
            "with an F1 of 0, which lowers the macro averages. If it is no class, average over "
            f"the real ones with over=. {ADVICE}"
        )


def never_predicted(classes: Classes) -> Iterator[str]:
    """Such as -1 for "not labelled". A weak model may also ignore a rare class."""
    found = [c for c in classes.values() if c.tp and c.negatives]
    called = [label for label, c in classes.items() if c.flagged]
    ignored = {label: c.positives for label, c in classes.items() if c.positives and not c.flagged}
    for label in sorted(ignored, key=ignored.__getitem__, reverse=True)[:10]:
        cases = ignored[label]
        recall = median(recall_if_rarer(c, cases) for c in found) if found else 0
        if (1 - recall) ** cases < 1e-4 or stands_apart(label, called, len(classes)):
            yield (
                f"{label!r} is in actual for {cases:,} of the cases but is never predicted. It is "
                "counted as a class with an F1 of 0, which lowers the averages. If it means "
                f'"not labelled", leave those cases out. {ADVICE}'
            )


def recall_if_rarer(found: Confusion, cases: int) -> float:
    """The recall to expect of a class with so many cases that is as easy to find as this one.

    It takes the scores to be two bells, and moves the threshold as the base rate does.
    """
    if found.recall - found.fpr < 0.05:
        return 0
    bell = NormalDist()
    recall = bell.inv_cdf(found.tp / (found.positives + 1))
    distance = recall - bell.inv_cdf((found.fp + 1) / (found.negatives + 2))
    rarer = max(math.log(found.positives / cases), 0)
    return bell.cdf(recall - rarer / distance) if distance > 0 else 0


def stands_apart(label: object, called: list[Any], classes: int) -> bool:
    """Whether it is a code unlike the others, as -1 and 99 are beside 0, 1 and 2."""
    if not isinstance(label, int | float):
        return False
    return min(called) >= 0 and (label < 0 or max(called) <= classes < label / 2)
