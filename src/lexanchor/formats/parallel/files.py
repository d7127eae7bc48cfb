"""The formats of parallel text, and reading whichever a file has."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.parallel import columns, elan, flex, gettext, tmx, usfm
from lexanchor.formats.parallel.lines import pair_lines
from lexanchor.formats.parallel.pairs import Languages, Pair, Reading
from lexanchor.formats.streams import open_bytes, open_text, peek, plain_name

FilePair = tuple[PathLike, PathLike]


class ParallelFormat(NamedTuple):
    """A format that holds both languages.

    Attributes:
        name: What messages call it.
        opening: A pattern that is found near the start of such a file, once its zero bytes are dropped.
        suffixes: A file with one of them is read this way if no earlier format claims its content.
        read: Yields the pairs. None for a format that is known only to be refused.
    """

    name: str
    opening: bytes
    suffixes: tuple[str, ...] = ()
    read: Callable[[BinaryIO, Reading], Iterator[Pair]] | None = None


# The first that fits is taken.
FORMATS = [
    ParallelFormat("a zip archive or an office document", rb"\APK\x03\x04"),
    ParallelFormat("TMX", tmx.OPENING, (".tmx",), tmx.read),
    ParallelFormat("ELAN", elan.OPENING, (".eaf",), elan.read),
    ParallelFormat("FLEx text", flex.OPENING, (".flextext",), flex.read),
    ParallelFormat("gettext", gettext.OPENING, (".po", ".mo"), gettext.read),
    ParallelFormat("XML or HTML of another kind", rb"\A\W*<(\?xml|(?i:!doctype|html|xliff))"),
    ParallelFormat("TSV, CSV or |||", b"", (), columns.read),
]
FORMAT_NAMES = ", ".join(each.name for each in FORMATS if each.read)


def parallel_sources(
    files: Sequence[PathLike], file_pairs: Sequence[FilePair], languages: Languages, encoding: str
) -> Iterator[tuple[str, Iterator[Pair]]]:
    """Yield the name and the sentence pairs of each file or pair of files. Pairs with an empty side are left out."""
    sources = chain(
        ((str(path), _read_file(Reading(path, encoding, languages))) for path in files),
        ((f"{source} and {target}", _read_file_pair((source, target), encoding)) for source, target in file_pairs),
    )
    return ((name, _translated(pairs, name)) for name, pairs in sources)


def check_parallel_files(
    files: Sequence[PathLike], file_pairs: Sequence[FilePair], languages: Languages, encoding: str
) -> None:
    """Refuse files that cannot be read as pairs, without tokenising them. A pipe is left for its one reading."""
    files = [path for path in files if not _is_pipe(path)]
    file_pairs = [paths for paths in file_pairs if not any(map(_is_pipe, paths))]
    for _, pairs in parallel_sources(files, file_pairs, languages, encoding):
        for _ in pairs:
            pass


def parallel_paths(files: Sequence[PathLike], file_pairs: Sequence[FilePair]) -> list[Path]:
    """Return every file that would be read, in order, with a folder's books in its place."""
    return [*map(Path, files), *(book for paths in file_pairs for path in paths for book in _books(path))]


def _is_pipe(path: PathLike) -> bool:
    return Path(path).is_fifo() or Path(path).is_char_device()


def _format(head: bytes, path: PathLike) -> ParallelFormat:
    head, name = head.replace(b"\0", b""), plain_name(path)
    return next(each for each in FORMATS if re.search(each.opening, head) or name.endswith(each.suffixes))


def _translated(pairs: Iterator[Pair], name: str) -> Iterator[Pair]:
    found = False
    for pair in pairs:
        if pair.source.strip() and pair.target.strip():
            found = True
            yield pair
    if not found:
        raise InputError(f"{name}: no sentence with a translation was found. Check that it is the right file.")


def _read_file(reading: Reading) -> Iterator[Pair]:
    with open_bytes(reading.path) as stream:
        found = _format(peek(stream, 4096), reading.path)
        if found.read is None:
            raise InputError(f"{reading.path} is {found.name}. Give parallel text as {FORMAT_NAMES}.")
        yield from found.read(stream, reading)


def _read_file_pair(paths: FilePair, encoding: str) -> Iterator[Pair]:
    (source_is_usfm, source), (target_is_usfm, target) = (_open_side(path, encoding) for path in paths)
    if source_is_usfm != target_is_usfm:
        raise InputError(f"Only one of {paths[0]} and {paths[1]} is USFM. Give both as USFM, or both line by line.")
    if not source_is_usfm:
        yield from pair_lines(source, target, paths)
        return
    scriptures = (
        usfm.read_books(
            [(book, "".join(_lines(book, encoding))) for book in _books(path)]
            if Path(path).is_dir()
            else [(path, "".join(lines))]
        )
        for path, lines in zip(paths, (source, target), strict=True)
    )
    yield from usfm.pair_verses(next(scriptures), next(scriptures), paths)


def _open_side(path: PathLike, encoding: str) -> tuple[bool, Iterator[str]]:
    """Say whether one language's text is USFM, and return its lines unless it is a folder."""
    if Path(path).is_dir():
        return True, iter(())
    lines = _lines(path, encoding)
    head = list(islice(lines, 20))
    opening = "".join(head)[:4096]
    found = _format(opening.encode(errors="replace"), path)
    if found is not FORMATS[-1]:
        remedy = "Give it alone, with --parallel" if found.read else "Give plain text or USFM"
        raise InputError(f"{path} is {found.name}. {remedy}.")
    if "\0" in opening:
        raise InputError(f"{path} is not {encoding} text. Unpack it, or name its --encoding.")
    return bool(usfm.OPENING.match(opening)), chain(head, lines)


def _lines(path: PathLike, encoding: str) -> Iterator[str]:
    # A generator for each file, so that a decoding error passes through the `open_text` of its own file only.
    with open_text(path, encoding) as lines:
        yield from lines


def _books(path: PathLike) -> list[Path]:
    if not Path(path).is_dir():
        return [Path(path)]
    books = sorted(
        file for file in Path(path).iterdir() if plain_name(file).endswith(usfm.SUFFIXES) and file.name[0] != "."
    )
    if not books:
        raise InputError(f"{path} is a folder with no USFM books ({', '.join(usfm.SUFFIXES)}). Give a file instead.")
    return books
