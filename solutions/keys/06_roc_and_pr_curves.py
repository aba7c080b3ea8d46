"""Lesson 06: every threshold at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.practice import Function, Mistake, Number, Numbers, Open, quiz, whole_number

from .shared import any_scores, ties_split


def _auc(actual: NDArray, scores: NDArray, tie: float = 0.5) -> float:
    gaps = scores[actual][:, None] - scores[~actual]
    return (gaps > 0).mean() + tie * (gaps == 0).mean()


def _first_only(actual: NDArray) -> NDArray:
    return ~actual | (actual.cumsum() == 1)


def _precisions(actual: NDArray, scores: NDArray, thresholds: NDArray) -> NDArray:
    return np.array([actual[scores >= t].mean() for t in thresholds])


def _trapezoids(actual: NDArray, scores: NDArray) -> float:
    levels = np.unique(scores)[::-1]
    recalls = [(scores[actual] >= t).mean() for t in levels]
    return float(np.trapezoid([1, *_precisions(actual, scores, levels)], [0, *recalls]))


def _ap(actual: NDArray, scores: NDArray) -> float:
    return _precisions(actual, scores, scores[actual]).mean()


def _archive(sizes: dict[str, int]) -> dict[str, Any]:
    forged = whole_number(sizes["forgeries"], "forgeries", low=1)
    above = whole_number(sizes["genuine_above"], "genuine_above")
    below = whole_number(sizes["genuine_below"], "genuine_below")
    if above + below == 0:
        raise ValueError("AUC needs both classes, so include at least one genuine painting.")
    return {**sizes, "auc": below / (above + below), "ap": forged / (forged + above)}


EXERCISES = (
    Numbers(
        name="forgery_roc_point",
        right={"fpr": 2 / 5, "tpr": 2 / 3},
        why="The two paintings that score 7 come in together, so the curve reaches this point by "
        "a diagonal step.",
        mistakes=(
            Mistake("ROC axes swapped", {"fpr": 2 / 3, "tpr": 2 / 5},
                    "These have changed places. TPR is recall, a share of the 3 forgeries. FPR is "
                    "a share of the 5 genuine paintings."),
            Mistake("> for >=", {"fpr": 1 / 5, "tpr": 1 / 3},
                    "You flagged only A and B. C and D score exactly 7, so they are flagged too.",
                    lesson=1),
            Mistake("a tie split", {"fpr": 1 / 5, "tpr": 2 / 3},
                    "You flagged C but not D. They have the same score, so no threshold can take "
                    "one and leave the other."),
            Mistake("FP over all cases", {"fpr": 2 / 8, "tpr": ...},
                    "{fpr} is 2 out of all 8 paintings. Each rate has its own total: the genuine "
                    "paintings for FPR, and the forgeries for TPR."),
            Mistake("FP over the flags", {"fpr": 2 / 4, "tpr": ...},
                    "An FPR of {fpr} is the 2 false alarms out of the 4 flags. Both axes of a ROC "
                    "curve divide by the truth: here, by the genuine paintings."),
        ),
        otherwise="At 7 you flag A to D. What share of the genuine paintings is that, and what "
        "share of the forgeries?",
        hints=(
            "Which paintings are flagged at 7?",
            "FPR is FP over the genuine paintings. TPR is TP over the forgeries.",
            "Two of each are flagged, out of 5 genuine and 3 forged.",
        ),
    ),
    Number(
        name="forgery_auc",
        right=11.5 / 15,
        tolerance=0.001,
        why="11.5 of the 15 pairs. Pick a forgery and a genuine painting at random, and that is "
        "the chance that the forgery scores higher, with a coin to settle a tie.",
        mistakes=(
            Mistake("ties counted as losses", 11 / 15,
                    "{got} is 11 pairs of 15, so you gave nothing for C against D. A tie counts "
                    "half."),
            Mistake("ties counted as wins", 12 / 15,
                    "{got} is 12 pairs of 15, so you gave C a full win over D. A tie counts half."),
            Mistake("the wrong positive class", 3.5 / 15,
                    "{got} is the share of pairs in the wrong order. A pair is in order when the "
                    "forgery scores higher."),
            Mistake("all pairs counted", 11.5 / 28,
                    "{got} divides by all 28 pairs of paintings. Only pairs of one forgery and "
                    "one genuine painting count."),
            Mistake("a count for a share", 11.5,
                    "{got} pairs are in order. Now divide by the number of pairs."),
        ),
        otherwise="There are 3 times 5 pairs. Take each forgery in turn, and count the genuine "
        "paintings that it outscores.",
        hints=(
            "Pair each forgery with each genuine painting. How many pairs is that?",
            "A outscores all five genuine paintings. Now do C and E.",
            "C beats three and ties with one. E beats three. Add up, and divide by 15.",
        ),
    ),
    Number(
        name="forgery_ap",
        right=0.7,
        tolerance=0.001,
        why="The three forgeries are caught at precisions of 1, 2/4 and 3/5. Putting these eight "
        "in a random order would average 0.53. Guessing comes down to the prevalence, here 3/8, "
        "only when there are many cases.",
        mistakes=(
            Mistake("trapezoids for AP", 1 / 3 + 0.5 / 3 + 0.55 / 3,
                    "{got} is the area with the points joined by straight lines. AP uses steps: "
                    "each forgery counts at the precision where it is caught."),
            Mistake("a tie split", (1 + 2 / 3 + 3 / 5) / 3,
                    "{got} catches C at a precision of 2/3. But D has the same score and comes in "
                    "with it, which makes four flags."),
            Mistake("mean over all thresholds", (1 + 0.5 + 0.5 + 0.6 + 0.5 + 3 / 7 + 3 / 8) / 7,
                    "{got} averages precision over every threshold. AP takes it only where a "
                    "forgery is caught: three numbers."),
            Mistake("sum for mean", 2.1,
                    "{got} is the three precisions added up, and they are the right three. Now "
                    "take their mean."),
            Mistake("prevalence for AP", 3 / 8,
                    "{got} is the precision with everything flagged, which is the AP of a model "
                    "that gives every painting the same score. This model ranks the paintings, and "
                    "AP gives it credit for that."),
            Mistake("AUC for AP", 11.5 / 15, "{got} is the ROC AUC again. AP averages precisions."),
        ),
        otherwise="Set the threshold at each forgery's score in turn, note the precision, and "
        "average the three.",
        hints=(
            "You need one precision for each forgery.",
            "Use the thresholds 9, 7 and 5. At 7, both C and D are flagged.",
            "At 9 it is 1 of 1, and at 7 it is 2 of 4. Find the third, and take the mean.",
        ),
    ),
    Function(
        name="my_auc",
        right=lambda actual, scores: _auc(actual, scores),
        inputs=any_scores(),
        why="It only ever asks which of two scores is higher, so AUC is about order alone.",
        mistakes=(
            Mistake("ties counted as losses", lambda actual, scores: _auc(actual, scores, 0),
                    "Below, a positive and a negative have the same score, and you give that pair "
                    "nothing. A tie counts half, or a model that scores everything alike would "
                    "get 0 and not 0.5."),
            Mistake("ties counted as wins", lambda actual, scores: _auc(actual, scores, 1),
                    "Below, a positive and a negative have the same score, and you call that a "
                    "win. A tie counts half, or a model that scores everything alike would be "
                    "perfect."),
            ties_split(_auc, "A positive and a negative with the same score count half."),
            Mistake("the wrong positive class", lambda actual, scores: _auc(~actual, scores),
                    "You returned {got}, which is one minus the AUC. A pair is in order when the "
                    "positive has the higher score."),
            Mistake("cases for pairs",
                    lambda a, s: _auc(a, s) * a.sum() * (~a).sum() / len(a),
                    "You count the pairs correctly, and then divide by the number of cases. The "
                    "number of pairs is the positives times the negatives."),
            Mistake("return inside the loop",
                    lambda a, s: _auc(a[_first_only(a)], s[_first_only(a)]) / a.sum(),
                    "Only the first positive is being counted. Is your `return` indented inside "
                    "the outer loop?"),
            Mistake("a count for a share",
                    lambda actual, s: _auc(actual, s) * actual.sum() * (~actual).sum(),
                    "{got} is the number of pairs in order. Divide by the number of pairs."),
        ),
        otherwise="Each pair of a positive and a negative earns 1, a half or 0. Take the mean.",
        hints=(
            "Split the scores in two: `scores[actual]` and `scores[~actual]`.",
            "Two loops, one inside the other, visit every pair.",
            "Add 1 when the positive is higher and 0.5 for a tie. Divide by the number of pairs.",
        ),
    ),
    Function(
        name="mended_ap",
        right=_ap,
        inputs=[([True, False, False, False], [4, 4, 4, 4]), *any_scores()],
        why="A model that scores everything alike now gets the prevalence, which is the only "
        "precision that it can give.",
        mistakes=(
            Mistake("trapezoids for AP", _trapezoids,
                    "You returned {got}, the area under straight lines between the points. No "
                    "threshold gives the precision along those lines. Use steps."),
            Mistake("mean over all thresholds",
                    lambda actual, s: _precisions(actual, s, np.unique(s)).mean(),
                    "{got} averages precision over every threshold. AP takes one precision for "
                    "each real case, at that case's own score."),
            Mistake("mean over all cases", lambda actual, s: _precisions(actual, s, s).mean(),
                    "{got} takes a precision at every case's score. Take one only at the scores "
                    "of the real cases."),
            ties_split(_ap, "They are flagged together, and share one precision."),
        ),
        otherwise="Use each real case's score as a threshold, and average the precisions. Tied "
        "cases are flagged together.",
        hints=(
            "Do in code what you did by hand for the three forgeries.",
            "Loop over `scores[actual]`, using each as the threshold.",
            "The precision at `t` is `actual[scores >= t].mean()`. Return the mean of those.",
        ),
    ),
    Open(
        name="fine_auc_poor_ap",
        right={"forgeries": 5, "genuine_above": 95, "genuine_below": 9_900},
        measure=_archive,
        why="AUC {auc} and AP {ap}, from one ranking. ROC sets your {genuine_above} false alarms "
        "against all the genuine paintings. PR sets them against the {forgeries} forged.",
        mistakes=(
            Mistake("AUC too low", {"forgeries": 5, "genuine_above": 95, "genuine_below": 100},
                    "Your AUC is {auc}, and it has to reach 0.99 with no rounding. Each forgery "
                    "beats {genuine_below} genuine paintings and loses to {genuine_above}. Which "
                    "number could you raise without touching "
                    "precision?", when=lambda m: m.auc < 0.99),
            Mistake("AP too high", {"forgeries": 5, "genuine_above": 5, "genuine_below": 9_900},
                    "AUC {auc} is high enough, but your AP is {ap}: catching {forgeries} forged "
                    "brings in {genuine_above} genuine. Make forgeries rarer among the flags.",
                    when=lambda m: m.ap > 0.1),
        ),
        hints=(
            "AUC and AP each ignore one of your three numbers.",
            "AP is forgeries / (forgeries + genuine_above). AUC is the share of genuine below.",
            "Take 1 forgery and 9 genuine above it. How many below make those 9 just 1% of all?",
        ),
    ),
    quiz(
        "quiz_auc_from_predict", right="b",
        a=("The model's AUC, just as its scores would give it",
           "It runs without complaint, which is the danger. The 0s and 1s have lost the order "
           "within each group.", "AUC from hard predictions"),
        b=("The area of a curve made from one threshold",
           "`predict` has already applied a threshold, so the curve has one corner. Pass scores, "
           "from `predict_proba(X)[:, 1]` or `decision_function(X)`."),
        c=("An error, since the predictions are not scores",
           "0 and 1 are perfectly good numbers, so scikit-learn takes them as scores and says "
           "nothing.", "an error expected"),
        d=("The model's accuracy, under a different name",
           "It is the mean of recall and specificity at that threshold, which need not be anywhere "
           "near the accuracy.", "AUC read as accuracy"),
    ),
    quiz(
        "quiz_low_auc", right="a",
        a=("Its scores run in the wrong direction",
           "Guessing gets about 0.5. To be wrong in 92 pairs of 100, the scores must know a great "
           "deal. Look for the wrong column, or the wrong positive class."),
        b=("Its scores have nothing to do with forgery",
           "Scores that know nothing put about half of the pairs in order, which is an AUC near "
           "0.5.", "low AUC read as no signal"),
        c=("That is the chance level for so rare a class",
           "With many cases, guessing earns an AP near the prevalence. Its ROC AUC averages 0.5, "
           "however rare the class.",
           "ROC chance taken as prevalence"),
        d=("Its threshold has been set far too high",
           "AUC covers every threshold at once, so moving one changes nothing.",
           "AUC thought to have a threshold"),
    ),
    quiz(
        "quiz_higher_auc", right="d",
        a=("The new, as it is better at every threshold",
           "Curves can cross. Its extra area may all lie at false positive rates that you will "
           "never use.", "higher AUC thought to win everywhere"),
        b=("The old, as a lower AUC means fewer flags",
           "AUC says nothing of how many cases are flagged. The old model might win if the curves "
           "cross, but nothing here says so.", "lower AUC thought to win"),
        c=("The new, with about 18 against 17",
           "AUC is a share of pairs. It is not the precision at any threshold.",
           "AUC read as precision"),
        d=("These two numbers cannot tell you",
           "AUC averages over all thresholds, and you will work at one. Compare the two models on "
           "their top 20."),
    ),
)  # fmt: skip
