"""What an assignment's key makes of one student's facts."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from course_checker.course import LessonName
from course_checker.exercise import Exercise, Mistake
from course_checker.functions import Function

Answers = Mapping[str, Any]  # by the name of the question
T = TypeVar("T")


@dataclass(frozen=True)
class Written:
    """A few sentences, which a person marks against the rubric.

    >>> Written("Advise your manager.", ["Names a threshold."]).name
    'written_answer'
    """

    name: ClassVar[str] = "written_answer"
    prompt: str
    rubric: Sequence[str]

    def __post_init__(self) -> None:
        if not isinstance(self.prompt, str):
            raise ValueError(
                "the prompt of a Written needs to be one text. Look for a stray comma."
            )
        object.__setattr__(self, "rubric", _tuple_of(str, self.rubric, "the rubric", "texts"))


@dataclass(frozen=True)
class Misreading:
    """One wrong reading of the brief. It is a `Mistake` in each question that it has an answer to.

    >>> Misreading("a price left out", {"bill": 40}, "A miss costs the lost day too.").answers
    {'bill': 40}
    """

    name: str
    answers: Answers
    message: str
    lesson: LessonName | None = None


@dataclass(frozen=True)
class Followed:
    """The later answers that are right, given the student's own wrong answers to `slips`.

    `repeats` names any mistakes of method that these answers also hold, such as `>` for `>=`. The
    first question in which a student makes such a mistake loses its points, and no later one does.

    >>> Followed(["price"], {"bill": 3 * 40}).answers
    {'bill': 120}
    """

    slips: Sequence[str]
    answers: Answers
    repeats: Sequence[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.answers, Mapping):
            raise ValueError('a Followed needs its answers in a dict, such as `{"bill": 120}`.')
        object.__setattr__(self, "slips", _tuple_of(str, self.slips, "`slips`", "names"))
        object.__setattr__(self, "repeats", _tuple_of(str, self.repeats, "`repeats`", "names"))


@dataclass(frozen=True)
class Case:
    """One student's brief, data and questions. Their checks tell the form of an answer, no more.

    >>> from course_checker.kinds import Number
    >>> case = Case(["It found 3 of 4."], {}, [Number(name="found", right=3 / 4)])
    >>> case.questions[0].sealed
    True
    """

    brief: Sequence[str]  # paragraphs
    data: Mapping[str, NDArray]
    questions: Sequence[Exercise]
    misreadings: Sequence[Misreading] = ()
    written: Written | None = None
    follow: Callable[[Answers], Iterable[Followed]] | None = None  # is given the wrong answers
    keyed: bool = True  # False in a private handout, whose questions know only their form

    def __post_init__(self) -> None:
        """Whatever a key gives, those who read a case get tuples and arrays."""
        if not isinstance(self.data, Mapping):
            raise ValueError('`data` needs to be a dict, such as `{"scores": scores}` or `{}`.')
        if not isinstance(self.written, Written | None):
            raise ValueError('`written` needs to be `Written("The question.", ["The rubric."])`.')
        if self.follow is not None and not callable(self.follow):
            raise ValueError("`follow` needs to be a function. Give its name, with no brackets.")
        tidied = {
            "brief": _tuple_of(str, self.brief, "`brief`", "paragraphs"),
            "data": {name: _column(name, values) for name, values in self.data.items()},
            "questions": _tuple_of(Exercise, self.questions, "`questions`", "questions"),
            "misreadings": _tuple_of(Misreading, self.misreadings, "`misreadings`", "Misreadings"),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        if self.keyed:
            object.__setattr__(self, "questions", tuple(map(self._sealed, self.questions)))

    def seeded(self, seed: bytes) -> Self:
        """This case, with its functions' trials drawn from `seed`."""
        questions = tuple(
            replace(one, seed=seed) if isinstance(one, Function) else one for one in self.questions
        )
        case = copy(self)  # `replace` would add each misreading to its questions again
        object.__setattr__(case, "questions", questions)
        return case

    def _sealed(self, question: Exercise) -> Exercise:
        misread = [
            Mistake(one.name, one.answers[question.name], one.message, one.lesson)
            for one in self.misreadings
            if question.name in one.answers
        ]
        # On some cases a mistake happens to give the right answer. It is not named there.
        mistakes = [one for one in (*question.mistakes, *misread) if one.answer != question.right]
        return replace(question, sealed=True, mistakes=mistakes)


def _tuple_of(kind: type[T], given: object, what: str, items: str) -> tuple[T, ...]:
    """One item alone stands for a list of one."""
    found = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for item in found:
        if not isinstance(item, kind):
            raise ValueError(f"{what} needs to be a list of {items}, but has {item!r:.60}.")
    return found


def _column(name: str, values: object) -> NDArray:
    """Data travels to a student as JSON, and arrives as an array."""
    column = np.asarray(values)
    if not column.ndim:
        raise ValueError(
            f"`data` holds lists or arrays, but {name!r} is {values!r:.60}. Put a single value in "
            "the words of the brief, or in a list of one."
        )
    if column.dtype.kind not in "biufU":
        try:
            json.dumps(column.tolist())
        except TypeError:
            raise ValueError(
                f"`data` holds numbers, texts, True and False, but {name!r} has something else. "
                "Write a date as text."
            ) from None
    return column
