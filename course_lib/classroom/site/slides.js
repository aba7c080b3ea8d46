// One slide at a time, as large as the screen allows. Next unfolds an answer before it moves on.
const deck = document.querySelector(".deck");
const slides = [...deck.children];
let current = 0;

function fit() {
  const slide = slides[current];
  slide.style.zoom = 1;
  if (matchMedia("(max-width: 700px)").matches) return; // a phone scrolls instead
  const { width, height } = slide.getBoundingClientRect();
  slide.style.zoom = 0.96 * Math.min(deck.clientWidth / width, deck.clientHeight / height);
}

function show(number) {
  current = Math.max(0, Math.min(slides.length - 1, number));
  slides.forEach((slide, i) => { slide.hidden = i !== current; });
  document.getElementById("count").textContent = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
  deck.scrollTop = 0;
  fit();
}

function next() {
  const answer = slides[current].querySelector("details:not([open])");
  if (answer) answer.open = true;
  else show(current + 1);
}

const back = () => show(current - 1);
const fromAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
const ANYWHERE = { PageDown: next, PageUp: back, f: () => document.documentElement.requestFullscreen() };
const OFF_THE_CONTROLS = {
  ArrowRight: next,
  ArrowLeft: back,
  Home: () => show(0),
  End: () => show(slides.length),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = ANYWHERE[event.key]
    ?? (event.target.closest(".cl-controls") ? null : OFF_THE_CONTROLS[event.key])
    ?? (event.key === " " && event.target === document.body ? next : null);
  if (!action) return;
  event.preventDefault();
  action();
});
document.getElementById("next").onclick = next;
document.getElementById("back").onclick = back;
addEventListener("toggle", fit, true);
addEventListener("resize", fit);
addEventListener("hashchange", fromAddress);
fromAddress();
