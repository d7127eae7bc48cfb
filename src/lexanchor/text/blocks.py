"""Regrouping text into blocks of bounded size that end between tokens."""

from collections.abc import Iterable, Iterator
from itertools import chain

import regex

from lexanchor.core.errors import InputError
from lexanchor.text.normalize import SEPARATORS

BLOCK_CHARACTERS = 1 << 18
# Far above the longest URL, or the longest paragraph of unsegmented Chinese.
MAX_TOKEN_CHARACTERS = 100_000

# Where a long line is cut; (?r) searches from the end. Sentence splitting and the Moses rules look across the space
# after punctuation, never across one after a letter, so the other cuts are only for text that has no such space.
_BEST_CUT = regex.compile(rf"(?r)\w[{SEPARATORS}]")
_OTHER_CUTS = regex.compile(f"(?r)[{SEPARATORS}]"), regex.compile(r"(?r)(?!')\p{Po}(?=[\p{L}\p{N}])")


def blocks_of(parts: Iterable[str], name: str) -> Iterator[str]:
    """Yield the concatenated `parts` again, cut at line ends where possible. The last block ends a line."""
    held: list[str] = []
    size = 0
    for part in chain.from_iterable(map(_slices, parts)):
        held.append(part)
        size += len(part)
        if size >= BLOCK_CHARACTERS:
            text = "".join(held)
            cut = _last_cut(text)
            if len(text) - cut > MAX_TOKEN_CHARACTERS:
                raise token_too_long(name, text[cut:])
            yield text[:cut]
            held, size = [text[cut:]], 0
    yield "".join(held) + "\n"


def _slices(text: str) -> Iterable[str]:
    if len(text) <= BLOCK_CHARACTERS:
        return (text,)
    return (text[start : start + BLOCK_CHARACTERS] for start in range(0, len(text), BLOCK_CHARACTERS))


def token_too_long(name: str, token: str) -> InputError:
    """Return the error for a token past the limit."""
    return InputError(
        f"{name} has over {MAX_TOKEN_CHARACTERS:,} characters without a space, starting {token[:30]!r}. "
        "Check that it is running text, and remove embedded data."
    )


def _last_cut(text: str) -> int:
    earliest = max(0, len(text) - MAX_TOKEN_CHARACTERS - 1)
    if (line_end := text.rfind("\n", earliest)) >= 0:
        return line_end + 1
    cut = _BEST_CUT.search(text, earliest)
    if not cut and len(text) > MAX_TOKEN_CHARACTERS:
        cut = next(filter(None, (pattern.search(text, earliest) for pattern in _OTHER_CUTS)), None)
    return cut.end() if cut else 0
