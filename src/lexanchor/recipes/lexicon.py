"""A bilingual lexicon of a model's most frequent words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_integer, check_number
from lexanchor.core.entries import Entry, Retrieval
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Callback, ignore
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.files import lexicon_writer
from lexanchor.formats.dictionaries.lexicons import ACCEPT, Lexicon, Remark
from lexanchor.lexicon.translate import resolve_retrieval, translate
from lexanchor.lexicon.verdicts import remarks
from lexanchor.mapping.given import ModelLike, as_model


def build_lexicon(
    alignment: ModelLike,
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
        alignment: The model, its folder, or a pair of aligned vectors.
        k: Candidates for each word.
        headwords: How many words; None takes every searchable one.
        min_confidence: Drop candidates below it, unless they were accepted, and words that are left with none.
        reverse: Take the headwords from the target language.
        retrieval: As in `translate`.
        lemmatize_output: As in `translate`.
        lemmatizer: As in `translate`.
        callback: Receives progress.

    Raises:
        InputError: `min_confidence` is given, but the retrieval is not "rerank".
    """
    check_integer("k", k, 1)
    check_integer("headwords", headwords, 1)
    check_number("min_confidence", min_confidence, 0, 1)
    alignment = as_model(alignment)
    retrieval = resolve_retrieval(alignment, retrieval)
    if min_confidence is not None and retrieval != "rerank":
        fitted = ", which fits one for this model" if alignment.reranker is None else ""
        raise InputError(
            f"--min-confidence needs the reranker, and retrieval is by {retrieval}. "
            f"Leave it out, or give --retrieval rerank{fitted}."
        )
    searchable = alignment.sides(reverse)[0].words[: alignment.search_vocab]
    words = [word for word in searchable if any(map(str.isalnum, word))][:headwords]
    entries = translate(
        alignment,
        words,
        k,
        reverse=reverse,
        retrieval=retrieval,
        lemmatize_output=lemmatize_output,
        lemmatizer=lemmatizer,
        callback=callback,
    )
    return entries if min_confidence is None else _confident(entries, min_confidence)


def write_lexicon(
    entries: Iterable[Entry], path: PathLike, *, alignment: Alignment | None = None, overwrite: bool = False
) -> None:
    """Write TSV, CSV or xlsx by the suffix: one candidate a row, with a `review` column for accept or reject.

    Args:
        entries: From `build_lexicon` or `translate`. If they were looked up in reverse, the columns are named
            `target, source`, so that the file is read back the right way round.
        path: The file.
        alignment: The model. Its verdicts and notes are filled in, and those that the entries lack are added at the
            end, so that the new file can replace the one it was trained with. If it failed, every row says so.
        overwrite: Replace an existing file.
    """
    write, entries = lexicon_writer(path), list(entries)
    reverse = any(entry.reverse for entry in entries)
    if any(entry.reverse != reverse for entry in entries):
        raise InputError("These entries were looked up in both directions. Write each direction to a file of its own.")
    write(with_review(entries, alignment, reverse), path, overwrite)


def with_review(entries: Sequence[Entry], alignment: Alignment | None, reverse: bool) -> Lexicon:
    """Join entries with their model's verdicts and notes, and with its warning if it failed."""
    found = {} if alignment is None else remarks(alignment, reverse)
    for pair in ((entry.word, each.word) for entry in entries for each in entry.candidates if each.accepted):
        found.setdefault(pair, Remark(pair, ACCEPT))
    diagnosis = None if alignment is None else alignment.diagnosis
    warning = diagnosis.summary if diagnosis and diagnosis.failed else ""
    first, second = (side.text.language for side in alignment.sides(reverse)) if alignment else (None, None)
    return Lexicon(entries, found, reverse, warning, (first, second))


def _confident(entries: list[Entry], least: float) -> list[Entry]:
    kept = []
    for entry in entries:
        candidates = tuple(each for each in entry.candidates if each.accepted or (each.confidence or 0) >= least)
        if candidates:
            kept.append(replace(entry, candidates=candidates))
    if not kept:
        warn(f"No candidate reaches a confidence of {least}. Lower --min-confidence.")
    return kept
