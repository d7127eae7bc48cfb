import numpy as np
import pytest
from corpus_tools import encode_lines
from languages import SOURCE, TARGET, WORDS, vocabulary

from lexanchor import InputError, InputWarning, TextSettings
from lexanchor.core.run import ALL_CORES
from lexanchor.evidence.parallel_checks import check_parallel
from lexanchor.text.parallel import read_parallel

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")
THIRD = vocabulary("abcxyz", 3)


def sentences(words, count=2000, seed=0):
    """Sentences of uneven length. The same seed gives their translations."""
    rng = np.random.default_rng(seed)
    chances = 1 / np.arange(WORDS, 0, -1)
    drawn = (rng.choice(WORDS, length, p=chances / chances.sum()) for length in rng.integers(3, 30, count))
    return [" ".join(words[word] for word in sentence) for sentence in drawn]


LEFT, RIGHT, OTHER = map(sentences, (SOURCE, TARGET, THIRD))


@pytest.fixture(scope="module")
def monolingual():
    return [encode_lines(sentences(words, seed=seed)) for seed, words in enumerate((SOURCE, TARGET), 1)]


@pytest.fixture
def check(tmp_path, monolingual):
    """Check files, each given as its two sides, and return the number of sentences that passed."""

    def run(*files, corpora=monolingual, languages=(None, None)):
        paths = [tmp_path / f"{number}.tsv" for number in range(len(files))]
        for path, sides in zip(paths, files, strict=True):
            path.write_text("".join(f"{left}\t{right}\n" for left, right in zip(*sides, strict=False)), "utf-8")
        text = read_parallel(paths, [], *map(TextSettings, languages), "utf-8", ALL_CORES)
        check_parallel(text, *corpora, ALL_CORES)
        return len(text)

    return run


@pytest.mark.parametrize("count", [1, 30, 2000])
def test_right_text_passes(check, count):
    assert check((LEFT[:count], RIGHT[:count])) == check((LEFT[:count], RIGHT[:count]), corpora=(None, None)) == count


def test_a_list_of_terms_passes(check):
    assert check((SOURCE[40:200], TARGET[40:200])) == 160


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        ((RIGHT, LEFT), "line 1 to line 500: the languages are swapped"),
        ((LEFT[:1500] + RIGHT[1500:], RIGHT[:1500] + LEFT[1500:]), "line 1501 to line 2000: the languages are swapped"),
        ((OTHER, RIGHT), "source side is not in the language of the source corpus"),
        ((LEFT, LEFT), "target side is not in the language of the target corpus"),
        ((LEFT, RIGHT[:700] + RIGHT[701:]), r"line (69|70)\d: .* to the end\. .* stands 1 earlier"),
        ((LEFT[:700] + LEFT[703:], RIGHT), r"line (69|70)\d: .* stands 3 later"),
        ((LEFT, sorted(RIGHT)), "do not translate each other"),
    ],
    ids=["swapped", "swapped part", "source", "target", "a line lost", "lines added", "sorted"],
)
def test_misleading_text_is_refused_with_its_place(check, sides, cause):
    with pytest.raises(InputError, match=rf"0\.tsv, .*{cause}"):
        check(sides)


def test_a_short_slip_is_named_and_passes(check):
    with pytest.warns(InputWarning, match=r"line (69|70)\d.*small part"):
        assert check((LEFT, RIGHT[:700] + RIGHT[701:730] + RIGHT[729:])) == 2000


def test_without_corpora_each_file_is_held_against_the_largest(check):
    with pytest.raises(InputError, match=r"0\.tsv.*swapped.*target side of .*1\.tsv"):
        check((RIGHT[:100], LEFT[:100]), (LEFT, RIGHT), corpora=(None, None))
    with pytest.raises(InputError, match="both sides hold the same text"):
        check((LEFT, LEFT), corpora=(None, None))


def test_without_corpora_a_language_code_shows_a_swap(check):
    english = sentences(["the", "river", "house", "child", "water", "sees"] * 50, 100)
    assert check((LEFT, english), corpora=(None, None), languages=("xx", "en")) == 100
    with pytest.raises(InputError, match=r"swapped.*is in en"):
        check((english, LEFT), corpora=(None, None), languages=("xx", "en"))
