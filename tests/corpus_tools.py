"""Looking inside a corpus."""

from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from lexanchor import TextSettings, read_corpus


def encode_lines(lines, text=None, **options):
    """Like `read_corpus`, for text in memory."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "The text")
        path.write_text("".join(line + "\n" for line in lines), "utf-8", newline="")
        return read_corpus(path, text, **options)


def pieces(corpus):
    """Return the corpus's pieces, each as its words joined by spaces."""
    return [" ".join(corpus.words[i] for i in corpus.tokens[start:end]) for start, end in pairwise(corpus.offsets)]


def tokenised(text, **settings):
    return pieces(encode_lines([text], TextSettings(**settings), min_count=1))


def read_pieces(paths, encoding="utf-8", **settings):
    return pieces(read_corpus(paths, TextSettings(**settings), encoding=encoding, min_count=1))


def block_size(characters):
    return mock.patch("lexanchor.text.blocks.BLOCK_CHARACTERS", characters)
