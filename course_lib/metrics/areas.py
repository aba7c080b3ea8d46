"""ROC AUC and average precision: the areas under the two curves of lesson 06.

As the threshold falls past a positive, recall steps up by 1 / positives. Cut each area into one
strip of that width for each positive. Under the PR curve, the strip is as long as the precision
there. Under the ROC curve it runs from the curve to the right edge, so its length is 1 - FPR: the
share of the negatives that rank below this positive. Each area is the mean length of its strips.

Here are the lesson's ten scores, from the lowest up:

>>> from course_lib import examples, sweep
>>> steps = sweep(*examples.ten_scores()).steps
>>> steps.negatives.values.tolist()
[42, 50, 53, 57, 62]
>>> steps.score.tolist(), steps.below.tolist()  # each positive, and the negatives below it
([48, 58, 65, 72, 80], [1, 4, 5, 5, 5])
>>> roc_auc(steps)  # (1 + 4 + 5 + 5 + 5) of the 25 pairs
0.8
>>> steps.tp.tolist(), steps.fp.tolist()  # with the threshold at each positive
([5, 4, 3, 2, 1], [4, 1, 0, 0, 0])
>>> round(average_precision(steps), 3)  # the mean of 5/9, 4/5, 3/3, 2/2 and 1/1
0.871

An "unscored" case is one that the model never saw (lesson 08). No threshold flags it, so the ROC
curve stops short, and AUC counts a straight line from there to the top right corner.
"""

from dataclasses import dataclass

from course_lib.metrics.binary import share
from course_lib.metrics.sorted_scores import SortedScores
from course_lib.validation.inputs import Array


@dataclass(frozen=True, eq=False)
class Steps:
    """A table with one row for each score that a positive has. Each array is a column."""

    score: Array  # rising
    cases: Array  # how many positives have this score: 1, unless they tie
    below: Array  # how many negatives rank below it
    tied: Array  # how many negatives have the same score
    tp: Array  # the catches, with the threshold at this score
    fp: Array  # and the false alarms
    positives: SortedScores
    negatives: SortedScores


def roc_auc(steps: Steps) -> float:
    """Of all the pairs of a positive and a negative, the share in order. A tie counts half."""
    pairs = steps.positives.size * steps.negatives.size
    wins = steps.below + steps.tied / 2  # of one positive, against all the negatives
    in_order = float((steps.cases * wins).sum())
    in_order += steps.positives.unscored * steps.negatives.unscored / 2  # these tie, in last place
    return min(share(in_order, pairs), 1.0)  # with huge counts, rounding could pass 1


def average_precision(steps: Steps) -> float:
    """The precision at which each positive is first caught, averaged over all the positives.

    A positive with no score is never caught, so it adds 0 to the sum.
    """
    precision = steps.tp / (steps.tp + steps.fp)
    return share(float((steps.cases * precision).sum()), steps.positives.size)


def count_steps(positives: SortedScores, negatives: SortedScores) -> Steps:
    """Fill in the table. The scores are sorted, so there is no need to look at every pair."""
    score, cases, tp = positives.distinct()  # each score, the positives at it, and at or above it
    below, tied = negatives.below_and_tied(score)
    fp = negatives.size - below  # every negative that is not below the threshold is flagged
    return Steps(score, cases, below, tied, tp, fp, positives, negatives)
