"""Raw corpora, written out as tokenised text."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import numpy as np
from xopen import xopen

from lexanchor.core.events import Callback, ignore
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.sparing import spares_inputs
from lexanchor.text.sources import Paths, as_paths, corpus_name, no_words, read_blocks
from lexanchor.text.spacing import spaced
from lexanchor.text.words import NEWLINE, NOTHING, WordTable


@spares_inputs
def prepare(
    paths: Paths,
    output: PathLike,
    text: TextSettings | None = None,
    *,
    encoding: str = "utf-8",
    overwrite: bool = False,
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
        callback: Receives progress.

    Raises:
        InputError: The input cannot be read, is unsegmented or holds no words, or the output exists.
    """
    paths = as_paths(paths)
    check_output(output, overwrite)
    text, name = text or TextSettings(split_sentences=True), corpus_name(paths)
    table = WordTable(text, name)
    written = 0
    with (
        closing(read_blocks(paths, encoding, callback)) as blocks,
        new_file(output, overwrite) as draft,
        xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file,
    ):
        for lines, tokens in _tokenised(spaced(blocks, text, name), table):
            file.write(lines)
            written += tokens
        if not written:
            raise no_words(name)
    return written


def _tokenised(blocks: Iterable[str], table: WordTable) -> Iterator[tuple[str, int]]:
    """Yield each block's text, with no blank lines and no space at either end of a line, and its number of tokens."""
    last = NEWLINE
    for block in blocks:
        _, ids = table.encode(block)
        ids = np.append(last, ids[ids != NOTHING])
        is_word = ids != NEWLINE
        text = " ".join(map(table.words.__getitem__, ids[1:][is_word[1:] | is_word[:-1]].tolist()))
        if text and last != NEWLINE:  # The block goes on with the line before it.
            text = " " + text
        last = ids[-1]
        yield text.replace(" \n", "\n").replace("\n ", "\n"), int(is_word[1:].sum())
