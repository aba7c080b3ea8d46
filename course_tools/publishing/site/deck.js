// One slide at a time. Forward shows an answer, another part of a picture or a thing to try before
// it moves on, and back undoes that. Wherever the focus is, those keys never go to an explorer.
const deck = document.querySelector(".deck");
const slides = all(deck, ":scope > section");
let current = 0, step = 0, parts = [], part = 0;
let held = null; // the control that the clicker moves

const slide = () => slides[current];
const tries = () => all(slide(), ".try");
const lastStep = () => parts.length + tries().length - 1;
const count = document.getElementById("count"); // to a clicker, the control that changes the part
const controls = () => [...all(slide(), ".cl-controls :is(input, [role=tablist])"), ...(parts.length > 1 ? [count] : [])];
const outlined = (control) => control?.closest(".cl-controls > *, #count");

function showPart(number) {
  part = number % parts.length;
  parts[part].show();
  const which = parts.length > 1 ? `, part ${part + 1} of ${parts.length}` : "";
  count.textContent = `${current + 1} / ${slides.length}${which}`;
}

function showStep(number) {
  step = Math.min(number, lastStep());
  tries().forEach((item, i) => item.classList.toggle("now", i === step - parts.length));
  showPart(step < parts.length ? step : partFor(tries()[step - parts.length]));
}

// A thing to try may name the panel that it needs, as in <!-- panel: PR curve -->.
function partFor(item) {
  const [, wanted = ""] = item.innerHTML.match(/<!--\s*panel:(.*?)-->/) ?? [];
  return Math.max(0, parts.findIndex(({ words }) => words.includes(wanted.trim())));
}

function refit() {
  parts = fit(slide(), true);
  showStep(step);
}

function show(number, finished = false) {
  current = Math.max(0, Math.min(slides.length - 1, number));
  slides.forEach((one, i) => { one.hidden = i !== current; });
  for (const fold of all(slide(), "details")) fold.open = finished;
  history.replaceState(null, "", `#${current + 1}`);
  deck.scrollTop = 0;
  step = finished ? Infinity : 0;
  refit();
  hold(null);
}

// To the next deck or the one before, among those ticked on the list. After the last comes the list.
function leave(by) {
  const chosen = new URLSearchParams(location.search).getAll("deck");
  const { name, decks } = deck.dataset;
  const today = JSON.parse(decks).filter((one) => !chosen.length || chosen.includes(one) || one === name);
  const other = today[today.indexOf(name) + by];
  if (other) location = `${encodeURIComponent(other)}.html${location.search}#${by > 0 ? 1 : "end"}`;
  else if (by > 0) list.click();
}

function next() {
  const answer = slide().querySelector("details:not([open])");
  if (answer) answer.open = true;
  else if (step < lastStep()) showStep(step + 1);
  else if (current < slides.length - 1) show(current + 1);
  else leave(1);
}

function back() {
  const answer = all(slide(), "details[open]").at(-1);
  if (answer) answer.open = false;
  else if (step > 0) showStep(step - 1);
  else if (current > 0) show(current - 1, true);
  else leave(-1);
}

// Moves a control one way or the other, and says whether it could. One press is one stop, so that
// every value can be reached. Only a key that is held down, or Shift, takes longer steps.
function move(control, by, { repeat, shiftKey }) {
  if (control === count) {
    const exists = part + by in parts;
    if (exists) showPart(part + by);
    return exists;
  }
  if (control.type === "range") {
    const before = control.value;
    control.valueAsNumber += by * (repeat || shiftKey ? Math.ceil(control.max / 40) : 1);
    control.dispatchEvent(new Event("input", { bubbles: true }));
    return control.value !== before;
  }
  const tab = control.querySelector("[aria-selected=true]");
  const target = tab ? tab[by > 0 ? "nextElementSibling" : "previousElementSibling"] : control.checked !== by > 0 && control;
  if (target) target.click();
  return Boolean(target);
}

function hold(control) {
  outlined(held)?.classList.remove("held");
  held = control;
  outlined(held)?.classList.add("held");
  const idle = slide().querySelector(".cl-controls") ? "↑ ↓ move a slider · B hands it to the clicker" : "";
  document.getElementById("keys").textContent = held ? "← → move the marked control · B lets go" : idle;
}

// A control that has reached its end lets go, so that pressing on always leads onward.
const go = (by) => (event) => {
  if (!held) (by > 0 ? next : back)();
  else if (!move(held, by, event) && !event.repeat) hold(null);
};
const nudge = (by) => (event) => {
  const found = controls();
  const control = held ?? found.find((one) => one.contains(event.target)) ?? found.find((one) => one.type === "range");
  if (control) move(control, by, event);
  else go(-by)(event);
};
const holdNext = () => hold(controls()[controls().indexOf(held) + 1] ?? null);
const list = document.getElementById("list");
const KEYS = {
  pagedown: go(1), arrowright: go(1), " ": go(1),
  pageup: go(-1), arrowleft: go(-1),
  arrowup: nudge(1), arrowdown: nudge(-1),
  b: holdNext, ".": holdNext,
  home: () => show(0),
  end: () => show(slides.length),
  f: () => document.documentElement.requestFullscreen?.(),
  p: () => showPart(part + 1),
  l: () => list.click(),
};

addEventListener("keydown", (event) => {
  const action = KEYS[event.key.toLowerCase()];
  if (event.key === "Escape") hold(null);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.matches("button, summary, [type=checkbox]")) return;
  event.preventDefault();
  event.stopPropagation();
  action(event);
}, true);

// On paper a slide is a whole page, with its answer and all its things to try.
addEventListener("beforeprint", () => {
  const folded = all(deck, "details:not([open])");
  document.body.classList.add("paper");
  for (const fold of folded) fold.open = true;
  for (const one of slides) {
    one.hidden = false;
    fit(one, false)[0].show();
  }
  addEventListener("afterprint", () => {
    document.body.classList.remove("paper");
    for (const fold of folded) fold.open = false;
    for (const one of slides) one.hidden = one !== slide();
    refit();
  }, { once: true });
});

function fromAddress() {
  const end = location.hash === "#end";
  show(end ? slides.length : (parseInt(location.hash.slice(1)) || 1) - 1, end);
}

list.search = location.search;
document.getElementById("next").onclick = next;
document.getElementById("back").onclick = back;
deck.addEventListener("click", ({ target }) => { if (target.matches("[role=tab], [type=checkbox]")) setTimeout(refit); });
for (const kind of ["resize", "load"]) {
  addEventListener(kind, () => document.body.classList.contains("paper") || refit());
}
addEventListener("hashchange", fromAddress);
fromAddress();
