"""The steps that make corpora, vectors and models."""

from dataclasses import replace

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import thread_count
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.run import Run
from lexanchor.core.text_settings import TextSettings
from lexanchor.experiments.job import Job
from lexanchor.formats.dictionaries.files import read_guidance
from lexanchor.formats.folders.manifests import writing
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.folders.parts import Plain, read_seed, write_corpus_part, write_seed
from lexanchor.formats.vectors.files import read_vectors
from lexanchor.recipes.embed import embed
from lexanchor.recipes.joint_align import joint_align
from lexanchor.recipes.map_vectors import map_vectors
from lexanchor.recipes.save import save
from lexanchor.recipes.train import train
from lexanchor.recipes.train_settings import Init, TrainSettings
from lexanchor.retrieval.induction import induce_dictionary
from lexanchor.text.encode import read_corpus
from lexanchor.text.lemmatizers import portable
from lexanchor.training.checkpoints import FolderCheckpoints
from lexanchor.training.settings import JointAlignSettings, SkipGramSettings

# Above any seed of a study, so that restarts draw other random numbers than the first run did.
_RESTART_SEEDS = 2**31


def encode(job: Job) -> Plain:
    """Turn a corpus into token ids."""
    corpus = read_corpus(
        job.step.files["corpus"].path,
        TextSettings(**job["text"], lemmatizer=job.lemmatizer()),
        encoding=job["encoding"],
        min_count=job["min_count"],
        max_vocab=job["max_vocab"],
        scratch=job.work,
        callback=job.callback,
    )
    with writing(job.work / "corpus", "corpus", overwrite=True) as (draft, manifest):
        manifest.update(write_corpus_part(draft, corpus))
    return {"tokens": len(corpus.tokens), "words": len(corpus.counts)}


def read(job: Job) -> Plain:
    """Turn the user's vectors into a folder that opens at once."""
    vectors = read_vectors(job.step.files["vectors"].path, encoding=job["encoding"], max_vocab=job["max_vocab"])
    text = replace(vectors.text, **job["text"])
    if text.lemmatizer is None and job.lemmatizer() is not None:
        text = portable(replace(text, lemmatizer=job.lemmatizer()), vectors.words)
    save(replace(vectors, text=text), job.work / "vectors", overwrite=True)
    return {"words": len(vectors)}


def embed_corpus(job: Job) -> Plain:
    """Train one language on its own."""
    if not (job.work / "vectors").exists():
        embed(job.corpus("corpus"), SkipGramSettings(**job["skipgram"]), **job.resumable("vectors"))
    return {}


def map_pair(job: Job) -> Plain:
    """Map finished vectors."""
    source, target = job.vectors("source"), job.vectors("target")
    model = map_vectors(
        source,
        target,
        job["method"],
        init=job["init"],
        dictionary=job.file("dictionary"),
        self_learning=job["self_learning"],
        settings=job["settings"],
        search_vocab=max(len(source), len(target)),
        rerank=job["rerank"],
        device=job.device,
        **job.running(),
    )
    return _kept(job, model)


def induce(job: Job) -> Plain:
    """Induce the dictionary that anchoring starts from, in a mapping's space."""
    model = job.model()
    source, target = (
        replace(side, matrix=transform.apply(side.matrix), outputs=None)
        for side, transform in zip(model.sides(), model.transforms(), strict=True)
    )
    dictionary = induce_dictionary(source, target, threads=job.threads, device=job.device)
    write_seed(job.work / "pairs.json", dictionary)
    return {"pairs": len(dictionary)}


def anchor(job: Job) -> Plain:
    """Make anchoring's first run. It is a step of its own, since it is also the system without restarts."""
    given = job.dictionary("dictionary")
    mapped = [read_seed(job.folder("mapped") / "pairs.json")] if job["init"] == "mapping" else []
    init: Init = "none" if mapped else job["init"]
    model = _anchored(job, TrainSettings(recipe="anchoring", init=init, **job["anchoring"]), [given, *mapped])
    return _kept(job, replace(model, seed=given, settings={**model.settings, "init": job["init"]}))


def restart(job: Job) -> Plain:
    """Make anchoring's further runs, from the first one's dictionary."""
    first = job.model("first")
    anchoring = job["anchoring"] | {"runs": job["anchoring"]["runs"] - 1}
    start = Dictionary(first.dictionary.pairs, first.verdicts.rejected)
    model = _anchored(job, TrainSettings(recipe="anchoring", init="none", **anchoring), [start], _RESTART_SEEDS)
    history = [*first.history, *({**record, "run": record["run"] + 1} for record in model.history)]
    settings = {**first.settings, "runs": job["anchoring"]["runs"]}
    return _kept(job, replace(model, seed=first.seed, history=history, settings=settings))


def tune(job: Job) -> Plain:
    """Run tuned-1, which trains its own target."""
    if not (job.work / "model").exists():
        corpora, settings = (job.corpus("source"), job.corpus("target")), TrainSettings(**job["settings"])
        train(*corpora, settings, dictionary=job.file("dictionary"), **job.resumable("model"))
    return _summary(load_model(job.work / "model"))


def align_jointly(job: Job) -> Plain:
    """Run Joint_Align."""
    model = joint_align(
        job.corpus("source"),
        job.corpus("target"),
        JointAlignSettings(**job["settings"]),
        *read_guidance(job.file("dictionary")),
        Run(
            device=job.device,
            checkpoints=FolderCheckpoints(job.work / "checkpoint", job.checkpoint_seconds),
            **job.running(),
        ),
    )
    return _kept(job, model)


def _anchored(job: Job, settings: TrainSettings, dictionaries: list[Dictionary], seed_offset: int = 0) -> Alignment:
    if not (job.work / "trained").exists():
        train(
            job.corpus("source"),
            job.vectors("target"),
            settings,
            dictionary=dictionaries,
            monitor=job.file("monitor"),
            **job.resumable("trained") | {"seed": job["seed"] + seed_offset},
        )
    return load_model(job.work / "trained")


def _kept(job: Job, model: Alignment) -> Plain:
    save(model, job.work / "model", overwrite=True, threads=thread_count(job.threads))
    return _summary(model)


def _summary(model: Alignment) -> Plain:
    curve = [record for record in model.history if record.get("p_at_1") is not None]
    return {"seed_pairs": model.settings.get("seed_pairs"), "pairs": len(model.dictionary), "curve": curve}
