"""Look-ups as flat records, which JSON and DataFrames take as they are."""

from collections.abc import Iterator
from typing import Any

from lexanchor.core.entries import Candidate, Entry


def entry_records(entry: Entry) -> Iterator[dict[str, Any]]:
    """Yield a record for each candidate, or one without a translation if there is none."""
    candidates: tuple[Candidate | None, ...] = entry.candidates or (None,)
    for rank, candidate in enumerate(candidates, 1):
        yield {
            "word": entry.word,
            "rank": candidate and rank,
            "translation": candidate and candidate.word,
            "score": candidate and candidate.score,
            "confidence": candidate and candidate.confidence,
            "accepted": bool(candidate and candidate.accepted),
            "known": entry.known,
            "fallback": entry.fallback,
            "via": entry.via,
            "count": entry.count,
            "translation_count": candidate and candidate.count,
            **{f"reason: {name}": odds for name, odds in (candidate.reasons if candidate else {}).items()},
        }
