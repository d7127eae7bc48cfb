"""Refusing parallel text that is swapped, in the wrong language or out of step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import TypeVar

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError, warn
from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.formats.parallel.slips import find_slip
from lexanchor.text.parallel import Origin, ParallelText

Key = TypeVar("Key")

_SIDES = "source", "target"
_SWAP = "Swap the two columns or files. TMX, gettext, ELAN and FLEx files follow --src-lang and --tgt-lang."
_COMMON_WORDS = 5000
# Each file's languages are judged in parts, since it may have been joined from several.
_MOST_PARTS, _PART_SENTENCES = 10, 500
_LEAST_TOKENS, _LEAST_REFERENCE_TOKENS = 200, 20_000
# Overlaps with a corpus. docs/parallel-text.md gives those of right and of wrong languages.
_NONE, _FEW_WORDS, _FEW_LETTERS = 0.1, 0.25, 0.7
# A short text keeps to few topics, so it may share fewer words.
_SHORT_TOKENS, _FEW_WORDS_IF_SHORT = 5000, 0.2
_LEAST_SENTENCE_WORDS = 3
_SWAP_MARGIN = 1.25
# The share of a text's tokens that its language's word list holds, at least.
_KNOWN_TOKENS = 0.8
# The standard deviation of the sentences' lengths, in words.
_LEAST_SPREAD = 2
# A shorter stretch out of step, such as a chapter whose verses are numbered otherwise, does little harm.
_MOST_OUT_OF_STEP = 0.02


def check_parallel(
    parallel: ParallelText, source: Corpus | Vectors | None, target: Corpus | Vectors | None, run: Run
) -> None:
    """Refuse parallel text that would mislead, naming the file and the place.

    Args:
        parallel: The sentences.
        source: The monolingual vocabulary. For None, each file is held against the largest.
        target: The same for the target.
        run: Receives progress.
    """
    if not (origins := parallel.origins):
        return
    largest = max(origins, key=lambda origin: len(origin.sentences))
    corpora = parallel.source, parallel.target
    references = [
        _profile_of_part(corpus, largest.sentences) if given is None else _profile_of_vocabulary(given)
        for corpus, given in zip(corpora, (source, target), strict=True)
    ]
    names = [
        f"the {side} side of {largest.name}" if given is None else f"the {side} corpus"
        for side, given in zip(_SIDES, (source, target), strict=True)
    ]
    if source is None and target is None:
        _check_by_codes(corpora, references, largest)
    for done, origin in enumerate(origins):
        run.callback(Progress("Checking parallel text", done, len(origins)))
        _check_languages(parallel, origin, references, names)
        _check_in_step(parallel, origin)
    run.callback(Progress("Checking parallel text", len(origins), len(origins)))


class _Profile:
    """The commonest words of a text, without numbers and punctuation, which languages share."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.words = counts
        self.tokens = sum(counts.values())

    @cached_property
    def letters(self) -> Counter[bytes]:
        """Runs of three bytes, which are about as many in every script."""
        runs: Counter[bytes] = Counter()
        for word, count in self.words.items():
            spelled = f" {word} ".encode(errors="replace")
            for at in range(len(spelled) - 2):
                runs[spelled[at : at + 3]] += count
        return runs

    def __str__(self) -> str:
        return ", ".join(islice(self.words, 5))


def _profile(words: Sequence[str], counts: Ints) -> _Profile:
    rows = np.argsort(-counts, kind="stable")[:_COMMON_WORDS].tolist()
    found: Counter[str] = Counter()
    for row in rows:
        if counts[row] and words[row][:1].isalpha() and " " not in words[row]:
            found[words[row].lower()] += int(counts[row])
    return _Profile(found)


def _profile_of_part(corpus: Corpus, sentences: range) -> _Profile:
    start, stop = corpus.offsets[[sentences.start, sentences.stop]]
    return _profile(corpus.words, np.bincount(corpus.tokens[start:stop]))


def _profile_of_vocabulary(given: Corpus | Vectors) -> _Profile:
    counts = given.count_array if isinstance(given, Corpus) else given.counts
    if counts is None:  # Zipf's law
        counts = 10 * len(given.words) // np.arange(3, len(given.words) + 3)
    return _profile(given.words, np.asarray(counts, np.int64))


def _overlap(sample: Mapping[Key, int], reference: Mapping[Key, int]) -> float:
    """Return the Bhattacharyya coefficient, over that of an equally large sample from the reference itself."""
    if not sample or not reference:
        return 0.0
    shares = np.array(list(reference.values())) / sum(reference.values())
    expected = shares * sum(sample.values())
    found = np.sqrt(shares * [sample.get(key, 0) for key in reference]).sum()
    # The root of a Poisson count with mean m has a mean of about m / sqrt(m + 1).
    return float(found / (np.sqrt(shares) * expected / np.sqrt(expected + 1)).sum())


def _check_languages(parallel: ParallelText, origin: Origin, references: list[_Profile], names: list[str]) -> None:
    first, stop = origin.sentences.start, origin.sentences.stop
    count = int(np.clip((stop - first) // _PART_SENTENCES, 1, _MOST_PARTS))
    for start, end in pairwise(np.linspace(first, stop, count + 1).astype(int).tolist()):
        sides = [_profile_of_part(corpus, range(start, end)) for corpus in (parallel.source, parallel.target)]
        if min(side.tokens for side in sides) < _LEAST_TOKENS / 10:
            continue
        where = f"{parallel.place(start)} to {parallel.position(end - 1)}"
        fits = [[_overlap(side.words, reference.words) for reference in references] for side in sides]
        if all(fits[at][1 - at] > max(_SWAP_MARGIN * fits[at][at], _NONE) for at in range(2)):
            raise InputError(
                f"{where}: the languages are swapped. The source side ({sides[0]}) is like {names[1]}. {_SWAP}"
            )
        for at, (side, reference) in enumerate(zip(sides, references, strict=True)):
            if _is_another_language(side, reference, fits[at][at], end - start):
                raise InputError(
                    f"{where}: the {_SIDES[at]} side is not in the language of {names[at]}. Its commonest words are "
                    f"{side}, against {reference}. Check that it is the right file, in the same script and encoding."
                )
        if sides[0].words == sides[1].words:
            raise InputError(f"{where}: both sides hold the same text. Give a text and its translation.")


def _is_another_language(side: _Profile, reference: _Profile, words: float, sentences: int) -> bool:
    few = _FEW_WORDS if side.tokens >= _SHORT_TOKENS else _FEW_WORDS_IF_SHORT
    if words >= few or reference.tokens < _LEAST_TOKENS:
        return False
    letters = _overlap(side.letters, reference.letters)
    # In a few words, or in terms with no function words, only another script shows.
    if (
        side.tokens < max(_LEAST_TOKENS, _LEAST_SENTENCE_WORDS * sentences)
        or reference.tokens < _LEAST_REFERENCE_TOKENS
    ):
        return letters < _NONE
    return words < _NONE or letters < _FEW_LETTERS


def _check_by_codes(corpora: Sequence[Corpus], sides: list[_Profile], origin: Origin) -> None:
    """With no corpus to go by, ask the word list of one language that simplemma knows."""
    from simplemma import is_known
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    for at in (1, 0):
        if (code := corpora[at].text.language) in SUPPORTED_LANGUAGES and sides[at].tokens >= _LEAST_TOKENS:
            known = [
                sum(count for word, count in side.words.items() if is_known(word, code)) / max(side.tokens, 1)
                for side in sides
            ]
            if known[1 - at] > max(_KNOWN_TOKENS, _SWAP_MARGIN * known[at]):
                raise InputError(
                    f"{origin.name}: the languages are swapped. The {_SIDES[1 - at]} side ({sides[1 - at]}) is in "
                    f"{code}, which is the {_SIDES[at]} language. {_SWAP}"
                )
            return


def _check_in_step(parallel: ParallelText, origin: Origin) -> None:
    first, size = origin.sentences.start, len(origin.sentences)
    corpora = parallel.source, parallel.target
    # The lengths of terms, or of sentences cut to one size, say too little.
    if not size or any(np.diff(corpus.offsets[first : first + size + 1]).std() < _LEAST_SPREAD for corpus in corpora):
        return
    slip = find_slip(*(_letters(corpus, origin.sentences) for corpus in corpora))
    if slip is None:
        return
    start, to_end = first + slip.start, slip.stop == size
    extent = "the end" if to_end else parallel.position(first + slip.stop - 1)
    if slip.lag is None:
        cause = "The sentences there do not translate each other"
    else:
        cause = f"A source sentence's translation stands {abs(slip.lag)} {'later' if slip.lag > 0 else 'earlier'}"
    message = f"{parallel.place(start)}: the two sides are out of step from about here to {extent}. {cause}."
    if to_end or slip.stop - slip.start > _MOST_OUT_OF_STEP * size:
        raise InputError(f"{message} Look for a missing, split or extra line, or leave that part out.")
    warn(f"{message} That is a small part of the text, so the work goes on.")


def _letters(corpus: Corpus, sentences: range) -> Ints:
    """Return the (sentences,) lengths in letters."""
    offsets = corpus.offsets[sentences.start : sentences.stop + 1]
    lengths = np.fromiter(map(len, corpus.words), np.int32)[corpus.tokens[offsets[0] : offsets[-1]]]
    return np.diff(np.concatenate([[0], lengths.cumsum()])[offsets - offsets[0]])
