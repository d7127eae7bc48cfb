"""What a reviewer accepted and rejected, spelled as the vocabularies spell it."""

from collections import defaultdict
from dataclasses import replace

from lexanchor.core.alignment import Alignment
from lexanchor.core.dictionary import Dictionary, Pair, merge_dictionaries, merge_notes
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT, Remark
from lexanchor.text.finder import WordFinder
from lexanchor.text.normalize import spelling_normalizer


def reviewed_pairs(alignment: Alignment) -> Dictionary:
    """Return a model's verdicts, one for each pair. Their words need not be in the vocabularies."""
    verdicts = alignment.verdicts
    entries = _entries(alignment)
    accepted, rejected = ([entries[pair] for pair in pairs] for pairs in (verdicts.accepted, verdicts.rejected))
    return merge_dictionaries([Dictionary(accepted, rejected)])


def with_verdicts(alignment: Alignment, new: Verdicts) -> Alignment:
    """Return the model with more verdicts and notes. Where both speak of a pair, the new ones stand."""
    old = alignment.verdicts
    # With the earlier acceptances, so that rejecting "dogs" today does not undo accepting "dog" last week.
    before = _entries(alignment)
    now = _entries(replace(alignment, verdicts=replace(new, accepted=[*old.accepted, *new.accepted])))
    ruled = {now[pair] for pair in (*new.accepted, *new.rejected)}
    renewed = merge_notes((now[pair], cells) for pair, cells in new.notes.items())
    accepted, rejected = (
        [*(pair for pair in earlier if before[pair] not in ruled), *later]
        for earlier, later in ((old.accepted, new.accepted), (old.rejected, new.rejected))
    )
    notes = {pair: dict(cells) for pair, cells in old.notes.items()}
    for pair in notes:  # however its capitals were written then
        for name in renewed.get(before[pair], ()):
            notes[pair].pop(name, None)
    for pair, cells in new.notes.items():
        notes.setdefault(pair, {}).update(cells)
    notes = {pair: cells for pair, cells in notes.items() if cells or pair in new.notes or not old.notes[pair]}
    return replace(alignment, verdicts=Verdicts(accepted, rejected, old.kept or new.kept, notes))


def remarks(alignment: Alignment, reverse: bool) -> dict[Pair, Remark]:
    """Return the reviewer's marks, capitals and notes, by pair as a look-up in that direction spells it."""
    verdicts, entries = alignment.verdicts, _entries(alignment)
    reviewed = reviewed_pairs(alignment)
    marks = dict.fromkeys(reviewed.pairs, ACCEPT) | dict.fromkeys(reviewed.rejected, REJECT)
    # One entry can have several spellings, such as Pest and pest, and each keeps its row.
    spellings: dict[Pair, dict[Pair, None]] = {entry: {} for entry in marks}
    for mark, pairs in ((ACCEPT, verdicts.accepted), (REJECT, verdicts.rejected), ("", list(verdicts.notes))):
        for pair in pairs:
            # A headword is closed in all its spellings, so its notes stand together.
            if marks.get(entries[pair], "") == mark and (all(pair) or entries[pair] not in spellings):
                spellings.setdefault(entries[pair], {})[_as_hers(entries[pair], pair)] = None

    def row_of(pair: Pair) -> Pair:
        written, known = _as_hers(entries[pair], pair), spellings[entries[pair]]
        return written if written in known else next(iter(known))

    def turned(pair: Pair) -> Pair:
        return pair[::-1] if reverse else pair

    notes = merge_notes((row_of(pair), cells) for pair, cells in verdicts.notes.items())
    found = {}
    for entry, known in spellings.items():
        first = entry if entry in known else next(iter(known))
        for written in known:
            key, variant_of = (turned(entry), None) if written == first else (turned(written), turned(entry))
            found[key] = Remark(turned(written), marks.get(entry, ""), notes.get(written, {}), variant_of)
    return found


def _entries(alignment: Alignment) -> dict[Pair, Pair]:
    """Return, for each pair as the reviewer wrote it, the pair that her verdict or note applies to."""
    verdicts = alignment.verdicts
    if not (pairs := [*verdicts.accepted, *verdicts.rejected, *verdicts.notes]):
        return {}
    source, target = (WordFinder(side).entry for side in alignment.sides())
    spell_source, spell_target = (spelling_normalizer(side.text) for side in alignment.sides())
    entries = {pair: (pair[0] and source(pair[0]), pair[1] and target(pair[1])) for pair in pairs}
    accepted = {entries[pair] for pair in verdicts.accepted}
    written = {(spell_source(word), spell_target(translation)) for word, translation in verdicts.accepted}
    for pair in verdicts.rejected:
        entry, spelled = entries[pair], (spell_source(pair[0]), spell_target(pair[1]))
        # On a lemmatised side, rejecting "dogs" must not undo accepting "dog". That rejection stays as it was written.
        if entry in accepted and spelled not in written and not all(map(_same_letters, entry, spelled)):
            entries[pair] = spelled
    return entries


def _as_hers(entry: Pair, written: Pair) -> Pair:
    """Keep her capitals, and her wording of a phrase, which as lemmas would be "unite state"."""
    source, target = (
        hers if (hers != hers.lower() if _same_letters(hers, word) else " " in hers) else word
        for word, hers in zip(entry, written, strict=True)
    )
    return source, target


def _same_letters(word: str, other: str) -> bool:
    # By way of capitals, so that I is ı and İ is i, whichever the language.
    return word.upper().replace("İ", "I") == other.upper().replace("İ", "I") or word.lower() == other.lower()


class VerdictsByWord:
    """A model's kept and rejected pairs and its closed headwords in one direction, by word."""

    def __init__(self, alignment: Alignment, reverse: bool) -> None:
        reviewed = reviewed_pairs(alignment)
        reviewed = reviewed.reversed() if reverse else reviewed
        self._queries = WordFinder(alignment.sides(reverse)[0])
        self._closed = set(map(self._queries.entry, alignment.verdicts.closed(reverse)))
        self._by_word: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        kept = [pair for pair in reviewed.pairs if alignment.verdicts.kept or pair[0] in self._closed]
        for place, pairs in enumerate((kept, reviewed.rejected)):
            for word, translation in pairs:
                self._by_word[word][place].append(translation)

    def is_closed(self, word: str) -> bool:
        """Whether a word's kept translations are all that it has."""
        return bool(self._closed) and self._queries.entry(word) in self._closed

    def on(self, word: str) -> tuple[list[str], list[str]]:
        """Return a word's kept translations, and its rejected ones."""
        return self._by_word.get(self._queries.entry(word), ([], [])) if self._by_word else ([], [])
