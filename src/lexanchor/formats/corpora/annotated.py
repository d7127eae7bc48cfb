"""Corpora with a token on each line: CoNLL-U, and the vertical files of CWB, Sketch Engine and TreeTagger."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.plain import as_shown
from lexanchor.formats.corpora.reading import Reading, first_lines, lines_of, opening_of

_CONLLU_ROW = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9})|(\.[0-9]+))?\t([^\t]+)\t([^\t]*)(?:\t[^\t]*){7,}")
_CONLLU_COMMENT = re.compile(r"#\s*(?:sent_id\s*=|new(?:doc|par)(?:\s+id\s*=|\s*$))")
# Corpora of named entities part their columns with spaces, and end each row in a tag such as B-LOC or O.
_ENTITY_ROW = re.compile(r"\S+(?: \S+){0,3} (?:O|[BIES]-[A-Za-z_-]+)\s*")
_TAG = re.compile(r"<(?:(/?)([^\W\d][\w:.-]*)(?:\s[^\n]*?)?(/?)|[?!][^\n]*)>\s*")
_LINE_ENDING_TAGS = frozenset(("s", "p", "doc", "text", "sentence", "seg", "u", "head", "div", "l", "ab"))
_SENTENCE_TAGS = re.compile(r"<(?:s|s\s.*|g\s*/)>\s*")
_ROWS_TO_FIND_LEMMAS = 2000
_NO_LEMMA = re.compile(r"_?|<unknown>|@\w+@|.+\|.+")


def is_conllu(opening: str) -> bool:
    """Say whether the first line that is no comment is a token's ten columns."""
    lines = first_lines(opening)
    row = next((line for line in lines if not line.startswith("#")), "")
    return bool(_CONLLU_ROW.fullmatch(row) or (lines and _CONLLU_COMMENT.match(lines[0])))


def read_conllu(reading: Reading) -> Iterator[str]:
    """Yield the sentences as they were written: "del", and not the "de el" that it is analysed as."""
    covered = 0
    for row in _conllu_rows(reading):
        if row is None:
            covered = 0
            yield "\n"
        elif not row[3] and int(row[1]) > covered:
            covered = int(row[2] or row[1])
            if row[4] != "_":  # A treebank that may not hold its text.
                yield row[4] + ("" if "SpaceAfter=No" in row[0] and not row[4][-1].isalnum() else " ")


def conllu_lemmas(reading: Reading) -> Iterator[tuple[str, str]]:
    """Yield each token's form and lemma."""
    rows = (row for row in _conllu_rows(reading) if row and not row[2] and not row[3])
    return ((row[4], row[5]) for row in rows if not _NO_LEMMA.fullmatch(row[5]))


def _conllu_rows(reading: Reading) -> Iterator[re.Match[str] | None]:
    """Yield the tokens' rows, and None at the end of a sentence."""
    for number, line in lines_of(reading):
        if line.startswith("#"):
            continue
        if not (row := _CONLLU_ROW.fullmatch(line)) and line:
            raise InputError(
                f"{reading.name}, line {number}: expected CoNLL-U's ten columns, with tabs between them. "
                "Mend the line, or check that the file is complete."
            )
        yield row


def is_vertical(opening: str) -> bool:
    """Say whether the lines are structure tags, and single tokens with any columns after them."""
    lines = first_lines(opening)
    tags = [line for line in lines if _TAG.fullmatch(line)]
    rows = _cells(opening)
    if not rows or sum(len(row[0].split()) == 1 for row in rows) < 0.9 * len(rows):
        return False
    # Text may stand behind a speaker's name or a bullet, and a tab.
    if 4 * sum(len(row) > 1 and _is_text(row[1]) for row in rows) > len(rows):
        return False
    has_columns = sum(len(row) > 1 for row in rows) >= 0.9 * len(rows)
    if tags:
        return has_columns or any(map(_SENTENCE_TAGS.fullmatch, tags))
    # A list of words and their translations has no tokens of punctuation.
    return has_columns and len({any(map(str.isalnum, row[0])) for row in rows}) == 2


def _is_text(cell: str) -> bool:
    return " " in cell.strip(' "') or (len(cell) > 4 and cell[-1] in "。！？")


def _cells(opening: str) -> list[list[str]]:
    """Return the rows of the tokens in a file's opening, each starting with the token."""
    lines = [line for line in first_lines(opening) if not _TAG.fullmatch(line)]
    return list(filter(None, map(_row_cutter(opening), lines)))


def _row_cutter(opening: str) -> Callable[[str], list[str]]:
    """Return a function from a line to its cells, less a first column that numbers the tokens. A comment has none."""
    lines = [line for line in first_lines(opening) if not _TAG.fullmatch(line)]
    if lines and sum(bool(_ENTITY_ROW.fullmatch(line)) for line in lines) >= 0.9 * len(lines):
        return lambda line: [] if line.startswith("-DOCSTART-") else line.split()
    rows = [line for line in lines if "\t" in line or not line.startswith("#")]
    if len(rows) > 1 and sum(bool(re.match(r"[0-9]+\t[^\t]+\t", row)) for row in rows) >= 0.8 * len(rows):
        # As in CoNLL-U, 1-2 and 1.1 repeat other rows or stand for no written word.
        return lambda line: line.split("\t")[1:] if re.match(r"[0-9]+\t", line) else []
    return lambda line: line.split("\t")


def read_vertical(reading: Reading) -> Iterator[str]:
    """Yield the tokens, a sentence on each line."""
    gap = ""
    for row in _vertical_rows(reading):
        if isinstance(row, list):
            yield gap + row[0]
            gap = " "
        elif gap != "\n":
            gap = row
    yield "\n"


def vertical_lemmas(reading: Reading) -> Iterator[tuple[str, str]]:
    """Yield each token's form and lemma. The columns have no names, so the lemmas' is the one most like the forms."""
    rows = (row for row in _vertical_rows(reading) if isinstance(row, list))
    first = list(islice(rows, _ROWS_TO_FIND_LEMMAS))
    words = [[cell.lower() for cell in row] for row in first if row[0].isalpha()]
    alike, changed = Counter[int](), Counter[int]()
    for form, *cells in words:
        for column, cell in enumerate(cells, 1):
            if cell[:2] == form[:2]:
                alike[column] += 1 + (cell == form)
                changed[column] += cell != form
    # A column that never differs from the form is its lower case.
    column = max((each for each in alike if changed[each]), key=alike.__getitem__, default=0)
    if alike[column] < len(words) / 2 or not column:
        return
    # Sketch Engine's "lempos" ends in a part of speech, as in bird-n.
    cut = -2 if all(row[column][-2:-1] == "-" for row in words if len(row) > column) else None
    pairs = ((row[0], row[column][:cut].strip("|")) for row in chain(first, rows) if len(row) > column)
    yield from ((as_shown(form), as_shown(lemma)) for form, lemma in pairs if not _NO_LEMMA.fullmatch(lemma))


def _vertical_rows(reading: Reading) -> Iterator[list[str] | str]:
    """Yield each token's cells, and the gaps that structure makes: a newline, or nothing where tokens are glued."""
    opened: dict[str, int] = {}
    closed: set[str] = set()
    cut = _row_cutter(opening_of(reading))
    for number, line in lines_of(reading):
        if not line:
            yield "\n"
        elif tag := _TAG.fullmatch(line):
            closes, name, is_empty = tag.groups()
            if closes:
                closed.add(name)
                opened.pop(name, None)
            elif name and not is_empty:
                opened[name] = number
            if name in _LINE_ENDING_TAGS or name == "g":
                yield "" if name == "g" else "\n"
        elif "\t" not in line and re.match(r"</|<\w", line):
            raise InputError(f"{reading.name}, line {number}: a tag of this vertical file has no end. Mend the line.")
        elif cells := cut(line):
            yield cells
    # Some files never close a kind of tag.
    if unclosed := [(number, name) for name, number in opened.items() if name in closed]:
        raise InputError(
            f"{reading.name}, line {max(unclosed)[0]}: this vertical file ends inside <{max(unclosed)[1]}>. "
            "Check that it is complete."
        )
