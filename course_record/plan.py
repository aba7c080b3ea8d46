"""How a record arrives at its threshold, and which of its options go together."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from course_lib.metrics.thresholds import Sweep
from course_lib.validation import inputs
from course_record.facts import CHOSEN_ON

# Each reads as "with these options, and without those, say this".
CLASHES = [
    ("scores predicted", "", "Give {scores} or {predicted}, and not both."),
    ("", "scores predicted", "Give the model's output: {scores}, or else {predicted}."),
    *(
        (f"predicted {name}", "", f"{{predicted}} has no scores, so leave out {{{name}}}.")
        for name in ("threshold", "min_recall", "validation", "lower_is_positive", "score_means")
    ),
    ("against_rest", "positive", "{against_rest} needs {positive}, the one class to detect."),
    ("versus_threshold", "versus", "{versus_threshold} needs {versus}, the second model."),
    (
        "threshold versus",
        "versus_threshold",
        "The same threshold can mean different things to two models. Give {versus_threshold} too, "
        "or leave out {threshold} and have both chosen.",
    ),
    (
        "threshold validation",
        "",
        "{validation} is for choosing a threshold, and you gave {threshold}. Leave one of the two "
        "out. To say where yours came from, use {chosen_on}.",
    ),
    ("threshold min_recall", "", "{min_recall} chooses the threshold, so leave out {threshold}."),
    (
        "",
        "threshold predicted miss beta min_recall",
        "Give a threshold, or a way to choose one: the prices of both mistakes, {min_recall}, "
        "or {beta}.",
    ),
    (
        "miss beta",
        "threshold predicted min_recall",
        "Prices and a beta would choose different thresholds. Keep the prices.",
    ),
]


class Spellings(dict[str, str]):
    """An option as both the command and Python spell it."""

    def __missing__(self, name: str) -> str:
        return f"--{'score' if name == 'scores' else name.replace('_', '-')} ({name}=)"


def check_options(given: Collection[str], chosen_on: str | None) -> None:
    """Refuse options that contradict each other. `given` names those that are in use."""
    check_choice(chosen_on, "chosen_on", CHOSEN_ON)
    if ("false_alarm" in given) != ("miss" in given):
        raise ValueError("Only one mistake has a price. Give both: a false alarm and a miss.")
    for present, absent, message in CLASHES:
        if set(given) >= set(present.split()) and set(given).isdisjoint(absent.split()):
            raise ValueError(message.format_map(Spellings()))
    chooser = "validation" if "validation" in given else "reported"
    if set(given).isdisjoint(["threshold", "predicted"]) and chosen_on not in (None, chooser):
        raise ValueError(
            f"The threshold is being chosen here, on {CHOSEN_ON[chooser]}, so it cannot have been "
            f"chosen on {chosen_on!r}. Give the threshold itself, or the validation data."
        )


def check_choice(value: str | None, name: str, choices: Collection[str]) -> None:
    if value not in (None, *choices):
        raise ValueError(f"{name} is {value!r}. Choose one of {inputs.listed(list(choices))}.")


@dataclass(frozen=True)
class Aim:
    """What the model is judged by."""

    prices: tuple[float, float] | None
    beta: float | None
    min_recall: float | None
    prevalence: float | None  # in service

    @classmethod
    def of(
        cls,
        false_alarm: float | None,
        miss: float | None,
        beta: float | None,
        min_recall: float | None,
        prevalence: float | None,
    ) -> "Aim":
        if min_recall is not None:
            min_recall = inputs.number(min_recall, "min_recall", 0, 1)
        if prevalence is not None:
            prevalence = inputs.number(prevalence, "prevalence")
            if not 0 < prevalence < 1:
                raise ValueError(f"prevalence is {prevalence}. Give a share between 0 and 1.")
        beta = None if beta is None else inputs.amount(beta, "beta")
        return cls(inputs.prices(false_alarm, miss), beta, min_recall, prevalence)

    @property
    def name(self) -> str:
        return "recall" if self.min_recall is not None else "cost" if self.prices else "fbeta"

    def choose(self, sweep: Sweep) -> float:
        if self.min_recall is not None:
            return sweep.for_recall(self.min_recall)
        weight: float = 1  # how many negatives in service each one here stands for
        if self.prevalence is not None:
            c = sweep.at(math.inf)
            weight = (1 - self.prevalence) / self.prevalence * c.positives / c.negatives
        if self.prices:
            return sweep.cheapest(false_alarm=self.prices[0] * weight, miss=self.prices[1])
        return sweep.best_fbeta((self.beta or 0) / math.sqrt(weight))  # the same, by algebra


def share_cases(one: Sweep, other: Sweep) -> bool:
    """Whether two sets agree, score by score, far better than two separate samples would.

    Equal scores prove nothing, as rounded scores often are. So this is a chi-squared test that
    asks whether the fit is too good.
    """
    levels = np.union1d(one.distinct_scores, other.distinct_scores)
    ours, theirs = (
        np.concatenate(
            [-np.diff(r.at_least(levels), append=0) for r in (s.positive_scores, s.negative_scores)]
        )
        for s in (one, other)
    )
    if np.array_equal(ours, theirs):
        return True
    ours, both = ours[ours + theirs > 0], (ours + theirs)[ours + theirs > 0]
    share = ours.sum() / both.sum()
    if len(both) < 10 or share in (0, 1):
        return False
    spread = both * share * (1 - share)
    misfit = ((ours - both * share) ** 2 / spread).mean()  # about 1 for separate samples
    variance = (2 + (1 - 6 * share * (1 - share)) / spread).mean() / len(both)
    # Its cube root is close to a bell curve (Wilson and Hilferty).
    return bool(misfit < 0.8 and 1 - misfit ** (1 / 3) > 5 * math.sqrt(variance / 9))
