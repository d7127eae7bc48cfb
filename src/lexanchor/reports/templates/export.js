// The reviewed lexicon, byte for byte as `write_lexicon` writes TSV.

const CONVERTED = new RegExp(data.convertedPattern, "i");

function textCell(word) {
  const line = word.replace(/[\t\r\n]/g, " ");
  const text = CONVERTED.test(line) ? `'${line}` : line;
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

function tableRow(pair, figures) {
  const { written, notes } = remarkOn(...pair);
  const texts = [...data.ownColumns.map((name) => notes.get(name) ?? ""), ...(data.warning ? [data.warning] : [])];
  return [...written.map(textCell), ...figures, markOf(...pair), ...texts.map(textCell)];
}

function reviewedTable() {
  addMarkedHeadwords();
  const rows = [data.columns.map(textCell)];
  for (const { word, count, candidates } of entries.values()) {
    candidates.forEach((each, place) => {
      rows.push(tableRow([word, each.word], [place + 1, each.score, each.confidence, count, each.count]));
    });
  }
  for (const verdict of ["accept", "reject", ""]) {
    for (const pair of markedPairs(verdict)) {
      if (!isCandidate(...pair) && (verdict || remarkOn(...pair).stays)) rows.push(tableRow(pair, Array(5).fill("")));
    }
  }
  return rows.map((row) => `${row.join("\t")}\n`).join("");
}

function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  link.download = name;
  link.click();
}
