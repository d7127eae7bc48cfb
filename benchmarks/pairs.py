"""The language pairs of the accuracy benchmarks, and their models, each trained once into a scratch folder."""

import argparse
import warnings
from dataclasses import asdict, replace
from pathlib import Path

import lexanchor
from lexanchor.recipes.demo import write_demo_text

CORPORA = {"es-en": "wikipedia", "zh-en": "wikipedia", "de-hu": "novels", "it-en": "novels", "demo": None}
# The papers' methods, scaled to corpora of this size.
BASELINE = lexanchor.SkipGramSettings(dim=128, sample=1e-4, max_vocab=30_000, epochs=10)
ENGLISH = lexanchor.SkipGramSettings(dim=144, sample=1e-4, epochs=8, learning_rate=0.05, min_count=3, max_vocab=100_000)


def parse_arguments(description, **lists):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--scratch", type=Path, required=True, help="keeps the models between calls")
    parser.add_argument("--threads", type=int)
    for name, default in lists.items():
        parser.add_argument(f"--{name}", nargs="+", default=default)
    arguments = parser.parse_args()
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore", lexanchor.InputWarning)
    return arguments


def gold_files(arguments, pair, split="5000-6500"):
    """Return the pair's dictionaries by `reverse`."""
    folder = arguments.data / "dictionaries"
    if pair == "demo":
        return {False: folder / ("es-en.demo.txt" if split == "5000-6500" else f"es-en.{split}.txt")}
    files = {False: folder / f"{pair}.{split}.txt", True: folder / f"{pair[3:]}-{pair[:2]}.{split}.txt"}
    return {reverse: file for reverse, file in files.items() if file.exists()}


def _text(language):
    if language == "zh":
        return lexanchor.TextSettings(language, tokenizer="jieba", chinese="simplified")
    return lexanchor.TextSettings(language)


def _baseline_vectors(arguments, corpus, language):
    folder = arguments.scratch / f"{corpus.parent.name}-{language}"
    if not folder.exists():
        lexanchor.embed(corpus, BASELINE, text=_text(language), output=folder, threads=arguments.threads, resume=True)
    return folder


def english(arguments):
    """Return the folder of English vectors that several benchmarks share."""
    folder = arguments.scratch / "english"
    if not folder.exists():
        corpus = arguments.data / "wikipedia/en.txt.xz"
        lexanchor.embed(corpus, ENGLISH, text=_text("en"), output=folder, threads=arguments.threads, resume=True)
    return folder


def _on_saved_english(arguments, corpus, language, system, folder):
    options = {"text": _text(language), "threads": arguments.threads}
    if system == "same-tuned-1":
        return lexanchor.train(corpus, english(arguments), tgt_lang="en", output=folder, resume=True, **options)
    source = lexanchor.embed(corpus, replace(ENGLISH, epochs=12), **options)
    alignment = lexanchor.map_vectors(
        source, english(arguments), init="identical", rerank=True, threads=arguments.threads
    )
    lexanchor.save(alignment, folder, threads=arguments.threads)
    return alignment


def model(arguments, pair, system):
    """Return the model of "tuned-1", "anchoring", "anchoring-mapping" or "vecmap" (identical).

    "same-tuned-1" and "same-vecmap" share their English vectors and both vocabularies, and each has a reranker.
    """
    folder = arguments.scratch / f"{pair}-{system}"
    if folder.exists():
        return lexanchor.load(folder)
    languages = ("es", "en") if pair == "demo" else pair.split("-")
    if pair == "demo":
        source, target = write_demo_text(arguments.scratch)
    else:
        source, target = (arguments.data / CORPORA[pair] / f"{language}.txt.xz" for language in languages)
    if system in ("same-vecmap", "same-tuned-1"):
        return _on_saved_english(arguments, source, languages[0], system, folder)
    if system == "vecmap":
        vectors = (_baseline_vectors(arguments, *side) for side in zip((source, target), languages, strict=True))
        alignment = lexanchor.map_vectors(*vectors, "vecmap", init="identical", threads=arguments.threads)
        lexanchor.save(alignment, folder, threads=arguments.threads)
        return alignment
    settings = lexanchor.TrainSettings()
    if system != "tuned-1":
        init = "mapping" if system == "anchoring-mapping" else "identical"
        settings = lexanchor.TrainSettings(recipe="anchoring", init=init, reinductions=10, **asdict(BASELINE))
        target = _baseline_vectors(arguments, target, languages[1])
    options = {"src_lang": languages[0], "tgt_lang": languages[1], "text": _text(languages[0])}
    return lexanchor.train(source, target, settings, output=folder, resume=True, threads=arguments.threads, **options)
