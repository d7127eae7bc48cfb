"""The log odds that depend on which word of a pair is looked up.

Mutual neighbours show none of these effects, so the weights cannot be fitted on them. They are the same for all
languages.
"""

import numpy as np

from lexanchor.core.types import Floats, Ints
from lexanchor.lexicon.features import Traits

_HALF_TRUSTED_COUNT = 12
# Rarer words are treated alike, so that their vectors keep a say.
_LEAST_COUNT = 3


def direction_bonuses(
    asked: Traits, offered: Traits, rows: Ints, columns: Ints, with_quotations: bool = True
) -> Floats:
    """Return the log odds of answering each of the words `rows` with its word of `columns`."""
    # The commoner of two candidates is more often the usual translation, and its vector is surer.
    rarer = asked.log_ranks[rows] - offered.log_ranks[columns]
    bonuses = 0.5 * rarer
    if with_quotations:
        # A word that is commoner in the other language is probably quoted from it, as in a title, and stays as it is.
        numbering = {word: number for number, word in enumerate(offered.words)}
        left, right = (np.array([numbering.get(word, -1) for word in side.words]) for side in (asked, offered))
        same = left[rows] == right[columns]
        bonuses[same] += 2 + 2.5 * np.clip(rarer[same], -1, 4)
    # Vectors barely tell a word's forms apart. The dictionary form is the safer answer, above all to another one.
    bonuses -= offered.inflected[columns] * np.where(asked.inflected, 0.5, 1.2).astype(np.float32)[rows]
    return bonuses


def vector_trust(counts: Ints) -> Floats:
    """Return the factor on the vectors' evidence for words seen `counts` times. Rare ones lean on other evidence."""
    counts = np.maximum(counts, _LEAST_COUNT)
    return (1.1 * counts / (counts + _HALF_TRUSTED_COUNT)).astype(np.float32)
