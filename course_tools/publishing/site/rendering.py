"""Fill the templates: a page for each notebook, a deck for each lesson, and the lists of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from markupsafe import Markup
from nbformat import NotebookNode

from course_checker.assignments.handout import EXAMPLE_ID, case_of
from course_checker.course import Course, Lesson
from course_checker.diagnostic import is_closing
from course_checker.pages import templates
from course_checker.verdict_display import HEADINGS, as_html
from course_drawing import page
from course_tools.publishing.browser import Practice
from course_tools.publishing.site import addresses, blocks, markup
from course_tools.publishing.site.questions import Question, Tables, questions_of


@dataclass(frozen=True)
class Entry:
    """A notebook, as the site's lists and links know it."""

    about: Lesson
    is_exercise: bool
    page: str
    download: str  # "" if it is not to be had from the site
    deck: str  # "" if it has no slides
    live: str  # the link from its page to the notebook in the browser, or ""
    obstacle: str  # why it does not run in the browser, if others do
    stamps: Mapping[str, str]  # of each question that its page can check
    sealed: bool  # whether any of those is


def render(
    course: Course,
    notebooks: Mapping[str, NotebookNode],
    tables: Mapping[str, Tables],
    where: addresses.Addresses,
    practice: Practice,
) -> dict[str, bytes]:
    """Every page and deck, by its address."""
    entries, decks = {}, {}
    questions: dict[str, dict[str, Question]] = {}
    for name, notebook in notebooks.items():
        is_exercise, deck = name.startswith("exercises/"), addresses.deck(name)
        if not is_exercise and (
            found := blocks.slides(notebook, partial(where.follow, name, deck))
        ):
            decks[name] = found
        questions[name] = {}
        if is_exercise:
            questions[name] = questions_of(course, Path(name).stem, notebook, tables[name])
        on_page = [one for one in questions[name].values() if one.form]
        live = practice.addresses.get(name, "")
        entries[name] = Entry(
            Lesson(course.root / name),
            is_exercise,
            where.pages[name],
            where.downloads.get(name, ""),
            deck if name in decks else "",
            live and "../" * where.pages[name].count("/") + live,
            practice.obstacles.get(name, ""),
            {one.exercise.name: one.stamp for one in on_page},
            any(one.exercise.sealed for one in on_page),
        )

    site = {}
    shared = {"course": course, "entries": list(entries.values()), "player": Markup(page.assets())}
    shared |= {"FRONT_PAGE": addresses.FRONT_PAGE, "DECK_LIST": addresses.DECK_LIST}
    shared |= {"HEADINGS": {key: f"{sign} {words}" for key, (sign, words, _) in HEADINGS.items()}}

    def write(here: str, template: str, **context: object) -> None:
        form = templates(Path(__file__).parent).get_template(f"{template}.html.j2")
        to = partial(addresses.relative, here)
        pages = [
            {"page": to(one.page), "stamps": one.stamps, "sealed": one.sealed}
            for one in entries.values()
            if one.stamps
        ]
        progress = {"title": course.title, "top": to(addresses.FRONT_PAGE), "pages": pages}
        site[here] = form.render(shared, to=to, progress=progress, **context).encode()

    for name, entry in entries.items():
        follow = partial(where.follow, name, entry.page)
        content = blocks.page_blocks(notebooks[name], follow, entry.is_exercise, questions[name])
        brief = _example_brief(course, entry.about.stem)
        asking = {"questions": questions[name], "inline": partial(markup.inline, follow=follow)}
        asking["closing"] = is_closing(course, entry.about.stem)
        write(entry.page, "page", entry=entry, blocks=content, brief=brief, **asking)
        if entry.deck:
            write(entry.deck, "deck", entry=entry, slides=decks[name])
    if decks:
        write(addresses.DECK_LIST, "decks", entry=None)
    if not course.start_page:
        write(addresses.FRONT_PAGE, "contents", entry=None)
    return site


def _example_brief(course: Course, name: str) -> list[Markup]:
    """Its paragraphs. The example is nobody's case, so a private handout has it too."""
    if name not in course.assignments:
        return []
    return [Markup(as_html(text)) for text in case_of(course, name, EXAMPLE_ID).brief]
