"""VecMap's final mapping: whiten, rotate, re-weight and de-whiten (Artetxe, Labaka and Agirre, 2018)."""

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.types import Floats

# Directions that the pairs hardly span are treated as having this share of the mean variance. A healthy dictionary
# has none, and gets the exact whitening.
_VARIANCE_FLOOR = 0.01


def reweighting_maps(x_pairs: Floats, z_pairs: Floats) -> tuple[Floats, Floats]:
    """Return the source's and the target's (dim, dim) matrix into a shared space.

    That space stresses the directions in which the two sides of the dictionary agree. Rank-deficient pairs are
    regularised, so the matrices are always finite.

    Args:
        x_pairs: (pairs, dim) normalised source vectors.
        z_pairs: (pairs, dim) normalised vectors of their translations.
    """
    whiten_x, colour_x = _whitening(x_pairs)
    whiten_z, colour_z = _whitening(z_pairs)
    u, correlations, vt = np.linalg.svd(whiten_x @ (x_pairs.T @ z_pairs) @ whiten_z)
    weights = np.sqrt(correlations)
    source_matrix = (whiten_x @ u * weights) @ (u.T @ colour_x @ u)
    target_matrix = (whiten_z @ vt.T * weights) @ (vt @ colour_z @ vt.T)
    return source_matrix.astype(np.float32), target_matrix.astype(np.float32)


def _whitening(rows: Floats) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return (rowsᵀ rows) to the powers -1/2 and 1/2."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    deviations = np.sqrt(np.maximum(variances, _VARIANCE_FLOOR * variances.mean() or 1))
    return (axes / deviations) @ axes.T, (axes * deviations) @ axes.T
