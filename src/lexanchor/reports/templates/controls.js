// Buttons, fields and keys.

const entryAt = (element) => entries.get(element.closest("article").dataset.word);

function redraw(card, translation) {
  showReview(card, entryAt(card));
  showProgress();
  focusOn(rowOf(card, translation) ?? card);
}

function toggle(row, verdict) {
  if (row.localName !== "li") return;
  setMark(...placeOf(row), markOf(...placeOf(row)) === verdict ? "" : verdict);
  showVerdict(row, markOf(...placeOf(row)));
  showProgress();
}

function toggleClosed(card) {
  const { word } = entryAt(card);
  // A model that has learned of the closing must be told that it is undone.
  const wasClosed = new Map(earlier.get(keyOf(word, ""))?.notes).has(CLOSED);
  setNote(word, "", CLOSED, !isClosed(word) ? "yes" : wasClosed ? "no" : "");
  redraw(card, current?.dataset.word);
}

function saveTranslation(card) {
  const entry = entryAt(card);
  const [text, old] = [tidy(card.querySelector(".add input").value), drafts.get(entry.word)?.replaces];
  drafts.delete(entry.word);
  redraw(card, text && (old ? replaceTyped(entry, old, text) : acceptTyped(entry, text)));
}

function editTranslation(row) {
  const [card, place] = [row.closest("article"), placeOf(row)];
  drafts.set(place[0], { text: writtenOf(...place)[1], replaces: place[1] });
  redraw(card, place[1]);
  card.querySelector(".add input").focus();
}

function goToHeadword(field) {
  if (!tidy(field.value)) return;
  const word = addHeadword(tidy(field.value));
  field.value = "";
  if (!findEntries(filters()).some((entry) => entry.word === word)) {
    for (const name of ["search", "confidence", "state"]) byId(name).value = "";
  }
  applyFilters([word]);
  showProgress();
  focusOn(current);
  cardOf(word).querySelector(".add input").focus();
}

let differences = [];

function notify(text, isFailure = false, undone = []) {
  differences = undone;
  Object.assign(byId("notice"), { hidden: !text, className: isFailure ? "failure" : "" });
  byId("notice").firstElementChild.textContent = text;
  byId("overrule").hidden = !undone.length;
}

async function loadFile(file) {
  try {
    const { added, differences } = loadReview(await file.text());
    const rest = differences.length ? ` In ${counted(differences.length, "place")} it differs, and yours stands.` : "";
    notify(`Loaded ${counted(added, "change")} from ${file.name}.${rest}`, false, differences);
  } catch (error) {
    notify(`${file.name} was not loaded: ${error.message}.`, true);
  }
  applyFilters(placeOf(current) ?? []);
  showProgress();
}

const inCard = (selector) => () => current.closest("article").querySelector(selector).focus();
const KEYS = new Map([
  ["a", () => (toggle(current, "accept"), focusOn(current))],
  ["r", () => (toggle(current, "reject"), focusOn(current))],
  ["c", () => toggleClosed(current.closest("article"))],
  ["t", inCard(".add input")],
  ["n", inCard(".headword-note")],
  ["arrowdown", () => move(false, 1)],
  ["arrowup", () => move(false, -1)],
  ["arrowright", () => move(true, 1)],
  ["arrowleft", () => move(true, -1)],
]);

function actionFor({ key, code, target, repeat }) {
  if (target.matches("input:not([type=checkbox]), select")) {
    if (key === "ArrowDown" && target.id === "search") return () => focusOn(cards.firstElementChild);
    const leaves = key === "Escape" || (key === "Enter" && target.matches(".headword-note"));
    return leaves && cards.contains(target) ? () => focusOn(current) : null;
  }
  if (key === "/") return () => (byId("search").focus(), byId("search").select());
  // A key that is held down would set a mark and clear it again.
  if (!current || (repeat && !key.startsWith("Arrow"))) return null;
  // On a keyboard without Latin letters, a key goes by its place.
  return KEYS.get((/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase());
}

document.addEventListener("keydown", (event) => {
  const action = event.ctrlKey || event.metaKey || event.altKey || event.isComposing ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (cards.contains(event.target)) saveTranslation(event.target.closest("article"));
  else if (event.target.id === "new-headword") goToHeadword(event.target.querySelector("input"));
  else focusOn(cards.firstElementChild);
});
cards.addEventListener("focusin", ({ target }) => {
  const [row, card] = [target.closest("li"), target.closest("article")];
  if (row || !card.contains(current)) setCurrent(row ?? card);
});
// The second click of a double click would undo the first, or hit the row that has moved under the pointer.
cards.addEventListener("click", ({ target, detail }) => {
  const [row, card] = [target.closest("li"), target.closest("article")];
  if (detail > 1 || !target.matches("button")) return;
  if (target.value) (setCurrent(row), toggle(row, target.value));
  else if (target.matches(".edit")) editTranslation(row);
  else if (target.matches(".remove")) (removeTyped(...placeOf(row)), redraw(card, row.dataset.word));
  else if (target.matches(".close")) toggleClosed(card);
  else if (target.matches(".discard")) (forget(card.dataset.word, ""), showProgress(), applyFilters());
});
cards.addEventListener("input", ({ target }) => {
  const { word } = entryAt(target);
  if (target.matches(".headword-note")) return setNote(word, "", HEADWORD_NOTE, tidy(target.value)), showProgress();
  drafts.set(word, { ...drafts.get(word), text: target.value });
  keepSitting();
});
byId("filters").addEventListener("input", ({ target }) => {
  if (FILTERS.includes(target.id)) applyFilters(byId("search").value ? [] : (home ?? []));
  else (showOptions(), keepSitting());
});
byId("previous").addEventListener("click", () => turnTo(page - 1));
byId("next").addEventListener("click", () => turnTo(page + 1));
byId("page").addEventListener("change", ({ target }) => turnTo(Math.trunc(target.value) - 1));
byId("export").addEventListener("click", ({ target, detail }) => {
  if (detail < 2) (notify(`Exported as ${exportReview(target.dataset.file)}.`), showProgress());
});
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await loadFile(target.files[0]);
  target.value = "";
});
byId("overrule").addEventListener("click", () => {
  for (const change of differences) change();
  notify("");
  showPage(page, placeOf(current) ?? []);
  showProgress();
});
byId("dismiss").addEventListener("click", () => notify(""));
darkSystem.addEventListener("change", showOptions);
// Another tab's place is its own, and redrawing for it would echo between the two for ever.
window.addEventListener("storage", ({ key, newValue }) => {
  if (![MARKS, NOTES, EXPORTED].some((prefix) => key?.startsWith(prefix))) return;
  remember(key, newValue);
  showProgress();
  found = found.filter(({ word }) => entries.has(word));
  showPage(page, placeOf(current) ?? []);
});
window.addEventListener("beforeunload", (event) => {
  if (!byId("unsaved").hidden && countUnexported()) event.preventDefault();
});

resumeSitting();
showProgress();
