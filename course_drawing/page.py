"""Explorers as plain HTML, which plays with no kernel and no network."""

import json
from pathlib import Path

from course_drawing.frames import Spec
from course_drawing.palette import stylesheet

PLAYER = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
_MOUNT_ALL = """
for (const data of document.querySelectorAll("script.cl-spec")) {
  mount(data.previousElementSibling, JSON.parse(data.textContent));
}
// After Back, a browser puts each input where it was left, and tells nobody.
addEventListener("pageshow", () => setTimeout(() => {
  for (const input of document.querySelectorAll(".cl-controls input")) input.oninput();
}));
"""


def assets() -> str:
    """The styles and the player. A page needs them once, anywhere."""
    return f'<style>{stylesheet()}</style><script type="module">{PLAYER}{_MOUNT_ALL}</script>'


def embed(spec: Spec) -> str:
    """One explorer, from its `spec`. With scripts turned off it is a still picture.

    >>> from course_drawing.explorer import Explorer, Picture
    >>> from course_drawing.live import live, slider
    >>> width = slider("width", "Mesh width", [10, 20], start=20)
    >>> explorer = Explorer(Picture("A net", []), [width], live("{} cm".format, width))
    >>> "10 cm" in assets() + embed(explorer.spec)
    True
    """
    data = f'<script class="cl-spec" type="application/json">{_in_a_script(spec)}</script>'
    return f"<div>{spec['html']}</div>{data}"


def output(spec: Spec, key: str, still: str) -> str:
    """One explorer as a cell's output. An untrusted notebook runs no script, and shows `still`."""
    play = f'resume(document.currentScript.previousElementSibling, {_in_a_script(spec)}, "{key}");'
    script = f"<script>(() => {{{PLAYER}{play}}})();</script>"
    return f"<style>{stylesheet()}</style><div>{still}</div>{script}"


def _in_a_script(spec: Spec) -> str:
    return json.dumps(spec, separators=(",", ":")).replace("<", "\\u003c")
