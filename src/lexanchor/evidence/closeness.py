"""How close two languages are, which decides the constants of the final ranking."""

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.run import Run
from lexanchor.mapping.diagnosis import SAMPLE_WORDS, distinctness_of, sample_rows
from lexanchor.mapping.normalization import normalized
from lexanchor.retrieval.induction import mutual_pairs
from lexanchor.retrieval.spelling import similarities, skeletons

_COGNATE_SIMILARITY = 0.6
# Each measure goes from distant to close over its range. Loans give unrelated languages up to an eighth of cognates.
_COGNATES = (0.15, 0.25)
# Between runs on one distant language, distinctness varies from 1.15 to 1.35, so only a high one says anything.
_DISTINCTNESS = (1.4, 1.7)


def closeness(alignment: Alignment, run: Run) -> float:
    """Return 1 where words match form for form, 0 for distant languages, or something between."""
    measures = (cognate_share(alignment, run), _COGNATES), (distinctness_of(alignment, run) or 0, _DISTINCTNESS)
    return max(float(np.interp(value, ends, (0, 1))) for value, ends in measures)


def cognate_share(alignment: Alignment, run: Run) -> float:
    """Return the share of frequent words' mutual neighbours that are spelled alike.

    Pairs that are spelled the same are left out: names and numbers are so in any two languages.
    """
    x, z = map(normalized, sample_rows(alignment))
    pairs = mutual_pairs(x, z, run).pairs
    source, target = (skeletons(side.words[:SAMPLE_WORDS]) for side in alignment.sides())
    alike = similarities(source[pairs[:, 0]], target[pairs[:, 1]])
    different = alike[alike < 1]
    return float(np.mean(different >= _COGNATE_SIMILARITY)) if len(different) else 1.0
