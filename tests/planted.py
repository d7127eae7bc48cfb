"""Made-up languages whose right alignment is known: row i translates row i."""

import numpy as np

from lexanchor import Dictionary, Vectors
from lexanchor.core.transform import unit_rows


def planted_pair(words=400, dim=12, noise=0.05, shared=60, seed=0):
    """Return clustered vectors and a noisy rotation of them. The first `shared` words are numerals in both."""
    rng = np.random.default_rng(seed)
    centres = rng.standard_normal((12, dim))
    x = (centres[rng.integers(12, size=words)] + 0.8 * rng.standard_normal((words, dim))) * np.linspace(1.5, 0.7, dim)
    rotation = np.linalg.qr(rng.standard_normal((dim, dim)))[0]
    z = (x + noise * rng.standard_normal(x.shape)) @ rotation
    return tuple(
        Vectors([str(row) if row < shared else f"{prefix}{row}" for row in range(words)], matrix)
        for prefix, matrix in (("s", x), ("t", z))
    )


def unrelated_pair(words, dim, seed=0):
    rng = np.random.default_rng(seed)
    return tuple(
        Vectors([f"w{row}" if row < words // 4 else f"{prefix}{row}" for row in range(words)], matrix)
        for prefix, matrix in zip("st", rng.standard_normal((2, words, dim)), strict=True)
    )


def true_dictionary(source, target, rows):
    return Dictionary([(source.words[row], target.words[row]) for row in rows])


def accuracy(alignment, reverse=False):
    """Return the share of words whose nearest neighbour is their translation."""
    x, z = (
        unit_rows(transform.apply(side.matrix))
        for transform, side in zip(alignment.transforms(reverse), alignment.sides(reverse), strict=True)
    )
    return np.mean((x @ z.T).argmax(axis=1) == np.arange(len(x)))
