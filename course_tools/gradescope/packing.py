"""Make the zip that Gradescope takes: two scripts, our own packages, and the course."""

import io
import json
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

from course_lib.course import Course
from course_lib.settings import CourseError, guess
from course_tools import cases, private, published
from course_tools.attachments import attached
from course_tools.files import digest, replace_file
from course_tools.grading.isolation import PACKAGES
from course_tools.grading.limits import Limits
from course_tools.grading.marking import unmarked

VERSION = 1
SCRIPTS = ("setup.sh", "run_autograder")
# What marking needs, and then what a notebook may use. JupyterLab and the site's tools stay out.
LIBRARIES = ("ipykernel", "ipython", "nbformat", "numpy", "psutil", "tqdm", "webencodings")
LIBRARIES_OF_NOTEBOOKS = ("anywidget", "jinja2", "matplotlib", "scikit-learn", "scipy")
_SEAL = len(digest(b""))  # the zip's comment, which is its last bytes, is the digest of the rest


def pack(course: Course, notebook: str, out: Path, limits: Limits) -> int:
    _refuse_early(course, notebook, out)
    possible = unmarked(course, notebook, "").possible
    roster = private.roster_of(course) if notebook in course.assignments else None
    if roster:  # a `draw` that has changed since the release is found here, and not by a student
        cases.case_for(course, notebook, roster.people[0].id)
    names = ["course.toml", *published.names(course), *attached(course)]
    paths = [*(course.root / name for name in names), *course.keys.rglob("*.py")]
    paths += [private.folder_of(course) / n for n in ("secret.txt", "roster.json") if roster]
    files = {f"course/{p.relative_to(course.root).as_posix()}": p.read_bytes() for p in paths}
    for package in PACKAGES:
        for path in package.rglob("*"):
            if path.is_file() and path.parent.name != "__pycache__":
                files[f"packages/{path.relative_to(package.parent).as_posix()}"] = path.read_bytes()
    settings = {"version": VERSION, "notebook": notebook}
    texts = {
        **{name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SCRIPTS},
        "settings.json": json.dumps(
            settings | {"seconds": limits.seconds, "megabytes": limits.megabytes}
        ),
        "python-version.txt": "{}.{}".format(*sys.version_info),
        "requirements.txt": "".join(
            f"{name}=={version(name).split('+')[0]}\n"
            for name in LIBRARIES + LIBRARIES_OF_NOTEBOOKS
        ),
    }
    replace_file(out, _zipped(files | {name: text.encode() for name, text in texts.items()}))
    out.chmod(0o600)
    print(f"Upload {out} to a programming assignment, and set its autograder points to {possible}.")
    print(
        f"It holds the keys{', the roster and the secret' * bool(roster)}: keep it from students."
    )
    if roster and (unknown := sum(not person.email for person in roster.people)):
        print(
            f"{unknown} of {len(roster.people)} students have no email on the roster. Each is "
            "recognised only if their id is their student ID in Gradescope, or starts their email."
        )
    return 0


def _refuse_early(course: Course, notebook: str, out: Path) -> None:
    if course.is_handout:
        raise CourseError(f"{course.root} is a handout. Give the course that it was released from.")
    if notebook not in course.practice:
        cure = guess(notebook, course.practice) or f" Choose from {', '.join(course.practice)}."
        raise ValueError(f"The course has no {notebook!r}.{cure}")
    if {course.notebooks, course.exercises} & {*out.resolve().parents}:
        raise ValueError(f"Students get whatever is in {out.parent}. Choose another --out.")
    if out.is_dir():
        raise ValueError(f"{out} is a folder. Name a file, such as {out / 'autograder.zip'}.")
    if out.exists():
        content = out.read_bytes()
        if content[-_SEAL:] != digest(content[:-_SEAL]).encode():
            raise ValueError(
                f"{out} is not as `gradescope` left it, so it may be someone's work. Move it, or "
                "choose another --out."
            )


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = bytes(_SEAL)
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose permissions these are
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    content = buffer.getvalue()[:-_SEAL]
    return content + digest(content).encode()
