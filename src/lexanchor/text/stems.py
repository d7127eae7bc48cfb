"""The lemma of a vocabulary's word: from a lemmatiser, or else by taking off an ending that many words have."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from lexanchor.core.text_settings import TextSettings
from lexanchor.text.lemmatizers import has_lemmatizer
from lexanchor.text.normalize import word_normalizer

# An ending turns at least this many of the commonest words into other words.
_LEAST_STEMS = 100
_COMMON_WORDS = 25_000
_STEM_LETTERS = 4


def lemma_function(text: TextSettings) -> Callable[[str], str]:
    """Return the language's lemmatiser. Words that are lemmas already, or have none, are their own."""
    if text.lemmatizer is not None or not has_lemmatizer(text.language):
        return str
    return word_normalizer(TextSettings(text.language, lemmatizer="default", orthography=text.orthography))


def stem_function(text: TextSettings, ranks: Mapping[str, int]) -> Callable[[str], str]:
    """Return the language's lemmatiser or, if it has none, one learned from its words, which come commonest first."""
    if text.lemmatizer is not None or has_lemmatizer(text.language):
        return lemma_function(text)

    def splits(word: str) -> Iterator[tuple[str, str]]:
        if word[:1].isalpha():
            # A Korean syllable or a Chinese character says as much as two letters.
            shortest = _STEM_LETTERS // 2 if unicodedata.east_asian_width(word[0]) == "W" else _STEM_LETTERS
            cuts = range(max(shortest, len(word) - 2 * shortest), len(word))
            yield from ((word[:at], word[at:]) for at in cuts if word[:at] in ranks)

    stems = Counter(ending for word in islice(ranks, _COMMON_WORDS) for _, ending in splits(word))

    def stem(word: str) -> str:
        # A much rarer word is more likely a fragment, or a chance likeness.
        rarest = 5 * ranks.get(word, len(ranks)) + 1000
        found = (start for start, ending in splits(word) if stems[ending] >= _LEAST_STEMS and ranks[start] < rarest)
        return min(found, key=ranks.__getitem__, default=word)

    return stem
