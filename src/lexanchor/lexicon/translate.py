"""Looking words up in an alignment."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.entries import Candidate, Entry, Retrieval
from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.lexicon.fallback import StandIn, StandIns
from lexanchor.lexicon.reranker import reranked_lists
from lexanchor.lexicon.shortlist import shortlist
from lexanchor.retrieval.seeds import known_pairs
from lexanchor.text.finder import WordFinder
from lexanchor.text.normalize import word_normalizer

# A candidate's row, score and confidence.
Scored = tuple[int, float, float | None]


def resolve_retrieval(alignment: Alignment, retrieval: Retrieval | None) -> Retrieval:
    """Return `retrieval`, or for None the model's best."""
    if retrieval is None:
        return "csls" if alignment.reranker is None else "rerank"
    check_choice("retrieval", retrieval, get_args(Retrieval))
    return retrieval


def output_lemmatizer(vectors: Vectors, lemmatizer: Lemmatizer | None) -> Callable[[str], str]:
    """Return the function from a word of `vectors` to its lemma: by `lemmatizer`, their own, or their language's."""
    text = vectors.text
    if lemmatizer is not None or text.lemmatizer is None:
        text = replace(text, lemmatizer=lemmatizer or "default", lemma_table=None)
    return word_normalizer(text)


@dataclass
class _Search:
    """One direction of a model, with the options of a look-up."""

    alignment: Alignment
    reverse: bool
    retrieval: Retrieval
    spell: Callable[[str], str]
    skip_identical: bool
    accepted: dict[int, list[int]]
    rejected: dict[int, list[int]]

    def ranked(self, rows: Ints, depth: int) -> list[list[Scored]]:
        """Return at least `depth` candidates for each row, or all that there are, best first."""
        if self.retrieval != "rerank":
            return self._by_vectors(rows, depth)
        columns, confidences = reranked_lists(self.alignment, self.reverse)
        lists: dict[int, list[Scored]] = {
            row: [
                (column, confidence, confidence)
                for column, confidence in zip(columns[row].tolist(), confidences[row].tolist(), strict=True)
                if column >= 0
            ]
            for row in rows.tolist()
            if row < len(columns)
        }
        short = [row for row in rows.tolist() if len(lists.get(row, ())) < depth]
        # Past the reranker's list the order is by CSLS; a word too rare to have a list keeps its CSLS scores.
        for row, more in zip(short, self._by_vectors(np.array(short), depth) if short else (), strict=True):
            lists[row] = [*lists[row], *((column, 0.0, 0.0) for column, _, _ in more)] if row in lists else more
        return [lists[row] for row in rows.tolist()]

    def _by_vectors(self, rows: Ints, depth: int) -> list[list[Scored]]:
        found = shortlist(self.alignment, rows, depth, reverse=self.reverse, by_csls=self.retrieval != "cosine")
        scores = found.cosines if self.retrieval == "cosine" else found.csls
        return [
            [(column, score, None) for column, score in zip(columns, row_scores, strict=True)]
            for columns, row_scores in zip(found.columns.tolist(), scores.tolist(), strict=True)
        ]

    def candidates(self, rows: list[int], k: int) -> dict[int, tuple[Candidate, ...]]:
        """Return k candidates for each row, searching deeper for those that lose some to merging or filters."""
        searchable = min(len(self.alignment.sides(self.reverse)[1]), self.alignment.search_vocab)
        chosen: dict[int, tuple[Candidate, ...]] = {}
        depth = k + 4
        while rows:
            for row, ranked in zip(rows, self.ranked(np.array(rows), depth), strict=True):
                chosen[row] = self._choose(row, ranked, k)
            rows = [row for row in rows if len(chosen[row]) < k and depth < searchable]
            depth *= 4
        return chosen

    def guess(self, word: str, stand_in: StandIn | None, k: int) -> Entry:
        """Return the entry of an unknown word. Nothing measures a guess, so it has no confidence."""
        if stand_in is None:
            return Entry(word, known=False)
        queries, targets = self.alignment.sides(self.reverse)
        if stand_in.is_translation:
            spelled = Candidate(self.spell(targets.words[stand_in.row]), stand_in.similarity)
            copied = self.skip_identical and spelled.word.lower() == word.lower()
            return Entry(word, known=False) if copied else Entry(word, (spelled,), known=False, fallback="spelling")
        borrowed = self.candidates([stand_in.row], k)[stand_in.row]
        candidates = tuple(replace(each, confidence=None, accepted=False) for each in borrowed)
        return Entry(word, candidates, known=False, fallback=stand_in.kind, via=queries.words[stand_in.row])

    def _choose(self, row: int, ranked: list[Scored], k: int) -> tuple[Candidate, ...]:
        queries, targets = self.alignment.sides(self.reverse)
        accepted = self.accepted.get(row, [])
        barred = {self.spell(targets.words[column]) for column in self.rejected.get(row, [])}
        chosen: dict[str, Candidate] = {}
        for column, score, confidence in [*((column, 1.0, 1.0) for column in accepted), *ranked]:
            form = targets.words[column]
            word = self.spell(form)
            copied = self.skip_identical and queries.words[row].lower() in (form.lower(), word.lower())
            if word not in chosen and not copied and (word not in barred or column in accepted):
                count = None if targets.counts is None else int(targets.counts[column])
                chosen[word] = Candidate(word, score, confidence, count, accepted=column in accepted)
                if len(chosen) == k:
                    break
        return tuple(chosen.values())


def _by_query(alignment: Alignment, pairs: list[tuple[str, str]], reverse: bool) -> dict[int, list[int]]:
    grouped: dict[int, list[int]] = {}
    for row, column in known_pairs(pairs, alignment.source, alignment.target)[:, :: -1 if reverse else 1].tolist():
        grouped.setdefault(row, []).append(column)
    return grouped


def translate(
    alignment: Alignment,
    words: Iterable[str],
    k: int = 1,
    *,
    reverse: bool = False,
    retrieval: Retrieval | None = None,
    lemmatize_output: bool = False,
    lemmatizer: Lemmatizer | None = None,
    skip_identical: bool = False,
    fallback: bool = True,
    use_seed: bool = True,
) -> list[Entry]:
    """Return an entry for each word, in order. An unknown word's entry says so, and may have no candidates.

    Args:
        alignment: The model.
        words: They are normalised as the vocabulary was.
        k: Candidates for each word.
        reverse: Translate from the target language.
        retrieval: By default "rerank" if the model has a reranker, else "csls". A missing reranker is fitted now.
        lemmatize_output: Give lemmas. Candidates that share one merge at the best rank, and the list is refilled.
        lemmatizer: The lemmatiser for that; by default the model's, or the best for the language.
        skip_identical: Never answer with the word itself.
        fallback: Under "rerank", guess at unknown words by lemma or spelling.
        use_seed: Put the model's kept pairs first, and leave out its rejected ones.
    """
    check_integer("k", k, 1)
    if lemmatizer is not None and not lemmatize_output:
        raise InputError("--lemmatizer has no effect on a look-up without --lemmatize-output. Add that option.")
    words = [words] if isinstance(words, str) else list(words)
    queries, targets = alignment.sides(reverse)
    search = _Search(
        alignment,
        reverse,
        resolve_retrieval(alignment, retrieval),
        output_lemmatizer(targets, lemmatizer) if lemmatize_output else str,
        skip_identical,
        _by_query(alignment, alignment.seed.pairs if use_seed and alignment.keep_seed else [], reverse),
        _by_query(alignment, alignment.seed.rejected if use_seed else [], reverse),
    )
    rows = list(map(WordFinder(queries).find, words))
    found = search.candidates([row for row in dict.fromkeys(rows) if row is not None], k)
    stand_ins = StandIns(queries, targets.head(alignment.search_vocab))
    guessing = fallback and search.retrieval == "rerank"
    return [
        search.guess(word, stand_ins.find(word) if guessing else None, k)
        if row is None
        else Entry(word, found[row], count=None if queries.counts is None else int(queries.counts[row]))
        for word, row in zip(words, rows, strict=True)
    ]
