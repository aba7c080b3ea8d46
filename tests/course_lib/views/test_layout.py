"""In a real browser, with the controls at their ends: no label is clipped, covered or tiny."""

import numpy as np
import pytest
from playwright.sync_api import expect

from course_drawing import page
from course_drawing.panel import Panel
from course_drawing.picture import Picture
from tests.course_lib.views.gallery import EXPLORERS, FIGURES, built

FAULTS = """(smallest) => {
  const faults = new Set();
  function inspect() {
    for (const panel of document.querySelectorAll('.cl-panels > svg:not([display=none])')) {
      const frame = panel.getBoundingClientRect();
      const labels = [...panel.querySelectorAll('text')]
        .map((text) => [text.textContent, text.getBoundingClientRect(), text])
        .filter(([words, box]) => words.trim() && box.width);
      labels.forEach(([words, a, text], i) => {
        const zoom = frame.width / panel.viewBox.baseVal.width;
        const sizes = [text, ...text.children].map((e) => parseFloat(getComputedStyle(e).fontSize));
        if (zoom * Math.min(...sizes) < smallest) faults.add(`tiny: ${words}`);
        if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 1
            || a.top < frame.top - 1)
          faults.add(`clipped: ${words}`);
        for (const [other, b] of labels.slice(i + 1))
          if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
              Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3)
            faults.add(`overlap: ${words} / ${other}`);
      });
    }
  }
  const moves = [...document.querySelectorAll('input, [role=tablist]')].map((control) => {
    if (!control.type) return [...control.children].map((tab) => () => tab.click());
    if (control.type === 'checkbox') return [() => {}, () => control.click()];
    return [0, control.max >> 1, control.max].map((stop) => () => {
      control.value = stop;
      control.dispatchEvent(new Event('input'));
    });
  });
  (function visit([first, ...rest]) {
    if (!first) return inspect();
    for (const move of first) { move(); visit(rest); }
  })(moves);
  if (document.documentElement.scrollWidth > innerWidth) faults.add('wider than the screen');
  return [...faults];
}"""


SCREENS = {
    "desk": {"viewport": {"width": 1200, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True},
}
HEAD = '<!doctype html><meta name="viewport" content="width=device-width">'


def on_a_page(html):
    return f'{HEAD}<body style="margin:0 20px 100vh">{page.assets()}{html}'


@pytest.fixture(scope="module")
def tabs(browser):
    return {name: browser.new_page(**screen) for name, screen in SCREENS.items()}


@pytest.fixture(params=SCREENS)
def faults(tabs, request):
    tab = tabs[request.param]

    def find(html, ready):
        tab.set_content(on_a_page(html))
        tab.wait_for_selector(ready)
        return tab.evaluate(FAULTS, 11)

    return find


@pytest.mark.parametrize("name", EXPLORERS)
def test_explorer(faults, name):
    assert faults(page.embed(built(name).spec), ".cl-readout") == []


@pytest.mark.parametrize("name", FIGURES)
def test_figure(faults, name):
    assert faults(built(name).html({}), ".cl-panels") == []


def test_the_check_sees_each_kind_of_fault(faults):
    panel = Panel("title", "A bad picture.")
    panel.text(12, 18, "on top")
    panel.text(330, 99, "off the edge")
    panel.text(8, 99, "small print", size=9)
    found = faults(Picture("", [panel]).html({}), ".cl-panels")
    assert found == ["overlap: title / on top", "clipped: off the edge", "tiny: small print"]


def test_two_explorers_on_a_page_share_nothing(browser):
    tab = browser.new_page()
    tab.set_content(page.assets() + page.embed(built("ten_scores").spec) * 2)
    tab.locator("input").first.press("Home")
    assert tab.locator("[data-name=tp]").all_text_contents() == ["5", "4"]


UNDER_A_FINGER = """(control) => {
  const box = control.getBoundingClientRect();
  return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === control;
}"""


@pytest.mark.parametrize("name", EXPLORERS)
def test_a_finger_works_every_control_while_the_panels_scroll_under_it(tabs, name):
    tab, spec = tabs["phone"], built(name).spec
    tab.set_content(on_a_page(page.embed(spec)))
    tab.wait_for_selector(".cl-readout")
    tab.evaluate("scrollBy(0, document.querySelector('.cl-panels').getBoundingClientRect().y + 30)")
    touch = tab.context.new_cdp_session(tab)
    controls = tab.locator(".cl-controls :is(input, button:last-child)").all()
    assert len(controls) == len(spec["controls"])
    for control, described in zip(controls, spec["controls"], strict=True):
        assert control.evaluate(UNDER_A_FINGER), described["name"]
        before, box = tab.locator(".cl-panels").inner_html(), control.bounding_box()
        y = box["y"] + box["height"] / 2
        if described["kind"] == "slider":
            stop, last = int(control.input_value()), len(described["stops"]) - 1
            goal = 0 if stop > last / 2 else last
            xs = box["x"] + 8 + (box["width"] - 16) * np.linspace(stop, goal, 4) / last
            for kind, x in zip(["touchStart", *["touchMove"] * 3], xs, strict=True):
                point = {"x": x + (7 if goal else -7) * (x == xs[-1]), "y": y}
                touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
            expect(control).to_have_value(str(goal))
        else:
            tab.touchscreen.tap(box["x"] + box["width"] / 2, y)
        changed = "(before) => document.querySelector('.cl-panels').innerHTML !== before"
        tab.wait_for_function(changed, arg=before)


def test_after_back_the_picture_matches_the_restored_controls(browser, tmp_path):
    here, away = tmp_path / "lesson.html", tmp_path / "glossary.html"
    here.write_text(on_a_page(page.embed(built("fishing_net").spec)), encoding="utf-8")
    away.write_text("Another page", encoding="utf-8")
    tab = browser.new_page()
    tab.goto(here.as_uri())
    tab.locator("[type=range]").press("Home")
    tab.locator("[type=checkbox]").check()
    left = tab.locator(".cl-readout").inner_text()
    tab.goto(away.as_uri())
    tab.go_back()
    expect(tab.locator("[type=range]")).to_have_value("0")
    expect(tab.locator("[type=checkbox]")).to_be_checked()
    expect(tab.locator(".cl-readout")).to_have_text(left)


def test_a_figures_output_shows_its_drawing_and_not_its_still_too(tabs):
    tabs["desk"].set_content(built("two_totals")._repr_mimebundle_()[0]["text/html"])
    assert tabs["desk"].locator(".cl-view").is_visible()
    assert tabs["desk"].locator("img").is_hidden()
