"""Drive a notebook on a site built with --practice, as a learner does. For Playwright."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from playwright.sync_api import Locator, Page

from course_tools.publishing.site.serving import listening

PATIENCE = 180_000  # milliseconds


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with listening(folder, port=0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.address
        finally:
            server.shutdown()


def wait_for_python(page: Page) -> None:
    page.locator("#course-state", has_text="Python is ready").wait_for(timeout=PATIENCE)


def cell(page: Page, text: str) -> Locator:
    """The last code cell whose source has this text, scrolled into view."""
    page.locator(".jp-Cell").first.wait_for(state="attached", timeout=PATIENCE)
    index = page.evaluate(
        """async (text) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const has = ({ model }) =>
                model.type === "code" && model.sharedModel.getSource().includes(text);
            const index = notebook.widgets.findLastIndex(has);
            await notebook.scrollToItem(index, "center");
            return index;
        }""",
        text,
    )
    assert index >= 0, f"no cell has {text!r}"
    return page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def run(page: Page, text: str, typed: str = "") -> Locator:
    """Run the cell that has `text`, after typing over it if asked."""
    found = cell(page, text)
    found.locator(".cm-content").click()
    if typed:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(typed)
    page.keyboard.press("Shift+Enter")
    return found


def shows(found: Locator, text: str) -> None:
    found.locator(".jp-OutputArea", has_text=text).wait_for(timeout=PATIENCE)
