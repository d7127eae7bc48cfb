"""From blocks of text to the ids of normalised words."""

from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.text_settings import TextSettings
from lexanchor.text.blocks import MAX_TOKEN_CHARACTERS, token_too_long
from lexanchor.text.characters import characters
from lexanchor.text.forms import FormTable, Tokens, with_room
from lexanchor.text.lemmatizers import load_lemmatizer, portable
from lexanchor.text.normalize import spelling_normalizer
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.segmenters import segmenter

# The first two ids: the end of a line, and a token of which nothing is left once it is normalised.
NEWLINE, NOTHING, FIRST_WORD = range(3)


class WordTable:
    """Numbers words in order of first appearance. Each form is normalised, and each spelling lemmatised, once."""

    def __init__(self, text: TextSettings, name: str) -> None:
        orthography = orthography_of(text)
        self._text = text = replace(text, orthography=orthography)
        self._name = name
        self._segment = segmenter(text)
        self._forms = FormTable(characters(text.word_chars, text.tokenizer in ("moses", "none"), orthography))
        self._spell = spelling_normalizer(text)
        self._lemmatize = None if text.lemmatizer is None else load_lemmatizer(text)
        self._lemmas = {"": ""}
        self._word_of_form = np.array([NEWLINE], np.int32)
        self._form_count = 1
        self.words = ["\n", ""]
        self._ids = {"\n": NEWLINE, "": NOTHING}

    def encode(self, block: str) -> tuple[Tokens, NDArray[np.int32]]:
        """Return the tokens of a block and their word ids."""
        return self.number(self._segment(block))

    def number(self, block: str) -> tuple[Tokens, NDArray[np.int32]]:
        """Like `encode`, for a block that has been through the settings' segmenter."""
        tokens, new_forms = self._forms.scan(block)
        if len(longest := max(new_forms, key=len, default="")) > MAX_TOKEN_CHARACTERS:
            raise token_too_long(self._name, longest)
        words = map(self._spell, new_forms)
        if self._lemmatize:
            words = map(self._lemma, words)
        ids, first = self._ids, self._form_count
        self._form_count += len(new_forms)
        self._word_of_form = with_room(self._word_of_form, self._form_count)
        self._word_of_form[first : self._form_count] = [ids.setdefault(word, len(ids)) for word in words]
        self.words += reversed(list(islice(reversed(ids), len(ids) - len(self.words))))
        return tokens, self._word_of_form.take(tokens.forms)

    def portable_settings(self) -> TextSettings:
        """Return the settings with what they need to spell and lemmatise the words seen so far after being saved."""
        return portable(self._text, filter(None, self._lemmas))

    def _lemma(self, word: str) -> str:
        lemma = self._lemmas.get(word)
        if lemma is None:
            assert self._lemmatize
            lemma = self._lemmas[word] = self._lemmatize(word)
        return lemma
