"""Other libraries' objects as words, vectors and pairs. They are told by their attributes, so none is imported."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lexanchor.core.dictionary import Dictionary, Pair
from lexanchor.core.errors import InputError, warn
from lexanchor.core.vectors import Vectors


def is_frame(value: object) -> bool:
    """Say whether this is a DataFrame, of pandas or Polars."""
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def checked_words(words: Any, what: str = "Words") -> list[str]:
    """Return a word, or any iterable of them, as a list of plain strings."""
    if is_frame(words):
        raise InputError(f"{what} are a list of strings, not a DataFrame. Choose one of its columns.")
    words = list(words) if isinstance(words, Iterable) and not isinstance(words, str | bytes) else [words]
    for word in words:
        if not isinstance(word, str):
            # pandas reads the words "null" and "nan" as missing, and numerals as numbers.
            hint = " With pandas, read them with dtype=str and keep_default_na=False." * isinstance(word, int | float)
            raise InputError(f"{what} must be strings, not {type(word).__name__}, such as {word!r:.40}.{hint}")
    return list(map(str, words))


def vectors_from(value: Any) -> Vectors:
    """Return vectors that are in memory, with the checks that a file's would get."""
    words, matrix = _words_and_matrix(value)
    words = [unicodedata.normalize("NFC", word) for word in checked_words(words)]
    vectors = Vectors(words, matrix)
    if not vectors.matrix.size:
        raise InputError("These vectors are empty. Give at least one word, with at least one dimension.")
    if not (finite := np.isfinite(vectors.matrix).all(axis=1)).all():
        raise InputError(f"The vector of {words[int(finite.argmin())]!r} is not finite. Remove it, or train again.")
    first_rows: dict[str, int] = {}
    repeated = [word for row, word in enumerate(words) if first_rows.setdefault(word, row) != row]
    if repeated:
        warn(f"{len(repeated)} repeated word(s) keep their first vector, such as {repeated[0]!r}.")
    matrix = vectors.matrix[list(first_rows.values())] if repeated else vectors.matrix
    return Vectors(list(first_rows), np.ascontiguousarray(matrix))  # a DataFrame stores its columns together


def _words_and_matrix(value: Any) -> tuple[Any, Any]:
    if is_frame(value):
        first, *others = value.columns
        if len(value) and isinstance(next(iter(value[first])), str):
            return value[first], value[others].to_numpy()
        return getattr(value, "index", range(len(value))), value.to_numpy()
    if hasattr(keyed := getattr(value, "wv", value), "index_to_key"):  # gensim's model, or its KeyedVectors
        return keyed.index_to_key, keyed.vectors
    if isinstance(value, Mapping) and value:
        return value.keys(), list(value.values())
    if isinstance(value, tuple) and len(value) == 2:
        return value
    raise InputError(
        "Vectors are given as a file, lexanchor.Vectors, gensim's KeyedVectors, a DataFrame indexed by word, a dict "
        f"of word to vector, or a tuple (words, matrix); not as {type(value).__name__}."
    )


def holds_pairs(value: Any) -> bool:
    """Say whether a dictionary argument is meant as pairs in memory, rather than as files or `Dictionary` objects."""
    if isinstance(value, list | tuple | set):
        return any(isinstance(part, list | tuple) for part in value)
    return is_frame(value) or isinstance(value, Mapping | np.ndarray)


def dictionary_from(value: Any) -> Dictionary:
    """Return pairs from a list or array of them, a DataFrame of two columns, or a dict of word to translations."""
    if is_frame(value):
        names = [str(name).lower() for name in value.columns]
        if len(names) != 2:
            raise InputError(
                f"A DataFrame of pairs has two columns, and this has {len(names)}. Choose the source's and the "
                "target's. Give a reviewed lexicon as its file, so that its marks count."
            )
        value = value.to_numpy()[:, :: -1 if names == ["target", "source"] else 1]
    elif isinstance(value, Mapping):
        value = [(word, other) for word, others in value.items() for other in checked_words(others, "Translations")]
    return Dictionary(list(dict.fromkeys(map(_pair, value))))


def _pair(row: Any) -> Pair:
    words = checked_words(row, "The words of a pair")
    if len(words) != 2:
        raise InputError(f"A pair is a word and its translation, not {words!r:.80}.")
    return unicodedata.normalize("NFC", words[0]), unicodedata.normalize("NFC", words[1])
