import gzip
import runpy
import unicodedata
from collections import Counter
from importlib.metadata import version
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import InputError, TextSettings
from lexanchor.core.text_settings import STORED_TABLE
from lexanchor.text import lemma_libraries
from lexanchor.text.lemma_guards import repair
from lexanchor.text.lemmatizers import has_lemmatizer, lemmatizer_name, load_lemmatizer, portable

needs_lemmagen = pytest.mark.skipif(not lemma_libraries.languages_of("lemmagen"), reason="lemmagen3 is not installed")


def load(language=None, lemmatizer="default"):
    return load_lemmatizer(TextSettings(language, lemmatizer=lemmatizer))


@pytest.mark.parametrize(
    ("language", "word", "lemma"),
    [
        ("en", "shadows", "shadow"),
        ("en", "parisians", "parisian"),
        ("en", "Mice", "Mouse"),
        ("en", "i", "i"),
        ("en", "etc", "etc"),
        ("en", "1990s", "1990s"),
        ("en", "", ""),
        ("fr", "atomiques", "atomique"),
        ("it", "gatti", "gatto"),
        ("cs", "městech", "město"),
        ("cs", "nebezpečného", "nebezpečný"),
        ("cs", "Nezávislá", "Nezávislý"),
        ("cs", "nevím", "vědět"),
        ("cs", "nejlepší", "dobrý"),
        ("cs", "nervy", "nerv"),
        ("sk", "strukoviny", "strukovina"),
        ("hu", "házakban", "ház"),
    ],
)
def test_default_lemmas(language, word, lemma):
    assert load(language)(word) == lemma


@pytest.mark.parametrize("language", ["en", "fr", "it", "de", "cs", "sk", "et", "hu", "fi", "es", "ru"])
def test_default_is_within_a_point_of_the_better_library(data, language):
    if language in lemma_libraries.LEMMAGEN_FIRST and not lemma_libraries.languages_of("lemmagen"):
        pytest.skip("lemmagen3 is not installed")
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "lemma_accuracy.py"))
    gold = benchmark["read_gold"](next((data / "lemmas").glob(f"{language}_*")))
    best = max(benchmark["accuracy"](peer, gold) for peer in benchmark["peers"](language).values())
    assert benchmark["accuracy"](load(language), gold) >= best - 1


@pytest.mark.parametrize("code", ["EN", "en-US", "en_GB", " en ", "en_US.UTF-8"])
def test_language_codes_as_typed(code):
    assert has_lemmatizer(code)
    assert load(code)("dogs") == "dog"


def test_a_name_with_its_version_loads_only_that_version():
    name = lemmatizer_name(TextSettings("en"), "default")
    assert load("en", name)("dogs") == "dog"
    assert portable(TextSettings("en", lemmatizer=name), []).lemmatizer == "simplemma"
    with pytest.raises(InputError, match=f"simplemma==0.1 is wanted, and {version('simplemma')} is installed"):
        load("en", "simplemma==0.1")


def test_unknown_language_lists_the_choices():
    assert not has_lemmatizer("xx")
    assert not has_lemmatizer(None)
    with pytest.raises(InputError, match=r"'xx'.*de, el, en.*TSV"):
        load("xx")


@pytest.mark.parametrize(
    ("language", "lemmatizer", "message"),
    [(None, "default", "--lang"), ("en", "lemas.tsv", "lemas.tsv.*simplemma"), ("en", {"a": "b"}, "not a dict")],
)
def test_unusable_choices(language, lemmatizer, message):
    with pytest.raises(InputError, match=message):
        load(language, lemmatizer)


@needs_lemmagen
@pytest.mark.parametrize("language", ["fa", "mk", "pl", "ru"])
def test_non_commercial_models_are_never_used(language):
    assert lemmatizer_name(TextSettings(language), "default") == f"simplemma=={version('simplemma')}"
    with pytest.raises(InputError, match="no lemmagen lemmatiser"):
        load(language, "lemmagen")


def test_simplemma_stands_in_where_lemmagen_is_missing(monkeypatch):
    monkeypatch.setattr(lemma_libraries, "languages_of", lambda name: {"sk"} if name == "simplemma" else set())
    assert lemmatizer_name(TextSettings("sk"), "default") == f"simplemma=={version('simplemma')}"
    with pytest.raises(InputError, match="pip install lemmagen3"):
        load("sk", "lemmagen")


@given(
    st.sampled_from(["en", "sk", "hu"]), st.text(st.characters(exclude_categories=["Z", "C"]), min_size=1), st.data()
)
def test_any_token_gets_one_token(language, word, data):
    lemma = load(language)(word * data.draw(st.sampled_from([1, 100])))
    assert lemma.split() == [lemma]


@pytest.mark.parametrize(
    ("word", "proposed", "lemma"),
    [
        ("fandí", "fandiť*", "fandiť"),
        ("mieheen", "mies.", "mies"),
        ("raudteed", "raud_tee", "raudtee"),
        ("talonmiehet", "talon#mies", "talonmies"),
        ("new_yorks", "new_york", "new_york"),
        ("e-mails", "e-mail", "e-mail"),
        ("किताबें", "किताबा", "किताबा"),
        ("cannot", "can not", "cannot"),
        ("ice creams", "ice cream", "ice cream"),
        ("dogs", "dog\n", "dog"),
        ("dogs", "*", "dogs"),
        ("dogs", "", "dogs"),
        ("nechal", "nenechať", "nechať"),
        ("nechal", "nechať", "nechať"),
        ("robil", "nerobiť", "robiť"),
        ("nerobil", "nerobiť", "nerobiť"),
        ("знал", "незнать", "знать"),
        ("nimmt", "nehmen", "nehmen"),
        ("häuser", "Haus", "haus"),
        ("Häuser", "haus", "Haus"),
        ("Went", "go", "Go"),
        ("DOGS", "dog", "DOG"),
        ("iPhones", "iphone", "iPhone"),
        ("cafés", "cafe\u0301", "café"),
    ],
)
def test_guards(word, proposed, lemma):
    assert load(lemmatizer=lambda _: proposed)(word) == lemma


@given(st.text("neabAB*_-", min_size=1, max_size=8), st.text("neabAB*_- ", max_size=8))
def test_a_repaired_lemma_is_one_token_in_the_words_case(word, proposed):
    lemma = repair(word.lower(), proposed)
    assert lemma.split() == [lemma.lower()]


def test_a_callable_must_return_text():
    with pytest.raises(InputError, match="return a string"):
        load(lemmatizer=str.split)("dogs")


CLEAN = "häuser\thaus\nging\tgehen\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Form\tLemma\n" + CLEAN,
        "# my table\n\nhäuser \t haus\t\n\nging\tgehen",
        unicodedata.normalize("NFD", CLEAN),
        "Häuser\tHaus\nging\tgehen\nging\tging\n",
        "lemma\tform\nhaus\thäuser\ngehen\tging\n",
        "form\tpos\tlemma\nhäuser\tN\thaus\nging\tV\tgehen\n",
        '"häuser";"haus"\n"ging";"gehen"\n',
        CLEAN.replace("\t", " "),
    ],
)
def test_tables_as_saved(tmp_path, text):
    (tmp_path / "de.tsv").write_bytes(text.encode())
    words = ["häuser", "Häuser", "ging", "form", "baum"]
    assert list(map(load("xx", str(tmp_path / "de.tsv")), words)) == ["haus", "Haus", "gehen", "form", "baum"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no lemmas"),
        (b"form\tlemma\n", "holds no lemmas"),
        (CLEAN.encode() + b"lief\n", "line 3"),
        (b"ging\tV\tgehen\n", "line 1.*more than two columns"),
        (CLEAN.encode("cp1252"), "Save the lemma table as UTF-8"),
        ("".join(f"{a}\t{a}{b}\n" for a in "abcd" for b in "xyz").encode(), "lemma first"),
    ],
)
def test_unusable_tables(tmp_path, content, message):
    (tmp_path / "de.tsv").write_bytes(content)
    with pytest.raises(InputError, match=f"de.tsv.*{message}"):
        load(lemmatizer=str(tmp_path / "de.tsv"))


def test_an_edited_table_is_read_again(tmp_path):
    path = tmp_path / "de.tsv.gz"
    for lemma in ("geh", "gehen"):
        path.write_bytes(gzip.compress(f"ging\t{lemma}\n".encode()))
        assert load(lemmatizer=path)("ging") == lemma


def test_portable_keeps_a_whole_table(tmp_path):
    (tmp_path / "de.tsv").write_text(CLEAN, encoding="utf-8")
    text = portable(TextSettings(lemmatizer=str(tmp_path / "de.tsv")), ["ging"])
    (tmp_path / "de.tsv").unlink()
    assert load_lemmatizer(text)("häuser") == "haus"
    assert portable(text, []).lemma_table == text.lemma_table


def test_portable_asks_a_callable_once_for_each_word():
    calls = Counter()

    def singular(word):
        calls[word] += 1
        return word if word.istitle() else word.removesuffix("s")

    text, words = TextSettings(lemmatizer=singular), ["dogs", "dog", "bills", "Bills"]
    lemmatize = load_lemmatizer(text)
    lemmas = list(map(lemmatize, words))
    stored = portable(text, words)
    assert stored.lemmatizer == STORED_TABLE
    assert list(map(load_lemmatizer(stored), words)) == lemmas == ["dog", "dog", "bill", "Bills"]
    assert calls == Counter(words)


def test_portable_names_the_library():
    text = portable(TextSettings("en", lemmatizer="default"), ["dogs"])
    assert (text.lemmatizer, text.lemma_table) == ("simplemma", None)


def save_pipeline(folder, lemmas):
    spacy = pytest.importorskip("spacy", reason="the spacy extra is not installed")
    pipeline = spacy.blank("en")
    if lemmas:
        lookups = spacy.lookups.Lookups()
        lookups.add_table("lemma_lookup", lemmas)
        pipeline.add_pipe("lemmatizer", config={"mode": "lookup"}).initialize(lookups=lookups)
    pipeline.to_disk(folder)
    return str(folder)


def test_spacy_folder(tmp_path):
    text = TextSettings(lemmatizer=save_pipeline(tmp_path / "tiny", {"mice": "mouse", "can't": "can"}))
    assert list(map(load_lemmatizer(text), ["mice", "can't", "cat"])) == ["mouse", "can", "cat"]
    assert portable(text, ["mice", "cat"]).lemma_table == {"mice": "mouse"}
    assert lemmatizer_name(text) == "tiny==0.0.0"


def test_spacy_package(tmp_path, monkeypatch):
    folder = save_pipeline(tmp_path / "tiny", {"mice": "mouse"})
    (tmp_path / "en_tiny.py").write_text(f"import spacy\ndef load(**options): return spacy.load({folder!r}, **options)")
    (tmp_path / "en_tiny-1.dist-info").mkdir()
    (tmp_path / "en_tiny-1.dist-info" / "METADATA").write_text("Metadata-Version: 2.1\nName: en_tiny\nVersion: 1\n")
    (tmp_path / "en_tiny-1.dist-info" / "entry_points.txt").write_text("[spacy_models]\nen_tiny = en_tiny\n")
    monkeypatch.syspath_prepend(tmp_path)
    text = portable(TextSettings(lemmatizer="en_tiny"), ["mice"])
    assert (text.lemmatizer, text.lemma_table) == ("en_tiny", None)
    assert load_lemmatizer(text)("mice") == "mouse"
    assert lemmatizer_name(text) == "en_tiny==1"


def test_spacy_pipeline_without_lemmas(tmp_path):
    with pytest.raises(InputError, match="assigns no lemmas"):
        load(lemmatizer=save_pipeline(tmp_path / "blank", {}))


@needs_lemmagen
def test_lemmagen_is_given_an_ascii_path_wherever_it_is_installed(tmp_path, monkeypatch):
    import lemmagen3

    (tmp_path / "José").symlink_to(Path(lemmagen3.__file__).parent)
    monkeypatch.setattr(lemmagen3, "__file__", str(tmp_path / "José" / "__init__.py"))
    paths, load_model, before = [], lemmagen3.Lemmatizer.load_model, Path.cwd()
    monkeypatch.setattr(
        lemmagen3.Lemmatizer, "load_model", lambda self, path: paths.append(path) or load_model(self, path)
    )
    assert lemma_libraries._lemmagen("en")("dogs") == "dog"
    assert (paths, Path.cwd()) == (["en.bin"], before)
