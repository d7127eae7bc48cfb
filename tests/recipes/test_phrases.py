import pytest
from languages import SHARED, SOURCE, TARGET, write_text

import lexanchor
from lexanchor import Dictionary, InputError, InputWarning, SkipGramSettings, TrainSettings

SMALL = TrainSettings(dim=32, window=3, sample=0, epochs=4)
# Some words of each language are two words: a phrase for a word, a word for a phrase, and a phrase for a phrase.
LEFT = [f"{word[:4]} {word[3:]}" if 100 <= row < 120 else word for row, word in enumerate(SOURCE)]
RIGHT = [f"{word[:4]} {word[3:]}" if 110 <= row < 130 else word for row, word in enumerate(TARGET)]
PAIRS = list(zip(LEFT, RIGHT, strict=True))


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phrases")
    return write_text(folder / "left.txt", LEFT, 5000, 1), write_text(folder / "right.txt", RIGHT, 6000, 2)


def test_phrases_and_words_translate_each_other(texts, tmp_path, cli):
    options = ("--dim", 32, "--window", 3, "--sample", 0, "--epochs", 4, "--threads", 1)
    assert cli("train", *texts, "-o", tmp_path / "model", "--phrases", *options).status == 0
    model = lexanchor.load(tmp_path / "model")
    for rows, least in ((slice(100, 120), 60), (slice(130, None), 80), (slice(SHARED, 100), 80)):
        assert lexanchor.evaluate(model, Dictionary(PAIRS[rows])).p_at_1_strict >= least
    entries = lexanchor.translate(model, LEFT[120:130], k=3)
    assert (
        sum(
            right in [each.word for each in entry.candidates]
            for entry, right in zip(entries, RIGHT[120:130], strict=True)
        )
        >= 7
    )
    assert LEFT[110].split()[0] in model.source.words
    assert cli("translate", tmp_path / "model", LEFT[110].upper()).status == 0


def test_a_dictionarys_phrases_anchor_and_translated_sentences_link_theirs(texts, tmp_path):
    sentences = [write_text(tmp_path / name, words, 300, 3) for name, words in (("a", LEFT), ("b", RIGHT))]
    kept = f"{SOURCE[200]} {next(line.split()[1] for line in texts[0].open() if line.startswith(SOURCE[200]))}", "word"
    given = Dictionary([(kept[0], RIGHT[111])])
    model = lexanchor.train(
        *texts, SMALL, phrases=True, parallel_pairs=[sentences], dictionary=given, keep_dictionary=True, threads=1
    )
    assert given.pairs[0] in model.dictionary.pairs
    entries = lexanchor.translate(model, LEFT[100:110], explain=True)
    assert sum(entry.candidates[0].reasons.get("parallel text (a)", 0) > 0 for entry in entries) >= 7


def test_saved_vectors_have_phrases_only_if_they_were_made_with_them(texts):
    settings = SkipGramSettings(dim=16, sample=0, epochs=1)
    assert RIGHT[110] in lexanchor.embed(texts[1], settings, phrases=True).words
    brief = TrainSettings(recipe="anchoring", runs=1, reinductions=0)
    with pytest.warns(InputWarning) as warned:
        lexanchor.train(texts[0], lexanchor.embed(texts[1], settings), brief, phrases=True)
    assert "embed --phrases" in str(warned[0].message)
    with pytest.raises(InputError, match="no phrases"):
        lexanchor.train(*texts, TrainSettings(recipe="joint-align"), phrases=True)
