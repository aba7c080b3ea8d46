"""All that a student's kernel needs of their case, as JSON, with no answer in it.

A question travels as its form. The checker tells the form of an answer from the kind of value that
is right, so each right value is replaced by a fixed one of its kind.
"""

import hmac
import json
import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache
from inspect import Parameter, Signature, signature
from numbers import Integral
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from course_checker.assignments.case import Case, Written
from course_checker.course import Course
from course_checker.exercise import Exercise, Mistake
from course_checker.functions import Function
from course_checker.json_values import as_observed, from_json_value, to_json_value
from course_checker.kinds import Choice, Number, Numbers, Open, Selection
from course_checker.observe import as_arguments
from course_checker.scales import OnAScale

VERSION = 1
COUNT, SHARE, AMOUNT, ANY_NUMBER = 2, 0.5, 2.5, -2.5
KINDS: dict[str, type[Any]] = {
    one.__name__: one for one in (Number, Numbers, Choice, Selection, Function)
}
KINDS["Threshold"] = OnAScale


class NotOnRoster(ValueError):
    """This id has no private case. The message is for the student."""

    def __init__(self, student_id: str, message: str = "") -> None:
        super().__init__(
            message
            or f"The id `{student_id}` is not on this course's roster. Check it against the id "
            "that your instructor gave you. If you joined late, ask for the newest handout."
        )


def as_sheet(case: Case, private: bool = False, others: Sequence[Case] = ()) -> str:
    """Each form is made wide enough for the `others` too, so that it tells nothing of this case."""
    peers = [question for one in (case, *others) for question in one.questions]
    sheet = {
        "version": VERSION,
        "private": private,
        "brief": list(case.brief),
        "data": {name: np.asarray(values).tolist() for name, values in case.data.items()},
        "forms": [_form(q, [p for p in peers if p.name == q.name]) for q in case.questions],
        "written": case.written and case.written.prompt,
    }
    return json.dumps(sheet, separators=(",", ":"))


def from_sheet(text: str) -> Case:
    sheet = json.loads(text)
    if sheet["version"] > VERSION:
        raise ValueError("This handout was made by a newer metrics-course. Upgrade yours.")
    data = {name: np.array(values) for name, values in sheet["data"].items()}
    written = Written(sheet["written"], ()) if sheet["written"] else None
    questions = tuple(_stand_in(**form) for form in sheet["forms"])
    return Case(tuple(sheet["brief"]), data, questions, written=written, keyed=False)


def archive_of(course: Course, assignment: str) -> Path:
    """Where a private handout keeps an assignment's sheets, in place of its key."""
    return course.keys / f"{assignment}.cases.zip"


def entry_name(salt: bytes, student_id: str) -> str:
    return hmac.digest(salt, student_id.encode(), "sha256").hex()[:32] + ".json"


def archived(path: Path, student_id: str) -> str:
    try:
        with ZipFile(path) as archive:
            text = archive.read(entry_name(archive.read("salt"), student_id)).decode()
    except KeyError:
        raise NotOnRoster(student_id) from None
    except BadZipFile:
        raise ValueError(f"{path} is damaged. Download the handout again.") from None
    if ending := json.loads(text).get("resit"):
        raise NotOnRoster(
            student_id,
            "You have a resit of this assignment, with a new brief. To see it, add "
            f"`{ending}` to the end of your usual id, and run the notebook again from the top.",
        )
    return text


def _form(question: Exercise, peers: Sequence[Exercise]) -> dict[str, Any]:
    kind = next((name for name, one in KINDS.items() if isinstance(question, one)), "Open")
    form: dict[str, Any] = {"kind": kind, "name": question.name, "points": question.points}
    if isinstance(question, Function):
        calls = _calls(question.right, pickle.dumps(question.inputs))
        return form | calls | {"by_hand": question.by_hand}
    if isinstance(question, Choice | Selection):
        right = {question.right} if isinstance(question, Choice) else set(question.right)
        return form | {"options": question.options if set(question.options) - right else []}
    if isinstance(question, OnAScale):
        return form | {"right": COUNT, "scores": [question.top]}
    if getattr(question, "tolerance", None):  # its size could tell the size of the answer
        form["tolerance"] = 1
    return form | {"right": _of_its_kind([peer.right for peer in peers])}


@lru_cache(maxsize=8)  # as a rule, the whole class is asked for the same function
def _calls(function: Callable[..., object], pickled_inputs: bytes) -> dict[str, Any]:
    inputs = [to_json_value(call) for call in pickle.loads(pickled_inputs)]
    with np.errstate(all="ignore"):
        results = [as_observed(function(*as_arguments(from_json_value(call)))) for call in inputs]
    parameters = list(signature(function).parameters)
    return {"right": _of_its_kind(results), "parameters": parameters, "inputs": inputs}


def _of_its_kind(values: Sequence[Any]) -> Any:
    if isinstance(first := values[0], dict):
        return {key: _of_its_kind([one[key] for one in values if key in one]) for key in first}
    if isinstance(first, list | tuple):
        return [_of_its_kind([item for one in values for item in one] or [SHARE])]
    if isinstance(first, str):
        return "?"
    numbers = [value for value in values if value == value]
    if any(number < 0 for number in numbers):
        return ANY_NUMBER
    if all(isinstance(number, Integral) for number in numbers):
        return COUNT
    return SHARE if max(numbers) <= 1 else AMOUNT


def _stand_in(kind: str, **form: Any) -> Exercise:
    if kind == "Function":
        result = form["right"]
        form["right"] = lambda *_: result
        form["right"].__signature__ = Signature(
            [Parameter(name, Parameter.POSITIONAL_ONLY) for name in form.pop("parameters")]
        )
        form["inputs"] = from_json_value(form["inputs"])
    elif kind in ("Choice", "Selection"):
        first, *rest = form.pop("options") or ["?"]
        form["right"] = first if kind == "Choice" else [first]
        form["mistakes"] = [Mistake("", option, "") for option in rest]
    elif kind == "Open":
        form["measure"] = lambda _: {}
        form["mistakes"] = [Mistake("", form["right"], "", when=lambda _: True)]
    question = KINDS.get(kind, Open)(sealed=True, **form)
    object.__setattr__(question, "judge", question.form)  # its `right` is no answer to mark by
    return question
