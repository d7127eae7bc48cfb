"""What is evaluated: a model, or lists that some other system ranked."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.dictionary import Pair
from lexanchor.core.entries import Retrieval
from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import Lemmatizer, TextSettings
from lexanchor.core.transform import Unit
from lexanchor.core.types import Floats
from lexanchor.core.vectors import Vectors
from lexanchor.evaluation.gold import Side, fold
from lexanchor.evaluation.ranked_lists import RankedLists
from lexanchor.lexicon.translate import output_lemmatizer, translate
from lexanchor.lexicon.verdicts import VerdictsByWord
from lexanchor.retrieval.seed_checks import check_languages
from lexanchor.retrieval.space import search_space, unit_vectors
from lexanchor.text.finder import WordFinder

DEPTH = 10
# More than the reranker lists, so that the order of all the rest is the vectors' own.
_HEAD = 50
_SCORES_AT_ONCE = 1 << 24


class Answer(NamedTuple):
    """A word's first candidates, whether the system knows the word, and its confidence in the first."""

    candidates: Sequence[str]
    known: bool
    confidence: float | None = None


class Options(NamedTuple):
    """How candidates are filtered and merged before they are judged."""

    no_identical: bool
    lemmatize_output: bool
    lemmatizer: Lemmatizer | None


class Model:
    """One direction of an alignment."""

    def __init__(self, alignment: Alignment, reverse: bool, retrieval: Retrieval, options: Options) -> None:
        self._alignment, self._reverse, self._retrieval, self._options = alignment, reverse, retrieval, options
        queries, targets = alignment.sides(reverse)
        lemmatize = output_lemmatizer(targets, options.lemmatizer) if options.lemmatize_output else None
        self.source, self.target = Side(queries, len(queries)), Side(targets, alignment.search_vocab, lemmatize)
        self.texts = queries.text, targets.text
        self.failed = bool(alignment.diagnosis and alignment.diagnosis.failed)
        self.described = {"retrieval": retrieval, "direction": "reverse" if reverse else "forward"}
        self.candidates = min(len(targets), alignment.search_vocab)

    def check(self, pairs: Sequence[Pair]) -> None:
        """Refuse gold pairs in other languages."""
        check_languages(pairs, *self._alignment.sides(self._reverse))

    def told(self) -> set[str]:
        """Return the source words that stood in the seed or the verdicts."""
        seed, verdicts = self._alignment.seed, self._alignment.verdicts
        pairs = (*seed.pairs, *seed.rejected, *verdicts.accepted, *verdicts.rejected)
        return {self.source.key(pair[self._reverse]) for pair in pairs}

    def answers(self, words: Sequence[str], whole: bool) -> list[Answer]:
        """Return each word's first ten candidates; with `whole`, as many as `later_ranks` needs."""
        entries = translate(
            self._alignment,
            words,
            _HEAD if whole else DEPTH,
            reverse=self._reverse,
            retrieval=self._retrieval,
            lemmatize_output=self._options.lemmatize_output,
            lemmatizer=self._options.lemmatizer,
            skip_identical=self._options.no_identical,
            fallback=False,
        )
        return [
            Answer([each.word for each in found], entry.known, found[0].confidence if found else None)
            for entry, found in ((entry, entry.candidates) for entry in entries)
        ]

    def later_ranks(self, missed: Sequence[tuple[Pair, Answer]]) -> Iterator[int | None]:
        """Yield the rank among all searched words of each pair's target, which its word's answer does not hold.

        Of words with equal scores, the more frequent comes first. A rejected pair has no rank.
        """
        queries, targets = self._alignment.sides(self._reverse)
        find_query, find_target = WordFinder(queries).find, WordFinder(targets).find
        verdicts = VerdictsByWord(self._alignment, self._reverse)
        rows = [find_query(word) or 0 for (word, _), _ in missed]
        for ((_, translation), answer), row, scores in zip(missed, rows, self._scores(rows), strict=True):
            placed = (
                targets.index.get(word, len(scores))
                for word in (*answer.candidates, *verdicts.on(queries.words[row])[1])
            )
            scores[[column for column in placed if column < len(scores)]] = -np.inf
            column = find_target(translation) or 0
            ahead = np.count_nonzero(scores[:column] >= scores[column]) + np.count_nonzero(
                scores[column:] > scores[column]
            )
            yield len(answer.candidates) + int(ahead) + 1 if scores[column] > -np.inf else None

    def _scores(self, rows: Sequence[int]) -> Iterator[Floats]:
        """Yield, for the word at each row, (searched,) scores that order its candidates."""
        alignment, reverse = self._alignment, self._reverse
        candidates = unit_vectors(alignment, reverse)[1]
        penalty = 0 if self._retrieval == "cosine" else search_space(alignment, reverse).candidate_hubness / 2
        transform, matrix = alignment.transforms(reverse)[0].then(Unit()), alignment.sides(reverse)[0].matrix
        block = max(1, _SCORES_AT_ONCE // len(candidates))
        for start in range(0, len(rows), block):
            yield from transform.apply(matrix[rows[start : start + block]]) @ candidates.T - penalty


class Lists:
    """Ranked lists, compared in lower case. They show no vocabulary, so every word with a list counts as covered."""

    failed = False

    def __init__(self, lists: RankedLists, pairs: Sequence[Pair], language: str | None, options: Options) -> None:
        self._lists = {word: listed for word, listed in lists.items() if listed}
        if not self._lists:
            raise InputError("The ranked lists have no candidate. Give each word with its translations, best first.")
        queries = _vocabulary(list(self._lists), None)
        targets = _vocabulary(list(dict.fromkeys(map(fold, chain(*self._lists.values(), *pairs)))), language)
        self._lemmatize = output_lemmatizer(targets, options.lemmatizer) if options.lemmatize_output else None
        self._no_identical, self._find = options.no_identical, WordFinder(queries).find
        self._by_row = list(self._lists.values())
        self.source, self.target = Side(queries, len(queries)), Side(targets, len(targets), self._lemmatize)
        self.texts = queries.text, targets.text
        self.described = {"retrieval": "given"}
        self.candidates = max(map(len, self._by_row))

    def check(self, pairs: Sequence[Pair]) -> None:
        """Do nothing: lists are too small a sample of a language to judge by."""

    def told(self) -> set[str]:
        """Return no word, since lists do not say what their system was given."""
        return set()

    def answers(self, words: Sequence[str], whole: bool) -> list[Answer]:
        """Return each word's first ten distinct candidates; with `whole`, all of them."""
        return [
            Answer([], False) if row is None else Answer(self._kept(word, row)[: None if whole else DEPTH], True)
            for word, row in zip(words, map(self._find, words), strict=True)
        ]

    def later_ranks(self, missed: Sequence[tuple[Pair, Answer]]) -> Iterator[int | None]:
        """Yield None for each pair: a word that is not listed has no rank."""
        return (None for _ in missed)

    def _kept(self, word: str, row: int) -> list[str]:
        judged = ((each, (self._lemmatize or str)(each)) for each in dict.fromkeys(self._by_row[row]))
        kept = [lemma for form, lemma in judged if not (self._no_identical and fold(word) in (fold(form), fold(lemma)))]
        return list(dict.fromkeys(kept)) if self._lemmatize else kept


def _vocabulary(words: list[str], language: str | None) -> Vectors:
    return Vectors(words, np.empty((len(words), 0), np.float32), text=TextSettings(language))
