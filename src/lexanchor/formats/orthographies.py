"""A user's orthography, in TOML."""

import tomllib
import unicodedata

from lexanchor.core.errors import EncodingError, InputError
from lexanchor.core.orthography import Orthography, Replacements
from lexanchor.core.types import PathLike
from lexanchor.formats.streams import open_text

MAX_CHARACTERS = 100_000
_CHARACTERS = ("letters", "inside", "final", "spaces")
_TABLES = ("lower", "same", "variants")


def read_orthography(path: PathLike) -> Orthography:
    """Read the rules that a user adds to those of the language."""
    try:
        with open_text(path) as file:
            content = file.read(MAX_CHARACTERS + 1)
        if len(content) > MAX_CHARACTERS:
            raise InputError(f"{path} is past the limit of {MAX_CHARACTERS:,} characters for an orthography.")
        given = tomllib.loads(unicodedata.normalize("NFC", content))
    except EncodingError as error:
        raise InputError(f"{path} is not UTF-8 text. Save the orthography as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Put letters in straight double quotes, as in inside = "-" or, '
            'under [same], "ş" = "ș".'
        ) from error
    if unknown := given.keys() - {*_CHARACTERS, *_TABLES}:
        raise InputError(f"{path}: {min(unknown)!r} is no setting. Choose from: {', '.join(_CHARACTERS + _TABLES)}.")
    characters = {key: _characters(given.get(key, ""), f"{path}: {key}") for key in _CHARACTERS}
    tables = {key: _replacements(given.get(key, {}), f"{path}: [{key}]") for key in _TABLES}
    return Orthography(**characters, **tables)  # type: ignore[arg-type]


def _characters(value: object, place: str) -> str:
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f'{place} must be characters in quotes, such as "\'-".')
    return "".join("".join(map(str, parts)).split())


def _replacements(table: object, place: str) -> Replacements:
    if not isinstance(table, dict) or not all(old and isinstance(new, str) for old, new in table.items()):
        raise InputError(f'{place} must be a heading with lines such as "ş" = "ș" under it.')
    for old, new in table.items():
        if old in _CHARACTERS:
            raise InputError(f"{place} is followed by the setting {old!r}. Move that above the first heading.")
        if any(map(str.isspace, old + new)):
            raise InputError(f"{place}: {old!r} = {new!r} holds a space, and the rules apply within a word. Remove it.")
    return tuple(table.items())
