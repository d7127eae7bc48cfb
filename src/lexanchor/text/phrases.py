"""Phrases: word sequences that join a corpus's vocabulary, and a text that trains them beside their words."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.types import Ints
from lexanchor.kernels.phrases import ABSENT, draw_units
from lexanchor.kernels.sampling import Ids
from lexanchor.text.finder import WordFinder
from lexanchor.text.sequences import Block, SequenceTree, blocks, count_sequences
from lexanchor.text.words import FIRST_WORD, WordTable

LONGEST, LONGEST_GIVEN = 4, 8
LEAST_COUNT = 10
READINGS = 3
_TOKENS_PER_PHRASE = 250
# A sequence's association is the logarithm of how much more often it occurs than its two parts would meet by chance.
_AMPLE_ASSOCIATION = 6
# A word that starts or ends thousands of associated sequences, as an article does, is grammar, and needs more.
_ASSOCIATION_PER_LOG_USE = 0.4
_FRAGMENT_SHARE = 0.7
# The odds that an occurrence is read as the phrase. The highest still leaves its words a fifth of them.
_ODDS = (0.5, 4)
_WORD = regex.compile(r"\p{L}\D*")


def with_phrases(corpus: Corpus, given: Iterable[str], min_count: int, max_vocab: int | None, seed: int) -> Corpus:
    """Return the corpus with its phrases, and with those of the `given` entries that occur `min_count` times.

    The text then stands several times over. Each reading joins other occurrences, so that phrases that overlap are all
    trained, and so are their words. Up to half as many phrases as `max_vocab` words are found.
    """
    spellings = _given_sequences(given, corpus)
    wanted = list(spellings)
    joinable = np.array([bool(_WORD.fullmatch(word)) for word in corpus.words])
    tree, counts = count_sequences(corpus, joinable, LONGEST, max(LEAST_COUNT, min_count), wanted)
    merit, association = _judged(tree, counts, corpus)
    most = min(len(corpus.tokens) // _TOKENS_PER_PHRASE, (max_vocab or len(corpus.tokens)) // 2)
    best = np.argsort(-merit, kind="stable")[:most]
    odds = np.zeros(len(tree))
    odds[best] = np.clip(np.exp(association[best] / 2 - 1), *_ODDS) * np.isfinite(merit[best])
    given_names: dict[int, str] = {}
    for length in {len(words) for words in wanted}:
        alike = [words for words in wanted if len(words) == length]
        given_names |= zip(
            tree.nodes(np.array(alike, np.int32)).tolist(), map(spellings.__getitem__, alike), strict=True
        )
    odds[list(given_names)] = _ODDS[1]
    joinable[:] = True  # A given phrase may hold numbers and marks, and the tree has no other that does.
    counts = sum((_occurrences(tree, block) for block in blocks(corpus, joinable)), np.zeros(len(tree), np.int64))
    counts[: len(corpus.counts)] = corpus.count_array
    chosen = (odds > 0) & (counts >= min_count)
    chosen[: len(corpus.counts)] = True
    nodes = np.flatnonzero(chosen)
    if len(nodes) == len(corpus.counts):
        return corpus
    names = np.array([*map(given_names.get, nodes.tolist(), _spelled(tree, chosen, corpus))], object)
    order = np.argsort(-counts[nodes], kind="stable")
    ids = np.full(len(tree) + 1, ABSENT, np.int32)  # the last is ABSENT's own
    ids[nodes[order]] = np.arange(len(nodes))
    with tempfile.TemporaryFile() as file:
        rng = np.random.default_rng([seed, 3])
        offsets = [np.zeros(1, np.int64)]
        for block in blocks(corpus, joinable):
            units = ids[tree.starting_at(block)]
            for _ in range(READINGS):
                reading, piece_ends = _reading(units, block.piece_ends, odds[nodes[order]], rng)
                offsets.append(piece_ends + file.tell() // 4)
                file.write(reading.data)
        file.flush()
        return replace(
            corpus,
            counts=dict(zip(names[order], counts[nodes[order]].tolist(), strict=True)),
            tokens=np.memmap(file, np.int32, "r"),
            offsets=np.concatenate(offsets),
            readings=READINGS,
        )


def plain_and_joined(sentences: Corpus, counts: Mapping[str, int], seed: int) -> Corpus:
    """Return the sentences as they are, and then again with the phrases joined that a vocabulary's `counts` hold."""
    phrases = {entry: entry.split(" ") for entry in counts if " " in entry}
    phrases = {entry: words for entry, words in phrases.items() if all(word in sentences.index for word in words)}
    rows = [[sentences.index[word] for word in words] for words in phrases.values()]
    joinable, total = np.ones(len(sentences.counts), bool), sum(counts[word] for word in counts if " " not in word)
    tree, _ = count_sequences(sentences, joinable, 1, 1, rows)
    # Where two phrases overlap, the one whose words belong together more is to win.
    odds, names = np.zeros(len(tree)), np.array([*_spelled(tree, np.ones(len(tree), bool), sentences)], object)
    for node, name in enumerate(names):
        if name in phrases:
            by_chance = np.prod([counts.get(word, counts[name]) / total for word in phrases[name]])
            odds[node] = (counts[name] / total / by_chance) ** (1 / len(phrases[name]))
    tokens, ends, rng = [np.asarray(sentences.tokens)], [np.diff(sentences.offsets)], np.random.default_rng([seed, 3])
    for block in blocks(sentences, joinable):
        reading, piece_ends = _reading(tree.starting_at(block), block.piece_ends, odds, rng)
        tokens.append(reading)
        ends.append(np.diff(piece_ends, prepend=0))
    used, ids, totals = np.unique(np.concatenate(tokens), return_inverse=True, return_counts=True)
    found = dict(zip(names[used], totals.tolist(), strict=True))
    return Corpus(found, ids.astype(np.int32), np.concatenate([[0], *ends]).cumsum(), sentences.text)


def _given_sequences(entries: Iterable[str], corpus: Corpus) -> dict[tuple[int, ...], str]:
    """Return the entries that the text has as several tokens, such as "drop-down list", by those tokens' rows."""
    finder, table = WordFinder(corpus), WordTable(replace(corpus.text, split_sentences=False), "The dictionary")
    found: dict[str, tuple[int, ...]] = {}
    for entry in dict.fromkeys(entries):
        rows = [finder.find(word) for word in entry.split()]
        if None in rows:
            ids = table.encode(" ".join(entry.split()) + "\n")[1]
            rows = [finder.find(table.words[each]) for each in ids[ids >= FIRST_WORD]]
        known = tuple(row for row in rows if row is not None)
        if 1 < len(known) == len(rows) <= LONGEST_GIVEN:
            found.setdefault(" ".join(map(finder.entry, entry.split())), known)
    return {rows: name for name, rows in reversed(found.items()) if name not in corpus.index}


def _judged(tree: SequenceTree, counts: Ints, corpus: Corpus) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return each node's merit as a phrase, which is minus infinity for what is none, and its association."""
    words, total = len(corpus.counts), counts[: len(corpus.counts)].sum()
    seen = np.append(np.maximum(counts, 1), 1).astype(np.float64)
    chances, inside = [], np.zeros(len(tree) + 1)
    for level in tree.levels[1:]:
        splits = [(tree.nodes(level[:, :at]), tree.nodes(level[:, at:])) for at in range(1, level.shape[1])]
        chances.append(np.max([seen[head] * seen[tail] for head, tail in splits], axis=0) / total)
        for part in (splits[-1][0], splits[0][1]):
            np.maximum.at(inside, part, seen[tree.nodes(level)])
    seen, inside = seen[words:-1], inside[words:-1]
    association = np.minimum(np.log(seen / np.concatenate(chances)), _AMPLE_ASSOCIATION)
    ends = np.concatenate([level[:, [0, -1]] for level in tree.levels[1:]]).T
    uses = np.log1p(np.max([np.bincount(end, association > 1, words)[end] for end in ends], axis=0))
    lengths = np.concatenate([np.full(len(level), level.shape[1]) for level in tree.levels[1:]])
    # These weights are rounded from a regression on listed phrases of three languages.
    merit = np.log(seen) + 0.5 * association - 0.4 * uses - lengths - 1.5 * (inside > _FRAGMENT_SHARE * seen)
    merit[
        (association < np.maximum(_ASSOCIATION_PER_LOG_USE * uses, 1)) | (inside >= seen) | (seen < LEAST_COUNT)
    ] = -np.inf
    return np.append(np.full(words, -np.inf), merit), np.append(np.zeros(words), association)


def _occurrences(tree: SequenceTree, block: Block) -> Ints:
    nodes = tree.starting_at(block)[1:]
    return np.bincount(nodes[nodes != ABSENT], minlength=len(tree))


def _spelled(tree: SequenceTree, chosen: NDArray[np.bool_], corpus: Corpus) -> Iterator[str]:
    words, first = np.array(corpus.words, object), 0
    for level in tree.levels:
        yield from map(" ".join, words[level[chosen[first : first + len(level)]]])
        first += len(level)


def _reading(units: Ids, piece_ends: Ints, odds: NDArray[np.float64], rng: np.random.Generator) -> tuple[Ids, Ints]:
    """Return one way to read a block as `units`, and where its pieces then end."""
    choices = draw_units(units, odds, rng.random(units.shape[1], np.float32))
    starts = np.flatnonzero(choices != ABSENT)
    return units[choices[starts], starts], np.searchsorted(starts, piece_ends)
