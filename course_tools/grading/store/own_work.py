"""Other people's code is run only in a sandbox, unless the instructor says otherwise."""

from collections.abc import Sequence
from pathlib import Path

from course_checker.course import Course
from course_tools.classroom.download_names import from_canvas, from_moodle, personal, stem
from course_tools.grading.running import isolation
from course_tools.grading.store.grades import Grade
from course_tools.grading.store.request import Request
from course_tools.grading.submissions.uploads import Upload, printable


def why_not_own(asked: Request, uploads: Sequence[Upload], stored: Sequence[Grade]) -> str:
    """Nothing if the notebooks are still in a copy of the course, and bear nobody's name."""
    source = (asked.source or Path()).resolve()
    folder = source if source.is_dir() else source.parent
    is_in_a_course = folder.name in ("exercises", "solutions") and (
        folder.with_name("notebooks").is_dir() and (folder == source or source.suffix == ".ipynb")
    )
    if not is_in_a_course:
        return "To mark your own work, name the notebook in the course's `exercises` folder."
    if asked.gradebook or (asked.for_credit and folder.parent != asked.course.root):
        return "To mark your own work, leave out --gradebook and --course."
    if any(not Path(grade.file.source).is_relative_to(folder.parent) for grade in stored):
        return f"{asked.out} holds work from another folder. For your own, use a new --out."
    for upload in uploads:
        if ".ipynb" in upload.name and _may_be_anothers(upload, asked.course):
            return f"{upload.name} may not be yours. To mark your own work, name its notebook."
    return ""


def _may_be_anothers(upload: Upload, course: Course) -> bool:
    name = upload.path[-1]
    if len(upload.path) > 1 or stem(name) in course.practice:
        return len(upload.path) > 1
    return bool(from_moodle([name]) or from_canvas(name) or personal(stem(name), course.practice))


def check_the_sandbox(why_not_own: str) -> None:
    if not (cause := isolation.why_not()):
        return
    if why_not_own:
        raise ValueError(
            "Nothing was graded, because there is no sandbox here to run other people's code in. "
            f"{cause} Without one, a notebook can read the keys and your own files. If you accept "
            f"that, give --no-isolation. {printable(why_not_own)}"
        )
    print("This is taken to be your own work, so it runs as it does in Jupyter, with no sandbox.")
