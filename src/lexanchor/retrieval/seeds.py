"""Seed dictionaries, as (n, 2) arrays of source and target rows."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from lexanchor.core.checks import check_choice
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.core.verdicts import Verdicts
from lexanchor.retrieval.seed_checks import check_languages
from lexanchor.text.finder import WordFinder

Vocabulary: TypeAlias = Vectors | Corpus


def _as_array(pairs: Iterable[tuple[int, int]]) -> Ints:
    return np.array(list(dict.fromkeys(pairs)), np.int64).reshape(-1, 2)


def no_pairs() -> Ints:
    """Return an empty dictionary."""
    return _as_array([])


def identical_pairs(source: Vocabulary, target: Vocabulary) -> Ints:
    """Pair the words that are spelled alike on both sides."""
    return _as_array((row, target.index[word]) for row, word in enumerate(source.words) if word in target.index)


def numeral_pairs(source: Vocabulary, target: Vocabulary) -> Ints:
    """Pair the identical words that consist of the digits 0 to 9."""
    return _as_array(
        (row, target.index[word])
        for row, word in enumerate(source.words)
        if word.isascii() and word.isdigit() and word in target.index
    )


def _locate(
    pairs: list[tuple[str, str]], source: Vocabulary, target: Vocabulary
) -> tuple[list[tuple[int, int]], list[tuple[str, str]]]:
    """Return the rows of the pairs whose words are both known, and the other pairs."""
    found, missing = [], []
    if pairs:
        find_source, find_target = WordFinder(source).find, WordFinder(target).find
        for pair in pairs:
            row, column = find_source(pair[0]), find_target(pair[1])
            if row is None or column is None:
                missing.append(pair)
            else:
                found.append((row, column))
    return found, missing


def known_pairs(pairs: list[tuple[str, str]], source: Vocabulary, target: Vocabulary) -> Ints:
    """Return the rows of the pairs whose words are both in the vocabularies, in order and without repeats."""
    return _as_array(_locate(pairs, source, target)[0])


def dictionary_pairs(dictionary: Dictionary, source: Vocabulary, target: Vocabulary) -> Ints:
    """Like `known_pairs`, for a user's dictionary: warn of the entries that are skipped.

    Raises:
        InputError: Its columns are swapped, or one is in another language.
    """
    check_languages(dictionary.pairs, source, target)
    found, missing = _locate(dictionary.pairs, source, target)
    if missing:
        has_phrases = any(" " in word for pair in missing for word in pair)
        needs_option = has_phrases and not any(" " in word for side in (source, target) for word in side.words)
        warn(
            f"Skipped {len(missing):,} of {len(dictionary):,} dictionary pairs that have a word outside the "
            f"vocabularies, such as '{missing[0][0]}' – '{missing[0][1]}'."
            + " Phrases need train --phrases."
            * needs_option
        )
    return _as_array(found)


def rejected_pairs(verdicts: Verdicts, source: Vocabulary, target: Vocabulary) -> Ints:
    """Return the rows of the rejected pairs. Among lemmas, rejecting "dogs" does not undo accepting "dog"."""
    rejected = known_pairs(verdicts.rejected, source, target)
    if not len(rejected) or (source.text.lemmatizer is None and target.text.lemmatizer is None):
        return rejected
    return without(rejected, known_pairs(verdicts.accepted, source, target))


def without(pairs: Ints, unwanted: Ints) -> Ints:
    """Return the pairs that are not among `unwanted`."""
    return pairs[~np.isin(pair_keys(pairs), pair_keys(unwanted))]


def pair_keys(pairs: Ints) -> Ints:
    """Return one integer for each pair along the last axis."""
    return (pairs[..., 0].astype(np.int64) << 32) | pairs[..., 1]


def seed_pairs(
    source: Vocabulary, target: Vocabulary, init: str, given: Dictionary, verdicts: Verdicts, required: bool = True
) -> Ints:
    """Return the dictionary's pairs, then those that `init` gives, less the rejected ones.

    Raises:
        InputError: No pair is left, although the dictionary should have given some, or `init` is `required` to.
    """
    check_choice("init", init, ("identical", "numerals", "none"))
    parts = [dictionary_pairs(given, source, target)]
    if init != "none":
        parts.append((identical_pairs if init == "identical" else numeral_pairs)(source, target))
    pairs = without(_as_array(map(tuple, np.concatenate(parts).tolist())), rejected_pairs(verdicts, source, target))
    if not len(pairs) and ((init != "none" and required) or given.pairs):
        causes = ["no pair of the dictionary has both its words in the vocabularies"] if given.pairs else []
        if init != "none":
            causes.append(f"the vocabularies share no {'words' if init == 'identical' else 'numerals'}")
        raise InputError(
            f"The seed dictionary is empty: {' and '.join(causes)}. "
            "Give --dictionary with the source language in its first column, or choose another --init."
        )
    return pairs


def to_dictionary(pairs: Ints, source: Vocabulary, target: Vocabulary) -> Dictionary:
    """Spell out pairs of rows."""
    return Dictionary([(source.words[row], target.words[column]) for row, column in pairs.tolist()])
