"""What the dice decide. Frozen: any change to `draw` or `apart` gives students other cases."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice.assignments import Dice, pick, shuffled

from ..assignment_drawing import (
    COLOURS,
    Apart,
    in_order,
    only_cheapest,
    truth,
    whole_scores,
)

SETTING_COUNT = 5
ASKED = ("precision", "recall", "fpr", "specificity")


@dataclass(frozen=True)
class Facts:
    setting: int
    positive: str
    negative: str
    real: NDArray[np.bool_]
    scores: NDArray
    today: int
    asked: str
    minutes: int
    hourly: int
    waste: int
    licence: int
    repair: int
    days: int
    daily: int
    crew: int
    each: int
    shifts: int
    positive_first: bool

    @property
    def labour(self) -> int:
        return self.minutes * self.hourly // 60

    @property
    def false_alarm(self) -> int:
        return self.labour + self.waste

    @property
    def miss(self) -> int:
        return self.repair + self.days * self.daily

    @property
    def capacity(self) -> int:
        return self.crew * self.each * self.shifts

    @cached_property
    def sweep(self) -> cl.Sweep:
        return cl.sweep(self.real, self.scores)

    @property
    def particulars(self) -> set[object]:
        prices = {("false alarm", self.false_alarm), ("miss", self.miss)}
        limits = {("today", self.today), ("capacity", self.capacity)}
        return {self.positive, self.negative, *prices, *limits}

    @cached_property
    def apart(self) -> dict[str, Apart]:
        s, false_alarm, miss = self.sweep, self.false_alarm, self.miss
        c, full = s.at(self.today), s.within_capacity(self.capacity)
        cut = only_cheapest(self.real, self.scores, false_alarm, miss)
        others = [getattr(c, name) for name in (*ASKED, "accuracy") if name != self.asked]
        bill = c.fp * false_alarm + c.fn * miss
        cheaper, dearer = sorted([c.negatives * false_alarm, c.positives * miss])
        cuts = s.best_fbeta(1), s.cheapest(false_alarm=miss, miss=false_alarm), self.today
        recalls = s.at(full).precision, s.at(full - 1).recall, s.at(cut).recall
        return {
            "cells": Apart((c.tp, c.fp, c.fn, c.tn)),
            "share": Apart(getattr(c, self.asked), others),
            "bill": Apart(bill, [bill + c.tp * false_alarm, bill + self.licence]),
            "baseline": Apart(cheaper, [dearer, c.total * false_alarm]),
            "cut": Apart(cut, cuts, scores=self.scores),
            "beta": Apart(math.sqrt(miss / false_alarm), [miss / false_alarm], 0.01),
            "recall": Apart(s.at(full).recall, recalls),
        }


def draw(dice: Dice) -> Facts:
    setting = dice.randint(SETTING_COUNT)
    positive, negative = shuffled(dice, COLOURS)[:2]
    real = truth(dice, 10 * dice.randint(90, 150), dice.randint(80, 140))
    return Facts(
        setting,
        positive,
        negative,
        real,
        scores=whole_scores(dice, real, dice.uniform(1.6, 2.1)),
        today=dice.randint(56, 67),
        asked=pick(dice, ASKED),
        minutes=pick(dice, (20, 30, 40, 45)),
        hourly=pick(dice, (24, 36, 48)),
        waste=dice.randint(3, 15),
        licence=50 * dice.randint(8, 30),
        repair=10 * dice.randint(9, 26),
        days=dice.randint(2, 7),
        daily=5 * dice.randint(3, 10),
        crew=dice.randint(2, 5),
        each=dice.randint(4, 8),
        shifts=dice.randint(6, 12),
        positive_first=in_order(dice),
    )
