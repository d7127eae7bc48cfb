"""What a reviewer accepted and rejected, spelled as the vocabularies spell it."""

from collections import defaultdict

from lexanchor.core.alignment import Alignment
from lexanchor.core.dictionary import Dictionary, merge_dictionaries
from lexanchor.text.finder import WordFinder
from lexanchor.text.normalize import spelling_normalizer


def reviewed_pairs(alignment: Alignment) -> Dictionary:
    """Return a model's verdicts, one for each pair. Their words need not be in the vocabularies."""
    seed = Dictionary(alignment.verdicts.accepted, alignment.verdicts.rejected)
    if not (seed.pairs or seed.rejected):
        return Dictionary()
    source, target = (WordFinder(side).entry for side in alignment.sides())
    spell_source, spell_target = (spelling_normalizer(side.text) for side in alignment.sides())
    accepted = [(source(word), target(translation)) for word, translation in seed.pairs]
    entries = set(accepted)
    written = {(spell_source(word), spell_target(translation)) for word, translation in seed.pairs}
    rejected = []
    for word, translation in seed.rejected:
        entry, spelled = (source(word), target(translation)), (spell_source(word), spell_target(translation))
        # On a lemmatised side, rejecting "dogs" must not undo accepting "dog". That rejection stays as it was written.
        is_other_form = entry in entries and spelled not in written and not _same_letters(entry, spelled)
        rejected.append(spelled if is_other_form else entry)
    return merge_dictionaries([Dictionary(accepted, rejected)])


def _same_letters(pair: tuple[str, str], other: tuple[str, str]) -> bool:
    return list(map(str.lower, pair)) == list(map(str.lower, other))


class VerdictsByWord:
    """A model's kept and rejected pairs in one direction, by word."""

    def __init__(self, alignment: Alignment, reverse: bool) -> None:
        reviewed = reviewed_pairs(alignment)
        reviewed = reviewed.reversed() if reverse else reviewed
        self._queries = WordFinder(alignment.sides(reverse)[0])
        self._by_word: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for place, pairs in enumerate((reviewed.pairs if alignment.verdicts.kept else [], reviewed.rejected)):
            for word, translation in pairs:
                self._by_word[word][place].append(translation)

    def on(self, word: str) -> tuple[list[str], list[str]]:
        """Return a word's kept translations, and its rejected ones."""
        return self._by_word.get(self._queries.entry(word), ([], [])) if self._by_word else ([], [])
