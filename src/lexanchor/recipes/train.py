"""Text in two languages in, an alignment out."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import Alignment
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Callback, ignore
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.run import Device, Run, start_run
from lexanchor.core.text_settings import Lemmatizer, TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.evidence.protocols import Evidence
from lexanchor.formats.dictionaries.files import as_dictionary, read_guidance
from lexanchor.formats.folders import models
from lexanchor.formats.parallel.files import FilePair
from lexanchor.formats.sparing import spares_inputs
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.lexicon.usage import with_capitals, with_translated
from lexanchor.recipes.given_evidence import GivenEvidence, ParallelFiles
from lexanchor.recipes.resuming import has_finished, resumable, run_key
from lexanchor.recipes.runs import (
    CorpusLike,
    check_run_output,
    digest,
    phrases_added,
)
from lexanchor.recipes.sides import BothSides, side_text
from lexanchor.recipes.table import RECIPES
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import Sides, TrainSettings
from lexanchor.retrieval.space import with_spaces
from lexanchor.training import resources
from lexanchor.training.settings import CHECKPOINT_SECONDS, SkipGramSettings


@spares_inputs
def train(
    source: CorpusLike | None = None,
    target: CorpusLike | Vectors | None = None,
    settings: TrainSettings | None = None,
    *,
    parallel: ParallelFiles = None,
    parallel_pairs: Sequence[FilePair] | None = None,
    encoder: PathLike | None = None,
    evidence: Sequence[Evidence] = (),
    phrases: bool = False,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    text: TextSettings | None = None,
    src_orthography: PathLike | None = None,
    tgt_orthography: PathLike | None = None,
    lemmatize_corpus: Sides | None = None,
    src_lemmatizer: Lemmatizer | None = None,
    tgt_lemmatizer: Lemmatizer | None = None,
    encoding: str = "utf-8",
    src_encoding: str | None = None,
    tgt_encoding: str | None = None,
    dictionary_encoding: str | None = None,
    dictionary: Dictionary | PathLike | Sequence[Dictionary | PathLike] | None = None,
    keep_dictionary: bool = False,
    monitor: Dictionary | PathLike | None = None,
    output: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    threads: int | None = None,
    seed: int = 0,
    device: Device = "cpu",
    callback: Callback = ignore,
) -> Alignment:
    """Train aligned vectors and a dictionary from two monolingual corpora, parallel text, or both.

    Args:
        source: What `read_corpus` takes, or its result, whose vocabulary and text settings then stand.
        target: The same, best the larger corpus; or vectors from `embed`, or their folder, which stay unchanged.
        settings: The recipe, and any settings of your own.
        parallel: Files of translated sentences: TSV, `|||`, TMX, gettext, ELAN or FLEx text. They join the corpora,
            and either corpus may then be None.
        parallel_pairs: The same as pairs of a source and a target file, line by line or as USFM.
        encoder: A multilingual sentence-transformers model's name or folder.
        evidence: Kinds of evidence of your own.
        phrases: Also find and translate phrases. Those in `dictionary` are taken wherever the text has them.
        src_lang: The source's language code.
        tgt_lang: The target's language code.
        text: How to turn both texts into words.
        src_orthography: For the source; by default that of `text`.
        tgt_orthography: The same for the target.
        lemmatize_corpus: The sides to lemmatise before training.
        src_lemmatizer: For the source; by default that of `text`, or else the best for the language.
        tgt_lemmatizer: The same for the target.
        encoding: The encoding of all files.
        src_encoding: That of the source alone.
        tgt_encoding: That of the target alone.
        dictionary_encoding: That of the dictionaries alone.
        dictionary: Seed pairs, or a reviewed lexicon, whose rejected pairs never return.
        keep_dictionary: Keep those pairs through self-learning, and put them first in look-ups.
        monitor: A gold dictionary to record the learning curve on. It steers nothing.
        output: Where to save the model. The run then keeps checkpoints beside it.
        overwrite: Replace `output` if it exists.
        resume: Go on from the checkpoint of an interrupted run.
        checkpoint_seconds: The time between checkpoints.
        threads: None for all cores. With 1, a seed gives the same result bit for bit.
        seed: The random seed.
        device: "cuda" runs skip-gram and the neighbour searches on a GPU, where no two runs are the same.
        callback: Receives progress.

    Raises:
        InputError: An input or setting cannot be used, or the run cannot fit.
        TrainingError: Training diverged.
    """
    settings, text = settings or TrainSettings(), text or TextSettings()
    recipe, run = RECIPES[settings.recipe], start_run(threads, device, seed, callback)
    check_run_output(output, (source, target), overwrite or resume, folder=True)
    check_device(device)
    extra = GivenEvidence(parallel, parallel_pairs, encoder, evidence, encoding)
    texts = (
        side_text(text, "source", src_lang, lemmatize_corpus, src_lemmatizer, src_orthography),
        side_text(text, "target", tgt_lang, lemmatize_corpus, tgt_lemmatizer, tgt_orthography),
    )
    sides = BothSides.open(source, target, texts, (src_encoding or encoding, tgt_encoding or encoding), extra, settings)
    languages = sides.texts[0].language, sides.texts[1].language
    given, verdicts = read_guidance(dictionary, keep_dictionary, dictionary_encoding or encoding, languages)
    gold = None if monitor is None else as_dictionary(monitor, dictionary_encoding or encoding, languages)
    _check_recipe(settings.recipe, sides, extra, gold, phrases)
    guess = _check_first_guess(settings, sides, output, run)
    extra.check(*sides.texts, run)

    inputs = {**sides.identity(), "dictionary": digest(given.pairs, verdicts), **extra.identity()}
    own: dict[str, Any] = {"keep_dictionary": keep_dictionary, "seed": seed, "phrases": phrases}
    identity = inputs | asdict(settings) | own
    if output is not None and resume and not overwrite and has_finished(run, output, identity):
        return models.load_model(output)
    with threadpool_limits(run.threads), resumable(run, output, identity, resume, checkpoint_seconds) as run:
        read_source, read_target = sides.read(extra, guess, settings.min_count, run)
        if phrases:
            entries = [*given.pairs, *verdicts.accepted]
            read_source = phrases_added(read_source, "source", (pair[0] for pair in entries), guess, run)
            if isinstance(read_target, Corpus):
                read_target = phrases_added(read_target, "target", (pair[1] for pair in entries), guess, run)
        task = Task(
            source=read_source,
            target=read_target,
            seed=given,
            verdicts=verdicts,
            evidence=extra,
            monitor=gold,
            output=output,
            run=run,
        )
        found = recipe.load().align(task, settings)
        recorded = {**found.settings, **own, "min_count": guess.min_count, "max_vocab": guess.max_vocab}
        alignment = replace(found, method=settings.recipe, settings=recorded, inputs=inputs)
        alignment = with_capitals(with_translated(alignment, extra.quotes))
        if output is not None:
            alignment = with_spaces(alignment, run)
            models.save(alignment, output, overwrite, run_key=run_key(identity))
    warn_if_failed(alignment)
    return alignment


def _check_recipe(
    name: str, sides: BothSides, evidence: GivenEvidence, monitor: Dictionary | None, phrases: bool
) -> None:
    recipe = RECIPES[name]
    if evidence and not recipe.reranks:
        raise InputError(
            f"{name} follows its paper, and takes no further evidence. Leave out --recipe, or add it later with rerank."
        )
    if not recipe.anchors and isinstance(sides.target, Vectors):
        raise InputError(f"{name} trains both languages together. Give the target's corpus, not its vectors.")
    if not recipe.anchors and monitor is not None:
        raise InputError(f"{name} has no learning curve to record. Leave out --monitor.")
    if not recipe.anchors and phrases:
        raise InputError(f"{name} follows its paper, which has no phrases. Leave out --recipe or --phrases.")
    if phrases and isinstance(sides.target, Vectors) and not any(" " in word for word in sides.target.words):
        warn(
            "The target vectors have no phrases, so every translation will be one word. Make them with embed --phrases."
        )


def _check_first_guess(
    settings: TrainSettings, sides: BothSides, output: PathLike | None, run: Run
) -> SkipGramSettings:
    """Return the settings as far as they can be told before the text is read, and refuse what cannot fit."""
    recipe, saved = RECIPES[settings.recipe], sides.target if isinstance(sides.target, Vectors) else None
    tokens = sides.tokens()
    guess: SkipGramSettings = recipe.load().first_guess(settings, min(tokens, default=0), saved)
    if recipe.anchors:
        check_device(run.device, guess.dim)
    words = sum(resources.likely_words(count, guess.max_vocab) for count in tokens) + len(saved or ())
    resources.check_fit(resources.needs(words, guess.dim, sum(tokens)), output, run)
    return guess
