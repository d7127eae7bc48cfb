"""The steps that make corpora, vectors and models."""

from dataclasses import replace

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import thread_count
from lexanchor.core.text_settings import TextSettings
from lexanchor.experiments.job import Job
from lexanchor.experiments.systems import RecipeSettings
from lexanchor.formats.folders.manifests import writing
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.folders.parts import Plain, read_seed, write_corpus_part, write_seed
from lexanchor.formats.vectors.files import read_vectors
from lexanchor.recipes.embed import embed
from lexanchor.recipes.map_vectors import map_vectors
from lexanchor.recipes.save import save
from lexanchor.recipes.train import train
from lexanchor.retrieval.induction import induce_dictionary
from lexanchor.text.encode import read_corpus
from lexanchor.text.lemmatizers import portable
from lexanchor.training.settings import SkipGramSettings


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


def train_pair(job: Job) -> Plain:
    """Run a recipe."""
    mapped = "mapped" in job.step.inputs
    output = "trained" if mapped else "model"
    if not (job.work / output).exists():
        seeds = [job.file("dictionary"), read_seed(job.folder("mapped") / "pairs.json") if mapped else None]
        train(
            job.corpus("source"),
            job.vectors("vectors") if "vectors" in job.step.inputs else job.corpus("target"),
            RecipeSettings(**job["settings"]),
            dictionary=[each for each in seeds if each is not None],
            monitor=job.file("monitor"),
            **job.resumable(output),
        )
    model = load_model(job.work / output)
    if not mapped:
        return _summary(model)
    # The mapping's pairs are guesses, and must not pass for a seed that the user gave.
    return _kept(job, replace(model, seed=job.dictionary("dictionary"), settings={**model.settings, "init": "mapping"}))


def alignment_status(model: Alignment) -> Plain:
    """Return the value by which tables mark every figure that comes from a failed model."""
    return {"failed_to_align": model.diagnosis is not None and model.diagnosis.failed}


def _kept(job: Job, model: Alignment) -> Plain:
    save(model, job.work / "model", overwrite=True, threads=thread_count(job.threads))
    return _summary(model)


def _summary(model: Alignment) -> Plain:
    curve = [record for record in model.history if record.get("p_at_1") is not None]
    sizes = {"seed_pairs": model.settings.get("seed_pairs"), "pairs": len(model.dictionary)}
    return {**sizes, "curve": curve, **alignment_status(model)}
