"""The notebooks and the manual as they are saved."""

import re

import nbformat
import pytest

from course_checker.course import installed

PAGES = sorted(installed().notebooks.glob("*.ipynb"))
LESSONS = [path for path in PAGES if path.stem[:2].isdigit()]
EVERYTHING = [
    *PAGES,
    *sorted(installed().exercises.glob("*.ipynb")),
    *sorted(installed().solutions.glob("*.ipynb")),
    *sorted(installed().root.glob("docs/*.md")),
    installed().root / "README.md",
]


def named(path):
    return f"{path.parent.name}/{path.stem}"


def links(path):
    if path.suffix == ".md":
        prose = path.read_text(encoding="utf-8")
    else:
        prose = "\n".join(
            c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"
        )
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", prose, flags=re.DOTALL)
    return re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)


@pytest.mark.parametrize("path", EVERYTHING, ids=named)
def test_no_link_is_dead(path):
    assert [link for link in links(path) if not (path.parent / link).exists()] == []


def test_each_lesson_is_on_the_map_and_leads_on():
    assert {page.name for page in PAGES[1:]} <= set(links(LESSONS[0]))
    for lesson in LESSONS[1:]:
        assert f"../exercises/{lesson.name}" in links(lesson)
    for lesson, following in zip(LESSONS, LESSONS[1:], strict=False):
        assert following.name in links(lesson)


@pytest.mark.parametrize("path", PAGES, ids=named)
def test_a_saved_page_is_small_and_shows_stills_with_alt_text(path):
    notebook = nbformat.read(path, 4)
    assert path.stat().st_size < 1_000_000
    assert "widgets" not in notebook.metadata
    for output in (o for cell in notebook.cells for o in cell.get("outputs", [])):
        if output.get("data", {}).get("text/plain", "").startswith(("Explorer:", "Figure:")):
            assert set(output.data) == {"image/png", "text/plain"}
            assert output.metadata["image/png"]["alt"]


@pytest.mark.parametrize("path", LESSONS, ids=named)
def test_a_lesson_has_short_cells_and_every_kind_of_slide(path):
    cells = nbformat.read(path, 4).cells
    assert max(len(c.source.splitlines()) for c in cells if c.cell_type == "code") <= 15
    tags = {tag for cell in cells for tag in cell.metadata.get("tags", [])}
    assert tags >= {"slide-question", "slide-prediction", "slide-explorer", "slide-finding"}
