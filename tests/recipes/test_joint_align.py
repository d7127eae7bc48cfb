import numpy as np
import pytest
from corpus_tools import encode_lines

from lexanchor import Dictionary, InputError
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.core.verdicts import Verdicts
from lexanchor.recipes.joint_align import joint_align, reallocate
from lexanchor.training.settings import JointAlignSettings

WORDS = 150
SETTINGS = JointAlignSettings(dim=16, window=1, sample=0, epochs=3, buckets=20_000)


def language(letters, lines, seed):
    """Walk one graph of words, which each language spells in its own letters. Every third word is a shared numeral."""
    spelling = np.random.default_rng(seed)
    words = [str(word) if word % 3 == 0 else "".join(spelling.choice(list(letters), 6)) for word in range(WORDS)]
    followers = np.random.default_rng(0).integers(WORDS, size=(WORDS, 3))
    walks = [spelling.integers(WORDS, size=lines)]
    for _ in range(9):
        walks.append(followers[walks[-1], spelling.integers(3, size=lines)])
    return words, encode_lines([" ".join(words[word] for word in walk) for walk in np.transpose(walks)], min_count=1)


def test_reallocation_follows_relative_frequency():
    source = encode_lines(["el " * 60 + "the " + "no " * 10 + "gato " * 29], min_count=1)
    target = encode_lines(["el " * 2 + "the " * 150 + "no " * 48], min_count=1)
    split = reallocate(source, target, 0.9)
    own, kept = (
        [{corpus.words[row] for row in rows} for corpus, rows in zip((source, target), sides, strict=True)]
        for sides in (split.own, split.kept)
    )
    assert own == [{"el", "gato"}, {"the"}]
    assert kept == [{"el", "gato", "no"}, {"the", "no"}]


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
@pytest.mark.parametrize("supervised", [False, True])
def test_two_spellings_of_one_language_are_aligned(supervised):
    pytest.importorskip("gensim", reason="needs the 'joint-align' extra")
    (source_words, source), (target_words, target) = (
        language("abcdefghijklm", 2000, 1),
        language("nopqrstuvwxyz", 3000, 2),
    )
    truth = dict(zip(source_words, target_words, strict=True))
    dictionary = Dictionary(list(truth.items())[:90]) if supervised else None
    alignment = joint_align(source, target, SETTINGS, dictionary or Dictionary(), Verdicts(), Run(threads=1))
    assert alignment.settings["mapping"] == ("rcsls" if supervised else "muse")
    cosines = unit_rows(alignment.source.matrix) @ unit_rows(alignment.target.matrix).T
    assert cosines[alignment.source.index["3"], alignment.target.index["3"]] == pytest.approx(1, abs=1e-5)
    found = dict(
        zip(alignment.source.words, (alignment.target.words[row] for row in cosines.argmax(axis=1)), strict=True)
    )
    assert np.mean([found[word] == truth[word] for word in source_words[90:] if not word.isdigit()]) > 0.8


def test_inputs_with_nothing_to_map_are_refused_before_training():
    source, target = encode_lines(["uno dos 3"], min_count=1), encode_lines(["one two 3"], min_count=1)
    with pytest.raises(InputError, match="no words of its own"):
        joint_align(source, source, SETTINGS, Dictionary(), Verdicts(), Run())
    with pytest.raises(InputError, match="both corpora share"):
        joint_align(source, target, SETTINGS, Dictionary([("3", "3")]), Verdicts(), Run())


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
def test_gensim_is_given_no_path_beyond_ascii(tmp_path, monkeypatch):
    gensim = pytest.importorskip("gensim", reason="needs the 'joint-align' extra")
    (tmp_path / "Jiří").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "Jiří"))
    train, calls = gensim.models.FastText.train, []

    def recorded(self, **options):
        calls.append((options.get("corpus_file"), train(self, **options)[0]))

    monkeypatch.setattr(gensim.models.FastText, "train", recorded)
    corpora = language("abcdefghijklm", 300, 1)[1], language("nopqrstuvwxyz", 300, 2)[1]
    joint_align(*corpora, SETTINGS, Dictionary(), Verdicts(), Run(threads=1))
    assert calls and all(path is None and words > 0 for path, words in calls)
