"""Evidence from a pretrained multilingual encoder, which gives each word a vector in one space for all languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.errors import InputError
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.encoder_model import WordEncoder
from lexanchor.evidence.frozen import of_words
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.kernels.pair_products import pair_products
from lexanchor.retrieval.graph import candidate_graph
from lexanchor.retrieval.seeds import no_pairs
from lexanchor.retrieval.spelling import Strings, similarities

# Words encoded on each side. An inflected form is chosen as if it were this many times as rare.
_WORDS = 20_000
_INFLECTED_RARER = 3
_DIMENSIONS = 256
_WHITENING = 0.4
_PROPOSED = 10
_LONGEST_SPELLING = 20
_SIDES = ("source", "target")


@dataclass(frozen=True, eq=False)
class EncodedWords:
    """Words' vectors. Its arrays are `proposals` and, for the source and for the target:

    `vectors`: (encoded, dim) float16 unit vectors.
    `hubness`: (encoded,) the mean cosine to the nearest words of the other side.
    `runner-up`: (encoded,) the cosine to the nearest that is spelled otherwise.
    `spellings`: (encoded,) the words in ASCII.
    `rows`: (words,) each word's row in those, or its lemma's, or -1.
    """

    arrays: Mapping[str, NDArray[Any]]

    @property
    def proposals(self) -> Ints:
        return self.arrays["proposals"]

    @cached_property
    def _vectors(self) -> list[Floats]:
        return [self.arrays[f"{side}-vectors"].astype(np.float32) for side in _SIDES]

    @cached_property
    def _spellings(self) -> list[Strings]:
        return [self.arrays[f"{side}-spellings"].astype(object) for side in _SIDES]

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        rows, columns = (of_words(self.arrays[f"{side}-rows"], pairs[:, at]) for at, side in enumerate(_SIDES))
        known = (rows >= 0) & (columns >= 0)
        rows, columns = rows[known], columns[known]
        cosines = pair_products(self._vectors[0], self._vectors[1], rows, columns)
        hubness, runner_up = (
            (self.arrays[f"source-{name}"][rows] + self.arrays[f"target-{name}"][columns]) / 2
            for name in ("hubness", "runner-up")
        )
        # An encoder that does not know a word goes by its letters, which is not evidence a second time. And one
        # string has one vector in both languages, which makes it no likelier than the next word.
        alike = similarities(self._spellings[0][rows], self._spellings[1][columns])
        cosines = np.where(alike == 1, np.minimum(cosines, runner_up), cosines)
        alike, lead = np.maximum(alike - 0.3, 0), cosines - hubness
        scores = np.full(len(pairs), np.nan, np.float32)
        scores[known] = (12 - 8 * alike) * cosines + 1.5 * np.logaddexp(10 * lead + 1, 0)
        return {"similarity": scores}


class Encoder:
    """A sentence-transformers model as evidence."""

    def __init__(self, model: str) -> None:
        self.name, self.identity = f"encoder ({Path(model).name})", model
        self._model: WordEncoder | None = None

    def load(self, run: Run) -> WordEncoder:
        """Return the model, or refuse its name."""
        self._model = self._model or WordEncoder(self.identity, run)
        return self._model

    def prepare(self, source: Vocabulary, target: Vocabulary, run: Run) -> EncodedWords:
        chosen = [_chosen(side) for side in (source, target)]
        if not all(map(len, chosen)):
            raise InputError("One vocabulary has no word with a letter, so --encoder has nothing to encode.")
        # A name that one side has encoded costs the other nothing.
        common = {side.words[row] for side, rows in zip((source, target), chosen, strict=True) for row in rows}
        chosen = [np.flatnonzero([word in common for word in side.words]) for side in (source, target)]
        words = [side.words[row] for side, rows in zip((source, target), chosen, strict=True) for row in rows]
        x, z = np.split(self.load(run)(words).astype(np.float32), [len(chosen[0])])
        return encoded_words((source, target), chosen, _reduced(x, z), run)


def encoded_words(
    sides: tuple[Vocabulary, Vocabulary], chosen: list[Ints], vectors: list[Floats], run: Run
) -> EncodedWords:
    """Return the scorer for the `vectors` of each side's `chosen` rows."""
    # The encoder may know another form of a word better.
    vectors = [unit_rows(own + side.pooled(own, rows)) for side, rows, own in zip(sides, chosen, vectors, strict=True)]
    graph = candidate_graph(vectors[0], vectors[1], _PROPOSED, no_pairs(), run)
    pairs = np.column_stack([chosen[0][graph.sources.words], chosen[1][graph.targets.words]])
    differ = sides[0].spellings[pairs[:, 0]] != sides[1].spellings[pairs[:, 1]]
    arrays: dict[str, NDArray[Any]] = {}
    for name, side, rows, matrix, ends in zip(_SIDES, sides, chosen, vectors, graph.ends(False), strict=True):
        arrays[f"{name}-vectors"] = matrix.astype(np.float16)
        arrays[f"{name}-hubness"] = graph.cosines[ends.top(graph.cosines, _PROPOSED)].mean(axis=1)
        arrays[f"{name}-runner-up"] = ends.maximum(graph.cosines * differ)
        arrays[f"{name}-spellings"] = side.spellings[rows].astype(f"U{_LONGEST_SPELLING}")
        arrays[f"{name}-rows"] = _rows_of_words(side, rows)
    order = np.lexsort((-graph.csls, ~differ))
    return EncodedWords({**arrays, "proposals": pairs[order].astype(np.int32)})


def _chosen(side: Vocabulary) -> Ints:
    """Return the sorted rows of the words to encode."""
    priority = np.arange(len(side)) * np.where(side.inflected, _INFLECTED_RARER, 1)
    words = np.flatnonzero([any(map(str.isalpha, word)) for word in side.words])
    return np.sort(words[np.argsort(priority[words], kind="stable")[:_WORDS]])


def _reduced(x: Floats, z: Floats) -> list[Floats]:
    """Take out each language's mean, and keep the principal directions, partly whitened."""
    x, z = (unit_rows(rows - rows.mean(axis=0)) for rows in (x, z))
    variances, axes = (part[..., -_DIMENSIONS:] for part in np.linalg.eigh(x.T @ x + z.T @ z))
    projection = axes * np.maximum(variances, 0.01 * variances.mean()) ** -_WHITENING
    return [unit_rows(rows @ projection) for rows in (x, z)]


def _rows_of_words(side: Vocabulary, chosen: Ints) -> NDArray[np.int32]:
    of_lemma = np.full(len(side), -1, np.int32)
    order = np.argsort(side.inflected[chosen], kind="stable")
    lemmas, first = np.unique(side.lemma_ids[chosen][order], return_index=True)
    of_lemma[lemmas] = order[first]
    rows = of_lemma[side.lemma_ids]
    rows[chosen] = np.arange(len(chosen))
    return rows
