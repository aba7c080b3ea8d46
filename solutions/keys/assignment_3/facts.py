"""What the dice decide. Frozen: any change to `draw` or `apart` gives students other cases."""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice.assignments import Dice, Unfair, shuffled

from ..assignment_drawing import COLOURS, Apart, in_order, only_cheapest, truth

SETTING_COUNT, CLAIM_COUNT = 4, 7
Z = NormalDist().inv_cdf(0.975)  # 95% of a bell curve lies within this many deviations


@dataclass(frozen=True)
class Batch:
    name: str
    real: NDArray[np.bool_]
    scores: NDArray

    @cached_property
    def sweep(self) -> cl.Sweep:
        return cl.sweep(self.real, self.scores)


@dataclass(frozen=True)
class Facts:
    setting: int
    positive: str
    negative: str
    validation: Batch
    test: Batch
    false_alarm: int
    miss: int
    caught: int  # of every 100 positives, at the borrower's setting
    alarms: int  # of every 100 negatives
    one_in: int
    weekly: int
    daily: int
    days: int
    claims: dict[str, int]  # for each letter of the memo, which claim it makes
    faulty: list[str]  # the letters that make theirs in its faulty form
    positive_first: bool
    validation_first: bool

    @property
    def catches(self) -> float:
        return self.weekly / self.one_in * (self.caught / 100)

    @property
    def false_alarms(self) -> float:
        return self.weekly * (1 - 1 / self.one_in) * (self.alarms / 100)

    @property
    def people(self) -> float:
        return (self.catches + self.false_alarms) / (self.daily * self.days)

    @cached_property
    def cut(self) -> float:
        tuning = self.validation
        return only_cheapest(tuning.real, tuning.scores, self.false_alarm, self.miss)

    @property
    def particulars(self) -> set[object]:
        prices = {("false alarm", self.false_alarm), ("miss", self.miss)}
        return {self.positive, self.negative, *prices, ("memo", *self.faulty)}

    @cached_property
    def apart(self) -> dict[str, Apart]:
        tuning, test, false_alarm, miss = self.validation, self.test, self.false_alarm, self.miss
        # Thresholds that tie on one batch could part on the other, and give two right answers.
        if not np.any(tuning.scores == round(self.cut - 0.01, 2)):
            raise Unfair
        c, formula = test.sweep.at(self.cut), false_alarm / (false_alarm + miss)
        peeked = test.sweep.cheapest(false_alarm=false_alarm, miss=miss)
        swapped = tuning.sweep.cheapest(false_alarm=miss, miss=false_alarm)
        reach = Z * math.sqrt(c.recall * (1 - c.recall) / c.positives)
        intervals = (c.recall - reach, c.recall + reach), cl.wilson(c.tp, c.flagged)
        gaps = float(np.abs(test.scores - test.real).mean()), cl.brier(tuning.real, tuning.scores)
        recall, fpr, rare = self.caught / 100, self.alarms / 100, 1 / self.one_in
        precisions = [recall, carried(recall, fpr, 0.5), c.precision]
        precisions.append(carried(recall, 1 - fpr, rare))
        too_few = math.floor(self.people), math.ceil(self.catches / (self.daily * self.days))
        return {
            "cut": Apart(self.cut, [peeked, formula, 0.5, swapped], scores=tuning.scores),
            "cells": Apart((c.tp, c.fp, c.fn, c.tn)),
            "interval": Apart(cl.wilson(c.tp, c.positives), intervals, 0.001),
            "brier": Apart(cl.brier(test.real, test.scores), gaps, 0.0005),
            "formula": Apart(formula, [0.5, 1 - formula, false_alarm / miss]),
            "precision": Apart(carried(recall, fpr, rare), precisions, 0.0005),
            "staff": Apart(math.ceil(self.people), too_few),
        }


def carried(recall: float, fpr: float, prevalence: float) -> float:
    """Precision at this prevalence."""
    return recall * prevalence / (recall * prevalence + fpr * (1 - prevalence))


def _batch(dice: Dice, name: str, prevalence: float, separation: float) -> Batch:
    """Chances that would be right if half the cases were real, as after rebalancing."""
    cases = 10 * dice.randint(50, 80)
    real = truth(dice, cases, round(cases * prevalence))
    log_odds = separation * (dice.normal(separation * real) - separation / 2)
    return Batch(name, real, np.clip(np.round(1 / (1 + np.exp(-log_odds)), 2), 0.01, 0.99))


def draw(dice: Dice) -> Facts:
    setting = dice.randint(SETTING_COUNT)
    positive, negative = shuffled(dice, COLOURS)[:2]
    prevalence, separation = dice.uniform(0.08, 0.14), dice.uniform(1.7, 2.2)
    open_batch, locked = shuffled(dice, ("north", "south"))
    batches = {name: _batch(dice, name, prevalence, separation) for name in ("north", "south")}
    facts = Facts(
        setting,
        positive,
        negative,
        batches[open_batch],
        batches[locked],
        false_alarm=dice.randint(12, 40),
        miss=10 * dice.randint(12, 36),
        caught=dice.randint(70, 90),
        alarms=dice.randint(2, 8),
        one_in=50 * dice.randint(2, 11),
        weekly=1000 * dice.randint(12, 60),
        daily=dice.randint(15, 40),
        days=dice.randint(3, 6),
        claims=dict(zip("abcdef", shuffled(dice, range(CLAIM_COUNT)), strict=False)),
        faulty=sorted(shuffled(dice, "abcdef")[: dice.randint(2, 5)]),
        positive_first=in_order(dice),
        validation_first=in_order(dice),
    )
    if not 0.1 < facts.people % 1 < 0.9:  # so that no rounding on the way can change the answer
        raise Unfair
    return facts
