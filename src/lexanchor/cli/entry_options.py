"""The options that `lexicon` and `report` share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lexanchor.core.entries import EntryKind, HeadwordOrder

_ENTRIES = "Entries"
Entries = Annotated[
    EntryKind,
    Option("--entries", help="One for each form, or for each lemma with its forms.", rich_help_panel=_ENTRIES),
]
Words = Annotated[
    Path | None,
    Option("--words", metavar="FILE", help="Your own headwords, one on each line.", rich_help_panel=_ENTRIES),
]
Order = Annotated[
    HeadwordOrder | None,
    Option(
        "--order",
        help="Commonest first, or most characteristic of the text first.",
        show_default="frequency, or as in --words",
        rich_help_panel=_ENTRIES,
    ),
]
Reference = Annotated[
    Path | None,
    Option(
        "--reference",
        metavar="TEXT",
        help="General text in the headwords' language, for --order domain.",
        show_default="the frequencies of the terms extra",
        rich_help_panel=_ENTRIES,
    ),
]
HeadwordLemmatizer = Annotated[
    str | None,
    Option(
        "--headword-lemmatizer",
        help="As --lemmatizer, for the headwords.",
        show_default="the best for the language, else learned stems",
        rich_help_panel=_ENTRIES,
    ),
]
SourceCorpus = Annotated[
    Path | None,
    Option(
        "--src-corpus",
        help="Text for the source's examples, if the model was mapped or trained elsewhere.",
        rich_help_panel=_ENTRIES,
    ),
]
TargetCorpus = Annotated[Path | None, Option("--tgt-corpus", help="The same for the target.", rich_help_panel=_ENTRIES)]
