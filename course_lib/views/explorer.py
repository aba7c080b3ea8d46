"""The widget: a picture, its controls, and a position that Python and the browser share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from course_lib.metrics import inputs
from course_lib.views.frames import describe
from course_lib.views.live import Control, Live
from course_lib.views.palette import stylesheet
from course_lib.views.picture import Picture


class Explorer(anywidget.AnyWidget):
    """Each control is a trait of its own name, such as `threshold`: read, set, observe, link."""

    _esm = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
    _css = stylesheet()
    spec = traitlets.Dict().tag(sync=True)
    position = traitlets.Dict().tag(sync=True)  # the index of each control's stop
    threshold: Any

    def __init__(self, picture: Picture, controls: Sequence[Control], readout: Live) -> None:
        self._picture, self._readout = picture, readout
        self._controls = {control.name: control for control in controls}
        self._own_stops = {control.name: control.stops for control in controls}
        spec = describe(picture, controls, readout)
        super().__init__(spec=spec, position=spec["start"])
        self.add_traits(**{control.name: traitlets.Any(control.start) for control in controls})
        self._register_validator(Explorer._allowed, list(self._controls))
        self.observe(self._set_from_python, names=list(self._controls))
        self.observe(self._moved, names="position")

    def _allowed(self, proposal: Any) -> Any:
        control, value = self._controls[proposal.trait.name], proposal.value
        if control.kind == "slider":
            value = inputs.number(value, control.name)
            if control.exact or value in control.stops:
                return value
            value = min(max(value, control.stops[0]), control.stops[-1])
            return min(control.stops, key=lambda stop: abs(stop - value))
        if value not in control.stops:
            raise ValueError(f"{control.name} is {value!r}. Choose one of {control.stops}.")
        return value

    def _set_from_python(self, change: Any) -> None:
        name, value = change.name, getattr(self, change.name)
        with self.hold_sync():
            if value not in self._controls[name].stops:
                stops = sorted([*self._own_stops[name], value])
                self._controls[name] = replace(self._controls[name], stops=stops, start=value)
                self.spec = describe(self._picture, list(self._controls.values()), self._readout)
            self.position = self.position | {name: self._controls[name].stops.index(value)}

    def _moved(self, change: Any) -> None:
        for name, index in change.new.items():
            setattr(self, name, self._controls[name].stops[index])

    def _setting(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._controls}

    def __repr__(self) -> str:
        return f"Explorer: {self._picture.title}\n{self._readout.at(self._setting())}"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        setting = self._setting()
        caption = f"{self._readout.at(setting)} (A still picture: run the cell to move it.)"
        data |= {"text/plain": repr(self), "image/svg+xml": self._picture.still(setting, caption)}
        return data, metadata | {"image/svg+xml": {"alt": self._picture.alt(setting)}}
