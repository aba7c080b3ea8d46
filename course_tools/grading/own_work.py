"""Other people's code is run only in a sandbox, unless the instructor says otherwise."""

from collections.abc import Sequence
from pathlib import Path

from course_lib.course import Course
from course_tools.grading import isolation
from course_tools.grading.file_names import from_canvas, from_moodle, personal, stem
from course_tools.grading.uploads import Upload


def is_own_work(source: Path, uploads: Sequence[Upload], course: Course, for_credit: bool) -> bool:
    """Notebooks that are still in a copy of the course, and bear nobody's name."""
    folder = source.resolve() if source.is_dir() else source.resolve().parent
    root = folder.parent
    if folder.name not in ("exercises", "solutions") or not (root / "notebooks").is_dir():
        return False
    if (for_credit and root != course.root) or not (source.is_dir() or source.suffix == ".ipynb"):
        return False
    return not any(_may_be_anothers(one, course) for one in uploads if ".ipynb" in one.name)


def _may_be_anothers(upload: Upload, course: Course) -> bool:
    name = upload.path[-1]
    if stem(name) in course.practice:
        return len(upload.path) > 1
    named = from_moodle(upload.path) or from_canvas(name) or personal(stem(name), course.practice)
    return bool(named) or len(upload.path) > 1


def refuse_without_sandbox() -> None:
    if cause := isolation.why_not():
        raise ValueError(
            "Nothing was graded, because there is no sandbox here to run other people's code in. "
            f"{cause} Without one, a notebook can read the keys and your own files. If you accept "
            "that, give --no-isolation. To mark your own work, name the notebook where it lies, "
            "in the course's `exercises` folder."
        )
