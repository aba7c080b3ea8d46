"""A picture with controls. It needs anywidget, which is loaded when the first one is made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from course_lib.validation import inputs
from course_lib.views.frames import Position, Spec, describe
from course_lib.views.live import Control, Live, Setting, Stop
from course_lib.views.picture import Picture


class Explorer:
    """Each control is an attribute of its own name: read it, set it, observe it or link it.

    >>> from course_lib.views.live import live, slider
    >>> width = slider("width", "Mesh width", [10, 20, 30], start=20)
    >>> explorer = Explorer(Picture("A net", []), [width], live("{} cm".format, width))
    >>> explorer.width = 30
    >>> explorer
    Explorer: A net
    30 cm
    """

    spec: Spec
    position: Position
    threshold: float  # where there is a control of that name

    def __new__(cls, *_: Any, **__: Any) -> "Explorer":
        from course_lib.views.widget import ExplorerWidget

        return ExplorerWidget.__new__(ExplorerWidget) if cls is Explorer else super().__new__(cls)

    def __init__(self, picture: Picture, controls: Sequence[Control], readout: Live[str]) -> None:
        self._picture, self._readout = picture, readout
        self._controls = {control.name: control for control in controls}
        self._own_stops = {control.name: control.stops for control in controls}

    def _allowed(self, name: str, value: Stop) -> Stop:
        control = self._controls[name]
        if control.kind == "slider":
            wanted = inputs.number(value, name)
            if control.exact or wanted in control.stops:
                return wanted
            wanted = min(max(wanted, control.stops[0]), control.stops[-1])
            return min(control.stops, key=lambda stop: abs(stop - wanted))
        if value not in control.stops:
            raise ValueError(f"{name} is {value!r}. Choose one of {control.stops}.")
        return value

    def _move(self, name: str, value: Stop) -> None:
        if value not in self._controls[name].stops:
            stops = sorted([*self._own_stops[name], value])
            self._controls[name] = replace(self._controls[name], stops=stops, start=value)
            self.spec = describe(self._picture, list(self._controls.values()), self._readout)
        self.position = self.position | {name: self._controls[name].stops.index(value)}

    def _setting(self) -> Setting:
        return {name: getattr(self, name) for name in self._controls}

    def __repr__(self) -> str:
        return f"Explorer: {self._picture.title}\n{self._readout.at(self._setting())}"
