"""Accuracy on distant languages, by what the user has: `p_at_1_strict` with lemmatised output, against English."""

import json
import lzma
import string
import time

from pairs import english, parse_arguments

import lexanchor
from lexanchor.formats.folders import models

LANGUAGES = ["hi", "ko", "sw", "tr", "vi"]
GIVEN = ["text", "parallel", "encoder", "both"]
ENCODER = "sentence-transformers/LaBSE"
ELSEWHERE = {"hu": "novels/hu.txt.xz", "zh": "wikipedia/zh.txt.xz"}
# "sw-cipher" is Swahili with each letter replaced by another, so that no encoder knows it.
CIPHER = str.maketrans(string.ascii_lowercase, "uzxwityrosqpnmalkjhgefdcbv")


def _corpus(arguments, language):
    if language != "sw-cipher":
        return arguments.data / ELSEWHERE.get(language, f"distant/{language}/text.txt.xz")
    path = arguments.scratch / "sw-cipher.txt"
    if not path.exists():
        with lzma.open(_corpus(arguments, "sw"), "rt", encoding="utf-8") as text:
            path.write_text(text.read().lower().translate(CIPHER), encoding="utf-8")
    return path


def gold(arguments, language, split):
    pairs = lexanchor.read_dictionary(arguments.data / f"distant/{language[:2]}/gold.{split}.tsv").pairs
    return lexanchor.Dictionary([(a.translate(CIPHER) if language == "sw-cipher" else a, b) for a, b in pairs])


def parallel_file(arguments, language):
    folder = arguments.data / "distant" / language
    return next(file for file in (folder / "bible.tsv.xz", folder / "news.tsv.xz") if file.exists())


def distant_model(arguments, language, given):
    """Return a model, which is made once. "both" adds the encoder to the model with parallel text, by `rerank`."""
    folder = arguments.scratch / f"{language}-{given}"
    if not folder.exists():
        before = distant_model(arguments, language, "parallel") if given == "both" else english(arguments)
        start = time.process_time()
        if given == "both":
            model = lexanchor.fit_reranker(before, encoder=ENCODER, threads=arguments.threads)
        else:
            model = lexanchor.train(
                _corpus(arguments, language),
                before,
                parallel=parallel_file(arguments, language) if given == "parallel" else None,
                encoder=ENCODER if given == "encoder" else None,
                phrases=given == "phrases",
                src_lang=None if language == "sw-cipher" else language,
                tgt_lang="en",
                text=lexanchor.TextSettings(tokenizer="jieba", chinese="simplified") if language == "zh" else None,
                threads=arguments.threads,
            )
        folder.with_suffix(".json").write_text(json.dumps(time.process_time() - start))
        models.save(model, folder)  # without the search spaces, which few words need
    return lexanchor.load(folder)


def main():
    arguments = parse_arguments(__doc__, languages=LANGUAGES, given=GIVEN, splits=["test"])
    print("| Language | Given | List | P@1 | CPU seconds |")
    for given in arguments.given:
        for language in arguments.languages:
            model = distant_model(arguments, language, given)
            seconds = json.loads((arguments.scratch / f"{language}-{given}.json").read_text())
            for split in arguments.splits:
                score = lexanchor.evaluate(model, gold(arguments, language, split), lemmatize_output=True).p_at_1_strict
                print(f"| {language} | {given} | {split} | {score:.1f} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    main()
