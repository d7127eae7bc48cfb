"""The results of look-ups."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Retrieval: TypeAlias = Literal["cosine", "csls", "rerank"]
Fallback: TypeAlias = Literal["lemma", "spelling"]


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
    """

    word: str
    score: float
    confidence: float | None = None
    count: int | None = None
    accepted: bool = False
    reasons: Mapping[str, float] = field(default_factory=dict, compare=False)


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
    """

    word: str
    candidates: tuple[Candidate, ...] = ()
    known: bool = True
    count: int | None = None
    fallback: Fallback | None = None
    via: str | None = None
    reverse: bool = False
