"""The lexicon as the JSON values that the page's script reads."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.entries import Candidate, Entry
from lexanchor.core.transform import Unit
from lexanchor.core.vectors import Vectors
from lexanchor.formats.dictionaries.lexicons import lexicon_columns, review_marks, rounded
from lexanchor.formats.tables.cells import CONVERTED_PATTERN
from lexanchor.lexicon.verdicts import reviewed_pairs
from lexanchor.reports.highlights import find_examples

_IDENTIFYING_WORDS = 1000


def review_data(alignment: Alignment, entries: Sequence[Entry], reverse: bool) -> dict[str, Any]:
    """Return the entries, their examples, the earlier verdicts, and the rules by which the page writes TSV."""
    queries, targets = alignment.sides(reverse)
    earlier = [(*pair, mark) for pair, mark in review_marks(reviewed_pairs(alignment), reverse).items()]
    headwords = [entry.word for entry in entries] + [word for word, _, _ in earlier]
    translations = [each.word for entry in entries for each in entry.candidates] + [word for _, word, _ in earlier]
    return {
        "model": model_key(alignment),
        "reverse": reverse,
        "columns": lexicon_columns(reverse),
        "convertedPattern": CONVERTED_PATTERN,
        "sides": [_side(queries, headwords), _side(targets, translations)],
        "entries": [(entry.word, entry.count, list(map(_candidate, entry.candidates))) for entry in entries],
        "earlier": earlier,
    }


def model_key(alignment: Alignment) -> str:
    """Return a name for the model's marks in the browser, the same for every page that is made of it."""
    words = [list(side.words[:_IDENTIFYING_WORDS]) for side in alignment.sides()]
    digest = hashlib.sha256(json.dumps([words, alignment.seed.pairs, alignment.verdicts.rejected]).encode())
    # Stored numbers only: computed ones could differ in their last bits from one machine to the next.
    arrays = [side.matrix[:_IDENTIFYING_WORDS] for side in alignment.sides()]
    arrays += [step.array for each in alignment.transforms() for step in each.steps if not isinstance(step, Unit)]
    for array in arrays:
        digest.update(np.asarray(array, "<f4").tobytes())
    return digest.hexdigest()[:12]


def _side(vectors: Vectors, words: Iterable[str]) -> dict[str, Any]:
    sentences: dict[str, int] = {}  # Many words share a sentence.
    examples = [
        (word, [(sentences.setdefault(sentence, len(sentences)), start, end) for sentence, start, end in found])
        for word, found in find_examples(vectors, words).items()
    ]
    return {
        "language": vectors.text.language or "",
        "sentences": list(sentences),
        "examples": examples,
    }


def _candidate(candidate: Candidate) -> tuple[object, ...]:
    return candidate.word, _cell(candidate.score), _cell(candidate.confidence), candidate.count, int(candidate.accepted)


def _cell(value: float | None) -> str:
    """Return a number as `write_lexicon` writes it, which JavaScript would not: 1.0."""
    return "" if value is None else str(rounded(value))
