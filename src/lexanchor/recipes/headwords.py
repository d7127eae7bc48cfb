"""Choosing a lexicon's headwords: from the user's list, or by frequency, or as characteristic of the domain."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.entries import HeadwordOrder
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Callback
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.dictionaries.headword_lists import read_headwords
from lexanchor.formats.dictionaries.words import term_words
from lexanchor.formats.folders.manifests import is_stored_folder
from lexanchor.formats.folders.models import load_vectors
from lexanchor.lexicon.keyness import Frequency, by_keyness, frequency_in, general_frequency

WordList: TypeAlias = PathLike | Sequence[str] | None


class HeadwordChoice:
    """Reads and checks what it is given when it is made.

    Attributes:
        listed: The user's own words, or None.
    """

    def __init__(
        self,
        vectors: Vectors,
        words: WordList,
        order: HeadwordOrder | None,
        reference: PathLike | None,
        encoding: str,
        callback: Callback,
    ) -> None:
        self._vectors, self._order = vectors, order or ("domain" if reference else None)
        check_choice("order", order or "frequency", get_args(HeadwordOrder))
        if reference is not None and order == "frequency":
            raise InputError("--reference has no effect with --order frequency. Leave one of them out.")
        if isinstance(words, str | os.PathLike):
            words = read_headwords(words, encoding)
        self.listed = None if words is None else [word for each in words for word in term_words(each)]
        self._general = _general(vectors, reference, encoding, callback) if self._order == "domain" else None

    def headwords(
        self, groups: Mapping[str, Sequence[int]], headword_of: Callable[[str], str], searchable: int
    ) -> dict[str, str | None]:
        """Return headwords in order, each with the user's own spelling if she listed it.

        Args:
            groups: Each headword of the vocabulary, with the rows of its forms.
            headword_of: Finds the headword of any word.
            searchable: Without a list, a headword needs a form among so many rows.
        """
        chosen: dict[str, str | None] = {}
        if self.listed is None:
            chosen = dict.fromkeys(headword for headword, rows in groups.items() if rows[0] < searchable)
        for word in self.listed or ():
            chosen.setdefault(headword_of(word), word)
        if unknown := [word for headword, word in chosen.items() if headword not in groups]:
            warn(
                f"{len(unknown):,} of the {len(chosen):,} listed words are not in the vocabulary, such as "
                f"{unknown[0]!r}. They are kept, for you to translate."
            )
        known = {headword: groups.get(headword, ()) for headword in chosen}
        order = list(known)
        if self._general:
            order = by_keyness(known, self._vectors, self._general)
        elif (self.listed is None or self._order) and self._vectors.counts is not None:
            counts = self._vectors.counts.tolist()
            if self.listed is not None or len(groups) < len(counts):  # Single forms are in order already.
                order.sort(key=lambda headword: -sum(counts[row] for row in known[headword]))
        return {headword: chosen[headword] for headword in order}


def _general(vectors: Vectors, reference: PathLike | None, encoding: str, callback: Callback) -> Frequency:
    if reference is None:
        return general_frequency(vectors.text.language)
    if is_stored_folder(reference):
        return frequency_in(load_vectors(reference))
    from lexanchor.text.encode import read_corpus  # Numba is kept off the path of a plain lexicon.

    return frequency_in(read_corpus(reference, vectors.text, encoding=encoding, min_count=1, callback=callback))
