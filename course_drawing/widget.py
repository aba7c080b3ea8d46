"""An explorer in a notebook: a position that Python and the browser share."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython import get_ipython

from course_drawing import page
from course_drawing.frames import compute_frames
from course_drawing.live import Control, Live, Setting, Stop
from course_drawing.palette import stylesheet
from course_drawing.picture import Bundle, Picture


class ExplorerWidget(anywidget.AnyWidget):
    _esm = page.PLAYER + "export default { initialize, render };"
    _css = stylesheet()
    _ipython_display_ = None  # ipywidgets 7 has one, which would be used in place of our bundle
    spec: Any = traitlets.Dict().tag(sync=True)
    position: Any = traitlets.Dict().tag(sync=True)
    key = traitlets.Unicode().tag(sync=True)  # by which an output finds this widget in the browser

    def __init__(self, picture: Picture, controls: Sequence[Control], readout: Live[str]) -> None:
        self._picture, self._readout = picture, readout
        self._controls = {control.name: control for control in controls}
        self._own_stops = {control.name: control.stops for control in controls}
        spec, key = compute_frames(picture, controls, readout), f"cl-{uuid4().hex}"
        super().__init__(spec=spec, position=spec["start"], key=key)
        names = list(self._controls)
        self.add_traits(**{control.name: traitlets.Any(control.start) for control in controls})
        self._register_validator(lambda _, new: self._allowed(new.trait.name, new.value), names)
        self.observe(self._set_from_python, names=names)
        self.observe(self._moved_in_browser, names="position")

    def _set_from_python(self, change: traitlets.Bunch) -> None:
        with self.hold_sync():
            self._move(change.name, getattr(self, change.name))

    def _moved_in_browser(self, change: traitlets.Bunch) -> None:
        for name, index in change.new.items():
            setattr(self, name, self._controls[name].stops[index])

    def _allowed(self, name: str, value: Any) -> Stop:
        control = self._controls[name]
        if control.kind == "slider":
            if not isinstance(value, Real | Decimal) or math.isnan(value):
                raise ValueError(f"{name} is {value!r}. Pass a number.")
            wanted = int(value) if isinstance(value, Integral) else float(value)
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
            self.spec = compute_frames(self._picture, list(self._controls.values()), self._readout)
        self.position = self.position | {name: self._controls[name].stops.index(value)}

    def _setting(self) -> Setting:
        return {name: getattr(self, name) for name in self._controls}

    def __repr__(self) -> str:
        return f"Explorer: {self._picture.title}\n{self._readout.at(self._setting())}"

    def _repr_mimebundle_(self, **options: Any) -> Bundle:
        setting = self._setting()
        caption = f"{self._readout.at(setting)} (A still picture: run the cell to move it.)"
        data, metadata = self._picture.stills(setting, caption)
        data["text/plain"] = repr(self)
        if _in_jupyterlab():
            # It would save a widget's view as "model not found". This output needs no kernel.
            spec = self.spec | {"start": self.position}
            data["text/html"] = page.output(spec, self.key, data["text/html"])
            return data, metadata
        view, _ = super()._repr_mimebundle_(**options) or ({}, {})
        return view | data, metadata


def _in_jupyterlab() -> bool:
    """Of the programs that run cells, only JupyterLab and Notebook 7 send `deletedCells`."""
    request = getattr(get_ipython(), "parent_header", {})
    return "deletedCells" in request.get("metadata", {})
