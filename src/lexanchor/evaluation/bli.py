"""Scores for bilingual lexicon induction, under each paper's convention."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.dictionary import Pair
from lexanchor.core.entries import Entry, Retrieval
from lexanchor.core.errors import InputError, warn
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.evaluation.calibration import calibration_error
from lexanchor.evaluation.gold import GoldWord, Side, fold, group_gold, without_self_translations
from lexanchor.evaluation.predictions import Prediction, Protocol, Run, write_run
from lexanchor.evaluation.ranked_lists import as_ranked_lists, holds_lists
from lexanchor.evaluation.systems import DEPTH, Answer, Lists, Model, Options
from lexanchor.formats.dictionaries.files import DictionaryLike, as_dictionary
from lexanchor.formats.dictionaries.reading import Languages
from lexanchor.lexicon.translate import resolve_retrieval
from lexanchor.mapping.given import ModelLike, as_model
from lexanchor.text.lemmatizers import lemmatizer_name


@dataclass(frozen=True)
class Evaluation:
    """Scores in per cent. A word is covered if it and one of its gold translations are in the vocabularies.

    Under the protocol "xling" every share is one of gold pairs in place of words, and `mrr` counts ranks to any depth.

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
        protocol: "muse" or "xling".
        predictions: One for each source word, or under "xling" for each pair.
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
    protocol: Protocol = field(default="muse", repr=False)

    def as_dict(self) -> dict[str, Any]:
        """Return the scores, the counts and the signature as JSON values."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return {name: value for name, value in values.items() if value is not None}

    def as_run(self) -> Run:
        """Return what a comparison needs."""
        return Run(self.predictions, self.language, self.lemmatized, self.failed, self.protocol)

    def write_predictions(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the table that `compare` reads: TSV, or CSV or xlsx by the suffix."""
        write_run(self.as_run(), path, overwrite)


def evaluate(
    alignment: ModelLike | Mapping[str, Sequence[str]] | Sequence[Entry],
    gold: DictionaryLike,
    *,
    protocol: Protocol = "muse",
    reverse: bool = False,
    retrieval: Retrieval | None = None,
    no_identical: bool = False,
    lemmatize_output: bool = False,
    lemmatizer: Lemmatizer | None = None,
    language: str | None = None,
) -> Evaluation:
    """Score a model's translations, or anyone's ranked lists, against a gold dictionary.

    Args:
        alignment: A model, its folder, or a pair of aligned vectors. Or ranked lists: a dict of word to candidates,
            best first, a file or DataFrame of them, or the entries of a look-up.
        gold: A dictionary, its path, or its pairs. Its first column is in the language translated from.
        protocol: "muse" scores each word by its best gold translation. "xling" scores each gold pair by the rank of
            its own translation among all candidates, as Glavaš et al. (2019) do.
        reverse: Translate from the target language.
        retrieval: How candidates are ranked. By default, under "muse" with the reranker if there is one and else by
            CSLS; under "xling" by cosine.
        no_identical: Leave out words that are listed as their own translation, and never answer with the word itself.
        lemmatize_output: Merge candidates that share a lemma, and compare the gold translations as lemmas.
        lemmatizer: The lemmatiser for `lemmatize_output`; by default the best for the language.
        language: The language of ranked lists' candidates, for lemmas.

    Raises:
        InputError: No word of the gold dictionary is covered, its columns are swapped or in another language, or an
            option does not apply.
    """
    options = Options(no_identical, lemmatize_output, lemmatizer)
    check_protocol(protocol, options)
    by_pair = protocol == "xling"
    system: Model | Lists
    if holds_lists(alignment):
        if reverse or retrieval:
            raise InputError("Ranked lists have one direction and one order. Leave out --reverse and --retrieval.")
        pairs = _gold_pairs(gold, no_identical, (None, language))
        system = Lists(as_ranked_lists(alignment), pairs, language, options)
    else:
        if language:
            raise InputError("language is for ranked lists. A model has its own, and from_aligned takes tgt_lang.")
        model = as_model(alignment, otherwise="Ranked lists are a dict of word to candidates, a file or a DataFrame.")
        pairs = _gold_pairs(gold, no_identical, model.languages(reverse))
        system = Model(model, reverse, resolve_retrieval(model, retrieval or ("cosine" if by_pair else None)), options)
    words = group_gold(pairs, system.source, system.target, by_pair)
    _check_coverage(words, pairs, system)
    system.check(pairs)
    seen = _seen_words(words, system.told())
    predictions = _predictions(words, system, seen, by_pair)
    unknown = [word for word, each in zip(words, predictions, strict=True) if not each.known]
    copies = sum(any(system.target.key(form) in word.translations for form in word.forms) for word in unknown)

    source_text, target_text = system.texts
    output_choice = lemmatizer or target_text.lemmatizer or "default"
    settings = {
        "protocol": protocol,
        **system.described,
        "identical": "removed" if no_identical else "kept",
        "case": f"{source_text.case},{target_text.case}",
        "corpus-lemmas": f"{lemmatizer_name(source_text)},{lemmatizer_name(target_text)}",
        "output-lemmas": lemmatizer_name(target_text, output_choice) if lemmatize_output else "none",
        "candidates": system.candidates,
        "mrr-depth": system.candidates if by_pair else DEPTH,
        "gold": _digest(pairs),
        "seen": len(seen),
        **({"alignment": "failed"} if system.failed else {}),
        "version": __version__,
    }
    return Evaluation(
        **_scores(predictions, copies),
        seen=len(seen),
        failed=system.failed,
        signature="|".join(f"{name}:{value}" for name, value in settings.items()),
        language=target_text.language,
        lemmatized=lemmatize_output or target_text.lemmatizer is not None,
        predictions=predictions,
        protocol=protocol,
    )


def check_protocol(protocol: Protocol, options: Options) -> None:
    """Refuse options that would make a score other than the protocol's."""
    check_choice("protocol", protocol, get_args(Protocol))
    if protocol == "xling" and (options.no_identical or options.lemmatize_output):
        raise InputError("The protocol xling ranks every word as it is. Drop --no-identical and --lemmatize-output.")
    if options.lemmatizer is not None and not options.lemmatize_output:
        raise InputError("--lemmatizer has no effect without --lemmatize-output. Add that option.")


def _gold_pairs(gold: DictionaryLike, no_identical: bool, languages: Languages) -> Sequence[Pair]:
    pairs = as_dictionary(gold, languages=languages).pairs
    if not pairs:
        raise InputError("The gold dictionary has no pairs. Give one with a word and its translation on each line.")
    if no_identical and not (pairs := without_self_translations(pairs)):
        raise InputError("Every gold word is listed as its own translation, so --no-identical leaves none. Drop it.")
    return pairs


def _check_coverage(words: Sequence[GoldWord], pairs: Sequence[Pair], system: Model | Lists) -> None:
    source, target, is_model = system.source, system.target, isinstance(system, Model)
    total, covered = len({word.key for word in words}), len({word.key for word in words if word.covered})
    usable = sum(source.has(left) and target.has(right) for left, right in pairs)
    if sum(source.has(right) and target.has(left) for left, right in pairs) > 1.5 * usable:
        raise InputError(
            f"Only {covered:,} of the gold dictionary's {total:,} words are covered. "
            f"Its columns seem to be the other way round: {'add or drop --reverse' if is_model else 'swap them'}."
        )
    if not covered:
        found = "is in the model together with one of its translations" if is_model else "has a list"
        remedy = f"Check that it is for the languages of the {'model' if is_model else 'lists'}."
        raise InputError(f"None of the gold dictionary's {total:,} words {found}. {remedy}")


def _seen_words(words: Sequence[GoldWord], told: set[str]) -> set[str]:
    """Return the gold words that the model was told something about, and warn of them."""
    keys = dict.fromkeys(word.key for word in words)
    if overlap := [key for key in keys if key in told]:
        warn(
            f"The seed and gold dictionaries overlap in {len(overlap):,} of {len(keys):,} gold words "
            f"({', '.join(overlap[:3])}{', ...' if len(overlap) > 3 else ''}), which inflates the scores. "
            "Test on words that are not in the seed."
        )
    return set(overlap)


def _predictions(
    words: Sequence[GoldWord], system: Model | Lists, seen: set[str], by_pair: bool
) -> tuple[Prediction, ...]:
    answers = system.answers([word.query for word in words], whole=by_pair)
    judged = [
        _judge(word, answer, system.target, word.key in seen) for word, answer in zip(words, answers, strict=True)
    ]
    if by_pair:
        places = [at for at, each in enumerate(judged) if each.covered and each.rank is None]
        missed = [((words[at].query, words[at].translations[judged[at].gold[0]]), answers[at]) for at in places]
        for at, rank in zip(places, system.later_ranks(missed), strict=True):
            judged[at] = replace(judged[at], rank=rank)
        # A confidence is the chance of any right translation, so it says nothing of one pair.
        return tuple(replace(each, confidence=None) for each in judged)
    return tuple(judged)


def _judge(word: GoldWord, answer: Answer, target: Side, seen: bool) -> Prediction:
    candidates = tuple(map(target.spelling, answer.candidates))
    hits = (rank for rank, candidate in enumerate(candidates, 1) if candidate in word.matches)
    return Prediction(
        word=word.key,
        forms=tuple(dict.fromkeys(map(fold, word.forms))),
        gold=tuple(word.translations),
        candidates=candidates[:DEPTH],
        rank=next(hits, None) if word.covered else None,
        known=answer.known,
        covered=word.covered,
        confidence=answer.confidence,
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
        "words": len({each.word for each in predictions}),
        "pairs": pairs,
    }


def _digest(pairs: Sequence[Pair]) -> str:
    lines = sorted({fold(f"{left}\t{right}") for left, right in pairs})
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:8]
