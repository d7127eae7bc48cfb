"""The files of a corpus: finding them, checking them and streaming their text."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from operator import length_hint
from pathlib import Path
from typing import IO, TypeAlias

import regex

from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.formats.corpora.table import running_text
from lexanchor.formats.streams import open_text
from lexanchor.text.blocks import BLOCK_CHARACTERS, blocks_of
from lexanchor.text.spacing import ENOUGH_CHARACTERS, SpacingCheck

Paths: TypeAlias = PathLike | Iterable[PathLike]

_PARTS_AHEAD = 4
_CHECKED_FILES = 16
_SAMPLED_FILES = 4
_SMALL_PART = 1 << 14
# Parts to read for the rate of compression, and how many of them to parse, which is slow for a dump.
_PARTS_READ, _PARTS_PARSED = 256, 16
# A Chinese word is about two characters long.
_ROUGH_TOKEN = regex.compile(r"\p{Han}{1,2}|\w+|\S")


def as_paths(paths: Paths) -> list[Path]:
    """Return one path or several as a list."""
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def corpus_name(paths: Paths) -> str:
    """Return what messages call the corpus."""
    names = [str(path) for path in as_paths(paths)]
    return ", ".join(names if len(names) <= 3 else [*names[:2], f"and {len(names) - 2} more"])


def corpus_files(paths: Paths) -> list[Path]:
    """Return the files in reading order: as given, with folders sorted and searched to any depth."""
    files = []
    for path in as_paths(paths):
        if path.is_dir():
            found = list(_visible_files(path, frozenset()))
            if not found:
                raise InputError(f"{path} is a folder with no files in it. Give a text file, or a folder of them.")
            files += found
        else:
            files.append(path)
    if not files:
        raise InputError("No corpus was given. Name a text file, or a folder of them.")
    for file in files:
        if not file.exists():
            raise InputError(f"{file} does not exist. Check the path.")
        if not file.is_file():
            raise InputError(f"{file} is not a regular file. Save the text to a file, which may be compressed.")
    return files


def check_corpus(paths: Paths, encoding: str = "utf-8", text: TextSettings | None = None) -> None:
    """Refuse, in a moment, a corpus that is missing or empty, or whose first text cannot be read.

    Given its `text` settings, also refuse one that they would leave unsegmented.
    """
    paths = as_paths(paths)
    files, name = corpus_files(paths), corpus_name(paths)
    spread = files[:: 1 + len(files) // _CHECKED_FILES]
    openings = [_opening(file, encoding, ENOUGH_CHARACTERS // len(spread)) for file in spread]
    if not any(openings) and not any(_opening(file, encoding, 1) for file in files):
        raise no_words(name)
    if text is not None:
        spacing = SpacingCheck(text, name)
        for file, opening in zip(spread, openings, strict=True):
            spacing.add(opening, file.stat().st_size)
        spacing.judge()


def _opening(file: Path, encoding: str, characters: int) -> str:
    """Return at least so much of the file's text, or all of it. Blank parts are left out."""
    opening = ""
    with open_text(file, encoding) as stream:
        for part in filter(str.strip, running_text(_parts(stream), file)):
            opening += part
            if len(opening) >= characters:
                break
    return opening


def no_words(name: str) -> InputError:
    """Return the error for a corpus with nothing in it."""
    return InputError(f"{name} is empty: it holds no words. Give a file of running text.")


def estimate_tokens(paths: Paths, encoding: str = "utf-8") -> int:
    """Guess the number of tokens from the files' sizes and the opening of a few of them."""
    sizes = {file: file.stat().st_size for file in corpus_files(paths)}
    sampled = sorted(sizes, key=sizes.__getitem__)[-_SAMPLED_FILES:]
    tokens, read = map(sum, zip(*(_sample(file, encoding) for file in sampled), strict=True))
    return round(sum(sizes.values()) * tokens / max(read, 1))


def _sample(file: Path, encoding: str) -> tuple[float, int]:
    """Return about how many tokens an opening stretch of the file holds, and its size in bytes."""
    with open_text(file, encoding) as stream:
        opening = list(islice(_parts(stream), _PARTS_READ))
        read = _bytes_read(stream)
        unparsed = iter(opening)
        tokens = parsed = 0
        for text in running_text(chain(unparsed, _parts(stream)), file):
            tokens += len(_ROUGH_TOKEN.findall(text))
            parsed = len(opening) - length_hint(unparsed)
            if parsed >= _PARTS_PARSED and tokens:
                break
    return tokens * sum(map(len, opening)) / max(sum(map(len, opening[:parsed])), 1), read


def read_blocks(paths: Paths, encoding: str, callback: Callback = ignore) -> Generator[str, None, None]:
    """Yield the corpus as blocks of plain text, reporting progress in bytes of its files."""
    paths = as_paths(paths)
    files = corpus_files(paths)
    sizes = [file.stat().st_size for file in files]
    stage, done, total = f"Reading {corpus_name(path.name or path for path in paths)}", 0, sum(sizes)
    callback(Progress(stage, 0, total))
    for file, size in zip(files, sizes, strict=True):
        with open_text(file, encoding) as stream, ThreadPoolExecutor(1) as reader:
            for block in blocks_of(running_text(_parts_read_ahead(stream, reader), file), str(file)):
                yield block
                callback(Progress(stage, done + min(_bytes_read(stream), size), total))
        done += size
    callback(Progress(stage, total, total))


def _parts(stream: IO[str]) -> Iterator[str]:
    return iter(partial(stream.read, _SMALL_PART), "")


def _parts_read_ahead(stream: IO[str], reader: ThreadPoolExecutor) -> Iterator[str]:
    """Decompress the next parts while the caller works on this one: for xz, that is half of all the work."""
    coming = deque(reader.submit(stream.read, BLOCK_CHARACTERS) for _ in range(_PARTS_AHEAD))
    while part := coming.popleft().result():
        coming.append(reader.submit(stream.read, BLOCK_CHARACTERS))
        yield part


def _bytes_read(stream: IO[str]) -> int:
    """Return the position in the file itself, beneath any decompression."""
    return os.lseek(stream.fileno(), 0, os.SEEK_CUR)


def _visible_files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:  # A link back up the tree.
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}. Check its permissions.") from error
    for entry in entries:
        if entry.name.startswith(".") or entry.name.lower() in ("__macosx", "thumbs.db", "desktop.ini"):
            continue
        if entry.is_dir():
            yield from _visible_files(entry, above | {folder.resolve()})
        else:
            yield entry
