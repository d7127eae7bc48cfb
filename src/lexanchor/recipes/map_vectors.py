"""Aligning two finished sets of vectors."""

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import DEFAULT_SEARCH_VOCAB, Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Callback, Note, ignore
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.run import Device, Run, start_run
from lexanchor.core.text_settings import Lemmatizer
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors, check_same_dimension
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.dictionaries.files import DictionaryLike, as_dictionary, read_guidance
from lexanchor.formats.fingerprints import fingerprint
from lexanchor.formats.vectors.files import VectorsLike, as_vectors
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.mapping.custom import MappingFunction
from lexanchor.mapping.diagnosis import diagnosed
from lexanchor.mapping.names import Init, Sides
from lexanchor.mapping.plans import Plan, make_plan
from lexanchor.mapping.selection import JUDGED_WORDS, MappedSpace
from lexanchor.retrieval.seeds import dictionary_pairs, known_pairs, rejected_pairs, seed_pairs
from lexanchor.text.lemmatizers import portable

# Maps are fitted on this many frequent words of each side, as in the papers. They move any number.
FITTED_WORDS = 200_000


def map_vectors(
    source: VectorsLike,
    target: VectorsLike,
    method: str | MappingFunction = "vecmap",
    *,
    init: Init | None = None,
    dictionary: DictionaryLike = None,
    self_learning: bool | None = None,
    validation: DictionaryLike = None,
    settings: object = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    lemmatized: Sides | None = None,
    lemmatizer: Lemmatizer | None = None,
    max_vocab: int | None = None,
    search_vocab: int = DEFAULT_SEARCH_VOCAB,
    rerank: bool = False,
    encoding: str = "utf-8",
    src_encoding: str | None = None,
    tgt_encoding: str | None = None,
    dictionary_encoding: str | None = None,
    ignore_header_count: bool = False,
    skip_undecodable: bool = False,
    seed: int = 0,
    threads: int | None = None,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> Alignment:
    """Align two sets of word vectors with a linear map. The result's `diagnosis` says whether that worked.

    Args:
        source: A vector file or folder, or whatever else `as_vectors` takes; most frequent word first.
        target: The same, of the same dimension.
        method: "procrustes", "vecmap", "muse", "rcsls", "icp", "contrastive", "encoder", or a function
            `(source, target, pairs)`. That gets two `Vectors` and the seed as an (n, 2) array of their rows. It
            returns a matrix W for `source.matrix @ W`, a `Transform`, a pair of those for the two sides, or an
            `Alignment`. Without the third parameter it is unsupervised.
        init: Seed from "identical" words, "numerals", or "none", which without a dictionary is unsupervised.
            The default is "none" with a dictionary and for methods that take no seed, else "identical".
        dictionary: Seed pairs to add: a `Dictionary`, a path, or several; or a list, dict or DataFrame of pairs.
            Its rejected pairs are never learnt from.
        self_learning: Whether VecMap, MUSE and "contrastive" induce new dictionaries. They do by default, except
            for VecMap seeded by a dictionary alone that has a word for each dimension.
        validation: Pairs that choose MUSE's round and RCSLS's step size. Their P@1 is reported for any method.
        settings: The method's settings, or a mapping of those that differ from the defaults.
        src_lang: The source's language code, such as "es".
        tgt_lang: The target's.
        lemmatized: Which vectors were trained on lemmas, so that seeds, queries and gold words are lemmatised too.
        lemmatizer: The lemmatiser for those; by default the best for the language.
        max_vocab: Keep only this many frequent words of each side.
        search_vocab: Look-ups take their candidates from this many frequent words.
        rerank: Also fit the reranker.
        encoding: Of all input files.
        src_encoding: That of the source alone.
        tgt_encoding: That of the target alone.
        dictionary_encoding: That of `dictionary` and `validation` alone.
        ignore_header_count: Read the vectors that a file has, whatever its header says.
        skip_undecodable: Leave out a vector file's rows whose word is cut in mid-letter.
        seed: Random seed.
        threads: None for all cores.
        device: "cuda" runs the neighbour searches on a GPU.
        callback: Receives progress.

    Raises:
        InputError: The options do not go together, an input is unusable, the seed is empty, or a function's
            result is not a map of these vectors.
    """
    has_dictionary = dictionary is not None and not (isinstance(dictionary, list | tuple) and not dictionary)
    plan = make_plan(method, init, has_dictionary, self_learning, settings)
    _check_options(lemmatized, lemmatizer, max_vocab, search_vocab, device)
    if rerank and not plan.uses_vectors:
        warn(
            "The reranker tends to make an encoder's own vectors worse. Map yours, and use lexanchor rerank --encoder."
        )
    run = start_run(threads, device, seed, callback)
    sides = [side if isinstance(side, str | os.PathLike) else as_vectors(side) for side in (source, target)]
    first, second = (
        code or (side.text.language if isinstance(side, Vectors) else None)
        for code, side in zip((src_lang, tgt_lang), sides, strict=True)
    )
    given, verdicts = read_guidance(dictionary, False, dictionary_encoding or encoding, (first, second))
    gold = as_dictionary(validation, dictionary_encoding or encoding, (first, second))

    def read(side: Literal[0, 1], words: int | None) -> Vectors:
        vectors = as_vectors(
            sides[side],
            encoding=(src_encoding, tgt_encoding)[side] or encoding,
            max_vocab=words,
            ignore_header_count=ignore_header_count,
            skip_undecodable=skip_undecodable,
        )
        is_lemmatized = lemmatized in ("both", ("source", "target")[side])
        forms = (pair[side] for pair in chain(given.pairs, verdicts.rejected, gold.pairs))
        language = (src_lang, tgt_lang)[side]
        return _declared(vectors, language, (lemmatizer or "default") if is_lemmatized else None, forms)

    # One word of each side shows most faults before gigabytes are read. A pipe can be read only once.
    if plan.uses_vectors and not any(Path(side).is_fifo() for side in sides if not isinstance(side, Vectors)):
        check_same_dimension(read(0, 1), read(1, 1))
    callback(Note("Reading the vectors"))
    source_vectors, target_vectors = read(0, max_vocab), read(1, max_vocab)
    with threadpool_limits(run.threads):
        fitted = _fit(plan, source_vectors, target_vectors, given, verdicts, gold, run)
    if not plan.uses_vectors:
        source_vectors, target_vectors = fitted.sides()
    files = {"source": source, "target": target, "dictionary": dictionary, "validation": validation}
    alignment = replace(
        fitted,
        source=source_vectors,
        target=target_vectors,
        seed=given,
        verdicts=verdicts,
        search_vocab=search_vocab,
        settings={**fitted.settings, "seed": seed},
        inputs={name: prints for name, value in files.items() if (prints := _fingerprints(value))},
    )
    if rerank:
        from lexanchor.evidence.reranker import plain_sources, reranked

        alignment = reranked(alignment, plain_sources(alignment, run), run)
    warn_if_failed(alignment)
    return alignment


def _check_options(
    lemmatized: Sides | None,
    lemmatizer: Lemmatizer | None,
    max_vocab: int | None,
    search_vocab: int,
    device: Device,
) -> None:
    if lemmatized is not None:
        check_choice("lemmatized", lemmatized, get_args(Sides))
    elif lemmatizer is not None:
        raise InputError("--lemmatizer names the lemmatiser of vectors trained on lemmas. Say which with --lemmatized.")
    check_integer("max_vocab", max_vocab, 1)
    check_integer("search_vocab", search_vocab, 1)
    check_device(device)


def _declared(vectors: Vectors, language: str | None, lemmatizer: Lemmatizer | None, forms: Iterable[str]) -> Vectors:
    """Return the vectors with what the user says of their language and lemmas."""
    text = replace(vectors.text, language=language or vectors.text.language)
    if lemmatizer is not None and not (lemmatizer == "default" and text.lemmatizer):
        spellings = (spelling for form in forms for spelling in (form, form.lower()))
        text = portable(replace(text, lemmatizer=lemmatizer), chain(vectors.words, spellings))
    return replace(vectors, text=text)


def _fit(
    plan: Plan,
    source: Vectors,
    target: Vectors,
    given: Dictionary,
    verdicts: Verdicts,
    gold: Dictionary,
    run: Run,
) -> Alignment:
    """Run the method on the frequent words, and judge the result."""
    if max(len(source), len(target)) > FITTED_WORDS:
        rest = "and moves them all" if plan.uses_vectors else "and the model has no others"
        run.callback(Note(f"The map is fitted on the {FITTED_WORDS:,} most frequent words of each side, {rest}."))
    if plan.uses_vectors:
        check_same_dimension(source, target)
        _check_values(source, "source")
        _check_values(target, "target")
    source, target = source.head(FITTED_WORDS), target.head(FITTED_WORDS)
    pairs = seed_pairs(source, target, plan.init, given, verdicts)
    if len(pairs):
        run.callback(Note(f"The seed has {len(pairs):,} pairs."))
    elif plan.has_dictionary:
        raise InputError("The dictionary has no accepted pair to seed from. Add some, or give --init identical.")
    rank = min(len(np.unique(words)) for words in pairs.T)
    if 0 < rank < source.dim and not plan.self_learning:
        too_few = f"A seed of {rank} different words cannot determine a map of {source.dim} dimensions."
        if plan.may_self_learn:
            run.callback(Note(f"{too_few} Self-learning will grow it."))
            plan = replace(plan, self_learning=True)
        else:
            warn(f"{too_few} Add pairs, or use --method vecmap --self-learning, which can start from a few.")
    validation = _validation_pairs(gold, given, source, target)
    rejected = rejected_pairs(verdicts, source, target)
    alignment = diagnosed(plan.run(source, target, pairs, rejected, validation, run), run)
    results: dict[str, float] = {}
    if validation is not None:
        x = alignment.source_transform.apply(alignment.source.matrix[:JUDGED_WORDS])
        z = alignment.target_transform.apply(alignment.target.matrix[:JUDGED_WORDS])
        results |= MappedSpace(x, z, run).quality(validation)
        run.callback(Note(f"P@1 on the validation pairs: {results['validation_p_at_1']:.2f}"))
    return replace(alignment, settings={**alignment.settings, **results})


def _check_values(vectors: Vectors, side: str) -> None:
    """Refuse what the readers would have refused or warned of, in vectors that came from memory."""
    squares = np.einsum("ij,ij->i", vectors.matrix, vectors.matrix)
    if not np.isfinite(squares).all():
        word = vectors.words[int(np.isfinite(squares).argmin())]
        raise InputError(f"The {side} vector of {word!r} is not finite, or too large. Remove it, or train again.")
    if not squares.any():
        raise InputError(f"The {side} vectors are empty or all zero. Train or download them again.")


def _validation_pairs(gold: Dictionary, given: Dictionary, source: Vectors, target: Vectors) -> Ints | None:
    if not gold.pairs:
        return None
    pairs = dictionary_pairs(gold, source.head(JUDGED_WORDS), target.head(JUDGED_WORDS))
    if not len(pairs):
        raise InputError(
            f"No validation pair has both its words among the {JUDGED_WORDS:,} most frequent. "
            "Check that the source language is in the first column."
        )
    seen = np.isin(pairs[:, 0], known_pairs(given.pairs, source, target)[:, 0])
    if seen.any():
        warn(f"Left out {seen.sum():,} of {len(pairs):,} validation pairs, whose source word is in the seed too.")
    return None if seen.all() else pairs[~seen]


def _fingerprints(value: object) -> Any:
    """Return the fingerprint of a path, or a list of them for several. Objects in memory have none."""
    if isinstance(value, list | tuple):
        return [fingerprint(part) for part in value if isinstance(part, str | os.PathLike)]
    return fingerprint(value) if isinstance(value, str | os.PathLike) else None
