"""The formats of vector files, and which one a file has or its name promises."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.vectors.binary import BINARY
from lexanchor.formats.vectors.rows import VectorFormat
from lexanchor.formats.vectors.text import TEXT

# A file's content is tested from the last to the first.
FORMATS = {
    "text": TEXT,
    "binary": BINARY,
}

if TYPE_CHECKING:
    FormatName = str
    FormatOrFolder = str
else:
    FormatName = Literal[*FORMATS]
    FormatOrFolder = Literal["folder", *FORMATS]

_OTHER_FILES = {
    b"\xba\x16\x4f\x2f": "is a fastText model, not word2vec binary. Use the .vec file that is published with it",
    b"PK\x03\x04": "is a zip archive. Unpack it, and give the vector file inside",
    b"\x93NUMPY": "is a NumPy array, which has no words. In Python, use lexanchor.Vectors(words, matrix)",
    **dict.fromkeys(
        (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
        "is a pickle, such as a gensim model. Write it with gensim's save_word2vec_format",
    ),
}
# Names of other programs' formats. Any further suffix, as in wiki.es or es.300d, promises nothing.
_OTHER_SUFFIXES = re.compile(
    r"\.(np[yz]|pth?|safetensors|kv|model|pkl|pickle|joblib|h5|hdf5|mat|ftz|magnitude|parquet|arrow"
    r"|[ct]sv|xlsx?|ods|jsonl?|xml|html?|zip|tar|tgz|7z|rar|lz4|lzma|zstd)"
)
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")


def format_of(head: bytes, path: PathLike) -> VectorFormat:
    """Return the format of a file that starts with `head`."""
    for magic, verdict in _OTHER_FILES.items():
        if head.startswith(magic):
            raise InputError(f"{path} {verdict}.")
    return next(format for format in reversed(FORMATS.values()) if format.matches(head, path))


def output_format(path: PathLike, format: str | None = None, default: str = "text") -> str:
    """Return `format`, or for None the one that the name promises, or else `default`. Call it before long work.

    Raises:
        InputError: The name promises something else than would be written.
    """
    suffix = Path(_COMPRESSED.sub("", Path(path).name.lower())).suffix
    promised = next((name for name, each in FORMATS.items() if suffix in each.suffixes), None)
    format = format or promised or default
    if promised not in (None, format):
        raise InputError(f"{path} is named as a {promised} file. Give --format {promised}, or choose another name.")
    if not promised and format != "folder" and _OTHER_SUFFIXES.fullmatch(suffix):
        raise InputError(f"Cannot write vectors as {suffix}. Name {path} for one of these formats: {format_list()}.")
    if format == "folder" and compression(path):
        raise InputError(f"{path} is named as a compressed file, and a folder is not one. Choose another --format.")
    check_choice("format", format, dict.fromkeys((*FORMATS, "folder")))
    return format


def exported_files(folder: PathLike, format: str) -> tuple[Path, Path]:
    """Return the source's and the target's file in a folder that `export` writes."""
    suffix = FORMATS[format].suffixes[0]
    return Path(folder) / f"source{suffix}", Path(folder) / f"target{suffix}"


def compression(path: PathLike) -> str | None:
    """Return the compression that a name promises, as xopen calls it."""
    match = _COMPRESSED.search(Path(path).name.lower())
    return match[1] if match else None


def format_list() -> str:
    """Return the formats and their usual suffixes, for help and errors."""
    return ", ".join(f"{name} ({each.suffixes[0]})" for name, each in FORMATS.items())
