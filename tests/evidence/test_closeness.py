import numpy as np
import pytest
from noisy import made_up_words

from lexanchor import Alignment, Vectors
from lexanchor.core.run import Run
from lexanchor.evidence import closeness as module
from lexanchor.evidence.closeness import closeness, cognate_share

RUN = Run(threads=1)
ENGLISH, UNRELATED = made_up_words(1)[:400], made_up_words(2)[:400]
COGNATES = [f"{word}ы" for word in ENGLISH]


def aligned(words):
    """Return a model in which word i translates as `ENGLISH[i]`."""
    matrix = np.random.default_rng(0).standard_normal((len(words), 16))
    return Alignment(Vectors(words, matrix), Vectors(ENGLISH, matrix))


def test_cognates_count_among_the_words_that_differ():
    words = ENGLISH[:200] + COGNATES[200:300] + UNRELATED[300:]
    assert cognate_share(aligned(words), RUN) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("distinctness", [None, 1.0, 1.2, 1.35])
@pytest.mark.parametrize(
    ("words", "expected"),
    [(UNRELATED, 0), (ENGLISH[:150] + UNRELATED[150:], 0), (COGNATES[:150] + UNRELATED[150:], 1), (ENGLISH, 1)],
    ids=["unrelated", "shared names", "related", "the same"],
)
def test_closeness_does_not_follow_the_noise_of_a_weak_alignment(monkeypatch, distinctness, words, expected):
    monkeypatch.setattr(module, "distinctness_of", lambda *_: distinctness)
    assert closeness(aligned(words), RUN) == expected


def test_words_that_match_one_for_one_are_close_however_they_are_spelled():
    assert closeness(aligned(UNRELATED), RUN) == 1
