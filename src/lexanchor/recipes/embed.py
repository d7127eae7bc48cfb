"""One corpus in, its word vectors out."""

from collections.abc import Sequence

from lexanchor.core.checks import check_integer, thread_count
from lexanchor.core.corpus import Corpus
from lexanchor.core.events import Callback, ignore
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.text.encode import read_corpus
from lexanchor.training.checkpoints import Checkpoints
from lexanchor.training.settings import SkipGramSettings
from lexanchor.training.skipgram import train_skipgram


def embed(
    corpus: Corpus | PathLike | Sequence[PathLike],
    settings: SkipGramSettings | None = None,
    *,
    text: TextSettings | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    seed: int = 0,
    callback: Callback = ignore,
) -> Vectors:
    """Train skip-gram vectors."""
    settings = settings or SkipGramSettings()
    check_integer("seed", seed, 0)
    if not isinstance(corpus, Corpus):
        corpus = read_corpus(
            corpus,
            text,
            encoding=encoding,
            min_count=settings.min_count,
            max_vocab=settings.max_vocab,
            callback=callback,
        )
    return train_skipgram(
        corpus,
        settings,
        stage="vectors",
        threads=thread_count(threads),
        seed=seed,
        checkpoints=Checkpoints(),
        callback=callback,
    )
