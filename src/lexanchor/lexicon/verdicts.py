"""What a reviewer accepted and rejected, by word."""

from collections import defaultdict

from lexanchor.core.alignment import Alignment
from lexanchor.text.finder import WordFinder


class Verdicts:
    """A model's kept and rejected pairs in one direction. Their words need not be in the vocabularies."""

    def __init__(self, alignment: Alignment, reverse: bool, in_force: bool = True) -> None:
        seed = alignment.seed.reversed() if reverse else alignment.seed
        self._by_word: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        self._queries, targets = map(WordFinder, alignment.sides(reverse))
        for place, pairs in enumerate((seed.pairs if alignment.keep_seed else [], seed.rejected) if in_force else ()):
            for word, translation in pairs:
                self._by_word[self._queries.entry(word)][place].append(targets.entry(translation))

    def on(self, word: str) -> tuple[list[str], list[str]]:
        """Return a word's accepted translations, and its rejected ones."""
        return self._by_word.get(self._queries.entry(word), ([], [])) if self._by_word else ([], [])
