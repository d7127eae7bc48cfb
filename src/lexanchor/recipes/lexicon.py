"""A bilingual lexicon of a model's most frequent words."""

from dataclasses import replace
from itertools import islice

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_integer, check_number
from lexanchor.core.entries import Entry, Retrieval
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.lexicon.translate import resolve_retrieval, translate

_BATCH = 2000


def build_lexicon(
    alignment: Alignment,
    *,
    k: int = 1,
    headwords: int | None = None,
    min_confidence: float | None = None,
    reverse: bool = False,
    retrieval: Retrieval | None = None,
    lemmatize_output: bool = False,
    lemmatizer: Lemmatizer | None = None,
    callback: Callback = ignore,
) -> list[Entry]:
    """Translate the most frequent words, leaving out those without a letter or digit.

    Args:
        alignment: The model.
        k: Candidates for each word.
        headwords: How many words; None takes every searchable one.
        min_confidence: Drop candidates below it, unless they were accepted, and words that are left with none.
        reverse: Take the headwords from the target language. Give `write_lexicon` the same value.
        retrieval: As in `translate`.
        lemmatize_output: As in `translate`.
        lemmatizer: As in `translate`.
        callback: Receives progress.

    Raises:
        InputError: `min_confidence` is given, but nothing estimates a confidence.
    """
    check_integer("k", k, 1)
    check_integer("headwords", headwords, 1)
    check_number("min_confidence", min_confidence, 0, 1)
    retrieval = resolve_retrieval(alignment, retrieval)
    if min_confidence is not None and retrieval != "rerank":
        cause, remedy = (
            ("this model has none", "train with the default recipe")
            if alignment.reranker is None
            else (f"--retrieval {retrieval} does not use it", "give --retrieval rerank")
        )
        raise InputError(f"--min-confidence needs the reranker, and {cause}. Leave it out, or {remedy}.")
    searchable = islice(alignment.sides(reverse)[0].words, alignment.search_vocab)
    words = list(islice((word for word in searchable if any(map(str.isalnum, word))), headwords))
    entries: list[Entry] = []
    for start in range(0, len(words), _BATCH):
        callback(Progress("Translating", start, len(words)))
        entries += translate(
            alignment,
            words[start : start + _BATCH],
            k,
            reverse=reverse,
            retrieval=retrieval,
            lemmatize_output=lemmatize_output,
            lemmatizer=lemmatizer,
        )
    callback(Progress("Translating", len(words), len(words)))
    return entries if min_confidence is None else _confident(entries, min_confidence)


def _confident(entries: list[Entry], least: float) -> list[Entry]:
    kept = []
    for entry in entries:
        candidates = tuple(each for each in entry.candidates if each.accepted or (each.confidence or 0) >= least)
        if candidates:
            kept.append(replace(entry, candidates=candidates))
    if not kept:
        warn(f"No candidate reaches a confidence of {least}. Lower --min-confidence.")
    return kept
