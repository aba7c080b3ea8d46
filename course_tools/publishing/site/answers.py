"""Put every answer to a question to the real checker, and keep what it says as a table.

A page has no Python. Its script finds the class of what is in each box, and looks the classes up.
"""

import math
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from typing import Literal, NamedTuple, Self, TypedDict

from course_checker.agreement import agrees
from course_checker.course import Course
from course_checker.exercise import Exercise
from course_checker.shapes import out_of_range
from course_checker.slips import slips
from course_checker.verdict_display import as_html
from course_lib.practice import Choice, Number, Numbers, Selection
from course_tools.publishing.site.stretches import Line, cut, edges_around, edges_for

MOST_ROWS = 5_000  # a question that needs a longer table is left to the notebook


class Reply(NamedTuple):
    status: str
    html: str
    mistake: str
    right: bool  # which a sealed question's status does not say
    lesson: str  # the stem of the one to go back to, or "" if the course has dropped it
    correction: str  # what a closing quiz says of a wrong answer, once its plan is asked for


class ReplyTable(TypedDict):
    lines: list[Line]  # one for each box that takes a number
    sizes: list[int]  # how many classes each box has
    rows: list[int]  # the reply to each mix of classes. The last box's class changes fastest
    replies: list[Reply]


@dataclass(frozen=True)
class Form:
    kind: Literal["text", "radio", "checkbox"]
    labels: Sequence[str]
    table: ReplyTable


class Typed(float):
    """A number that a message quotes as a gap, which the page fills with the learner's own."""

    box: str

    def __new__(cls, value: float, box: object = 0) -> Self:
        typed = super().__new__(cls, value)
        typed.box = str(box)
        return typed

    def __str__(self) -> str:
        return f"\0{self.box}\0"

    def __format__(self, spec: str) -> str:
        counting_digits = re.fullmatch(r"\.\d+f", spec)  # as `written` does before it writes
        return super().__format__(spec) if counting_digits else str(self)

    def __add__(self, other: float) -> "Typed":
        return Typed(float(self) + float(other), "total")

    __radd__ = __add__


def form_for(exercise: Exercise, table: ReplyTable) -> Form:
    if isinstance(exercise, Choice):
        return Form("radio", exercise.options, table)
    if isinstance(exercise, Selection):
        return Form("checkbox", exercise.options, table)
    labels = list(exercise.right) if isinstance(exercise, Numbers) else [exercise.name]
    return Form("text", labels, table)


def table_for(course: Course, exercise: Exercise, closing: bool = False) -> ReplyTable | None:
    """None if no table holds its answers, or if to list its options would be to answer it."""

    def reply(answer: object) -> Reply:
        verdict = exercise.judge({"value": answer})
        shown = exercise.form({"value": answer}) if exercise.sealed else verdict
        lesson = course.lesson(verdict.lesson)
        right = verdict.status == "right"
        stem = lesson.stem if lesson else ""
        correction = _with_gaps(verdict.message) if closing and verdict.status == "wrong" else ""
        return Reply(
            shown.status, _with_gaps(shown.message), shown.mistake, right, stem, correction
        )

    def table(
        boxes: Sequence[Sequence[object]],
        answer: Callable[[Sequence[object]], object] = lambda mix: mix[0],
        lines: Sequence[Line] = (),
    ) -> ReplyTable | None:
        sizes = [len(box) for box in boxes]
        if math.prod(sizes) > MOST_ROWS:
            return None
        replies: dict[Reply, int] = {}
        rows = [replies.setdefault(reply(answer(mix)), len(replies)) for mix in product(*boxes)]
        return ReplyTable(lines=[*lines], sizes=sizes, rows=rows, replies=[*replies])

    # By exact type, since a kind that is derived from one of these may have rules of its own.
    if type(exercise) is Number:
        line, samples = cut(_edges(exercise), lambda number: reply(Typed(number)))
        return table([[Typed(one) for one in samples]], lines=[line])
    if type(exercise) is Numbers:
        keys = list(exercise.right)
        cuts = [_cut_for(exercise, key) for key in keys]
        boxes = [[Typed(one, n) for one in samples] for n, (_, samples) in enumerate(cuts)]
        lines = [line for line, _ in cuts]
        return table(boxes, lambda mix: dict(zip(keys, mix, strict=True)), lines)
    if type(exercise) is Choice and exercise.mistakes:
        return table([exercise.options])
    if type(exercise) is Selection and set(exercise.options) != set(exercise.right):
        ticks = [(None, option) for option in exercise.options]
        return table(ticks, lambda mix: list(filter(None, mix)))
    return None


def _with_gaps(message: str) -> str:
    return re.sub("\0(\\w+)\0", r'<span data-box="\1"></span>', as_html(message))


def _edges(number: Number) -> set[float]:
    edges = edges_for(number.right, [one.answer for one in number.mistakes], number.tolerance)
    edges |= {end for one in number.mistakes for end in one.between or ()}
    pairs = permutations(number.counts.values(), 2)
    return edges | set(edges_around({part / whole for part, whole in pairs if 0 < part < whole}))


def _cut_for(numbers: Numbers, key: str) -> tuple[Line, list[float]]:
    """Two numbers in one box are alike if they pass and fail the same tests."""
    right, tolerance = numbers.right[key], numbers.tolerance
    wrong = [one.answer[key] for one in numbers.mistakes if key in one.answer]

    def tests(got: float) -> Hashable:
        return (
            tuple(agrees(got, one, tolerance) for one in (right, *wrong)),
            tuple(slip.name for slip in slips(got, right)),
            numbers.sealed and out_of_range(Typed(got), right, key, tolerance),
        )

    return cut(edges_for(right, wrong, tolerance), tests)
