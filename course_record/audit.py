"""What a careful colleague would ask about a record, and the lesson that explains each doubt."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from course_checker.course import installed
from course_checker.wording import counted
from course_lib.uncertainty.intervals import wilson
from course_lib.validation.inputs import listed
from course_record.decision import rule, saving_range
from course_record.facts import Facts, money, percent

OF_SCORES = ("score_means", "chosen_on")  # which verdicts need not state
FEW = 50  # with fewer cases, a share near one half is uncertain by over 13 points either way


@dataclass(frozen=True)
class Finding:
    code: str
    lesson: int
    headline: str
    detail: str

    @property
    def reading(self) -> str:
        lesson = installed().lesson(self.lesson)
        return (
            f"Lesson {lesson.title.replace(' ', ': ', 1)}" if lesson else f"Lesson {self.lesson:02}"
        )


def findings(facts: Facts) -> Iterator[Finding]:
    """Doubts about the numbers first, and then the gaps."""
    for check in (of_the_scores, of_the_flags, of_the_choice, of_the_sample, of_the_bill, gaps):
        yield from check(facts)


def in_enough_digits(one: float, other: float) -> tuple[str, str]:
    """Two different numbers, in enough digits to look different."""
    digits = next((n for n in range(3, 17) if round(one, n) != round(other, n)), 17)
    return f"{one:.{digits}f}", f"{other:.{digits}f}"


def outcomes(facts: Facts) -> tuple[str, int, int]:
    """The class that a high score points to, its cases that have a score, and all that have one."""
    scores, c = facts.scores, facts.confusion
    real, other = c.positives - scores.unscored_positives, c.negatives - scores.unscored_negatives
    return ("positive", real, real + other) if facts.sign > 0 else ("negative", other, real + other)


def looks_like_confidence(facts: Facts) -> bool:
    """Whether the scores behave as max(p, 1 - p) does. An honest model fails one of the tests."""
    scores, curve, ends = facts.scores, facts.curve, facts.intervals.get("roc_auc")
    if not (curve and ends and facts.sign > 0 and 0.5 <= scores.lowest < scores.highest <= 1):
        return False
    _, real, scored = outcomes(facts)
    if min(real, scored - real) < 10:
        return False
    lowest_ten = [x for x in curve.thresholds if scores.lowest <= x <= scores.highest][-10:]
    start_at_a_half = scores.lowest - 0.5 <= lowest_ten[0] - scores.lowest
    # With many scores just over a half, it is not by luck that none is under it.
    are_cut_off = scored - curve.at(0.6).flagged >= 20
    promise_too_much = scores.mean > wilson(real, scored)[1] + (0.02 if are_cut_off else 0.2)
    # Confidence tells the classes apart only as far as the model is surer of the commoner one.
    usual_auc = min(max(0.5, real / scored), 0.7)
    rank_badly = ends.low < usual_auc + 0.02 and facts.roc_auc < usual_auc + 0.08
    return start_at_a_half and promise_too_much and rank_badly


def of_the_scores(facts: Facts) -> Iterator[Finding]:
    scores, curve = facts.scores, facts.curve
    if curve is None:
        return
    two_values = len(set(zip(curve.tp, curve.fp, strict=True))) == 3
    codes = two_values and (scores.lowest, scores.highest) in [(-1, 1), (1, 2)]
    if scores.only_zero_or_one or codes:
        yield Finding(
            "hard_predictions",
            6,
            f"The scores look like {f'{scores.lowest:g}/{scores.highest:g}' if codes else '0/1'} "
            "predictions.",
            "If a threshold has already been applied, ROC AUC and average precision say little "
            "about the model. Use its scores, from predict_proba and not predict. If verdicts are "
            "all that you have, give them as --predicted (predicted=).",
        )
    if looks_like_confidence(facts):
        yield Finding(
            "confidence_as_score",
            6,
            "The scores may be the model's confidence, and not the chance of a positive.",
            f"They start at {scores.lowest:.3g}, with none under 0.5, and ROC AUC is only "
            f"{facts.roc_auc:.3f}. That is how max(p, 1 - p) looks: a sure negative scores as high "
            "as a sure positive. Use the probability of the positive class, "
            "predict_proba(X)[:, 1], and include the cases that score low.",
        )
    if facts.roc_auc < 0.5:
        ends = facts.intervals.get("roc_auc")
        yield Finding(
            "auc_below_chance",
            6,
            f"ROC AUC is {in_enough_digits(facts.roc_auc, 0.5)[0]}, below the 0.5 of guessing.",
            "More pairs of a positive and a negative are in the wrong order than in the right one"
            f"{'' if ends and ends.high < 0.5 else ', though that could be luck'}. Check the "
            "positive class, and which end of the score points to it (--lower-is-positive).",
        )
    if facts.score_means == "probability":
        kind, real, scored = outcomes(facts)
        low, high = wilson(real, scored)
        slack = (high - low) / 2  # so that an honest model is not doubted one time in twenty
        fits = 0.9 * (low - slack) <= scores.mean <= 1.1 * (high + slack)
        if scores.lowest < 0 or scores.highest > 1:
            yield Finding(
                "not_probabilities",
                11,
                "The scores are called probabilities, but cannot be.",
                f"They run from {scores.lowest:.9g} to {scores.highest:.9g}. Call them a ranking.",
            )
        elif scored and not fits and not facts.at_prevalence:  # or the sample may be at fault
            yield Finding(
                "not_probabilities",
                11,
                "The scores are called probabilities, but do not come true here.",
                f"They average {scores.mean:.3g}, while {real / scored:.3g} of the scored cases "
                f"are {kind}. Recalibrate them, or call them a ranking.",
            )


def of_the_flags(facts: Facts) -> Iterator[Finding]:
    scores, c = facts.scores, facts.confusion
    if facts.unused_counts:
        yield Finding(
            "counts_not_used",
            1,
            f"The column {facts.unused_counts!r} may hold counts.",
            "Each row was taken as one case. If a row stands for several, these figures are "
            "wrong: name that column with --counts.",
        )
    if missed := scores.unscored_positives:
        yield Finding(
            "unscored_positives",
            8,
            f"{counted(missed, 'positive')} had no {'score' if facts.curve else 'verdict'}.",
            "Such a case is never flagged, so recall cannot pass "
            f"{c.positives - missed:,} out of {c.positives:,}.",
        )
    if c.flagged in (0, c.total):
        what, why = "everything" if c.flagged else "nothing", "Check the positive label."
        if facts.chosen_by == "cost":
            why = "At these prices, no threshold was cheaper on the cases that chose it."
        elif math.isnan(scores.lowest):
            why = "No case has a score."
        elif (threshold := facts.short_threshold) is not None:
            why = (
                f"The scores run from {scores.lowest:.6g} to {scores.highest:.6g}, and the rule "
                f"is to flag {rule(facts, threshold)}."
            )
        yield Finding(f"flags_{what}", 2, f"It flags {what} here, which needs no model.", why)


def of_the_choice(facts: Facts) -> Iterator[Finding]:
    c, other = facts.confusion, facts.validation
    if facts.chosen_on == "reported":
        yield Finding(
            "tuned_on_reported",
            10,
            "The threshold was chosen on the reported data.",
            ("The validation data seems to hold many of the same cases. " if other else "")
            + "It has been fitted to the luck of these cases, so new ones will tend to do worse. "
            "Choose it on separate validation data.",
        )
    if facts.chosen_on == "training":
        yield Finding(
            "tuned_on_training",
            10,
            "The threshold was chosen on the training data.",
            "A model is often surer of cases that it has seen, so the threshold may not suit new "
            "ones. Choose it on validation data.",
        )
    if facts.min_recall is not None and c.recall < facts.min_recall:
        yield Finding(
            "recall_not_kept",
            10,
            "Recall is {}, under the {} that was asked for.".format(
                *in_enough_digits(c.recall, facts.min_recall)
            ),
            "A threshold that only just reaches a recall on one set of cases often falls short "
            "on another. If it is a firm limit, ask for more.",
        )
    if other and not facts.at_prevalence:
        cases = other.positives + other.negatives
        here, there = wilson(c.positives, c.total), wilson(other.positives, cases)
        if here[0] > 1.1 * there[1] or there[0] > 1.1 * here[1]:
            yield Finding(
                "prevalence_differs",
                9,
                "The validation data and the reported data have different base rates.",
                f"Positives are {percent(other.positives / cases)} of the first and "
                f"{percent(c.prevalence)} of the second. Precision and the bill move with that "
                "share, so give the one met in real use, with --prevalence (prevalence=).",
            )


def of_the_sample(facts: Facts) -> Iterator[Finding]:
    c = facts.confusion
    for name, size, metric in [
        ("positive", c.positives, "recall"),
        ("negative", c.negatives, "specificity"),
    ]:
        if size >= FEW:
            continue
        ends = facts.intervals[metric]
        detail = (
            f"One case moves {metric} by {1 / size:.3f}, and its 95% interval runs from "
            f"{ends.low:.3f} to {ends.high:.3f}. Evaluate on more cases."
            if size
            else f"Without any, {metric} and ROC AUC are undefined. Check the positive label."
        )
        yield Finding(f"few_{name}s", 10, f"Too few {name}s: {size}.", detail)
    odd: dict[str, list[str]] = {}
    for name, group in (facts.groups or {}).items():
        for rate in group.differs_in:
            way = "lower" if getattr(group, rate) < getattr(c, rate) else "higher"
            odd.setdefault(f"{rate.capitalize()} is {way} in", []).append(name)
    if odd:
        yield Finding(
            "groups_differ",
            15,
            "Some groups differ from the rest by more than luck.",
            "".join(f"{start} {listed(names)}. " for start, names in sorted(odd.items()))
            + "Read each group's own row, and not just the overall figure.",
        )


def of_the_bill(facts: Facts) -> Iterator[Finding]:
    c, baselines = facts.confusion, facts.baselines
    verdict = "That can be worth it, if one mistake costs more than the other."
    if facts.cost is not None:
        bill, (rival, to_beat) = facts.bill(c), facts.cheaper_baseline
        both = f"Its mistakes cost {facts.in_units(bill)}, against {money(to_beat)} to {rival}"
        verdict = "The model's bill is the lower one, so quote the bill and not the accuracy."
        if bill >= to_beat:
            verdict = "The prices do not make up for that: the model saves nothing."
            yield Finding("no_saving", 5, "Used this way, the model saves nothing.", f"{both}.")
        elif facts.saving.low <= 0:
            yield Finding(
                "saving_uncertain",
                10,
                "The saving could be luck.",
                f"{both}. But {saving_range(facts)}. Evaluate on more cases.",
            )
    majority = max(baselines, key=lambda name: baselines[name].accuracy)
    if c.accuracy < baselines[majority].accuracy:
        ours, theirs = in_enough_digits(c.accuracy, baselines[majority].accuracy)
        yield Finding(
            "accuracy_below_majority",
            2,
            "Accuracy is under the majority baseline.",
            f"It is {ours}, against {theirs} to {majority}. {verdict}",
        )


def gaps(facts: Facts) -> Iterator[Finding]:
    if facts.cost is None:
        yield Finding(
            "no_costs",
            5,
            "No costs are given.",
            "Until a false alarm and a miss each have a price, the record cannot say what the "
            "model saves.",
        )
    for field, lesson, subject, why in [
        ("positive_class", 1, "The positive class", "Precision and recall depend on it."),
        ("split", 10, "The split", "The model may have been trained on these very cases."),
        ("score_means", 11, "What the score means", "A reader may take it for a probability."),
        ("chosen_on", 10, "The data that chose the threshold", "It may have been these cases."),
        ("confirmation", 12, "How a flag is confirmed", "Somebody has to find out who was right."),
    ]:
        if getattr(facts, field) is None and (facts.curve or field not in OF_SCORES):
            yield Finding(f"{field}_not_stated", lesson, f"{subject} is not stated.", why)
