"""The formats of a corpus file. Whatever none of them claims is plain text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora import (
    annotated,
    documents,
    json_lines,
    numbered,
    plain,
    scripture,
    subtitles,
    translated,
    wikiextractor,
    wikipedia,
)
from lexanchor.formats.corpora.reading import Piece, Reading, first_lines, opening_of
from lexanchor.formats.parallel import usfm
from lexanchor.formats.streams import ENCODING_FLAGS, plain_name


class CorpusFormat(NamedTuple):
    """One way to wrap text.

    Attributes:
        name: What messages call it.
        matches: Tests the opening of a file, without leading space.
        read: Yields a file's text. For a format that is known only to be refused, the remedy.
        suffixes: A file with one of them is read this way if no format claims its content.
        lemmas: Yields each token's form and lemma.
    """

    name: str
    matches: Callable[[str], object]
    read: Callable[[Reading], Iterator[Piece]] | str
    suffixes: tuple[str, ...] = ()
    lemmas: Callable[[Reading], Iterator[tuple[str, str]]] | None = None


def _starts(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.DOTALL).match


def _xml(root: str) -> Callable[[str], object]:
    return _starts(rf"(?:(?><!--.*?-->|<[?!][^>[]*+(?:\[[^]]*+\])?\s*>)\s*+)*+<(?:{root})\b")


def _is_parallel(opening: str) -> bool:
    lines = first_lines(opening)
    return sum(line.count("|||") > 0 and not line.startswith("|") for line in lines) > len(lines) / 2


def _is_binary(opening: str) -> bool:
    return opening[:1000].count("\0") > max(2, len(opening[:1000]) // 50)  # A stray one is only a separator.


_AS_TEXT = "Save it as plain text, HTML, .docx or .odt"
_AS_DICTIONARY = "Give it with --dictionary"
_AS_PARALLEL = "Give it with --parallel, or give each language its own file"

PLAIN = CorpusFormat("plain text", bool, plain.read)
# These are zip archives, and are told by their members. One that has only the name is damaged.
WORD = CorpusFormat("Word", _starts("(?!)"), documents.read_word, (".docx",))
OPEN_DOCUMENT = CorpusFormat("OpenDocument", _starts("(?!)"), documents.read_open_document, (".odt",))

# The first that fits is taken.
FORMATS = [
    CorpusFormat("PDF", _starts("%PDF-"), documents.read_pdf, (".pdf",)),
    CorpusFormat("a tar archive", _starts(r"[^\0]*+\0.{1,256}\0ustar"), "Unpack it, and give its folder"),
    CorpusFormat(
        "UTF-16 or not text, since it holds zero bytes",
        _is_binary,
        f"Save UTF-16 as UTF-8, or name it (utf-16-le or utf-16-be) with {ENCODING_FLAGS}. Save a .doc as .docx",
    ),
    CorpusFormat(
        "a Git LFS pointer, in place of the data",
        _starts(r"version https://git-lfs\."),
        "Fetch that with: git lfs pull",
    ),
    CorpusFormat("a Wikipedia dump", wikipedia.OPENING.match, wikipedia.read),
    CorpusFormat("HTML", documents.HTML_OPENING.match, documents.read_html, (".html", ".htm", ".xhtml")),
    CorpusFormat("ELAN", _xml("ANNOTATION_DOCUMENT"), translated.read_elan, (".eaf",)),
    CorpusFormat("TMX", _xml("tmx"), translated.read_tmx, (".tmx",)),
    CorpusFormat("FLEx text", _starts(r"<.{0,300}<interlinear-text\b"), translated.read_flex, (".flextext",)),
    CorpusFormat("subtitles", subtitles.is_subtitles, subtitles.read, (".srt", ".vtt")),
    CorpusFormat("a dictionary", _xml("lift|martif|tbx"), _AS_DICTIONARY),
    CorpusFormat("USFM", usfm.OPENING.match, scripture.read, (".usfm",)),
    CorpusFormat(
        "a Toolbox file", _starts(r"\\(?:_sh|lx)\s"), "Give a lexicon with --dictionary, and export texts first"
    ),
    WORD,
    OPEN_DOCUMENT,
    CorpusFormat("CoNLL-U", annotated.is_conllu, annotated.read_conllu, (".conllu",), annotated.conllu_lemmas),
    CorpusFormat("a Tatoeba export", numbered.is_tatoeba, numbered.read_tatoeba),
    CorpusFormat("a Tatoeba export without its tabs", numbered.is_tatoeba_as_csv, "Give the file as it was downloaded"),
    CorpusFormat("numbered sentences", numbered.is_numbered, numbered.read_numbered),
    CorpusFormat("a Tatoeba export of sentence pairs", numbered.is_tatoeba_pairs, "Give each language its own file"),
    CorpusFormat(
        "a vertical file", annotated.is_vertical, annotated.read_vertical, (".vert", ".vrt"), annotated.vertical_lemmas
    ),
    CorpusFormat("WikiExtractor output", wikiextractor.OPENING.match, wikiextractor.read),
    CorpusFormat(
        "XML, but not a Wikipedia dump or another kind that is read",
        _starts(r"<\?xml\b|(?:<!--.*?-->\s*+)?+<[\w:]+\s[^<>]*?\bxmlns\b"),
        _AS_TEXT,
        (".xml", ".tei"),
    ),
    CorpusFormat("a JSON array", _starts(r'\[\s*\{\s*"'), "Write it as JSON Lines, with one record on each line"),
    CorpusFormat("RTF", _starts(r"\{\\rtf"), _AS_TEXT),
    CorpusFormat("a Cirrus dump", json_lines.CIRRUS_OPENING.match, json_lines.read),
    CorpusFormat("JSON Lines", json_lines.OPENING.match, json_lines.read, (".jsonl", ".ndjson")),
    CorpusFormat("parallel text, with ||| between two languages", _is_parallel, _AS_PARALLEL),
]


def format_of(reading: Reading) -> CorpusFormat:
    """Return the format of a file that is no zip archive, by its opening or else its name."""
    opening = opening_of(reading)
    name = plain_name(reading.name)
    by_name = (each for each in FORMATS if name.endswith(each.suffixes))
    return next((each for each in FORMATS if each.matches(opening)), None) or next(by_name, PLAIN)


def pieces_of(format: CorpusFormat, reading: Reading) -> Iterator[Piece]:
    """Return the text of a file, or refuse its format."""
    if isinstance(format.read, str):
        raise InputError(f"{reading.name} is {format.name}. {format.read}.")
    return format.read(reading)
