"""The capitals that words have in the middle of a sentence."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.text.concordance import Concordance
from lexanchor.text.normalize import spelling_normalizer

# Titles and names lend capitals to common words, and seldom the other way round.
_CAPITAL_SHARE = 0.75
_PHRASE_SAMPLES = 30
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}]")


def usual_capitals(vectors: Vectors, concordance: Concordance) -> dict[str, str]:
    """Return the usual spelling of each word or phrase that has capitals which the vocabulary folded."""
    if not len(concordance.ids):
        return {}
    spell = spelling_normalizer(vectors.text)
    _, firsts, spellings = np.unique(concordance.spellings, return_index=True, return_inverse=True)
    written = list(concordance.written(firsts))
    telling = _telling(concordance, written, spellings)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    counts = np.bincount(spellings[telling], minlength=len(written))
    for spelling, word, count in zip(written, concordance.ids[firsts].tolist(), counts.tolist(), strict=True):
        if count:
            seen[concordance.words[word]][spelling] = count
    single = set(concordance.words)
    for phrase in (word for word in vectors.words if word not in single and _NO_LETTER.search(word)):
        places, size = concordance.find(phrase), len(concordance.tokens_of(phrase))
        places = places[telling[places]][:_PHRASE_SAMPLES]
        if size == phrase.count(" ") + 1:
            tokens = spellings[places[:, None] + np.arange(size)]
            seen[phrase].update(" ".join(written[each] for each in row) for row in tokens.tolist())
        else:  # Only the sentence shows where a term such as E-Mail has its spaces.
            quoted = (concordance.quote(place, size) for place in places)
            seen[phrase].update(each.text[each.start : each.end] for each in quoted)
    found = {}
    for word in vectors.words:
        capitalised = Counter({each: count for each, count in seen.get(word, {}).items() if each != each.lower()})
        if capitalised and capitalised.total() >= _CAPITAL_SHARE * seen[word].total():
            found[word] = with_capitals(word, capitalised.most_common(1)[0][0], spell)
    for phrase in (word for word in vectors.words if " " in word and not seen[word]):  # as one seen only in headings
        found[phrase] = " ".join(found.get(part, part) for part in phrase.split(" "))
    return {word: spelling for word, spelling in found.items() if spelling != word}


def with_capitals(word: str, model: str, spell: Callable[[str], str]) -> str:
    """Give `word` the capitals of `model`, another form of it, as far as `spell` folds them away again."""
    if word.count(" ") != model.count(" "):
        return word
    parts = []
    for part, like in zip(word.split(" "), model.split(" "), strict=True):
        # The model's own letters come first, since the capital of i is İ in some languages.
        mixes = (like[:size] + part[size:] for size in range(min(len(like), len(part)), 0, -1))
        parts.append(next((mix for mix in mixes if spell(mix) == part), part.capitalize() if like.istitle() else part))
    return " ".join(parts) if spell(" ".join(parts)) == word else word


def _telling(concordance: Concordance, written: list[str], spellings: Ints) -> NDArray[np.bool_]:
    """Say of each token whether its case is its own: in ordinary prose, it is small or follows a word or comma."""
    leads_on, is_upper, is_lower = (
        np.array([test(each) for each in written], bool)[spellings]
        for test in (
            lambda each: each[:1].isalnum() or each == ",",
            lambda each: each[:1].isupper(),
            lambda each: each[:1].islower(),
        )
    )
    starts = concordance.bounds[:-1]
    upper, lower = (np.add.reduceat(each, starts, dtype=int) for each in (is_upper, is_lower))
    # A heading has too many capitals, and text that was folded before it came has none.
    return (np.roll(leads_on, 1) | is_lower) & np.repeat(
        (upper > 0) & (upper <= 2 * lower), np.diff(concordance.bounds)
    )
