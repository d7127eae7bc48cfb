"""Choosing a table's two columns of words: as the user says, or by their names, or by what they hold."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from lexanchor.core.errors import InputError
from lexanchor.formats.dictionaries.headers import Header, language_of
from lexanchor.formats.dictionaries.parallel_text import are_sentences, check_not_sentences
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.tables.cells import Row

NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?%?")
_PARTS_OF_SPEECH = (
    "n v a r s m f c adj adv noun verb adjective adverb pron pronoun prep preposition conj conjunction num numeral "
    "det determiner art article int intj interj interjection part particle aux adp propn cconj sconj name phrase vi vt "
    "vb nn nns nnp np jj rb nm nf pl masc fem neut subst"
)
_TAGS = frozenset(_PARTS_OF_SPEECH.split())
# Identifiers, dates and addresses; pronunciations; review marks.
_NO_WORD = re.compile(
    r"(?=.*\d)[!-~]+(?: [\d:.]+)?|\w+://.*|/.*/|\[.*\]|(?i:accept(?:ed)?|reject(?:ed)?|yes|no|true|false|ok|[yn✓✔✗✘])"
)
# Fewer rows than this may hold nothing but "noun" and "verb" by chance.
_ROWS_TO_JUDGE = 8


def is_numeric(rows: Sequence[Row], column: int) -> bool:
    """Whether every row has a number in the column."""
    return all(NUMBER.fullmatch(cell) for cell in _cells(rows, column))


def choose_columns(header: Header, rows: list[Row], reading: Reading, barred: Collection[int]) -> tuple[int, int]:
    """Return the source's column and the target's, judging by the first rows, or refuse to guess."""
    width = max([len(header.names), *(len(row.cells) for row in rows)])
    cells = {column: found for column in range(width) if any(found := _cells(rows, column))}
    if reading.columns:
        source, target = (_picked(name, header, cells, rows, reading) for name in reading.columns)
        if source == target:
            raise _unclear(f"--columns picks column {source + 1} twice", header, cells, reading)
        return source, target
    if by_language := _by_language(header, reading):
        return by_language
    named = header.sides
    left = named or [at for at in cells if at not in barred and at not in header.with_role("other")]
    if len(left) > 2:
        left = _by_content(left, cells, is_named=bool(named))
    elif len(left) < 2:
        return (0, 1)  # The first row that lacks a side is then reported.
    elif not named:
        left = [column for column in left if not _are_surely_tags(cells[column])]
    roles = [header.roles[column] for column in left if named]
    if len(left) != 2 or (roles and roles[0] == roles[1]):
        if len(left) > 2:
            check_not_sentences(rows, left[-2], left[-1], reading.path)
        raise _unclear("it is not clear which two columns hold the words", header, cells, reading, left)
    return (left[1], left[0]) if roles[:1] == ["target"] else (left[0], left[1])


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return ["".join(row.cells[column : column + 1]) for row in rows]


def _picked(name: str, header: Header, cells: dict[int, list[str]], rows: list[Row], reading: Reading) -> int:
    if name.isdecimal() and len(name) < 9 and (int(name) - 1 in cells or not rows):
        return int(name) - 1
    found = [column for column, each in enumerate(header.names) if each.casefold() == name.casefold()]
    found = found or _in_language(header, name)
    if len(found) != 1:
        raise _unclear(f"{'several columns are' if found else 'no column is'} called {name!r}", header, cells, reading)
    return found[0]


def _in_language(header: Header, code: str | None) -> list[int]:
    from lexanchor.formats.parallel.sides import distance  # Its language data is kept off the path of a look-up.

    named = header.with_role(*set(header.roles) - {"other"})
    return [column for column in named if distance(code, language_of(header.names[column]))]


def _by_language(header: Header, reading: Reading) -> tuple[int, int] | None:
    """Go by the model's languages where the header names both. A lexicon's further columns are only notes."""
    if not header.names or not all(reading.languages) or {"source", "target"} <= set(header.names):
        return None
    sources, targets = (_in_language(header, code) for code in reading.languages)
    return (sources[0], targets[0]) if len(sources) == len(targets) == 1 and sources != targets else None


def _by_content(columns: list[int], cells: dict[int, list[str]], is_named: bool) -> list[int]:
    """Drop the columns that cannot be a side and then, while two are left, those that are unlikely to be."""
    filled = {column: list(filter(None, cells.get(column, ()))) for column in columns}
    columns = [at for at in columns if not _mostly(filled[at], NUMBER.fullmatch) and not _are_tags(filled[at])]
    fullest = max((len(filled[column]) for column in columns), default=0)
    unlikely: list[Callable[[list[str]], bool]] = [
        lambda found: all(map(_NO_WORD.fullmatch, found)),
        _are_labels,
        lambda found: not is_named and _mostly(found, lambda cell: are_sentences([cell])),
    ]
    for is_unlikely in unlikely:
        if len(likely := [column for column in columns if not is_unlikely(filled[column])]) >= 2:
            columns = likely
    # Notes follow the words, and fill only some of the rows.
    return [at for place, at in enumerate(columns) if place < 2 or is_named or len(filled[at]) > 0.7 * fullest]


def _mostly(cells: list[str], holds: Callable[[str], object]) -> bool:
    return sum(bool(holds(cell)) for cell in cells) >= 0.8 * len(cells)


def _are_tags(cells: list[str]) -> bool:
    # Single letters are words too, so a tag must be seen again, or be longer.
    tags = [cell.lower().strip("{}[]()<>. ") for cell in cells]
    repeats = len(set(tags)) < len(tags) or max(map(len, tags), default=0) > 1
    return repeats and _mostly(tags, lambda tag: _TAGS.issuperset(re.split(r"[\s.,/-]+", tag)))


def _are_surely_tags(cells: list[str]) -> bool:
    """Judge one of only two columns, whose first cell may be a name."""
    is_telling = len(cells) >= _ROWS_TO_JUDGE or 1 < len(set(cells)) < len(cells)
    return is_telling and _are_tags(cells[1:])


def _are_labels(cells: list[str]) -> bool:
    """Whether a few values keep coming back. A sorted list's headwords repeat too, but each in one run."""
    values, runs = len(set(cells)), sum(1 for _ in groupby(cells))
    return (values == 1 and len(cells) > 2) or (5 * values <= len(cells) and values <= 40 and runs > 2 * values)


def _unclear(
    problem: str, header: Header, cells: dict[int, list[str]], reading: Reading, likely: Sequence[int] = ()
) -> InputError:
    def described(column: int) -> str:
        name = "".join(header.names[column : column + 1])
        examples = ", ".join(repr(cell[:30]) for cell in list(dict.fromkeys(filter(None, cells[column])))[:2])
        return f"column {column + 1}{f' {name!r}' * bool(name)}: {examples}"

    example = [column + 1 for column in dict.fromkeys([*likely, *cells, 0, 1])]
    return reading.unclear(problem, list(map(described, cells)) or ["no rows"], example)
