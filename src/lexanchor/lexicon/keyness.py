"""How characteristic words are of a corpus, against the language at large."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError, import_extra
from lexanchor.core.vectors import Vectors
from lexanchor.text.finder import WordFinder

# Added to both frequencies, per million, so that a word seen twice does not lead for being absent elsewhere.
_SMOOTHING = 20

Frequency = Callable[[str], float]


def per_million(vocabulary: Vectors | Corpus) -> NDArray[np.float64]:
    """Return each word's frequency. Without counts, Zipf's law gives it from the rank."""
    counts = vocabulary.count_array if isinstance(vocabulary, Corpus) else vocabulary.counts
    found = 1 / np.arange(1, len(vocabulary.words) + 1) if counts is None else np.asarray(counts, np.float64)
    # A phrase's occurrences are counted among those of its words already.
    return 1e6 * found / (found[[" " not in word for word in vocabulary.words]].sum() or 1)


def frequency_in(reference: Vectors | Corpus) -> Frequency:
    """Return the frequencies of the user's own general text."""
    find, frequencies = WordFinder(reference).find, per_million(reference)
    return lambda word: 0.0 if (row := find(word)) is None else float(frequencies[row])


def general_frequency(language: str | None) -> Frequency:
    """Return the frequencies that the package wordfreq has gathered for a language."""
    remedy = "Give general text in that language with --reference."
    if not language:
        raise InputError(f"--order domain needs the headwords' language, and the model records none. {remedy}")
    wordfreq = import_extra("wordfreq", "terms", "--order domain without --reference")
    from wordfreq.preprocess import preprocess_text

    from lexanchor.formats.parallel.sides import distance

    near = {code: far for code in wordfreq.available_languages() if (far := distance(language, code))}
    if not near:
        raise InputError(f"wordfreq has no general frequencies for the language {language!r}. {remedy}")
    code = min(near, key=near.__getitem__)
    table: Mapping[str, float] = wordfreq.get_frequency_dict(code)
    return lambda word: 1e6 * table.get(preprocess_text(word, code), 0)


def by_keyness(groups: Mapping[str, Sequence[int]], vectors: Vectors, general: Frequency) -> list[str]:
    """Order headwords, each with the rows of its forms, by the ratio of their frequency to the general one."""
    own = per_million(vectors)

    def elsewhere(word: str) -> float:
        # A phrase that is not listed is no commoner than its rarest word.
        return general(word) or min(map(general, word.split(" ")))

    def keyness(headword: str) -> float:
        rows = groups[headword]
        return (sum(own[row] for row in rows) + _SMOOTHING) / (
            sum(elsewhere(vectors.words[row]) for row in rows) + _SMOOTHING
        )

    return sorted(groups, key=keyness, reverse=True)
