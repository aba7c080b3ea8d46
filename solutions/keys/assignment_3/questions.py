"""The questions, and what is said to each answer."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

import course_lib as cl
from course_lib.practice import Function, Mistake, Number, Numbers
from course_lib.practice.assignments import Case, Misreading, Threshold, Written

from .answers import FORMULAS, cheapest, follow, precision_there, reported
from .brief import SETTINGS, brief
from .facts import Facts, Z, carried
from .memo import memo_faults


def case(f: Facts) -> Case:
    right = reported(f.test.sweep.at(f.cut))
    questions = (
        _honest_cut(f),
        _reported_cells(f, right["reported_cells"]),
        _reported_interval(f, right["reported_interval"]),
        _reported_brier(f),
        _calibrated_cut(f),
        _borrowers_precision(f),
        _borrowers_staff(f),
        memo_faults(f),
        CARRIED_PRECISION,
    )
    data = {}
    for batch in sorted((f.validation, f.test), key=lambda batch: batch.name):
        data[f"{batch.name}_labels"] = np.where(batch.real, f.positive, f.negative)
        data[f"{batch.name}_scores"] = batch.scores
    return Case(brief(f), data, questions, _misreadings(f), _written(f), partial(follow, f))


def _misreadings(f: Facts) -> list[Misreading]:
    place, c = SETTINGS[f.setting], f.test.sweep.at(f.cut)
    return [
        Misreading(
            "tuning on test",
            reported(f.test.sweep.at(cheapest(f, f.test))),
            f"That is the {f.test.name} batch at the threshold that suits it best. If you choose "
            "a threshold on the data that you report, the model tends to look better than it is.",
            lesson=10,
        ),
        Misreading(
            "validation figures reported",
            reported(f.validation.sweep.at(f.cut)),
            f"That comes from the {f.validation.name} batch, which chose the threshold and so "
            f"cannot test it. The figures to report come from the {f.test.name} batch.",
            lesson=10,
        ),
        Misreading(
            "> for >=",
            reported(f.test.sweep.at(f.cut + 0.005)),
            f"That leaves out the scores of exactly {f.cut}. A score on the threshold is flagged.",
            lesson=1,
        ),
        Misreading(
            "the wrong positive class",
            reported(replace(c, tp=c.fp, fp=c.tp, fn=c.tn, tn=c.fn))
            | {"reported_brier": cl.brier(~f.test.real, f.test.scores)},
            f"That follows if {f.negative} is the positive class, but those are the {place.fine} "
            f"{place.things}. The model looks for the {place.faulty} ones.",
            lesson=1,
        ),
    ]


def _on_a_grid(f: Facts) -> list[Mistake]:
    """The best thresholds of some common grids. Only an answer that is on its grid is blamed."""
    real, scores, found = f.validation.real, f.validation.scores, set()
    for grid in (np.linspace(0, 1, points) for points in (50, 100, 101)):
        flagged = scores >= grid[:, None]
        bills = (flagged & ~real).sum(1) * f.false_alarm + (~flagged & real).sum(1) * f.miss
        found |= set(grid[bills == bills.min()].tolist())
    message = (
        "Your threshold is the cheapest on a fixed grid, such as `np.linspace` gives, and that "
        f"grid misses the best one, {f.cut}. Even steps of 0.01 can miss it: in such a grid 0.57 "
        "is stored as 0.5700000000000001, which does not flag a score of 0.57. Try each score "
        "itself as the threshold."
    )
    return [
        Mistake(
            "thresholds from a fixed grid",
            best,
            message,
            lesson=5,
            when=partial(lambda best, facts: abs(facts.got - best) < 1e-4, best),
        )
        for best in sorted(found)
        if f.validation.sweep.at(best) != f.validation.sweep.at(f.cut)
    ]


def _honest_cut(f: Facts) -> Threshold:
    place, tuning, test = SETTINGS[f.setting], f.validation.name, f.test.name
    peeked, formula = cheapest(f, f.test), f.false_alarm / (f.false_alarm + f.miss)
    return Threshold(
        name="honest_cut",
        lesson=10,
        points=3,
        right=f.cut,
        scores=f.validation.scores,
        why=f"You chose it on the {tuning} batch, so the {test} batch can still test it.",
        mistakes=[
            Mistake(
                "tuning on test",
                peeked,
                f"{{got}} is the cheapest on the {test} batch, which was to be kept unseen. A "
                f"batch that chooses the threshold cannot also test it. Use the {tuning} batch.",
                when=lambda facts: f.test.sweep.at(facts.got) == f.test.sweep.at(peeked),
            ),
            Mistake(
                "scores taken for probabilities",
                formula,
                "{got} is what the formula gives for calibrated scores. This model was trained on "
                "equal classes, so its scores are too high. Search the thresholds instead.",
                lesson=11,
                when=lambda facts: abs(facts.got - formula) < 0.01,
            ),
            Mistake(
                "0.5 as the natural threshold",
                0.5,
                "Nothing in the brief makes 0.5 special. Let the prices choose.",
                lesson=11,
                when=lambda facts: facts.got == 0.5,
            ),
            Mistake(
                "the prices swapped",
                cheapest(f, f.validation, swapped=True),
                f"{{got}} is cheapest if a false alarm costs £{f.miss}. That is the price of a "
                f"miss: {place.faulty}, and not flagged.",
                lesson=5,
            ),
            *_on_a_grid(f),
        ],
        otherwise=f"Another threshold is cheaper on the {tuning} batch, at £{f.false_alarm} for a "
        f"false alarm and £{f.miss} for a miss. Try each score itself as the threshold, and flag "
        "the scores that equal it too.",
    )


def _reported_cells(f: Facts, right: dict[str, int]) -> Numbers:
    place = SETTINGS[f.setting]
    return Numbers(
        name="reported_cells",
        lesson=10,
        points=2,
        right=right,
        why=f"Nothing was chosen on these {len(f.test.real)} {place.things}, so the test is fair.",
        mistakes=[
            Mistake(
                "FP and FN swapped",
                right | {"fp": right["fn"], "fn": right["fp"]},
                "Your FP and FN have changed places. A false positive is "
                f"{place.fine}, but was flagged.",
                lesson=1,
            )
        ],
        otherwise=f"Count the {f.test.name} batch, at the threshold that is cheapest on the "
        f"{f.validation.name} batch.",
    )


def _reported_interval(f: Facts, right: dict[str, float]) -> Numbers:
    place, c = SETTINGS[f.setting], f.test.sweep.at(f.cut)
    positives = f"{c.positives} {place.faulty} {place.things}"
    reach = Z * math.sqrt(c.recall * (1 - c.recall) / c.positives)
    return Numbers(
        name="reported_interval",
        lesson=10,
        points=2,
        right=right,
        tolerance=0.001,
        why=f"It is so wide because it comes from only {positives}.",
        mistakes=[
            Mistake(
                "a symmetric interval for Wilson's",
                {"low": c.recall - reach, "high": c.recall + reach},
                "That reaches equally far on each side of the recall, which works badly near 0 "
                "and 1. The question asks for Wilson's interval.",
            ),
            Mistake(
                "precision for recall",
                dict(zip(("low", "high"), cl.wilson(c.tp, c.flagged), strict=True)),
                f"That is {c.tp} out of the {c.flagged} flags, which is precision. Recall is out "
                f"of the {positives}.",
                lesson=2,
            ),
        ],
        otherwise=f"Recall is TP out of the {positives} of the {f.test.name} batch.",
    )


def _reported_brier(f: Facts) -> Number:
    test, prevalence = f.test, f.test.real.mean()
    return Number(
        name="reported_brier",
        lesson=11,
        right=cl.brier(test.real, test.scores),
        tolerance=0.0005,
        why="A model that gave every case the prevalence as its score would have "
        f"{prevalence * (1 - prevalence):.3f}, and lower is better.",
        mistakes=[
            Mistake(
                "gaps not squared",
                float(np.abs(test.scores - test.real).mean()),
                "{got} is the mean gap between score and outcome. Square each gap first.",
            ),
            Mistake(
                "validation figures reported",
                cl.brier(f.validation.real, f.validation.scores),
                f"{{got}} is for the {f.validation.name} batch. Report the {test.name} batch.",
                lesson=10,
            ),
        ],
        otherwise=f"On the {test.name} batch, count {f.positive} as 1 and {f.negative} as 0. Then "
        "take the mean of the squared gaps between those and the scores.",
    )


def _calibrated_cut(f: Facts) -> Number:
    right = f.false_alarm / (f.false_alarm + f.miss)
    return Number(
        name="calibrated_cut",
        lesson=11,
        points=2,
        right=right,
        why="At that probability, flagging and not flagging have the same expected cost.",
        mistakes=[
            Mistake(
                "0.5 as the natural threshold",
                0.5,
                "The formula gives 0.5 only when the two mistakes cost the same.",
            ),
            Mistake(
                "the prices swapped",
                1 - right,
                "{got} divides the price of a miss by the two together. A miss costs more, so a "
                "small probability is enough: divide the price of a false alarm instead.",
            ),
            Mistake(
                "odds for a share",
                f.false_alarm / f.miss,
                "{got} is one price divided by the other. Divide by the two prices together.",
            ),
        ],
        otherwise=f"At what probability p does p × £{f.miss} equal (1 - p) × £{f.false_alarm}?",
    )


def _borrowers_precision(f: Facts) -> Number:
    place, c, recall = SETTINGS[f.setting], f.test.sweep.at(f.cut), f.caught / 100
    things, faulty = place.things, place.faulty
    return Number(
        name="borrowers_precision",
        lesson=9,
        points=3,
        right=precision_there(f, f.alarms),
        tolerance=0.0005,
        why=f"That is about {f.catches:,.0f} real flags a week and {f.false_alarms:,.0f} false "
        "alarms, from the same model.",
        mistakes=[
            Mistake(
                "recall for precision",
                recall,
                f"{{got}} is the share of the {faulty} {things} that are flagged. The borrower "
                "asks the reverse: what share of the flags are real?",
            ),
            Mistake(
                "the base rate ignored",
                carried(recall, f.alarms / 100, 0.5),
                f"{{got}} would be right if half the {things} were {faulty}. Only one in "
                f"{f.one_in} is, so the false alarms come from a far larger group.",
            ),
            Mistake(
                "precision carried to another prevalence",
                c.precision,
                f"{{got}} is the precision in your own batch, where {c.prevalence:.0%} are "
                f"{faulty}. It does not apply in a place where one in {f.one_in} is.",
            ),
            Mistake(
                "specificity for FPR",
                precision_there(f, 100 - f.alarms),
                f"{{got}} has {100 - f.alarms} in 100 {place.fine} {things} flagged. Those are the "
                f"ones that are not flagged, which leaves {f.alarms}.",
            ),
        ],
        otherwise=f"Take one week's {f.weekly:,} {things}. Count the {faulty} ones that are "
        f"flagged, and then the {place.fine} ones that are.",
    )


def _borrowers_staff(f: Facts) -> Number:
    place = SETTINGS[f.setting]
    return Number(
        name="borrowers_staff",
        lesson=9,
        points=2,
        right=math.ceil(f.people),
        why=f"About {1 - precision_there(f, f.alarms):.0%} of the {place.things} that they check "
        f"will be {place.fine}.",
        mistakes=[
            Mistake(
                "a need rounded down",
                math.floor(f.people),
                f"{{got}} is too few. About {f.catches + f.false_alarms:,.0f} flags a week, real "
                f"and false together, are work for {f.people:.1f} people, so round up.",
                lesson=5,
            ),
            Mistake(
                "false alarms left out of the workload",
                math.ceil(f.catches / (f.daily * f.days)),
                "{got} could check the real cases, but nobody knows which those are before they "
                f"look. There are also about {f.false_alarms:,.0f} false alarms a week.",
            ),
            Mistake(
                "catches left out of the workload",
                math.ceil(f.false_alarms / (f.daily * f.days)),
                f"{{got}} could check the false alarms, but the {f.catches:,.0f} real flags a week "
                "take time too.",
            ),
        ],
        otherwise=f"Add a week's real flags to its false alarms. One person checks {f.days} × "
        f"{f.daily} of them.",
    )


def _written(f: Facts) -> Written:
    c = f.test.sweep.at(f.cut)
    low, high = cl.wilson(c.tp, c.positives)
    return Written(
        "Write three to five sentences to your manager, who has not taken this course. Say what "
        "the model will do here, how sure you are, and what the borrower should be told.",
        [
            f"Reports the {f.test.name} batch, at the threshold chosen on the {f.validation.name} "
            f"batch: at {f.cut} it finds {c.tp} of {c.positives}, with {c.fp} false alarms.",
            f"Says how uncertain that is: recall could be from {low:.2f} to {high:.2f}.",
            "Warns the borrower that positives are rarer there. At its own threshold, about "
            f"{precision_there(f, f.alarms):.1%} of flags will be real, and an average week will "
            f"need a team of {math.ceil(f.people)}.",
            "A manager could act on it: any term from the course is explained.",
        ],
    )


CARRIED_PRECISION = Function(
    name="carried_precision",
    lesson=9,
    points=2,
    right=carried,
    inputs=[
        (recall, fpr, prevalence)
        for recall, fpr in [(0.9, 0.1), (0.8, 0.05), (0.6, 0.3), (1.0, 0.02), (0.5, 0.0)]
        for prevalence in (0.5, 0.2, 0.01)
    ]
    + [(0.125, 0.625, 0.875), (0.7, 1.0, 0.3), (0.6, 0.2, 1.0), (0.995, 0.0005, 0.0004)],
    draw_input=lambda dice: tuple(dice.randint(1, 1_000, size=3) / 1_000),
    why="On similar cases, recall and FPR stay the same. Precision changes with the prevalence.",
    mistakes=(
        Mistake(
            "the base rate ignored",
            FORMULAS["the base rate ignored"],
            "You returned {got}, as if the classes were equally common. Recall applies to the "
            "share {prevalence} of the cases, and FPR to the rest.",
        ),
        Mistake(
            "FPR applied to all cases",
            FORMULAS["FPR applied to all cases"],
            "You returned {got}. Only negatives can be false alarms: multiply FPR by their share.",
        ),
        Mistake(
            "specificity for FPR",
            FORMULAS["specificity for FPR"],
            "You returned {got}, using 1 - FPR. FPR is already the share of negatives flagged.",
        ),
    ),
    otherwise="Imagine 10,000 cases. Count the real flags and the false alarms among them.",
)
