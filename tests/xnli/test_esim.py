import numpy as np
import pytest

from lexanchor import EsimSettings, TextSettings, Transform, Vectors
from lexanchor.core.transform import Unit
from lexanchor.xnli.files import NliPairs
from lexanchor.xnli.inputs import encode_pairs


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch", reason="needs the 'xnli' extra")


def encode(premises, hypotheses, words, max_tokens=50, **text):
    vectors = Vectors(words, 3 * np.eye(4)[: len(words)], text=TextSettings(**text))
    pairs = NliPairs(premises, hypotheses, [0] * len(premises))
    return encode_pairs(pairs, vectors, Transform((Unit(),)), max_tokens, "pairs")


def rows_of(encoded, side):
    return encoded.table[side.padded(np.arange(len(encoded)))[0]]


@pytest.mark.parametrize(
    ("sentence", "words", "text"),
    [
        ("The\ndog.", ["the", "dog", "."], {}),
        ("Bill paid bill", ["Bill", "paid", "bill"], {}),
        ("Don't go. Now", ["don't", "go", ".", "now"], {"word_chars": "'", "split_sentences": True}),
        ("Dogs barked", ["dog", "bark"], {"lemmatizer": lambda word: word.removesuffix("s").removesuffix("ed")}),
    ],
)
def test_sentences_are_cut_as_the_vocabulary_was(sentence, words, text):
    encoded = encode([sentence], [sentence], words, **text)
    np.testing.assert_array_equal(rows_of(encoded, encoded.hypotheses)[0], 2 * np.eye(4)[: len(words)])
    assert encoded.coverage == 100


def test_unknown_words_match_themselves_and_long_or_empty_sentences_fit():
    encoded = encode(["a Zorro a a", ""], ["zorro Tonto", "a"], ["a"], max_tokens=3)
    premises, hypotheses = rows_of(encoded, encoded.premises), rows_of(encoded, encoded.hypotheses)
    assert encoded.premises.lengths.tolist() == [3, 1]
    assert not premises[1].any()
    np.testing.assert_array_equal(premises[0, 1], hypotheses[0, 0])
    assert not np.allclose(hypotheses[0, 0], hypotheses[0, 1])
    assert encoded.coverage == pytest.approx(100 * 4 / 7)


def test_batches_hold_every_pair_once_with_little_padding(torch):
    from lexanchor.xnli.training import length_batches

    random = np.random.default_rng(0)
    encoded = encode(["a " * length for length in random.integers(1, 40, 1001)], ["a"] * 1001, ["a"])
    batches, lengths = length_batches(encoded, 8, random), encoded.premises.lengths
    assert sorted(np.concatenate(batches)) == list(range(1001))
    assert len(batches) == 126
    assert sum(len(batch) * lengths[batch].max() for batch in batches) < 1.1 * lengths.sum()


def plain_esim(weights, premise, hypothesis, settings):
    """One pair, without padding, in NumPy."""

    def linear(name, rows):
        return rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def lstm(name, rows):
        w_in, w_back, b_in, b_back = (weights[f"{name}.{a}_{b}_l0"] for a in ("weight", "bias") for b in ("ih", "hh"))
        state = cell = np.zeros(settings.hidden)
        for row in rows:
            gates = np.split(w_in @ row + w_back @ state + b_in + b_back, 4)
            enter, keep, _, show = 1 / (1 + np.exp(-np.array(gates)))
            cell = keep * cell + enter * np.tanh(gates[2])
            state = show * np.tanh(cell)
            yield state

    def both_ways(name, rows):
        return np.hstack([list(lstm(f"{name}.rightward", rows)), list(lstm(f"{name}.leftward", rows[::-1]))[::-1]])

    def pooled(name, own, other):
        shares = np.exp(own @ other.T)
        attended = shares / shares.sum(axis=1, keepdims=True) @ other
        features = np.hstack([own, attended, own - attended, own * attended])
        if settings.projection:
            features = np.maximum(linear(f"{name}.projection", features), 0)
        states = both_ways(f"{name}.composer", features)
        return np.hstack([states.mean(axis=0), states.max(axis=0)])

    second = "premise" if settings.shared_weights else "hypothesis"
    a, b = both_ways("premise.encoder", premise), both_ways(f"{second}.encoder", hypothesis)
    return linear("output", np.tanh(linear("hidden", np.hstack([pooled("premise", a, b), pooled(second, b, a)]))))


@pytest.mark.parametrize("reduced", [False, True])
def test_a_padded_batch_scores_as_plain_numpy_does_pair_by_pair(torch, reduced):
    from lexanchor.xnli.esim import Esim

    settings = EsimSettings(hidden=5, shared_weights=reduced, projection=reduced)
    torch.manual_seed(0)
    network = Esim(6, settings).eval()
    a, b = torch.randn(7, 3, 6), torch.randn(4, 3, 6)
    a_lengths, b_lengths = torch.tensor([7, 1, 3]), torch.tensor([2, 4, 1])
    logits = network(a, a_lengths, b, b_lengths).detach().numpy()
    weights = {name: values.numpy() for name, values in network.state_dict().items()}
    for pair in range(3):
        expected = plain_esim(weights, a[: a_lengths[pair], pair].numpy(), b[: b_lengths[pair], pair].numpy(), settings)
        np.testing.assert_allclose(logits[pair], expected, atol=1e-5)
