"""Reading and writing vector files, with the checks that all formats share."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import psutil
from xopen import xopen

from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.conversions import vectors_from
from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import Floats, PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.outputs import new_file
from lexanchor.formats.streams import codec_name, encoding_error, marked_encoding, open_bytes
from lexanchor.formats.vectors.rows import MAX_WORD_LENGTH, Layout, VectorRow, long_word_error
from lexanchor.formats.vectors.table import FORMATS, FormatName, compression, format_of, output_format
from lexanchor.formats.vectors.undecodable import Undecodable

# Whatever `as_vectors` takes. Other libraries' classes cannot be named without importing them.
VectorsLike: TypeAlias = Vectors | PathLike | Any

MAX_WORDS = 100_000_000
_HEAD_BYTES = 1 << 20
_BLOCK_VALUES = 1 << 18
_OVERRIDE = "If only the header is wrong, give --ignore-header-count."


def read_vectors(
    path: PathLike,
    *,
    encoding: str = "utf-8",
    max_vocab: int | None = None,
    ignore_header_count: bool = False,
    skip_undecodable: bool = False,
) -> Vectors:
    """Read word2vec text or binary, fastText .vec or GloVe, compressed or not, or a vectors folder.

    The format is told from the content. Words keep their case and are read as NFC.

    Args:
        path: The file or folder.
        encoding: Of the words.
        max_vocab: Stop after this many words.
        ignore_header_count: Read the rows that are there, whatever the header's word count.
        skip_undecodable: Leave out, with a warning, rows whose word is cut in mid-letter or otherwise damaged.
            A file in another encoding is still refused.

    Raises:
        InputError: The file is damaged, ambiguous, past a limit, or not a vector file.
    """
    check_integer("max_vocab", max_vocab, 1)
    if Path(path).is_dir():
        from lexanchor.formats.folders.models import load_vectors

        return load_vectors(path).head(max_vocab)
    with open_bytes(path) as opened:
        encoding = marked_encoding(opened, encoding)
        codec = codec_name(encoding)
        stream = io.BufferedReader(opened, _HEAD_BYTES)  # type: ignore[type-var]
        try:
            layout, rows = format_of(stream.peek(_HEAD_BYTES), path).read(stream, path, codec)
            undecodable = Undecodable(f"{path}, {layout.unit}", codec, skip_undecodable)
            return _collect(layout, rows, undecodable, path, max_vocab, ignore_header_count)
        except UnicodeError as error:  # from codecs such as UTF-16, whose faults cannot be escaped
            raise encoding_error(str(path), encoding) from error


def as_vectors(value: VectorsLike, *, max_vocab: int | None = None, **reading: Any) -> Vectors:
    """Return one language's vectors as `Vectors`. Every function that maps or writes vectors takes the same.

    Args:
        value: A file or folder; gensim's `KeyedVectors` or a model that has them; a DataFrame with the words as its
            index or first column; a dict of word to vector; or a tuple `(words, matrix)`. Frequent words come first.
        max_vocab: Keep only this many words.
        **reading: The options of `read_vectors`, for a file.

    Raises:
        InputError: The value is of another type, or a vector is not finite.
    """
    check_integer("max_vocab", max_vocab, 1)
    if isinstance(value, str | os.PathLike):
        return read_vectors(value, max_vocab=max_vocab, **reading)
    return (value if isinstance(value, Vectors) else vectors_from(value)).head(max_vocab)


def write_vectors(
    vectors: VectorsLike, path: PathLike, *, format: FormatName | None = None, overwrite: bool = False
) -> None:
    """Write word2vec text or binary, compressed if the name ends in .gz, .bz2, .xz or .zst.

    By default the format is the one that the name promises, or else text. A name that promises another is refused.
    Values read back exactly. Spaces inside words become underscores, with a warning, since gensim cannot read them.
    """
    format = output_format(path, format)
    check_choice("format", format, FORMATS)
    with new_file(path, overwrite) as draft:
        dump_vectors(as_vectors(vectors), draft, format)


def dump_vectors(vectors: Vectors, draft: Path, format: FormatName) -> None:
    """Write straight to `draft`, for callers that move several files into place together."""
    words = _writable_words(vectors.words)
    if (row := _first_not_finite(vectors.matrix)) is not None:
        raise InputError(f"The vector of {words[row]!r} is not finite, so nothing was written. Train it again.")
    with xopen(draft, "wb", threads=0, format=compression(draft)) as file:
        FORMATS[format].write(file, words, vectors.matrix)


def _collect(
    layout: Layout,
    rows: Iterator[VectorRow],
    undecodable: Undecodable,
    path: PathLike,
    max_vocab: int | None,
    ignore_header_count: bool,
) -> Vectors:
    promised = None if ignore_header_count else layout.promised
    if promised is not None:
        _check_size(promised, layout.dim, max_vocab, path)
    # Growing a bytearray remaps its pages without copying them, so nothing is allocated by a header that may be wrong.
    values = bytearray()
    places: dict[str, int] = {}
    repeated, nameless = [], []
    for place, word, packed in undecodable.without(rows):
        if len(word) > MAX_WORD_LENGTH:
            raise long_word_error(f"{path}, {layout.unit} {place}")
        word = unicodedata.normalize("NFC", word)
        if not word:
            nameless.append(place)
        elif word in places:
            repeated.append(word)
        else:
            places[word] = place
            values += packed
            if len(places) == max_vocab:
                break
    undecodable.settle()
    found = len(places) + len(repeated) + len(nameless) + len(undecodable.faults)
    if promised is not None and (found > promised or (found < promised and len(places) != max_vocab)):
        raise InputError(
            f"{path}: the header promises {promised} words, but {found} were found. "
            f"If the file was cut short, download it again. {_OVERRIDE}"
        )
    if not places:
        raise InputError(f"{path} holds no vectors. Download or write it again.")
    words = list(places)
    matrix = np.frombuffer(values, layout.dtype).reshape(len(words), layout.dim)
    if (row := _first_not_finite(matrix)) is not None:
        raise InputError(
            f"{path}, {layout.unit} {places[words[row]]}: a value of {words[row][:80]!r} is not finite, "
            "as when training diverges. Remove the row, or train the vectors again."
        )
    _warn_of_rows(path, layout, nameless, repeated, [words[row] for row in np.flatnonzero(~matrix.any(axis=1))])
    return Vectors(words, matrix)


def _warn_of_rows(path: PathLike, layout: Layout, nameless: list[int], repeated: list[str], zeros: list[str]) -> None:
    if nameless:
        warn(f"{path}: {len(nameless)} row(s) without a word are skipped, first {layout.unit} {nameless[0]}.")
    if repeated:
        warn(f"{path}: {len(repeated)} repeated word(s) keep their first vector: {_some(repeated)}.")
    if zeros:
        warn(f"{path}: {len(zeros)} word(s) have a zero vector, which is near to nothing: {_some(zeros)}.")


def _check_size(promised: int, dim: int, max_vocab: int | None, path: PathLike) -> None:
    if promised > MAX_WORDS:
        raise InputError(f"{path}: the header promises {promised} words, past the limit of {MAX_WORDS:,}. {_OVERRIDE}")
    needed, memory = 4 * dim * min(promised, max_vocab or promised), psutil.virtual_memory().total
    if needed > memory:
        raise InputError(
            f"{path}: the header promises {promised} words, which need {needed / 1e9:.1f} GB of this machine's "
            f"{memory / 1e9:.1f} GB of memory. Read fewer with --max-vocab. {_OVERRIDE}"
        )


def _first_not_finite(matrix: Floats) -> int | None:
    block = max(1, _BLOCK_VALUES // max(1, matrix.shape[1]))
    for start in range(0, len(matrix), block):
        finite = np.isfinite(matrix[start : start + block]).all(axis=1)
        if not finite.all():
            return start + int(finite.argmin())
    return None


def _writable_words(words: Sequence[str]) -> list[str]:
    written, taken, changed = [], set(words), []
    for word in words:
        name = re.sub(r"[ \t\r\n]", "_", word) or "_"
        if name != word:
            while name in taken:
                name += "_"
            taken.add(name)
            changed.append(name)
        if len(name) > MAX_WORD_LENGTH:
            raise long_word_error(f"{name[:40]!r}...")
        written.append(name)
    if changed:
        warn(f"{len(changed)} word(s) hold spaces, which are written as underscores: {_some(changed)}.")
    return written


def _some(words: Sequence[str]) -> str:
    return ", ".join(repr(word[:80]) for word in words[:5]) + (", ..." if len(words) > 5 else "")
