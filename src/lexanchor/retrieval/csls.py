"""Cross-domain similarity local scaling (Conneau et al. 2018): 2 cos(x, z) - r(x) - r(z)."""

import numpy as np

from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.types import Floats

NEIGHBOURHOOD = 10


def mean_similarity(nearest_cosines: Floats) -> Floats:
    """Return r, the (n,) hubness terms, from the (n, k) cosines to each word's nearest neighbours, best first."""
    return np.asarray(nearest_cosines[:, :NEIGHBOURHOOD].mean(axis=1, dtype=np.float64), np.float32)


def hubness(source_unit: Floats, target_unit: Floats, run: Run = ALL_CORES) -> tuple[Floats, Floats]:
    """Return each source's and each target's mean cosine to its ten nearest words of the other side."""
    from lexanchor.kernels.sweep import sweep  # look-ups in a saved model never need Numba

    by_source, by_target = sweep(source_unit, target_unit, row_k=NEIGHBOURHOOD, column_k=NEIGHBOURHOOD, run=run)
    return mean_similarity(by_source.scores), mean_similarity(by_target.scores)
