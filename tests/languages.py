"""Two made-up languages with one grammar and no text in common, so that word i translates word i."""

import numpy as np
from planted import planted_pair
from scipy.spatial.distance import cdist
from scipy.special import softmax

from lexanchor import Dictionary

WORDS = 300
SHARED = 40


def vocabulary(alphabet, seed):
    """Return distinct made-up words. The first `SHARED` are numerals, the same in every language."""
    rng = np.random.default_rng(seed)
    made_up = dict.fromkeys("".join(rng.choice(list(alphabet), 7)) for _ in range(2 * WORDS))
    return [*map(str, range(SHARED)), *made_up][:WORDS]


SOURCE = vocabulary("abcdefghijklm", 1)
TARGET = vocabulary("nopqrstuvwxyz", 2)
GOLD = Dictionary(list(zip(SOURCE[SHARED:], TARGET[SHARED:], strict=True)))


def write_text(path, words, lines, seed):
    """Write random walks on one fixed graph of words."""
    followers = np.random.default_rng(0).integers(0, WORDS, (WORDS, 6))
    rng = np.random.default_rng(seed)
    walks = [rng.integers(0, WORDS, lines)]
    for _ in range(9):
        walks.append(followers[walks[-1], rng.integers(0, 6, lines)])
    path.write_text("".join(" ".join(words[word] for word in walk) + "\n" for walk in np.transpose(walks)))
    return path


def write_topical_text(path, words, lines, seed):
    """Write lines on topics of uneven size. An unsupervised mapping needs such a shape, which random walks lack."""
    places = planted_pair(WORDS, dim=8)[0].matrix
    chances = softmax(-cdist(places, places, "sqeuclidean") / 3, axis=1)
    rng = np.random.default_rng(seed)
    words = np.array(words)
    topics = rng.integers(0, WORDS, lines)
    path.write_text("".join(" ".join(rng.choice(words, 12, p=chances[topic])) + "\n" for topic in topics))
    return path
