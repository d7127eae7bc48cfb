"""The lexicon as the JSON values that the page's script reads."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.entries import Candidate, Entry, Quotation
from lexanchor.core.transform import Unit
from lexanchor.formats.dictionaries.lexicon_tables import figures, leading_columns
from lexanchor.formats.dictionaries.lexicons import Lexicon
from lexanchor.formats.dictionaries.marks import ENTRY_COLUMNS, MARKS, WARNING_COLUMN
from lexanchor.formats.tables.cells import CONVERTED_PATTERN
from lexanchor.recipes.lexicon import with_review
from lexanchor.reports.wording import reasons_in_words

_IDENTIFYING_WORDS = 1000


def review_data(alignment: Alignment, entries: Sequence[Entry], reverse: bool) -> dict[str, Any]:
    """Return the entries, their examples, the review so far, and the rules by which the page writes and reads TSV."""
    lexicon = with_review(entries, alignment, reverse)
    texts: dict[str, int] = {}  # Many words share a sentence, or a reason.
    return {
        "model": model_key(alignment),
        "reverse": reverse,
        "languages": [code or "" for code in lexicon.languages],
        "columns": leading_columns(reverse),
        "ignoredColumns": [*leading_columns(reverse), *ENTRY_COLUMNS, WARNING_COLUMN],
        "spellings": list(MARKS.items()),
        "warning": lexicon.warning,
        "convertedPattern": CONVERTED_PATTERN,
        "entries": [_entry(lexicon, entry, texts) for entry in entries],
        "texts": list(texts),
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


def _entry(lexicon: Lexicon, entry: Entry, texts: dict[str, int]) -> tuple[object, ...]:
    candidates = [_candidate(lexicon, entry, each, texts) for each in entry.candidates]
    forms = [] if list(entry.forms) == [entry.word] else list(entry.forms.items())
    return (
        entry.word,
        entry.count,
        candidates,
        entry.written or entry.word,
        forms,
        int(entry.is_name),
        int(entry.is_stem),
    )


def _candidate(lexicon: Lexicon, entry: Entry, candidate: Candidate, texts: dict[str, int]) -> tuple[object, ...]:
    def quoted(quotation: Quotation | None) -> tuple[int, int, int] | None:
        return (
            None
            if quotation is None
            else (texts.setdefault(quotation.text, len(texts)), quotation.start, quotation.end)
        )

    # As text, since JavaScript would not write 1.0 as `write_lexicon` does.
    numbers = ("" if each is None else str(each) for each in figures(lexicon.remark_on(entry, candidate), candidate))
    why = texts.setdefault(reasons_in_words(candidate), len(texts))
    examples = list(map(quoted, (candidate.example, candidate.example_translation, candidate.usage)))
    written = candidate.written or candidate.word
    return candidate.word, *numbers, candidate.count, int(candidate.accepted), written, why, examples
