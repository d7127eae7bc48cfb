// The reviewer's verdicts and notes, and their storage. The page's scripts are joined into one module, this one first.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// The notes on a headword as a whole stand under the translation "".
const CLOSED = "headword_closed";
const HEADWORD_NOTE = "headword_note";

// A key for each pair, source word first, so that tabs and directions share marks and overwrite none.
const turned = (pair) => (data.reverse ? [pair[1], pair[0]] : pair);
const keyOf = (...pair) => JSON.stringify(turned(pair));
const MARKS = `lexanchor:${data.model}:`;
const NOTES = `lexanchor-notes:${data.model}:`;
const EXPORTED = `lexanchor-exported:${data.model}`;
const SITTING = `lexanchor-sitting:${data.model}:${data.reverse}`;

// What the model holds from earlier rounds, by key.
const earlier = new Map(
  data.earlier.map(([word, translation, mark, written, notes]) => [keyOf(word, translation), { mark, written, notes }]),
);
// This model's part of the browser's storage, which still serves if that is full or switched off.
const stored = new Map();
// Headword to translation to "accept", "reject" or "". Maps, since "constructor" and "__proto__" are words too.
const marks = new Map();

// Losing the place is not worth a warning, which would also move the page between the press and release of a click.
function withStorage(action, matters = true) {
  try {
    action();
  } catch {
    if (matters) byId("unsaved").hidden = false;
  }
}

// Take in a stored value, or null for one that is gone. An empty verdict overrides one from the model.
function remember(name, value) {
  if (!name?.startsWith("lexanchor") || name.split(":")[1] !== data.model) return;
  if (value === null) stored.delete(name);
  else stored.set(name, value);
  const prefix = [MARKS, NOTES].find((each) => name.startsWith(each));
  if (prefix) list(name.slice(prefix.length));
}

function list(key) {
  const [word, translation] = turned(JSON.parse(key));
  const verdict = stored.get(MARKS + key) ?? earlier.get(key)?.mark ?? (stored.has(NOTES + key) ? "" : null);
  if (verdict !== null) marks.set(word, (marks.get(word) ?? new Map()).set(translation, verdict));
  else if (marks.get(word)?.delete(translation) && !marks.get(word).size) marks.delete(word);
}

function store(name, value) {
  remember(name, value);
  const write = () => (value === null ? localStorage.removeItem(name) : localStorage.setItem(name, value));
  withStorage(write, name !== SITTING);
}

const storedValue = (name, otherwise) => (stored.has(name) ? JSON.parse(stored.get(name)) : otherwise);
const markOf = (word, translation) => marks.get(word)?.get(translation) ?? "";
const setMark = (word, translation, verdict) => store(MARKS + keyOf(word, translation), verdict);

function notesOn(word, translation) {
  const key = keyOf(word, translation);
  const notes = new Map([...(earlier.get(key)?.notes ?? []), ...storedValue(NOTES + key, [])]);
  return new Map([...notes].filter(([, text]) => text));
}

function setNote(word, translation, name, text) {
  const key = NOTES + keyOf(word, translation);
  store(key, JSON.stringify([...new Map(storedValue(key, [])).set(name, text)]));
}

function forget(word, translation) {
  for (const prefix of [MARKS, NOTES]) store(prefix + keyOf(word, translation), null);
}

const isClosed = (word) => notesOn(word, "").get(CLOSED) === "yes";

function markedPairs(verdict) {
  return [...marks].flatMap(([word, verdicts]) =>
    [...verdicts].filter(([, mark]) => mark === verdict).map(([translation]) => [word, translation]),
  );
}

// What was done in this browser. A mark that was set and cleared again is nothing.
function ownWork() {
  const isWork = ([name, value]) =>
    name.startsWith(NOTES) || (name.startsWith(MARKS) && value !== (earlier.get(name.slice(MARKS.length))?.mark ?? ""));
  return new Map([...stored].filter(isWork));
}

function countUnexported() {
  const [now, then] = [ownWork(), new Map(storedValue(EXPORTED, []))];
  return [...new Set([...now.keys(), ...then.keys()])].filter((name) => now.get(name) !== then.get(name)).length;
}

for (const key of earlier.keys()) list(key);
withStorage(() => Object.keys(localStorage).sort().forEach((name) => remember(name, localStorage.getItem(name))));
