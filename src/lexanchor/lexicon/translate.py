"""Looking words up in an alignment."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.entries import Candidate, Entry, Retrieval
from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.vectors import Vectors
from lexanchor.lexicon.fallback import StandIn, StandIns
from lexanchor.lexicon.ranking import Scored, rank
from lexanchor.lexicon.verdicts import Verdicts
from lexanchor.text.finder import WordFinder
from lexanchor.text.normalize import word_normalizer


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
    k: int
    spell: Callable[[str], str]
    skip_identical: bool
    verdicts: Verdicts

    def candidates(self, asked: dict[str, int]) -> dict[str, tuple[Candidate, ...]]:
        """Return k candidates for each word from a row's ranking, searching deeper if merging or filters cost some."""
        searchable = min(len(self.alignment.sides(self.reverse)[1]), self.alignment.search_vocab)
        chosen: dict[str, tuple[Candidate, ...]] = {}
        depth = self.k + 4
        while asked:
            rankings = rank(self.alignment, np.array([*asked.values()]), depth, self.reverse, self.retrieval)
            chosen |= {word: self.choose(word, ranking) for word, ranking in zip(asked, rankings, strict=True)}
            asked = {word: row for word, row in asked.items() if len(chosen[word]) < self.k and depth < searchable}
            depth *= 4
        return chosen

    def choose(self, word: str, ranking: list[Scored]) -> tuple[Candidate, ...]:
        """Return the word's accepted translations, then those of the ranking that are allowed, up to k."""
        targets = self.alignment.sides(self.reverse)[1]
        accepted, rejected = self.verdicts.on(word)
        barred = set(map(self.spell, rejected))
        ranked = ((targets.words[column], score, confidence) for column, score, confidence in ranking)
        chosen: dict[str, Candidate] = {}
        for form, score, confidence in chain(((form, 1.0, 1.0) for form in accepted), ranked):
            translation = self.spell(form)
            copied = self.skip_identical and word.lower() in (form.lower(), translation.lower())
            if translation not in chosen and not copied and (form in accepted or translation not in barred):
                chosen[translation] = Candidate(translation, score, confidence, _count(targets, form), form in accepted)
                if len(chosen) == self.k:
                    break
        return tuple(chosen.values())

    def guess(self, word: str, stand_in: StandIn | None) -> Entry:
        """Return the entry of an unknown word. Nothing measures a guess, so it has no confidence."""
        if stand_in is None or self.verdicts.on(word)[0]:
            return Entry(word, self.choose(word, []), known=False)
        if stand_in.is_translation:
            candidates, via = self.choose(word, [(stand_in.row, stand_in.similarity, None)]), None
        else:
            candidates = tuple(replace(each, confidence=None) for each in self.candidates({word: stand_in.row})[word])
            via = self.alignment.sides(self.reverse)[0].words[stand_in.row]
        return Entry(word, candidates, known=False, fallback=stand_in.kind if candidates else None, via=via)


def _count(vectors: Vectors, word: str) -> int | None:
    return None if vectors.counts is None or word not in vectors.index else int(vectors.counts[vectors.index[word]])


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
    retrieval = resolve_retrieval(alignment, retrieval)
    spell = output_lemmatizer(targets, lemmatizer) if lemmatize_output else str
    search = _Search(alignment, reverse, retrieval, k, spell, skip_identical, Verdicts(alignment, reverse, use_seed))
    rows = list(map(WordFinder(queries).find, words))
    found = search.candidates({queries.words[row]: row for row in rows if row is not None})
    stand_ins = StandIns(queries, targets.head(alignment.search_vocab))
    return [
        search.guess(word, stand_ins.find(word) if fallback and retrieval == "rerank" else None)
        if row is None
        else Entry(word, found[queries.words[row]], count=_count(queries, queries.words[row]))
        for word, row in zip(words, rows, strict=True)
    ]
