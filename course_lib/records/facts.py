"""What an evaluation record holds. None means "not stated", and NaN means "undefined"."""

from dataclasses import dataclass

from course_lib.metrics.binary import Confusion
from course_lib.records.uncertainty import Interval
from course_lib.views.curve import Curve

SCORE_MEANS = {
    "probability": "a probability",
    "ranking": "only a ranking: higher is more likely, but the number is not a probability",
}
CHOSEN_ON = {
    "validation": "validation data",
    "training": "the data that trained the model",
    "reported": "the same cases that are reported here",
    "advance": "no data: it was fixed in advance",
}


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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Facts:
    title: str | None
    source: str | None  # the file's name
    positive_class: str | None
    split: str | None
    score_means: str | None
    threshold: float
    chosen_by: str | None  # "cost" or "fbeta", when the record made the choice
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
    curve: Curve

    @property
    def roc_auc(self) -> float:
        return self.curve.roc_auc

    @property
    def average_precision(self) -> float:
        return self.curve.average_precision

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
        bills = [(name, self.cost_of(cells) or 0) for name, cells in self.baselines.items()]
        return min(bills, key=lambda pair: pair[1])

    def cost_of(self, cells: Confusion) -> float | None:
        if self.false_alarm is None or self.miss is None:
            return None
        return cells.cost(false_alarm=self.false_alarm, miss=self.miss)


def exact(value: float) -> str:
    """A threshold in every digit, since a rounded one flags other cases."""
    return str(value).removesuffix(".0")


def money(value: float) -> str:
    """A price or a bill: 1,250 or 0.35 or 1,250.50."""
    return f"{value:.3g}" if 0 < value < 1 else f"{value:,.2f}".removesuffix(".00")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
