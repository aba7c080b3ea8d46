"""Panels side by side under a title that states the finding."""

import textwrap
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from course_drawing.live import Setting, value_at
from course_drawing.palette import INK, PAPER, stylesheet
from course_drawing.panel import FONT, WIDTH, Panel

Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's data and metadata, by MIME type


@dataclass(frozen=True, repr=False)
class Picture:
    """A figure, or with live values in it, what an `Explorer` shows.

    >>> Picture("Most flags are false", [Panel("The flags", "An empty panel.")], columns=1)
    Figure: Most flags are false
    """

    title: str
    panels: Sequence[Panel]
    columns: int = 2

    def html(self, setting: Setting) -> str:
        panels = "".join(panel.markup(setting) for panel in self.panels)
        return (
            f'<div class="cl-view" style="--cl-columns:{self.columns}">'
            f'<div class="cl-title">{escape(self.title)}</div>'
            f'<div class="cl-panels">{panels}</div></div>'
        )

    def alt(self, setting: Setting) -> str:
        return " ".join(panel.root.attrib["aria-label"] for panel in self._shown(setting))

    def still(self, setting: Setting, caption: str = "") -> str:
        """The whole picture as one SVG image, for viewers that show no HTML."""
        width, parts = WIDTH * self.columns, []

        def write(text: str, size: int, weight: str, y: int) -> int:
            for line in textwrap.wrap(text, round(width / size * 1.8)):
                y += size + 6
                font = f'font-size="{size}" font-weight="{weight}"'
                parts.append(f'<text x="8" y="{y}" {font}>{escape(line)}</text>')
            return y + 10

        x, y, row_height = 0, write(self.title, 16, "bold", 0), 0
        for panel in self._shown(setting):
            if x + panel.width > width:
                x, y, row_height = 0, y + row_height + 6, 0
            place = f'<svg x="{x}" y="{y}" width="{panel.width}" height="{panel.height}"'
            parts.append(panel.markup(setting).replace("<svg", place, 1))
            x, row_height = x + panel.width, max(row_height, panel.height)
        height = write(caption, 13, "normal", y + row_height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONT}" fill="{INK}">'
            f'<rect width="{width}" height="{height}" fill="{PAPER}"/>{"".join(parts)}</svg>'
        )

    def stills(self, setting: Setting, caption: str = "") -> Bundle:
        """The still as SVG, and as an <img>, which JupyterLab shows even if it trusts nothing."""
        svg, alt = self.still(setting, caption), self.alt(setting)
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        image = f'<img class="cl-still" alt="{escape(alt)}" src="{source}">'
        return {"image/svg+xml": svg, "text/html": image}, {"image/svg+xml": {"alt": alt}}

    def _shown(self, setting: Setting) -> list[Panel]:
        return [p for p in self.panels if p.only != "phone" and value_at(p.when, setting)]

    def __repr__(self) -> str:
        return f"Figure: {self.title}"

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        data, metadata = self.stills({})
        drawn = f'<div class="cl-drawn" style="display:none">{self.html({})}</div>'
        html = f"<div><style>{stylesheet()}</style>{drawn}{data['text/html']}</div>"
        return data | {"text/plain": repr(self), "text/html": html}, metadata
