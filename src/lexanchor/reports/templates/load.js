// Loading an exported file back.

const SPELLINGS = new Map(data.spellings);
const spelledMark = (text) => SPELLINGS.get(text.normalize("NFKC").toLowerCase().replace(/[.\ufe0f]+$/, ""));

function tableIn(text) {
  const rows = [[]];
  for (const [, cell, end] of text.matchAll(/("(?:[^"]|"")*"(?=[\t\r\n]|$)|[^\t\r\n]*)(\t|\r\n?|\n|$)/g)) {
    const plain = /^"(?:[^"]|"")*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
    rows.at(-1).push(tidy(plain.startsWith("'") && CONVERTED.test(plain) ? plain.slice(1) : plain));
    if (end !== "\t") rows.push([]);
  }
  return rows;
}

// Rows of [headword, translation, verdict, notes], as they are written. Nothing is changed if this throws.
function reviewIn(text) {
  const [names, ...rows] = tableIn(text);
  const [first, second, review] = [data.columns[0], data.columns[1], "review"].map((name) => names.indexOf(name));
  if (Math.min(first, second, review) < 0) throw new Error("it is not a tab-separated file that a review page exported");
  const found = rows.flatMap((cells, place) => {
    const cell = (column) => cells[column] ?? "";
    const markIn = (column) => {
      const mark = cell(column) && spelledMark(cell(column));
      if (mark === undefined) throw new Error(`the mark “${cell(column)}” in row ${place + 2} is not clear`);
      return mark;
    };
    const noteIn = (column) =>
      names[column] === CLOSED ? { accept: "yes", reject: "no" }[markIn(column)] : cell(column);
    const notes = names.map((name, column) => [name, noteIn(column)])
      .filter(([name, note]) => name && note && !data.ignoredColumns.includes(name));
    const isOwn = ([name]) => name === CLOSED || name === HEADWORD_NOTE;
    const pair = [cell(first), cell(second)];
    if (!pair.some(Boolean)) return [];
    if (!pair.every(Boolean)) return [[...pair, "", notes]];
    // The file's headwords are in its first column, which may be this page's other language.
    const headword = first < second ? [pair[0], ""] : ["", pair[1]];
    const both = [[...pair, markIn(review), notes.filter((each) => !isOwn(each))], [...headword, "", notes.filter(isOwn)]];
    return both.filter(([, , verdict, notes]) => verdict || notes.length);
  });
  const index = headwordIndex();
  const isKnown = (cells) => headwordIn(index, cells[first] ?? "") !== undefined;
  if (rows.length > 20 && !rows.some(isKnown)) throw new Error("none of its words is on this page");
  return found;
}

// Add what this page lacks. Where it says otherwise, nothing is overwritten: those changes are returned, undone.
function loadReview(text) {
  const review = reviewIn(text);
  const [index, before] = [headwordIndex(), ownWork()];
  const differences = [];
  let added = 0;
  const change = (here, there, action) => {
    if (here !== there && here) differences.push(action);
    else if (here !== there) (action(), added++);
  };
  for (const [first, second, verdict, notes] of review) {
    const word = headwordIn(index, first) ?? first;
    const translation = second && entries.has(word) ? translationFor(entries.get(word), second) : second;
    if (verdict) change(markOf(word, translation), verdict, () => setMark(word, translation, verdict));
    if (!second && !entries.has(word) && !marks.has(word)) change("", "added", () => setNote(word, "", CLOSED, ""));
    for (const [name, note] of notes) {
      change(notesOn(word, translation).get(name) ?? "", note, () => setNote(word, translation, name, note));
    }
  }
  // What came from a file is safe in it.
  const loaded = [...ownWork()].filter(([name]) => !before.has(name));
  store(EXPORTED, JSON.stringify([...new Map([...storedValue(EXPORTED, []), ...loaded])]));
  return { added, differences };
}
