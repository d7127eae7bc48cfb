"""Telling a few damaged words from a file in another encoding.

No word can tell by itself: "café" in Latin-1 ends as a UTF-8 word does that was cut. The file's other words can.
"""

import codecs
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lexanchor.core.errors import InputError, warn
from lexanchor.formats.streams import encoding_error
from lexanchor.formats.vectors.rows import VectorRow

# What "surrogateescape" puts for a byte that it cannot decode.
UNDECODED = re.compile("[\udc80-\udcff]")
# A refusal waits for this many further rows, or this many faulty words, to name the right cause.
_ROWS_AHEAD = 10_000
_ENOUGH_FAULTS = 100


@dataclass
class Undecodable:
    """The words of one file that are not valid in its encoding.

    Attributes:
        place: What stands before a row's number in a message, such as "es.vec, line".
        codec: The encoding.
        skip: Whether the user allows their rows to be left out.
        faults: Their row numbers, and the words.
        cut: How many of them only stop in the middle of a letter.
        sound: How many words bear the encoding out, by a valid letter beyond ASCII.
    """

    place: str
    codec: str
    skip: bool
    faults: list[tuple[int, str]] = field(default_factory=list)
    cut: int = 0
    sound: int = 0

    def without(self, rows: Iterator[VectorRow]) -> Iterator[VectorRow]:
        """Yield the rows whose words are valid. Call `settle` afterwards."""
        for row in rows:
            number, word, _ = row
            if self.faults and not self.skip and number > self.faults[0][0] + _ROWS_AHEAD:
                self.settle()
            if word.isascii():
                yield row
            elif not UNDECODED.search(word):
                self.sound += 1
                yield row
            else:
                self.faults.append((number, word))
                if self._is_cut(word):
                    self.cut += 1
                    self.sound += not UNDECODED.sub("", word).isascii()
                if len(self.faults) % _ENOUGH_FAULTS == 0:
                    self._check_encoding()

    def settle(self) -> None:
        """Refuse the file, or say how many rows were skipped."""
        if not self.faults:
            return
        self._check_encoding()
        number, word = self.faults[0]
        if self._is_cut(word):
            fault = f"the word {UNDECODED.sub('', word)[:100]!r} is cut in the middle of its next letter"
            cause = ", as word2vec.c cuts long words"
        else:
            fault, cause = f"the word {UNDECODED.sub('?', word)[:100]!r} holds a damaged letter", ""
        if self.skip:
            warn(f"{self.place} {number}: {fault}. Skipped {len(self.faults):,} row(s) with an undecodable word.")
            return
        rest = (
            f"The other words are valid {self.codec.upper()}, which another --encoding would garble."
            if self.sound
            else "If the word is whole, name the file's --encoding; the other words are ASCII, and cannot tell."
        )
        raise InputError(f"{self.place} {number}: {fault}{cause}. Leave such rows out with --skip-undecodable. {rest}")

    def _check_encoding(self) -> None:
        # Text in another encoding is valid here and there by chance, so one sound word excuses few faults.
        damaged = len(self.faults) - self.cut
        if self.cut > max(1, self.sound) or damaged > math.ceil(self.sound / 20):
            raise encoding_error(f"{self.place} {self.faults[0][0]}", self.codec)

    def _is_cut(self, word: str) -> bool:
        try:
            # An incremental decoder waits for the rest of a letter, and refuses any other fault.
            codecs.getincrementaldecoder(self.codec)().decode(word.encode(self.codec, "surrogateescape"))
        except UnicodeError:
            return False
        return True
