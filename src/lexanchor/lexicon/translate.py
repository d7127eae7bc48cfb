"""Looking words up in an alignment."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.conversions import checked_words
from lexanchor.core.entries import Candidate, Entry, Retrieval
from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.vectors import Vectors
from lexanchor.lexicon.fallback import StandIn, StandIns
from lexanchor.lexicon.ranking import Scored, rank
from lexanchor.lexicon.reranker import reasons
from lexanchor.lexicon.verdicts import VerdictsByWord
from lexanchor.mapping.given import ModelLike, as_model
from lexanchor.text.finder import WordFinder
from lexanchor.text.normalize import spelling_normalizer, word_normalizer
from lexanchor.text.phrase_lemmas import with_phrase_lemmas

_BATCH = 2000
# Each takes about 200 bytes.
MAX_CANDIDATES = 10_000_000


def resolve_retrieval(alignment: Alignment, retrieval: Retrieval | None) -> Retrieval:
    """Return `retrieval`, or for None the model's best."""
    if retrieval is None:
        return "csls" if alignment.reranker is None else "rerank"
    check_choice("retrieval", retrieval, get_args(Retrieval))
    return retrieval


def output_lemmatizer(vectors: Vectors, lemmatizer: Lemmatizer | None) -> Callable[[str], str]:
    """Return the function from a word of `vectors` to its lemma: by `lemmatizer`, or else their language's."""
    if lemmatizer is None and vectors.text.lemmatizer is not None:
        return str  # They are lemmas already, and a second pass would turn "meeting" into "meet".
    text = replace(vectors.text, lemmatizer=lemmatizer or "default", lemma_table=None)
    return with_phrase_lemmas(word_normalizer(text), vectors.words)


@dataclass
class _Search:
    """One direction of a model, with the options of a look-up."""

    alignment: Alignment
    reverse: bool
    retrieval: Retrieval
    k: int
    lemmatize: Callable[[str], str] | None
    skip_identical: bool
    verdicts: VerdictsByWord
    explain: bool

    def candidates(self, asked: dict[str, int]) -> dict[str, tuple[Candidate, ...]]:
        """Return k candidates for each word from a row's ranking, searching deeper if merging or filters cost some."""
        queries, targets = self.alignment.sides(self.reverse)
        searchable = min(len(targets), self.alignment.search_vocab)
        chosen: dict[str, tuple[Candidate, ...]] = {}
        depth = min(self.k + 4, searchable)
        while asked:
            rankings = rank(self.alignment, np.array([*asked.values()]), depth, self.reverse, self.retrieval)
            for (word, row), ranking in zip(asked.items(), rankings, strict=True):
                chosen[word] = self.choose(word, ranking, queries.words[row])
            short = (word for word in asked if len(chosen[word]) < self.k and not self.verdicts.is_closed(word))
            asked = {word: asked[word] for word in short if depth < searchable}
            depth = min(4 * depth, searchable)
        return chosen

    def choose(self, word: str, ranking: list[Scored], via: str | None = None) -> tuple[Candidate, ...]:
        """Return up to k of the word's kept translations, then of the ranking. The verdicts on `via` count too."""
        targets = self.alignment.sides(self.reverse)[1]
        kept, rejected = self.verdicts.on(word)
        if via is not None and via != word:
            more_kept, more_rejected = self.verdicts.on(via)
            kept, rejected = [form for form in more_kept if form not in rejected], rejected + more_rejected
        if self.verdicts.is_closed(word) or self.verdicts.is_closed(via or word):
            ranking = []
        ranked = [(targets.words[column], score, confidence) for column, score, confidence in ranking]
        lemmatize, settled, barred = self.lemmatize or str, set(kept), set(rejected)
        if self.lemmatize and (kept or rejected):
            barred.update(map(spelling_normalizer(targets.text), rejected))
            # A kept word stands as it is if it is a lemma itself, or if its lemma was rejected.
            lemmas = {lemmatize(form) for form, _, _ in ranked}
            settled = {form for form in kept if form in lemmas or lemmatize(form) in barred}
        listed = chain(
            ((form, form if form in settled else lemmatize(form), 1.0, 1.0) for form in kept),
            ((form, lemmatize(form), score, confidence) for form, score, confidence in ranked),
        )
        chosen: dict[str, Candidate] = {}
        for form, translation, score, confidence in listed:
            copied = self.skip_identical and word.lower() in (form.lower(), translation.lower())
            allowed = translation in settled or (form not in rejected and translation not in barred)
            if allowed and not copied and translation not in chosen:
                count = _count(targets, form)
                why = self._reasons(via, form) if self.explain else {}
                chosen[translation] = Candidate(translation, score, confidence, count, translation in kept, why)
                if len(chosen) == self.k:
                    break
        return tuple(chosen.values())

    def _reasons(self, word: str | None, translation: str) -> dict[str, float]:
        queries, targets = self.alignment.sides(self.reverse)
        if word is None or translation not in targets.index:
            return {}
        return reasons(self.alignment, queries.index[word], targets.index[translation], self.reverse)

    def guess(self, word: str, stand_in: StandIn | None) -> Entry:
        """Return the entry of an unknown word. Nothing measures a guess, so it has no confidence."""
        unknown = Entry(word, self.choose(word, []), known=False, reverse=self.reverse)
        if stand_in is None or unknown.candidates:
            return unknown
        if stand_in.is_translation:
            found, via = self.choose(word, [(stand_in.row, stand_in.similarity, None)]), None
        else:
            found = self.candidates({word: stand_in.row})[word]
            via = self.alignment.sides(self.reverse)[0].words[stand_in.row]
        candidates = tuple(replace(each, confidence=None, accepted=False) for each in found)
        return replace(unknown, candidates=candidates, fallback=stand_in.kind, via=via) if found else unknown


def _count(vectors: Vectors, word: str) -> int | None:
    return None if vectors.counts is None or word not in vectors.index else int(vectors.counts[vectors.index[word]])


def translate(
    alignment: ModelLike,
    words: Iterable[str],
    k: int = 1,
    *,
    reverse: bool = False,
    retrieval: Retrieval | None = None,
    lemmatize_output: bool = False,
    lemmatizer: Lemmatizer | None = None,
    skip_identical: bool = False,
    fallback: bool = True,
    explain: bool = False,
    callback: Callback = ignore,
) -> list[Entry]:
    """Return an entry for each word, in order. An unknown word's entry says so, and may have no candidates.

    The model's kept pairs come first, and its rejected ones are left out. A closed word has no others.
    A failed model brings a warning.

    Args:
        alignment: The model, its folder, or a pair of aligned vectors.
        words: They are normalised as the vocabulary was.
        k: Candidates for each word.
        reverse: Translate from the target language.
        retrieval: By default "rerank" if the model has a reranker, else "csls". A missing reranker is fitted now.
        lemmatize_output: Give lemmas. Candidates that share one merge at the best rank, and the list is refilled.
        lemmatizer: The lemmatiser for that; by default the best for the language, unless the words are lemmas.
        skip_identical: Never answer with the word itself.
        fallback: Under "rerank", guess at unknown words by lemma or spelling.
        explain: Give each candidate the reranker's `reasons`.
        callback: Receives progress.
    """
    check_integer("k", k, 1)
    if lemmatizer is not None and not lemmatize_output:
        raise InputError("--lemmatizer has no effect on a look-up without --lemmatize-output. Add that option.")
    words, alignment = checked_words(words), as_model(alignment)
    queries, targets = alignment.sides(reverse)
    retrieval = resolve_retrieval(alignment, retrieval)
    if explain and retrieval != "rerank":
        raise InputError("--explain gives the reranker's reasons. Add --retrieval rerank.")
    lemmatize = output_lemmatizer(targets, lemmatizer) if lemmatize_output else None
    verdicts = VerdictsByWord(alignment, reverse)
    search = _Search(alignment, reverse, retrieval, k, lemmatize, skip_identical, verdicts, explain)
    rows = list(map(WordFinder(queries).find, words))
    asked = [(queries.words[row], row) for row in dict.fromkeys(rows) if row is not None]
    found: dict[str, tuple[Candidate, ...]] = {}
    wanted = len(asked) * min(k, len(targets), alignment.search_vocab)
    if wanted > MAX_CANDIDATES:
        raise InputError(
            f"{len(asked):,} words with -k {k} make {wanted:,} candidates, past the limit of {MAX_CANDIDATES:,}. "
            "Lower -k, or ask for fewer words."
        )
    warn_if_failed(alignment)
    for start in range(0, len(asked), _BATCH):
        callback(Progress("Translating", start, len(asked)))
        found |= search.candidates(dict(asked[start : start + _BATCH]))
    callback(Progress("Translating", len(asked), len(asked)))
    stand_ins = StandIns(queries, targets.head(alignment.search_vocab))
    return [
        search.guess(word, stand_ins.find(word) if fallback and retrieval == "rerank" else None)
        if row is None
        else Entry(word, found[queries.words[row]], count=_count(queries, queries.words[row]), reverse=reverse)
        for word, row in zip(words, rows, strict=True)
    ]
