"""What several lessons' declarations use: trial inputs, and facts for messages to quote."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import course_lib as cl
from course_lib.practice import Mistake

# TP, FP, FN and TN. The small ones leave a row or a column empty, to bring out 0/0.
CELLS = [
    (0, 0, 0, 0), (0, 0, 0, 9), (0, 0, 4, 6), (0, 3, 0, 7), (0, 2, 3, 6), (9, 0, 0, 0),
    (1, 3, 1, 2), (3, 1, 2, 4), (6, 2, 9, 3), (5, 0, 3, 12), (7, 4, 0, 9), (8, 5, 2, 0),
    (18, 12, 6, 164), (45, 5, 55, 895), (2, 98, 1, 9_899), (130, 870, 20, 48_980),
]  # fmt: skip

# The scores in `scored` start at 1, where a grid from 0 to 1 flags everything, as other mistakes
# do too. On these, such a grid works, and the other mistakes do not.
UNDER_ONE = (
    [False, False, True, False, False, True, True],
    [0.25, 0.15, 0.35, 0.55, 0.45, 0.85, 0.75],
)
GRID = np.linspace(0, 1, 101)


def _truth(cases: str) -> list[bool]:
    return [one == "+" for one in cases]


# What `scored` never has. A task that says "scores" allows all of these.
OTHER_SCALES = [
    UNDER_ONE,
    (_truth("+-+-+--"), [-1.5, -3.25, 0.0, -0.5, 2.25, -1.5, -7.0]),
    (_truth("-+-++--"), [-9, -2, -4, -6, -3, -8, -5]),
    (_truth("-++-+--+"), [250, 120, 900, 101, 640, 130, 40, 300]),
    (_truth("+--+-+--"), [2, 8, 3, 1, 9, 6, 4, 7]),  # worse than guessing
    ([n % 3 == 0 or n > 110 for n in range(130)], [n // 2 + 30 * (n % 3 == 0) for n in range(130)]),
]
NEARLY_TIED = (_truth("+--+-+-"), [0.50003, 0.50001, 0.50004, 0.50006, 0.50002, 0.50005, 0.49999])


def scored(count: int = 24) -> list[tuple[list[bool], list[int]]]:
    """Short lists of truth and scores, each with both classes. Many hold tied scores."""
    rng = random.Random(1)  # whose random() is promised to be the same in every Python
    cases = [([True, False], [5, 5]), ([False, True, False], [2, 5, 7])]
    while len(cases) < count:
        actual = [rng.random() < 0.4 for _ in range(4 + len(cases) // 3)]
        if any(actual) and not all(actual):
            cases.append((actual, [1 + int(7 * rng.random()) + 2 * real for real in actual]))
    return cases


def any_scores() -> list[tuple[list[bool], list[Any]]]:
    """Truth and scores of every sort, each with both classes."""
    return [*scored(), *OTHER_SCALES, NEARLY_TIED]


def with_thresholds() -> list[tuple[list[bool], list[Any], float]]:
    """Truth, with a real case in it, scores, and a threshold: on a score, or off them all."""
    return [
        *((actual, scores, 3 + i % 5) for i, (actual, scores) in enumerate(scored(), 2)),
        *((*case, case[1][case[0].index(True)]) for case in [*OTHER_SCALES, NEARLY_TIED]),
        *((*OTHER_SCALES[1], threshold) for threshold in (-8, -1.25, 0, 0.25, 3)),
        (*NEARLY_TIED, 0.50004),
        (*OTHER_SCALES[3], 260),
        (*OTHER_SCALES[-1], 60),
        (_truth("+++++"), [6, 2, 5, 9, 4], 4.5),
    ]


def drawn_scores(dice: np.random.RandomState) -> tuple[NDArray, NDArray]:
    """Truth, with both classes in it, and scores that often tie, on a scale of their own."""
    cases = dice.randint(8, 40)
    actual = dice.permutation(cases) < dice.randint(2, cases - 1)
    levels = dice.randint(9, size=cases) + 2 * actual
    return actual, (levels + dice.randint(-12, 12)) * dice.choice([0.125, 0.5, 1, 25])


def not_all_drawn(name: str, drawn: int) -> ValueError:
    """An assignment's words are kept apart from its dice, so the two can come to differ."""
    return ValueError(
        f"facts.py draws from {drawn} of the {name}, and that is not how many there are. Change it "
        "there too, before the assignment is released: that gives each student another case."
    )


def safe_to_round(share: float) -> bool:
    """Whether two decimals are enough for it. That must not depend on a student's own draws."""
    return 0.1 <= share <= 0.99


def on_a_grid(answer: Any, when: Any = None) -> Mistake:
    """The mistake of trying thresholds from 0 to 1 only."""
    message = (
        "You seem to try only thresholds from 0 to 1, but scores can be any numbers, as they are "
        "below. Take the thresholds from the scores themselves."
    )
    return Mistake("thresholds from a fixed grid", answer, message, when=when)


def ties_split(metric: Callable[..., float], cure: str) -> Mistake:
    """The mistake of taking tied cases one at a time, in whatever order a sort leaves them."""

    def nudged(real_by: float, actual: NDArray, scores: NDArray, *rest: Any) -> float:
        ranks = np.unique(scores, return_inverse=True)[1]
        return metric(actual, ranks + real_by * actual + np.arange(len(ranks)) / 1e4, *rest)

    def some_order_gives(call: Any) -> bool:
        actual, scores, *rest = list(vars(call).values())[:-2]
        ends = [nudged(by, np.array(actual), np.array(scores), *rest) for by in (-0.4, 0.4)]
        return min(ends) - 1e-3 <= call.got <= max(ends) + 1e-3

    message = (
        "This is right until two scores tie, as they do below. Your result is as if tied cases "
        f"came one at a time, but no threshold can separate them. {cure}"
    )
    return Mistake("a tie split", partial(nudged, 0), message, when=some_order_gives)


def described(cells: cl.Confusion) -> dict[str, Any]:
    """A learner's matrix as facts for a message to quote."""
    names = "tp fp fn tn flagged positives negatives accuracy precision recall f1"
    return {name: getattr(cells, name) for name in names.split()}
