"""Lesson 04: one number from two, and the position that it takes."""

import course_lib as cl
from course_lib.practice import Choice, Function, Mistake, Number, Open, quiz, share

from .shared import CELLS, described


def _f1_by_way_of_shares(tp: int, fp: int, fn: int) -> float:
    precision, recall = share(tp, tp + fp), share(tp, tp + fn)
    return share(2 * precision * recall, precision + recall)


EXERCISES = (
    Number(
        name="smoke_f1",
        right=0.45,
        why="The plain mean is 0.6. F1 stays nearer the weaker of the two, so a high precision "
        "cannot hide seven fires missed in ten.",
        mistakes=(
            Mistake("plain mean for harmonic", 0.6,
                    "{got} is halfway between 0.9 and 0.3: the plain mean. F1 is the harmonic "
                    "mean, which is pulled towards the smaller number."),
            Mistake("the 2 left out", 0.225,
                    "{got} is below both 0.9 and 0.3, and no mean can be. You have PR / (P + R), "
                    "which is half of F1."),
            Mistake("geometric mean for harmonic", 0.27**0.5,
                    "{got} is the square root of P times R, the geometric mean. The harmonic mean "
                    "is stricter still."),
            Mistake("precision or missing brackets", 0.9,
                    "{got} is the precision itself. It is also what `2 * p * r / p + r` gives, as "
                    "Python divides before it adds. The sum underneath needs brackets."),
        ),
        otherwise="F1 lies between the two, and nearer to the smaller.",
        hints=(
            "It is a mean, but the kind that you use for speeds.",
            "F1 is 2PR / (P + R).",
            "The top is 2 * 0.9 * 0.3, and the bottom is 0.9 + 0.3, in brackets.",
        ),
    ),
    Number(
        name="smoke_f2",
        right=90 / 260,
        why="F2 leans towards recall, and recall is this camera's weak side, so it falls from "
        "0.45 to 0.346.",
        mistakes=(
            Mistake("beta for beta squared", 54 / 140,
                    "{got} is what the formula gives with 2 where beta squared belongs. For beta "
                    "2, that number is 4."),
            Mistake("beta on the wrong side", 90 / 140,
                    "{got} is higher than F1, so you have leaned towards precision, the camera's "
                    "strong side. That is F0.5. The weight of 4 belongs on the misses."),
            Mistake("recall for F-beta", 0.3,
                    "{got} is the recall itself. F2 leans towards recall, but precision still "
                    "counts."),
            Mistake("F1 for F-beta", 0.45, "{got} is F1 again. Beta has not come into it yet."),
        ),
        otherwise="F2 leans towards recall, so it must lie between 0.3 and the F1 of 0.45.",
        hints=(
            "Should F2 be nearer to the precision, or to the recall?",
            "With b for beta, F-beta is (1 + b²)PR / (b²P + R).",
            "Here b² is 4, so the top is 5 * 0.9 * 0.3.",
        ),
    ),
    Function(
        name="my_f1",
        right=lambda tp, fp, fn: share(2 * tp, 2 * tp + fp + fn),
        inputs=[cells[:3] for cells in CELLS[1:]],
        why="It never asks for `tn`. And `fp` and `fn` stand alike in the formula, but one more "
        "miss also takes away a TP, so it lowers F1 more than one more false alarm does.",
        mistakes=(
            Mistake("plain mean for harmonic",
                    lambda tp, fp, fn: (share(tp, tp + fp) + share(tp, tp + fn)) / 2,
                    "You returned {got}, the plain mean of precision and recall. F1 is the "
                    "harmonic mean."),
            Mistake("the 2 left out", lambda tp, fp, fn: share(tp, tp + fp + fn),
                    "{got} is TP / (TP + FP + FN). In F1 each catch counts twice, once for "
                    "precision and once for recall, both on top and underneath."),
            Mistake("the 2 on top only", lambda tp, fp, fn: share(2 * tp, tp + fp + fn),
                    "You returned {got}. The catches are doubled on top but not underneath, so a "
                    "perfect model would score 2."),
            Mistake("F1 undefined too soon", _f1_by_way_of_shares,
                    "This is right until nothing is caught. With TP 0, FP {fp} and FN {fn}, going "
                    "by way of precision and recall meets 0/0. But there were mistakes and no "
                    "catches, so F1 is plainly 0. Work straight from the counts."),
        ),
        otherwise="F1 sets twice the catches against the mistakes of both kinds.",
        hints=(
            "There is a form of F1 that needs neither precision nor recall.",
            "It is 2TP / (2TP + FP + FN).",
            'Work out the bottom first, and return `float("nan")` if it is 0.',
        ),
    ),
    Function(
        name="mended_fbeta",
        right=lambda precision, recall, beta: (
            (1 + beta**2) * precision * recall / (beta**2 * precision + recall)
        ),
        inputs=[(p, r, beta) for beta in (1, 2, 3, 0.5, 1.25, 12)
                for p, r in [(0.9, 0.3), (0.2, 0.8), (0.5, 0.5), (1.0, 0.1), (0.125, 1.0),
                             (0.375, 0.145)]],
        why="Both bugs vanish at beta 1, which is the only value that your colleague tried.",
        mistakes=(
            Mistake("both bugs left in", lambda p, r, b: (1 + b) * p * r / (p + b * r),
                    "This still behaves just like your colleague's version. Set it beside the "
                    "formula in the lesson, one symbol at a time."),
            Mistake("beta for beta squared", lambda p, r, b: (1 + b) * p * r / (b * p + r),
                    "The weight is in the right place now, but it is the wrong size: {got} where "
                    "the answer is {right}. Beta is squared in both places."),
            Mistake("beta on the wrong side", lambda p, r, b: (1 + b * b) * p * r / (p + b * b * r),
                    "Beta is squared now, but it leans the wrong way: a beta above 1 should pull "
                    "the score towards recall. Underneath, the weight multiplies precision, odd "
                    "as that looks."),
            Mistake("beta squared once", lambda p, r, b: (1 + b * b) * p * r / (b * p + r),
                    "Beta is squared on top, but not underneath. It needs to be in both."),
        ),
        otherwise="As beta grows, the score should slide towards recall.",
        hints=(
            "Try precision 0.9 and recall 0.3 with a huge beta. The score should be close to 0.3.",
            "One bug is which number gets the weight. The other is how big the weight is.",
            "The weight is `beta**2`, and underneath it multiplies `precision`.",
        ),
    ),
    Choice(
        name="best_camera",
        right="kite",
        why="Kite has F2 0.667, against Owl's 0.6. Report it with its precision and recall, so "
        "that the crews know that six alarms in ten will be false.",
        mistakes=(
            Mistake("beta on the wrong side", "hawk",
                    "Hawk wins on F0.5, which leans towards precision. It misses seven fires in "
                    "ten, and the service fears misses most."),
            Mistake("F1 for F-beta", "owl",
                    "Owl has the best F1, but the bottom of F1 counts each miss once. Which beta "
                    "counts it four times?"),
            Mistake("beta set to the weight", "magpie",
                    "Magpie wins on recall alone, or with beta 4. But beta is squared, so beta 4 "
                    "counts each miss 16 times, not four."),
        ),
        hints=(
            "First turn 'counts each miss four times' into a beta.",
            "A miss is counted beta squared times, so you want F2.",
            "Call your `mended_fbeta` on each row, with beta 2.",
        ),
    ),
    Open(
        name="same_f1",
        right={"tp": 25, "fp": 0, "fn": 25},
        measure=lambda cells: described(cl.Confusion(**cells, tn=0)),
        why="F1 is 0.667 for both, yet one misses 10 fires and yours misses {fn}. That is why F1 "
        "goes beside precision and recall, never in place of them.",
        mistakes=(
            Mistake("the truth changed", {"tp": 40, "fp": 10, "fn": 30},
                    "Your season has {positives} fires (TP + FN), and it should have 50. Each "
                    "extra miss is one catch fewer.", when=lambda m: m.positives != 50),
            Mistake("no extra misses", {"tp": 40, "fp": 30, "fn": 10},
                    "Yours misses {fn} fires, and the task is to miss 20 or more.",
                    when=lambda m: m.fn < 20),
            Mistake("F1 not matched", {"tp": 30, "fp": 20, "fn": 20},
                    "Your F1 is {f1}, and the target is 0.667. That happens just when the catches "
                    "equal the mistakes, TP = FP + FN. Yours are {tp}, against {fp} + {fn}.",
                    when=lambda m: m.tp != m.fp + m.fn),
        ),
        hints=(
            "Choose the misses first. That fixes TP, and leaves only FP to choose.",
            "2TP / (2TP + FP + FN) is 2/3 when FP + FN equals TP.",
            "With FN 20, TP is 30. How many false alarms bring the mistakes up to 30?",
        ),
    ),
    quiz(
        "quiz_more_negatives", right="b",
        a=("It goes up, towards 1",
           "Accuracy would move towards 1, but F1 has no TN in it.", "F1 thought to use TN"),
        b=("It stays as it was",
           "F1 is made of TP, FP and FN. Quiet days that are correctly ignored never enter it."),
        c=("It goes down, towards 0",
           "F1 would fall if some of the new pictures raised false alarms, but none did.",
           "F1 thought to use TN"),
        d=("It depends on the recall",
           "Precision and recall are both untouched by true negatives, so it does not matter which "
           "is the larger.", "F1 thought to use TN"),
    ),
    quiz(
        "quiz_beta_half", right="c",
        a=("When you want recall to count for more",
           "That calls for recall, and so for a beta above 1.", "beta on the wrong side"),
        b=("When precision and recall should count alike",
           "F1 already does that: precision and recall can change places in it.", "F1 for F-beta"),
        c=("When you want precision to count for more",
           "A beta below 1 leans towards precision. So it suits a job where false alarms worry you "
           "more than F1 allows for. It does not set a price on them."),
        d=("When half of all the cases are positive",
           "Beta says how you weigh precision against recall. It is not the share of cases that "
           "are positive.", "beta taken from prevalence"),
    ),
    quiz(
        "quiz_f1_floor", right="a",
        a=("Precision and recall are each 2/3 or more",
           "Even with the other at a perfect 1, 2x / (1 + x) reaches 0.8 only at x = 2/3. A high "
           "F1 rules out a very low precision or recall, which a plain mean does not."),
        b=("Precision and recall are each 0.8 or more",
           "They might be, but precision 1 with recall 0.667 has the same F1.",
           "F1 read as both numbers"),
        c=("Four decisions in five were the right ones",
           "Accuracy depends on TN, about which F1 says nothing.", "F1 read as accuracy"),
        d=("Precision and recall have a plain mean of 0.8",
           "Their plain mean is 0.8 only if they are equal. Otherwise it is higher.",
           "plain mean for harmonic"),
    ),
)  # fmt: skip
