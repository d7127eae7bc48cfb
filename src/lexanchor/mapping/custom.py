"""A user's own mapping function, and what any method may return."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from inspect import signature
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lexanchor.core.alignment import Alignment
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.transform import Multiply, Transform, Unit
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors

Map: TypeAlias = ArrayLike | Transform
Mapped: TypeAlias = Map | tuple[Map, Map] | Alignment
MappingFunction: TypeAlias = Callable[[Vectors, Vectors, Ints], Mapped] | Callable[[Vectors, Vectors], Mapped]


def name_of(function: Callable[..., object]) -> str:
    """Return the label of a user's function, for the model and its signatures."""
    name = getattr(function.func if isinstance(function, partial) else function, "__name__", type(function).__name__)
    return name if name.isidentifier() else "custom"


def takes_pairs(function: Callable[..., object]) -> bool:
    """Say whether a user's function has a third parameter, for the seed."""
    parameters = signature(function)
    for count in (3, 2):
        try:
            parameters.bind(*range(count))
        except TypeError:
            continue
        return count == 3
    raise InputError(
        f"A mapping function takes (source, target, pairs) or (source, target), not {parameters}. "
        "Fix further arguments with functools.partial."
    )


def on_read_only_vectors(function: Callable[..., object]) -> Callable[..., object]:
    """Wrap a user's function. A change in place would spoil the caller's vectors, and no transform would record it."""

    def read_only(vectors: Vectors) -> Vectors:
        view = vectors.matrix.view()
        view.flags.writeable = False
        return replace(vectors, matrix=view)

    return lambda source, target, *pairs: function(read_only(source), read_only(target), *map(np.copy, pairs))


def as_alignment(returned: object, source: Vectors, target: Vectors) -> Alignment:
    """Return a method's result as an alignment of these vectors that can be searched and saved, or refuse it."""
    if isinstance(returned, Alignment):
        _check_contents(returned, source, target)
        alignment = returned
    else:
        maps = returned if isinstance(returned, tuple | list) and len(returned) == 2 else (returned, Transform())
        to_x, to_z = map(_as_transform, maps)
        untouched = all(isinstance(step, Unit) for step in to_z.steps)
        alignment = Alignment(source, target, to_x, to_z, pivot_transform=to_x if untouched else None)
    pivot = None if alignment.pivot_transform is None else (alignment.pivot_transform, Transform())
    for transforms in filter(None, (alignment.transforms(), alignment.reverse_transforms, pivot)):
        if not all(isinstance(transform, Transform) for transform in transforms):
            raise InputError("The transforms of an Alignment must be Transforms. Return a matrix as it is.")
        x_dim, z_dim = (transform.output_dim(source.dim) for transform in transforms)
        if x_dim != z_dim:
            raise InputError(f"The source ends with {x_dim} dimensions and the target with {z_dim}. Make them equal.")
    return alignment


def _as_transform(value: object) -> Transform:
    if isinstance(value, Transform):
        return value
    if np.isscalar(value) or isinstance(value, Vectors) or not hasattr(value, "__array__"):
        raise InputError(
            f"Found {type(value).__name__} in place of a map. Return a NumPy matrix W for `source.matrix @ W`, "
            "a Transform, a pair of those for the source and the target, or an Alignment."
        )
    step = Multiply(np.asarray(value).copy())
    if not step.array.any():
        raise InputError("The matrix is all zero. Check that the seed has pairs.")
    return Transform((step,))


def _check_contents(alignment: Alignment, source: Vectors, target: Vectors) -> None:
    for found, given in zip(alignment.sides(), (source, target), strict=True):
        if found is not given and not (
            isinstance(found, Vectors)
            and list(found.words) == list(given.words)
            and np.array_equal(found.matrix, given.matrix)
        ):
            raise InputError(
                "The Alignment holds other vectors than those that were given. "
                "Leave them as they are, and put the map in its transforms."
            )
    if alignment.reranker is not None:
        raise InputError("The Alignment has a reranker. Leave it out, and give map_vectors rerank=True.")
    if not isinstance(alignment.dictionary, Dictionary):
        raise InputError("The Alignment's dictionary is no Dictionary. Give pairs of words as Dictionary(pairs).")
    try:
        json.dumps([{**alignment.settings}, alignment.history], default=lambda number: number.tolist())
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The Alignment's settings and history must be JSON values: {error}.") from error
