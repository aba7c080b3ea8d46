"""A question whose answer is a threshold on the student's own scores."""

from dataclasses import dataclass
from types import SimpleNamespace

from course_checker.exercise import Verdict, cannot_tell
from course_checker.scales import OnAScale
from course_checker.wording import filled


@dataclass(frozen=True, kw_only=True)
class Threshold(OnAScale):
    """Any threshold that flags the same cases as `right` is right, and so with each mistake.

    Messages can quote {got} and {flags}. A mistake's `when`, if it has one, must hold as well.

    >>> Threshold(name="cut", right=60, scores=[20, 40, 60]).mark(41).status
    'right'
    """

    def _flags(self, threshold: float) -> int:
        return int((self.scores >= threshold).sum())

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
