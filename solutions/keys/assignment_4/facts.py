"""What the dice decide. Frozen: any change here gives students other cases.

The table is made from whole numbers alone, so it is the same on every platform. Chances are in
thousandths. A rate is one whole number divided by another, which every platform rounds alike.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from course_lib.practice.assignments import Dice, Unfair, pick, shuffled

from ..assignment_drawing import Apart

COUNTERS = ("alerts", "dropouts", "errors", "restarts", "retries", "slow_hours", "timeouts")
DISTRICTS = ("airport", "forest", "harbour", "hills", "lakeside", "market", "station", "valley")
MONTHS = range(1, 13)
CHANGES = [(rate, way) for rate in ("recall", "fpr", "prevalence") for way in ("fell", "rose")]

# Each chance is drawn from its middle range, unless it drifts between its low and its high one.
RANGES = {
    "prevalence": ((160, 200), (240, 330), (370, 430)),
    "recall": ((520, 590), (700, 830), (800, 880)),
    "fpr": ((60, 100), (100, 190), (250, 310)),
}


@dataclass(frozen=True)
class Table:
    month: NDArray
    district: NDArray
    faulty: NDArray[np.bool_]
    score: NDArray
    counters: dict[str, NDArray]  # as they are now
    saved_homes: NDArray
    saved: dict[str, NDArray]  # as they were on the day of the decision

    def parts(
        self, rate: str, threshold: int, rows: NDArray[np.bool_] | bool = True
    ) -> tuple[int, int]:
        """The top and the bottom of a rate's fraction, on these rows."""
        flagged, faulty = self.score >= threshold, self.faulty
        counted, among = {
            "prevalence": (faulty, np.ones_like(faulty)),
            "recall": (flagged, faulty),
            "miss rate": (~flagged, faulty),
            "fpr": (flagged, ~faulty),
            "precision": (faulty, flagged),
            "false alarms of flags": (~faulty, flagged),
            "false alarms of all": (flagged & ~faulty, np.ones_like(faulty)),
            "misses of all": (~flagged & faulty, np.ones_like(faulty)),
        }[rate]
        return int((counted & among & rows).sum()), int((among & rows).sum())

    def rate(self, rate: str, threshold: int, rows: NDArray[np.bool_] | bool = True) -> float:
        top, bottom = self.parts(rate, threshold, rows)
        return top / bottom

    def on_and_off(self, rate: str, threshold: int, rows: NDArray[np.bool_]) -> tuple[float, float]:
        """A rate on these rows, and on all the others."""
        return self.rate(rate, threshold, rows), self.rate(rate, threshold, ~rows)


@dataclass(frozen=True)
class Facts:
    threshold: int
    counters: list[str]  # the leak, one that changes harmlessly, a strong honest one, the rest
    districts: list[str]  # the one with the gap, the largest, one with few faults, the rest
    gap_in: str
    drifts: str
    way: str
    month: int  # the first after the change
    seed: list[int]  # of the table, which is made only if the rest is accepted

    @property
    def leak(self) -> str:
        return self.counters[0]

    @property
    def district(self) -> str:
        return self.districts[0]

    @cached_property
    def table(self) -> Table:
        return _table(self, Dice(self.seed))

    def monthly(self, rate: str) -> list[float]:
        return [self.table.rate(rate, self.threshold, self.table.month == one) for one in MONTHS]

    def by_district(self, rate: str) -> list[float]:
        t = self.table
        return [t.rate(rate, self.threshold, t.district == one) for one in self.districts]

    @property
    def particulars(self) -> set[object]:
        thresholds = {("threshold", self.threshold), ("threshold", self.threshold + 1)}
        return {self.leak, self.district, self.month, (self.drifts, self.way), *thresholds}

    @cached_property
    def apart(self) -> dict[str, Apart]:
        if not (_one_clear_step(self) and _one_clear_gap(self)):
            raise Unfair
        t, cut = self.table, self.threshold
        there = t.district == self.district
        made, among = t.parts(self.gap_in, cut, there)
        return {
            "year": Apart(tuple(t.rate(rate, cut) for rate in RANGES)),
            "drift": Apart(t.on_and_off(self.drifts, cut, t.month < self.month)),
            "gap": Apart(t.on_and_off(self.gap_in, cut, there)),
            "extra": Apart(made - among * t.rate(self.gap_in, cut, ~there), tolerance=1.5),
        }


def draw(dice: Dice) -> Facts:
    drifts, way = pick(dice, CHANGES)
    return Facts(
        threshold=dice.randint(40, 63),
        counters=shuffled(dice, COUNTERS),
        districts=shuffled(dice, DISTRICTS)[:5],
        gap_in=pick(dice, ("miss rate", "fpr")),
        drifts=drifts,
        way=way,
        month=dice.randint(4, 11),
        seed=dice.randint(2**30, size=5).tolist(),
    )


def _spread(rates: list[float]) -> float:
    return max(rates) - min(rates)


def _one_clear_step(f: Facts) -> bool:
    """The step is larger than any other difference between two months, in any of the rates."""
    rates = f.monthly(f.drifts)
    before, after = rates[: f.month - 1], rates[f.month - 1 :]
    low, high = (before, after) if f.way == "rose" else (after, before)
    steady = [low, high, *(f.monthly(rate) for rate in RANGES if rate != f.drifts)]
    return min(high) - max(low) > 0.12 and max(map(_spread, steady)) < 0.08


def _one_clear_gap(f: Facts) -> bool:
    """One district stands out in one rate, whether you subtract or divide."""
    there, *elsewhere = f.by_district(f.gap_in)
    steady = elsewhere, f.by_district("fpr" if f.gap_in == "miss rate" else "miss rate")
    stands_out = there > max(elsewhere) + 0.18 and there > 1.6 * max(elsewhere)
    return stands_out and all(_spread(one) < 0.07 and max(one) < 1.35 * min(one) for one in steady)


def _table(f: Facts, dice: Dice) -> Table:
    month = np.repeat(np.arange(12), dice.randint(190, 231, size=12))
    size = len(month)
    district = np.array([0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4])[
        dice.randint(19, size=size)
    ]
    chance = {rate: _chances(f, dice, rate)[month] for rate in RANGES}
    chance["prevalence"] = chance["prevalence"] * np.array([10, 11, 6, 10, 12])[district] // 10
    if f.gap_in == "fpr":
        chance["fpr"] += dice.randint(230, 340) * (district == 0)
    else:
        chance["recall"] -= dice.randint(280, 420) * (district == 0)

    order = np.lexsort((dice.permutation(size), district, month))
    faulty = _evenly(dice, chance["prevalence"], order)
    flagged = _evenly(dice, chance["recall"], order[faulty[order]])
    flagged |= _evenly(dice, chance["fpr"], order[~faulty[order]])
    # A mistake is nearer to the threshold, as a rule, than a right decision is.
    distance = np.abs(_noise(dice, size, 12)) * np.where(flagged == faulty, 5, 3) // 4
    score = np.clip(f.threshold + np.where(flagged, distance, -1 - distance), 0, 100)

    then = {}
    strengths = [0, 0, dice.randint(6, 15), *dice.randint(0, 4, size=4).tolist()]
    for name, strength in zip(f.counters, strengths, strict=True):
        signal = strength * (40 * faulty + score - f.threshold) // 60
        level = dice.randint(7, 15) + signal + _noise(dice, size, 7)
        then[name] = np.maximum(level * dice.randint(4, 11) // 10, 0)
    now, recounted = dict(then), f.counters[1]
    repaired = faulty & (dice.randint(100, size=size) < dice.randint(80, 96))
    now[f.leak] = then[f.leak] + repaired * (dice.randint(8, 13) + dice.randint(6, size=size))
    now[recounted] = np.maximum(then[recounted] + dice.randint(-1, 2, size=size), 0)

    homes = np.sort(dice.permutation(size)[:200])
    return Table(
        month + 1,
        np.array(f.districts)[district],
        faulty,
        score,
        {name: now[name] for name in COUNTERS},
        homes,
        {name: then[name][homes] for name in COUNTERS},
    )


def _chances(f: Facts, dice: Dice, rate: str) -> NDArray:
    """One for each month."""
    low, middle, high = (dice.randint(*ends) for ends in RANGES[rate])
    before, after = (low, high) if f.way == "rose" else (high, low)
    levels = np.where(np.array(MONTHS) < f.month, before, after) if rate == f.drifts else middle
    return levels + dice.randint(-15, 16, size=12)


def _evenly(dice: Dice, chances: NDArray, rows: NDArray) -> NDArray[np.bool_]:
    """Choose among `rows` by their chances, so that any run of them gets its share, within one.

    With a coin for each row, a step would need a much larger table to be as clear.
    """
    chosen = np.zeros(len(chances), dtype=bool)
    totals = dice.randint(1000) + np.cumsum(chances[rows])
    chosen[rows] = np.diff(totals // 1000, prepend=0) > 0
    return chosen


def _noise(dice: Dice, size: int, reach: int) -> NDArray:
    """Bell-shaped, with a standard deviation of about `reach`."""
    noise: NDArray = dice.randint(-reach, reach + 1, size=(3, size)).sum(axis=0)
    return noise
