// The decks that are ticked travel in the address, as ?deck=NAME&deck=NAME.
const boxes = [...document.querySelectorAll(".decks input")];
const ticked = () => boxes.filter((box) => box.checked);
const start = document.getElementById("start");

function remember() {
  const some = ticked().length < boxes.length ? ticked() : [];
  const address = new URL(location);
  address.search = new URLSearchParams(some.map((box) => ["deck", box.value]));
  history.replaceState(null, "", address);
  for (const box of boxes) box.nextElementSibling.search = address.search;
  start.disabled = !ticked().length;
}

const chosen = new URLSearchParams(location.search).getAll("deck");
for (const box of boxes) {
  box.autocomplete = "off"; // after Back, the address says what is ticked
  box.checked = !chosen.length || chosen.includes(box.value);
  box.onchange = remember;
}
start.onclick = () => ticked()[0].nextElementSibling.click();
addEventListener("keydown", (event) => {
  if (!["PageDown", "ArrowRight"].includes(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) start.click();
});
remember();
