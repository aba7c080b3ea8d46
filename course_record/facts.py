"""What an evaluation record holds. None means "not stated", and NaN means "undefined"."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, ROUND_HALF_EVEN, Context

from course_lib.metrics.binary import Confusion
from course_lib.uncertainty import measures
from course_lib.uncertainty.intervals import Estimate
from course_lib.views.curve import Curve

RATES = ("precision", "recall", "f1", "specificity", "accuracy")
GROUP_RATES = ("recall", "specificity", "precision")
SCORE_MEANS = {
    "probability": "a probability",
    "ranking": "only a ranking: it puts cases in order, but is not a probability",
}
CHOSEN_ON = {
    "validation": "validation data",
    "training": "the data that trained the model",
    "reported": "the same cases that are reported here",
    "advance": "no data: it was fixed in advance",
}


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    method: str


@dataclass(frozen=True)
class Scores:
    """As much about the scores as the audit needs. No case is kept."""

    lowest: float
    highest: float
    mean: float
    only_zero_or_one: bool
    unscored_positives: int
    unscored_negatives: int


@dataclass(frozen=True)
class Validation:
    """The cases that chose the threshold."""

    positives: int
    negatives: int
    source: str | None = None


@dataclass(frozen=True)
class Service:
    """What the same recall and specificity give where another share of the cases is positive."""

    prevalence: float
    precision: float
    cost_per_1000: float | None

    @classmethod
    def of(
        cls, c: Confusion, prevalence: float | None, prices: tuple[float, float] | None
    ) -> "Service | None":
        if prevalence is None:
            return None
        cost = prices and 1000 * measures.bill(*prices, prevalence).formula(c)
        return cls(prevalence, c.precision_at(prevalence), cost)


@dataclass(frozen=True, kw_only=True, repr=False)
class Group(Confusion):
    intervals: dict[str, Interval]
    differs_in: list[str]  # the rates in which it differs from the rest by more than luck


@dataclass(frozen=True, kw_only=True, repr=False)
class Versus(Confusion):
    """A second model, on the same cases."""

    score_column: str | None
    threshold: float | None
    short_threshold: float | None
    chosen_by: str | None
    roc_auc: float
    average_precision: float
    difference: dict[str, Estimate]  # the first model minus this one


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Facts:
    title: str | None
    source: str | None  # the file's name
    score_column: str | None
    positive_class: str | None
    split: str | None
    score_means: str | None
    threshold: float | None  # None for verdicts, which have no curve either
    chosen_by: str | None  # "cost", "fbeta" or "recall", when the record made the choice
    chosen_on: str | None
    validation: Validation | None
    confusion: Confusion
    false_alarm: float | None
    miss: float | None
    cost_unit: str | None
    beta: float | None
    confirmation: str | None
    scores: Scores
    intervals: dict[str, Interval]
    versions: dict[str, str]
    curve: Curve | None  # of the scores times `sign`
    unused_counts: str | None = None  # a column of the file that looks like counts
    # The rest need version 2 of the format.
    min_recall: float | None = None
    at_prevalence: Service | None = None
    rows: int | None = None  # where each stands for a count of cases
    clusters: int | None = None
    groups: dict[str, Group] | None = None
    versus: Versus | None = None
    lower_is_positive: bool | None = None
    rest: list[str] | None = None  # the labels that count as negative

    @property
    def roc_auc(self) -> float:
        return self.curve.roc_auc if self.curve else math.nan

    @property
    def average_precision(self) -> float:
        return self.curve.average_precision if self.curve else math.nan

    @property
    def sign(self) -> int:
        return -1 if self.lower_is_positive else 1

    @property
    def short_threshold(self) -> float | None:
        """The threshold in few digits. A stop on the curve proves that it flags the same cases."""
        if (curve := self.curve) is None or self.threshold is None:
            return None
        same = [t for t in curve.thresholds if curve.at(t) == self.confusion]
        short = shortest(self.sign * self.threshold, same.__contains__, bool(self.chosen_by))
        return 0 + self.sign * short

    @property
    def names(self) -> tuple[str, str]:
        second = self.versus.score_column if self.versus else None
        return self.score_column or "the first model", second or "the second model"

    @property
    def baselines(self) -> dict[str, Confusion]:
        """What could be had with no model at all."""
        positives, negatives = self.confusion.positives, self.confusion.negatives
        return {
            "flag nothing": Confusion(tp=0, fp=0, fn=positives, tn=negatives),
            "flag everything": Confusion(tp=positives, fp=negatives, fn=0, tn=0),
        }

    @property
    def cost(self) -> float | None:
        """The bill for the model's mistakes, if they were priced."""
        return self.cost_of(self.confusion)

    @property
    def cheaper_baseline(self) -> tuple[str, float]:
        """The name and the bill of the baseline to beat, where there are prices."""
        bills = [(name, self.bill(cells)) for name, cells in self.baselines.items()]
        return min(bills, key=lambda pair: pair[1])

    @property
    def saving(self) -> Interval:
        """How far the bill is under that baseline's. An older record has the bill's interval."""
        ends, to_beat = self.intervals["cost"], self.cheaper_baseline[1]
        older = replace(ends, low=to_beat - ends.high, high=to_beat - ends.low)
        return self.intervals.get("saving_per_1000" if self.at_prevalence else "saving", older)

    def bill(self, cells: Confusion) -> float:
        """The bill that decides: for 1,000 cases in service if that is known, or else for these."""
        prices = self.false_alarm or 0, self.miss or 0
        if self.at_prevalence:
            return 1000 * measures.bill(*prices, self.at_prevalence.prevalence).formula(cells)
        return self.cost_of(cells) or 0

    def in_units(self, amount: float) -> str:
        per = " per 1,000 cases" if self.at_prevalence else ""
        return f"{money(amount)} {self.cost_unit or '(unit not stated)'}{per}"

    def cost_of(self, cells: Confusion) -> float | None:
        if self.false_alarm is None or self.miss is None:
            return None
        return cells.cost(false_alarm=self.false_alarm, miss=self.miss)


def shortest(threshold: float, flags_the_same: Callable[[float], bool], chosen: bool) -> float:
    """Round a threshold as far as leaves its flags alone. One that was typed keeps six digits."""
    shorter = (
        float(Context(digits, rounding).create_decimal(str(threshold)))
        for digits in range(max(3 if chosen else 6, len(f"{abs(threshold):.0f}")), 17)
        for rounding in (ROUND_HALF_EVEN, ROUND_FLOOR)
    )
    return next(filter(flags_the_same, shorter), threshold)


def exact(value: float) -> str:
    return str(value).removesuffix(".0")


def money(value: float) -> str:
    """A price or a bill: 1,250 or 0.35 or 1,250.50."""
    return f"{value:.3g}" if 0 < abs(value) < 1 else f"{value:,.2f}".removesuffix(".00")


def percent(part: float) -> str:
    """45% or 4.3% or 99.95%: only all of them is 100%, and only none is 0%."""
    digits = max(0, -math.floor(math.log10(min(part, 1 - part) or 1)) - 1)
    return f"{part * 100:.{digits}f}".removesuffix(".0") + "%"
