"""The files of a corpus: finding them, checking them and streaming their text."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TypeAlias

import regex

from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.types import PathLike
from lexanchor.formats.streams import open_text
from lexanchor.text.blocks import blocks_of
from lexanchor.text.documents import running_text

Paths: TypeAlias = PathLike | Iterable[PathLike]

_SAMPLED_FILES = 4
_SAMPLE_CHARACTERS = 1 << 20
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


def check_corpus(paths: Paths, encoding: str = "utf-8") -> None:
    """Refuse, in a moment, a corpus that is missing or empty, or whose first text cannot be read."""
    paths = as_paths(paths)
    for file in corpus_files(paths):
        with open_text(file, encoding) as stream:
            if any(part.strip() for part in running_text(stream, file)):
                return
    raise no_words(corpus_name(paths))


def no_words(name: str) -> InputError:
    """Return the error for a corpus with nothing in it."""
    return InputError(f"{name} is empty: it holds no words. Give a file of running text.")


def estimate_tokens(paths: Paths, encoding: str = "utf-8") -> int:
    """Guess the number of tokens from the files' sizes and the opening of a few of them."""
    sizes = {file: file.stat().st_size for file in corpus_files(paths)}
    sampled = sorted(sizes, key=sizes.__getitem__)[-_SAMPLED_FILES:]
    tokens = read = 0
    for file in sampled:
        with open_text(file, encoding) as stream:
            sample = ""
            for part in running_text(stream, file):
                sample += part
                if len(sample) >= _SAMPLE_CHARACTERS / len(sampled):
                    break
            tokens += len(_ROUGH_TOKEN.findall(sample))
            read += _bytes_read(stream)
    return round(sum(sizes.values()) * tokens / max(read, 1))


def read_blocks(paths: Paths, encoding: str, callback: Callback = ignore) -> Iterator[str]:
    """Yield the corpus as blocks of plain text, reporting progress in bytes of its files."""
    paths = as_paths(paths)
    files = corpus_files(paths)
    sizes = [file.stat().st_size for file in files]
    stage, done, total = f"Reading {corpus_name(path.name or path for path in paths)}", 0, sum(sizes)
    callback(Progress(stage, 0, total))
    for file, size in zip(files, sizes, strict=True):
        with open_text(file, encoding) as stream:
            for block in blocks_of(running_text(stream, file), str(file)):
                yield block
                callback(Progress(stage, done + min(_bytes_read(stream), size), total))
        done += size
    callback(Progress(stage, total, total))


def _bytes_read(stream: IO[str]) -> int:
    """Return the position in the file itself, beneath any decompression."""
    return os.lseek(stream.fileno(), 0, os.SEEK_CUR)


def _visible_files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:  # A link back up the tree.
        return
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or entry.name.lower() in ("__macosx", "thumbs.db", "desktop.ini"):
            continue
        if entry.is_dir():
            yield from _visible_files(entry, above | {folder.resolve()})
        else:
            yield entry
