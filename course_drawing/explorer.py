"""A picture with controls. It needs anywidget, which is loaded when the first one is made."""

from abc import ABCMeta
from collections.abc import Sequence
from typing import Any

from course_drawing.frames import Position, Spec
from course_drawing.live import Control, Live
from course_drawing.picture import Picture


class Explorer(metaclass=ABCMeta):
    """Each control is an attribute of its own name: read it, set it, observe it or link it.

    >>> from course_drawing.live import live, slider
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

    def __new__(cls, picture: Picture, controls: Sequence[Control], readout: Live[str]) -> Any:
        from course_drawing.widget import ExplorerWidget

        cls.register(ExplorerWidget)  # so that `isinstance` knows it for an Explorer
        return ExplorerWidget(picture, controls, readout)
