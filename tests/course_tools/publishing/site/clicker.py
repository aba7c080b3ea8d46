"""A teacher with three buttons, and what the room can read."""

FORWARD, BACK, BLANK = "PageDown", "PageUp", "."
SLIDE = ".deck > section:not([hidden])"
# Text counts only if it is what the screen shows at its place, on its first line and its last.
READABLE = """(slide) => {
  const walker = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT), words = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, home = node.parentElement, range = new Range();
    range.selectNode(node);
    const lines = [...range.getClientRects()].filter((line) => line.width);
    const shows = ({ x, y, width, height }) => {
      const top = document.elementFromPoint(x + width / 2, y + height / 2);
      return (home.closest("svg") ?? home).contains(top);
    };
    if (!home.closest(".try") && lines.length && lines.every(shows)) words.push(node.data);
  }
  return words.join(" ").replace(/\\s+/g, " ");
}"""
HELD = """() => {
  const held = document.querySelector(".held"), input = held?.querySelector("input");
  if (!held || held.id === "count") return held && { name: "part" };
  if (input?.type === "checkbox") return { name: input.name, shows: input.checked ? "on" : "off" };
  const shows = held.querySelector(".cl-value, [aria-selected=true]").textContent;
  return { name: input?.name ?? "tab", shows };
}"""
STOPS = """(slide, name) => JSON.parse(slide.querySelector(".cl-spec").textContent).controls
  .find((control) => (control.kind === "tabs" ? "tab" : control.name) === name).stops"""


def readable(tab):
    """All but the things to try, which must not pass for their own answers."""
    return tab.locator(SLIDE).evaluate(READABLE)


def take(tab, name):
    """Press the blank button until that control is marked, or with None until none is."""
    for _ in range(8):
        if (tab.evaluate(HELD) or {}).get("name") == name:
            return
        tab.keyboard.press(BLANK)
    raise AssertionError(f"the clicker cannot take {name}")


def move(tab, name, goal):
    stops = tab.locator(SLIDE).evaluate(STOPS, name)
    take(tab, name)
    distance = stops.index(goal) - stops.index(tab.evaluate(HELD)["shows"])
    for _ in range(abs(distance)):
        tab.keyboard.press(FORWARD if distance > 0 else BACK)
    assert tab.evaluate(HELD) == {"name": name, "shows": goal}
    take(tab, None)


def each_try(tab):
    """Go through a deck, and stop at each thing to try. Yields its slide's number and its own."""
    seen = set()
    while True:
        number, last = tab.inner_text("#count").split(",")[0].split(" / ")
        for label in tab.locator(f"{SLIDE} .try.now > .muted").all_inner_texts():
            if label.startswith("Try") and (number, label) not in seen:
                seen.add((number, label))
                yield f"{number}.{label.split()[1]}"
        if number == last:
            return
        tab.keyboard.press(FORWARD)
