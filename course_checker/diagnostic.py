"""What the answers to a diagnostic quiz say: a score, the lessons to read, and what was wrong."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from course_checker import keys
from course_checker.course import Course, Lesson
from course_checker.exercise import Exercise, Verdict
from course_checker.verdict_display import BLUE, GREEN, Note, as_html, box
from course_checker.wording import listed


def has_answers(verdicts: Sequence[Verdict]) -> bool:
    return any(verdict.status not in ("unanswered", "missing") for verdict in verdicts)


def lessons_needed(course: Course, verdicts: Sequence[Verdict]) -> list[Lesson]:
    """Those that teach what was missed or left open, in the course's order."""
    missed = [course.lesson(verdict.lesson) for verdict in verdicts if verdict.status != "right"]
    return [lesson for lesson in course.lessons if lesson in missed]


def lessons_known(course: Course, verdicts: Sequence[Verdict]) -> list[Lesson]:
    """Those on which the quiz has questions, and all were answered rightly."""
    asked = [course.lesson(verdict.lesson) for verdict in verdicts]
    needed = lessons_needed(course, verdicts)
    return [lesson for lesson in course.lessons if lesson in asked and lesson not in needed]


def is_closing(course: Course, quiz: str) -> bool:
    """Only a quiz for after the course explains its answers. The first may be taken again."""
    return quiz in course.diagnostics[1:]


def solution_to(question: Exercise) -> str:
    """The right answer and the reason for it, in a sentence or two."""
    words = getattr(question, "wording", {})
    answer = (
        f"The answer is {question.right}: {words[question.right].rstrip('.')}." if words else ""
    )
    return f"{answer} {question.why}".strip()


def outcome(course: Course, quiz: str, verdicts: Sequence[Verdict]) -> Note:
    """The score and the plan, for a quiz that has answers."""
    heading = _score(verdicts)
    corrections = list(_corrections(course, quiz, verdicts)) if is_closing(course, quiz) else []
    if needed := lessons_needed(course, verdicts):
        advice = "These lessons teach what you missed or left open:"
        return plan(heading, advice, needed, corrections=corrections)
    # Go by the key: a copy that lacks an extra question says nothing of that lesson, either way.
    covered = [course.lesson(one.lesson) for one in keys.exercises_of(course, quiz)]
    rest = [lesson for lesson in course.lessons if lesson not in covered]
    all_right = all(verdict.status == "right" for verdict in verdicts)
    advice = "Well done." if all_right else "What you missed is not taught in this course."
    if rest:
        advice += " Go on to what the quiz does not cover:"
    return plan(heading, advice, rest, GREEN, corrections)


def plan(
    heading: str,
    advice: str,
    lessons: Sequence[Lesson],
    colour: str = BLUE,
    corrections: Sequence[str] = (),
) -> Note:
    lines = [f"{heading} {advice}", *(f"  {one.title}" for one in lessons)]
    links = [
        f'<a href="../notebooks/{quote(one.stem)}.ipynb">{as_html(one.title)}</a>'
        for one in lessons
    ]
    html = f"<strong>{as_html(heading)}</strong> {as_html(advice)}{_bullets(links)}"
    if corrections:
        lines += ["What was wrong:", *(f"  {one}" for one in corrections)]
        html += f"<strong>What was wrong:</strong>{_bullets([*map(as_html, corrections)])}"
    return Note("\n".join(lines), box(colour, html))


def _bullets(items: Sequence[str]) -> str:
    return f'<ul style="margin:.4em 0">{"".join(f"<li>{item}</li>" for item in items)}</ul>'


def _score(verdicts: Sequence[Verdict]) -> str:
    def tally(some: Sequence[Verdict]) -> str:
        return f"{sum(verdict.status == 'right' for verdict in some)} of {len(some)} right."

    scored, extra = [v for v in verdicts if v.possible], [v for v in verdicts if not v.possible]
    sentences = [tally(scored or extra)]
    if scored and extra:
        sentences.append(f"Extra questions, which are not in that score: {tally(extra)}")
    if unread := [v.exercise for v in verdicts if v.status in ("missing", "malformed", "error")]:
        sentences.append(f"I could not read {listed(unread)}: see what `check` says there.")
    return " ".join(sentences)


def _corrections(course: Course, quiz: str, verdicts: Sequence[Verdict]) -> Iterator[str]:
    """Not of a question that is still open, since Run All reaches the plan at any time."""
    questions = {one.name: one for one in keys.exercises_of(course, quiz)}
    for verdict in verdicts:
        if verdict.status == "wrong":
            solution = solution_to(questions[verdict.exercise])
            yield f"`{verdict.exercise}`: {verdict.message} {solution}".strip()
