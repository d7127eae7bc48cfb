// The reviewer's verdicts. The page's scripts are joined into one module, and this one comes first.

const data = JSON.parse(document.getElementById("data").textContent);

// Headword to translation to "accept" or "reject". Maps, since "constructor" and "__proto__" are words too.
const marks = new Map();

// A key for each pair, source word first, so that tabs and directions share marks and overwrite none.
const storagePrefix = `lexanchor:${data.model}:`;
const turned = (pair) => (data.reverse ? [pair[1], pair[0]] : pair);

const markOf = (word, translation) => marks.get(word)?.get(translation) ?? "";

// An empty verdict clears a mark. It is remembered, so that it also overrides a verdict from the model.
function remember(word, translation, verdict) {
  if (!marks.has(word)) marks.set(word, new Map());
  marks.get(word).set(translation, verdict);
}

function setMark(word, translation, verdict) {
  remember(word, translation, verdict);
  withStorage(() => localStorage.setItem(storagePrefix + JSON.stringify(turned([word, translation])), verdict));
}

function loadMark(key, verdict) {
  if (key?.startsWith(storagePrefix) && verdict !== null) {
    remember(...turned(JSON.parse(key.slice(storagePrefix.length))), verdict);
  }
}

// Storage can be full or switched off.
function withStorage(action) {
  try {
    action();
  } catch {
    document.getElementById("unsaved").hidden = false;
  }
}

function markedPairs(verdict) {
  return [...marks].flatMap(([word, verdicts]) =>
    [...verdicts].filter(([, mark]) => mark === verdict).map(([translation]) => [word, translation]),
  );
}

// The reviewer's capitals and columns from earlier rounds. Marks stay under the model's spelling.
const remarks = new Map();
const remarkOn = (...pair) => remarks.get(JSON.stringify(pair)) ?? { written: pair, notes: new Map() };

for (const [word, translation, verdict, written, notes] of data.earlier) {
  remember(word, translation, verdict);
  remarks.set(JSON.stringify([word, translation]), { written, notes: new Map(notes), stays: !verdict || notes.length });
}
withStorage(() => Object.keys(localStorage).sort().forEach((key) => loadMark(key, localStorage.getItem(key))));
