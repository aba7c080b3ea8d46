"""What a file's name says: whose it is in Canvas or Moodle, and which version of the work."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from course_tools.classroom.class_lists import CANVAS, MOODLE

# A group's folder has the group's id where a participant's would be. The default group has none.
_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_")
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([0-9A-Za-z]+)_(?:([0-9]+)_(.*)|(link|text)\.html$)")
_CANVAS_NO_FILE = re.compile(r"(.*?)(_LATE)?_([1-9][0-9]*)_(link|text)\.html$")
_CANVAS_QUIZ = re.compile(r"(.*?\D)([0-9]+)_question_[0-9]+_([1-9][0-9]*)_(.*)")
_CANVAS_IDS = re.compile(r"(?=_([1-9][0-9]*)_([1-9][0-9]*)_(.*))")
_VERSION = r"(?<![a-z])(?:v|ver|version|attempt|try|draft|rev)[ _-]?(\d+)"
_COPY = r"\(\d+\)|(?<![a-z])(?:copy|untitled)[ _-]?\d*"
# Words that say something about the work, and nothing about who did it.
_ABOUT_THE_WORK = re.compile(
    "answer(s|ed)?|assignments?|backup|blank|complete(d)?|corrected|course|data|done|draft|earlier"
    "|empty|ex|exercises?|final|finished|first|fixed|homework|hw|ipynb|keys|lab|late|later|latest"
    "|mine|my|new|notebooks?|notes|of|old|original|readme|report|resit|revised|second|solutions?"
    "|solved|submission|template|untouched|updated|work"
)


@dataclass(frozen=True)
class Student:
    name: str  # as in grades.csv
    system: str = ""  # "Canvas" or "Moodle", when the file's name came from one
    number: str = ""  # that system's id for them

    @property
    def called(self) -> str:
        """The name without the system's id, or without the folder that they were found in."""
        return self.name.removesuffix(f"_{self.number}").split("/")[-1]


@dataclass(frozen=True)
class CanvasName:
    student: Student
    late: bool | None  # a quiz's files do not say
    attachment: int  # 0 for a link or a text entry
    own_name: str  # what the student called the file, or else "link" or "text"

    @property
    def is_from_a_quiz(self) -> bool:
        return self.late is None


def from_moodle(path: Sequence[str]) -> Student | None:
    match = next(filter(None, map(_MOODLE.match, path)), None)
    return match and Student("_".join(filter(None, match.groups())), MOODLE, match[2] or "")


def from_canvas(file: str, known: Collection[str] = ()) -> CanvasName | None:
    """`known` holds the Canvas ids of the class, if there is a gradebook."""
    late: bool | None
    if match := _CANVAS_ANONYMOUS.match(file):
        name, late, number = "anon", bool(match[1]), match[2]
        attachment, rest = match[3] or "0", match[5] or match[4]
    elif match := _CANVAS_QUIZ.match(file):
        # The id follows the name with nothing between, and a name may end in a digit.
        digits, attachment, rest = match[2], match[3], match[4]
        endings = (digits[at:] for at in range(len(digits)))
        number = next((one for one in endings if one in known), digits)
        name, late = (match[1] + digits).removesuffix(number).rstrip("_"), None
    elif pairs := list(_CANVAS_IDS.finditer(file)):
        # Canvas reads the first two numbers. In student_2_412_9931_hw, the 2 is part of a name.
        first = int(len(pairs) > 1 and int(pairs[0][1]) < 100 and _rising(pairs[0], pairs[1]))
        ids = max(
            pairs,
            key=lambda p: (file[: p.start()].endswith("_LATE"), p[1] in known, p is pairs[first]),
        )
        before, (number, attachment, rest) = file[: ids.start()], ids.groups()
        name, late = before.removesuffix("_LATE"), before.endswith("_LATE")
    elif match := _CANVAS_NO_FILE.match(file):
        name, late, number, attachment, rest = match[1], bool(match[2]), match[3], "0", match[4]
    else:
        return None
    return CanvasName(Student(f"{name}_{number}", CANVAS, number), late, int(attachment), rest)


def _rising(first: re.Match[str], second: re.Match[str]) -> bool:
    """Canvas has more attachments than users, but far fewer than a date would make it."""
    return second[1] == first[2] and int(second[2]) > int(second[1]) and not is_date(second[2])


def is_date(digits: str) -> bool:
    return bool(re.fullmatch(r"20[1-4]\d(0[1-9]|1[0-2])[0-3]\d(\d{4}|\d{6})?", digits))


def stem(file: str) -> str:
    return re.sub(r"(?i)(\.ipynb)*\.[a-z]\w{0,4}$", "", file)


def version(name: str) -> tuple[str, int]:
    """hw_v10 is version 10 of hw_. A name with no such number is version 0 of itself."""
    found = re.search(_VERSION, name.casefold())
    return re.sub(_VERSION, "", name.casefold()), int(found[1]) if found else 0


def personal(name: str, notebooks: Collection[str]) -> frozenset[str]:
    """The words and numbers of a name that could tell one student from another."""
    text = name.casefold()
    for notebook in sorted(notebooks, key=len, reverse=True):
        first, *words = map(re.escape, notebook.casefold().split("_"))
        # 03_fishing_net may be saved as fishing_net.
        start = (
            rf"(?:{first}[ _-]?|(?<![^\W\d_]))" if first.isdigit() and words else f"{first}[ _-]?"
        )
        text = re.sub(rf"(?<!\d){start}{'[ _-]?'.join(words)}(?!\d)", " ", text)
    left = re.findall(r"\d+|[^\W\d_]+", re.sub(f"{_VERSION}|{_COPY}", " ", text))
    return frozenset(word for word in left if not _ABOUT_THE_WORK.fullmatch(word))
