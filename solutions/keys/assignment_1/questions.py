"""The questions, and what is said to each answer."""

from functools import partial
from typing import Any

import numpy as np

from course_lib.practice import Choice, Function, Mistake, Number, Numbers
from course_lib.practice.assignments import Case, Dice, Misreading, Threshold, Written

from ..shared import OTHER_SCALES, drawn_scores, with_thresholds
from .answers import ABOVE, CATCHES, LICENCE, SWAPPED, answers, follow, total_bill
from .brief import SETTINGS, asked, brief
from .facts import Facts


def case(f: Facts) -> Case:
    right = answers(f)
    questions = (
        _positive_label(f),
        _cells_today(f, right["cells_today"]),
        _managers_share(f, right["managers_share"]),
        _mistake_prices(f, right["mistake_prices"]),
        _bill_today(f, right["bill_today"]),
        _bill_without_model(f, right["bill_without_model"]),
        _cheapest_cut(f),
        _matching_beta(f, right["matching_beta"]),
        _recall_at_capacity(f, right["recall_at_capacity"]),
        TOTAL_BILL,
    )
    data = {"labels": np.where(f.real, f.positive, f.negative), "scores": f.scores}
    return Case(brief(f), data, questions, _misreadings(f), _written(f), partial(follow, f))


def _prices(f: Facts) -> str:
    return f"£{f.false_alarm} for a false alarm and £{f.miss} for a miss"


def _cheapest(f: Facts) -> int:
    return int(f.sweep.cheapest(false_alarm=f.false_alarm, miss=f.miss))


def _bill_at(f: Facts, threshold: float) -> str:
    return f"£{f.sweep.at(threshold).cost(false_alarm=f.false_alarm, miss=f.miss):,.0f}"


def _misreadings(f: Facts) -> list[Misreading]:
    place, part = SETTINGS[f.setting], "part of a price left out"
    backwards = answers(f, other_class=True)
    if f.asked in ("recall", "fpr"):  # each becomes the other, and the question says so itself
        del backwards["managers_share"]
    swapped = answers(f, prices=(f.miss, f.false_alarm))
    del backwards["bill_without_model"], swapped["bill_without_model"]  # and so with these two
    return [
        Misreading(
            "the wrong positive class",
            backwards,
            f"That follows if {f.negative} is the positive class, but those are the {place.fine} "
            f"{place.things}. Positive means what the model looks for, whether it is good or bad.",
            lesson=1,
        ),
        Misreading(
            "> for >=",
            answers(f, cells=f.sweep.at(f.today + 1)),
            f"That leaves out the {place.things} that score exactly {f.today}. The brief says "
            f"{f.today} or more, so they are flagged too.",
            lesson=1,
        ),
        Misreading(
            "the prices swapped",
            swapped,
            f"That follows if the two prices change places. {place.visit.capitalize()} that finds "
            f"nothing is the false alarm, so it is {_prices(f)}.",
            lesson=5,
        ),
        Misreading(
            part,
            answers(f, prices=(f.labour, f.miss)),
            f"That prices a false alarm at the £{f.labour} of working time alone. The £{f.waste} "
            f"in {place.waste} is lost as well.",
            lesson=5,
        ),
        Misreading(
            part,
            answers(f, prices=(f.false_alarm, f.repair)),
            f"That prices a miss at the £{f.repair} alone. The {f.days} days at £{f.daily} are "
            "part of what a miss costs too.",
            lesson=5,
        ),
        Misreading(
            part,
            answers(f, prices=(f.false_alarm, f.repair + f.daily)),
            f"That charges a miss for one day at £{f.daily}, but it lasts {f.days} days.",
            lesson=5,
        ),
    ]


def _positive_label(f: Facts) -> Choice:
    place = SETTINGS[f.setting]
    return Choice(
        name="positive_label",
        lesson=1,
        right=f.positive,
        why=f"The model looks for {place.faulty} {place.things}, so those are the positives.",
        mistakes=[
            Mistake(
                "the wrong positive class",
                f.negative,
                f"The {f.negative} tags are on the {place.fine} {place.things}. Positive does not "
                f"mean good. It means what the model looks for: the {place.faulty} ones.",
            )
        ],
    )


def _cells_today(f: Facts, right: dict[str, int]) -> Numbers:
    place, c = SETTINGS[f.setting], f.sweep.at(f.today)
    mistakes_swapped, corners_swapped = {"fp": c.fn, "fn": c.fp}, {"tp": c.tn, "tn": c.tp}
    return Numbers(
        name="cells_today",
        lesson=1,
        points=2,
        right=right,
        why=f"Today's threshold finds {c.tp} of the {c.positives} {place.faulty} {place.things}.",
        mistakes=[
            Mistake(
                "FP and FN swapped",
                right | mistakes_swapped,
                "Your FP and FN have changed places. The second word is what the model said: a "
                f"false positive is {place.visit} that finds nothing.",
            ),
            *(
                Mistake(
                    "TP taken for the top left",
                    cells | corners_swapped,
                    f"Your TP is {{tp}}, but only {c.positives} {place.things} are {place.faulty}. "
                    "scikit-learn puts TN in the top left, so check what its rows and columns are.",
                )
                for cells in (right, right | mistakes_swapped)
            ),
        ],
        otherwise=f"Flag the scores of {f.today} or more, and take {f.positive} as positive.",
    )


def _managers_share(f: Facts, right: float) -> Number:
    name, whole, question = asked(f)
    also = f" You also get this number if you take {f.negative} as the positive class."
    return Number(
        name="managers_share",
        lesson=2,
        points=2,
        right=right,
        why=f"She starts from {whole}, and what she asks for is called {name}.",
        mistakes=[
            Mistake(
                f"{called} for {name}",
                getattr(f.sweep.at(f.today), called.lower()),
                f'{{got}} is the {called}. She asked, "{question}" That is a share of {whole}, '
                f"and it is called {name}." + (also if {called, name} == {"recall", "FPR"} else ""),
            )
            for called in ("precision", "recall", "FPR", "specificity", "accuracy")
            if called != name
        ],
        otherwise=f"She is asking for {name}, which is a share of {whole}.",
    )


def _mistake_prices(f: Facts, right: dict[str, int]) -> Numbers:
    return Numbers(
        name="mistake_prices",
        lesson=5,
        points=2,
        right=right,
        why=f"A miss costs as much as {f.miss / f.false_alarm:.1f} false alarms.",
        otherwise=f"A false alarm is {f.minutes} minutes at £{f.hourly} an hour, plus £{f.waste}. "
        f"A miss is £{f.repair}, plus {f.days} days at £{f.daily}.",
    )


def _with_the_licence(f: Facts, bill: int) -> Mistake:
    return Mistake(
        LICENCE,
        bill + f.licence,
        f"£{{got}} includes the £{f.licence:,} licence. You pay that whatever you decide, so it is "
        "not the price of any mistake.",
    )


def _bill_today(f: Facts, right: int) -> Number:
    c = f.sweep.at(f.today)
    return Number(
        name="bill_today",
        lesson=5,
        points=2,
        right=right,
        why=f"The {c.fn} misses are £{c.fn * f.miss:,} of it.",
        mistakes=[
            Mistake(
                "catches charged as false alarms",
                right + c.tp * f.false_alarm,
                f"£{{got}} charges for all {c.flagged} flags. The {c.tp} that found a problem are "
                "not mistakes, and the brief says that nobody counts them as a cost.",
            ),
            _with_the_licence(f, right),
        ],
        otherwise=f"TP and TN are free. FP is {c.fp} and FN is {c.fn}, at {_prices(f)}.",
    )


def _bill_without_model(f: Facts, right: int) -> Number:
    place, c = SETTINGS[f.setting], f.sweep.at(f.today)
    return Number(
        name="bill_without_model",
        lesson=5,
        points=2,
        right=right,
        why="What the model saves is the difference between this bill and its own.",
        mistakes=[
            Mistake(
                "the costlier baseline",
                max(c.negatives * f.false_alarm, c.positives * f.miss),
                "£{got} is the higher of the two bills. You are free to flag everything or to "
                "flag nothing, so the model has to beat the lower one.",
            ),
            Mistake(
                "the positive class or the prices reversed",
                answers(f, other_class=True)["bill_without_model"],
                f"£{{got}} charges £{f.false_alarm} for each of the {c.positives} {place.faulty} "
                f"{place.things}. You get that from the wrong positive class, and also if the "
                f"prices change places. To miss one of those costs £{f.miss}.",
            ),
            Mistake(
                "catches charged as false alarms",
                c.total * f.false_alarm,
                f"£{{got}} charges for all {c.total:,} {place.things}. When you flag everything, "
                f"only the {c.negatives:,} {place.fine} ones are false alarms.",
            ),
            _with_the_licence(f, right),
        ],
        otherwise=f"Flagging everything makes {c.negatives:,} false alarms, and flagging nothing "
        f"makes {c.positives} misses. Price both, at {_prices(f)}.",
    )


def _cheapest_cut(f: Facts) -> Threshold:
    s, right = f.sweep, _cheapest(f)
    return Threshold(
        name="cheapest_cut",
        lesson=5,
        points=3,
        right=right,
        scores=f.scores,
        why=f"That brings the bill from {_bill_at(f, f.today)} down to {_bill_at(f, right)}.",
        mistakes=[
            Mistake(
                "best F1 for cheapest",
                s.best_fbeta(1),
                f"{{got}} has the best F1, but F1 does not know your prices: {_prices(f)}.",
            ),
            Mistake(
                "the prices swapped",
                s.cheapest(false_alarm=f.miss, miss=f.false_alarm),
                f"{{got}} is cheapest if the two prices change places. They are {_prices(f)}, so "
                "the threshold has to be lower.",
            ),
            Mistake(
                "today's threshold kept",
                f.today,
                "{got} flags the same cases as today, and nobody chose that by price. Try every "
                "score as the threshold.",
            ),
            Mistake(
                "> for >=",
                f.scores[f.scores < right].max().item(),
                "{got} is cheapest if you flag only the scores above it. A score that equals the "
                "threshold is flagged too.",
                lesson=1,
            ),
        ],
        otherwise=f"A threshold of {{got}} flags {{flags}} of the {SETTINGS[f.setting].things}, "
        f"and there is a cheaper one. Work out the bill at every score, at {_prices(f)}.",
    )


def _matching_beta(f: Facts, right: float) -> Number:
    best = f.sweep.best_fbeta(right)
    hidden = (1 + right**2) / f.sweep.at(best).fbeta(right) - 1
    outcome = (
        "Here it still chooses the cheapest threshold, but only the bill can show that."
        if best == _cheapest(f)
        else f"It chooses {best}, which costs {_bill_at(f, best)}. The cheapest threshold costs "
        f"{_bill_at(f, _cheapest(f))}."
    )
    return Number(
        name="matching_beta",
        lesson=5,
        right=right,
        tolerance=0.01,
        why="That is how the formula counts a miss, and it is not a price. On your trial, this "
        f"F-beta acts as if a miss cost {hidden:.1f} false alarms, where it really costs "
        f"{right**2:.1f}. {outcome}",
        mistakes=[
            Mistake(
                "the price ratio for beta",
                f.miss / f.false_alarm,
                "{got} is the ratio of the prices. The formula counts each miss beta squared "
                "times, so the question asks for the square root. Neither beta stands for your "
                "prices: to choose a threshold, use the bill.",
            )
        ],
        otherwise="F-beta's denominator counts each miss beta squared times. The question asks "
        f"for that to be {f.miss} / {f.false_alarm} times.",
    )


def _recall_at_capacity(f: Facts, right: float) -> Number:
    place, s, full = SETTINGS[f.setting], f.sweep, f.sweep.within_capacity(f.capacity)
    cheapest = s.at(_cheapest(f))
    return Number(
        name="recall_at_capacity",
        lesson=5,
        points=2,
        right=right,
        why=f"The team can check {f.capacity} flags, and the cheapest threshold raises "
        f"{cheapest.flagged}. "
        + (
            "So next month the size of the team sets the threshold."
            if cheapest.flagged > f.capacity
            else "So the cheapest threshold fits, and you need not use all of the team's time."
        ),
        mistakes=[
            Mistake(
                "precision for recall",
                s.at(full).precision,
                "{got} is the share of the team's flags that are real, which is precision. Recall "
                f"starts from all {cheapest.positives} {place.faulty} {place.things}.",
                lesson=2,
            ),
            Mistake(
                "the capacity exceeded",
                s.at(full - 1).recall,
                f"{{got}} takes more than {f.capacity} flags. Equal scores are flagged together, "
                "so stop at the last threshold that fits.",
            ),
            Mistake(
                "the capacity ignored",
                cheapest.recall,
                f"{{got}} is the recall at the cheapest threshold, which raises {cheapest.flagged} "
                f"flags. The question asks for the lowest one that raises at most {f.capacity}.",
            ),
        ],
        otherwise=f"The team can check {f.crew} × {f.shifts} × {f.each} = {f.capacity} flags. "
        "Find the lowest threshold that raises no more than that.",
    )


def _written(f: Facts) -> Written:
    cut, full = _cheapest(f), f.sweep.within_capacity(f.capacity)
    flags, right = f.sweep.at(cut).flagged, answers(f)
    lowest = f.sweep.at(cut).cost(false_alarm=f.false_alarm, miss=f.miss)
    today, no_model = right["bill_today"], right["bill_without_model"]
    return Written(
        "Write three to five sentences to your manager, who has not taken this course. Say which "
        "threshold you advise, what it saves, and what you will do next month.",
        [
            "Advises a threshold because of what the mistakes cost, and not because of accuracy "
            f"or an F-score. The cheapest is {cut}; today's is {f.today}.",
            "Gives the saving in pounds, or both bills, and says what it is compared with. At "
            f"{cut} the bill is £{lowest:,.0f}. That saves £{today - lowest:,.0f} of today's "
            f"£{today:,}, or £{no_model - lowest:,.0f} of the £{no_model:,} with no model.",
            f"Compares the {flags} flags at {cut} with the {f.capacity} that the team can check, "
            "and "
            + (
                f"asks for more staff, or checks only the highest scores: {full} or more fits."
                if flags > f.capacity
                else "sees that they fit."
            ),
            "A manager could act on it: any term from the course is explained.",
        ],
    )


def _drawn_call(dice: Dice) -> tuple[Any, ...]:
    actual, scores = drawn_scores(dice)
    return actual, scores, dice.choice(scores), *dice.randint(1, 2_000, size=2) / 4


PRICES = [(2, 7), (9, 4), (0.75, 2.35), (3, 3), (1.45, 0.5), (0, 6), (5, 0), (35, 1_200)]
TOTAL_BILL = Function(
    name="total_bill",
    lesson=5,
    points=3,
    right=total_bill(),
    inputs=[
        *((*call, *PRICES[i % len(PRICES)]) for i, call in enumerate(with_thresholds())),
        *(([True, False, False, True], [3, 6, 8, 7], 5, *prices) for prices in PRICES),
        (*OTHER_SCALES[-1], 60, 4, 25),
        ([False] * 4, [3, 6, 5, 1], 5, 2, 7),
    ],
    draw_input=_drawn_call,
    why="With this in a loop over the scores, you could find any cheapest threshold by hand.",
    mistakes=(
        Mistake(
            ABOVE,
            total_bill([ABOVE]),
            "You returned {got}, which does not flag a score of {threshold}. A score on the "
            "threshold is flagged.",
            lesson=1,
        ),
        Mistake(
            "the prices swapped",
            total_bill([SWAPPED]),
            "You returned {got}, which charges {miss} for a false alarm and {false_alarm} for a "
            "miss. A false alarm is flagged and not real.",
        ),
        Mistake(
            CATCHES,
            total_bill([CATCHES]),
            "You returned {got}, which charges for every flag. Only mistakes go on this bill.",
        ),
    ),
    otherwise="Count the false alarms and the misses, and multiply each by its own price.",
)
