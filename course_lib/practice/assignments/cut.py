"""A question whose answer is a threshold on the student's own scores."""

import math
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np

from course_lib.metrics.inputs import Array
from course_lib.practice.agreement import is_number
from course_lib.practice.exercise import Exercise, Verdict, cannot_tell
from course_lib.practice.observe import plain, restored
from course_lib.practice.wording import filled


@dataclass(frozen=True, kw_only=True)
class Threshold(Exercise):
    """Any threshold that flags the same cases as `right` is right, and so with each mistake.

    Messages can quote {got} and {flags}. A mistake's `when`, if it has one, must hold as well.

    >>> Threshold(name="cut", right=60, scores=[20, 40, 60]).mark(41).status
    'right'
    """

    scores: Array = field(compare=False, repr=False)

    def _check_declaration(self) -> None:
        self._need_answers(lambda answer: is_number(restored(plain(answer))), "a number.")
        scores = np.asarray(self.scores)
        self._need(
            scores.ndim == 1 and scores.size and scores.dtype.kind in "iuf",
            "`scores` needs to be the list of numbers that the threshold is applied to.",
        )
        object.__setattr__(self, "scores", scores)

    @property
    def top(self) -> float:
        """The top of the scores' scale."""
        return next(top for top in (1, 100, math.inf) if self.scores.max() <= top)

    def _flags(self, threshold: float) -> int:
        return int((self.scores >= threshold).sum())

    def _misfit(self, value: float) -> str:
        if fault := super()._misfit(value):
            return fault
        if math.isnan(value):
            return f"`{self.name}` is `nan`. Put a real number in its place."
        if self.top < value < math.inf:
            return f"No score is above {self.top}, so give a threshold on the same scale."
        return ""

    def _compare(self, answer: float) -> Verdict:
        facts = {"got": answer, "flags": self._flags(answer)}
        if facts["flags"] == self._flags(self.right):
            return self._verdict("right", filled(self.why, facts))
        fitting = {
            one.message: one
            for one in self.mistakes
            if self._flags(one.answer) == facts["flags"]
            if not one.when or one.when(SimpleNamespace(**facts))
        }
        if len(fitting) == 1:
            return self._named(fitting.popitem()[1], facts)
        said = f"{cannot_tell(list(fitting.values()))} {filled(self.otherwise, facts)}"
        return self._verdict("wrong", said.strip() or "That threshold flags other cases.")
