"""`lexanchor rerank`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lexanchor
from lexanchor.cli import models, options
from lexanchor.cli.columns import Columns, picked
from lexanchor.cli.console import print_diagnosis, progress_display, stderr
from lexanchor.cli.pairs import in_pairs
from lexanchor.formats.outputs import check_output


def rerank(
    model: models.Model,
    output: Annotated[Path, Option("-o", "--output", help="The new model folder.")],
    target: models.Target = None,
    dictionaries: options.Dictionaries = None,
    keep_dictionary: Annotated[bool, Option("--keep-dictionary", help="Put the given pairs first.")] = False,
    parallel: options.Parallel = None,
    parallel_pairs: options.ParallelPairs = None,
    encoder: options.Encoder = None,
    src_lang: models.SourceLanguage = None,
    tgt_lang: models.TargetLanguage = None,
    max_vocab: models.MaxVocab = None,
    encoding: options.Encoding = "utf-8",
    columns: Columns = None,
    dictionary_encoding: options.DictionaryEncoding = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    overwrite: options.Overwrite = False,
) -> None:
    """Rank a model's candidates again, on more evidence or on your verdicts. Trains no vectors."""
    check_output(output, overwrite, folder=True)
    with progress_display() as callback:
        alignment = lexanchor.fit_reranker(
            models.open_model(model, target, src_lang, tgt_lang, max_vocab, encoding),
            parallel=parallel,
            parallel_pairs=in_pairs(parallel_pairs),
            encoder=encoder,
            dictionary=picked(columns, dictionary_encoding or encoding, dictionaries)[0],
            keep_dictionary=keep_dictionary,
            encoding=encoding,
            dictionary_encoding=dictionary_encoding,
            threads=threads,
            device=device,
            callback=callback,
        )
        lexanchor.save(alignment, output, overwrite=overwrite, threads=threads)
    stderr.print(f"Wrote {output}.")
    print_diagnosis(alignment.diagnosis)
