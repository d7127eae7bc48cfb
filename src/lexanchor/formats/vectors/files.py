"""Reading and writing word2vec text and binary, fastText .vec and GloVe files."""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TypeAlias, get_args

import numpy as np
import orjson
import psutil
from xopen import xopen

from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import Floats, PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.outputs import new_file
from lexanchor.formats.streams import as_text, codec_name, open_bytes
from lexanchor.formats.vectors.rows import (
    MAX_WORD_LENGTH,
    Layout,
    VectorRow,
    binary_rows,
    count_values,
    long_word_error,
    parse_header,
    text_rows,
)

VectorFormat: TypeAlias = Literal["text", "binary"]

MAX_WORDS = 100_000_000
_HEAD_BYTES = 1 << 20
_BLOCK_VALUES = 1 << 18
_OVERRIDE = "If only the header is wrong, give --ignore-header-count."
_OTHER_FILES = {
    b"\xba\x16\x4f\x2f": "is a fastText model, not word2vec binary. Use the .vec file that is published with it",
    b"PK\x03\x04": "is a zip archive. Unpack it, and give the vector file inside",
    b"\x93NUMPY": "is a NumPy array, which has no words. In Python, use lexanchor.Vectors(words, matrix)",
    **dict.fromkeys(
        (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
        "is a pickle, such as a gensim model. Write it with gensim's save_word2vec_format",
    ),
}


def read_vectors(
    path: PathLike, *, encoding: str = "utf-8", max_vocab: int | None = None, ignore_header_count: bool = False
) -> Vectors:
    """Read word2vec text or binary, fastText .vec or GloVe, compressed or not, or a vectors folder.

    The format is told from the content. Words keep their case and are read as NFC.

    Args:
        path: The file or folder.
        encoding: Of the words.
        max_vocab: Stop after this many words.
        ignore_header_count: Read the rows that are there, whatever the header's word count.

    Raises:
        InputError: The file is damaged, ambiguous, past a limit, or not a vector file.
    """
    check_integer("max_vocab", max_vocab, 1)
    if Path(path).is_dir():
        from lexanchor.formats.folders.models import load_vectors

        return load_vectors(path).head(max_vocab)
    codec = codec_name(encoding)
    with open_bytes(path) as opened:
        stream = io.BufferedReader(opened, _HEAD_BYTES)  # type: ignore[type-var]
        if _is_binary(stream.peek(_HEAD_BYTES), path):
            return _collect(*binary_rows(stream, path, codec), path, max_vocab, ignore_header_count)
        with as_text(stream, path, encoding) as text:
            return _collect(*text_rows(text, path), path, max_vocab, ignore_header_count)


def write_vectors(vectors: Vectors, path: PathLike, *, format: VectorFormat = "text", overwrite: bool = False) -> None:
    """Write word2vec text or binary, compressed if the name ends in .gz, .bz2, .xz or .zst.

    Values read back exactly. Spaces inside words become underscores, with a warning, since gensim cannot read them.
    """
    check_choice("format", format, get_args(VectorFormat))
    with new_file(path, overwrite) as draft:
        dump_vectors(vectors, draft, format)


def dump_vectors(vectors: Vectors, draft: Path, format: VectorFormat) -> None:
    """Write straight to `draft`, for callers that move several files into place together."""
    words = _writable_words(vectors.words)
    if (row := _first_not_finite(vectors.matrix)) is not None:
        raise InputError(f"The vector of {words[row]!r} is not finite, so nothing was written. Train it again.")
    with xopen(draft, "wb", threads=0) as file:
        file.write(f"{len(words)} {vectors.dim}\n".encode())
        for word, vector in zip(words, vectors.matrix, strict=True):
            if format == "binary":
                values = vector.astype("<f4", copy=False).tobytes()
            else:
                # orjson writes the fewest digits that give the same float32.
                values = orjson.dumps(np.ascontiguousarray(vector), option=orjson.OPT_SERIALIZE_NUMPY)
                values = values[1:-1].replace(b",", b" ")
            file.write(b"%b %b\n" % (word.encode(), values))


def _is_binary(head: bytes, path: PathLike) -> bool:
    for magic, verdict in _OTHER_FILES.items():
        if head.startswith(magic):
            raise InputError(f"{path} {verdict}.")
    first, _, rest = head.partition(b"\n")
    header = parse_header(first.decode("ascii", "replace"))
    if header is None:
        return False
    row = rest.lstrip(b"\r\n").partition(b"\n")[0].rstrip(b"\r").decode("latin-1")
    if count_values(row) >= header[1]:
        return False
    # Otherwise this is binary, or text whose first row is faulty and deserves a text file's message.
    values = row.partition(" ")[2]
    has_raw_bytes = not values.isascii() or re.search(rb"[\x00-\x08\x0e-\x1f]", rest[:4096]) is not None
    return (has_raw_bytes or ".bin" in Path(path).suffixes) and count_values(row) < 2


def _collect(
    layout: Layout, rows: Iterator[VectorRow], path: PathLike, max_vocab: int | None, ignore_header_count: bool
) -> Vectors:
    promised = None if ignore_header_count else layout.promised
    if promised is not None:
        _check_size(promised, layout.dim, max_vocab, path)
    # Growing a bytearray remaps its pages without copying them, so nothing is allocated by a header that may be wrong.
    values = bytearray()
    places: dict[str, int] = {}
    repeated, nameless = [], []
    for place, word, packed in rows:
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
    found = len(places) + len(repeated) + len(nameless)
    if promised is not None and (found > promised or (found < promised and len(places) != max_vocab)):
        raise InputError(
            f"{path}: the header promises {promised} words, but {found} were found. "
            f"If the file was cut short, download it again. {_OVERRIDE}"
        )
    if not places:
        raise InputError(f"{path} holds no vectors. Download or write it again.")
    words = list(places)
    matrix = np.frombuffer(values, "<f4" if layout.unit == "entry" else np.float32).reshape(len(words), layout.dim)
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
