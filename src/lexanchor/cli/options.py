"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from lexanchor.cli.pairs import PAIR_OPTION
from lexanchor.core import run
from lexanchor.core.entries import Retrieval
from lexanchor.core.text_settings import Case, ChineseScript, Tokenizer
from lexanchor.recipes.table import RECIPES
from lexanchor.training.settings import NegativeSharing

if TYPE_CHECKING:
    RecipeName = str
else:
    RecipeName = Literal[*RECIPES]

Model = Annotated[Path, Argument(metavar="MODEL", help="A model folder, from train, map or demo.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output if it exists.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Seed = Annotated[int, Option("--seed", help="Random seed.")]
Threads = Annotated[int | None, Option("--threads", help="Threads.", show_default="all cores")]
SourceLanguage = Annotated[str | None, Option("--src-lang", help="Source language code, such as es, hin or sr-Latn.")]
TargetLanguage = Annotated[str | None, Option("--tgt-lang", help="Target language code, such as en.")]
Language = Annotated[str | None, Option("--lang", help="Language code, such as en.")]
Dictionaries = Annotated[
    list[Path] | None, Option("--dictionary", help="Seed pairs, or a reviewed lexicon. May be repeated.")
]

_EVIDENCE = "Evidence"
Parallel = Annotated[
    list[Path] | None,
    Option(
        "--parallel",
        metavar="FILE",
        help="Translated sentences: TSV, |||, TMX, gettext, ELAN or FLEx text. May be repeated.",
        rich_help_panel=_EVIDENCE,
    ),
]
ParallelPairs = Annotated[
    list[Path] | None,
    Option(
        PAIR_OPTION,
        metavar="SRC TGT",
        help="A text and its translation, line by line or as USFM. May be repeated.",
        rich_help_panel=_EVIDENCE,
    ),
]
Encoder = Annotated[
    str | None,
    Option(
        "--encoder",
        metavar="NAME|FOLDER",
        help="A multilingual encoder, such as sentence-transformers/LaBSE. Needs the encoder extra.",
        rich_help_panel=_EVIDENCE,
    ),
]

_TEXT = "Text"
Encoding = Annotated[str, Option("--encoding", help="Encoding of the input files.", rich_help_panel=_TEXT)]
SourceEncoding = Annotated[
    str | None, Option("--src-encoding", help="--encoding for the source alone.", rich_help_panel=_TEXT)
]
TargetEncoding = Annotated[
    str | None, Option("--tgt-encoding", help="--encoding for the target alone.", rich_help_panel=_TEXT)
]
DictionaryEncoding = Annotated[
    str | None, Option("--dictionary-encoding", help="--encoding for the dictionaries alone.", rich_help_panel=_TEXT)
]
TokenizerName = Annotated[Tokenizer, Option("--tokenizer", help="How to cut lines into words.", rich_help_panel=_TEXT)]
CaseMode = Annotated[Case, Option("--case", help="Fold case, or keep it.", rich_help_panel=_TEXT)]
WordChars = Annotated[
    str, Option("--word-chars", help='Further characters allowed inside words, such as "\'-".', rich_help_panel=_TEXT)
]
_ORTHOGRAPHY: dict[str, Any] = {"metavar": "FILE|none", "rich_help_panel": _TEXT, "show_default": "the language's"}
Orthography = Annotated[
    str, Option("--orthography", help="A TOML file of further letters and equivalent spellings.", **_ORTHOGRAPHY)
]
SourceOrthography = Annotated[
    str | None, Option("--src-orthography", help="--orthography for the source alone.", **_ORTHOGRAPHY)
]
TargetOrthography = Annotated[
    str | None, Option("--tgt-orthography", help="--orthography for the target alone.", **_ORTHOGRAPHY)
]
Chinese = Annotated[ChineseScript, Option("--chinese", help="Unify Chinese characters.", rich_help_panel=_TEXT)]
SplitSentences = Annotated[
    bool, Option("--split-sentences/--no-split-sentences", help="Split lines into sentences.", rich_help_panel=_TEXT)
]
LemmatizerName = Annotated[
    str | None,
    Option(
        "--lemmatizer",
        help="A lemmatiser's name, a spaCy pipeline or a form-to-lemma TSV.",
        show_default="the best for the language",
        rich_help_panel=_TEXT,
    ),
]

_LOOK_UP = "Look-up"
Reverse = Annotated[bool, Option("--reverse", help="Translate from the target language.", rich_help_panel=_LOOK_UP)]
RetrievalName = Annotated[
    Retrieval | None,
    Option(
        "--retrieval",
        help="How candidates are ranked.",
        show_default="rerank where the model has a reranker, else csls",
        rich_help_panel=_LOOK_UP,
    ),
]
LemmatizeOutput = Annotated[
    bool, Option("--lemmatize-output", help="Merge candidates that share a lemma.", rich_help_panel=_LOOK_UP)
]
CandidateCount = Annotated[int, Option("-k", min=1, help="Candidates for each word.", rich_help_panel=_LOOK_UP)]

_SKIP_GRAM = "Skip-gram"
Dim = Annotated[int | None, Option("--dim", help="Length of each vector.", rich_help_panel=_SKIP_GRAM)]
Window = Annotated[int | None, Option("--window", help="Largest distance to a context.", rich_help_panel=_SKIP_GRAM)]
Negatives = Annotated[int | None, Option("--negatives", help="Noise words for each pair.", rich_help_panel=_SKIP_GRAM)]
Sharing = Annotated[
    NegativeSharing | None,
    Option("--negative-sharing", help="Share them among windows, or draw for every pair.", rich_help_panel=_SKIP_GRAM),
]
Sample = Annotated[float | None, Option("--sample", help="Sub-sampling threshold.", rich_help_panel=_SKIP_GRAM)]
Epochs = Annotated[
    float | None, Option("--epochs", help="Passes over the text; in train, the target's.", rich_help_panel=_SKIP_GRAM)
]
LearningRate = Annotated[float | None, Option("--learning-rate", help="Starting rate.", rich_help_panel=_SKIP_GRAM)]
MinCount = Annotated[int | None, Option("--min-count", help="Leave out rarer words.", rich_help_panel=_SKIP_GRAM)]
MaxVocab = Annotated[
    int | None, Option("--max-vocab", help="Keep this many words at most.", rich_help_panel=_SKIP_GRAM)
]
Device = Annotated[
    run.Device, Option("--device", help="Where to compute. cuda needs an NVIDIA GPU and the cuda extra.")
]
Phrases = Annotated[bool, Option("--phrases", help="Also find phrases of up to four words, and give them vectors.")]
Resume = Annotated[bool, Option("--resume", help="Go on from the checkpoint of an interrupted run.")]
CheckpointSeconds = Annotated[float, Option("--checkpoint-seconds", help="Time between checkpoints.")]
