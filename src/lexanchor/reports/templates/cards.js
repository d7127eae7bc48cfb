// Drawing an entry. Users' words reach the page as text nodes and attributes only, never as markup.

const sides = data.sides.map((side) => ({ ...side, examples: new Map(side.examples) }));
const thousands = (number) => number.toLocaleString("en");
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

// By the majority of its letters: the browser goes by the first, which may belong to a foreign name.
function directionOf(sentence) {
  const letters = sentence.match(/\p{L}/gu) ?? [];
  const rightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
  return 2 * letters.filter((letter) => rightToLeft.test(letter)).length > letters.length ? "rtl" : "ltr";
}

function exampleLine(side, [sentence, start, end]) {
  const letters = [...side.sentences[sentence]]; // The offsets count code points.
  const line = Object.assign(document.createElement("p"), { lang: side.language });
  line.dir = directionOf(side.sentences[sentence]);
  const word = Object.assign(document.createElement("mark"), { textContent: letters.slice(start, end).join("") });
  line.append(letters.slice(0, start).join(""), start < end ? word : "", letters.slice(end).join(""));
  return line;
}

function showWord(element, side, { word, count }, written) {
  element.dataset.word = word;
  Object.assign(element.querySelector(".word"), { textContent: written, lang: side.language });
  if (count != null) {
    element.querySelector(".count").textContent = `${thousands(count)} ${count === 1 ? "occurrence" : "occurrences"}`;
  }
  element.querySelector(".examples").append(...(side.examples.get(word) ?? []).map((each) => exampleLine(side, each)));
}

function showVerdict(row, verdict) {
  row.dataset.verdict = verdict;
  for (const button of row.querySelectorAll("button")) button.setAttribute("aria-pressed", button.value === verdict);
}

function candidateRow(entry, candidate) {
  const row = copyOf("candidate");
  // A kept pair's figures are the reviewer's own verdict, and no estimate.
  const { word, score, confidence } = candidate.kept ? { word: candidate.word } : candidate;
  const { written, notes } = remarkOn(entry.word, word);
  showWord(row, sides[1], candidate, written[1]);
  row.querySelector(".notes").textContent = [...notes].map(([name, text]) => `${name}: ${text}`).join(" · ");
  showVerdict(row, markOf(entry.word, word));
  Object.assign(row.querySelector("meter"), { value: confidence || 0, hidden: !confidence });
  const figure = row.querySelector(".figure");
  if (confidence) Object.assign(figure, { textContent: `${Math.round(100 * confidence)}%`, title: "Confidence" });
  else figure.textContent = score ? `score ${Number(score).toFixed(2)}` : "from your review";
  for (const button of row.querySelectorAll("button")) {
    button.setAttribute("aria-label", `${button.value} ${word} for ${entry.word}`);
  }
  return row;
}

function showTranslations(card, entry) {
  card.querySelector("ul").replaceChildren(...translationsOf(entry).map((each) => candidateRow(entry, each)));
}

function entryCard(entry) {
  const card = copyOf("card");
  const spellings = translationsOf(entry).map(({ word }) => remarkOn(entry.word, word).written[0]);
  showWord(card, sides[0], entry, spellings.find((each) => each !== entry.word) ?? entry.word);
  showTranslations(card, entry);
  const input = card.querySelector("input");
  input.lang = sides[1].language;
  input.setAttribute("aria-label", `Another translation of ${entry.word}`);
  return card;
}
