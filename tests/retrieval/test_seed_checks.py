import warnings
from functools import cache

import numpy as np
import pytest
from languages import GOLD
from planted import planted_pair, true_dictionary

import lexanchor
from lexanchor import Dictionary, InputError, InputWarning, Vectors
from lexanchor.retrieval.seed_checks import check_languages
from lexanchor.retrieval.seeds import dictionary_pairs


@cache
def language(onsets, vowels, codas):
    """Return 12,000 made-up words. The languages share their letters, and differ in how they combine them."""
    rng = np.random.default_rng(len(onsets))
    parts = (rng.choice(each.split(","), (60_000, 3)) for each in (onsets, vowels, codas))
    syllables = np.char.add(np.char.add(next(parts), next(parts)), next(parts))
    return list(dict.fromkeys(map("".join, syllables)))[:12_000]


FIRST = language("p,t,k,m,n,l,s", "a,e,i,o", ",,,n")
SECOND = language("st,p,t,kl,m,pl,s", "a,e,i,oo", "k,t,,ls")
THIRD = language("ts,mp,nk,l,s,n", "ai,ia,o,e", ",m")


def vectors(words):
    return Vectors(words, np.zeros((len(words), 1)))


# Like Wikipedias, each quotes the other's common words and some of a third language's.
SOURCE = vectors(list(dict.fromkeys(FIRST[:6000] + SECOND[:1000] + THIRD[:100])))
TARGET = vectors(list(dict.fromkeys(SECOND[:6000] + FIRST[:1000] + THIRD[:100])))
RIGHT = list(zip(FIRST, SECOND, strict=True))


def swapped(pairs):
    return [pair[::-1] for pair in pairs]


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        (swapped(RIGHT[:1000]), f"swapped, as in '{SECOND[0]}' – '{FIRST[0]}'"),
        (swapped(RIGHT[:3]), "swapped"),
        (RIGHT[100:5000] + swapped(RIGHT[20:40]), f"swapped, as in '{SECOND[20]}'"),
        (list(zip(THIRD, SECOND[:1000], strict=False)), "source words are not in the language of the source"),
        (list(zip(FIRST, THIRD[:1000], strict=False)), "target words are not in the language of the target"),
        ([(f"слово{word}".translate(dict.fromkeys(range(97, 110), "ж")), word) for word in SECOND[7000:]], "source"),
    ],
    ids=["swapped", "short", "one file of two", "source", "target", "script"],
)
def test_a_misleading_dictionary_is_refused(pairs, cause):
    with pytest.raises(InputError, match=cause):
        dictionary_pairs(Dictionary(pairs), SOURCE, TARGET)


@pytest.mark.parametrize(
    ("pairs", "usable"),
    [
        (RIGHT[:1], 1),
        (RIGHT[:50] + swapped(RIGHT[50:53]), 53),
        (RIGHT[5990:], 10),
        (RIGHT * 3, 6000),
        ([(f"{word}ma", f"to {other}") for word, other in RIGHT[:1000]], 0),
        ([(word, word) for word in THIRD[:100]], 100),
    ],
    ids=["short", "slips", "rare", "huge", "dictionary forms", "names"],
)
def test_a_right_dictionary_passes(pairs, usable):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        assert len(dictionary_pairs(Dictionary(pairs), SOURCE, TARGET)) == usable


def test_train_refuses_before_it_trains_and_leaves_nothing(corpora, tmp_path):
    events = []
    with pytest.raises(InputError, match="swapped"):
        lexanchor.train(*corpora, dictionary=GOLD.reversed(), output=tmp_path / "model", callback=events.append)
    assert not any("rain" in getattr(event, "stage", "") for event in events)
    assert not list(tmp_path.iterdir())


def test_map_and_rerank_refuse():
    source, target = planted_pair()
    right = true_dictionary(source, target, range(60, 200))
    for option in ("dictionary", "validation"):
        with pytest.raises(InputError, match="swapped"):
            lexanchor.map_vectors(source, target, "procrustes", **{option: right.reversed()})
    model = lexanchor.map_vectors(source, target, "procrustes", dictionary=right)
    with pytest.raises(InputError, match="swapped"):
        lexanchor.fit_reranker(model, dictionary=right.reversed(), keep_dictionary=True)


def test_the_advice_for_swapped_columns_works(tmp_path):
    path = tmp_path / "seed.tsv"
    path.write_text("".join(f"{left}\t{right}\n" for left, right in [("target", "source"), *swapped(RIGHT[:99])]))
    assert dictionary_pairs(lexanchor.read_dictionary(path), SOURCE, TARGET).tolist() == [[n, n] for n in range(99)]


def test_real_dictionaries(data):
    es, en = (lexanchor.read_vectors(data / f"vectors/{code}.vec.xz") for code in ("es", "en"))

    def refusal(name, words=None):
        try:
            check_languages(lexanchor.read_dictionary(data / name).pairs, es.head(words), en.head(words))
        except InputError as error:
            return str(error)
        return None

    assert refusal("dictionaries/es-en.0-5000.txt") is refusal("dictionaries/es-en.0-5000.txt", 2000) is None
    assert refusal("distant/es/gold.phrases.tune.tsv") is None
    assert "swapped" in refusal("dictionaries/en-es.0-5000.txt")
    for name in ("dictionaries/it-en.0-5000.txt", "dictionaries/de-hu.0-5000.txt", "distant/sw/gold.tune.tsv"):
        assert "not in the language of the source" in refusal(name)
