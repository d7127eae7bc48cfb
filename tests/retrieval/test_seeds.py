import numpy as np
import pytest

from lexanchor import Dictionary, InputWarning, TextSettings, Vectors
from lexanchor.formats.dictionaries.files import read_guidance
from lexanchor.retrieval.seeds import seed_pairs, to_dictionary

SOURCE = Vectors(["perro", "1984", "٣", "hotel"], np.eye(4))
TARGET = Vectors(["hotel", "dog", "٣", "1984"], np.eye(4), text=TextSettings(lemmatizer=lambda word: word.rstrip("s")))


def seed(init, dictionary=None):
    return to_dictionary(seed_pairs(SOURCE, TARGET, init, *read_guidance(dictionary)), SOURCE, TARGET).pairs


def test_identical_words_and_numerals():
    assert seed("identical") == [("1984", "1984"), ("٣", "٣"), ("hotel", "hotel")]
    assert seed("numerals") == [("1984", "1984")]


def test_a_dictionary_comes_first_and_its_unknown_words_are_reported():
    with pytest.warns(InputWarning, match="1 of 2.*gato"):
        pairs = seed("numerals", Dictionary([("Perro", "dogs"), ("gato", "cat")]))
    assert pairs == [("perro", "dog"), ("1984", "1984")]


def test_rejecting_another_form_does_not_undo_an_accepted_lemma():
    review = Dictionary([("perro", "dog")], [("perro", "dogs"), ("1984", "1984")])
    assert seed("numerals", review) == [("perro", "dog")]
