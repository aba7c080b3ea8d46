"""What the notebook Your own data needs: a check of its prices, and a threshold that is kept."""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_lib.validation import inputs

KEPT = ".thresholds.json"  # beside the notebook
VERSION = 1


class SettingError(ValueError):
    """A notebook shows its message alone, under the cell that the learner has to change."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def check_prices(false_alarm: float | None, miss: float | None) -> None:
    """Stop unless there are two prices, or none."""
    if (false_alarm is None) != (miss is None):
        absent = "miss" if miss is None else "false_alarm"
        raise SettingError(f'Give a price for "{absent}" too, or set both prices to None.')
    try:
        inputs.prices(false_alarm, miss)
    except ValueError as error:
        raise SettingError(f"The price of {error}") from None


def keep_threshold(explorer: Any, actual: ArrayLike, scores: ArrayLike) -> None:
    """Put the slider where it was left for these very cases, and keep each move from now on.

    A choice belongs to the cases that it was made on, and not to a file's name: under that name
    there may now be another model's scores.
    """
    path = Path(KEPT).resolve()
    cases = sha256(np.asarray([actual, scores], "<f8").tobytes()).hexdigest()
    kept = _read(path)
    if cases in kept:
        explorer.threshold = kept[cases]
        print("The slider is where you left it. To take the suggestion: explorer.threshold = start")
    elif kept:
        print("The slider is at the suggestion: your earlier choice was for other cases or scores.")
    if not os.access(path.parent, os.W_OK):
        print(f"Your choice will not be kept, because {path.parent} cannot be written.")
        return
    explorer.observe(lambda move: _write(path, _read(path) | {cases: move.new}), "threshold")


def _read(path: Path) -> dict[str, float]:
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["version"] == VERSION:
            return {cases: float(text) for cases, text in stored["thresholds"].items()}
        problem = "was written by another version of the course"
    except (ValueError, KeyError, TypeError, AttributeError):
        problem = "is damaged"
    raise SettingError(f"{path} {problem}. It holds only where you left this slider: delete it.")


def _write(path: Path, thresholds: dict[str, float]) -> None:
    texts = {cases: repr(value) for cases, value in thresholds.items()}  # JSON has no infinity
    draft = path.with_suffix(f".{os.getpid()}.part")
    draft.write_text(json.dumps({"version": VERSION, "thresholds": texts}), encoding="utf-8")
    draft.replace(path)
