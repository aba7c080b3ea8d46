"""What a matplotlib chart shows, as plain values. It never imports matplotlib."""

import sys
from typing import Any

import numpy as np


def chart_contents(value: Any) -> dict[str, Any] | None:
    """Of an Axes, or of a Figure that has just one. Anything else gives None."""
    axes, figures = sys.modules.get("matplotlib.axes"), sys.modules.get("matplotlib.figure")
    if figures and isinstance(value, figures.Figure) and len(value.axes) == 1:
        value = value.axes[0]
    if not axes or not isinstance(value, axes.Axes):
        return None
    titles = [value.get_title(side) for side in ("left", "center", "right")]
    drawn = [line.get_xydata() for line in value.lines]
    drawn += [dots.get_offsets() for dots in value.collections]
    return {
        "title": " ".join([value.figure.get_suptitle(), *titles]).strip(),
        "xlabel": value.get_xlabel(),
        "ylabel": value.get_ylabel(),
        "lines": [{"x": x, "y": y} for x, y in (np.asarray(points).T for points in drawn)],
    }
