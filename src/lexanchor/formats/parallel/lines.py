"""Two files in which each line translates the same line of the other."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.parallel.pairs import Pair
from lexanchor.formats.parallel.slips import find_slip

# The eBible corpus writes this for a verse that was translated together with the one above.
_JOINED = "<range>"


def pair_lines(source: Iterator[str], target: Iterator[str], paths: tuple[PathLike, PathLike]) -> Iterator[Pair]:
    """Yield the lines side by side. Blank lines at the end of a file do not count."""
    lengths: tuple[list[int], list[int]] = [], []
    last_text = [0, 0]
    held = None
    for number, lines in enumerate(zip_longest(source, target), 1):
        texts = [(line or "").strip() for line in lines]
        for side, (line, text) in enumerate(zip(lines, texts, strict=True)):
            lengths[side].extend([len(text)] * (line is not None))
            last_text[side] = number if text else last_text[side]
        if _JOINED in texts and held:
            more = ("" if text == _JOINED else f" {text}" for text in texts)
            held = Pair(held.place, *map(str.__add__, held[1:], more))
        elif _JOINED not in texts:
            if held:
                yield held
            held = Pair(number, *texts)
    if max(last_text) > (shorter := min(map(len, lengths))):
        counts = [max(last, shorter) for last in last_text]
        slip = find_slip(*(np.array(side[:shorter]) for side in lengths))
        where = f"They fall out of step near line {slip.start + 1}. " if slip else ""
        raise InputError(
            f"{paths[0]} has {counts[0]} lines and {paths[1]} has {counts[1]}. {where}"
            "Each line must translate the same line of the other file; leave a line blank where one has no translation."
        )
    if held:
        yield held
