"""What the dice decide. Frozen: any change to `draw` or `apart` gives students other cases."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice.assignments import Dice, Unfair, pick, shuffled

from ..assignment_drawing import COLOURS, Apart, in_order, truth, whole_scores

# For each setting, from the commonest to the rarest.
KINDS = (
    ("pipistrelle", "noctule", "serotine", "barbastelle"),
    ("sporadic", "perseid", "cygnid", "fireball"),
    ("anchor", "barge", "cannon", "aircraft"),
    ("humpback", "minke", "fin", "sei"),
)
PROMISES = (Fraction(2, 3), Fraction(7, 10), Fraction(3, 4), Fraction(4, 5))
AVERAGES = ("macro", "weighted", "micro")


@dataclass(frozen=True)
class Facts:
    setting: int
    positive: str
    negative: str
    seen: int  # real ones that became candidates
    unseen: int  # and that did not
    real: NDArray[np.bool_]
    scores: NDArray
    likeness: NDArray  # the rival's number, the right way up
    is_distance: bool  # the rival gives it upside down
    today: int
    promise: Fraction
    average: str
    watched: str
    true_kinds: NDArray
    sorted_kinds: NDArray
    positive_first: bool
    total_told: bool  # the brief gives the total, and not the number unseen

    @property
    def total(self) -> int:
        return self.seen + self.unseen

    @cached_property
    def sweep(self) -> cl.Sweep:
        return cl.sweep(self.real, self.scores)

    @cached_property
    def sorting(self) -> cl.Multiclass:
        return cl.multiclass(self.true_kinds, self.sorted_kinds)

    def keeping(self, count: int) -> int:
        """The highest threshold that keeps this many real candidates."""
        return int(np.sort(self.scores[self.real])[-count])

    @property
    def particulars(self) -> set[object]:
        figures = {("today", self.today), ("unseen", self.unseen)}
        return {self.positive, self.negative, self.watched, *figures}

    @cached_property
    def apart(self) -> dict[str, Apart]:
        s, m, seen, total = self.sweep, self.sorting, self.seen, self.total
        c, kind = s.at(self.today), m.per_class[self.watched]
        auc, ap, rival = s.roc_auc, s.average_precision, cl.sweep(self.real, self.likeness).roc_auc
        trapezoids = float(np.trapezoid(np.nan_to_num(s.precision, nan=1), s.recall))
        hard_ap = c.recall * c.precision + (1 - c.recall) * c.prevalence
        cut, too_high = (self.keeping(math.ceil(n * self.promise)) for n in (total, seen))
        means = precision, recall = m.precision("macro"), m.recall("macro")
        f1s = [m.f1(other) for other in AVERAGES if other != self.average]
        f1s.append(2 * precision * recall / (precision + recall))
        return {
            "auc": Apart(auc, [(c.recall + c.specificity) / 2, ap], 0.0005),
            "ap": Apart(ap, [trapezoids, auc, hard_ap], 0.0005),
            "chance": Apart(c.prevalence, [0.5, seen / c.negatives]),
            "rival": Apart(rival, [1 - rival], 0.0005),
            "recall": Apart(c.tp / total, [c.recall, c.precision, c.tp / (seen + total)], 0.001),
            "ceiling": Apart(seen / total, [1.0]),
            "cut": Apart(cut, [too_high], scores=self.scores),
            "f1": Apart(m.f1(self.average), f1s, 0.001),
            "kind": Apart((kind.precision, kind.recall), [(kind.recall, kind.precision), means]),
        }


def _sorted_finds(dice: Dice, kinds: tuple[str, ...]) -> tuple[NDArray, NDArray]:
    """True kinds, and a sorter's guesses. It is surest of the commonest kind."""
    true = dice.choice(4, 600, p=[0.68, 0.18, 0.09, 0.05])
    slips = dice.random_sample(600) < np.array([0.07, 0.3, 0.4, 0.45])[true]
    guessed = np.where(slips, (true + dice.randint(1, 4, 600)) % 4, true)
    return np.array(kinds)[true], np.array(kinds)[guessed]


def draw(dice: Dice) -> Facts:
    setting = dice.randint(len(KINDS))
    positive, negative = shuffled(dice, COLOURS)[:2]
    seen, unseen = dice.randint(55, 95), dice.randint(7, 16)
    real = truth(dice, dice.randint(450, 750), seen)
    facts = Facts(
        setting,
        positive,
        negative,
        seen,
        unseen,
        real,
        whole_scores(dice, real, dice.uniform(1.5, 2.1)),
        whole_scores(dice, real, dice.uniform(1.2, 2.3)),
        pick(dice, (True, False)),
        dice.randint(52, 64),
        pick(dice, PROMISES),
        pick(dice, AVERAGES),
        pick(dice, KINDS[setting][2:]),
        *_sorted_finds(dice, KINDS[setting]),
        positive_first=in_order(dice),
        total_told=pick(dice, (True, False)),
    )
    if facts.total * facts.promise > seen:
        raise Unfair
    return facts
