"""The formats of dictionaries and lexicons, and what a user's dictionaries give a run."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.conversions import dictionary_from, holds_pairs
from lexanchor.core.dictionary import Dictionary, Pair, merge_dictionaries
from lexanchor.core.errors import InputError, warn
from lexanchor.core.text_settings import Case
from lexanchor.core.types import PathLike
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.dictionaries import anki, cedict, lift, tbx, tei, toolbox
from lexanchor.formats.dictionaries.lexicon_tables import write_pairs
from lexanchor.formats.dictionaries.lexicons import Lexicon
from lexanchor.formats.dictionaries.parallel_text import is_translation_memory, refuse_translation_memory
from lexanchor.formats.dictionaries.reading import Languages, Reading, picked_columns
from lexanchor.formats.dictionaries.tabular import read_pairs
from lexanchor.formats.streams import open_bytes, peek
from lexanchor.formats.tables.files import TABLE_FORMATS, suffix_error, table_format

_InMemory: TypeAlias = Iterable[Pair] | Mapping[str, str | Sequence[str]]
DictionaryLike: TypeAlias = Dictionary | PathLike | Sequence[Dictionary | PathLike] | _InMemory | None
Writer: TypeAlias = Callable[[Lexicon, PathLike, bool], None]


class DictionaryFormat(NamedTuple):
    """One way to store a dictionary.

    Attributes:
        recognises: Takes the first bytes of a file, without any zeros and byte-order mark.
        read: Takes the open file and how to read it. It gives NFC and no repeats, and keeps case.
        suffixes: The names under which a lexicon is written in it.
        write: Takes the lexicon, the path and `overwrite`. It must show the lexicon's `warning`.
    """

    recognises: Callable[[bytes], bool]
    read: Callable[[BinaryIO, Reading], Dictionary]
    suffixes: tuple[str, ...] = ()
    write: Writer | None = None


_TABLES = DictionaryFormat(lambda _: True, read_pairs, tuple(each.suffixes[0] for each in TABLE_FORMATS), write_pairs)
# The first that recognises a file reads it.
DICTIONARY_FORMATS = [
    DictionaryFormat(lift.recognises, lift.read, (".lift",), lift.write),
    DictionaryFormat(toolbox.recognises, toolbox.read, (".sfm",), toolbox.write),
    DictionaryFormat(tbx.recognises, tbx.read, (".tbx",), tbx.write),
    DictionaryFormat(tei.recognises, tei.read),
    DictionaryFormat(cedict.recognises, cedict.read),
    DictionaryFormat(anki.recognises, anki.read),
    DictionaryFormat(is_translation_memory, refuse_translation_memory),
    _TABLES,
]


def read_dictionary(
    path: PathLike,
    *,
    encoding: str = "utf-8",
    case: Case = "lower",
    columns: str | Sequence[str | int] | None = None,
    languages: Languages = (None, None),
) -> Dictionary:
    """Read word pairs from a list or table, LIFT, Toolbox MDF, TBX, TEI, CC-CEDICT or Anki, compressed or not.

    A header, title rows and further columns are recognised. With a `review` column, the accepted rows become
    `pairs` and the rejected ones `rejected`. Words are read as NFC, and a repeated pair counts once.

    Args:
        path: The file.
        encoding: Of a text file.
        case: "lower" folds case; "keep" does not.
        columns: The source's column and the target's, where the file leaves a choice: by number from 1, by name, by
            language code, or by Toolbox marker.
        languages: The source's code and the target's. They choose among the languages that a file names.

    Raises:
        InputError: The file is unreadable or empty, holds sentences, or has columns, a line or a mark with no single
            reading.
    """
    check_choice("case", case, get_args(Case))
    reading = Reading(path, encoding, picked_columns(columns), languages)
    with open_bytes(path) as stream:
        start = peek(stream, 8192).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
        dictionary = next(each for each in DICTIONARY_FORMATS if each.recognises(start)).read(stream, reading)
    return dictionary if case == "keep" else _folded(dictionary, path)


def lexicon_writer(path: PathLike) -> Writer:
    """Return the writer that the file's suffix names, or refuse the name."""
    suffix = table.suffixes[0] if (table := table_format(path)) else Path(path).suffix.lower()
    for each in DICTIONARY_FORMATS:
        if each.write and suffix in each.suffixes:
            return each.write
    raise suffix_error(path, "a lexicon", [suffix for each in DICTIONARY_FORMATS[::-1] for suffix in each.suffixes])


def as_dictionary(value: DictionaryLike, encoding: str = "utf-8", languages: Languages = (None, None)) -> Dictionary:
    """Merge a dictionary, a path or several of them, or take pairs from memory. Case is kept. None is empty."""
    if isinstance(value, str | os.PathLike):
        return read_dictionary(value, encoding=encoding, case="keep", languages=languages)
    if isinstance(value, Iterator):  # such as a zip or a glob
        value = list(value)
    if holds_pairs(value):
        return dictionary_from(value)
    parts: list[Any] = [] if value is None else list(value) if isinstance(value, list | tuple | set) else [value]
    for part in parts:
        if not isinstance(part, Dictionary | str | os.PathLike):
            raise InputError(
                "A dictionary is a path, a Dictionary, a list of those, a list or DataFrame of pairs, or a dict of "
                f"word to translations; not {type(part).__name__}."
            )
    return merge_dictionaries(
        part if isinstance(part, Dictionary) else as_dictionary(part, encoding, languages) for part in parts
    )


def read_guidance(
    value: DictionaryLike, keep: bool = False, encoding: str = "utf-8", languages: Languages = (None, None)
) -> tuple[Dictionary, Verdicts]:
    """Return what a user's dictionaries give a run: the pairs to start from, and the verdicts.

    A pair is accepted by a mark or, with `keep`, by standing in a plain word list.
    """
    if keep and value is None:
        raise InputError("--keep-dictionary has nothing to keep. Give --dictionary too.")
    given = as_dictionary(value, encoding, languages)
    marked, guessed = given.marked, given.guessed
    if keep and guessed:
        warn(
            f"{len(guessed):,} pairs have no review mark and stand beside scores, ranks or a yes/no column, so they "
            "are a seed and are not kept. To keep pairs, mark them accept in a column named 'review'."
        )
    accepted = [marked.get(pair, pair) for pair in given.pairs if pair in marked or (keep and pair not in guessed)]
    barred = set(map(_fold, given.rejected))
    if barred and (undone := [pair for pair in accepted if _fold(pair) in barred]):
        warn(
            f"{undone[0][0]!r} – {undone[0][1]!r} is accepted, and rejected with other capitals ({len(undone):,} such "
            "in all). Unless the model keeps case, the rejection stands for both. Clear it to keep the pair."
        )
    notes = given.notes
    if notes and not keep:  # A plain seed is no review, so its columns stay behind.
        plain = {_fold(pair) for pair in given.pairs if pair not in marked and pair not in guessed}
        plain -= set(map(_fold, marked))
        notes = {pair: cells for pair, cells in notes.items() if _fold(pair) not in plain}
    return Dictionary(given.pairs, guessed=guessed), Verdicts(
        accepted, [marked.get(pair, pair) for pair in given.rejected], keep, notes
    )


def _fold(pair: Pair) -> Pair:
    source, target = pair[0].lower(), pair[1].lower()
    if (source, target) == pair:
        return pair
    return unicodedata.normalize("NFC", source), unicodedata.normalize("NFC", target)


def _folded(dictionary: Dictionary, path: PathLike) -> Dictionary:
    rejected = dict.fromkeys(map(_fold, dictionary.rejected))
    for pair in dictionary.pairs if rejected else ():
        if _fold(pair) in rejected:
            raise InputError(
                f"{path}: {pair[0]!r} – {pair[1]!r} is accepted, and rejected with other capitals. "
                'Clear one of the marks, or read it with case="keep".'
            )
    return Dictionary(
        list(dict.fromkeys(map(_fold, dictionary.pairs))),
        list(rejected),
        {_fold(pair): written for pair, written in dictionary.marked.items()},
        frozenset(map(_fold, dictionary.guessed)),
        dictionary.notes,
    )
