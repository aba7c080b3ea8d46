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
    replies = []
    for name, (tp, fn, fp, tn) in CELLS.items():
        replies += [(name, True, True)] * tp + [(name, True, False)] * fn
        replies += [(name, False, True)] * fp + [(name, False, False)] * tn
    order = np.random.default_rng(16).permutation(len(replies))
    chatbot, refused, judge = (np.array(column)[order] for column in zip(*replies, strict=True))
    return chatbot, refused, judge
