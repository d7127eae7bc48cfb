"""Entries of lemmas, whose translations are pooled over their forms."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from lexanchor.core.entries import Candidate, Entry
from lexanchor.lexicon.copies import has_letters
from lexanchor.lexicon.lemmas import Lemmas
from lexanchor.lexicon.verdicts import VerdictsByWord

# Rarer forms have too little weight to change an entry.
_FORMS_ASKED = 8
# Forms of one translation fill a list, so each is searched this much deeper.
_FURTHER_CANDIDATES = 4
# A translation with this confidence is trusted to tell a name from a word.
_SURE = 0.8


class Pooling:
    """One direction of a model. `look_up` takes words and k, and gives their entries."""

    def __init__(
        self,
        heads: Lemmas,
        others: Lemmas,
        verdicts: VerdictsByWord,
        look_up: Callable[[list[str], int], list[Entry]],
        k: int,
    ) -> None:
        self._heads, self._others, self._verdicts, self._look_up, self._k = heads, others, verdicts, look_up, k

    def entries(self, headwords: Sequence[str]) -> list[Entry]:
        """Return the entry of each headword."""
        words = self._heads.vectors.words
        asked = {each: [words[row] for row in self._heads.rows(each)[:_FORMS_ASKED]] or [each] for each in headwords}
        forms = list(dict.fromkeys(form for each in asked.values() for form in each))
        found = dict(zip(forms, self._look_up(forms, self._k + _FURTHER_CANDIDATES), strict=True))
        return [self._entry(headword, [found[form] for form in each]) for headword, each in asked.items()]

    def _entry(self, headword: str, forms: list[Entry]) -> Entry:
        heads, others = self._heads, self._others
        kept, rejected = self._verdicts.on(headword)
        candidates = [Candidate(word, 1.0, 1.0, accepted=True) for word in kept]
        if not self._verdicts.is_closed(headword):
            judged = {*kept, *rejected, *map(others.headword_of, kept)}
            candidates += [each for each in self._pooled(forms) if each.word not in judged]
        shown = (
            replace(each, written=others.written(each.word), count=others.count(each.word))
            for each in candidates[: self._k]
        )
        words, counts = heads.vectors.words, heads.vectors.counts
        entry = Entry(
            headword,
            tuple(shown),
            forms[0].known,
            heads.count(headword),
            reverse=forms[0].reverse,
            written=heads.written(headword),
            forms={words[row]: None if counts is None else int(counts[row]) for row in heads.rows(headword)},
        )
        if is_name := self._is_name(entry):  # Windows is no window in either language.
            named = (
                replace(each, word=headword, written=entry.written)
                if each.word == headword
                or (not each.accepted and headword not in rejected and others.is_form_of(headword, each.word))
                else each
                for each in entry.candidates
            )
            entry = replace(entry, candidates=tuple(named))
        return replace(entry, is_stem=heads.are_stems and len(entry.forms) > 1, is_name=is_name)

    def _pooled(self, forms: list[Entry]) -> list[Candidate]:
        """Return the translations by their mean score over the forms, each of which weighs as its count's root."""
        weights = [(form.count or 1) ** 0.5 * bool(form.candidates) for form in forms]
        is_chance = all(each.confidence is not None for form in forms for each in form.candidates)
        gains: dict[str, float] = defaultdict(float)
        best: dict[str, tuple[float, Candidate]] = {}
        base = 0.0
        for form, weight in zip(forms, weights, strict=True):
            # What a form does not list has no chance, or scores no more than the last that it does list.
            floor = 0 if is_chance or not weight else form.candidates[-1].score
            base += weight * floor
            listed = {self._others.headword_of(each.word): each for each in reversed(form.candidates)}
            for word, each in reversed(listed.items()):
                gains[word] += (gain := weight * (each.score - floor))
                if word not in best or gain > best[word][0]:
                    best[word] = gain, each
        scores = {word: (base + gain) / sum(weights) for word, gain in gains.items() if has_letters(word)}
        return [
            Candidate(word, scores[word], scores[word] if is_chance else None, reasons=best[word][1].reasons)
            for word in sorted(scores, key=scores.__getitem__, reverse=True)
        ]

    def _is_name(self, entry: Entry) -> bool:
        first = next(iter(entry.candidates), None)
        own, other = self._heads.looks_like_name(entry.word), first and self._others.looks_like_name(first.word)
        # A title such as President, or an English month, has a capital in only one of the languages.
        is_sure = first and (first.confidence or 0) >= _SURE and not self._others.is_form_of(entry.word, first.word)
        return bool(other) if own is None else own and not (other is False and is_sure)
