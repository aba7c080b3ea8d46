"""The manual's examples run, and its commands are the ones that CI uses."""

import re

import pytest

from course_checker.course import installed
from course_lib import examples


def text(name):
    return (installed().root / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("page", "name"), [("library", "explorer"), ("explorers", "picture")])
def test_the_examples_run(page, name):
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text(f"docs/{page}.md"), re.DOTALL)), names)
    assert repr(names[name]).startswith(("Explorer:", "Figure:"))


def test_the_readmes_example_gives_what_it_says():
    names = {}
    exec(re.search(r"```python\n(.*?)```", text("README.md"), re.DOTALL)[1], names)
    assert (names["threshold"], names["recall"]) == (0.3, 1.0)


def test_ci_and_the_set_up_note_use_the_readmes_commands():
    start, test = re.findall(r"^ *(python3 -m pip .*)$", text("README.md"), re.MULTILINE)
    assert start in text("docs/teaching.md")
    assert test in text(".ci/run").splitlines()


def test_the_cards_are_the_ten_scores():
    cards = re.findall(r"<b>(\d+)</b><span>(\w+)", text("docs/cards.html"))
    expected = list(zip(*examples.ten_scores(), strict=True))
    assert [(truth == "INCIDENT", int(score)) for score, truth in cards] == expected
