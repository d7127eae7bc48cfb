"""Damaged files are read or refused with an InputError, never a traceback. LEXANCHOR_FUZZ sets the number of tries."""

import gzip
import os
import random

import numpy as np
import pytest

from lexanchor import InputError, Vectors, read_dictionary, read_vectors, write_lexicon, write_vectors
from lexanchor.core.entries import Candidate, Entry

PIECES = [
    *(char.encode() for char in "\n\r\t \",;|'#-.e09\0\xa0\x1c\x85\ufeff²"),
    *(b"\xff", b"\xc3", b"nan", b"1e99", b"sep=", b"review", b"rank", b"source", b"target", b"en", b"es", b"\n\n"),
]


def mutated(content, chance):
    for _ in range(chance.randint(1, 5)):
        start = chance.randrange(len(content) + 1)
        piece = chance.choice([b"", chance.choice(PIECES), chance.choice(PIECES), content[start:][:20] * 2])
        content = content[:start] + piece + content[start + chance.choice([0, 0, 1, 3, 20, len(content)]) :]
    return content


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
@pytest.mark.parametrize("name", ["a.vec", "a.bin", "a.vec.gz", "a.tsv", "a.csv", "a.xlsx", "a.txt", "a.txt.gz"])
def test_damaged_files(tmp_path, name):
    path, chance = tmp_path / name, random.Random(0)
    is_vectors = ".vec" in name or ".bin" in name
    if is_vectors:
        write_vectors(Vectors(["a", "ñ", "7"], np.eye(3) - 0.3), path, format="binary" if ".bin" in name else "text")
    elif ".txt" in name:
        path.write_bytes((gzip.compress if ".gz" in name else bytes)("A title\n\nsun sol\nriver\trío\n# #\n".encode()))
    else:
        write_lexicon([Entry("=ñ", (Candidate('"', 1, accepted=True), Candidate("b,c", 0.5)))], path)
    original, refused = path.read_bytes(), 0
    for _ in range(int(os.environ.get("LEXANCHOR_FUZZ", 200))):
        path.write_bytes(mutated(original, chance))
        try:
            result = read_vectors(path) if is_vectors else read_dictionary(path)
        except InputError as error:
            assert name in str(error)
            refused += 1
            continue
        if is_vectors:
            assert np.isfinite(result.matrix).all()
            assert all(result.words) and len(result.index) == len(result)
        else:
            assert result.pairs or result.rejected
            assert all(source and target for source, target in result.pairs + result.rejected)
    assert refused
