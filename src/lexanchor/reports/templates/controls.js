// Filters, pages, buttons and keys.

const PAGE_SIZE = 20;
const byId = (id) => document.getElementById(id);
const cards = byId("cards");

// Marking leaves these alone until a filter changes, so that no entry vanishes under the reviewer's hand.
let found = [];
let page = 0;

function applyFilters() {
  const names = ["search", "side", "confidence", "state"];
  found = findEntries(Object.fromEntries(names.map((name) => [name, byId(name).value])));
  showPage(0);
}

function showPage(wanted) {
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  page = Math.max(0, Math.min(wanted, pages - 1));
  const first = page * PAGE_SIZE;
  const shown = found.slice(first, first + PAGE_SIZE);
  cards.replaceChildren(...shown.map(entryCard));
  byId("found").textContent = found.length
    ? `Headwords ${thousands(first + 1)}–${thousands(first + shown.length)} of ${thousands(found.length)}`
    : "No headword in this report matches. Clear the filters, or make it again with more --headwords.";
  byId("pager").hidden = pages === 1;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  byId("page").value = page + 1;
  byId("pages").textContent = thousands(pages);
}

function turnTo(wanted) {
  showPage(wanted);
  focusOn(cards.firstElementChild);
  byId("filters").scrollIntoView();
}

function showTally() {
  const [accepted, rejected] = ["accept", "reject"].map((verdict) => markedPairs(verdict).length);
  byId("tally").textContent = `${thousands(accepted)} accepted, ${thousands(rejected)} rejected`;
  byId("export").disabled = accepted + rejected === 0;
  byId("export").title = byId("export").disabled ? "Accept or reject a candidate first" : "";
}

function toggle(row, verdict) {
  const pair = [row.closest("article").dataset.word, row.dataset.word];
  setMark(...pair, markOf(...pair) === verdict ? "" : verdict);
  showVerdict(row, markOf(...pair));
  showTally();
}

function addTranslation(card) {
  const entry = entries.get(card.dataset.word);
  const input = card.querySelector("input");
  const translation = acceptTyped(entry, input.value);
  input.value = "";
  if (!translation) return;
  showTranslations(card, entry);
  showTally();
  focusOn([...card.querySelectorAll("li")].find((row) => row.dataset.word === translation));
}

function focusOn(element) {
  element?.querySelector("button").focus({ preventScroll: true });
  element?.closest("article").scrollIntoView({ block: "nearest" });
  element?.scrollIntoView({ block: "nearest" });
}

// Go to the next or previous element of the same kind, turning the page if need be.
function move(from, step) {
  const all = () => [...cards.querySelectorAll(from.localName)];
  const neighbour = all()[all().indexOf(from) + step];
  if (neighbour) return focusOn(neighbour);
  if (byId(step > 0 ? "next" : "previous").disabled) return;
  showPage(page + step);
  focusOn(all().at(step > 0 ? 0 : -1));
}

const KEYS = new Map([
  ["a", (row) => toggle(row, "accept")],
  ["r", (row) => toggle(row, "reject")],
  ["t", (row) => row.closest("article").querySelector("input").focus()],
  ["arrowdown", (row) => move(row, 1)],
  ["arrowup", (row) => move(row, -1)],
  ["arrowright", (row) => move(row.closest("article"), 1)],
  ["arrowleft", (row) => move(row.closest("article"), -1)],
]);

function actionFor({ key, code, target }) {
  if (target.matches("input, select")) {
    if (key === "ArrowDown" && target.id === "search") return () => focusOn(cards.firstElementChild);
    return key === "Escape" && cards.contains(target) ? () => focusOn(target.closest("article")) : null;
  }
  if (key === "/") return () => (byId("search").focus(), byId("search").select());
  // On a keyboard without Latin letters, a key goes by its place.
  const action = KEYS.get((/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase());
  const row = target.closest("#cards li");
  return action && row ? () => action(row) : null;
}

document.addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey || event.isComposing ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (cards.contains(event.target)) addTranslation(event.target.closest("article"));
  else focusOn(cards.firstElementChild);
});
cards.addEventListener("click", ({ target }) => {
  if (target.matches("li button")) toggle(target.closest("li"), target.value);
});
byId("filters").addEventListener("input", ({ target }) => {
  if (target.id === "show-examples") cards.classList.toggle("without-examples", !target.checked);
  else applyFilters();
});
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
byId("page").addEventListener("change", ({ target }) => turnTo(Math.trunc(target.value) - 1));
byId("export").addEventListener("click", ({ target }) => download(target.dataset.file, reviewedTable()));
window.addEventListener("storage", ({ key, newValue }) => {
  loadMark(key, newValue);
  showPage(page);
  showTally();
});

applyFilters();
showTally();
