"""Lesson 03: one dial moves precision and recall together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice import Function, Mistake, Numbers, Open, Selection, quiz, share

from .shared import GRID, NEARLY_TIED, OTHER_SCALES, described, on_a_grid, scored

SIGNAL = np.array([11, 18, 24, 29, 35, 41, 47, 52, 58, 66, 73, 88])
THRESHOLDS = [[3, 5, 8], [7, 4], [6], [5, 9, 2, 5], [4.5, 0, 12, 6.25], [*range(12, 0, -1)]]
# No rounding error can move one of these, times a number of real cases, past a whole number.
TARGETS = [0.75, 0.25, 0.673, 0.907, 0.051]
COIN = np.array([0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1], dtype=bool)


def _dig(threshold: float) -> dict[str, Any]:
    return described(cl.confusion(COIN, threshold <= SIGNAL))


def _dip(pair: dict[str, float]) -> dict[str, Any]:
    before, after = _dig(pair["low"]), _dig(pair["high"])
    return {**pair, "before": before["precision"], "after": after["precision"],
            "holes": after["flagged"]}  # fmt: skip


def _reaching(actual: NDArray, scores: NDArray, target: float) -> list[int]:
    return [t for t in scores if (scores[actual] >= t).mean() >= target]


def _strictest_on_a_grid(actual: NDArray, scores: NDArray, target: float) -> float | None:
    return max((t for t in GRID if (scores[actual] >= t).mean() >= target), default=None)


def _is_a_grid_step_below(call: Any) -> bool:
    """Below 0 a grid finds nothing, and the function may return anything."""
    return call.right < 0 or -1e-9 <= min(call.right, 1) - call.got <= 0.1 + 1e-9


EXERCISES = (
    Numbers(
        name="dig_at_35",
        right={"precision": 5 / 8, "recall": 5 / 6},
        why="Eight holes, five coins, and one coin left in the ground.",
        mistakes=(
            Mistake("> for >=", {"precision": 4 / 7, "recall": 4 / 6},
                    "{precision} is 4 coins from 7 holes, so you left out the signal of exactly "
                    "35. A score on the threshold is flagged.", lesson=1),
            Mistake("recall for precision", {"precision": 5 / 6, "recall": ...},
                    "Your precision of {precision} is 5 of the 6 coins, which is recall. "
                    "Precision is the share of holes that had a coin in them.", lesson=2),
            Mistake("the wrong side of the threshold", {"precision": 1 / 4, "recall": 1 / 6},
                    "{precision} describes the four signals below 35. You dig the strong ones."),
        ),
        otherwise="Count three things: the holes you dig, the coins in them, and all the coins.",
        hints=(
            "Cover the signals below 35 with your hand. What is left is what you dig.",
            "Precision is coins found over holes dug. Recall is coins found over all coins.",
            "You dig eight holes, and the strip holds six coins. How many do you find?",
        ),
    ),
    Open(
        name="dig_threshold",
        right=52,
        measure=_dig,
        why="At {got} you find {tp} coins in {flagged} holes. Anything above 47 and up to 52 digs "
        "the same holes: a threshold matters only when it crosses a score.",
        mistakes=(
            Mistake("recall target missed", 58,
                    "At {got} you dig {flagged} holes and find {tp} of the coins, and the museum "
                    "wants four. Remember that you dig at the threshold and above. Try a lower "
                    "threshold.",
                    when=lambda m: m.tp < 4),
            Mistake("threshold looser than needed", 35,
                    "At {got} you find {tp} coins, which is enough, but {fp} of your {flagged} "
                    "holes are scrap. You can go higher and still find four.",
                    when=lambda m: m.fp > 1),
        ),
        hints=(
            "Start from the strongest signal and work down.",
            "Stop as soon as you have the fourth coin.",
            "The threshold can be that fourth coin's own signal.",
        ),
    ),
    Open(
        name="precision_dip",
        right={"low": 52, "high": 66},
        measure=_dip,
        why="From {low} to {high}, precision falls from {before} to {after}. The stricter setting "
        "gave up coins and kept the strongest piece of scrap.",
        mistakes=(
            Mistake("thresholds out of order", {"low": 66, "high": 52},
                    "`high` has to be above `low`, and you have {high} and {low}.",
                    when=lambda m: m.high <= m.low),
            Mistake("0/0 taken as zero", {"low": 52, "high": 90},
                    "At {high} you dig nothing, so precision is undefined, not lower. Stay at "
                    "88 or below.", when=lambda m: m.holes == 0),
            Mistake("precision did not fall", {"low": 35, "high": 52},
                    "From {low} to {high}, precision goes from {before} to {after}, which is no "
                    "fall. Find a step up that loses a coin and no scrap.",
                    when=lambda m: m.after >= m.before),
        ),
        hints=(
            "Each step up drops one thing from what you dig. Does it matter what?",
            "Dropping scrap raises precision. Dropping a coin, while scrap remains, lowers it.",
            "Try 52 as `low`, and look at what you lose next.",
        ),
    ),
    Selection(
        name="known_from_holes",
        right=["precision", "false alarms"],
        why="The holes tell you TP and FP. Everything else needs the ground that you did not dig.",
        mistakes=(
            Mistake("recall without the misses", "recall",
                    "Recall divides by all the coins in the field. How many are still down there?"),
            Mistake("misses thought visible", "misses",
                    "A missed coin lies where you did not dig, so you never see it."),
            Mistake("accuracy without the misses", "accuracy",
                    "Accuracy needs TN: the weak signals that really were scrap. You would have "
                    "to dig them to know."),
            Mistake("precision thought unknowable", "precision",
                    "You know how many holes you dug, and how many held a coin. Which share "
                    "needs nothing more?"),
            Mistake("false alarms thought unknowable", "false alarms",
                    "You have a bucket with 28 pieces of scrap in it. Which cell is that?"),
        ),
        hints=(
            "Which of the four cells can you fill in?",
            "You know TP and FP. You know neither FN nor TN.",
            "Keep whatever is made of TP and FP alone.",
        ),
    ),
    Function(
        name="my_recalls",
        right=lambda actual, scores, thresholds: [(scores[actual] >= t).mean() for t in thresholds],
        inputs=[*((*case, THRESHOLDS[i % 6]) for i, case in enumerate(scored()[1:])),
                *((actual, scores, scores[:6]) for actual, scores in [*OTHER_SCALES, NEARLY_TIED]),
                ([True, True, True], [6, 2, 4], [5, 4, 1])],
        why="Your list never rises as the threshold does: the total is fixed, and a stricter "
        "setting can only lose catches.",
        mistakes=(
            Mistake("> for >=", lambda actual, s, ts: [(s[actual] > t).mean() for t in ts],
                    "Below, a real case scores exactly one of the thresholds, and your function "
                    "lets it go. A score on the threshold is flagged.", lesson=1),
            Mistake("the wrong side of the threshold",
                    lambda actual, s, ts: [(s[actual] <= t).mean() for t in ts],
                    "You returned {got}, the shares of the real cases that score at or below each "
                    "threshold. So you are flagging the low scores. Flag the high ones."),
            Mistake("TP over all cases",
                    lambda actual, s, ts: [(actual & (s >= t)).mean() for t in ts],
                    "You are dividing the catches by all the cases, which is what `.mean()` does. "
                    "Recall divides by the real ones.", lesson=1),
            Mistake("flags for catches",
                    lambda actual, s, ts: [share((s >= t).sum(), actual.sum()) for t in ts],
                    "You have every flag on top, scrap included, so your recall can pass 1. Count "
                    "only the flags that are real.", lesson=1),
        ),
        otherwise="For each threshold in turn: of the real cases, what share score that or more?",
        hints=(
            "Write it for one threshold first, then put that in a loop.",
            "`scores[actual]` picks out the scores of the real cases.",
            "For each `t`, add `(scores[actual] >= t).mean()` to a list, and return the list.",
        ),
    ),
    Function(
        name="strictest_threshold",
        right=lambda actual, scores, target: max(_reaching(actual, scores, target)),
        inputs=[*((*case, target) for i, case in enumerate([*scored()[1:], *OTHER_SCALES])
                  for target in (0.5, 1.0, TARGETS[i % 5])),
                ([True, False, True, True], [0.1234, 0.0012, 0.0046, 0.0071], 0.6),
                ([True] * 64, [*range(64)], 0.504), (*NEARLY_TIED, 0.5)],
        why="Many real thresholds are set this way: promise a recall, then raise as few false "
        "alarms as that promise allows.",
        mistakes=(
            Mistake("threshold looser than needed", lambda *case: min(_reaching(*case)),
                    "You return the lowest score, here {got}. That always reaches the target, as "
                    "it flags everything. You want the highest threshold that still reaches it."),
            Mistake("target must be beaten",
                    lambda a, s, target: max(_reaching(a, s, target + 1e-9), default=None),
                    "Below, a recall of exactly {target} is possible, and your function passes "
                    "over it. The target is 'at least', so compare with `>=`."),
            Mistake("recall for its threshold",
                    lambda a, s, target: (s[a] >= max(_reaching(a, s, target))).mean(),
                    "{got} is the recall at the right place. Return the threshold that gave it."),
            Mistake("> for >=",
                    lambda a, s, target: max((t for t in s if (s[a] > t).mean() >= target),
                                             default=None),
                    "You leave out a score that equals the threshold, so you go a step too low, or "
                    "find no threshold at all. Flag with `>=`.", lesson=1),
            on_a_grid(_strictest_on_a_grid, when=_is_a_grid_step_below),
        ),
        otherwise="Try each score as the threshold, and keep the highest with recall {target} or "
        "more.",
        hints=(
            "Only the scores themselves are worth trying as thresholds.",
            "Go through them from highest to lowest, working out recall at each.",
            "Loop over `sorted(scores, reverse=True)`, and return the first to reach `target`.",
        ),
    ),
    quiz(
        "quiz_raise_threshold", right="c",
        a=("Precision will not fall",
           "It usually rises, but you have just built a case where it falls. Dropping a false "
           "alarm helps it, and dropping a catch hurts it.", "precision thought monotone"),
        b=("Accuracy will not fall",
           "Accuracy rises when you drop a false alarm and falls when you drop a catch, so it can "
           "go either way.", "accuracy thought monotone"),
        c=("Recall will not rise",
           "The real cases are a fixed total, and a stricter threshold can only lose catches. FPR "
           "cannot rise either, for the same reason."),
        d=("Misses will not rise",
           "Fewer cases are flagged, so the misses can only stay the same or grow.",
           "threshold direction reversed"),
    ),
    quiz(
        "quiz_better_net", right="d",
        a=("A higher threshold, to leave out more of the scrap",
           "A higher threshold can only lose coins. It cannot take recall from 0.6 to 0.8.",
           "the dial mistaken for the model"),
        b=("A lower threshold, to bring in more of the coins",
           "That can raise the recall, but no setting improves both: the extra coins come with "
           "more scrap.", "the dial mistaken for the model"),
        c=("An amplifier that makes every signal twice as strong",
           "Doubling keeps the signals in the same order, so it offers the very same sets of "
           "holes, at doubled thresholds.", "rescaling mistaken for improving"),
        d=("A coil that responds more to silver than to iron",
           "The dial only chooses among the sets of holes that one detector offers. To get a "
           "better choice, coins and scrap have to be told apart better."),
    ),
    quiz(
        "quiz_clean_haul", right="a",
        a=("When that detector beeps, it is usually right",
           "That is precision, and it is all that the holes can show. The detector may be missing "
           "nine coins in ten."),
        b=("That detector finds most of the coins in a field",
           "That would be recall, and nobody has counted the coins that are still in the ground.",
           "recall without the misses"),
        c=("That detector is right about most buried things",
           "That would be accuracy, which needs the truth about the signals that were not dug.",
           "accuracy without the misses"),
        d=("That detector is a better one than your own is",
           "So little scrap may only mean a very strict setting. To compare detectors you need "
           "recall too.", "precision taken for quality"),
    ),
)  # fmt: skip
