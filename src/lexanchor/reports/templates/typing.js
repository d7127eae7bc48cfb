// Translations and headwords that the reviewer types.

const tidy = (text) => text.replace(/[\s\p{Cc}]+/gu, " ").trim().normalize("NFC");
const sameLetters = (one, other) => one.toLowerCase() === other.toLowerCase();

// A word that is already listed must not get a second row, which could carry the opposite verdict.
// With new capitals it does get one.
function translationFor(entry, text) {
  const listed = translationsOf(entry).map(({ word }) => word);
  const exact = listed.find((word) => writtenOf(entry.word, word)[1] === text);
  return exact ?? (text === text.toLowerCase() ? listed.find((word) => sameLetters(word, text)) : null) ?? text;
}

function acceptTyped(entry, text) {
  const translation = translationFor(entry, text);
  for (const { word } of translationsOf(entry)) {
    if (sameLetters(word, text) && markOf(entry.word, word) === "reject") setMark(entry.word, word, "");
  }
  setMark(entry.word, translation, "accept");
  return translation;
}

// The model would go on offering a word that it has learned, so removing that one rejects it.
function removeTyped(word, translation) {
  if (earlier.has(keyOf(word, translation))) setMark(word, translation, "reject");
  else forget(word, translation);
}

function replaceTyped(entry, old, text) {
  const notes = notesOn(entry.word, old);
  if (writtenOf(entry.word, old)[1] !== text) removeTyped(entry.word, old);
  const translation = acceptTyped(entry, text);
  for (const [name, note] of notes) setNote(entry.word, translation, name, note);
  return translation;
}

// Spelling to headword. The exact spellings come last, and so win.
function headwordIndex() {
  const all = [...entries.values()];
  const spellings = all.flatMap(({ word, written }) => [[written, word], [word, word]]);
  const hers = data.earlier.filter(([word]) => word).map(([word, , , written]) => [written[0], word]);
  return new Map([...spellings.map(([text, word]) => [text.toLowerCase(), word]), ...hers, ...spellings]);
}

const headwordIn = (index, text) => index.get(text) ?? index.get(text.toLowerCase());

function addHeadword(text) {
  const listed = headwordIn(headwordIndex(), text);
  if (listed === undefined) setNote(text, "", CLOSED, "");
  addMarkedHeadwords();
  return listed ?? text;
}

const isAdded = (word) => !ownHeadwords.has(word) && !data.earlier.some(([each]) => each === word);
