// The reviewed lexicon, as `write_lexicon` writes TSV. It quotes no sentence.

const CONVERTED = new RegExp(data.convertedPattern, "i");

function textCell(word) {
  const line = word.replace(/[\t\r\n]/g, " ");
  const text = CONVERTED.test(line) ? `'${line}` : line;
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

// Each row's pair, figures and notes. What concerns a headword stands in its first row.
function* reviewedRows(withGuesses) {
  const none = Array(5).fill("");
  const done = new Set();
  for (const { word, count, candidates } of entries.values()) {
    for (const [place, each] of candidates.entries()) {
      const notes = notesOn(word, each.word);
      if (!withGuesses && !notes.size) continue;
      const figures = [place + 1, each.score, each.confidence, count, each.count];
      yield [[word, each.word], figures, new Map([...(done.has(word) ? [] : notesOn(word, "")), ...notes])];
      done.add(word);
    }
  }
  for (const verdict of ["accept", "reject", ""]) {
    for (const pair of markedPairs(verdict)) {
      const notes = notesOn(...pair);
      const stays = verdict || notes.size || earlier.get(keyOf(...pair))?.mark === "";
      if (pair[1] ? !isCandidate(...pair) && stays : !done.has(pair[0])) yield [pair, none, notes];
    }
  }
}

function reviewedTable() {
  addMarkedHeadwords();
  // In a file with no verdict at all, every candidate would count as a seed.
  const rows = [...reviewedRows([...marks.keys()].some(isReviewed))];
  const names = new Set(rows.flatMap(([, , notes]) => [...notes.keys()]));
  const onHeadwords = [CLOSED, HEADWORD_NOTE].filter((name) => names.delete(name));
  const own = [...names, ...onHeadwords];
  const [warningName, warning] = data.warning ? [["model_warning"], [data.warning]] : [[], []];
  const cells = rows.map(([pair, figures, notes]) => [
    ...writtenOf(...pair).map(textCell),
    ...figures,
    markOf(...pair),
    ...[...own.map((name) => notes.get(name) ?? ""), ...warning].map(textCell),
  ]);
  return [[...data.columns, ...own, ...warningName].map(textCell), ...cells].map((row) => `${row.join("\t")}\n`).join("");
}

// The local date and time, so that names sort by age and the browser has no cause to number them.
function timeStamp() {
  const now = new Date();
  return new Date(now - 60000 * now.getTimezoneOffset()).toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
}

function exportReview(languages) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([reviewedTable()], { type: "text/tab-separated-values" }));
  link.download = `${languages}.reviewed.${timeStamp()}.tsv`;
  link.click();
  store(EXPORTED, JSON.stringify([...ownWork()]));
  return link.download;
}
