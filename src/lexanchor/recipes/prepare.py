"""Raw corpora, written out as tokenised text."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from lexanchor.core.checks import thread_count
from lexanchor.core.events import Callback, ignore
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.sparing import spares_inputs
from lexanchor.text.forms import with_room
from lexanchor.text.reading import read_blocks
from lexanchor.text.sources import Paths, as_paths, corpus_name, no_words, settled_text
from lexanchor.text.spacing import spaced
from lexanchor.text.summary import Summary
from lexanchor.text.words import NEWLINE, NOTHING, WordTable

# A longer text is summed up after so many tokens, while there is time to stop.
_TOLD_AT = 5_000_000


@spares_inputs
def prepare(
    paths: Paths,
    output: PathLike,
    text: TextSettings | None = None,
    *,
    encoding: str = "utf-8",
    overwrite: bool = False,
    threads: int | None = None,
    callback: Callback = ignore,
) -> int:
    """Write a corpus as UTF-8 text with a space between its words, and return the number of tokens.

    Reading the output with the tokeniser "none" gives the same corpus as reading `paths` with `text`.

    Args:
        paths: Whatever `read_corpus` takes.
        output: The file to write. A name that ends in .gz, .bz2, .xz or .zst is compressed.
        text: How to turn the text into words. By default, as for `read_corpus` but with a sentence on each line.
        encoding: The encoding of the input.
        overwrite: Replace `output` if it exists.
        threads: How many cores may read; None for all. The result does not depend on it.
        callback: Receives progress, and a summary of what was read.

    Raises:
        InputError: The input cannot be read, is unsegmented or holds no words, or the output exists.
    """
    paths, threads = as_paths(paths), thread_count(threads)
    check_output(output, overwrite)
    name, text = corpus_name(paths), settled_text(paths, encoding, text or TextSettings(split_sentences=True))
    table, summary = WordTable(text, name), Summary(name, text)
    counts, written, last = np.zeros(0, np.int64), 0, NEWLINE
    with (
        closing(read_blocks(paths, encoding, text, summary.formats, threads, callback)) as blocks,
        new_file(output, overwrite) as draft,
        xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file,
    ):
        for block in spaced(blocks, text, name):
            _, ids = table.number(block)
            summary.add(ids)
            ids = np.append(last, ids[ids != NOTHING])
            file.write(_lines(ids, table.words))
            if written < _TOLD_AT:
                counts = with_room(counts, len(table.words))
                np.add.at(counts, ids[1:], 1)
            before, written, last = written, written + int(np.count_nonzero(ids[1:] != NEWLINE)), ids[-1]
            if before < _TOLD_AT <= written:
                summary.tell(table.words, counts, callback, " so far")
        if not written:
            raise no_words(name)
        if written < _TOLD_AT:
            summary.tell(table.words, counts, callback)
        summary.check_repeats()
    return written


def _lines(ids: NDArray[np.int32], words: Sequence[str]) -> str:
    """Return the text after the first id, which ended the block before, with no blank line and no space at an end."""
    is_word = ids != NEWLINE
    text = " ".join(map(words.__getitem__, ids[1:][is_word[1:] | is_word[:-1]].tolist()))
    if text and is_word[0]:  # The block goes on with the line before it.
        text = " " + text
    return text.replace(" \n", "\n").replace("\n ", "\n")
