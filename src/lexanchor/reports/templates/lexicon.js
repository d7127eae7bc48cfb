// The entries, and searching them.

// Latin, Greek and Cyrillic accents, and Hebrew and Arabic points. Other scripts' marks are vowels, and must stay.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]/g;
const PLAIN_LETTERS = { ß: "ss", ς: "σ", ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", "’": "'" };
const SPECIAL_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

function fold(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.replace(SPECIAL_LETTERS, (letter) => PLAIN_LETTERS[letter]).normalize("NFC");
}

const entries = new Map();

function addEntry([word, count = null, listed = [], written = word, forms = [], isName = 0, isStem = 0]) {
  const candidates = listed.map(([word, score, confidence, count, kept, written, why, examples]) =>
    ({ word, score, confidence, count, kept, written, why: data.texts[why], examples, folded: fold(word) }));
  const confidences = candidates.filter((each) => each.confidence !== "").map((each) => Number(each.confidence));
  const confidence = confidences.length ? Math.max(...confidences) : NaN;
  const folded = [word, ...forms.map(([form]) => form)].map(fold);
  entries.set(word, { word, written, count, candidates, forms, isName, isStem, confidence, folded });
}

data.entries.forEach(addEntry);
const ownHeadwords = new Set(entries.keys());

// Marks and notes need a place even if their headword is not among the page's.
function addMarkedHeadwords() {
  for (const word of marks.keys()) if (word && !entries.has(word)) addEntry([word]);
  for (const word of entries.keys()) if (!ownHeadwords.has(word) && !marks.has(word)) entries.delete(word);
}

// A pair in the reviewer's capitals from an earlier round, or else in the corpus's. Marks stay under the model's.
function writtenOf(word, translation) {
  const entry = entries.get(word);
  const candidate = entry?.candidates.find((each) => each.word === translation);
  return earlier.get(keyOf(word, translation))?.written ?? [entry?.written ?? word, candidate?.written ?? translation];
}

const isCandidate = (word, translation) => entries.get(word)?.candidates.some((each) => each.word === translation);

// The model's candidates, then translations that were typed here or judged earlier.
function translationsOf(entry) {
  if (!marks.has(entry.word)) return entry.candidates;
  const others = [...marks.get(entry.word).keys()].filter((word) => word && !isCandidate(entry.word, word));
  return [...entry.candidates, ...others.map((word) => ({ word, folded: fold(word) }))];
}

const verdictsOn = (word) => [...(marks.get(word)?.values() ?? [])].filter(Boolean);
const isReviewed = (word) => verdictsOn(word).length > 0 || isClosed(word);
const hasNote = (word) =>
  [...(marks.get(word)?.keys() ?? [])].some((each) => [...notesOn(word, each).keys()].some((name) => name !== CLOSED));

const STATES = {
  reviewed: isReviewed,
  unreviewed: (word) => !isReviewed(word),
  closed: isClosed,
  open: (word) => !isClosed(word),
  noted: hasNote,
  accept: (word) => verdictsOn(word).includes("accept"),
  reject: (word) => verdictsOn(word).includes("reject"),
};

function closeness(folded, query) {
  if (!folded.includes(query)) return Infinity;
  return folded === query ? 0 : folded.startsWith(query) ? 1 : 2;
}

// Whole words come before beginnings and those before the rest; within each, headwords, their forms, then candidates.
function distance(entry, query, side) {
  const byForm = (form, place) => closeness(form, query) + (place ? 0.25 : 0);
  const own = side === "translations" ? Infinity : Math.min(...entry.folded.map(byForm));
  if (side === "headwords") return own;
  const nearer = (least, each, place) => Math.min(least, closeness(each.folded, query) + 1 - 1 / (place + 2));
  return translationsOf(entry).reduce(nearer, own);
}

function findEntries({ search, side, confidence, state }) {
  addMarkedHeadwords();
  const [least, limit] = confidence.split(" ").map(Number);
  const passing = [...entries.values()].filter(
    (entry) =>
      (!confidence || (entry.confidence >= least && entry.confidence < limit)) && (!state || STATES[state](entry.word)),
  );
  const query = fold(search.trim());
  if (!query) return passing;
  return passing
    .map((entry) => [distance(entry, query, side), entry])
    .filter(([away]) => away < Infinity)
    .sort((a, b) => a[0] - b[0])
    .map(([, entry]) => entry);
}
