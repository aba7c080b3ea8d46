"""Lesson 07: several classes, and three ways to average them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.practice import Function, Mistake, Number, Numbers, Open, quiz, whole_number

SORTER = np.array([[760, 36, 4], [45, 129, 6], [5, 7, 8]])
TOTALS = {"paper": 800, "plastic": 180, "battery": 20}


def _recalls(matrix: NDArray) -> NDArray:
    return matrix.diagonal() / matrix.sum(1)


def _f1s(matrix: NDArray) -> NDArray:
    return 2 * matrix.diagonal() / (matrix.sum(0) + matrix.sum(1))


def _f1_of_means(matrix: NDArray) -> float:
    precision, recall = _recalls(matrix.T).mean(), _recalls(matrix).mean()
    return 2 * precision * recall / (precision + recall)


def _lost_at_zero(undefined: Callable[[NDArray], NDArray]) -> list[Mistake]:
    """Going by way of precision and recall meets 0/0 in these classes."""
    return [
        Mistake(
            "F1 undefined too soon",
            lambda m: np.where(undefined(m), np.nan, _f1s(m)).mean(),
            "Below, a class has no catches, so going by way of its precision and recall meets 0/0, "
            "which spoils your mean. Its F1 is simply 0, if you work from the counts.",
            lesson=4,
        ),
        Mistake(
            "a class left out of the mean",
            lambda m: _f1s(m)[~undefined(m)].mean(),
            "{got} leaves out a class that has no catches, as `np.nanmean` would, so ignoring a "
            "class raises the score. Its F1 is 0: work from the counts, and keep it in the mean.",
        ),
    ]


def _upgrade(right: dict[str, int]) -> dict[str, Any]:
    for kind, total in TOTALS.items():
        if whole_number(right[kind], kind) > total:
            raise ValueError(f"The belt carries only {total} {kind} items to get right.")
    macro = sum(right[kind] / total for kind, total in TOTALS.items()) / 3
    return {**right, "micro": sum(right.values()) / 1_000, "macro": macro}


EXERCISES = (
    Numbers(
        name="battery_cells",
        right={"tp": 8, "fp": 10, "fn": 12, "tn": 970},
        why="Any one class against the rest is a yes-or-no problem, and everything from lesson 01 "
        "applies to it. Twelve of the 20 batteries go to the crusher.",
        mistakes=(
            Mistake("rows and columns swapped", {"fp": 12, "fn": 10},
                    "FP and FN have changed places. The battery row holds the real batteries, so "
                    "the rest of that row is misses. False alarms are in the column."),
            Mistake("TN from the diagonal only", {"tn": 889},
                    "{tn} is the paper and plastic that were sorted correctly. But paper in the "
                    "plastic bin is still not a battery and not called one, so it is a TN too."),
            Mistake("TP left in the totals", {"fp": 18, "fn": 20, "tn": ...},
                    "{fp} and {fn} are the whole column and the whole row. Each includes the 8 "
                    "that were right."),
        ),
        otherwise="Your cells add up to {total}, and there are 1,000 items. Merge paper and "
        "plastic into one class, 'not a battery', and count again.",
        hints=(
            "Treat paper and plastic as one class.",
            "TP is where the battery row meets the battery column. FN is the rest of the row.",
            "FP is the rest of the column, 4 + 6. TN is everything outside that row and column.",
        ),
    ),
    Number(
        name="sorter_macro_recall",
        right=float(_recalls(SORTER).mean()),
        tolerance=0.0005,
        why="The recalls are 0.95, 0.717 and 0.4. Twenty batteries get as much weight as 800 "
        "pieces of paper.",
        mistakes=(
            Mistake("micro for macro", 0.897,
                    "{got} pools all 1,000 items, so paper gets most of the weight. Macro gives "
                    "each class one vote."),
            Mistake("rows and columns swapped", float(_recalls(SORTER.T).mean()),
                    "{got} divides by the columns, which gives macro precision. Recall divides by "
                    "what each class really holds: its row."),
            Mistake("sum for mean", float(_recalls(SORTER).sum()),
                    "{got} is the three recalls added up. Divide by the number of classes."),
        ),
        otherwise="Find the recall of each row, then take the plain mean of the three.",
        hints=(
            "First find one recall for each class.",
            "Each is the diagonal cell over its row's total.",
            "Take the mean of 760/800, 129/180 and 8/20.",
        ),
    ),
    Number(
        name="sorter_micro_f1",
        right=0.897,
        why="Each wrong item is one class's FP and another's FN. So micro precision, recall and "
        "F1 are all the same number, and it is the accuracy.",
        mistakes=(
            Mistake("macro for micro", float(_f1s(SORTER).mean()),
                    "{got} is the mean of the three classes' F1, which is macro. Micro adds up "
                    "the counts first, and works out one F1."),
            Mistake("each error counted once", 1_794 / 1_897,
                    "{got} counts the 103 wrong items once. Each is a miss for its own class and "
                    "a false alarm for another, so FP and FN are both 103."),
            Mistake("one class for all", 16 / 38,
                    "{got} is the F1 of batteries alone. Micro pools all three classes."),
            Mistake("weighted for micro", float(np.average(_f1s(SORTER), weights=SORTER.sum(1))),
                    "{got} weights each class's F1 by its size. That comes out near micro, but "
                    "micro adds up the counts first, and works out one F1."),
        ),
        otherwise="Add up TP, FP and FN over the three classes, and put the totals into F1.",
        hints=(
            "Micro pools the counts of all the classes.",
            "Total TP is the diagonal. Every other item is one FP and also one FN.",
            "Use 2TP / (2TP + FP + FN), with TP 897, and 103 for both FP and FN.",
        ),
    ),
    Function(
        name="my_macro_f1",
        right=lambda matrix: _f1s(matrix).mean(),
        inputs=[([[8, 1], [3, 1]],), ([[5, 0], [0, 2]],), ([[90, 10], [1, 4]],),
                ([[6, 3, 0], [0, 2, 2], [1, 0, 1]],), ([[9, 1, 0], [2, 5, 0], [2, 1, 0]],),
                (SORTER.tolist(),), ([[50, 9, 0, 1], [0, 4, 6, 0], [0, 0, 3, 4], [2, 0, 0, 1]],),
                ([[7, 2, 1], [3, 0, 1], [0, 2, 4]],), ([[0, 3, 1], [0, 6, 2], [0, 1, 5]],),
                ([[(3 * i + j) % 4 + 5 * i * (i == j) for j in range(12)] for i in range(12)],)],
        why="A class that is never predicted scores 0 and drags the mean down, as it should.",
        mistakes=(
            Mistake("F1 of the macro means", _f1_of_means,
                    "You averaged precision, averaged recall, and took the F1 of those: {got}. "
                    "Some papers do call that macro F1. Ours, like scikit-learn's, finds each "
                    "class's F1 first."),
            Mistake("weighted for macro", lambda m: np.average(_f1s(m), weights=m.sum(1)),
                    "{got} weights each class by its size. Macro gives each class the same "
                    "weight."),
            Mistake("micro for macro", lambda m: m.trace() / m.sum(),
                    "{got} is the diagonal over everything, which is accuracy, or micro F1. Macro "
                    "needs an F1 for each class."),
            *_lost_at_zero(lambda m: m.sum(0) == 0),
            *_lost_at_zero(lambda m: (m.diagonal() == 0) & (m.sum(0) > 0)),
            *_lost_at_zero(lambda m: m.diagonal() == 0),
        ),
        otherwise="Find TP, FP and FN for each class, then its F1, then the plain mean.",
        hints=(
            "Loop over the classes, doing for each what you did for batteries.",
            "For class `i`, TP is `matrix[i, i]`, the row is `matrix[i]`, and the column is "
            "`matrix[:, i]`.",
            "2TP + FP + FN is the row's total plus the column's total.",
        ),
    ),
    Open(
        name="false_upgrade",
        right={"paper": 795, "plastic": 160, "battery": 0},
        measure=_upgrade,
        why="Micro F1 climbs from 0.897 to {micro}, while macro recall drops from 0.689 to "
        "{macro}. The rare class is too small to show in micro, so report the classes one by one.",
        mistakes=(
            Mistake("micro too low", {"paper": 760, "plastic": 129, "battery": 0},
                    "Your micro F1 is {micro}, and it needs to reach 0.95. It counts items, so "
                    "look to the class that has most of them.", when=lambda m: m.micro < 0.95),
            Mistake("macro not lower", {"paper": 795, "plastic": 160, "battery": 8},
                    "Micro F1 {micro} is high enough, but macro recall is {macro}, no worse than "
                    "before. Which class can you neglect at almost no cost?",
                    when=lambda m: m.macro >= _recalls(SORTER).mean()),
        ),
        hints=(
            "One battery is worth 1/1000 in micro. What is it worth in macro?",
            "Do better on the two big classes, and give up on the small one.",
            "Get no batteries right, and at least 950 of the other 980 items.",
        ),
    ),
    Number(
        name="one_battery",
        right=0.25,
        why="A fold can only report 0, 0.25, 0.5, 0.75 or 1. Pooling the five folds gives steps of "
        "0.05. For finer steps than that, you need more batteries.",
        mistakes=(
            Mistake("folds forgotten", 1 / 20,
                    "{got} is one battery in all 20. Each fold holds only its share of them."),
            Mistake("all cases for the class", 1 / 200,
                    "{got} is one item in the fold's 200. Battery recall divides by the fold's "
                    "batteries alone."),
            Mistake("training rows for test rows", 1 / 16,
                    "{got} is one in the 16 batteries that the model trains on. Recall is "
                    "measured on the fold that was held out."),
            Mistake("a count for a share", 4,
                    "A fold does hold 4 batteries. What share of them is one?"),
            Mistake("folds for batteries", 1 / 5,
                    "{got} is one fold in five. Recall is a share of the batteries in that fold. "
                    "How many does it hold?"),
        ),
        otherwise="How many batteries does one fold hold? Recall is a share of those.",
        hints=(
            "Stratified folds divide each class evenly.",
            "Twenty batteries go into five folds.",
            "Recall in a fold is a count out of 4.",
        ),
    ),
    quiz(
        "quiz_micro_macro_gap", right="c",
        a=("It does badly on the largest classes",
           "Then micro, which follows the big classes, would be the low one.",
           "micro and macro swapped"),
        b=("One of the two has been miscalculated",
           "They answer different questions, and with unequal classes they are often far apart.",
           "averages expected to agree"),
        c=("It does badly on some small classes",
           "Micro follows the big classes, and macro gives every class one vote. So a low macro "
           "beside a high micro points at the small ones. Open the per-class table."),
        d=("It does about as well on every class",
           "If every class did equally well, the two averages would be close together.",
           "averages expected to agree"),
    ),
    quiz(
        "quiz_weighted", right="b",
        a=("Battery, because it is the rarest",
           "It sounds as if it should, but the weight is the class's size. Batteries get 2% of the "
           "weight.", "weighted thought to favour rare classes"),
        b=("Paper, because it is the commonest",
           "Each class counts in proportion to its real cases, so paper has 80% of the weight. A "
           "weighted average hides a rare class much as micro does."),
        c=("None, because all have the same weight",
           "That is the macro average.", "weighted for macro"),
        d=("Battery, because its misses cost most",
           "No average knows your prices. For that you need a bill, as in lesson 05.",
           "weighted thought to use costs"),
    ),
    quiz(
        "quiz_stratify", right="a",
        a=("It gives each fold the same number of batteries",
           "Plain folds may get seven batteries or none. Stratifying removes that luck, though "
           "four in each fold is still very few."),
        b=("It gives each fold as many batteries as paper items",
           "Each fold keeps the real mix, 2% batteries. Nothing is balanced.",
           "stratifying taken for rebalancing"),
        c=("It gives you five times as many batteries to test",
           "There are still 20 batteries, and each is tested once.",
           "stratifying taken for more data"),
        d=("It makes the sorter better at finding the batteries",
           "It changes how you measure, not what the sorter can do.",
           "stratifying taken for a better model"),
    ),
)  # fmt: skip
