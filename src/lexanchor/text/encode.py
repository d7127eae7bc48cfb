"""Streaming a corpus once into token ids on disk."""

import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import IO

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.checks import check_integer, thread_count
from lexanchor.core.corpus import MAX_PIECE_TOKENS, Corpus
from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, ignore
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Ints, PathLike
from lexanchor.kernels.encoding import DROPPED, LINE_END, pack_pieces
from lexanchor.text.examples import Examples
from lexanchor.text.forms import with_room
from lexanchor.text.reading import read_blocks
from lexanchor.text.sources import Paths, as_paths, corpus_name, no_words, settled_text
from lexanchor.text.spacing import spaced
from lexanchor.text.summary import Summary
from lexanchor.text.variants import leading_variants
from lexanchor.text.words import FIRST_WORD, NEWLINE, WordTable

_IDS_AT_ONCE = 1 << 18


def read_corpus(
    paths: Paths,
    text: TextSettings | None = None,
    *,
    encoding: str = "utf-8",
    min_count: int = 5,
    max_vocab: int | None = None,
    scratch: PathLike | None = None,
    threads: int | None = None,
    summarize: bool = False,
    callback: Callback = ignore,
) -> Corpus:
    """Read text into a vocabulary and token ids. The ids stay on disk, so memory does not grow with the text.

    Args:
        paths: A file, a folder or several of them, compressed or not: plain text, a Wikipedia dump, JSON Lines,
            a treebank, subtitles, documents and more.
        text: How to turn the text into words.
        encoding: The files' encoding.
        min_count: Rarer words are left out.
        max_vocab: Keep at most this many words. Of equally common words, the one that came first is preferred.
        scratch: The folder for the ids, 4 bytes a token; by default the temporary folder. Nothing is left in it.
        threads: How many cores may read; None for all. The result does not depend on it.
        summarize: Tell `callback` what was read, and warn of repeats or of another script than the language's.
        callback: Receives progress.

    Raises:
        InputError: A file is missing, empty, cut short, unsegmented or in another encoding, or no
            word reaches `min_count`.
    """
    check_integer("min_count", min_count, 1)
    check_integer("max_vocab", max_vocab, 1)
    paths, threads = as_paths(paths), thread_count(threads)
    name, text = corpus_name(paths), settled_text(paths, encoding, text or TextSettings())
    table, summary = WordTable(text, name), Summary(name, text)
    examples = Examples(min_count)
    counts = np.zeros(0, np.int64)
    with (
        _scratch_files(scratch) as (token_file, offset_file),
        closing(read_blocks(paths, encoding, text, summary.formats, threads, callback)) as blocks,
    ):
        for block in spaced(blocks, text, name):
            tokens, ids = table.number(block)
            summary.add(ids)
            counts = with_room(counts, len(table.words))
            np.add.at(counts, ids, 1)
            examples.collect(tokens, ids, counts)
            token_file.write(ids.data)
        leaders, counts = leading_variants(table.words, counts, text)
        if summarize and counts[FIRST_WORD:].any():
            summary.tell(table.words, counts, callback)
            summary.check_repeats()
        kept = shuffled_singles(_vocabulary(counts, name, min_count, max_vocab), counts, table.words)
        renumbering = np.full(len(table.words), DROPPED, np.int32)
        renumbering[NEWLINE] = LINE_END
        renumbering[kept] = np.arange(len(kept))
        _pack(token_file, offset_file, renumbering[leaders])
        words = table.words
        return Corpus(
            counts={words[word]: count for word, count in zip(kept.tolist(), counts[kept].tolist(), strict=True)},
            tokens=np.memmap(token_file, np.int32, "r"),
            offsets=np.memmap(offset_file, np.int64, "r"),
            text=table.portable_settings(),
            examples=examples.of(kept.tolist(), words),
        )


@contextmanager
def _scratch_files(scratch: PathLike | None) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield two files with no name. The system frees them with their last map, even after a kill."""
    try:
        with tempfile.TemporaryFile(dir=scratch) as first, tempfile.TemporaryFile(dir=scratch) as second:
            yield first, second
    except OSError as error:
        raise InputError(
            f"Cannot keep the token ids in {scratch or tempfile.gettempdir()}: {error.strerror or error}. "
            "They take 4 bytes a token; free some space, or name another folder in the variable TMPDIR."
        ) from error


def _vocabulary(counts: Ints, name: str, min_count: int, max_vocab: int | None) -> Ints:
    """Return the ids of the words to keep, commonest first."""
    counts = counts[FIRST_WORD:]
    if not counts.any():
        raise no_words(name)
    common = np.flatnonzero(counts >= min_count)
    if not len(common):
        raise InputError(
            f"{name} has no word that reaches the minimum count of {min_count}; the highest count is "
            f"{counts.max()}. Give more text, or lower --min-count."
        )
    return common[np.argsort(-counts[common], kind="stable")][:max_vocab] + FIRST_WORD


def shuffled_singles(ids: Ints, counts: Ints, words: Sequence[str]) -> Ints:
    """Reorder the words that occur once, which stand last. In order of appearance they would spell out the text."""
    once = counts[ids] == 1
    keys = [zlib.crc32(words[each].encode(errors="replace")) for each in ids[once].tolist()]
    return np.concatenate([ids[~once], ids[once][np.argsort(keys, kind="stable")]])


def _pack(token_file: IO[bytes], offset_file: IO[bytes], renumbering: NDArray[np.int32]) -> None:
    """Rewrite the token file in place with the final ids. Writing never overtakes reading, as it only drops ids."""
    piece_ends = np.empty(_IDS_AT_ONCE, np.int64)
    offset_file.write(np.int64(0).tobytes())
    read = written = open_tokens = 0
    token_file.seek(0)
    while data := token_file.read(4 * _IDS_AT_ONCE):
        ids = np.frombuffer(data, np.int32).copy()
        kept, pieces, open_tokens = pack_pieces(ids, renumbering, piece_ends, open_tokens, MAX_PIECE_TOKENS)
        offset_file.write((piece_ends[:pieces] + written).data)
        token_file.seek(4 * written)
        token_file.write(ids[:kept].data)
        read, written = read + len(ids), written + kept
        token_file.seek(4 * read)
    token_file.truncate(4 * written)
    token_file.flush()
    offset_file.flush()
