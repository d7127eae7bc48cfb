"""The files of a corpus: finding them, and checking them by their openings."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from typing import TypeAlias

import regex

from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import STORED_TABLE, TextSettings
from lexanchor.core.types import PathLike
from lexanchor.formats.archives import is_hidden
from lexanchor.formats.corpora.files import Document, read_documents, texts_among
from lexanchor.formats.corpora.plain import as_shown
from lexanchor.formats.corpora.reading import Piece
from lexanchor.formats.corpora.table import pieces_of
from lexanchor.text.blocks import BLOCK_CHARACTERS
from lexanchor.text.lemma_tables import corpus_lemmas, spelled_table
from lexanchor.text.segmenters import segmenter
from lexanchor.text.spacing import ENOUGH_CHARACTERS, SpacingCheck, with_segmenter

Paths: TypeAlias = PathLike | Iterable[PathLike]

_CHECKED_FILES = 16
_SAMPLED_FILES = 4
# Enough to tell the rate of compression by, although a decompressor reads ahead.
_SAMPLED_CHARACTERS = 1 << 22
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
                raise InputError(
                    f"{path} is a folder with no files in it that hold text. Give a text file, or a folder of them."
                )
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


def settled_text(paths: Paths, encoding: str, text: TextSettings) -> TextSettings:
    """Return the settings with what the files decide: whether they need a segmenter, and their own lemmas."""
    text = with_segmenter(text, lambda: "\n".join(_openings(corpus_files(paths), encoding, text.language).values()))
    if text.lemmatizer == "default" and (table := corpus_lemmas(corpus_files(paths), encoding)):
        return replace(text, lemmatizer=STORED_TABLE, lemma_table=spelled_table(table, text))
    return text


def check_corpus(paths: Paths, encoding: str = "utf-8", text: TextSettings | None = None) -> None:
    """Refuse, in a moment, a corpus that is missing or empty, or whose first text cannot be read.

    Given its `text` settings, also refuse one that they would leave unsegmented.
    """
    paths = as_paths(paths)
    files, name, language = corpus_files(paths), corpus_name(paths), text.language if text else None
    openings = _openings(files, encoding, language)
    if not any(openings.values()) and not any(_opening(file, encoding, language, 1)[0] for file in files):
        raise no_words(name)
    if text is not None:
        text = with_segmenter(text, lambda: "\n".join(openings.values()))
        segmenter(text)  # names a missing extra
        spacing = SpacingCheck(text, name)
        for file, opening in openings.items():
            spacing.add(opening, file.stat().st_size)
        spacing.judge()


def no_words(name: str) -> InputError:
    """Return the error for a corpus with nothing in it."""
    return InputError(f"{name} is empty: it holds no words. Give a file of running text.")


def estimate_tokens(paths: Paths, encoding: str = "utf-8", language: str | None = None) -> int:
    """Guess the number of tokens from the files' sizes and the opening of a few of them."""
    sizes = {file: file.stat().st_size for file in corpus_files(paths)}
    tokens, read = 0.0, 0
    for file in sorted(sizes, key=sizes.__getitem__)[-_SAMPLED_FILES:]:
        opening, position = _opening(file, encoding, language, _SAMPLED_CHARACTERS)
        counted = opening[:BLOCK_CHARACTERS]
        tokens += len(_ROUGH_TOKEN.findall(as_shown(counted))) * len(opening) / max(len(counted), 1)
        read += position
    return round(sum(sizes.values()) * tokens / max(read, 1))


def _openings(files: list[Path], encoding: str, language: str | None) -> dict[Path, str]:
    spread = files[:: 1 + len(files) // _CHECKED_FILES]
    return {file: _opening(file, encoding, language, ENOUGH_CHARACTERS // len(spread))[0] for file in spread}


def _opening(file: Path, encoding: str, language: str | None, characters: int) -> tuple[str, int]:
    """Return at least so much of the file's text, or all of it, and the bytes that were read for it."""

    def take(document: Document) -> Iterator[tuple[Piece, Document]]:
        return zip(pieces_of(document.format, document.reading), repeat(document))

    parts, size = [], 0
    with closing(read_documents(file, take, encoding, language)) as pieces:
        for piece, document in pieces:
            parts.append(piece if isinstance(piece, str) else piece())
            if (size := size + len(parts[-1].strip())) >= characters:
                return "".join(parts), document.position()
    return "".join(parts) if size else "", file.stat().st_size


def _visible_files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:  # A link back up the tree.
        return
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}. Check its permissions.") from error
    texts = texts_among([entry.name for entry in entries])
    for entry in entries:
        if is_hidden(entry.name) or (entry.name not in texts and not entry.is_dir()):
            continue
        if entry.is_dir():
            yield from _visible_files(entry, above | {folder.resolve()})
        else:
            yield entry
