"""Moving new vectors with a saved mapping."""

from dataclasses import replace
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.errors import InputError
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.formats.vectors.files import VectorsLike, as_vectors
from lexanchor.mapping.given import ModelLike, as_model
from lexanchor.mapping.names import Side

_SOUGHT_WORDS = 200_000
_COMPARED_WORDS = 10_000
# Between unit vectors; a cosine of about 0.99. It allows for files that were written with a few decimals.
_SAME_WITHIN = 0.15


def apply(
    alignment: ModelLike,
    vectors: VectorsLike,
    *,
    side: Side = "source",
    max_vocab: int | None = None,
    encoding: str = "utf-8",
    ignore_header_count: bool = False,
    skip_undecodable: bool = False,
) -> Vectors:
    """Return vectors moved into the alignment's retrieval space, normalised as its own were. Warns if it failed.

    Args:
        alignment: The mapping.
        vectors: Whatever `as_vectors` takes, from the same training run as the side that they join.
        side: "source" or "target".
        max_vocab: Keep only this many frequent words.
        encoding: Of a file.
        ignore_header_count: Read the vectors that a file has, whatever its header says.
        skip_undecodable: Leave out a vector file's rows whose word is cut in mid-letter.

    Raises:
        InputError: The vectors are unreadable or not those that the map was fitted for, or the model has no map.
    """
    alignment = as_model(alignment)
    check_choice("side", side, get_args(Side))
    check_integer("max_vocab", max_vocab, 1)
    if not any(transform.steps for transform in alignment.transforms()):
        raise InputError(
            "This model has no map for new vectors: it holds both languages in one space. Write its own with export."
        )
    vectors = as_vectors(
        vectors,
        encoding=encoding,
        max_vocab=max_vocab,
        ignore_header_count=ignore_header_count,
        skip_undecodable=skip_undecodable,
    )
    _check_fit(alignment, vectors, side)
    warn_if_failed(alignment)
    transform = alignment.source_transform if side == "source" else alignment.target_transform
    # Output vectors belong to the old space.
    return replace(vectors, matrix=transform.apply(vectors.matrix), outputs=None)


def _check_fit(alignment: Alignment, vectors: Vectors, side: Side) -> None:
    """Refuse vectors whose words, where the model has them too, show that they are not from this side's space."""
    sides = dict(zip(get_args(Side), zip(alignment.sides(), alignment.transforms(), strict=True), strict=True))
    own, transform = sides[side]
    remedy = f"Give vectors from the same training run as the model's {side}."
    if vectors.dim != own.dim:
        raise InputError(
            f"These vectors have {vectors.dim} dimensions, and the model's {side} vectors {own.dim}. {remedy}"
        )
    rows, own_rows = _shared_rows(vectors, own)
    # Compared after the move, so that a difference of length counts only where the map feels it.
    same = _same_direction(transform.apply(vectors.matrix[rows]), transform.apply(own.matrix[own_rows]))
    if len(rows) and same.all():
        return
    # In a close alignment both causes fit the words that the languages share, so the one that fits more words wins.
    causes = {}
    for name, (stored, its_transform) in sides.items():
        found, stored_rows = _shared_rows(vectors, stored)
        given, untouched = vectors.matrix[found], stored.matrix[stored_rows]
        if name != side:
            wrong_side = f"These are the model's {name} vectors, not its {side}. Give --side {name}."
            causes[wrong_side] = _matches(given, untouched)
        if not _matches(given, untouched):
            moved = f"These {name} vectors are moved already. Use them as they are, or give the originals."
            causes[moved] = _matches(given, its_transform.apply(untouched))
    if any(causes.values()):
        raise InputError(max(causes, key=causes.__getitem__))
    if len(rows):
        raise InputError(
            f"The map was not fitted for these vectors: {np.count_nonzero(~same):,} of {len(rows):,} words compared "
            f"point another way in the model's {side}, such as {vectors.words[rows[same.argmin()]]!r}. {remedy} "
            "Others need a map of their own."
        )


def _shared_rows(first: Vectors, second: Vectors) -> tuple[Ints, Ints]:
    """Return each side's rows of an even sample of the words that both have. An index of millions would be large."""
    if len(first) > len(second):
        return _shared_rows(second, first)[::-1]
    sought = {first.words[row]: row for row in range(0, len(first), 1 + len(first) // _SOUGHT_WORDS)}
    shared = {word: (sought[word], row) for row, word in enumerate(second.words) if word in sought}
    rows = np.array(list(shared.values()), np.int64).reshape(-1, 2)[:: 1 + len(shared) // _COMPARED_WORDS]
    return rows[:, 0], rows[:, 1]


def _same_direction(rows: Floats, others: Floats) -> np.ndarray:
    return np.asarray(np.linalg.norm(unit_rows(rows) - unit_rows(others), axis=1) <= _SAME_WITHIN)


def _matches(rows: Floats, others: Floats) -> int:
    """Return how many rows point the same way as their counterparts, or 0 unless most do."""
    count = int(_same_direction(rows, others).sum()) if rows.shape == others.shape else 0
    return count if 2 * count > len(rows) else 0
