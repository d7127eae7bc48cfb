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
from lexanchor.formats.dictionaries.lexicon_tables import figures, leading_columns
from lexanchor.formats.dictionaries.lexicons import Lexicon
from lexanchor.formats.tables.cells import CONVERTED_PATTERN
from lexanchor.recipes.lexicon import with_review
from lexanchor.reports.highlights import find_examples

_IDENTIFYING_WORDS = 1000


def review_data(alignment: Alignment, entries: Sequence[Entry], reverse: bool) -> dict[str, Any]:
    """Return the entries, their examples, the review so far, and the rules by which the page writes TSV."""
    queries, targets = alignment.sides(reverse)
    lexicon = with_review(entries, alignment, reverse)
    headwords = [entry.word for entry in entries] + [word for word, _ in lexicon.remarks]
    translations = [each.word for entry in entries for each in entry.candidates] + [word for _, word in lexicon.remarks]
    return {
        "model": model_key(alignment),
        "reverse": reverse,
        "columns": [*leading_columns(reverse), *lexicon.own_columns, *["model_warning"] * bool(lexicon.warning)],
        "ownColumns": lexicon.own_columns,
        "warning": lexicon.warning,
        "convertedPattern": CONVERTED_PATTERN,
        "sides": [_side(queries, headwords), _side(targets, translations)],
        "entries": [
            (entry.word, entry.count, [_candidate(lexicon, entry, each) for each in entry.candidates])
            for entry in entries
        ],
        "earlier": [
            (*pair, each.mark, each.written, list(each.notes.items())) for pair, each in lexicon.remarks.items()
        ],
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


def _candidate(lexicon: Lexicon, entry: Entry, candidate: Candidate) -> tuple[object, ...]:
    # As text, since JavaScript would not write 1.0 as `write_lexicon` does.
    numbers = figures(lexicon.remark_on(entry, candidate), candidate)
    cells = ("" if number is None else str(number) for number in numbers)
    return candidate.word, *cells, candidate.count, int(candidate.accepted)
