"""Writing a lexicon for review. `read_dictionary` reads it back."""

from collections.abc import Sequence

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.entries import Entry
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.files import ACCEPT, REJECT
from lexanchor.formats.tables.files import write_table


def lexicon_columns(reverse: bool = False) -> tuple[str, ...]:
    """Return the header. Headwords come first, under the name of their side of the model."""
    first, second = ("target", "source") if reverse else ("source", "target")
    return (first, second, "rank", "score", "confidence", f"{first}_count", f"{second}_count", "review")


def review_marks(reviewed: Dictionary, reverse: bool) -> dict[tuple[str, str], str]:
    """Return the mark of each (headword, translation), from verdicts that have the source word first."""
    reviewed = reviewed.reversed() if reverse else reviewed
    return dict.fromkeys(reviewed.pairs, ACCEPT) | dict.fromkeys(reviewed.rejected, REJECT)


def write_entries(
    entries: Sequence[Entry], path: PathLike, reviewed: Dictionary | None = None, overwrite: bool = False
) -> None:
    """Write one candidate a row. `reviewed` fills in marks, and its other pairs are added at the end."""
    reverse = any(entry.reverse for entry in entries)
    if any(entry.reverse != reverse for entry in entries):
        raise InputError("These entries were looked up in both directions. Write each direction to a file of its own.")
    verdicts = {} if reviewed is None else review_marks(reviewed, reverse)
    rows: list[tuple[object, ...]] = []
    for entry in entries:
        for rank, candidate in enumerate(entry.candidates, 1):
            pair = (entry.word, candidate.word)
            verdict = verdicts.get(pair, ACCEPT if candidate.accepted else "")
            scores = (rounded(candidate.score), rounded(candidate.confidence))
            rows.append((*pair, rank, *scores, entry.count, candidate.count, verdict))
    listed = {row[:2] for row in rows}
    rows += [(*pair, None, None, None, None, None, verdict) for pair, verdict in verdicts.items() if pair not in listed]
    write_table(path, lexicon_columns(reverse), rows, overwrite=overwrite, choices={"review": (ACCEPT, REJECT)})


def rounded(value: float | None) -> float | None:
    """Return a score or confidence as the file holds it."""
    return None if value is None else round(float(value), 4)
