"""Cut the number line into stretches, in each of which the checker says one thing.

This knows only where a verdict might change. What the verdict is, the checker is asked.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import pairwise
from typing import TypedDict

from course_checker.agreement import fewest_places, is_number, is_share

OFF_CENTRE = 0.381966  # so that a probe inside a stretch is no round number


class Line(TypedDict):
    """A stretch is its lowest number and its class. It runs up to the next stretch."""

    whole: list[tuple[float, int]]
    broken: list[tuple[float, int]]  # for every number that is not whole
    special: dict[str, int]  # for "nan", "inf" and "-inf"


def edges_for(right: float, wrong: Iterable[object], tolerance: float | None) -> set[float]:
    """Around the right answer, the mistakes, and what a slip makes of them."""
    known = [float(one) for one in (right, *wrong) if is_number(one)]  # type: ignore[arg-type]
    edges = {0.0, 1.0, 100.0, *edges_around([1 - right, 1 / (right or 1)])}
    edges.update(around := set(edges_around(known)))
    if is_share(right):
        edges.update(100 * edge for edge in around)
    for reach in (tolerance, tolerance + 1e-9) if tolerance else ():
        edges.update(one + side * reach for one in known for side in (-1, 1))
    return edges


def edges_around(values: Iterable[float]) -> Iterator[float]:
    """Where a number stops being one of these, or a rounding of one, but for floating point."""
    for value in filter(math.isfinite, values):
        near = {value}
        for places in range(fewest_places(value) + 6):
            below, step = math.floor(value * 10**places + 1e-9), 10**-places
            near |= {below / 10**places, (below + 1) / 10**places}
            yield from (value - 0.50001 * step, value + 0.50001 * step)
        for one in near:
            noise = max(1e-6 * abs(one), 1e-9)
            yield from (one - noise, one, one + noise)


def cut(edges: Iterable[float], sort: Callable[[float], Hashable]) -> tuple[Line, list[float]]:
    """Numbers that `sort` treats alike are one class. Returns a number from each class too."""
    classes: dict[Hashable, int] = {}
    samples: list[float] = []

    def class_of(number: float) -> int:
        found = classes.setdefault(sort(number), len(classes))
        if found == len(samples):
            samples.append(number)
        return found

    def merged(probes: Iterable[tuple[float, float]]) -> list[tuple[float, int]]:
        stretches: list[tuple[float, int]] = []
        for start, probe in probes:
            found = class_of(probe)
            if not stretches or stretches[-1][1] != found:
                stretches.append((start, found))
        return stretches

    points = sorted({float(f"{edge:.12g}") for edge in edges if math.isfinite(edge)})
    points = [points[0] - 2, *points, points[-1] + 2]
    wholes = sorted({math.floor(point) + step for point in points for step in (0, 1)})
    whole = merged((one, one) for one in wholes)
    special = {word: class_of(float(word)) for word in ("nan", "inf", "-inf")}
    return Line(whole=whole, broken=merged(_broken(points)), special=special), samples


def _broken(points: list[float]) -> Iterator[tuple[float, float]]:
    """The start of each stretch, and a number in it that is not whole."""
    for low, high in pairwise(points):
        # An edge that someone might type, such as the end of a tolerance, may go either way.
        typed = low % 1 and low == float(f"{low:.8g}")
        if typed:
            yield low, low
        start = math.nextafter(low, high) if typed else low
        yield start, low + OFF_CENTRE * min(high - low, 1)
