"""Writing a lexicon as a table: TSV, CSV or xlsx."""

from collections.abc import Iterator, Mapping, Sequence

from lexanchor.core.dictionary import CLOSED
from lexanchor.core.entries import Candidate, Entry
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT, Lexicon, Remark, forms_of, kind_of
from lexanchor.formats.dictionaries.marks import ENTRY_COLUMNS, WARNING_COLUMN, checked_score
from lexanchor.formats.tables.files import write_table

_CHOICES = {"review": (ACCEPT, REJECT), CLOSED: ("yes", "no")}


def leading_columns(reverse: bool) -> list[str]:
    """Return the columns that every lexicon has. Headwords come first, under the name of their side of the model."""
    first, second = ("target", "source") if reverse else ("source", "target")
    return [first, second, "rank", "score", "confidence", f"{first}_count", f"{second}_count", "review"]


def figures(remark: Remark, candidate: Candidate) -> tuple[float, float | None]:
    """Return a candidate's score and confidence as the file holds them."""
    score = round(float(candidate.score), 4) if remark.mark else checked_score(candidate.score, remark.written)
    return score, None if candidate.confidence is None else round(float(candidate.confidence), 4)


def write_pairs(lexicon: Lexicon, path: PathLike, overwrite: bool) -> None:
    """Write one candidate a row, and then the pairs that only the reviewer has."""
    is_described = lexicon.has_lemmas or any(each.example for entry in lexicon.entries for each in entry.candidates)
    further = [*lexicon.own_columns, *ENTRY_COLUMNS * is_described, *[WARNING_COLUMN] * bool(lexicon.warning)]
    rows = (
        (
            *remark.written,
            *numbers,
            remark.mark,
            *map({**remark.notes, **cells, WARNING_COLUMN: lexicon.warning}.get, further),
        )
        for remark, numbers, cells in _rows(lexicon)
    )
    write_table(path, [*leading_columns(lexicon.reverse), *further], rows, overwrite=overwrite, choices=_CHOICES)


def _rows(lexicon: Lexicon) -> Iterator[tuple[Remark, Sequence[object], Mapping[str, str]]]:
    """Yield each row's remark, figures and further cells. What concerns a headword stands in its first row."""
    remaining = dict(lexicon.remarks)
    for entry in lexicon.entries:
        own = lexicon.remark_on(entry, None)
        remaining.pop((entry.word, ""), None)
        if not entry.candidates:
            yield own, (None, None, None, entry.count, None), _described(entry, None)
        for rank, candidate in enumerate(entry.candidates, 1):
            remark = lexicon.remark_on(entry, candidate)
            remaining.pop((entry.word, candidate.word), None)
            cells = {**own.notes, **_described(entry, candidate)} if rank == 1 else _described(None, candidate)
            yield remark, (rank, *figures(remark, candidate), entry.count, candidate.count), cells
    for remark in remaining.values():
        yield remark, [None] * 5, {}


def _described(entry: Entry | None, candidate: Candidate | None) -> dict[str, str]:
    quoted = (candidate.example, candidate.example_translation) if candidate else (None, None)
    texts = [
        *((forms_of(entry), kind_of(entry)) if entry else ("", "")),
        *(each.text if each else "" for each in quoted),
    ]
    return dict(zip(ENTRY_COLUMNS, texts, strict=True))
