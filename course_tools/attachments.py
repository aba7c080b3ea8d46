"""A course's files that are not notebooks. The grader needs them, and nbformat is slow to load."""

from course_lib.course import Course


def attached(course: Course) -> list[str]:
    """The pictures and data that a teacher keeps beside the lessons and the exercises."""
    return [
        path.relative_to(course.root).as_posix()
        for folder in (course.notebooks, course.exercises)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.suffix != ".ipynb"
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]


def attachments(course: Course) -> dict[str, bytes]:
    return {name: (course.root / name).read_bytes() for name in attached(course)}


def key_files(course: Course) -> dict[str, bytes]:
    """The keys' code and the data that it names, by their paths in the keys' folder."""
    paths = [path for path in sorted(course.keys.rglob("*")) if path.is_file()]
    code = b"\n".join(path.read_bytes() for path in paths if path.suffix == ".py")
    return {
        path.relative_to(course.keys).as_posix(): path.read_bytes()
        for path in paths
        if path.suffix == ".py" or path.name.encode() in code
    }
