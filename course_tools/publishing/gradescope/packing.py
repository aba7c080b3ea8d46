"""Make the zip that Gradescope takes: two scripts, our own packages, and the course."""

import json
import sys
from pathlib import Path

from course_checker.atomic_write import replace_file
from course_checker.course import Course, installed
from course_checker.settings import CourseError, did_you_mean
from course_tools.classroom import private
from course_tools.classroom.releases import releases_in, todays_stamp
from course_tools.classroom.roster import Roster
from course_tools.files import digest
from course_tools.grading.marks.marking import unmarked
from course_tools.grading.running.limits import Limits
from course_tools.material import environment, needs, published
from course_tools.material.attachments import attachments
from course_tools.material.key_files import all_keys
from course_tools.material.source import refuse_a_handout
from course_tools.zips import zipped

VERSION = 1
SCRIPTS = ("setup.sh", "run_autograder")
_SEAL = len(digest(b""))  # the zip's comment, which is its last bytes, is the digest of the rest


def pack(course: Course, notebook: str, out: Path, limits: Limits) -> int:
    _refuse_early(course, notebook, out)
    possible = unmarked(course, notebook, "").possible
    roster = private.roster_of(course) if notebook in course.assignments else None
    if roster:
        _refuse_if_case_is_lost(course, notebook)
        _refuse_without_emails(roster)
    source = _course_files(course, is_private=roster is not None)
    files = {f"course/{name}": content for name, content in source.items()}
    files |= {f"packages/{n}": one for n, one in environment.installation(installed()).items()}
    settings = {"version": VERSION, "notebook": notebook}
    texts = {
        **{name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SCRIPTS},
        "settings.json": json.dumps(
            settings | {"seconds": limits.seconds, "megabytes": limits.megabytes}
        ),
        "python-version.txt": "{}.{}".format(*sys.version_info),
        "requirements.txt": "\n".join([*environment.pinned(needs.needed_to_mark(course)), ""]),
    }
    replace_file(out, _sealed_zip(files | {name: text.encode() for name, text in texts.items()}))
    out.chmod(0o600)
    print(f"Upload {out} to a programming assignment, and set its autograder points to {possible}.")
    secrets = "the keys, the roster and the secret" if roster else "the keys"
    print(f"It holds {secrets}: keep it from students.")
    return 0


def _course_files(course: Course, is_private: bool) -> dict[str, bytes]:
    paths = [course.root / name for name in ("course.toml", *published.names(course))]
    if is_private:
        paths += [private.folder_of(course) / name for name in ("secret.txt", "roster.json")]
        paths += filter(Path.is_file, private.folder_of(course).glob("releases/**/*"))
    files = {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
    keys = {f"solutions/keys/{name}": content for name, content in all_keys(course).items()}
    return files | keys | attachments(course)


def _refuse_if_case_is_lost(course: Course, notebook: str) -> None:
    """A handout of version 1.0 left no record, so only the key that drew its cases can mark it."""
    term = private.term_of(course)
    if term and (stamp := term.unstamped(notebook)):
        recorded = [one.stamp for one in releases_in(private.folder_of(course), notebook)]
        if stamp not in (*recorded, todays_stamp(course, term, notebook)):
            raise CourseError(
                f"{notebook} now draws other cases than those that were released. Put its key "
                "back as it was."
            )


def _refuse_without_emails(roster: Roster) -> None:
    """Gradescope says who handed work in by their email, and a stranger's work earns nothing."""
    unknown = [
        person.id
        for person in roster.people
        if not any("@" in clue for clue in (person.email, person.login, person.id))
    ]
    if unknown:
        raise ValueError(
            f"Gradescope knows a student by their email, and the roster has none for "
            f"{len(unknown):,} of {len(roster.people):,}, such as {unknown[0]}. Run "
            "`metrics-course release` again, with a --roster that has the columns `id` and `email`."
        )


def _refuse_early(course: Course, notebook: str, out: Path) -> None:
    refuse_a_handout(course)
    if notebook not in course.practice:
        cure = (
            did_you_mean(notebook, course.practice) or f" Choose from {', '.join(course.practice)}."
        )
        raise ValueError(f"The course has no {notebook!r}.{cure}")
    if {course.notebooks, course.exercises} & {*out.resolve().parents}:
        raise ValueError(f"{out.parent} is for what students get. Choose another --out.")
    if out.is_dir():
        raise ValueError(f"{out} is a folder. Name a file, such as {out / 'autograder.zip'}.")
    if out.exists():
        content = out.read_bytes()
        if content[-_SEAL:] != digest(content[:-_SEAL]).encode():
            raise ValueError(
                f"{out} is not as `gradescope` left it, so it may be someone's work. Move it, or "
                "choose another --out."
            )


def _sealed_zip(files: dict[str, bytes]) -> bytes:
    content = zipped(files, programs=SCRIPTS, comment=bytes(_SEAL))[:-_SEAL]
    return content + digest(content).encode()
