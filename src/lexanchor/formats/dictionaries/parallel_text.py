"""Telling translated sentences from a dictionary, so that the user is sent to the right option."""

import re
from typing import BinaryIO, NoReturn

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.tables.cells import Row

_MEMORY = re.compile(
    rb'<(!DOCTYPE\s+)?(tmx|xliff)\b|^msgid "(.|\s)*?^msgstr(\[0\])? "|\A(\xde\x12\x04\x95|\x95\x04\x12\xde)',
    re.MULTILINE,
)
# Thai, Lao, Burmese, Khmer, kana and Chinese characters, of which about three make a word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_SENTENCE_END = re.compile(r"""[.!?。！？।؟]["'”’»」]?$""")
_REMEDY = "Give translated sentences to train with --parallel; a dictionary holds words and short phrases."


def is_translation_memory(start: bytes) -> bool:
    """Whether a file begins like TMX, XLIFF or gettext."""
    return _MEMORY.search(start) is not None


def refuse_translation_memory(stream: BinaryIO, reading: Reading) -> NoReturn:
    """Stand in for a reader."""
    raise InputError(f"{reading.path} is a translation memory, not a dictionary. {_REMEDY}")


def check_not_sentences(rows: list[Row], source: int, target: int, path: PathLike) -> None:
    """Refuse a table in which most pairs are sentences. A word with a long gloss or with examples is a pair."""
    found = [row for row in rows if are_sentences(["".join(row.cells[at : at + 1]) for at in (source, target)])]
    if 2 * len(found) > len(rows):
        raise InputError(f"{path} holds mostly whole sentences, as in line {found[0].line}. {_REMEDY}")


def are_sentences(cells: list[str]) -> bool:
    """Whether all of the cells are sentences."""
    # A dictionary's cell may list many short alternatives, so the longest stretch between commas counts.
    stretches = (re.split(r"[,;/]", cell[:1000]) for cell in cells)
    lengths = [max(len(part.split()) + len(_UNSPACED.findall(part)) // 3 for part in parts) for parts in stretches]
    if all(_SENTENCE_END.search(cell[-2:]) for cell in cells):
        return min(lengths) >= 2 and max(lengths) >= 3
    return min(lengths) >= 4 and max(lengths) >= 6
