"""The results of a run that has not ended, so that an interruption costs none of them."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from course_checker.atomic_write import replace_file
from course_tools.files import digest
from course_tools.grading.marks.results import Result

VERSION = 1
FOLDER = ".unfinished"


def remembered(out: Path, facts: object, mark: Callable[[], Result]) -> Result:
    """What `mark` gives. `facts` is all that it depends on."""
    path = out / FOLDER / f"{digest(ascii((VERSION, facts)).encode())[:32]}.json"
    with suppress(OSError, ValueError, msgspec.ValidationError):
        return msgspec.convert(json.loads(path.read_bytes()), Result)
    result = mark()
    if not result.may_go_better:
        with suppress(OSError):  # a full disk makes the result no less right
            replace_file(path, json.dumps(msgspec.to_builtins(result)).encode())
    return result


def forget(out: Path) -> None:
    shutil.rmtree(out / FOLDER, ignore_errors=True)
