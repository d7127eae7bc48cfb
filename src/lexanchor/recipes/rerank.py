"""Fitting a model's reranker again, on more evidence or on verdicts, with no training of vectors."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import Alignment
from lexanchor.core.dictionary import Dictionary, merge_dictionaries
from lexanchor.core.events import Callback, Note, ignore
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.run import Device, start_run
from lexanchor.core.types import Ints, PathLike
from lexanchor.evidence.kinds import Kind, gather, restored_kinds
from lexanchor.evidence.parallel import LinkedWords
from lexanchor.evidence.protocols import Evidence
from lexanchor.evidence.ranking import users_pairs
from lexanchor.evidence.reranker import reranked, vocabularies
from lexanchor.evidence.revising import revised, unlisted
from lexanchor.evidence.scoring import enough_pairs
from lexanchor.formats.dictionaries.files import DictionaryLike, read_guidance
from lexanchor.formats.parallel.files import FilePair
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.lexicon.changes import describe_changes
from lexanchor.lexicon.usage import with_translated
from lexanchor.lexicon.verdicts import with_verdicts
from lexanchor.mapping.given import ModelLike, as_model
from lexanchor.recipes.given_evidence import GivenEvidence, ParallelFiles
from lexanchor.retrieval.seeds import dictionary_pairs, without
from lexanchor.text.joining import joined_vectors, moved_up
from lexanchor.text.parallel import ParallelText


def fit_reranker(
    alignment: ModelLike,
    *,
    evidence: Sequence[Evidence] = (),
    parallel: ParallelFiles = None,
    parallel_pairs: Sequence[FilePair] | None = None,
    encoder: PathLike | None = None,
    dictionary: DictionaryLike = None,
    keep_dictionary: bool = False,
    encoding: str = "utf-8",
    dictionary_encoding: str | None = None,
    threads: int | None = None,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> Alignment:
    """Return the alignment with a new reranker and diagnosis. All that is given is added to what the model holds.

    With a `dictionary` alone, a model's stored lists are only reordered, which takes seconds and changes little. The
    callback is told what changed.

    Args:
        alignment: A model of any method, its folder, or a pair of aligned vectors. No dictionary is needed.
        evidence: Kinds of evidence of your own. Their scores are stored, so the result loads without their classes.
        parallel: Files of translated sentences, as for `train`.
        parallel_pairs: Pairs of files that hold one language each, as for `train`.
        encoder: A multilingual sentence-transformers model's name or folder.
        dictionary: Word lists or reviewed lexicons, which pull the weights. A verdict replaces the model's earlier
            one on the same pair.
        keep_dictionary: Put the accepted pairs first in look-ups. A model that does so already goes on doing so.
        encoding: The encoding of the files.
        dictionary_encoding: That of the dictionaries alone.
        threads: None for all cores.
        device: "cuda" runs the neighbour search and the encoder on a GPU.
        callback: Receives progress.

    Raises:
        InputError: An input cannot be used.
    """
    alignment = as_model(alignment)
    run = start_run(threads, device, callback=callback)
    check_device(device)
    given = GivenEvidence(parallel, parallel_pairs, encoder, evidence, encoding)
    seed, verdicts = read_guidance(dictionary, keep_dictionary, dictionary_encoding or encoding, alignment.languages())
    texts = [side.text for side in alignment.sides()]
    given.check(texts[0], texts[1], run)
    inputs = {**alignment.inputs, "reranker": [*alignment.inputs.get("reranker", ()), given.identity()]}
    before, is_round = alignment, dictionary is not None and not given
    with threadpool_limits(run.threads):
        alignment = _with_words(alignment, given.read(texts, alignment.sides(), run))
        alignment = with_translated(alignment, given.quotes)
        pairs = dictionary_pairs(seed, *alignment.sides())
        alignment = with_verdicts(alignment, verdicts)
        seed = merge_dictionaries([alignment.seed, seed, Dictionary(rejected=alignment.verdicts.rejected)])
        alignment = replace(alignment, seed=Dictionary(seed.pairs, guessed=seed.guessed), inputs=inputs)
        if is_round and _lists_suffice(before, pairs):
            alignment = revised(alignment)
        else:
            source, target = vocabularies(alignment)
            held = restored_kinds(alignment.reranker)
            added = [_named_apart(kind, held) for kind in given.prepared(source, target, run)]
            sources = gather(source, target, [*held, *added], run)
            alignment = reranked(alignment, sources, run, [pairs, *(kind.picks for kind in added)])
    if before.reranker:
        run.callback(Note(describe_changes(before, alignment)))
    warn_if_failed(alignment)
    return alignment


def _lists_suffice(alignment: Alignment, pairs: Ints) -> bool:
    """Say whether the stored lists can take the (n, 2) pairs. Many new ones that they lack may give a better map."""
    if alignment.reranker is None or "reasons" not in alignment.reranker.parameters:
        return False
    new = without(pairs, users_pairs(alignment)[0])
    return not enough_pairs(unlisted(alignment.reranker, new), alignment.source.dim)


def _with_words(alignment: Alignment, text: ParallelText | None) -> Alignment:
    if text is None:
        return alignment
    size = max(map(len, alignment.sides()))
    (source, more_sources), (target, more_targets) = (
        moved_up(joined_vectors(side, sentences, 1, size), sentences, alignment.search_vocab)
        for side, sentences in zip(alignment.sides(), (text.source, text.target), strict=True)
    )
    searched = alignment.search_vocab + max(more_sources, more_targets)
    return replace(alignment, source=source, target=target, search_vocab=searched)


def _named_apart(kind: Kind, held: Sequence[Kind]) -> Kind:
    """Keep other sentences in a file of the same name from replacing the model's."""
    for other in held:
        is_namesake = other.name == kind.name and isinstance(kind.scorer, LinkedWords)
        if is_namesake and not np.array_equal(other.scorer.proposals, kind.scorer.proposals):
            return _named_apart(replace(kind, name=f"more {kind.name}"), held)
    return kind
