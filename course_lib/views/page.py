"""Explorers in a plain web page, with no kernel and no network."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from course_lib.views.palette import stylesheet

_MOUNT_ALL = """
for (const data of document.querySelectorAll("script.cl-spec")) {
  mount(data.previousElementSibling, JSON.parse(data.textContent));
}
"""


def assets() -> str:
    """The styles and the player. A page needs them once, anywhere."""
    player = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
    return f'<style>{stylesheet()}</style><script type="module">{player}{_MOUNT_ALL}</script>'


def embed(spec: Mapping[str, Any]) -> str:
    """One explorer, from its `spec`. With scripts turned off it is a still picture."""
    data = json.dumps(spec, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<div>{spec["html"]}</div><script class="cl-spec" type="application/json">{data}</script>'
    )
