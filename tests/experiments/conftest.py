import shutil

import pytest
from languages import GOLD, SOURCE, TARGET

import lexanchor

STUDY = """
pairs = ["xx-yy"]

[languages]
xx = { corpus = "xx.txt", lemmatizer = "xx.lemmas.tsv" }
yy = { corpus = "yy.txt", lemmatizer = "yy.lemmas.tsv" }

[dictionaries]
train = "{src}-{tgt}.train.txt"
test = "{src}-{tgt}.test.txt"

[skipgram]
dim = 32
window = 2
sample = 0
epochs = 3

[anchoring]
runs = 2
reinductions = 4

[systems]
mapped = { method = "procrustes", supervised = true }
once = { method = "anchoring", settings = { runs = 1 } }
anchored = { method = "anchoring" }

[tables.main]
systems = ["mapped", "once", "anchored"]
directions = ["forward", "reverse"]
"""


def write_pairs(path, pairs):
    path.write_text("".join(f"{left}\t{right}\n" for left, right in pairs))


class Bench:
    """A study in the made-up languages, with its data, in a folder of its own."""

    def __init__(self, folder, corpora):
        self.folder, self.output, self.cache = folder, folder / "out", folder / "out" / "cache"
        for name, corpus, words in zip(("xx", "yy"), corpora, (SOURCE, TARGET), strict=True):
            shutil.copy(corpus, folder / f"{name}.txt")
            write_pairs(folder / f"{name}.lemmas.tsv", zip(words[-20:], words[-40:-20], strict=True))
        write_pairs(folder / "xx-yy.train.txt", GOLD.pairs[:100])
        write_pairs(folder / "xx-yy.test.txt", GOLD.pairs[100:])
        write_pairs(folder / "yy-xx.test.txt", GOLD.reversed().pairs[100:])

    def study(self, more="", edits=(), name="study"):
        text = STUDY + more
        for old, new in dict(edits).items():
            assert old in text
            text = text.replace(old, new)
        path = self.folder / f"{name}.toml"
        path.write_text(text, encoding="utf-8")
        return path

    def run(self, more="", edits=(), **options):
        return lexanchor.run_experiment(self.study(more, edits), self.output, **{"threads": 1, **options})

    def models(self):
        """Return the bytes of each cached model's source vectors, by key."""
        return {path.parts[-2]: lexanchor.load(path).source.matrix.tobytes() for path in self.cache.glob("*/model")}


@pytest.fixture
def bench(tmp_path, corpora):
    return Bench(tmp_path, corpora)


@pytest.fixture(scope="session")
def reference(tmp_path_factory, corpora):
    """The plain study, run undisturbed: its bench and its results."""
    bench = Bench(tmp_path_factory.mktemp("reference"), corpora)
    return bench, bench.run()


@pytest.fixture
def warm(bench, reference):
    """A bench whose cache holds the plain study's steps, although its data is at other paths."""
    shutil.copytree(reference[0].cache, bench.cache)
    return bench
