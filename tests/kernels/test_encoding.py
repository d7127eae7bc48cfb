import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexanchor.kernels.encoding import DROPPED, LINE_END, number_hashes, pack_pieces


@given(st.lists(st.integers(-5, 5).map(lambda number: number * 2**60 + 63) | st.integers(-9, 9), max_size=50))
def test_hashes_are_numbered_by_first_appearance_even_when_they_share_a_slot(values):
    hashes = np.array(values, np.int64)
    ids, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int64)
    new = number_hashes(hashes, np.zeros((64, 2), np.int64), 7, ids, firsts)
    _, first_places, inverse = np.unique(hashes, return_index=True, return_inverse=True)
    assert firsts[:new].tolist() == sorted(first_places)
    assert ids.tolist() == (7 + first_places.argsort().argsort()[inverse]).tolist()


@given(st.lists(st.integers(0, 5), max_size=60), st.integers(1, 6))
def test_packing_equals_splitting_with_numpy(values, limit):
    renumbering = np.array([LINE_END, DROPPED, 3, 0, 2, 1], np.int32)
    ids = np.array([*values, 0], np.int32)
    renumbered = renumbering[ids]
    lines = [line[line >= 0] for line in np.split(renumbered, np.flatnonzero(renumbered == LINE_END))]
    sizes = [len(line[start : start + limit]) for line in lines for start in range(0, len(line), limit)]
    ends = np.empty(len(ids), np.int64)
    kept, pieces, still_open = pack_pieces(ids, renumbering, ends, 0, limit)
    assert ids[:kept].tolist() == np.concatenate(lines).tolist()
    assert ends[:pieces].tolist() == np.cumsum(sizes).tolist()
    assert still_open == 0
