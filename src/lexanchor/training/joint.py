"""One fastText skip-gram model over two corpora, in which equal strings are one word."""

import math
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import TrainingError, import_extra
from lexanchor.core.events import Progress
from lexanchor.core.run import Checkpoints, Run
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.training.settings import JointAlignSettings

# gensim cannot pause, so it is given the text in shards, with room for a checkpoint between them.
_SHARD_TOKENS = 4_000_000
_RATE = 0.05
_CHECKPOINT = "joint"


class _JointText:
    """The target's lines and as many of the source's, sampled or repeated, in random order."""

    def __init__(self, source: Corpus, target: Corpus, rng: np.random.Generator) -> None:
        self._sides = [
            (np.array(_spelled(corpus), object), np.asarray(corpus.tokens), np.asarray(corpus.offsets))
            for corpus in (source, target)
        ]
        lines, source_lines = len(target.offsets) - 1, len(source.offsets) - 1
        self._lines = (np.resize(rng.permutation(source_lines), lines), np.arange(lines))
        self.counts: Counter[str] = Counter()
        for corpus, repeats in ((source, lines / source_lines), (target, 1)):
            for word, count in zip(_spelled(corpus), corpus.counts.values(), strict=True):
                self.counts[word] += math.ceil(count * repeats)
        shards = min(2 * lines, math.ceil(self.counts.total() / _SHARD_TOKENS))
        self.shards = np.array_split(rng.permutation(2 * lines), shards)

    def write(self, shard: Ints, path: Path) -> int:
        """Write a shard's lines, and return the number of tokens."""
        written = 0
        with path.open("w", encoding="utf-8") as file:
            for place, side in zip(*np.divmod(shard, 2), strict=True):
                (words, tokens, offsets), line = self._sides[side], self._lines[side][place]
                ids = tokens[offsets[line] : offsets[line + 1]]
                file.write(" ".join(words[ids]) + "\n")
                written += len(ids)
        return written


def _spelled(corpus: Corpus) -> list[str]:
    """Return the vocabulary as gensim can read it: a lemma may hold a space."""
    return ["_".join(word.split()) for word in corpus.words]


def train_jointly(
    source: Corpus,
    target: Corpus,
    settings: JointAlignSettings,
    run: Run,
) -> tuple[Vectors, Vectors]:
    """Return both vocabularies' vectors, going on from the last checkpoint if there is one."""
    text = _JointText(source, target, np.random.default_rng(run.seed))
    gensim = import_extra("gensim.models", "joint-align", "The joint-align recipe")
    model = gensim.FastText(
        sg=1,
        vector_size=settings.dim,
        window=settings.window,
        negative=settings.negatives,
        sample=settings.sample,
        bucket=settings.buckets,
        alpha=_RATE,
        ns_exponent=0.5,
        min_count=1,  # the corpora hold only the words that are wanted
        workers=run.threads,
        seed=run.seed % 2**32,
    )
    model.build_vocab_from_freq(dict(text.counts))
    arrays = {"inputs": model.wv.vectors_vocab, "subwords": model.wv.vectors_ngrams, "outputs": model.syn1neg}
    first, steps = _restore(run.checkpoints, arrays), settings.epochs * len(text.shards)
    with tempfile.TemporaryDirectory(prefix="lexanchor-") as folder:
        path = Path(folder, "shard.txt")
        # On Windows, gensim's faster reader finds no text at a path beyond ASCII, and does not say so.
        shard = (
            {"corpus_file": str(path)}
            if str(path).isascii()
            else {"corpus_iterable": gensim.word2vec.LineSentence(path)}
        )
        for step in range(first, steps):
            run.callback(Progress("Training both languages", step, steps))
            tokens = text.write(text.shards[step % len(text.shards)], path)
            # gensim takes a rate of 0 to mean unset.
            start, end = (_RATE * max(1 - done / steps, 1e-6) for done in (step, step + 1))
            model.random = np.random.RandomState([run.seed % 2**32, step])
            model.train(**shard, total_words=tokens, epochs=1, start_alpha=start, end_alpha=end)
            if run.checkpoints.due() or step + 1 == steps:
                run.checkpoints.save(_CHECKPOINT, {"done": step + 1, **arrays})
    run.callback(Progress("Training both languages", steps, steps))
    model.wv.adjust_vectors()
    sides = [
        Vectors(side.words, model.wv[_spelled(side)], side.count_array, text=side.text, examples=side.examples)
        for side in (source, target)
    ]
    if not all(np.isfinite(side.matrix).all() for side in sides):
        raise TrainingError("The joint training diverged. Try fewer --threads, or a lower --sample.")
    return sides[0], sides[1]


def _restore(checkpoints: Checkpoints, arrays: dict[str, Any]) -> int:
    """Fill the arrays from the checkpoint, and return the number of steps behind it."""
    state = checkpoints.load(_CHECKPOINT)
    if state is None:
        return 0
    for name, array in arrays.items():
        array[:] = state[name]
    return int(state["done"])
