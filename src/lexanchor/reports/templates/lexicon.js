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

function addEntry(word, count, candidates) {
  const confidences = candidates.filter((each) => each.confidence !== "").map((each) => Number(each.confidence));
  const confidence = confidences.length ? Math.max(...confidences) : NaN;
  entries.set(word, { word, count, candidates, confidence, folded: fold(word) });
}

const asCandidate = ([word, score, confidence, count, kept]) =>
  ({ word, score, confidence, count, kept, folded: fold(word) });

for (const [word, count, candidates] of data.entries) addEntry(word, count, candidates.map(asCandidate));

// Marked pairs need a place even if their headword is not among the page's.
function addMarkedHeadwords() {
  for (const word of marks.keys()) if (!entries.has(word)) addEntry(word, null, []);
}

const isCandidate = (word, translation) => entries.get(word).candidates.some((each) => each.word === translation);

// The model's candidates, then translations that were typed here or judged earlier.
function translationsOf(entry) {
  if (!marks.has(entry.word)) return entry.candidates;
  const others = [...marks.get(entry.word).keys()].filter((word) => !isCandidate(entry.word, word));
  return [...entry.candidates, ...others.map((word) => ({ word, folded: fold(word) }))];
}

function isInState(entry, state) {
  const verdicts = [...(marks.get(entry.word)?.values() ?? [])].filter(Boolean);
  if (state === "unreviewed") return !verdicts.length;
  return state === "reviewed" ? verdicts.length > 0 : verdicts.includes(state);
}

function closeness(folded, query) {
  if (!folded.includes(query)) return Infinity;
  return folded === query ? 0 : folded.startsWith(query) ? 1 : 2;
}

// Whole words come before beginnings and those before the rest; within each, headwords before first candidates.
function distance(entry, query, side) {
  const own = side === "translations" ? Infinity : closeness(entry.folded, query);
  if (side === "headwords") return own;
  const nearer = (least, each, place) => Math.min(least, closeness(each.folded, query) + 1 - 1 / (place + 2));
  return translationsOf(entry).reduce(nearer, own);
}

function findEntries({ search, side, confidence, state }) {
  addMarkedHeadwords();
  const [least, limit] = confidence.split(" ").map(Number);
  const passing = [...entries.values()].filter(
    (entry) =>
      (!confidence || (entry.confidence >= least && entry.confidence < limit)) && (!state || isInState(entry, state)),
  );
  const query = fold(search.trim());
  if (!query) return passing;
  return passing
    .map((entry) => [distance(entry, query, side), entry])
    .filter(([away]) => away < Infinity)
    .sort((a, b) => a[0] - b[0])
    .map(([, entry]) => entry);
}

// A typed word that is already listed must not get a second row, which could carry the opposite verdict.
// With new capitals it does get one, and a rejection of the listed spelling is cleared.
function acceptTyped(entry, text) {
  const typed = text.replace(/[\s\p{Cc}]+/gu, " ").trim().normalize("NFC");
  if (!typed) return "";
  const alike = translationsOf(entry).map(({ word }) => word).filter((word) => word.toLowerCase() === typed.toLowerCase());
  const listed = alike.find((word) => remarkOn(entry.word, word).written[1] === typed);
  const translation = listed ?? (typed === typed.toLowerCase() ? alike[0] : null) ?? typed;
  for (const word of alike) if (markOf(entry.word, word) === "reject") setMark(entry.word, word, "");
  setMark(entry.word, translation, "accept");
  return translation;
}
