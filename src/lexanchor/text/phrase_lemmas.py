"""The dictionary form of a phrase."""

from collections.abc import Callable, Sequence
from functools import cache


def with_phrase_lemmas(lemmatize: Callable[[str], str], vocabulary: Sequence[str]) -> Callable[[str], str]:
    """Extend a lemmatiser to the phrases of a vocabulary, which comes commonest first.

    Word by word, "united states" would become "unite state". So phrases whose words have the same lemmas share the one
    that is written as those lemmas, or else the commonest.
    """
    of_word = cache(lemmatize)

    def word_by_word(phrase: str) -> str:
        return " ".join(map(of_word, phrase.split(" ")))

    @cache
    def shared() -> dict[str, str]:
        chosen: dict[str, str] = {}
        for phrase in vocabulary:
            if " " in phrase and ((lemmas := word_by_word(phrase)) == phrase or lemmas not in chosen):
                chosen[lemmas] = phrase
        return chosen

    return lambda entry: shared().get(word_by_word(entry), entry) if " " in entry else lemmatize(entry)
