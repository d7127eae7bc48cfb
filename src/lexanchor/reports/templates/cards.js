// Drawing an entry. Users' words reach the page as text nodes and attributes only, never as markup.

const thousands = (number) => number.toLocaleString("en");
const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
const copyOf = (id) => byId(id).content.firstElementChild.cloneNode(true);

// By the majority of its letters: the browser goes by the first, which may belong to a foreign name.
function directionOf(sentence) {
  const letters = sentence.match(/\p{L}/gu) ?? [];
  const rightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  return 2 * letters.filter((letter) => rightToLeft.test(letter)).length > letters.length ? "rtl" : "ltr";
}

const FORMS_SHOWN = 12;
const directions = [
  data.entries.slice(0, 200).map(([word]) => word),
  data.entries.slice(0, 200).map(([, , candidates]) => candidates[0]?.[0] ?? ""),
].map((words) => directionOf(words.join("")));

// What is half typed, by headword: `{ text, replaces }`. It outlasts a search, and a reload.
const drafts = new Map(storedValue(SITTING, {}).drafts ?? []);

function exampleLine(side, [number, start, end], label) {
  const sentence = data.texts[number];
  const letters = [...sentence]; // The offsets count code points.
  const line = Object.assign(document.createElement("p"), { lang: data.languages[side], dir: directionOf(sentence) });
  if (label) Object.assign(line, { className: "other" }).dataset.label = label;
  const word = Object.assign(document.createElement("mark"), { textContent: letters.slice(start, end).join("") });
  line.append(letters.slice(0, start).join(""), start < end ? word : "", letters.slice(end).join(""));
  return line;
}

function showWord(element, side, word, written) {
  element.dataset.word = word;
  Object.assign(element.querySelector(".word"), { textContent: written, lang: data.languages[side] });
}

function showVerdict(row, verdict) {
  row.dataset.verdict = verdict;
  for (const button of row.querySelectorAll("button[value]")) {
    button.setAttribute("aria-pressed", button.value === verdict);
  }
}

function candidateRow(entry, candidate, quoted) {
  const row = copyOf("candidate");
  const { word, count, why, examples: [example, translation, usage] = [] } = candidate;
  // A kept pair's figures are the reviewer's own verdict, and no estimate.
  const { score, confidence } = candidate.kept ? {} : candidate;
  const isTyped = !isCandidate(entry.word, word);
  showWord(row, 1, word, writtenOf(entry.word, word)[1]);
  row.querySelector(".term").dir = directions[1];
  if (count != null) row.querySelector(".word").title = counted(count, "occurrence");
  Object.assign(row.querySelector(".why"), { textContent: why ?? "", dir: "ltr" });
  const notes = [...notesOn(entry.word, word)].map(([name, text]) => `${name}: ${text}`);
  row.querySelector(".notes").textContent = notes.join(" · ");
  if (example && (translation || !quoted.has(example[0]))) row.querySelector(".examples").append(exampleLine(0, example));
  if (example) quoted.add(example[0]);
  const other = translation ?? usage;
  if (other) row.querySelector(".examples").append(exampleLine(1, other, translation ? "translated:" : "elsewhere:"));
  showVerdict(row, markOf(entry.word, word));
  Object.assign(row.querySelector("meter"), { value: confidence || 0, hidden: !confidence });
  const figure = row.querySelector(".figure");
  if (confidence) Object.assign(figure, { textContent: `${Math.round(100 * confidence)}%`, title: "Confidence" });
  else figure.textContent = score ? `score ${Number(score).toFixed(2)}` : "yours";
  for (const button of row.querySelectorAll("button")) {
    button.hidden = !button.value && !isTyped && !candidate.kept;
    button.setAttribute("aria-label", `${button.value || button.className} ${word} for ${entry.word}`);
  }
  return row;
}

function showForms(line, { forms }) {
  Object.assign(line, { lang: data.languages[0], dir: directions[0] });
  const shown = forms.slice(0, FORMS_SHOWN).map(([form, count]) => (count === null ? form : `${form} (${thousands(count)})`));
  line.textContent = shown.join(", ") + (forms.length > FORMS_SHOWN ? `, +${forms.length - FORMS_SHOWN}` : "");
}

// All of a card that a mark or a typed word can change.
function showReview(card, entry) {
  const quoted = new Set();
  card.querySelector("ul").replaceChildren(...translationsOf(entry).map((each) => candidateRow(entry, each, quoted)));
  const draft = drafts.get(entry.word);
  card.querySelector(".add input").value = draft?.text ?? "";
  card.querySelector(".add button").textContent = draft?.replaces ? "Save" : "Add";
  card.classList.toggle("closed", isClosed(entry.word));
  Object.assign(card.querySelector(".close"), { textContent: isClosed(entry.word) ? "Closed" : "Close" });
  card.querySelector(".close").setAttribute("aria-pressed", isClosed(entry.word));
  card.querySelector(".discard").hidden = translationsOf(entry).length > 0 || !isAdded(entry.word);
}

function entryCard(entry) {
  const card = copyOf("card");
  const spellings = translationsOf(entry).map(({ word }) => writtenOf(entry.word, word)[0]);
  showWord(card, 0, entry.word, spellings.find((each) => each !== entry.written) ?? entry.written);
  card.querySelector(".head").dir = directions[0];
  Object.assign(card.querySelector(".count"), {
    textContent: entry.count === null ? "" : counted(entry.count, "occurrence"),
    dir: "ltr",
  });
  card.querySelector(".name").hidden = !entry.isName;
  card.querySelector(".stem").hidden = !entry.isStem;
  showForms(card.querySelector(".forms"), entry);
  card.querySelector(".add input").lang = data.languages[1];
  card.querySelector(".headword-note").value = notesOn(entry.word, "").get(HEADWORD_NOTE) ?? "";
  const labels = { ".add input": "Another translation of", ".headword-note": "Note on", ".close": "close", ".discard": "remove" };
  for (const [selector, label] of Object.entries(labels)) {
    card.querySelector(selector).setAttribute("aria-label", `${label} ${entry.word}`);
  }
  showReview(card, entry);
  return card;
}
