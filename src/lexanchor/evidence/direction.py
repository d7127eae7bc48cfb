"""The columns that depend on which word of a pair is looked up.

Mutual neighbours show none of these effects, so their weights start from values that are the same for all languages.
Only a user's word list and verdicts move them.
"""

from collections.abc import Iterator

import numpy as np

from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.vocabulary import Vocabulary, shared_numbers

WEIGHTS = {
    "commoner candidate": 1.0,
    "quotation": 3.5,
    "inflected candidate": -0.5,
    "inflected candidate of a dictionary form": -0.9,
    "vectors of a rare word": 1.0,
    "phrase for a word": -2.0,
}
_HALF_TRUSTED_COUNT = 12
# Rarer words are treated alike, so that their vectors keep a say.
_LEAST_COUNT = 3


def direction_columns(
    asked: Vocabulary, offered: Vocabulary, rows: Ints, columns: Ints, by_vectors: Floats
) -> Iterator[Floats]:
    """Yield the columns of `WEIGHTS`, for answering each of the words `rows` with its word of `columns`."""
    # The commoner of two candidates is more often the usual translation, and its vector is surer.
    rarer = asked.log_ranks[rows] - offered.log_ranks[columns]
    yield rarer
    # A word that is commoner in the other language is probably quoted from it, as in a title, and stays as it is.
    left, right = shared_numbers(asked.lowered, offered.lowered)
    yield (left[rows] == right[columns]) * (0.8 + np.clip(rarer, -1, 4))
    # Vectors barely tell a word's forms apart. The dictionary form is the safer answer, above all to another one.
    yield offered.inflected[columns].astype(np.float32)
    yield (offered.inflected[columns] & ~asked.inflected[rows]).astype(np.float32)
    counts = np.maximum(asked.counts, _LEAST_COUNT)
    yield (1.1 * counts / (counts + _HALF_TRUSTED_COUNT) - 1).astype(np.float32)[rows] * by_vectors
    # A word with its article or its usual neighbour has much the same vector as the word. A compound needs a phrase.
    for_a_word = offered.is_phrase[columns] & ~asked.is_phrase[rows]
    yield (for_a_word & (asked.parts[:, 1] < 0)[rows] if for_a_word.any() else for_a_word).astype(np.float32)
