"""Counting the accepted spellings of a word as one word."""

from collections.abc import Sequence

import numpy as np

from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Ints
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.spelling_rules import variant_key


def leading_variants(words: Sequence[str], counts: Ints, text: TextSettings) -> tuple[Ints, Ints]:
    """Return the id of each word's commonest variant, and the counts once all are given to those. Both are (words,)."""
    leaders, counts = np.arange(len(words)), counts[: len(words)]
    if (key := variant_key(orthography_of(text))) is None:
        return leaders, counts
    order = np.argsort(-counts, kind="stable")
    first: dict[str, int] = {}
    leaders[order] = [first.setdefault(key(words[word]), word) for word in order.tolist()]
    return leaders, np.bincount(leaders, counts, len(words)).astype(np.int64)
