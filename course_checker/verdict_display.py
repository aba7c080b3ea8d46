"""Verdicts and hints as a learner sees them: HTML for a notebook, and the same in plain text.

The headings are here. The sentence under one comes from the key, or from its kind of exercise.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from course_checker.exercise import Verdict

GREEN, AMBER, GREY, BLUE = "#1a9a6c", "#d98200", "#8a8a8a", "#3b82d6"

# The sign and the words carry the meaning. The colour only repeats it.
HEADINGS = {
    "right": ("✓", "Right.", GREEN),
    "wrong": ("✗", "Not yet.", AMBER),
    "ready": ("●", "Answered.", BLUE),
    "unanswered": ("○", "Not answered yet.", GREY),
    "missing": ("○", "No answer found.", GREY),
    "malformed": ("△", "I can't mark this yet.", AMBER),
    "error": ("△", "It didn't run.", AMBER),
}


@dataclass(frozen=True, repr=False)
class Note:
    """Something to show in both forms."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


NOTHING = Note("", "")


def as_html(message: str) -> str:
    """A message made safe for a page, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message))


def box(colour: str, html: str) -> str:
    """A see-through tint under the theme's own text colour reads well on light and on dark."""
    style = (
        f"border-left:4px solid {colour};background:{colour}1f;padding:.6em .9em;"
        "border-radius:3px;max-width:52em;line-height:1.5"
    )
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{html}</div>'


def said(message: str, colour: str = BLUE) -> Note:
    return Note(message, box(colour, as_html(message)))


def folded(hints: Sequence[str], opened: int = 0) -> str:
    """Each hint folded inside the one before, so that they can only be read in order."""
    html = ""
    for step, hint in reversed(list(enumerate(hints, 1))):
        html = (
            f'<details style="margin-top:.4em"{" open" if step <= opened else ""}>'
            f'<summary style="cursor:pointer">Hint {step} of {len(hints)}</summary>'
            f'<div style="margin-left:1.1em">{as_html(hint)}</div>{html}</details>'
        )
    return html


def note(verdict: Verdict, hints: Sequence[str] = ()) -> Note:
    """A verdict ready to display, with `hints` on offer unless the work is done."""
    sign, heading, colour = HEADINGS[verdict.status]
    text = [f"{heading} {verdict.message}".strip()]
    html = f"<strong>{sign} {heading}</strong> {as_html(verdict.message)}"
    if verdict.detail:
        text.append(verdict.detail)
        style = "margin:.5em 0 0;padding:.5em .7em;background:#8882;white-space:pre-wrap"
        html += f'<pre style="{style}">{escape(verdict.detail)}</pre>'
    if hints and verdict.status not in ("right", "ready"):
        text.append(f'For a nudge, run hint("{verdict.exercise}").')
        html += folded(hints)
    return Note("\n".join(text), box(colour, html))
