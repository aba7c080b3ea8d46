"""What every exercise has in common, and the two steps that mark it.

    verdict = exercise.judge(exercise.observe(namespace))

`check` takes both steps in the notebook. A grader sends `exercise.probe` to the student's kernel,
calls `observe.observe(probe, globals())` there, and judges the result in its own process.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from keyword import iskeyword
from typing import Any, Literal

from course_checker.course import LessonName
from course_checker.json_values import from_json_value
from course_checker.observe import Observation, Probe, observe
from course_checker.shapes import is_blank, is_list_of, keyed_as, misfit, shape_of
from course_checker.wording import filled, listed

Status = Literal[
    "right",
    "wrong",
    "ready",  # present and of the right form: all that `Exercise.form` will say
    "unanswered",  # still the `...` that the notebook came with
    "missing",  # nothing has that name
    "malformed",  # such as text where a number belongs
    "error",  # the learner's function raised, or the observation cannot be read
]

_UNREADABLE = (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RuntimeError)


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that we expect, and what a tutor would say to it.

    >>> from course_checker.kinds import Number
    >>> mixed_up = Mistake("precision for recall", 3 / 5, "{got} is the precision.")
    >>> Number(name="recall", right=3 / 4, mistakes=[mixed_up]).mark(0.6).message
    '0.6 is the precision.'
    """

    name: str  # a few words for a teacher's summary, such as "recall for precision"
    answer: Any  # what a learner who makes it hands in: a value, or a function
    message: str  # {got} is the learner's value, and `backticks` mark code
    lesson: LessonName | None = None  # the lesson that cures it, if not the exercise's own
    when: Callable[[Any], object] | None = None  # its test, in an `Open` or a `Function`
    between: tuple[float, float] | None = None  # its range, in a `Number`, in place of `tolerance`

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not isinstance(self.message, str):
            raise ValueError(
                "a Mistake takes its name, the wrong answer and a message, in that order, as in "
                '`Mistake("recall for precision", 3 / 4, "That is recall.")`.'
            )


@dataclass(frozen=True)
class Verdict:
    """The mark for one answer. `message` may quote the learner, so escape it in a page."""

    exercise: str
    status: Status
    message: str
    points: int  # all or nothing, as in nbgrader
    possible: int
    lesson: LessonName  # the lesson to go back to
    mistake: str = ""  # the name of the mistake, if it was recognised
    detail: str = ""  # lines to show as code, such as the call that failed


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """One answer to find and mark. Use a kind from kinds.py, or functions.Function.

    Exercises are ordinary values, so they can be built at run time from a student's own case.
    """

    name: str  # of the learner's variable or function: unique in the course, and never changed
    right: Any
    lesson: LessonName = ""  # the one that teaches it, if not the notebook's own
    why: str = ""  # said after a right answer
    mistakes: Sequence[Mistake] = ()
    otherwise: str = ""  # said after a wrong answer that we did not expect
    hints: Sequence[str] = ()  # up to three, from a nudge to nearly the answer
    points: int = 1
    sealed: bool = False  # `check` reports only the form, never right or wrong

    def __post_init__(self) -> None:
        named = isinstance(self.name, str) and self.name.isidentifier() and not iskeyword(self.name)
        self._need(named, "the name needs to be one that Python allows, such as `axle_recall`.")
        self._need(
            is_list_of(self.hints, str),
            '`hints` needs to be a list of texts, even if there is one: `hints=["Count."]`.',
        )
        self._need(
            is_list_of(self.mistakes, Mistake),
            "`mistakes` needs to be a list, even if there is one: `mistakes=[Mistake(...)]`.",
        )
        self._need(
            is_list_of([self.why, self.otherwise], str),
            "`why` and `otherwise` each need to be one text. Look for a stray comma.",
        )
        self._need(
            type(self.points) is int and self.points >= 0,
            "`points` needs to be a whole number, 0 or more.",
        )
        self._check_declaration()

    def _check_declaration(self) -> None:
        """Raise if `right`, or a mistake's answer, is not what this kind of exercise takes."""

    def _need(self, holds: object, cure: str) -> None:
        if not holds:
            raise ValueError(f"in {self.name!r}, {cure}")

    def _need_answers(self, fits: Callable[[Any], object], wanted: str) -> None:
        self._need(fits(self.right), f"`right` is {self.right!r:.60}, but needs to be {wanted}")
        for one in self.mistakes:
            self._need(fits(one.answer), f"the answer of {one.name!r} needs to be {wanted}")

    @property
    def probe(self) -> Probe:
        return {"name": self.name}

    def observe(self, namespace: Mapping[str, object]) -> Observation:
        return observe(self.probe, namespace)

    def form(self, observation: object) -> Verdict:
        """Whether the answer is there and has the right form ("ready"). It earns no points."""
        return self._mark(observation, self._ready)

    def judge(self, observation: object) -> Verdict:
        """Points and a diagnosis. Anything that `observe` could not have returned is an "error"."""
        return self._mark(observation, self._compare)

    def mark(self, answer: object) -> Verdict:
        """The verdict on an answer that is given directly, and not found by its name."""
        return self.judge(self.observe({self.name: answer}))

    def _mark(self, observation: Any, then: Callable[[Any], Verdict]) -> Verdict:
        try:
            if observation.get("missing"):
                return self._verdict(
                    "missing",
                    f"Nothing is called `{self.name}`. Run the code cell that holds your answer, "
                    "and see that it ends without an error and that the name is spelled this way.",
                )
            answer = self._read(observation)
            return answer if isinstance(answer, Verdict) else then(answer)
        # The observation comes from a kernel that ran a student's code, so it may be anything.
        except _UNREADABLE as error:
            cause = f"{type(error).__name__}: {error!s:.200}"
            return self._verdict("error", f"The answer `{self.name}` could not be read.", "", cause)

    def _read(self, observation: Any) -> Any:
        """The answer, or a Verdict if it is blank or has the wrong form."""
        value = from_json_value(observation["value"])
        if is_blank(value):
            return self._verdict("unanswered", self._blank())
        value = self._tidied(value)
        fault = self._misfit(value)
        return self._verdict("malformed", fault) if fault else value

    def _blank(self) -> str:
        return f"Set `{self.name}` to your answer, in place of the `...`, and run that cell."

    def _tidied(self, value: Any) -> Any:
        return keyed_as(self.right, value)

    def _misfit(self, value: Any) -> str:
        return misfit(value, shape_of(self.right), self.name)

    def _ready(self, answer: Any) -> Verdict:
        if fault := self._impossible(answer):
            return self._verdict("malformed", fault)
        return self._verdict("ready", "It has the right form.")

    def _impossible(self, answer: Any) -> str:
        """Why no case could have this answer. `judge` skips this, to name the mistake behind it."""
        return ""

    def _compare(self, answer: Any) -> Verdict:
        raise NotImplementedError

    def _verdict(
        self, status: Status, message: str, mistake: str = "", detail: str = ""
    ) -> Verdict:
        points = self.points if status == "right" else 0
        return Verdict(
            self.name, status, message.strip(), points, self.points, self.lesson, mistake, detail
        )

    def _named(
        self, mistake: Mistake, facts: Mapping[str, Any], opening: str = "", detail: str = ""
    ) -> Verdict:
        message = f"{opening} {filled(mistake.message, facts)}"
        verdict = self._verdict("wrong", message, mistake.name, detail)
        return replace(verdict, lesson=mistake.lesson or self.lesson)


def cannot_tell(mistakes: Sequence[Mistake]) -> str:
    """What to say when these mistakes all give the same answer, or "" if they are one mistake."""
    names = list(dict.fromkeys(mistake.name for mistake in mistakes))
    if len(names) < 2:
        return ""
    either = listed([f'"{name}"' for name in names], "or")
    return f"More than one mistake gives this answer. It may be {either}."
