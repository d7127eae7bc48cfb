import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import Corpus, SkipGramSettings
from lexanchor.training import schedule as schedule_module
from lexanchor.training.schedule import Schedule
from lexanchor.training.skipgram import SkipGram, shared_per_pair


def corpus_of(pieces):
    return Corpus({"a": pieces, "b": pieces}, np.tile(np.int32([0, 1]), pieces), np.arange(pieces + 1) * 2)


def pieces_read(schedule, start=0):
    return [piece for job in schedule.jobs(start, schedule.length) for piece in job.pieces.tolist()]


@given(st.integers(30, 700), st.integers(2, 4), st.sampled_from([25, 10_000]))
def test_each_epoch_reads_every_piece_once_in_a_new_order(pieces, epochs, most_shuffled):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule_module, "_MAX_SHUFFLED", most_shuffled)
        schedule = Schedule(corpus_of(pieces), epochs, (0,), 50)
    orders = np.reshape(pieces_read(schedule), (epochs, pieces))
    assert (np.sort(orders) == np.arange(pieces)).all()
    assert len({tuple(order) for order in orders}) == epochs
    rest = pieces_read(schedule, start=7)
    assert rest == orders.ravel()[-len(rest) :].tolist()


def test_a_released_word_goes_on_from_its_anchor():
    frozen = np.float32([[1, 2], [3, 4]])
    model = SkipGram(corpus_of(5), SkipGramSettings(dim=2), (0,), frozen)
    model.anchor(np.array([[0, 1], [0, 0]]))
    model.anchor(np.array([[1, 0]]))
    assert model.outputs.tolist() == [[3, 4], [0, 0]]


@pytest.mark.parametrize(
    ("rate", "expected"), [(0.025, [5, 5, 7.5, 10, 10]), (0.08, [8, 8, 8, 10, 10]), (0.1, [10] * 5)]
)
def test_shared_negatives_are_fewer_only_early_and_at_low_rates(rate, expected):
    settings = SkipGramSettings(learning_rate=rate)
    assert [shared_per_pair(settings, elapsed) for elapsed in (0, 0.7, 0.825, 0.95, 1)] == pytest.approx(expected)
