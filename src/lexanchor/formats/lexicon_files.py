"""Writing a lexicon for review. `read_dictionary` reads it back."""

from collections.abc import Iterable

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.entries import Entry
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionary_files import ACCEPT, REJECT
from lexanchor.formats.tables import write_table


def lexicon_columns(reverse: bool = False) -> tuple[str, ...]:
    """Return the header. Headwords come first, under the name of their side of the model."""
    first, second = ("target", "source") if reverse else ("source", "target")
    return (first, second, "rank", "score", "confidence", f"{first}_count", f"{second}_count", "review")


def write_lexicon(
    entries: Iterable[Entry],
    path: PathLike,
    *,
    reverse: bool = False,
    reviewed: Dictionary | None = None,
    overwrite: bool = False,
) -> None:
    """Write TSV, CSV or xlsx by the suffix: one candidate a row, with a `review` column for accept or reject.

    Args:
        entries: From `build_lexicon` or `translate`.
        path: The file.
        reverse: Whether the entries were looked up in reverse. The columns are then named `target, source`, so that
            the file is read back the right way round.
        reviewed: Earlier verdicts, source word first, such as `alignment.seed`. They are filled in, and those that
            the entries lack are added at the end, so that the new file can replace the old one.
        overwrite: Replace an existing file.
    """
    reviewed = Dictionary() if reviewed is None else reviewed
    if reverse:
        reviewed = reviewed.reversed()
    verdicts = dict.fromkeys(reviewed.pairs, ACCEPT) | dict.fromkeys(reviewed.rejected, REJECT)
    rows: list[tuple[object, ...]] = []
    for entry in entries:
        for rank, candidate in enumerate(entry.candidates, 1):
            pair = (entry.word, candidate.word)
            verdict = verdicts.get(pair, ACCEPT if candidate.accepted else "")
            scores = (_rounded(candidate.score), _rounded(candidate.confidence))
            rows.append((*pair, rank, *scores, entry.count, candidate.count, verdict))
    listed = {row[:2] for row in rows}
    rows += [(*pair, None, None, None, None, None, verdict) for pair, verdict in verdicts.items() if pair not in listed]
    write_table(path, lexicon_columns(reverse), rows, overwrite=overwrite, choices={"review": (ACCEPT, REJECT)})


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)
