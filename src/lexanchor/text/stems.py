"""The lemma of a vocabulary's word."""

from collections.abc import Callable

from lexanchor.core.text_settings import TextSettings
from lexanchor.text.lemmatizers import has_lemmatizer
from lexanchor.text.normalize import word_normalizer


def lemma_function(text: TextSettings) -> Callable[[str], str]:
    """Return the language's lemmatiser. Words that are lemmas already, or have none, are their own."""
    if text.lemmatizer is not None or not has_lemmatizer(text.language):
        return str
    return word_normalizer(TextSettings(text.language, lemmatizer="default"))
