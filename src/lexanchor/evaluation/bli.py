"""Scores for bilingual lexicon induction, under each paper's convention."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from lexanchor.core.alignment import Alignment
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.entries import Entry, Retrieval
from lexanchor.core.errors import InputError, warn
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.evaluation.calibration import calibration_error
from lexanchor.evaluation.gold import GoldWord, Side, fold, group_gold, without_self_translations
from lexanchor.evaluation.predictions import Prediction, Run, write_run
from lexanchor.formats.dictionaries.files import as_dictionary
from lexanchor.lexicon.translate import output_lemmatizer, resolve_retrieval, translate
from lexanchor.retrieval.seed_checks import check_languages
from lexanchor.text.lemmatizers import lemmatizer_name

DEPTH = 10


@dataclass(frozen=True)
class Evaluation:
    """Scores in per cent. A word is covered if it and one of its gold translations are in the vocabularies.

    Attributes:
        p_at_1: Covered words whose first candidate is a gold translation, as in MUSE and VecMap.
        p_at_5: The same for the first five candidates.
        p_at_10: The same for the first ten.
        mrr: The mean reciprocal rank over covered words; a word with no hit in the first ten adds 0.
        p_at_1_copy: Hits over all source words; an unknown word is its own translation.
        p_at_1_strict: Hits over all source words; an unknown word is wrong.
        r_at_1: Hits over all gold pairs.
        coverage: Covered words over all source words.
        calibration_error: The first candidates' expected calibration error, from 0 to 1; None without confidences.
        p_at_1_unseen: `p_at_1` without the `seen` words; None unless some covered words are seen and others not.
        words: The number of distinct source words, after normalisation.
        pairs: The number of distinct gold pairs, after normalisation.
        seen: The number of source words that were in the model's seed or verdicts, which inflates the scores.
        failed: Whether the model failed to align the languages.
        signature: The settings and gold dictionary behind the scores.
        language: The language translated into, when known.
        lemmatized: Whether translations were compared as lemmas.
        predictions: One for each source word.
    """

    p_at_1: float
    p_at_5: float
    p_at_10: float
    mrr: float
    p_at_1_copy: float
    p_at_1_strict: float
    r_at_1: float
    coverage: float
    calibration_error: float | None
    p_at_1_unseen: float | None
    words: int
    pairs: int
    seen: int
    failed: bool
    signature: str
    language: str | None = field(repr=False)
    lemmatized: bool = field(repr=False)
    predictions: tuple[Prediction, ...] = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """Return the scores, the counts and the signature as JSON values."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return {name: value for name, value in values.items() if value is not None}

    def as_run(self) -> Run:
        """Return what a comparison needs."""
        return Run(self.predictions, self.language, self.lemmatized, self.failed)

    def write_predictions(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the table that `compare` reads: TSV, or CSV or xlsx by the suffix."""
        write_run(self.as_run(), path, overwrite)


def evaluate(
    alignment: Alignment,
    gold: Dictionary | PathLike,
    *,
    reverse: bool = False,
    retrieval: Retrieval | None = None,
    no_identical: bool = False,
    lemmatize_output: bool = False,
    lemmatizer: Lemmatizer | None = None,
) -> Evaluation:
    """Score a model's translations against a gold dictionary.

    Args:
        alignment: The model.
        gold: A dictionary, or the path of one. Its first column is in the language translated from.
        reverse: Translate from the target language.
        retrieval: How candidates are ranked; by default with the reranker if there is one, else by CSLS.
        no_identical: Leave out words that are listed as their own translation, and never answer with the word itself.
        lemmatize_output: Merge candidates that share a lemma, and compare the gold translations as lemmas.
        lemmatizer: The lemmatiser for `lemmatize_output`; by default the best for the language.

    Raises:
        InputError: If no word of the gold dictionary is covered, or its columns are swapped or in another language.
    """
    pairs = _gold_pairs(gold, no_identical)
    retrieval = resolve_retrieval(alignment, retrieval)
    source_vectors, target_vectors = alignment.sides(reverse)
    lemmatize = output_lemmatizer(target_vectors, lemmatizer) if lemmatize_output else None
    source = Side(source_vectors, len(source_vectors))
    target = Side(target_vectors, alignment.search_vocab, lemmatize)
    words = group_gold(pairs, source, target)
    _check_coverage(words, pairs, source, target)
    check_languages(pairs, source_vectors, target_vectors)
    seen = _seen_words(words, alignment, reverse, source)
    failed = bool(alignment.diagnosis and alignment.diagnosis.failed)

    entries = translate(
        alignment,
        [word.query for word in words.values()],
        DEPTH,
        reverse=reverse,
        retrieval=retrieval,
        lemmatize_output=lemmatize_output,
        lemmatizer=lemmatizer,
        skip_identical=no_identical,
        fallback=False,
    )
    predictions = tuple(
        _judge(key, words[key], entry, target, key in seen) for key, entry in zip(words, entries, strict=True)
    )
    unknown = [words[each.word] for each in predictions if not each.known]
    copies = sum(any(target.key(form) in word.translations for form in word.forms) for word in unknown)

    source_text, target_text = source_vectors.text, target_vectors.text
    output_choice = lemmatizer or target_text.lemmatizer or "default"
    settings = {
        "retrieval": retrieval,
        "direction": "reverse" if reverse else "forward",
        "identical": "removed" if no_identical else "kept",
        "case": f"{source_text.case},{target_text.case}",
        "corpus-lemmas": f"{lemmatizer_name(source_text)},{lemmatizer_name(target_text)}",
        "output-lemmas": lemmatizer_name(target_text, output_choice) if lemmatize_output else "none",
        "candidates": min(len(target_vectors), alignment.search_vocab),
        "mrr-depth": DEPTH,
        "gold": _digest(pairs),
        "seen": len(seen),
        **({"alignment": "failed"} if failed else {}),
        "version": __version__,
    }
    return Evaluation(
        **_scores(predictions, copies),
        seen=len(seen),
        failed=failed,
        signature="|".join(f"{name}:{value}" for name, value in settings.items()),
        language=target_text.language,
        lemmatized=lemmatize_output or target_text.lemmatizer is not None,
        predictions=predictions,
    )


def _gold_pairs(gold: Dictionary | PathLike, no_identical: bool) -> Sequence[tuple[str, str]]:
    pairs = as_dictionary(gold).pairs
    if not pairs:
        raise InputError("The gold dictionary has no pairs. Give one with a word and its translation on each line.")
    if no_identical and not (pairs := without_self_translations(pairs)):
        raise InputError("Every gold word is listed as its own translation, so --no-identical leaves none. Drop it.")
    return pairs


def _check_coverage(
    words: Mapping[str, GoldWord], pairs: Sequence[tuple[str, str]], source: Side, target: Side
) -> None:
    covered = sum(word.covered for word in words.values())
    usable = sum(source.has(left) and target.has(right) for left, right in pairs)
    if sum(source.has(right) and target.has(left) for left, right in pairs) > 1.5 * usable:
        raise InputError(
            f"Only {covered:,} of the gold dictionary's {len(words):,} words are covered. "
            "Its columns seem to be the other way round: add or drop --reverse."
        )
    if not covered:
        raise InputError(
            f"None of the gold dictionary's {len(words):,} words is in the model together with one of its "
            "translations. Check that it is for the languages of the model."
        )


def _seen_words(words: Mapping[str, GoldWord], alignment: Alignment, reverse: bool, source: Side) -> set[str]:
    """Return the gold words that the model was told something about, and warn of them."""
    seed, verdicts = alignment.seed, alignment.verdicts
    told = {source.key(pair[reverse]) for pair in (*seed.pairs, *seed.rejected, *verdicts.accepted, *verdicts.rejected)}
    if overlap := [word for word in words if word in told]:
        warn(
            f"The seed and gold dictionaries overlap in {len(overlap):,} of {len(words):,} gold words "
            f"({', '.join(overlap[:3])}{', ...' if len(overlap) > 3 else ''}), which inflates the scores. "
            "Test on words that are not in the seed."
        )
    return set(overlap)


def _judge(key: str, word: GoldWord, entry: Entry, target: Side, seen: bool) -> Prediction:
    candidates = tuple(target.spelling(candidate.word) for candidate in entry.candidates)
    hits = (rank for rank, candidate in enumerate(candidates, 1) if candidate in word.matches)
    return Prediction(
        word=key,
        forms=tuple(dict.fromkeys(map(fold, word.forms))),
        gold=tuple(word.translations),
        candidates=candidates,
        rank=next(hits, None) if word.covered else None,
        known=entry.known,
        covered=word.covered,
        confidence=entry.candidates[0].confidence if entry.candidates else None,
        seen=seen,
    )


def _scores(predictions: Sequence[Prediction], copies: int) -> dict[str, Any]:
    ranks = [each.rank for each in predictions if each.rank is not None]
    hits = ranks.count(1)
    words = len(predictions)
    covered = sum(each.covered for each in predictions)
    pairs = sum(len(each.gold) for each in predictions)
    unseen = [each.correct for each in predictions if each.covered and not each.seen]
    return {
        **{f"p_at_{k}": 100 * sum(rank <= k for rank in ranks) / covered for k in (1, 5, 10)},
        "mrr": 100 * sum(1 / rank for rank in ranks) / covered,
        "p_at_1_copy": 100 * (hits + copies) / words,
        "p_at_1_strict": 100 * hits / words,
        "r_at_1": 100 * hits / pairs,
        "coverage": 100 * covered / words,
        "calibration_error": calibration_error(predictions),
        "p_at_1_unseen": 100 * sum(unseen) / len(unseen) if 0 < len(unseen) < covered else None,
        "words": words,
        "pairs": pairs,
    }


def _digest(pairs: Sequence[tuple[str, str]]) -> str:
    lines = sorted({fold(f"{left}\t{right}") for left, right in pairs})
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:8]
