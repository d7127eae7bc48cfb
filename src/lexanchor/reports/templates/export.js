// The reviewed lexicon, byte for byte as `write_lexicon` writes TSV.

const CONVERTED = new RegExp(data.convertedPattern, "i");

function textCell(word) {
  const line = word.replace(/[\t\r\n]/g, " ");
  const text = CONVERTED.test(line) ? `'${line}` : line;
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

function reviewedTable() {
  addMarkedHeadwords();
  const rows = [data.columns];
  for (const { word, count, candidates } of entries.values()) {
    candidates.forEach((each, place) => {
      const figures = [place + 1, each.score, each.confidence, count, each.count];
      rows.push([textCell(word), textCell(each.word), ...figures, markOf(word, each.word)]);
    });
  }
  for (const verdict of ["accept", "reject"]) {
    for (const pair of markedPairs(verdict)) {
      if (!isCandidate(...pair)) rows.push([...pair.map(textCell), "", "", "", "", "", verdict]);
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
