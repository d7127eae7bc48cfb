"""Moving new vectors with a saved mapping."""

from dataclasses import replace
from typing import get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.vectors.files import read_vectors
from lexanchor.mapping.names import Side


def apply(
    alignment: Alignment,
    vectors: Vectors | PathLike,
    *,
    side: Side = "source",
    max_vocab: int | None = None,
    encoding: str = "utf-8",
    ignore_header_count: bool = False,
) -> Vectors:
    """Return vectors moved into the alignment's retrieval space, normalised as its own were.

    Args:
        alignment: The mapping.
        vectors: Vectors, a file or a folder, from the same training run as the side that they join.
        side: "source" or "target".
        max_vocab: Keep only this many frequent words.
        encoding: Of a file.
        ignore_header_count: Read the vectors that a file has, whatever its header says.

    Raises:
        InputError: The vectors are unreadable or of another dimension, or the model is not a mapping.
    """
    check_choice("side", side, get_args(Side))
    check_integer("max_vocab", max_vocab, 1)
    if alignment.method == "joint-align":
        raise InputError("A joint-align model has no single map for new vectors. Write its own with export.")
    if not isinstance(vectors, Vectors):
        vectors = read_vectors(vectors, encoding=encoding, max_vocab=max_vocab, ignore_header_count=ignore_header_count)
    vectors = vectors.head(max_vocab)
    own = alignment.source if side == "source" else alignment.target
    if vectors.dim != own.dim:
        raise InputError(
            f"These vectors have {vectors.dim} dimensions, and the model's {side} vectors {own.dim}. "
            "Give vectors from the same training run as the model's."
        )
    transform = alignment.source_transform if side == "source" else alignment.target_transform
    # Output vectors belong to the old space.
    return replace(vectors, matrix=transform.apply(vectors.matrix), outputs=None)
