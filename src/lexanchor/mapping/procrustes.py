"""The rotation that best takes a dictionary's source vectors onto its target vectors."""

from dataclasses import asdict, dataclass
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.transform import Multiply
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.normalization import Normalization, normalized_rows, normalizer, pivot_of
from lexanchor.retrieval.seeds import to_dictionary


@dataclass(frozen=True, kw_only=True)
class ProcrustesSettings:
    """Settings of the Procrustes mapping.

    Attributes:
        normalize: "none", "unit" length, or "center": unit length, zero mean and unit length again.
    """

    normalize: Normalization = "unit"

    def __post_init__(self) -> None:
        check_choice("normalize", self.normalize, get_args(Normalization))


def orthogonal_map(x_pairs: Floats, z_pairs: Floats) -> Floats:
    """Return the orthogonal (dim, dim) W that minimises |x_pairs W - z_pairs|."""
    u, _, vt = np.linalg.svd((x_pairs.T @ z_pairs).astype(np.float64))
    return np.asarray(u @ vt, np.float32)


def procrustes(source: Vectors, target: Vectors, seed_pairs: Ints, settings: ProcrustesSettings) -> Alignment:
    """Rotate the source onto the target, by (pairs, 2) rows that translate each other."""
    to_x, to_z = normalizer(source.matrix, settings.normalize), normalizer(target.matrix, settings.normalize)
    rotation = orthogonal_map(
        normalized_rows(source.matrix, seed_pairs[:, 0], to_x), normalized_rows(target.matrix, seed_pairs[:, 1], to_z)
    )
    moved = to_x.then(Multiply(rotation))
    return Alignment(
        source,
        target,
        moved,
        to_z,
        pivot_transform=pivot_of(moved, to_z),
        dictionary=to_dictionary(seed_pairs, source, target),
        method="procrustes",
        settings=asdict(settings),
    )
