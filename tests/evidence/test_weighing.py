import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from lexanchor.evidence.weighing import Examples, weigh

OPTIONS = 8


def choices(weights, words, random_share, seed=0):
    rng = np.random.default_rng(seed)
    options = rng.standard_normal((words, OPTIONS, len(weights)), np.float32)
    chances = (1 - random_share) * softmax(options @ weights, axis=1) + random_share / OPTIONS
    picked = rng.multinomial(1, chances / chances.sum(axis=1, keepdims=True)).astype(bool)
    return Examples(options.reshape(-1, len(weights)), np.arange(words).repeat(OPTIONS), picked.ravel(), (0.01, 0.98))


@pytest.mark.parametrize("random_share", [0, 0.5])
def test_the_weights_behind_the_picks_are_found_although_some_are_random(random_share):
    true = np.array([2, -1, 0.0])
    np.testing.assert_allclose(weigh([choices(true, 5000, random_share)], np.zeros(3), np.ones(3)), true, atol=0.25)


def test_a_judge_who_picks_at_random_has_no_say():
    true = np.array([2, -1.0])
    judges = [choices(true, 2000, 0), choices(true, 6000, 1, seed=1)]
    np.testing.assert_allclose(weigh(judges, np.zeros(2), np.ones(2)), true, atol=0.2)


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=4))
def test_the_prior_stands_without_examples(prior):
    np.testing.assert_allclose(weigh([], np.array(prior), np.ones(len(prior))), prior)
