"""Simulated verdicts of a judge on chatbots' replies. No real chatbot or judge made them."""

import numpy as np

from course_lib.validation.inputs import Array, Flags

# The judge's TP, FN, FP and TN on each chatbot's replies.
CELLS = {"A": (304, 41, 14, 391), "B": (250, 140, 12, 348), "C": (270, 165, 12, 303)}


def judged_replies() -> tuple[Array, Flags, Flags]:
    """Simulated: each reply's chatbot, whether it is a refusal, and whether a judge says so.

    >>> chatbot, refused, judge = judged_replies()
    >>> len(chatbot), int(refused.sum()), int(judge.sum())
    (2250, 1170, 862)
    """
    kinds = np.repeat(np.arange(4 * len(CELLS)), np.ravel(list(CELLS.values())))
    chatbot, cell = np.divmod(np.random.default_rng(16).permutation(kinds), 4)
    return np.array(list(CELLS))[chatbot], cell < 2, cell % 2 == 0
