"""A bilingual lexicon of a model's words."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer, check_number
from lexanchor.core.dictionary import Pair
from lexanchor.core.entries import Entry, EntryKind, HeadwordOrder, Retrieval
from lexanchor.core.errors import InputError, InputWarning, warn
from lexanchor.core.events import Callback, ignore
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.dictionaries.files import lexicon_writer
from lexanchor.formats.dictionaries.lexicons import ACCEPT, Lexicon, Remark
from lexanchor.lexicon.translate import resolve_retrieval, translate
from lexanchor.lexicon.verdicts import remarks, reviewed_pairs
from lexanchor.mapping.given import ModelLike, as_model
from lexanchor.recipes.entries import EntryMaker, Examples
from lexanchor.recipes.headwords import HeadwordChoice, WordList


def build_lexicon(
    alignment: ModelLike,
    *,
    k: int = 1,
    headwords: int | None = None,
    min_confidence: float | None = None,
    entries: EntryKind = "forms",
    words: WordList = None,
    order: HeadwordOrder | None = None,
    reference: PathLike | None = None,
    accepted_only: bool = False,
    examples: bool | None = None,
    explain: bool = False,
    reverse: bool = False,
    retrieval: Retrieval | None = None,
    lemmatize_output: bool = False,
    lemmatizer: Lemmatizer | None = None,
    headword_lemmatizer: Lemmatizer | None = None,
    src_corpus: PathLike | Iterable[PathLike] | None = None,
    tgt_corpus: PathLike | Iterable[PathLike] | None = None,
    encoding: str = "utf-8",
    callback: Callback = ignore,
) -> list[Entry]:
    """Translate the most frequent words, or the most characteristic ones, or those of a list.

    Args:
        alignment: The model, its folder, or a pair of aligned vectors.
        k: Candidates for each word.
        headwords: How many words; None takes every searchable one.
        min_confidence: Drop candidates below it, unless they were accepted, and words that are left with none.
        entries: "forms" has one for each word with a letter or digit. "lemmas" has one for each lemma, with its forms,
            capitals and pooled translations, and none for numbers, marks and copied strings.
        words: The headwords, or a file with one on each line.
        order: "frequency", or "domain" for the most characteristic first. A list otherwise keeps its own order.
        reference: General text in the headwords' language, or a vectors folder, for "domain" to compare with. Without
            it, the extra `terms` gives general frequencies.
        accepted_only: Give all of the model's accepted pairs, and nothing else.
        examples: Give each candidate an `example`; by default only for "lemmas".
        explain: Give each candidate the reranker's `reasons`, if it has any, and with `examples` a `usage`.
        reverse: Take the headwords from the target language.
        retrieval: As in `translate`.
        lemmatize_output: As in `translate`. "lemmas" implies it.
        lemmatizer: For the translations, as in `translate`.
        headword_lemmatizer: For the headwords of "lemmas"; by default the language's best, or else learned stems.
        src_corpus: Text to take the source's examples from, for a model that was mapped, or trained elsewhere.
        tgt_corpus: The same for the target.
        encoding: Of the files.
        callback: Receives progress.

    Raises:
        InputError: A file cannot be read, the options do not go together, or nothing is accepted with `accepted_only`.
    """
    check_integer("k", k, 1)
    check_integer("headwords", headwords, 1)
    check_number("min_confidence", min_confidence, 0, 1)
    check_choice("entries", entries, get_args(EntryKind))
    alignment = as_model(alignment)
    retrieval, as_lemmas = resolve_retrieval(alignment, retrieval), entries == "lemmas"
    _check_options(alignment, retrieval, min_confidence, as_lemmas, headword_lemmatizer)
    accepted = _accepted_counts(alignment, reverse) if accepted_only else None
    if accepted:
        alignment, k = replace(alignment, verdicts=replace(alignment.verdicts, kept=True)), max(accepted.values())
        if lemmatize_output and not as_lemmas:  # The lemma of an accepted form is not accepted, and would be left out.
            lemmatize_output, lemmatizer = False, None
    choice = HeadwordChoice(alignment.sides(reverse)[0], words, order, reference, encoding, callback)
    source, target = (
        _sentences(side, corpus, encoding, callback)
        for side, corpus in zip(alignment.sides(), (src_corpus, tgt_corpus), strict=True)
    )
    has_reasons = retrieval == "rerank" and (not alignment.reranker or "reasons" in alignment.reranker.parameters)

    def look_up(asked: list[str], depth: int) -> list[Entry]:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # A failure is told once, below.
            return translate(
                alignment,
                asked,
                depth,
                reverse=reverse,
                retrieval=retrieval,
                lemmatize_output=lemmatize_output and not as_lemmas,
                lemmatizer=None if as_lemmas else lemmatizer,
                fallback=False,
                explain=explain and has_reasons,
                callback=ignore if as_lemmas else callback,
            )

    maker = EntryMaker(
        alignment, reverse, as_lemmas, (headword_lemmatizer, lemmatizer), (source, target), look_up, callback
    )
    chosen = maker.chosen(choice)
    if accepted:
        others = {} if choice.listed else dict.fromkeys(accepted)
        chosen = {word: listed for word, listed in (chosen | others).items() if word in accepted}
    found = maker.entries(chosen, k, headwords, keep_copies=choice.listed is not None)
    warn_if_failed(alignment)
    if accepted:
        found = [
            replace(entry, candidates=tuple(each for each in entry.candidates if each.accepted)) for entry in found
        ]
    found = found if min_confidence is None else _confident(found, min_confidence)
    return maker.quoted(found, explain) if examples or (examples is None and as_lemmas) else found


def write_lexicon(
    entries: Iterable[Entry],
    path: PathLike,
    *,
    alignment: Alignment | None = None,
    accepted_only: bool = False,
    overwrite: bool = False,
) -> None:
    """Write TSV, CSV, xlsx, LIFT, Toolbox MDF or TBX-Basic by the suffix, ready to be reviewed and read back.

    Args:
        entries: From `build_lexicon` or `translate`. If they were looked up in reverse, a table's columns are named
            `target, source`, so that the file is read back the right way round.
        path: The file.
        alignment: The model. Its languages, verdicts and notes are filled in, and the verdicts that the entries lack
            are added, so that the new file can replace the one it was trained with. If it failed, every row says so.
        accepted_only: Write only the entries' accepted candidates, and add nothing.
        overwrite: Replace an existing file.
    """
    write, entries = lexicon_writer(path), list(entries)
    reverse = any(entry.reverse for entry in entries)
    if any(entry.reverse != reverse for entry in entries):
        raise InputError("These entries were looked up in both directions. Write each direction to a file of its own.")
    lexicon = with_review(entries, alignment, reverse)
    write(_finished(lexicon) if accepted_only else lexicon, path, overwrite)


def with_review(entries: Sequence[Entry], alignment: Alignment | None, reverse: bool) -> Lexicon:
    """Join entries with their model's verdicts and notes, and with its warning if it failed."""
    found = {} if alignment is None else remarks(alignment, reverse)
    # One who writes no capitals at all has not judged them.
    has_capitals = [any(each.written[side] != each.written[side].lower() for each in found.values()) for side in (0, 1)]
    heads = {entry.word: entry.written for entry in entries if entry.written and not has_capitals[0]}
    for pair, remark in found.items():
        found[pair] = replace(remark, written=(heads.get(remark.written[0], remark.written[0]), remark.written[1]))
    for entry in entries:
        for each in entry.candidates:
            pair, usual = (entry.word, each.word), (entry.written or entry.word, each.written or each.word)
            if pair in found and found[pair].written[1] == each.word and not has_capitals[1]:
                found[pair] = replace(found[pair], written=(found[pair].written[0], usual[1]))
            elif each.accepted:
                found.setdefault(pair, Remark(usual, ACCEPT))
    diagnosis = None if alignment is None else alignment.diagnosis
    warning = diagnosis.summary if diagnosis and diagnosis.failed else ""
    return Lexicon(entries, found, reverse, warning, alignment.languages(reverse) if alignment else (None, None))


def _check_options(
    alignment: Alignment, retrieval: Retrieval, least: float | None, as_lemmas: bool, lemmatizer: Lemmatizer | None
) -> None:
    if least is not None and retrieval != "rerank":
        fitted = ", which fits one for this model" if alignment.reranker is None else ""
        raise InputError(
            f"--min-confidence needs the reranker, and retrieval is by {retrieval}. "
            f"Leave it out, or give --retrieval rerank{fitted}."
        )
    if lemmatizer is not None and not as_lemmas:
        raise InputError("--headword-lemmatizer has no effect on forms. Add --entries lemmas.")


def _accepted_counts(alignment: Alignment, reverse: bool) -> Counter[str]:
    if not (counts := Counter(pair[reverse] for pair in reviewed_pairs(alignment).pairs)):
        raise InputError(
            "This model holds no accepted pair. Give it your review first, with: "
            "lexanchor rerank MODEL -o NEW --dictionary FILE --keep-dictionary"
        )
    return counts


def _sentences(
    vectors: Vectors, corpus: PathLike | Iterable[PathLike] | None, encoding: str, callback: Callback
) -> Examples | None:
    if corpus is None:
        return None
    from lexanchor.text.encode import read_corpus  # Numba is kept off the path of a plain lexicon.

    return read_corpus(corpus, vectors.text, encoding=encoding, min_count=1, callback=callback).examples


def _finished(lexicon: Lexicon) -> Lexicon:
    def is_accepted(pair: Pair) -> bool:
        return pair in lexicon.remarks and lexicon.remarks[pair].mark == ACCEPT

    entries = [
        replace(entry, candidates=kept)
        for entry in lexicon.entries
        if (kept := tuple(each for each in entry.candidates if is_accepted((entry.word, each.word))))
    ]
    pairs = {(entry.word, word) for entry in entries for word in ("", *(each.word for each in entry.candidates))}
    # A pair that was accepted in two spellings, such as Pest and pest, has a remark for each.
    remarks = {pair: each for pair, each in lexicon.remarks.items() if (each.variant_of or pair) in pairs}
    return replace(lexicon, entries=entries, remarks=remarks)


def _confident(entries: list[Entry], least: float) -> list[Entry]:
    kept = []
    for entry in entries:
        candidates = tuple(each for each in entry.candidates if each.accepted or (each.confidence or 0) >= least)
        if candidates or not entry.known:
            kept.append(replace(entry, candidates=candidates))
    if not kept:
        warn(f"No candidate reaches a confidence of {least}. Lower --min-confidence.")
    return kept
