"""Controls, and values that follow them.

`live(f, threshold)` stands for `f(threshold)` wherever the threshold slider happens to be. Give
it to a panel in place of a number or a label, and that part of the picture moves.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T", covariant=True)
Stop = float | bool | str  # a value of a slider, a switch or tabs
Setting = Mapping[str, Stop]  # the value of each control, by name


@dataclass(eq=False)
class Control:
    """An input with a fixed row of stops. Its value is the explorer's attribute `name`."""

    kind: Literal["slider", "switch", "tabs"]
    name: str
    label: str
    stops: list[Any]
    start: Stop
    text: Callable[[Any], str]
    exact: bool = False  # set from Python between two stops, it gains a stop there

    @property
    def controls(self) -> tuple[str, ...]:
        return (self.name,)

    def at(self, setting: Setting) -> Stop:
        return setting[self.name]


def slider(
    name: str,
    label: str,
    stops: Iterable[Any],
    start: float,
    text: Callable[[Any], str] = "{:g}".format,
    exact: bool = False,
) -> Control:
    """A slider over `stops`, in rising order. `start` becomes one of them.

    >>> slider("beta", "Beta", [2, 0.5], start=1).stops
    [0.5, 1, 2]
    """
    values = {stop.item() if isinstance(stop, np.generic) else stop for stop in [*stops, start]}
    return Control("slider", name, label, sorted(values), start, text, exact)


def steps(first: float, last: float, step: float) -> list[float]:
    """Stops as they would be typed: 0.3, where `3 * 0.1` would miss a score of 0.3.

    >>> steps(0, 0.4, 0.1)
    [0.0, 0.1, 0.2, 0.3, 0.4]
    """
    return [round(first + i * step, 10) for i in range(round((last - first) / step) + 1)]


def switch(name: str, label: str, start: bool) -> Control:
    return Control("switch", name, label, [False, True], start, lambda on: "on" if on else "off")


def tabs(name: str, label: str, choices: Iterable[str]) -> Control:
    stops = list(choices)
    return Control("tabs", name, label, stops, stops[0], str)


@dataclass(eq=False)
class Live(Generic[T]):
    function: Callable[..., T]
    arguments: tuple[object, ...]
    controls: tuple[str, ...]
    _known: dict[tuple[Stop, ...], T] = field(default_factory=dict)

    def at(self, setting: Setting) -> T:
        key = tuple([setting[name] for name in self.controls])
        if key not in self._known:
            self._known[key] = self.function(*[value_at(a, setting) for a in self.arguments])
        return self._known[key]


MOVING = (Live, Control)
Moving: TypeAlias = T | Live[T] | Control  # a value that may be live


def live(function: Callable[..., Any], *arguments: object) -> Any:
    """`function(*arguments)`: at once if the arguments are plain, else for each setting.

    >>> live(max, 1, 2)
    2
    >>> live(max, 1, slider("beta", "Beta", [0.5, 2], start=2)).at({"beta": 0.5})
    1
    """
    controls = {name for a in arguments if isinstance(a, MOVING) for name in a.controls}
    return Live(function, arguments, tuple(sorted(controls))) if controls else function(*arguments)


def part(whole: object, key: str | int) -> Any:
    """An attribute or an item of a value that may be live.

    >>> part(live(divmod, slider("n", "Cases", [7, 9], start=7), 2), 0).at({"n": 9})
    4
    """
    return live(lambda w: getattr(w, key) if isinstance(key, str) else w[key], whole)


def value_at(value: object, setting: Setting) -> Any:
    return value.at(setting) if isinstance(value, MOVING) else value
