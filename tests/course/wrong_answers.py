"""Wrong answers that a learner could give to any exercise, made from its worked solution."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from inspect import signature
from typing import Any

import nbformat
import numpy as np

import course_lib as cl
from course_lib.practice import Function
from tests.course.declared import COURSE

CONSTANTS = [0, 1, 0.5, -1, math.nan, math.inf]


@cache
def solutions() -> dict[str, str]:
    """The code of each answer cell, by the answer's name."""
    return {
        cell.metadata.nbgrader.grade_id: cell.source
        for stem in COURSE.practice
        for cell in nbformat.read(COURSE.solutions / f"{stem}.ipynb", as_version=4).cells
        if cell.metadata.get("nbgrader", {}).get("solution")
    }


def defined(name: str, source: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"np": np, "cl": cl}
    exec(source, namespace)
    return namespace[name]


def functions(exercise: Function) -> Iterator[tuple[str, Callable[..., Any]]]:
    """Each fault that can be put into this exercise's solution, and the function that has it."""
    name, source = exercise.name, solutions()[exercise.name]
    right, parameters = defined(name, source), list(signature(exercise.right).parameters)

    def changing(**changes: Callable[[Any], Any]) -> Callable[..., Any]:
        steps = [changes.get(one.rpartition("_")[2], lambda same: same) for one in parameters]
        return lambda *call: right(*(step(x) for step, x in zip(steps, call, strict=True)))

    for constant in CONSTANTS:
        result = [constant] * 3 if name == "my_recalls" else constant
        yield f"always {constant}", lambda *_, result=result: result
    if "actual" in " ".join(parameters):
        yield "the other class", changing(actual=np.logical_not)
    if "tn" in parameters:
        yield "the other class", lambda *cells: right(*cells[::-1])
    if "scores" in " ".join(parameters):
        for way, step in [("first", -1e-7), ("last", 1e-7)]:
            nudged = changing(scores=lambda s, step=step: s + step * np.arange(len(s)))
            if not re.search(r"threshold|target|val_", " ".join(parameters)):
                yield f"ties split, {way} on top", nudged
    if ">=" in source:
        yield "> for >=", defined(name, source.replace(">=", ">", 1))
    if (indented := source.replace("\n    return min", "\n        return min")) != source:
        yield "return inside the loop", defined(name, indented)
        ordered = indented.replace("[*scores,", "[*sorted(scores),")
        yield "return inside the sorted loop", defined(name, ordered)
