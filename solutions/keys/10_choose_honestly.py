"""Lesson 10: choose on one set, report on another, and say how sure you are."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice import (
    Choice,
    Function,
    Mistake,
    Number,
    Numbers,
    Open,
    quiz,
    share,
    whole_number,
)

from .shared import GRID, OTHER_SCALES, UNDER_ONE, on_a_grid, scored


def _ends(successes: int, trials: int) -> dict[str, float]:
    return dict(zip(["low", "high"], cl.wilson(successes, trials), strict=True))


def _trial_size(plants: float) -> dict[str, Any]:
    whole_number(plants, "plants_needed", low=1)
    ends = _ends(int(plants) * 8 // 10, int(plants))
    return {**ends, "width": round(ends["high"] - ends["low"], 4)}


def _tuned(choose: tuple[NDArray, NDArray], report: tuple[NDArray, NDArray]) -> float:
    return cl.sweep(*report).at(cl.sweep(*choose).best_fbeta(1)).f1


def _tuned_with_greater(actual: NDArray, scores: NDArray, *test: NDArray) -> float:
    """Both sets flagged with `>`. That is `>=` at a very little more."""
    validation = cl.sweep(actual, scores)
    best = max(scores, key=lambda t: (validation.at(t + 1e-9).f1, t))
    return cl.sweep(test[0], test[1]).at(best + 1e-9).f1


def _best_among(
    thresholds: Iterable[float], actual: NDArray, scores: NDArray, *test: NDArray
) -> float:
    validation = cl.sweep(actual, scores)
    return cl.sweep(test[0], test[1]).at(max(thresholds, key=lambda t: validation.at(t).f1)).f1


def _another_sample(actual: list[bool], scores: list[float]) -> tuple[list[bool], list[float]]:
    """On the same scale, with one case fewer, and every fourth label changed."""
    return [real != (i % 4 == 2) for i, real in enumerate(actual[1:])], scores[1:]


def _recall(actual: NDArray, flagged: NDArray) -> float:
    return share((actual & flagged).sum(), actual.sum())


EQUAL_LEFT_OUT = (
    "You returned {got}, which lets a score that equals the threshold go. The two sets have the "
    "right jobs, so all that is left is to flag with `>=`."
)
SETS = scored()[2:]
RESAMPLES = [
    ([True, True, False], [True, False, False], [0, 0, 1]),
    ([True, False, True, True], [False, True, True, False], [2, 1, 2, 0]),
    ([True, False, False, False], [True, True, False, False], [1, 3, 3, 2]),
    ([False, True, True, False, True], [True, True, False, False, True], [2, 2, 2, 4, 0]),
    ([True, True, True, False, False, True], [True, False, True, True, False, False],
     [5, 0, 0, 3, 2, 0]),
    ([True, False, True, False], [False, True, True, True], [0, 1, 0, 3]),
    ([True, False, True, False], [False, False, True, False], [2, 3, 1, 2]),
    ([True, True, False, False], [True, False, False, True], [0, 1, 2, 3]),
    ([n % 3 > 0 for n in range(130)], [n % 7 > 2 or n > 105 for n in range(130)],
     [n * n % 130 for n in range(130)]),
]  # fmt: skip

EXERCISES = (
    Number(
        name="reported_f1",
        right=0.58,
        tolerance=0,
        why="Validation chooses 0.4, and the test set scores that choice. You could have picked "
        "higher numbers, but this is the only one that tests the chosen threshold on plants that "
        "had no part in choosing it.",
        mistakes=(
            Mistake("tuning on test", 0.66,
                    "{got} is the best of the test row, so the test set has chosen the threshold. "
                    "The best of five is likely to be partly luck, and the luck will not repeat on "
                    "a farm."),
            Mistake("validation score reported", 0.71,
                    "0.4 is the right threshold. But {got} won a contest among five, on these very "
                    "plants, so it is likely to be too high. Score the winner on plants that had "
                    "no vote."),
            Mistake("validation and test averaged", 0.645,
                    "{got} is the mean of the two rows at 0.4. Half of it is still the number that "
                    "chose the threshold."),
            Mistake("the threshold for its score", 0.4,
                    "0.4 is the threshold to use. What F1 do you report for it?"),
        ),
        otherwise="One row chooses the column. The other row gives the number to report.",
        hints=(
            "There are two jobs, choosing and reporting, and a row for each.",
            "Choose the threshold with the validation row alone.",
            "Validation is best at 0.4. Read the test row there.",
        ),
    ),
    Numbers(
        name="blight_interval",
        right=_ends(17, 20),
        tolerance=0.001,
        why="'Recall 0.85' might mean missing one sick plant in three, or one in twenty. The 480 "
        "healthy plants do nothing to narrow it.",
        mistakes=(
            Mistake("all cases as the sample size", _ends(425, 500),
                    "{low} to {high} treats recall as measured on 500 plants. It was measured on "
                    "the sick ones alone."),
            Mistake("precision for recall", _ends(17, 40),
                    "{low} to {high} is the interval for 17 of the 40 flags, which is precision.",
                    lesson=2),
            Mistake("TP over all cases", _ends(17, 500),
                    "{low} to {high} is for 17 out of all 500 plants. Recall is 17 out of the "
                    "sick ones."),
            Mistake("normal interval for Wilson", {"low": 0.6935, "high": ...},
                    "{low} comes from 0.85 plus or minus 1.96 standard errors. With so few cases "
                    "that runs past 1 at the top. Wilson's interval does not."),
        ),
        otherwise="`cl.wilson` takes the successes, then the trials. For recall, what are those?",
        hints=(
            "Recall is a count out of a count. Which two?",
            "It is TP out of TP + FN.",
            "`low, high = cl.wilson(17, 20)`",
        ),
    ),
    Open(
        name="plants_needed",
        right=250,
        measure=_trial_size,
        why="{got} sick plants give {low} to {high}. Halving an interval takes about four times "
        "as many positives.",
        mistakes=(
            Mistake("trays for plants", 25,
                    "{got} is the right number of trays. How many plants is that?",
                    when=lambda m: m.got == 25),
            Mistake("part of a tray", 245,
                    "{got} plants would leave a tray part full. Give a number of plants that "
                    "divides by ten.", when=lambda m: m.got % 10),
            Mistake("too few positives", 100,
                    "With {got} sick plants the interval is {low} to {high}, which is wider than "
                    "0.1. Width shrinks only with the square root of the count, so go higher.",
                    when=lambda m: m.width > 0.1),
            Mistake("more positives than needed", 1_000,
                    "{got} is enough, with a width of {width}. But somebody has to grow them, and "
                    "fewer would be enough.", when=lambda m: m.got > 250),
        ),
        hints=(
            "Try some sizes, and watch the width.",
            "For `n` sick plants, the interval is `cl.wilson(n * 8 // 10, n)`.",
            "Loop over `range(10, 1000, 10)`, and stop when `high - low <= 0.1`.",
        ),
    ),
    Function(
        name="honest_f1",
        right=lambda val_actual, val_scores, test_actual, test_scores: _tuned(
            (val_actual, val_scores), (test_actual, test_scores)
        ),
        inputs=[*((*first, *second) for first, second in zip(SETS[:-1], SETS[1:], strict=True)),
                *((*case, *_another_sample(*case)) for case in OTHER_SCALES), UNDER_ONE * 2,
                ([False, True, True], [-0.4, -0.2, 0.3], [True, False, True], [-0.1, -0.3, 0.2]),
                ([False, True, True], [2.02, 2.0402, 2.3],
                 [True, False, True], [2.0403, 2.0401, 1])],
        by_hand=False,
        why="Your number can never beat your colleague's. Any gap between them is what they gained "
        "by letting the test set choose.",
        mistakes=(
            Mistake("tuning on test", lambda a, s, *test: _tuned(test, test),
                    "You returned {got}, the best F1 that the test set allows, so the test set is "
                    "still choosing the threshold. Let the validation set choose."),
            Mistake("validation score reported", lambda a, s, *test: _tuned((a, s), (a, s)),
                    "The validation set chooses now, but you also report its score, {got}. Take "
                    "the threshold over to the test set."),
            Mistake("validation and test swapped", lambda a, s, *test: _tuned(test, (a, s)),
                    "The two sets have swapped jobs: you choose on test and report on validation."),
            Mistake("the threshold for its score", lambda a, s, *test: cl.sweep(a, s).best_fbeta(1),
                    "{got} is the right threshold. Return the test set's F1 there."),
            Mistake("> for >=",
                    lambda a, s, *test: cl.sweep(*test).at(cl.sweep(a, s).best_fbeta(1) + 1e-9).f1,
                    EQUAL_LEFT_OUT, lesson=1),
            Mistake("> for >=", _tuned_with_greater, EQUAL_LEFT_OUT, lesson=1),
            Mistake("the lower of tied thresholds",
                    lambda a, s, *test: _best_among(sorted(s), a, s, *test),
                    "Below, two thresholds share the best validation F1, and you take the lower. "
                    "The task asks for the higher."),
            on_a_grid(lambda *sets: _best_among(GRID[::-1], *sets)),
        ),
        otherwise="Choose with `best_fbeta(1)` on the validation set, then read `.f1` on the test "
        "set at that threshold.",
        hints=(
            "Two of the four arguments are never used. That is the clue.",
            "You need two sweeps, one for each set.",
            "`threshold = cl.sweep(val_actual, val_scores).best_fbeta(1)`, and keep the last line.",
        ),
    ),
    Function(
        name="resampled_recall",
        right=lambda actual, flagged, picks: _recall(actual[picks], flagged[picks]),
        inputs=RESAMPLES,
        why="Do that a thousand times with random picks, keep the middle 95%, and you have a "
        "bootstrap interval. With few positives it comes out too narrow, so `cl.bootstrap` widens "
        "it.",
        mistakes=(
            Mistake("resample not used", lambda actual, flagged, picks: _recall(actual, flagged),
                    "{got} is the recall of the original cases. Use the rows in `picks`."),
            Mistake("repeats dropped",
                    lambda a, f, picks: _recall(a[np.unique(picks)], f[np.unique(picks)]),
                    "You count each picked row once. A row picked twice counts twice: that is "
                    "how a resample stays the same size, and still varies."),
            Mistake("truth and flags separated", lambda a, f, picks: _recall(a[picks], f),
                    "You resample the truth, but leave the flags where they were, so one plant's "
                    "truth meets another's flag. Apply `picks` to both."),
            Mistake("precision for recall", lambda a, f, picks: _recall(f[picks], a[picks]),
                    "The resample is right, but {got} is its precision. Divide by the real cases.",
                    lesson=2),
        ),
        otherwise="Write out the rows {picks}, repeats and all, and find the recall of those.",
        hints=(
            "First build the resample, then find its recall as usual.",
            "`actual[picks]` takes those rows, repeats and all.",
            'Do the same to `flagged`. If no real case was picked, return `float("nan")`.',
        ),
    ),
    Choice(
        name="paired_verdict",
        right="new",
        why="The paired interval lies wholly above 0. Both models rise and fall together with "
        "the luck of the sample, and pairing cancels that luck. Whether 0.04 is worth the change "
        "is a question for the prices.",
        mistakes=(
            Mistake("overlap read as no difference", "cannot tell",
                    "The two separate intervals do overlap. But most of their width is luck that "
                    "the models share, since they met the same plants. Which row removes it?"),
            Mistake("difference read backwards", "old",
                    "The last row is new minus old, and it is positive from end to end."),
        ),
        hints=(
            "Only one of the three rows is about the difference.",
            "Is 'no difference' inside that row's interval?",
            "The interval runs from 0.02 to 0.06, and so leaves out 0.",
        ),
    ),
    quiz(
        "quiz_only_a_threshold", right="b",
        a=("About the same, as it is only one number",
           "One number is enough. It was picked because it suited these cases, their luck "
           "included.", "tuning on test"),
        b=("Probably higher than on fresh plants",
           "The best of many tries is partly the luckiest, and luck does not repeat. With fewer "
           "positives, the fall tends to be bigger."),
        c=("Probably lower than on fresh plants",
           "Picking the highest of several noisy scores tends to give too high a "
           "number.", "optimism reversed"),
        d=("The same, as the model has not changed",
           "The model did not learn from the test set, but the threshold did, and it is part of "
           "what you deliver.", "training taken as the only leak"),
    ),
    quiz(
        "quiz_narrower_recall", right="c",
        a=("Adding 5,000 more healthy plants",
           "That narrows the interval for specificity. Recall never looks at a healthy plant.",
           "all cases as the sample size"),
        b=("Drawing 100 times as many resamples",
           "More resamples steady the ends of the interval, but they are all drawn from the same "
           "20 plants.", "resamples taken for data"),
        c=("Adding another 60 sick plants",
           "Recall is measured on the positives alone, so only more of them will help. Four times "
           "as many roughly halves the width."),
        d=("Counting each plant four times",
           "The formula would give a narrower interval, and it would be false. A copy is not new "
           "evidence.", "copies taken for data"),
    ),
    quiz(
        "quiz_second_look", right="a",
        a=("Its score on a new set, used only once",
           "A set that has guided your choices has become a validation set. That is a fine use for "
           "it, but the final number needs cases that have had no part in any choice."),
        b=("Its test score, as it never trained there",
           "You chose among the twelve by their test scores. That is tuning, done by hand.",
           "tuning on test"),
        c=("The mean of all the twelve test scores",
           "That describes twelve models, eleven of which you will not use.",
           "average of tries reported"),
        d=("Its test score, with an interval around it",
           "An interval shows the noise around a number. It does not know that the number was "
           "picked for being high.", "an interval taken to cure bias"),
    ),
)  # fmt: skip
