"""A model of made-up words whose vectors are too noisy to translate well."""

import numpy as np

from lexanchor import Alignment, Dictionary, Vectors

WORDS = 900


def made_up_words(seed):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list("abdeiklmnoprstu"), 8)) for _ in range(WORDS)]


def noisy_model(target_words):
    """Return a model whose vectors alone get about half of the words right, and its gold dictionary."""
    rng = np.random.default_rng(0)
    meanings = rng.standard_normal((WORDS, 16))
    sides = [
        Vectors(words, meanings + 0.62 * rng.standard_normal(meanings.shape), np.full(WORDS, 10_000))
        for words in (made_up_words(1), target_words)
    ]
    return Alignment(*sides), Dictionary(list(zip(sides[0].words, target_words, strict=True)))
