"""The pages of a graded class: feedback, the class as a whole, and the written answers."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from statistics import median

from markupsafe import Markup

from course_checker.pages import templates
from course_checker.verdict_display import as_html
from course_tools.classroom.download_names import Student
from course_tools.classroom.gradebook import figure
from course_tools.files import digest
from course_tools.grading.reports import summary
from course_tools.grading.store import decisions
from course_tools.grading.store.changes import Change
from course_tools.grading.store.grades import UNMARKED, Grade
from course_tools.grading.submissions.notebooks import Catalogue
from course_tools.grouping import grouped

MOST_MISTAKES = 8


@dataclass(frozen=True)
class Tally:
    """How the class did on one exercise."""

    name: str
    right: int
    wrong: int
    blank: int


class Pages:
    def __init__(self, catalogue: Catalogue, grades: Sequence[Grade], latest: str) -> None:
        """`latest` is the notebook that this run was about, which comes first."""
        self._catalogue, self._course, self._grades = catalogue, catalogue.course, grades
        self._files = file_names({grade.student for grade in grades})
        by_notebook = grouped(grades, lambda grade: grade.notebook)
        order = [
            name for name in [latest, *self._course.practice, *by_notebook] if name in by_notebook
        ]
        self._by_notebook = {name: by_notebook[name] for name in order}
        self._shared = {
            "course": self._course,
            "catalogue": catalogue,
            "headings": {name: self._headings(name) for name in self._by_notebook},
            "decisions": decisions,
            "UNMARKED": UNMARKED,
            "figure": figure,
            "prose": cache(lambda text: Markup(as_html(text))),
            "needs": partial(summary.lessons_needed, self._course),
            "file_of": self.file_of,
        }

    def file_of(self, student: Student) -> str:
        return f"feedback/{self._files[student]}.html"

    def all(
        self,
        notes: Sequence[str],
        warning: str,
        changes: Sequence[Change],
        unchanged: Mapping[str, bytes],
    ) -> dict[str, bytes]:
        """`unchanged` has the feedback pages that need not be written again."""
        students = grouped(chain(*self._by_notebook.values()), lambda grade: grade.student)
        pages = {
            self.file_of(student): unchanged.get(self.file_of(student)) or self.feedback(work)
            for student, work in students.items()
        }
        to_read = {
            name: [grade for grade in grades if grade.result.status == "ok"]
            for name, grades in self._by_notebook.items()
            if any(grade.result.written or grade.written_points for grade in grades)
        }
        if to_read:
            pages["written.html"] = self._page("written", notebooks=to_read)
        pairs = summary.sat_both(self._course, self._grades)
        pages["class.html"] = self._page(
            "class",
            grades=self._grades,
            notes=notes,
            changes=changes[::-1],
            warning=warning,
            has_written=bool(to_read),
            pairs=pairs,
            gains=summary.gains(self._catalogue, pairs),
            one_slip=summary.one_slip,
            notebooks=[self._section(*pair) for pair in self._by_notebook.items()],
        )
        return pages

    def feedback(self, work: Sequence[Grade]) -> bytes:
        return self._page("feedback", student=work[0].student, work=work)

    def as_cell(self, grade: Grade) -> str:
        """For a Markdown cell: on one line it is all HTML, and a dollar sign starts no formula."""
        html = self._page("marked_work", grade=grade, in_notebook=True).decode()
        html = re.sub(r"(?<=>)\n\s*(?=<)", " ", html.strip())
        quiet = html.translate({ord(sign): f"&#{ord(sign)};" for sign in "\r\n$\\`"})
        return f'<div class="tex2jax_ignore mathjax_ignore"><h1>Feedback</h1>{quiet}</div>'

    def _page(self, name: str, **facts: object) -> bytes:
        template = templates(Path(__file__).with_name("templates")).get_template(f"{name}.html.j2")
        return template.render(self._shared | facts).encode(errors="replace")

    def _headings(self, notebook: str) -> dict[str, str]:
        """A grade outlives its notebook's place in the course."""
        return self._catalogue.headings(notebook) if notebook in self._course.practice else {}

    def _section(self, notebook: str, grades: Sequence[Grade]) -> dict[str, object]:
        counted = [grade for grade in grades if grade.counts]
        points = [sum(grade.earned.values()) for grade in counted]
        needed = Counter(one for g in counted for one in summary.lessons_needed(self._course, g))
        return {
            "name": notebook,
            "grades": grades,
            "counted": len(counted),
            "possible": max((grade.result.possible or 0 for grade in counted), default=0),
            "median": median(points or [0]),
            "spread": Counter(map(int, points)),
            "needed": [(one, needed[one]) for one in self._course.lessons if needed[one]],
            "mistakes": summary.common_mistakes(self._course, counted)[:MOST_MISTAKES],
            "tallies": _tallies(counted),
        }


def _tallies(grades: Sequence[Grade]) -> list[Tally]:
    answers = [(v, g.credit[v.exercise] >= 1) for g in grades for v in g.result.verdicts]
    found = []
    for name, given in grouped(answers, lambda answer: answer[0].exercise).items():
        right = sum(is_right for _, is_right in given)
        blank = sum(v.status in ("unanswered", "missing") and not is_right for v, is_right in given)
        found.append(Tally(name, right, len(given) - right - blank, blank))
    return found


def file_names(students: Iterable[Student]) -> dict[Student, str]:
    """Names that every system allows, and that differ even where capitals do not count."""
    stems = {student: re.sub(r"[^\w-]+", "_", student.name)[:50] for student in students}
    uses = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if uses[stem.casefold()] > 1 or re.fullmatch(r"(?i)|con|prn|aux|nul|(com|lpt)\d", stem):
            stems[student] += "-" + digest(repr(student).encode())[:8]
    return stems
