"""The steps from a model to a lexicon's entries."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from lexanchor.core.alignment import Alignment
from lexanchor.core.entries import Entry
from lexanchor.core.events import Callback, Progress
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.lexicon.verdicts import VerdictsByWord
from lexanchor.recipes.headwords import HeadwordChoice
from lexanchor.text.finder import WordFinder

# What is imported late loads Numba and SciPy, which a plain lexicon of forms does without.
if TYPE_CHECKING:
    from lexanchor.lexicon.lemmas import Lemmas
    from lexanchor.lexicon.usage import Usage

_BATCH = 2000
Examples = Mapping[str, Sequence[str]]


@dataclass
class EntryMaker:
    """One direction of a model.

    Attributes:
        as_lemmas: Whether an entry gathers the forms of a lemma.
        lemmatizers: For the headwords and the translations, in place of their languages' best.
        sentences: Examples for the source and the target, in place of the model's own.
        look_up: Takes words and k, and gives their entries.
    """

    alignment: Alignment
    reverse: bool
    as_lemmas: bool
    lemmatizers: tuple[Lemmatizer | None, Lemmatizer | None]
    sentences: tuple[Examples | None, Examples | None]
    look_up: Callable[[list[str], int], list[Entry]]
    callback: Callback

    @cached_property
    def _usages(self) -> list["Usage"]:
        from lexanchor.lexicon.usage import Usage

        return [Usage(self.alignment, side, self.sentences[side]) for side in ((1, 0) if self.reverse else (0, 1))]

    @cached_property
    def _lemmas(self) -> list["Lemmas"]:
        from lexanchor.lexicon.lemmas import Lemmas

        found: list[Lemmas] = []
        for usage, lemmatizer in zip(self._usages, self.lemmatizers, strict=True):
            self.callback(Progress("Gathering forms", len(found), 2))
            found.append(Lemmas(usage.vectors, usage.capitals, lemmatizer))
        self.callback(Progress("Gathering forms", 2, 2))
        return found

    def chosen(self, choice: HeadwordChoice) -> dict[str, str | None]:
        """Return every headword that may have an entry, in order, and the user's spelling of those that she listed."""
        vectors, searchable = self.alignment.sides(self.reverse)[0], self.alignment.search_vocab
        if self.as_lemmas:
            return choice.headwords(self._lemmas[0].forms, self._lemmas[0].headword_of, searchable)
        groups = {word: [row] for row, word in enumerate(vectors.words) if any(map(str.isalnum, word))}
        return choice.headwords(groups, WordFinder(vectors).entry, searchable)

    def entries(self, headwords: Mapping[str, str | None], k: int, most: int | None, keep_copies: bool) -> list[Entry]:
        """Return the entries of the first headwords, `most` of them at most."""
        words = list(headwords)
        found = (
            list(self._pooled(words, k, most, keep_copies))[:most] if self.as_lemmas else self.look_up(words[:most], k)
        )
        return [_spelled_as(entry, headwords[entry.word]) for entry in found]

    def _pooled(self, headwords: list[str], k: int, most: int | None, keep_copies: bool) -> Iterator[Entry]:
        from lexanchor.lexicon.copies import Copies
        from lexanchor.lexicon.pooling import Pooling

        verdicts = VerdictsByWord(self.alignment, self.reverse)
        pooling = Pooling(self._lemmas[0], self._lemmas[1], verdicts, self.look_up, k + 1)
        copies, their_copies = Copies(self._usages[0], self._lemmas[1]), Copies(self._usages[1], self._lemmas[0])

        def without_quoted(entry: Entry) -> Entry:
            """The "sheet" of a program in a German text does not translate "sheet"."""
            kept = [
                each
                for each in entry.candidates
                if each.accepted or entry.is_name or each.word != entry.word or not their_copies.is_quoted(each.word)
            ]
            return replace(entry, candidates=tuple(kept[:k]))

        def is_wanted(entry: Entry) -> bool:
            return (
                keep_copies
                or any(verdicts.on(entry.word))
                or verdicts.is_closed(entry.word)
                or not entry.forms
                or copies.is_word(entry)
            )

        wanted, made, start = min(most or len(headwords), len(headwords)), 0, 0
        while made < wanted and start < len(headwords):
            self.callback(Progress("Making entries", made, wanted))
            size = min(_BATCH, wanted - made + 100)
            batch = list(filter(is_wanted, pooling.entries(headwords[start : start + size])))
            made, start = made + len(batch), start + size
            yield from map(without_quoted, batch)
        self.callback(Progress("Making entries", wanted, wanted))

    def quoted(self, entries: Sequence[Entry], with_usage: bool) -> list[Entry]:
        """Return the entries with an example for each candidate."""
        from lexanchor.lexicon.quoting import Quoter, with_examples

        def forms_in(side: int) -> Callable[[str], Sequence[str]]:
            if not self.as_lemmas:
                return lambda word: [word]
            lemmas = self._lemmas[side]
            return lambda word: [lemmas.vectors.words[row] for row in lemmas.rows(word)] or [word]

        transforms = self.alignment.transforms(self.reverse)
        heads, others = (Quoter(self._usages[side], transforms[side], forms_in(side)) for side in (0, 1))
        found: list[Entry] = []
        for entry in entries:
            if not len(found) % 200:
                self.callback(Progress("Choosing examples", len(found), len(entries)))
            found.append(with_examples(entry, heads, others, with_usage))
        self.callback(Progress("Choosing examples", len(entries), len(entries)))
        return found


def _spelled_as(entry: Entry, listed: str | None) -> Entry:
    """The capitals in a user's own list outrank the corpus's."""
    is_hers = listed is not None and listed != listed.lower() and listed.lower() == entry.word.lower()
    return replace(entry, written=listed) if is_hers else entry
