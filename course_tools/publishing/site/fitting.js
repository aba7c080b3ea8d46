// Makes a slide as large as its box allows.
const all = (within, selector) => [...within.querySelectorAll(selector)];
const spare = (slide) => {
  const padding = 2 * parseFloat(getComputedStyle(slide).paddingTop);
  return slide.clientHeight - padding - slide.firstElementChild.offsetHeight;
};

// The type beside a picture: 22px at 1024x768. Labels are readable from 1.2 times their size there.
const typeFor = (slide) => Math.round(Math.min(slide.clientWidth / 46, slide.clientHeight / 32));
const readable = (slide) => 1.2 * typeFor(slide) / 22;

function shrinkType(slide, from, fits) {
  for (let size = from; size >= 12; size -= 1) {
    slide.style.setProperty("--size", `${size}px`);
    if (fits()) return;
  }
}

// Text is sized with its answer showing, so that nothing moves when the answer comes.
function fitText(slide) {
  const folded = all(slide, "details:not([open])");
  const blocks = [slide, ...all(slide, ".scrolls")];
  folded.forEach((fold) => { fold.open = true; });
  shrinkType(slide, Math.round(Math.min(slide.clientWidth / 27, slide.clientHeight / 18)), () => (
    spare(slide) >= 0 && blocks.every((block) => block.scrollWidth <= block.clientWidth + 1)
  ));
  folded.forEach((fold) => { fold.open = false; });
}

// A picture's title, controls and things to try move as one: its "header".
function headerOf(slide, view) {
  if (!view.querySelector(".header")) {
    const header = Object.assign(document.createElement("div"), { className: "header" });
    slide.querySelector(".tries")?.prepend(view.querySelector(".cl-title")); // they take turns
    header.append(...all(slide, ".tries, .cl-view > .cl-title"), ...all(view, ".cl-controls"));
    view.prepend(header);
  }
  return view.querySelector(".header");
}

// An explorer's read-out, with room for the longest that it gets. A plain figure has none.
function readoutOf(slide, view) {
  const readout = view.querySelector(".cl-readout");
  if (readout && !readout.dataset.longest) {
    const { tracks } = JSON.parse(slide.querySelector(".cl-spec").textContent);
    const changes = tracks.flatMap((track) => track.changes);
    const [, , texts] = changes.find(([part]) => part === all(view, "[data-live]").length);
    readout.dataset.longest = texts.reduce((kept, text) => (text.length > kept.length ? text : kept));
  }
  return readout;
}

// Lays `panels` out `across` to a row, and returns their scale. In the corner, the header takes the
// place of a panel: three panels are then two rows as wide as the slide, and not one thin strip.
function arrange(slide, view, { panels, across, corner }) {
  const grid = view.querySelector(".cl-panels"), header = headerOf(slide, view);
  const home = corner ? grid : view, focused = document.activeElement;
  if (header.parentElement !== home) home.prepend(header);
  const readout = readoutOf(slide, view), under = corner ? header : view;
  if (readout && readout.parentElement !== under) under.append(readout);
  if (header.contains(focused)) focused.focus({ preventScroll: true });
  for (const panel of all(grid, ":scope > svg")) panel.classList.toggle("aside", Boolean(panels) && !panels.includes(panel));
  slide.classList.toggle("cornered", Boolean(corner));
  slide.style.setProperty("--cl-across", across ?? "");
  grid.style.width = "";
  if (!panels) return 1;
  const size = typeFor(slide);
  slide.style.setProperty("--size", `${size}px`);
  header.classList.add("weightless");
  const { width, height } = grid.getBoundingClientRect();
  grid.style.width = `${Math.floor(width * Math.max(0.2, Math.min(1, (height + spare(slide) - 4) / height)))}px`;
  const drawn = panels[0].getBoundingClientRect();
  header.classList.remove("weightless");
  if (corner) shrinkType(slide, size, () => spare(slide) >= 0);
  return drawn.width / panels[0].viewBox.baseVal.width;
}

// The ways to show a picture, in turn: all of it at once if that is large enough, or else in parts.
function partsOf(slide, view, mayDivide) {
  arrange(slide, view, {});
  const panels = all(view, ".cl-panels > svg").filter((panel) => panel.getBoundingClientRect().width);
  const span = (panel) => (panel.classList.contains("cl-wide") ? 2 : 1);
  const best = (some) => {
    const columns = some.reduce((sum, panel) => sum + span(panel), 0);
    const ways = [3, 2, 1].filter((n) => n <= columns && some.every((panel) => span(panel) <= n)).map((across) => ({ panels: some, across }));
    if (mayDivide && some.length === 3 && columns === 3) ways.push({ panels: some, across: 2, corner: true });
    const tried = ways.map((way) => ({ ...way, scale: arrange(slide, view, way) }));
    return tried.reduce((kept, way) => (way.scale > 1.05 * kept.scale ? way : kept));
  };
  const whole = best(panels);
  if (!mayDivide || whole.scale >= readable(slide) || panels.length === 1) return [whole];
  const parts = [];
  for (let rest = panels; rest.length; rest = rest.slice(parts.at(-1).panels.length)) {
    const ways = rest.map((_, i) => best(rest.slice(0, i + 1)));
    parts.push(ways.findLast((way) => way.scale >= Math.min(readable(slide), ways[0].scale)));
  }
  return parts.every((part) => part.scale > 1.1 * whole.scale) ? parts : [whole];
}

// Returns the parts of the slide. Each has the words in its panels, and a function that shows it.
function fit(slide, mayDivide) {
  const views = all(slide, ".cl-view"), [view] = views;
  if (matchMedia("(max-width: 700px)").matches && mayDivide) { // a phone scrolls instead
    slide.style.removeProperty("--size");
    return [{ words: "", show: () => view && arrange(slide, view, {}) }];
  }
  if (views.length !== 1) return [{ words: "", show: () => fitText(slide) }];
  return partsOf(slide, view, mayDivide).map((part) => ({
    words: part.panels.map((panel) => panel.textContent).join(" "),
    show: () => arrange(slide, view, part),
  }));
}
