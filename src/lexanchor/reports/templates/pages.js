// Which entries are shown, where the reviewer is among them, and how far she has come.

const PAGE_SIZE = 20;
const FILTERS = ["search", "side", "confidence", "state"];
const cards = byId("cards");

// Marking leaves these alone until a filter changes, so that no entry vanishes under the reviewer's hand.
let found = [];
let page = 0;
// The row that keys act on, or a card that has no rows.
let current = null;
// Its place when there was no search, to which clearing one returns.
let home = storedValue(SITTING, {}).home;

const cardOf = (word) => [...cards.children].find((card) => card.dataset.word === word);
const rowOf = (card, word) => [...(card?.querySelectorAll("li") ?? [])].find((row) => row.dataset.word === word);
const placeOf = (element) => element && [element.closest("article").dataset.word, element.dataset.word];
const filters = () => Object.fromEntries(FILTERS.map((name) => [name, byId(name).value]));

function keepSitting() {
  const options = { examples: byId("show-examples").checked, theme: byId("theme").value };
  store(SITTING, JSON.stringify({ filters: filters(), place: placeOf(current), home, drafts: [...drafts], ...options }));
}

function setCurrent(element) {
  current?.classList.remove("current");
  current = element?.localName === "article" ? (element.querySelector("li") ?? element) : (element ?? null);
  current?.classList.add("current");
  if (current && !byId("search").value) home = placeOf(current);
  keepSitting();
}

function focusOn(element) {
  setCurrent(element);
  (current?.querySelector("button[value]") ?? current)?.focus({ preventScroll: true });
  current?.closest("article").scrollIntoView({ block: "nearest" });
  current?.scrollIntoView({ block: "nearest" });
}

function showPage(wanted, [word, translation] = []) {
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  page = Math.max(0, Math.min(wanted, pages - 1));
  const first = page * PAGE_SIZE;
  const shown = found.slice(first, first + PAGE_SIZE);
  cards.replaceChildren(...shown.map(entryCard));
  byId("found").textContent = found.length
    ? `Headwords ${thousands(first + 1)}–${thousands(first + shown.length)} of ${thousands(found.length)}`
    : "No headword matches. Clear the filters, or add the word.";
  byId("pager").hidden = pages === 1;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  byId("page").value = page + 1;
  byId("pages").textContent = thousands(pages);
  setCurrent(rowOf(cardOf(word), translation) ?? cardOf(word) ?? cards.firstElementChild);
}

// Show the page that holds a place or, if the filters now hide it, the next headword that they let through.
function applyFilters(place = []) {
  found = findEntries(filters());
  const order = new Map([...entries.keys()].map((word, number) => [word, number]));
  let at = found.findIndex(({ word }) => word === place[0]);
  if (at < 0) at = Math.max(0, found.findIndex(({ word }) => order.get(word) > order.get(place[0])));
  showPage(Math.floor(at / PAGE_SIZE), [found[at]?.word, place[1]]);
}

function turnTo(wanted) {
  showPage(wanted);
  focusOn(current);
  byId("filters").scrollIntoView();
}

// Go to the next or previous row, or card, turning the page if need be.
function move(byCards, step) {
  const all = () => [...cards.querySelectorAll(byCards ? "article" : "li, article:not(:has(li))")];
  const neighbour = all()[all().indexOf(byCards ? current.closest("article") : current) + step];
  if (neighbour) return focusOn(neighbour);
  if (byId(step > 0 ? "next" : "previous").disabled) return;
  showPage(page + step);
  focusOn(all().at(step > 0 ? 0 : -1));
}

function showProgress() {
  addMarkedHeadwords();
  const words = [...marks.keys()].filter(Boolean);
  const [reviewed, closed] = [isReviewed, isClosed].map((test) => words.filter(test).length);
  const [accepted, rejected] = ["accept", "reject"].map((verdict) => markedPairs(verdict).length);
  Object.assign(document.querySelector("progress"), { max: entries.size || 1, value: reviewed });
  byId("reviewed").textContent = `${thousands(reviewed)} of ${counted(entries.size, "headword")} reviewed`;
  byId("tally").textContent =
    `${thousands(closed)} closed · ${thousands(accepted)} accepted, ${thousands(rejected)} rejected`;
  const unexported = countUnexported();
  byId("unexported").textContent = unexported ? `${counted(unexported, "change")} not exported` : "";
  byId("export").disabled = !reviewed && !words.some((word) => marks.get(word).has("") || hasNote(word));
  byId("export").title = byId("export").disabled ? "Accept or reject a candidate first" : "";
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function showOptions() {
  document.documentElement.dataset.theme = byId("theme").value || (darkSystem.matches ? "dark" : "light");
  cards.classList.toggle("without-examples", !byId("show-examples").checked);
}

function resumeSitting() {
  const { filters = {}, place, examples = true, theme = "" } = storedValue(SITTING, {});
  for (const [name, value] of Object.entries({ ...filters, theme })) byId(name).value = value;
  byId("show-examples").checked = examples;
  showOptions();
  applyFilters(place ?? []);
  // At the very start, what stands at the top of the page is still to be read.
  if (current && (page > 0 || current.closest("article") !== cards.firstElementChild)) focusOn(current);
}
