"""The results of look-ups."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Retrieval: TypeAlias = Literal["cosine", "csls", "rerank"]
Fallback: TypeAlias = Literal["lemma", "spelling"]
EntryKind: TypeAlias = Literal["forms", "lemmas"]
HeadwordOrder: TypeAlias = Literal["frequency", "domain"]


@dataclass(frozen=True)
class Quotation:
    """A sentence of a corpus. The word that it shows is text[start:end]."""

    text: str
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Candidate:
    """One proposed translation.

    Attributes:
        word: The translation.
        score: Higher is better: a cosine, a CSLS score, or the reranker's probability.
        confidence: The estimated chance that it is right, from 0 to 1; None without the reranker.
        count: Occurrences in the corpus, when known.
        accepted: Whether it is a kept pair of the user's dictionary.
        reasons: With `explain`, the log odds by which each kind of evidence favours it over the word's other
            candidates, strongest first.
        written: The translation in its usual capitals, in an entry of lemmas.
        example: A sentence with the headword, in which this translation is likely.
        example_translation: That sentence in the other language, if it is from parallel text.
        usage: Failing that, a sentence of the other corpus with the translation in it.
    """

    word: str
    score: float
    confidence: float | None = None
    count: int | None = None
    accepted: bool = False
    reasons: Mapping[str, float] = field(default_factory=dict, compare=False)
    written: str | None = None
    example: Quotation | None = None
    example_translation: Quotation | None = None
    usage: Quotation | None = None


@dataclass(frozen=True)
class Entry:
    """A word and its translations.

    Attributes:
        word: The word as it was asked for.
        candidates: Best first; empty when nothing was found.
        known: Whether the word is in the vocabulary.
        count: Occurrences in the corpus, when known.
        fallback: How an unknown word was translated all the same.
        via: The vocabulary word that the fallback went through, if any.
        reverse: Whether the word is of the model's target language.
        written: The headword in its usual capitals, in an entry of lemmas.
        forms: Its attested forms and their counts, commonest first, in an entry of lemmas. `count` is their total.
        is_stem: Whether the forms were grouped by a learned stem, for want of a lemmatiser.
        is_name: Whether the headword is likely to be a proper name.
    """

    word: str
    candidates: tuple[Candidate, ...] = ()
    known: bool = True
    count: int | None = None
    fallback: Fallback | None = None
    via: str | None = None
    reverse: bool = False
    written: str | None = None
    forms: Mapping[str, int | None] = field(default_factory=dict, hash=False)
    is_stem: bool = False
    is_name: bool = False
