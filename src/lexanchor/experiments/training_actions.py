"""The steps that make corpora, vectors and models."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from lexanchor.core.alignment import Alignment
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.vectors import Vectors
from lexanchor.experiments.own_methods import own_function
from lexanchor.experiments.steps import Job
from lexanchor.formats.dictionaries.files import as_dictionary
from lexanchor.formats.folders.manifests import reading, writing
from lexanchor.formats.folders.models import load_model, load_vectors
from lexanchor.formats.folders.parts import Plain, read_corpus_part, read_seed, write_corpus_part, write_seed
from lexanchor.formats.vectors.files import read_vectors
from lexanchor.recipes.embed import embed
from lexanchor.recipes.map_vectors import map_vectors
from lexanchor.recipes.save import save
from lexanchor.recipes.train import train
from lexanchor.retrieval.induction import induce_dictionary
from lexanchor.text.encode import read_corpus
from lexanchor.text.lemmatizers import portable

PAIRS = "pairs.json"


def encode(job: Job, corpus: str, text: TextSettings, lemmatizer: str | None, **options: Any) -> Plain:
    """Turn a corpus into token ids."""
    text = replace(text, lemmatizer=lemmatizer)
    encoded = read_corpus(
        corpus, text, scratch=job.work, threads=job.running["threads"], callback=job.running["callback"], **options
    )
    with writing(job.work / "corpus", "corpus", overwrite=True) as (draft, manifest):
        manifest.update(write_corpus_part(draft, encoded))
    return {"tokens": len(encoded.tokens), "words": len(encoded.counts)}


def read(job: Job, path: str, text: dict[str, Any], lemmatizer: str | None, **options: Any) -> Plain:
    """Turn the user's vectors into a folder that opens at once."""
    vectors = read_vectors(path, **options)
    declared = replace(vectors.text, **text)
    if declared.lemmatizer is None and lemmatizer is not None:
        declared = portable(replace(declared, lemmatizer=lemmatizer), vectors.words)
    save(replace(vectors, text=declared), job.work / "vectors", overwrite=True)
    return {"words": len(vectors)}


def embed_corpus(job: Job, corpus: Path, **options: Any) -> Plain:
    """Train one language on its own."""
    if not (job.work / "vectors").exists():
        embed(_corpus(corpus), **options, **job.resumable("vectors"))
    return {}


def map_pair(job: Job, source: Path, target: Path, code: str | None = None, **options: Any) -> Plain:
    """Map finished vectors. With `code`, the method is a function in that file."""
    if code is not None:
        options["method"] = own_function(code, options["method"], options.pop("settings"), options["seed"])
    x, z = load_vectors(source / "vectors"), load_vectors(target / "vectors")
    options["dictionary"] = _seed(options["dictionary"], options.pop("train_pairs", None), x, z)
    return _kept(job, map_vectors(x, z, search_vocab=max(len(x), len(z)), **options, **job.running))


def induce(job: Job, model: Path) -> Plain:
    """Induce the dictionary that anchoring starts from, in a mapping's space."""
    mapped = load_model(model / "model")
    source, target = (
        replace(side, matrix=transform.apply(side.matrix), outputs=None)
        for side, transform in zip(mapped.sides(), mapped.transforms(), strict=True)
    )
    dictionary = induce_dictionary(source, target, threads=job.running["threads"], device=job.running["device"])
    write_seed(job.work / PAIRS, dictionary)
    return {"pairs": len(dictionary)}


def train_pair(job: Job, source: Path, target: Path, mapped: Path | None = None, **options: Any) -> Plain:
    """Run a recipe, on the target's vectors or corpus."""
    corpus = _corpus(source)
    other = load_vectors(target / "vectors") if (target / "vectors").exists() else _corpus(target)
    dictionary = _seed(options.pop("dictionary"), options.pop("train_pairs", None), corpus, other)
    output = "model" if mapped is None else ".trained"
    if not (job.work / output).exists():
        seeds = [each for each in (dictionary, mapped and read_seed(mapped / PAIRS)) if each is not None]
        train(corpus, other, dictionary=seeds, **options, **job.resumable(output))
    model = load_model(job.work / output)
    if mapped is None:
        return _summary(model)
    # The mapping's pairs are guesses, and must not pass for a seed that the user gave.
    return _kept(
        job,
        replace(
            model,
            seed=as_dictionary(dictionary, languages=model.languages()),
            settings={**model.settings, "init": "mapping"},
        ),
    )


def alignment_status(model: Alignment) -> Plain:
    """Return the value by which tables mark every figure that comes from a failed model."""
    return {"failed_to_align": model.diagnosis is not None and model.diagnosis.failed}


def _seed(
    path: str | None, pairs: int | None, source: Corpus | Vectors, target: Corpus | Vectors
) -> Dictionary | str | None:
    if pairs is None:
        return path
    whole = as_dictionary(path, languages=(source.text.language, target.text.language))
    return replace(whole, pairs=whole.pairs[:pairs])


def _corpus(step: Path) -> Corpus:
    with reading(step / "corpus") as (folder, manifest):
        return read_corpus_part(folder, manifest)


def _kept(job: Job, model: Alignment) -> Plain:
    save(model, job.work / "model", overwrite=True, threads=job.running["threads"])
    return _summary(model)


def _summary(model: Alignment) -> Plain:
    curve = [record for record in model.history if record.get("p_at_1") is not None]
    sizes = {"seed_pairs": model.settings.get("seed_pairs"), "pairs": len(model.dictionary)}
    return {**sizes, "curve": curve, **alignment_status(model)}
