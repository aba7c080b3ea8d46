"""The form of an answer that is a point on the scale of some numbers."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from course_checker.agreement import is_number
from course_checker.exercise import Exercise
from course_checker.json_values import as_observed


@dataclass(frozen=True, kw_only=True)
class OnAScale(Exercise):
    """A subject says which points are right. A student's handout needs only the form."""

    scores: NDArray = field(compare=False, repr=False)

    def _check_declaration(self) -> None:
        self._need_answers(lambda answer: is_number(as_observed(answer)), "a number.")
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

    def _misfit(self, value: float) -> str:
        if fault := super()._misfit(value):
            return fault
        if math.isnan(value):
            return f"`{self.name}` is `nan`. Put a real number in its place."
        if self.top < value < math.inf:
            return f"No score is above {self.top}, so give a threshold on the same scale."
        return ""
