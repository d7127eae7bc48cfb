"""`lexanchor map`."""

import ast
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.columns import Columns, picked
from lexanchor.cli.console import progress_display, stderr
from lexanchor.core.alignment import DEFAULT_SEARCH_VOCAB
from lexanchor.core.events import Note
from lexanchor.core.run import start_run
from lexanchor.formats.outputs import check_output
from lexanchor.mapping.names import Init, Sides
from lexanchor.mapping.table import METHODS
from lexanchor.retrieval.space import with_spaces

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[*METHODS]

MaxVocab = Annotated[
    int | None, Option("--max-vocab", min=1, help="Read only this many frequent words.", show_default="all")
]
IgnoreHeaderCount = Annotated[
    bool, Option("--ignore-header-count", help="Read the vectors that a file has, whatever its header says.")
]
SkipUndecodable = Annotated[
    bool, Option("--skip-undecodable", help="Leave out a vector file's rows whose word is cut in mid-letter.")
]


def map(
    source: Annotated[Path, Argument(metavar="SRC_VECTORS", help="A vector file or folder.")],
    target: Annotated[Path, Argument(metavar="TGT_VECTORS", help="The same for the target language.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model folder to write.")],
    method: Annotated[Method, Option(help="The mapping method.")] = "vecmap",
    init: Annotated[
        Init | None,
        Option(
            help="Where seed pairs come from. none, without --dictionary, is unsupervised.",
            show_default="none with --dictionary, icp or encoder, else identical",
        ),
    ] = None,
    dictionary: options.Dictionaries = None,
    self_learning: Annotated[
        bool | None,
        Option(
            "--self-learning/--no-self-learning",
            help="Induce new dictionaries, in vecmap, muse and contrastive.",
            show_default="on, except for vecmap with a large enough --dictionary alone",
        ),
    ] = None,
    validation: Annotated[
        Path | None, Option(metavar="FILE", help="Pairs that choose muse's round and rcsls's step size.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="One of the method's settings, such as patience=50. Repeatable."),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME|FOLDER", help="The model of --method encoder.", show_default="LaBSE"),
    ] = None,
    rerank: Annotated[bool, Option("--rerank", help="Also fit the reranker, which uses spelling.")] = False,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    lemmatized: Annotated[
        Sides | None, Option(help="Which vectors were trained on lemmas.", rich_help_panel="Text")
    ] = None,
    lemmatizer: options.LemmatizerName = None,
    max_vocab: MaxVocab = None,
    search_vocab: Annotated[
        int, Option(min=1, help="Look-ups take their candidates from this many frequent words.")
    ] = DEFAULT_SEARCH_VOCAB,
    encoding: options.Encoding = "utf-8",
    src_encoding: options.SourceEncoding = None,
    tgt_encoding: options.TargetEncoding = None,
    columns: Columns = None,
    dictionary_encoding: options.DictionaryEncoding = None,
    ignore_header_count: IgnoreHeaderCount = False,
    skip_undecodable: SkipUndecodable = False,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    overwrite: options.Overwrite = False,
) -> None:
    """Align two sets of word vectors with a linear map."""
    settings = dict(parse_assignment(text) for text in assignments or ())
    if encoder is not None:
        if METHODS[method].uses_vectors:
            raise BadParameter("--encoder needs --method encoder. To add it to a map, use lexanchor rerank.")
        settings["model"] = encoder
    check_output(output, overwrite, folder=True)
    seeds, gold = picked(columns, dictionary_encoding or encoding, dictionary, validation)
    with progress_display() as callback:
        alignment = lexanchor.map_vectors(
            source,
            target,
            method,
            init=init,
            dictionary=seeds,
            self_learning=self_learning,
            validation=gold,
            settings=settings,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            lemmatized=lemmatized,
            lemmatizer=lemmatizer,
            max_vocab=max_vocab,
            search_vocab=search_vocab,
            rerank=rerank,
            encoding=encoding,
            src_encoding=src_encoding,
            tgt_encoding=tgt_encoding,
            dictionary_encoding=dictionary_encoding,
            ignore_header_count=ignore_header_count,
            skip_undecodable=skip_undecodable,
            seed=seed,
            threads=threads,
            device=device,
            callback=callback,
        )
        callback(Note("Finding neighbourhoods for CSLS, and saving"))
        lexanchor.save(with_spaces(alignment, start_run(threads, device)), output, overwrite=overwrite)
    stderr.print(f"Wrote {output}")


def parse_assignment(text: str) -> tuple[str, Any]:
    """Return the name and the value of one --set."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals and value):
        raise BadParameter(f"{text!r} is not NAME=VALUE, such as patience=50.", param_hint="--set")
    name = name.replace("-", "_")
    try:
        return name, ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return name, value
