"""A vocabulary's words, gathered under their lemmas."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from lexanchor.core.languages import key_among
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.transform import unit_rows
from lexanchor.core.vectors import Vectors
from lexanchor.text.capitals import with_capitals
from lexanchor.text.finder import WordFinder
from lexanchor.text.lemmatizers import has_lemmatizer, load_lemmatizer
from lexanchor.text.normalize import spelling_normalizer
from lexanchor.text.stems import stem_function

# A form must be nearer to its learned stem than this share of pairs of words are to each other.
_NEARER_THAN = 0.95
_SAMPLE = 300
# These write every noun with a capital, so there it marks no name.
_CAPITAL_NOUNS = frozenset(("de", "lb", "gsw", "bar", "nds", "ksh", "pdc", "stq", "frr"))


class Lemmas:
    """Groups of forms. Each is known by its headword, spelled as the vocabulary would spell it.

    Attributes:
        forms: Headword to the rows of its forms, commonest first. The groups are in order of their commonest forms.
        are_stems: Whether the language has no lemmatiser, so that endings were learned from its words.
    """

    def __init__(self, vectors: Vectors, capitals: Mapping[str, str], lemmatizer: Lemmatizer | None = None) -> None:
        self.vectors, self._capitals, text = vectors, capitals, vectors.text
        self._finder = WordFinder(vectors)
        self._fold = spelling_normalizer(replace(text, case="lower"))
        self.are_stems = lemmatizer is None and text.lemmatizer is None and not has_lemmatizer(text.language)
        self._lemma = cache(self._lemmatizer(lemmatizer))
        groups: dict[str, list[int]] = {}
        for row, word in enumerate(vectors.words):
            groups.setdefault(self._group_of(word), []).append(row)
        self._headwords = {group: self._headword(group, rows) for group, rows in groups.items()}
        self.forms: dict[str, list[int]] = {}
        self._written: dict[str, str] = {}
        for group, rows in groups.items():
            headword, self._written[headword] = self._headwords[group]
            self.forms.setdefault(headword, []).extend(rows)
        self._of_row = {row: headword for headword, rows in self.forms.items() for row in rows}

    def headword_of(self, word: str) -> str:
        """Return the headword that a word stands under, or the word as the vocabulary would spell it."""
        entry = self._finder.entry(word)
        if entry in self.vectors.index:
            return self._of_row[self.vectors.index[entry]]
        return entry if entry in self.forms else self._headwords.get(self._group_of(entry), (entry,))[0]

    def is_form_of(self, word: str, headword: str) -> bool:
        """Whether a word, in any capitals, is a headword or one of its attested forms."""
        row = self._finder.find(word)
        return word.lower() == headword.lower() or (row is not None and self._of_row[row] == headword)

    def rows(self, headword: str) -> list[int]:
        """Return the rows of a headword's forms. A form that is no headword stands for itself."""
        index = self.vectors.index
        return self.forms.get(headword, [index[headword]] if headword in index else [])

    def written(self, word: str) -> str:
        """Return a headword, or any word, in its usual capitals."""
        return self._written.get(word) or self._capitals.get(word, word)

    def count(self, headword: str) -> int | None:
        """Return the occurrences of all its forms."""
        counts, rows = self.vectors.counts, self.rows(headword)
        return int(counts[rows].sum()) if counts is not None and rows else None

    def looks_like_name(self, headword: str) -> bool | None:
        """Say whether its capitals are a name's, or None if they cannot tell."""
        written = self.written(headword)
        if written.upper() == written.lower() or not (self._capitals or self.vectors.text.case == "keep"):
            return None
        if not written.split(" ")[-1][:1].isupper() or len(written) == 1:
            return False
        return None if key_among(self.vectors.text.language, _CAPITAL_NOUNS) else True

    def _lemmatizer(self, choice: Lemmatizer | None) -> Callable[[str], str]:
        text = self.vectors.text
        if self.are_stems:
            return self._checked_stems()
        if choice is None and text.lemmatizer is not None:
            return str  # They are lemmas already.
        return load_lemmatizer(replace(text, lemmatizer=choice or "default", lemma_table=None))

    def _checked_stems(self) -> Callable[[str], str]:
        index, matrix = self.vectors.index, self.vectors.matrix
        stem = stem_function(self.vectors.text, index)
        sample = unit_rows(matrix[:: max(1, len(matrix) // _SAMPLE)])
        least = np.quantile(sample @ sample.T, _NEARER_THAN)

        def are_unrelated(word: str, other: str) -> bool:
            """Whether two words are used no more alike than any two, as "card" and "car" are."""
            return word in index and np.dot(*unit_rows(matrix[[index[word], index[other]]])) < least

        def checked(written: str) -> str:
            word = self._finder.entry(written)
            while (shorter := stem(word)) != word and not are_unrelated(word, shorter):
                word = shorter
            return word

        return checked

    def _group_of(self, word: str) -> str:
        """Return the folded lemma. That of a phrase, word by word, is only a key, and need not be grammatical."""
        written = self._capitals.get(word, word)
        lemma = " ".join(self._fold(self._lemma(part)) for part in written.split(" "))
        # The name Torres is no plural of torre.
        is_namesake = written != written.lower() and lemma in self.vectors.index and lemma not in self._capitals
        return self._fold(word) if is_namesake and self.vectors.text.case == "lower" else lemma

    def _headword(self, group: str, rows: list[int]) -> tuple[str, str]:
        """Return a group's headword as the vocabulary would spell it, and in its usual capitals."""
        forms = [self.vectors.words[row] for row in rows]
        word = next((form for form in forms if self._fold(form) == group), None)
        if word is None and " " in group:  # the phrase with the most words in their dictionary form
            word = max(forms, key=lambda form: len({*self._fold(form).split()} & {*group.split()}))
        if word is not None:
            # The name Linda lends no capital to the verb whose commonest form is kulinda.
            return word, self._capitals.get(word, word) if forms[0] in self._capitals or " " in word else word
        written = with_capitals(group, self._capitals.get(forms[0], forms[0]), self._fold)
        return self._finder.entry(written), written
