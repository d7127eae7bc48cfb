"""Entries of lemmas, the choice of headwords, and a review that ends in a finished dictionary."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree

import lexanchor
from lexanchor import Alignment, Dictionary, InputError, InputWarning, TextSettings, Vectors
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.dictionaries.files import read_guidance
from lexanchor.formats.tables.files import read_rows, write_table
from lexanchor.lexicon.lemmas import Lemmas

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")
# A German word, its English translation, and their count.
WORDS = [
    *(("die", "the", 900), (",", ",", 800), ("bank", "bank", 100), ("häuser", "houses", 90), ("haus", "house", 40)),
    *(("geld", "money", 39), ("park", "park", 38), ("c1", "c1", 37), ("1990", "1990", 36), ("msgbox", "msgbox", 35)),
    *(("berlin", "berlin", 34), ("sitz", "bench", 33), ("absatzvorlage", "paragraph style", 32)),
    *(("rote karten", "red cards", 31), ("rote karte", "red card", 30), ("of", "of", 29), ("rights", "rights", 28)),
]
GERMAN = [
    "Er hat sein Geld auf die Bank gebracht.",
    "Im alten Park steht eine Bank als Sitz.",
    "Dort stehen zwei Häuser und ein Haus in Berlin.",
    "Sie ruft die Funktion MsgBox mit einer Absatzvorlage auf.",
    "Er sah zwei rote Karten und dann noch eine rote Karte.",
    "the bill of rights of",
]
ENGLISH = ["She took her money to a bank in Berlin, near the park.", "It calls the MsgBox of a paragraph style."]


@pytest.fixture(scope="module")
def model():
    german, english, counts = zip(*WORDS, strict=True)
    matrix = np.eye(len(WORDS))
    # A bank is near money in English, and in German also a bench, which is near a park.
    matrix[2, 5] = matrix[11, 6] = 0.3
    source = matrix.copy()
    source[2, 11] = 0.6
    return Alignment(
        Vectors(german, source, np.array(counts), text=TextSettings("de"), examples={"die": GERMAN}),
        Vectors(english, matrix, np.array(counts), text=TextSettings("en"), examples={"the": ENGLISH}),
    )


def lemmas(model, **options):
    return {entry.written: entry for entry in lexanchor.build_lexicon(model, entries="lemmas", **options)}


def test_forms_are_gathered_under_a_headword_in_its_capitals(model):
    found = lemmas(model)
    assert list(found)[1:] == ["Haus", "Bank", "rote Karte", "Geld", "Park", "Berlin", "Sitz", "Absatzvorlage"]
    assert (found["Haus"].forms, found["Haus"].count) == ({"häuser": 90, "haus": 40}, 130)
    assert found["rote Karte"].forms == {"rote karten": 31, "rote karte": 30}
    firsts = {word: entry.candidates[0] for word, entry in found.items()}
    assert [firsts[word].written for word in ("Haus", "rote Karte", "Berlin")] == ["house", "red card", "Berlin"]
    assert [word for word, entry in found.items() if entry.is_name] == ["Berlin"]
    example = firsts["rote Karte"].example
    assert example.text[example.start : example.end] == "rote Karten"


def test_each_sense_gets_its_own_example_and_a_translated_one_if_there_is_any(model):
    bank, bench = lemmas(model, k=2)["Bank"].candidates
    assert (bank.word, bank.example.text, bench.word, bench.example.text) == ("bank", GERMAN[0], "bench", GERMAN[1])
    translated = {"Die Bank ist zu.": ["The shop is shut."], "Die Bank ist nass.": ["The bench is wet."]}
    bank, bench = lemmas(replace(model, translated=translated), k=2)["Bank"].candidates
    assert (bank.example.text, bank.example_translation) == (GERMAN[0], None)
    assert (bench.example.text, bench.example_translation.text) == ("Die Bank ist nass.", "The bench is wet.")


def test_without_a_lemmatiser_forms_go_under_stems_that_are_used_alike():
    stems = [f"{a}o{b}{c}u" for a in "bdfgklm" for b in "bdfgk" for c in "lmnprst"]
    matrix = np.random.default_rng(0).standard_normal((len(stems), 64))
    plurals = np.concatenate([-matrix[:1], matrix[1:]])
    source = Vectors([*stems, *(f"{stem}ler" for stem in stems)], np.concatenate([matrix, plurals]))
    groups = Lemmas(source, {})
    assert [groups.headword_of(f"{stem}ler") for stem in stems[:2]] == [f"{stems[0]}ler", stems[1]]
    model = Alignment(source, Vectors([f"t{stem}" for stem in stems], matrix))
    assert [entry.is_stem for entry in lexanchor.build_lexicon(model, entries="lemmas", headwords=2)] == [False, True]


@pytest.mark.parametrize(
    "content",
    ["Geld\nrote  Karten\nKontextmenü\nc1\n", "No,Term,Notes\n1,Geld,\n2,rote Karten,a\n3,Kontextmenü,\n4,c1,\n"],
)
def test_her_own_list_keeps_its_order_and_its_unknown_words(model, tmp_path, content):
    (path := tmp_path / "terms.txt").write_text(content, "utf-8")
    with pytest.warns(InputWarning, match="1 of the 4 listed words .* 'Kontextmenü'"):
        found = lemmas(model, words=path)
    assert list(found) == ["Geld", "rote Karte", "Kontextmenü", "c1"]
    lexanchor.write_lexicon(found.values(), tmp_path / "a.tsv", alignment=model)
    again = lexanchor.read_dictionary(tmp_path / "a.tsv", case="keep")
    assert (len(again), again.notes) == (3, {("Kontextmenü", ""): {}})


def test_the_domain_comes_first_against_her_text_or_general_frequencies(model, tmp_path):
    (path := tmp_path / "general.txt").write_text(
        "die Bank Haus Häuser Geld Park Berlin Sitz rote Karte Karten\n" * 9, "utf-8"
    )
    assert list(lemmas(model, reference=path, headwords=1)) == ["Absatzvorlage"]
    with pytest.raises(InputError, match="--reference"):
        lemmas(replace(model, source=replace(model.source, text=TextSettings("qaa"))), order="domain")
    pytest.importorskip("wordfreq")
    ordered = list(lemmas(model, order="domain"))
    assert ordered.index("Absatzvorlage") < ordered.index("Haus") < len(ordered) - 1


def test_a_closed_headword_has_only_its_accepted_translations(model):
    notes = {("Bank", ""): {"headword_closed": "yes"}, ("", "park"): {"headword_closed": "yes"}}
    model = replace(model, verdicts=Verdicts([("Bank", "bench")], notes=notes))
    assert [each.word for each in lexanchor.translate(model, "bank", k=3)[0].candidates] == ["bench"]
    assert [each.word for each in lemmas(model, k=3)["Bank"].candidates] == ["bench"]
    assert [len(lexanchor.translate(model, "park", reverse=each)[0].candidates) for each in (False, True)] == [1, 0]


def reranked(model, review, output):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        better = lexanchor.fit_reranker(model, dictionary=review)
    # So few words cannot be diagnosed.
    lexanchor.save(replace(better, diagnosis=None), output)
    return output


@pytest.mark.parametrize("suffix", [".xlsx", ".lift", ".sfm", ".tbx"])
def test_a_review_travels_to_the_finished_dictionary(model, cli, tmp_path, suffix):
    columns = ["source", "target", "review", "note", "headword_closed", "headword_note"]
    rows = [
        ("Haus", "home", "accept", "homely", "yes", "neuter"),
        ("Haus", "house", "reject"),
        ("Geld", "cash", "accept"),
    ]
    write_table(tmp_path / "first.csv", columns, rows)
    second = reranked(model, tmp_path / "first.csv", tmp_path / "second")
    assert cli("lexicon", second, "-o", tmp_path / f"second{suffix}", "--entries", "lemmas", "-k", 2).status == 0
    third = reranked(model, tmp_path / f"second{suffix}", tmp_path / "third")
    assert lexanchor.load(third).verdicts == lexanchor.load(second).verdicts

    assert cli("lexicon", third, "-o", tmp_path / f"done{suffix}", "--entries", "lemmas", "--accepted-only").status == 0
    done = lexanchor.read_dictionary(tmp_path / f"done{suffix}", case="keep")
    assert done == Dictionary([("Haus", "home"), ("Geld", "cash")])
    if suffix == ".lift":
        fields = etree.parse(tmp_path / "done.lift").xpath("//entry[1]/field/form/text/text()")
        assert fields == ["130", "häuser (90), haus (40)"]

    write_table(tmp_path / "open.csv", columns, [("haus", "", "", "", "no")])
    assert not lexanchor.load(reranked(third, tmp_path / "open.csv", tmp_path / "open")).verdicts.closed()


def test_accepted_only_needs_an_acceptance_and_writes_nothing_else(model, cli, tmp_path):
    with pytest.raises(InputError, match="no accepted pair"):
        lexanchor.build_lexicon(model, accepted_only=True)
    verdicts = Verdicts([("Maus", "mouse"), ("bank", "bench"), ("bank", "bank")], [("park", "park")])
    lexanchor.save(replace(model, verdicts=verdicts), tmp_path / "model")
    assert cli("lexicon", tmp_path / "model", "-o", tmp_path / "a.tsv", "--accepted-only").status == 0
    rows = [cells[:2] for _, cells in read_rows(tmp_path / "a.tsv")]
    assert rows[1:] == [["bank", "bench"], ["bank", "bank"], ["Maus", "mouse"]]


@pytest.mark.parametrize("with_examples", [False, True])
def test_a_folder_holds_capitals_and_no_sentence_unless_asked(model, tmp_path, monkeypatch, with_examples):
    model = replace(
        model,
        capitals=({"haus": "Haus", "häuser": "Häuser"}, {"berlin": "Berlin"}),
        translated={"Ein Haus!": ["A house!"]},
    )
    lexanchor.save(model, tmp_path / "model", with_examples=with_examples)
    held = b"".join(file.read_bytes() for file in (tmp_path / "model").rglob("*.json"))
    assert (b"A house!" in held) == with_examples
    assert lemmas(lexanchor.load(tmp_path / "model"))["Haus"].candidates[0].example_translation.text == "A house!"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "another user"))
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        assert bool(lemmas(lexanchor.load(tmp_path / "model"))["Haus"].candidates[0].example) == with_examples


def test_columns_are_picked_on_the_command_line_or_by_the_models_languages(model, cli, tmp_path):
    lexanchor.save(model, tmp_path / "model")
    (gold := tmp_path / "gold.csv").write_text("maison,house,Haus\nargent,money,Geld\n")
    assert "--columns" in cli("evaluate", tmp_path / "model", gold).stderr
    assert "100.00" in cli("evaluate", tmp_path / "model", gold, "--columns", "3,2").stdout
    both = ("--dictionary", gold) * 2
    assert (
        "once for each" in cli("rerank", tmp_path / "model", "-o", tmp_path / "new", *both, "--columns", "3,2").stderr
    )
    gold.write_text(f"French,English,German\n{gold.read_text()}")
    assert "100.00" in cli("evaluate", tmp_path / "model", gold, "--reverse").stdout


@pytest.mark.parametrize("suffix", [".tsv", ".lift", ".sfm", ".tbx"])
@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize("finished", [False, True])
def test_words_that_differ_in_capitals_keep_their_own_translations(model, tmp_path, suffix, reverse, finished):
    accepted = [("Sitz", "seat"), ("sitz", "sit"), ("Haus", "House"), ("Haus", "house")]
    model, path = replace(model, verdicts=Verdicts(accepted, kept=True)), tmp_path / f"a{suffix}"
    entries = lexanchor.build_lexicon(model, reverse=reverse, accepted_only=finished)
    lexanchor.write_lexicon(entries, path, alignment=model, accepted_only=finished)
    assert set(lexanchor.read_dictionary(path, case="keep", languages=("de", "en")).pairs) == set(accepted)
    if suffix == ".lift":
        guids = etree.parse(path).xpath("//entry/@guid")
        assert len(guids) == len(set(guids))


def test_a_review_without_capitals_keeps_a_headword_in_one_entry(model, tmp_path):
    model = replace(model, verdicts=Verdicts([("haus", "house"), ("haus", "home")], kept=True))
    lexanchor.write_lexicon(lemmas(model).values(), tmp_path / "a.sfm", alignment=model)
    assert lexanchor.read_dictionary(tmp_path / "a.sfm", case="keep").pairs == [("Haus", "house"), ("Haus", "home")]


def test_a_word_that_the_other_text_only_quotes_is_no_translation_of_itself():
    matrix = np.eye(12)
    matrix[9] = matrix[10] + 0.5 * matrix[9]
    fillers = [f"wort{letter}" for letter in "abcdefghi"]
    german = Vectors(
        [*fillers, "blatt", "sheet", "hotel"],
        matrix,
        text=TextSettings("de"),
        examples={"sheet": ["x = sheet ( 1 )", "worta hotel wortb"]},
    )
    english = Vectors(["sheet", "hotel"], np.eye(12)[10:], text=TextSettings("en"))
    found = lemmas(Alignment(english, german), retrieval="cosine")
    assert [found[word].candidates[0].word for word in ("sheet", "hotel")] == ["blatt", "hotel"]


@pytest.mark.parametrize("suffix", [".tsv", ".lift", ".sfm", ".tbx"])
@pytest.mark.parametrize("finished", [False, True])
def test_notes_on_a_headword_in_two_spellings_all_stay(model, tmp_path, suffix, finished):
    notes = {("haus", ""): {"headword_note": "neuter"}, ("Haus", ""): {"headword_closed": "yes"}}
    model, path = replace(model, verdicts=Verdicts([("Haus", "home")], notes=notes)), tmp_path / f"a{suffix}"
    lexanchor.write_lexicon(lemmas(model).values(), path, alignment=model, accepted_only=finished)
    assert lexanchor.read_dictionary(path).notes == {
        ("Haus", ""): {"headword_note": "neuter", "headword_closed": "yes"}
    }


def test_a_headword_that_one_file_closes_and_another_opens_is_open(model, tmp_path):
    files = [Dictionary([("haus", "home")], notes={("haus", ""): {"headword_closed": each}}) for each in ("yes", "no")]
    model = replace(model, verdicts=read_guidance(files, keep=True)[1])
    lexanchor.write_lexicon(lemmas(model).values(), tmp_path / "a.tsv", alignment=model)
    assert lexanchor.read_dictionary(tmp_path / "a.tsv").notes == {("Haus", ""): {"headword_closed": "no"}}


def test_an_acceptance_that_a_rejection_in_other_capitals_undoes_is_told():
    with pytest.warns(InputWarning, match="'polnisch' – 'Polish' is accepted, and rejected with other capitals"):
        read_guidance(Dictionary([("polnisch", "Polish")], [("polnisch", "polish")]))


@pytest.mark.parametrize("accepted", [("Rote Karten", "red cards"), ("rote karten", "red cards")])
@pytest.mark.parametrize("entries", ["forms", "lemmas"])
def test_her_phrase_keeps_its_wording_in_a_model_of_lemmas(tmp_path, accepted, entries):
    text = TextSettings(lemmatizer={"rote": "rot", "karten": "karte", "cards": "card"}.get)
    sides = (["rot", "karte", "rot karte"], ["red", "card", "red card"])
    model = Alignment(*(Vectors(words, np.eye(3), text=text) for words in sides), verdicts=Verdicts([accepted]))
    found = lexanchor.build_lexicon(model, entries=entries, accepted_only=True)
    lexanchor.write_lexicon(found, tmp_path / "a.tbx", alignment=model, accepted_only=True)
    assert lexanchor.read_dictionary(tmp_path / "a.tbx", case="keep").pairs == [accepted]


@pytest.mark.parametrize("options", [{}, {"lemmatize_output": True}])
def test_the_finished_dictionary_has_every_accepted_pair(model, tmp_path, options):
    accepted = {("ırmak", "river"), ("Irmak", "river"), ("haus", "houses")}
    model = replace(model, source=replace(model.source, text=TextSettings("tr")), verdicts=Verdicts(sorted(accepted)))
    found = lexanchor.build_lexicon(model, accepted_only=True, **options)
    lexanchor.write_lexicon(found, tmp_path / "a.tsv", alignment=model, accepted_only=True)
    assert set(lexanchor.read_dictionary(tmp_path / "a.tsv", case="keep").pairs) == accepted


def test_a_term_of_more_tokens_than_words_has_its_capitals_and_an_example():
    sentences = ["Er wählt aus der Dropdown-Liste eine neue E-Mail Adresse aus und geht dann."]
    german = Vectors(["dropdown-liste", "e-mail adresse"], np.eye(2), examples={"er": sentences})
    found = lemmas(Alignment(german, Vectors(["list", "address"], np.eye(2))))
    examples = [entry.candidates[0].example for entry in found.values()]
    assert (
        list(found) == [each.text[each.start : each.end] for each in examples] == ["Dropdown-Liste", "E-Mail Adresse"]
    )
