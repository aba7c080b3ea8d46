"""Lesson 08: a filter after a finder, and what cannot be known without a truth set."""

import math

import numpy as np

from course_lib.practice import Function, Mistake, Number, Numbers, quiz, share

from .shared import with_thresholds

NAMES = {
    "the names blacked out": 180,
    "the false alarms": 60,
    "the names left showing": 70,
    "the phrases blacked out": 240,
    "the names that became candidates": 220,
    "the real names": 250,
    "all the candidates": 900,
}


def _with_unscored(
    count: int, actual: list[bool], scores: list[float], threshold: float
) -> tuple[list[bool], list[float], float]:
    """With this many real cases that never became candidates, among the others."""
    at = len(actual) // 2
    return (
        [*actual[:at], *[True] * count, *actual[at:]],
        [*map(float, scores[:at]), *[math.nan] * count, *map(float, scores[at:])],
        threshold,
    )


EXERCISES = (
    Numbers(
        name="redaction_cells",
        right={"tp": 180, "fp": 60, "fn": 70, "tn": 620},
        why="The cells add up to 930, not 900: the 30 names that never became candidates are "
        "misses too.",
        mistakes=(
            Mistake("never-found cases left out", {"fn": 40},
                    "{fn} is the names that the filter rejected. Another 30 never reached it, and "
                    "a reader can see those just as well."),
            Mistake("rejected cases left out", {"fn": 30},
                    "{fn} is the names that the finder never suggested. The filter then lost some "
                    "more."),
            Mistake("all unflagged counted as TN", {"tn": 660, "fn": ...},
                    "{tn} is every candidate that the filter rejected, but 40 were names."),
            Mistake("cells forced to sum to the candidates", {"tn": 590},
                    "{tn} makes the cells add up to 900. But 30 of your misses were never among "
                    "the 900. Count TN directly: "
                    "the rejected candidates that are not names."),
        ),
        otherwise="TP + FN must be all 250 real names, and FP + TN the candidates that are not "
        "names.",
        hints=(
            "A name can be lost in two places.",
            "FN is every real name that was not blacked out, wherever it was lost.",
            "There are 900 - 220 candidates that are not names, and 240 - 180 of them were kept.",
        ),
    ),
    Number(
        name="redaction_recall",
        right=180 / 250,
        counts=NAMES,
        why="The filter alone could claim 0.818. The witness whose name is printed does not care "
        "which step lost it.",
        mistakes=(
            Mistake("never-found cases left out", 180 / 220,
                    "{got} is 180 of the 220 names that became candidates: the recall of the "
                    "filter alone. The file holds 250."),
            Mistake("precision for recall", 180 / 240,
                    "{got} is 180 of the 240 phrases blacked out, which is precision.", lesson=2),
            Mistake("flags for catches", 240 / 250,
                    "{got} sets the 240 phrases blacked out against the 250 names. But 60 of "
                    "those phrases are not names."),
        ),
        otherwise="Of all the names in the file, what share were blacked out?",
        hints=(
            "Take the point of view of the people who are named.",
            "The total is the truth set, not the candidates.",
            "Divide TP by all 250.",
        ),
    ),
    Number(
        name="redaction_ceiling",
        right=220 / 250,
        counts=NAMES,
        why="A filter can only keep what it is given. To get past 0.88, improve the finder.",
        mistakes=(
            Mistake("never-found cases left out", 1,
                    "With the filter wide open, all 900 candidates are blacked out. Are all 250 "
                    "names among them?"),
            Mistake("precision for recall", 220 / 900,
                    "{got} is the precision with the filter wide open: 220 names in 900 phrases.",
                    lesson=2),
            Mistake("the present recall for its ceiling", 180 / 250,
                    "{got} is the recall now. Loosen the filter, and it gives back the names that "
                    "it rejected."),
        ),
        otherwise="Suppose that the filter keeps every candidate. How many names is that?",
        hints=(
            "Recall is highest when the filter keeps everything.",
            "Even then, it keeps only candidates.",
            "220 of the names are candidates.",
        ),
    ),
    Function(
        name="truth_set_recall",
        right=lambda kept, truth: share(np.isin(truth, kept).sum(), len(truth)),
        inputs=[([4, 7, 9], [4, 5]), ([3, 8, 12, 20], [8, 3, 15]), ([1, 2, 6, 7], [3, 4, 5]),
                ([10, 30, 20], [20, 10, 30, 40, 50]), ([2, 4, 6, 8, 10, 12], [12, 2]),
                ([], [5, 6, 7, 8, 9, 11]), ([1, 2, 3, 4, 5, 6], []), ([5, 0, 9], [0, 3, 5, 8]),
                ([], []), ([*range(9_000, 0, -60)], [*range(0, 12_000, 90)])],
        why="Starting from the truth set means that a case which never became a candidate is "
        "still counted.",
        mistakes=(
            Mistake("precision for recall",
                    lambda kept, truth: share(np.isin(kept, truth).sum(), len(kept)),
                    "{got} is the share of `kept` that is real, which is precision. Recall starts "
                    "from `truth`.", lesson=2),
            Mistake("flags for catches", lambda kept, truth: share(len(kept), len(truth)),
                    "{got} compares the lengths of the two lists, and never asks whether they "
                    "hold the same places. Keeping more is not the same as catching more."),
            Mistake("both lists as the total",
                    lambda k, truth: share(np.isin(k, truth).sum(), len(np.union1d(k, truth))),
                    "{got} divides by everything in either list, so false alarms count against "
                    "you. Recall divides by the truth alone."),
        ),
        otherwise="Of the places in `truth`, what share are also in `kept`?",
        hints=(
            "Go through `truth`, not through `kept`.",
            "`set(kept) & set(truth)` holds the catches.",
            'Divide its length by `len(truth)`, or return `float("nan")` if that is 0.',
        ),
    ),
    Function(
        name="pipeline_recall",
        right=lambda actual, scores, threshold: (scores[actual] >= threshold).mean(),
        inputs=[*(_with_unscored(i % 3, *call) for i, call in enumerate(with_thresholds(), 1)),
                _with_unscored(2, [True, False], [4, 1], 0),
                _with_unscored(1, [True, True, False], [4, -6, 1], -2),
                _with_unscored(2, [False, False], [7, 1], 5)],
        why="Dropping the rows with gaps looked like tidying up. Those rows were the finder's "
        "misses.",
        mistakes=(
            Mistake("never-found cases left out",
                    lambda a, s, t: share((s[a] >= t).sum(), (a & ~np.isnan(s)).sum()),
                    "You returned {got}, because a real case with a `nan` score has dropped out "
                    "of your total. It was never found, so it is a miss."),
            Mistake("never-found cases counted as caught",
                    lambda actual, s, t: 1 - (s[actual] < t).mean(),
                    "You returned {got}, so a `nan` score is counting as a catch. Every "
                    "comparison with `nan` is False, `<` included. Count the catches with `>=`."),
            Mistake("> for >=", lambda actual, s, t: (s[actual] > t).mean(),
                    "The unscored cases are handled correctly, but a score of exactly {threshold} "
                    "should be kept.", lesson=1),
        ),
        otherwise="Divide the real cases that were kept by all the real cases, scored or not.",
        hints=(
            "Which rows have no score, and what happened to those names?",
            "`nan >= threshold` is False, which is just what you want.",
            "Delete the two lines that tidy up.",
        ),
    ),
    Numbers(
        name="looser_recall",
        right={"lowest": 180 / 250, "highest": 220 / 250},
        why="The count rose by a quarter, and recall may not have moved at all. Only the truth "
        "set can say where between 0.72 and 0.88 it landed.",
        mistakes=(
            Mistake("more catches than there are names", {"highest": 240 / 250},
                    "{highest} has all 60 extra phrases being names. But the filter had rejected "
                    "only 40 names, so that is the most that it can give back."),
            Mistake("flags for catches", {"highest": 300 / 250},
                    "{highest} is 300 phrases over 250 names, and recall cannot pass 1. Count "
                    "only the phrases that could be names."),
            Mistake("precision for recall", {"lowest": 180 / 300, "highest": ...},
                    "{lowest} is 180 of the 300 kept, the lowest possible precision. Recall still "
                    "divides by 250, and loosening never loses a catch.", lesson=3),
            Mistake("ceiling taken as 1", {"highest": 1},
                    "No setting of the filter reaches 1. You found its ceiling in exercise 3."),
        ),
        otherwise="At worst, none of the 60 extra phrases is a name. At best, how many can be?",
        hints=(
            "The 180 names already blacked out stay blacked out.",
            "The 60 extra phrases all come from the rejected candidates. How many names are there?",
            "The catches are now somewhere from 180 to 180 + 40, out of 250.",
        ),
    ),
    quiz(
        "quiz_more_calls", right="c",
        a=("That its recall is higher than it was before",
           "The extra calls may all be errors. Recall needs to know which are real.",
           "flags for catches"),
        b=("That its precision is lower than it was before",
           "That is likely, but it is a guess. Precision needs the truth as well.",
           "precision without a truth set"),
        c=("That the count depends on the filter's setting",
           "That is parameter sensitivity: how much the output moves when a setting does. It "
           "shares a word with the metric, and nothing else."),
        d=("That it now finds 50% more of the real variants",
           "That assumes that the extra calls are real as often as the earlier ones, and they are "
           "the lowest-scoring of all.", "flags for catches"),
    ),
    quiz(
        "quiz_what_is_tn", right="d",
        a=("All the places in the genome with no variant",
           "Those never reached the filter. Counting them would push specificity to nearly 1, "
           "whatever the filter did.", "TN taken as everything else"),
        b=("The real variants that the filter rejected",
           "Those are real and were lost, so they are false negatives.", "FN for TN"),
        c=("The real variants that were never candidates",
           "Those are real too. They are false negatives that the filter never saw.", "FN for TN"),
        d=("The false candidates that the filter rejected",
           "So TN, and with it specificity and accuracy, depends on how many false candidates the "
           "finder suggests. Precision and recall do not use TN."),
    ),
    quiz(
        "quiz_enriched_set", right="a",
        a=("Lower precision, and about the same recall",
           "The filter passes the same share of errors, but there are far more errors for each "
           "real variant. Lesson 09 does the calculation."),
        b=("About the same precision, and the same recall",
           "Precision belongs to the filter and the mix of cases together. The mix has changed.",
           "precision thought to carry over"),
        c=("Higher precision, and about the same recall",
           "Rarer positives mean fewer catches among the same false alarms, so it goes down.",
           "prevalence effect reversed"),
        d=("About the same precision, and lower recall",
           "Recall looks only at the real variants, so how many errors surround them makes no "
           "difference.", "recall thought to follow prevalence"),
    ),
)  # fmt: skip
