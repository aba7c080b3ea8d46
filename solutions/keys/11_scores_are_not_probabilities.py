"""Lesson 11: calibration, the Brier score, and the threshold that prices imply."""

from typing import Any

import numpy as np

import course_lib as cl
from course_lib.practice import Function, Mistake, Number, Open, Selection, quiz

from .shared import scored

FORECAST = [0.1, 0.2, 0.6, 0.7, 0.9]
FROST = [False, False, True, False, True]


def _distorted(forecast: list[float]) -> dict[str, Any]:
    if len(forecast) != 5 or not all(0 <= p <= 1 for p in forecast):
        raise ValueError("Give five probabilities from 0 to 1, one for each night.")
    return {"brier": cl.brier(FROST, forecast), "in_order": bool(np.all(np.diff(forecast) > 0))}


EXERCISES = (
    Number(
        name="frost_brier",
        right=0.142,
        why="Thursday alone gives 0.49 of the total of 0.71. Squaring makes one confident error "
        "cost more than several mild doubts.",
        mistakes=(
            Mistake("gaps not squared", 0.3,
                    "{got} is the mean gap. The Brier score squares each gap first."),
            Mistake("sum for mean", 0.71,
                    "{got} is the squared gaps added up. Divide by the five nights."),
            Mistake("square root taken", 0.142**0.5,
                    "{got} is the square root of the Brier score. Stop one step sooner."),
            Mistake("probabilities rounded to decisions", 0.2,
                    "{got} is one wrong night in five, with each forecast rounded to yes or no. "
                    "The Brier score uses the probabilities as they are."),
        ),
        otherwise="Write frost as 1 and no frost as 0. Square each night's gap, and take the mean.",
        hints=(
            "What happened is 1 or 0. How far off was each forecast?",
            "The gaps are 0.1, 0.2, 0.4, 0.7 and 0.1.",
            "Square each of them, add up, and divide by 5.",
        ),
    ),
    Function(
        name="my_brier",
        right=lambda actual, probabilities: ((probabilities - actual) ** 2).mean(),
        inputs=[([True, False], [0.8, 0.4]), ([True, False, True], [1.0, 0.0, 1.0]),
                *((actual, [s / 10 for s in scores]) for actual, scores in scored()[1:12]),
                ([True, False, True], [0.0, 1.0, 0.5]), ([True] * 3, [0.125, 0.875, 0.345]),
                ([False] * 3, [0.545, 0.015, 0.995]),
                ([n % 3 == 0 for n in range(130)], [n / 129 for n in range(130)])],
        why="Unlike your AUC, it uses the numbers themselves, and not only their order.",
        mistakes=(
            Mistake("gaps not squared", lambda actual, p: abs(p - actual).mean(),
                    "{got} is the mean size of the gaps. Square them."),
            Mistake("sum for mean", lambda actual, p: ((p - actual) ** 2).sum(),
                    "{got} is the total, which would grow with every night. Take the mean."),
            Mistake("squared after the mean", lambda actual, p: (p - actual).mean() ** 2,
                    "You take the mean and then square it, so too high on one night cancels too "
                    "low on another. Square first."),
            Mistake("the wrong positive class", lambda actual, p: ((1 - p - actual) ** 2).mean(),
                    "You returned {got}, which rewards a low probability when the thing happens. "
                    "Compare with 1 where `actual` is True."),
        ),
        otherwise="It is the mean of the squared gaps between probability and outcome.",
        hints=(
            "In a sum, True counts as 1 and False as 0.",
            "`probabilities - actual` gives every gap at once.",
            "Square that with `** 2`, and then take `.mean()`.",
        ),
    ),
    Open(
        name="same_order",
        right=[0.95, 0.96, 0.97, 0.98, 0.99],
        measure=_distorted,
        why="The order is the same, so AUC is still 0.833. The Brier score has gone from 0.142 to "
        "{brier}, which is worse than always saying 0.5. AUC cannot see whether the numbers mean "
        "anything.",
        mistakes=(
            Mistake("order changed", [0.9, 0.8, 0.4, 0.3, 0.1],
                    "Your forecasts, {got}, do not rise from Monday to Friday, so the ranking has "
                    "changed. Keep each one above the one before.", when=lambda m: not m.in_order),
            Mistake("Brier score not worse", FORECAST,
                    "The order is kept, but your Brier score is {brier}, and it has to pass 0.25. "
                    "Try crowding all five at one end.", when=lambda m: m.brier <= 0.25),
        ),
        hints=(
            "The five numbers have to rise, but they need not be spread out.",
            "Three of the nights were mild. What forecast would be badly wrong for those?",
            "Make all five higher than 0.9, still rising.",
        ),
    ),
    Number(
        name="frost_threshold",
        right=0.1,
        why="At a chance of 0.1, lighting risks 0.9 times £600, and sleeping risks 0.1 times "
        "£5,400. Both come to £540. Above that, light them.",
        mistakes=(
            Mistake("0.5 taken as natural", 0.5,
                    "With calibrated forecasts, 0.5 is right only when the two mistakes cost the "
                    "same. Would you sleep through a 40% chance of losing £5,400, to save £600?"),
            Mistake("prices swapped", 0.9,
                    "At {got} you would light the heaters only when nearly sure. The costly "
                    "mistake is the miss, so the threshold should be low."),
            Mistake("odds for a probability", 1 / 9,
                    "{got} is 600 / 5,400, which is the odds at the break-even point. For the "
                    "probability, divide by the two prices together."),
        ),
        otherwise="Find the chance of frost at which lighting and not lighting cost the same on "
        "average.",
        hints=(
            "With a chance p of frost, what do you expect to lose each way?",
            "Sleeping loses p * 5400 on average. Lighting wastes (1 - p) * 600.",
            "They are equal at the price of a false alarm over the sum of the two prices.",
        ),
    ),
    Number(
        name="true_chance",
        right=18 / 40,
        counts={"the frosts in that row": 18, "the mild nights in that row": 22,
                "the nights in that row": 40, "all the frosts": 33, "all the nights": 280},
        why="On a reliability diagram that is the point (0.8, 0.45), well under the diagonal. "
        "Putting 0.45 in place of 0.8 is recalibration at its simplest.",
        mistakes=(
            Mistake("score taken as a probability", 0.8,
                    "0.8 is what the app says. The table shows what happened when it said so."),
            Mistake("recall for calibration", 18 / 33,
                    "{got} is that row's share of all 33 frosts. You want the share of that row's "
                    "nights that froze."),
            Mistake("prevalence for calibration", 33 / 280,
                    "{got} is the chance on any night at all. You know more: the app said 0.8."),
        ),
        otherwise="Of the nights when the app said 0.8, what share had a frost?",
        hints=(
            "You need only one row.",
            "The app said 0.8 on 40 nights.",
            "Divide that row's frosts by its nights.",
        ),
    ),
    Selection(
        name="light_heaters",
        right=["amber", "red"],
        why="Their real chances are 0.15 and 0.45, both above 0.1. The formula for the threshold "
        "is only as good as the probabilities that you feed it.",
        mistakes=(
            Mistake("a safe night heated", "green",
                    "Green nights freeze 2 times in 100, far below your threshold of 0.1."),
            Mistake("score taken as a probability", "yellow",
                    "On yellow nights the app says 0.2, which is over your threshold. But how "
                    "often did they really freeze?"),
            Mistake("a risky night not heated", "amber",
                    "One that you left out is usually mild, but freezes often enough to be worth "
                    "£600. Compare each row's real chance with 0.1, not with 0.5."),
            Mistake("a risky night not heated", "red",
                    "Red nights freeze 45 times in 100. That is under a half, but your threshold "
                    "is not a half."),
        ),
        hints=(
            "The threshold from exercise 4 applies to real chances.",
            "Work out frosts over nights for each row.",
            "They are 0.02, 0.05, 0.15 and 0.45. Which reach 0.1?",
        ),
    ),
    quiz(
        "quiz_squared_scores", right="d",
        a=("Both of them will change",
           "Squaring keeps numbers from 0 to 1 in the same order, and order is all that AUC sees.",
           "AUC thought to use the values"),
        b=("Neither of them will change",
           "AUC does stay. But 0.5 has become 0.25, and the Brier score measures those numbers "
           "against what happened.", "Brier thought to use only order"),
        c=("Only the AUC will change",
           "It is the other way around. AUC sees only the order, and the Brier score sees the "
           "values.", "AUC and Brier swapped"),
        d=("Only the Brier will change",
           "The order is untouched, and the values are not. A model can rank well and still be "
           "badly wrong about the chances."),
    ),
    quiz(
        "quiz_calibrated_useless", right="a",
        a=("Calibrated, but no use for ranking",
           "When it says 0.12, frost comes 12% of the time, so it is calibrated. But every night "
           "ties, so its AUC is 0.5. You need ranking and calibration both."),
        b=("Calibrated, and so good for ranking",
           "It gives every night the same score, so it cannot put one above another.",
           "calibration taken for ranking"),
        c=("Not calibrated, and no use for ranking",
           "Calibrated means only that things happen as often as it says, and they do.",
           "calibration taken for sharpness"),
        d=("Not calibrated, but good for ranking",
           "It is the other way around: its one number is honest, and it tells no night from "
           "another.", "calibration and ranking swapped"),
    ),
    quiz(
        "quiz_rebalancing", right="b",
        a=("The model has learned to tell the nights apart better",
           "Then you would expect AUC to have risen, as it measures how well they are told apart.",
           "rebalancing taken for a better model"),
        b=("The scores have risen, as if the threshold had fallen",
           "The scores were pushed up, so more of them pass 0.5. A lower threshold on the first "
           "model does much the same, and leaves its probabilities as they were."),
        c=("The probabilities have moved closer to the real chances",
           "It was trained as if frost came on half of the nights, so it now overstates the "
           "chance.",
           "rebalancing taken for calibration"),
        d=("The model catches more, with no more false alarms",
           "Pushing the scores up lifts mild nights past 0.5 as well, so expect more false "
           "alarms.", "recall read alone"),
    ),
)  # fmt: skip
