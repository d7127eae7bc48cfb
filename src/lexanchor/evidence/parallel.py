"""Evidence from translated sentences: how often two words, their lemmas or their stems are linked in them."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lexanchor.core.corpus import Corpus
from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.frozen import looked_up, of_words
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.evidence.word_links import link_words
from lexanchor.retrieval.graph import Ends
from lexanchor.retrieval.seeds import pair_keys
from lexanchor.text.parallel import ParallelText
from lexanchor.text.phrases import plain_and_joined

_STEM_LETTERS = 5
_LEAST_LINKS = 0.05
_PROPOSED = 5
# A share of the links counts by its logarithm down to about one in this many.
_FAINTEST = 50
# The mean share of this many best pairs is over 0.55 in translations, and under 0.35 once their lines are shuffled.
_BEST_PAIRS, _BEYOND_CHANCE = 50, 0.45

# From words and their lemmas to the names of their groups.
_Grouping = Callable[[Sequence[str], Sequence[str]], Iterable[str]]


def _forms(words: Sequence[str], lemmas: Sequence[str]) -> Iterable[str]:
    return map(str.lower, words)


def _lemmas(words: Sequence[str], lemmas: Sequence[str]) -> Iterable[str]:
    return lemmas


def _stems(part: slice) -> _Grouping:
    # Decomposed, a Korean syllable counts as its two or three letters.
    return lambda words, lemmas: (
        lemma if " " in lemma else unicodedata.normalize("NFD", lemma)[part] for lemma in lemmas
    )


# How words are grouped for linking: on the side that has more forms, and on the other.
_LEVELS: dict[str, tuple[_Grouping, _Grouping]] = {
    "forms": (_forms, _forms),
    "lemmas": (_lemmas, _lemmas),
    "beginnings": (_stems(slice(_STEM_LETTERS)), _lemmas),
    "ends": (_stems(slice(-_STEM_LETTERS, None)), _lemmas),
}


@dataclass(frozen=True, eq=False)
class LinkedWords:
    """Link counts. Its arrays are `proposals` and, for each level of grouping:

    `sources`, `targets`: each word's group, or -1 if the sentences hold none of its words.
    `source-counts`, `target-counts`: each group's occurrences.
    `keys`, `links`: the sorted pairs of groups that are linked, and how often.
    """

    arrays: Mapping[str, NDArray[Any]]

    @property
    def proposals(self) -> Ints:
        return self.arrays["proposals"]

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        return {level: np.log1p(_FAINTEST * shares) for level, shares in self.shares(pairs)}

    def beyond_chance(self, picks: Ints) -> bool:
        """Say whether the best of the (n, 2) picks are linked more exclusively than unrelated sentences would be."""
        best = picks[:_BEST_PAIRS]
        return len(best) == _BEST_PAIRS and bool(np.mean([shares for _, shares in self.shares(best)]) > _BEYOND_CHANCE)

    def shares(self, pairs: Ints) -> Iterator[tuple[str, Floats]]:
        """Yield each level, and how exclusively the words of each pair are linked there, from 0 to 1."""
        for level in _LEVELS:
            sources, targets, source_counts, target_counts, keys, counts = (
                self.arrays[f"{level}-{name}"]
                for name in ("sources", "targets", "source-counts", "target-counts", "keys", "links")
            )
            groups = np.column_stack([of_words(sources, pairs[:, 0]), of_words(targets, pairs[:, 1])])
            links, seen = np.zeros(len(pairs), np.float32), (groups >= 0).all(axis=1)
            links[seen] = looked_up(keys, counts, pair_keys(groups[seen]), 0)
            yield level, links / np.sqrt((source_counts[groups[:, 0]] + 2) * (target_counts[groups[:, 1]] + 2))


@dataclass(frozen=True)
class Parallel:
    """Parallel text as evidence."""

    name: str
    text: ParallelText

    def prepare(self, source: Vocabulary, target: Vocabulary, run: Run) -> LinkedWords:
        written = self.text.source, self.text.target
        if source.is_phrase.any() or target.is_phrase.any():
            written = (
                plain_and_joined(written[0], dict(zip(source.words, source.counts.tolist(), strict=True)), run.seed),
                plain_and_joined(written[1], dict(zip(target.words, target.counts.tolist(), strict=True)), run.seed),
            )
        lemmas = [
            [side.lemmatize(word.lower()) for word in own.words]
            for side, own in zip((source, target), written, strict=True)
        ]
        arrays: dict[str, NDArray[Any]] = {}
        proposed = []
        for done, (level, groupings) in enumerate(_LEVELS.items()):
            run.callback(Progress("Linking words", done, len(_LEVELS)))
            groupings = groupings if len(lemmas[0]) >= len(lemmas[1]) else groupings[::-1]
            (left, sources), (right, targets) = map(_grouped, groupings, written, lemmas, (source, target))
            links = link_words(ParallelText(*written), left, right, replace(run, callback=lambda event: None))
            links.data[links.data < _LEAST_LINKS] = 0
            links.eliminate_zeros()
            links.sort_indices()
            table = links.tocoo()
            arrays |= {
                f"{level}-sources": sources,
                f"{level}-targets": targets,
                f"{level}-source-counts": np.bincount(left, written[0].count_array).astype(np.float32),
                f"{level}-target-counts": np.bincount(right, written[1].count_array).astype(np.float32),
                f"{level}-keys": pair_keys(np.column_stack(table.coords)),
                f"{level}-links": table.data,
            }
            proposed += [_best(links, sources, targets, target), _best(links.T, targets, sources, source)[:, ::-1]]
        run.callback(Progress("Linking words", len(_LEVELS), len(_LEVELS)))
        pairs = np.column_stack(np.divmod(np.unique(pair_keys(np.concatenate(proposed))), 1 << 32))
        order = np.argsort(-np.sum([shares for _, shares in LinkedWords(arrays).shares(pairs)], axis=0), kind="stable")
        return LinkedWords({**arrays, "proposals": pairs[order].astype(np.int32)})


def _grouped(grouping: _Grouping, written: Corpus, lemmas: list[str], side: Vocabulary) -> tuple[Ints, Ints]:
    """Return the group of each word of the sentences, and of each word of the vocabulary."""
    numbering: dict[str, int] = {}
    groups = np.array([numbering.setdefault(key, len(numbering)) for key in grouping(written.words, lemmas)], np.int64)
    return groups, np.array([numbering.get(key, -1) for key in grouping(side.words, side.lemmas)], np.int32)


def _best(links: sparse.sparray, asked: Ints, offered: Ints, vocabulary: Vocabulary) -> Ints:
    """Pair each word with one word of each of its group's most linked groups: a dictionary form, and a common one."""
    table = links.tocoo()
    edges = Ends(table.coords[0], table.shape[0]).top(table.data, _PROPOSED)
    order = np.argsort(vocabulary.inflected, kind="stable")
    groups, first = np.unique(offered[order], return_index=True)
    speaker = np.full(table.shape[1] + 1, -1)
    speaker[groups[groups >= 0]] = order[first[groups >= 0]]
    rows = np.flatnonzero(asked >= 0)
    partners = speaker[np.append(table.coords[1], -1)[edges[asked[rows]]]]
    return np.column_stack([np.repeat(rows, _PROPOSED), partners.ravel()])[partners.ravel() >= 0]
