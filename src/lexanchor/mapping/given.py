"""A model from whatever a caller has: an alignment, its folder, or two sets of vectors that share a space already."""

import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from lexanchor.core.alignment import DEFAULT_SEARCH_VOCAB, Alignment
from lexanchor.core.checks import check_integer
from lexanchor.core.errors import InputError, InputWarning
from lexanchor.core.run import ALL_CORES
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors, check_same_dimension
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.outputs import MANIFEST
from lexanchor.formats.vectors.files import VectorsLike, as_vectors
from lexanchor.formats.vectors.table import FORMATS, exported_files

ModelLike: TypeAlias = Alignment | PathLike | tuple[VectorsLike, VectorsLike]

_ADVICE = "If the two sets of vectors are not in one space yet, align them with lexanchor map."


def from_aligned(
    source: VectorsLike,
    target: VectorsLike,
    *,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    max_vocab: int | None = None,
    search_vocab: int = DEFAULT_SEARCH_VOCAB,
    **reading: Any,
) -> Alignment:
    """Return a model of vectors that are in one space already, such as VecMap's or MUSE's output. Nothing is moved.

    Its `diagnosis` says whether they really are.

    Args:
        source: A vector file or folder, or whatever else `as_vectors` takes; most frequent word first.
        target: The same, of the same dimension.
        src_lang: The source's language code, such as "es", for lemmas.
        tgt_lang: The target's.
        max_vocab: Keep only this many frequent words of each side.
        search_vocab: Look-ups take their candidates from this many frequent words.
        **reading: The options of `read_vectors`, for files.

    Raises:
        InputError: One side is unusable, or the dimensions differ.
    """
    from lexanchor.mapping.diagnosis import diagnosed  # look-ups in a saved model never need Numba

    check_integer("search_vocab", search_vocab, 1)
    # One word of each side shows most faults before gigabytes are read. A pipe can be read only once.
    if all(isinstance(side, str | os.PathLike) and Path(side).is_file() for side in (source, target)):
        check_same_dimension(*(as_vectors(side, max_vocab=1, **reading) for side in (source, target)))
    x, z = (
        _in_language(as_vectors(side, max_vocab=max_vocab, **reading), language)
        for side, language in ((source, src_lang), (target, tgt_lang))
    )
    check_same_dimension(x, z)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InputWarning)  # that the words are too few to judge: no run is at stake here
        alignment = diagnosed(Alignment(x, z, search_vocab=search_vocab), ALL_CORES)
    if alignment.diagnosis and alignment.diagnosis.failed:
        return replace(alignment, diagnosis=replace(alignment.diagnosis, advice=_ADVICE))
    return alignment


def as_model(value: object, otherwise: str = "") -> Alignment:
    """Return an alignment as it is, open a model's or an export's folder, or join a pair of aligned sides.

    `otherwise` says what else the caller takes.
    """
    if isinstance(value, Alignment):
        return value
    if isinstance(value, str | os.PathLike):
        if Path(value).is_file():
            raise InputError(f"{value} is one file. Give a model folder, or two aligned vector files.")
        files = exported_sides(value)
        return from_aligned(*files) if files else load_model(value)
    if isinstance(value, tuple | list) and len(value) == 2:
        return from_aligned(*value)
    raise InputError(
        "A model is an Alignment, the path of its folder, or a pair (source, target) of aligned vectors; "
        f"not {type(value).__name__}. {otherwise}".rstrip()
    )


def exported_sides(folder: PathLike) -> tuple[Path, Path] | None:
    """Return the two files of a folder that `export` wrote, or None if it is no such folder."""
    found = [files for name in FORMATS if all(map(Path.is_file, files := exported_files(folder, name)))]
    if not found or Path(folder, MANIFEST).is_file():
        return None
    if len(found) > 1:
        raise InputError(f"{folder} holds exports in several formats. Name the source's and the target's file.")
    return found[0]


def _in_language(vectors: Vectors, language: str | None) -> Vectors:
    return replace(vectors, text=replace(vectors.text, language=language)) if language else vectors
