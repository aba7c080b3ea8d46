"""Lesson 01: the four cells, and the shares that are made from them."""

from typing import Any

import course_lib as cl
from course_lib.practice import Function, Mistake, Number, Numbers, Open, quiz, share

from .shared import CELLS, with_thresholds

AXLES = {
    "the cracked axles that were stopped": 3,
    "the false alarms": 2,
    "the misses": 1,
    "the axles that were stopped": 5,
    "the cracked axles": 4,
    "the undamaged axles that passed": 5,
    "the undamaged axles": 7,
    "the right decisions": 8,
    "all the axles": 11,
}


def _rival(cells: dict[str, int]) -> dict[str, Any]:
    c = cl.Confusion(**cells)
    right = c.tp + c.tn
    return {**cells, "cracked": c.positives, "undamaged": c.negatives, "correct": right}


EXERCISES = (
    Numbers(
        name="axle_cells",
        right={"tp": 3, "fp": 2, "fn": 1, "tn": 5},
        why="Five axles were stopped, and three of those were cracked. One cracked axle is still "
        "running.",
        mistakes=(
            Mistake(
                "> for >=",
                {"tp": 2, "fn": 2},
                "You count {tp} catches and {fn} misses, so you let axle G pass. It reads exactly "
                "60, and the rule is 60 or more: a score on the threshold is flagged.",
            ),
            Mistake(
                "FP and FN swapped",
                {"fp": 1, "fn": 2},
                "Your FP and FN have changed places. The second word is what the scanner said: a "
                "false positive is an undamaged axle that it stopped, and there are more than "
                "{fp}.",
            ),
            Mistake(
                "the wrong positive class",
                {"tp": 5, "fp": 1, "fn": 2, "tn": 3},
                "You took the undamaged axles as the positive class: your {tp} true positives are "
                "those that passed. Positive does not mean good. It names what the scanner is "
                "hunting for, and that is a crack.",
            ),
            Mistake(
                "TP and TN swapped",
                {"tp": 5, "tn": 3},
                "Your TP and TN have changed places. Both are right decisions: a true positive is "
                "a cracked axle that was stopped, and a true negative is an undamaged "
                "one that passed.",
            ),
        ),
        otherwise="Your cells add up to {total}, and each of the 11 axles belongs in exactly one. "
        "Draw a line just below 60, then count cracked and undamaged on each side.",
        hints=(
            "Split the axles in two first: 60 or more is stopped, and the rest pass.",
            "Among the stopped, cracked is TP and undamaged is FP. Among the rest, cracked is FN.",
            "G to K are stopped. Three of those five are cracked. Now do A to F.",
        ),
    ),
    Number(
        name="axle_precision",
        right=3 / 5,
        counts=AXLES,
        why="Three of the five stopped axles were cracked, so two stops in five are wasted.",
        mistakes=(
            Mistake(
                "recall for precision",
                3 / 4,
                "{got} is 3 out of the 4 cracked axles, which is recall. The mechanic only ever "
                "sees the axles that were stopped.",
            ),
            Mistake(
                "> for >=",
                2 / 4,
                "{got} is what you get if you leave out axle G: 2 out of 4. It reads exactly 60, "
                "so it is stopped too.",
            ),
        ),
        otherwise="The mechanic asks: of the axles that were stopped, what share were cracked?",
        hints=(
            "Which axles does the mechanic get to see?",
            "The mechanic sees the stopped ones, TP + FP. That total goes underneath.",
            "This is precision, TP / (TP + FP), with your counts from the first exercise.",
        ),
    ),
    Number(
        name="axle_fpr",
        right=2 / 7,
        counts=AXLES,
        why="Two of the seven undamaged axles were stopped. That is the false positive rate.",
        mistakes=(
            Mistake(
                "the wrong total for FPR",
                2 / 5,
                "{got} is 2 out of 5. Five axles were stopped, and five undamaged ones passed, but "
                "neither is the total that you need. The planner starts from all the undamaged "
                "axles, stopped or not.",
            ),
            Mistake(
                "FP over all cases",
                2 / 11,
                "{got} is the 2 false alarms out of all 11 axles. A cracked axle cannot be a "
                "false alarm, so leave those out of the total.",
            ),
            Mistake(
                "miss rate for FPR",
                1 / 4,
                "{got} is the 1 miss out of the 4 cracked axles, which is the miss rate. The "
                "planner asks about the other mistake: stopping an undamaged axle.",
            ),
            Mistake(
                "specificity for FPR",
                5 / 7,
                "{got} is the share of undamaged axles that passed, which is specificity. The "
                "planner asks about the rest of them.",
            ),
        ),
        otherwise="Start from the undamaged axles. What share of those were stopped?",
        hints=(
            "The words after 'of the' tell you what goes underneath.",
            "The undamaged axles are FP + TN.",
            "This is the false positive rate, FP / (FP + TN).",
        ),
    ),
    Function(
        name="my_precision",
        right=lambda tp, fp, fn, tn: share(tp, tp + fp),
        inputs=CELLS,
        why="It never needed `fn`: precision cannot see what was missed.",
        mistakes=(
            Mistake(
                "recall for precision",
                lambda tp, fp, fn, tn: share(tp, tp + fn),
                "With TP {tp}, FP {fp} and FN {fn} you returned {got}, the share of the real cases "
                "that were caught. That is recall. Precision asks about the cases you flagged.",
            ),
            Mistake(
                "accuracy for precision",
                lambda tp, fp, fn, tn: share(tp + tn, tp + fp + fn + tn),
                "You returned {got}, the share of all decisions that were right. That is "
                "accuracy. Precision looks only at the flags, so the {tn} TN play no part.",
            ),
            Mistake(
                "the wrong positive class",
                lambda tp, fp, fn, tn: share(tn, tn + fn),
                "You returned {got}, the share of the unflagged cases that were really negative. "
                "That is the precision of the other class. Use the flagged cases.",
            ),
            Mistake(
                "missing brackets",
                lambda tp, fp, fn, tn: share(tp, tp) + fp,
                "You returned {got}. Python divides before it adds, so `tp / tp + fp` is 1 plus "
                "`fp`. Put brackets around the total.",
            ),
        ),
        otherwise="Of the cases flagged, what share were real?",
        hints=(
            "Two of the four cells hold flagged cases. Which two?",
            "Add those two first. If the total is 0, there is nothing to take a share of.",
            'Return `float("nan")` if `tp + fp == 0`. Otherwise divide `tp` by that total.',
        ),
    ),
    Function(
        name="mended_recall",
        right=lambda actual, scores, threshold: (scores[actual] >= threshold).mean(),
        inputs=with_thresholds(),
        why="Both bugs are gone: a score on the threshold is flagged, and the total is the real "
        "cases.",
        mistakes=(
            Mistake(
                "both bugs left in",
                lambda actual, scores, t: share((scores[actual] > t).sum(), (scores > t).sum()),
                "This still behaves just like your colleague's version. Ask two things of it: "
                "which cases does it flag, and which total does it divide by?",
            ),
            Mistake(
                "> for >=",
                lambda actual, scores, t: (scores[actual] > t).mean(),
                "The total is right, so one bug is left. Below, a real case scores exactly "
                "{threshold} and your function lets it through. A score on the threshold counts.",
            ),
            Mistake(
                "precision for recall",
                lambda actual, scores, t: share((scores[actual] >= t).sum(), (scores >= t).sum()),
                "The flags are right, so one bug is left. You returned {got}, the share of the "
                "flags that were real. That is precision. Recall divides by the real cases.",
            ),
        ),
        otherwise="Of the real cases, what share score {threshold} or more?",
        hints=(
            "One bug is in the first line of the body, and one is in the last.",
            "What happens to a score of exactly 60? And what is recall a share of?",
            "Flag with `>=`, and divide by `actual.sum()`.",
        ),
    ),
    Open(
        name="reckless_scanner",
        right={"tp": 1, "fp": 0, "fn": 3, "tn": 7},
        measure=_rival,
        why="It gets {correct} of 11 right, and leaves {fn} of the 4 cracked axles on the track. "
        "Accuracy counts mistakes without asking which kind they are.",
        mistakes=(
            Mistake(
                "the truth changed",
                {"tp": 1, "fp": 1, "fn": 2, "tn": 7},
                "Your cells describe {cracked} cracked axles (TP + FN) and {undamaged} undamaged "
                "ones (FP + TN). A scanner cannot change the axles: there are 4 and 7.",
                when=lambda m: (m.cracked, m.undamaged) != (4, 7),
            ),
            Mistake(
                "accuracy not matched",
                {"tp": 1, "fp": 2, "fn": 3, "tn": 5},
                "Yours gets {correct} of 11 right (TP + TN), and ours gets 8. To keep up, each "
                "extra miss has to be paid for with one false alarm fewer.",
                when=lambda m: m.correct < 8,
            ),
            Mistake(
                "no extra misses",
                {"tp": 3, "fp": 2, "fn": 1, "tn": 5},
                "Yours is accurate enough, but with FN {fn} it is no more dangerous than ours. "
                "Turn a catch into a miss, and see what must change to make up for it.",
                when=lambda m: m.fn <= 1,
            ),
        ),
        hints=(
            "Accuracy counts the mistakes. Ours makes three.",
            "Keep three mistakes, but change what kind they are.",
            "Try FP 1 and FN 2. Then TP + FN must be 4, and FP + TN must be 7.",
        ),
    ),
    quiz(
        "quiz_positive", right="c",
        a=("A fresh loaf that goes to the shop",
           "That is a true negative. Positive does not mean good: it names whatever the camera is "
           "there to find, and this one looks for mould.", "positive read as good"),
        b=("A mouldy loaf that goes to the shop",
           "That is a false negative. The camera said no, and was wrong.", "FP and FN swapped"),
        c=("A fresh loaf that is thrown out",
           "The camera said mould (positive), and it was wrong (false)."),
        d=("A mouldy loaf that is thrown out",
           "The camera said mould and was right, so that is a true positive.", "TP for FP"),
    ),
    quiz(
        "quiz_top_left", right="b",
        a=("The true positives",
           "Many books put TP there, but scikit-learn sorts the labels, so 0 comes first on both "
           "axes. Read the axes before the numbers.", "TP assumed top left"),
        b=("The true negatives",
           "Rows are the truth and columns the prediction, each in the order 0, 1. So the top "
           "left is really 0 and called 0, and TP is the 7 at the bottom right."),
        c=("The false positives",
           "False alarms are really 0 and called 1: first row, second column. That is the 4.",
           "matrix axes misread"),
        d=("The false negatives",
           "Misses are really 1 and called 0: second row, first column. That is the 9.",
           "matrix axes misread"),
    ),
    quiz(
        "quiz_flip", right="d",
        a=("Precision",
           "Precision would now be about the axles that passed: 5 of those 6 were undamaged. It "
           "was 3 of 5.", "positive class thought not to matter"),
        b=("Recall",
           "Recall would now be the share of undamaged axles that passed, 5 of 7, which we used to "
           "call specificity.", "positive class thought not to matter"),
        c=("The F1 score",
           "F1 is built on TP and ignores TN, and those two have just changed places.",
           "positive class thought not to matter"),
        d=("Accuracy",
           "TP and TN change places, and accuracy adds them together. The other three depend on "
           "which class you call positive, so always say which."),
    ),
)  # fmt: skip
