import json
import unicodedata

import numpy as np
import pytest
from corpus_tools import encode_lines, tokenised
from hypothesis import given
from hypothesis import strategies as st

import lexanchor
from lexanchor import InputError, TextSettings, Vectors
from lexanchor.core.languages import standard_code
from lexanchor.core.run import start_run
from lexanchor.formats.folders import manifests
from lexanchor.formats.folders.models import load_vectors, save
from lexanchor.text import orthographies
from lexanchor.text.finder import WordFinder
from lexanchor.text.lemmatizers import has_lemmatizer
from lexanchor.text.normalize import spelling_normalizer
from lexanchor.text.parallel import read_parallel

CASES = [
    (None, "Сім’я, пʼять 'м'яч' don't", "сім'я , п'ять ' м'яч ' don ' t"),
    (None, "col·legi · 2·3 정치·경제", "col·legi · 2 · 3 정치 · 경제"),
    (None, "İzmir Iowa ﬂĳ œuf ＡＢ１ ﻛﺘﺎﺏ", "izmir iowa flij œuf ab1 كتاب"),
    (None, "Bодa мoлоко iPhoneом cape", "вода молоко iphoneом cape"),
    (None, "উত্\u200dস ልጁ፡ውሃ། ինչո՞ւ", "উৎস ልጁ ውሃ ། ինչու"),
    ("he", "ג'ורג' צה\"ל \"בית\" 'בית'", "ג׳ורג׳ צה״ל \" בית \" ' בית '"),
    ("tur", "IŞIK İyi I\u0307yi i\u0307yi Ankara'da", "ışık iyi iyi iyi ankara ' da"),
    ("az-Latn-AZ", "Ilıq", "ılıq"),
    ("kk", "Intel", "intel"),
    ("ro_RO.UTF-8", "Şi ţara s\u0327i", "și țara și"),
    ("pes", "يك نامه\u200c \u200cرا مي\u200c\u200cروم کار\u200cها", "یک نامه را می\u200cروم کارها"),
    ("ar", "في كتـاب", "في كتاب"),
    ("gug", "ha’e 'oho'", "ha'e ' oho '"),
    ("gn", "mba´e mba`e", "mba'e mba'e"),
    ("cat", "coŀlegi COĿLEGI col•legi • l'home", "col·legi col·legi col·legi • l ' home"),
    ("ukr", "з'ïзд", "з'їзд"),
    ("fa", "خانهٔ خانۀ خانۀ", "خانۀ خانۀ خانۀ"),
    ("azb", "يك", "یک"),
    ("arz", "كِتاب كتاب كتاب", "كتاب كتاب كتاب"),
    ("sw", "Ng’ombe", "ng'ombe"),
    ("quc", "ja' tz’i’ 'nim'", "ja' tz'i' ' nim '"),
    ("apy", "a'a", "a'a"),
    ("scn", "l'acqua", "l ' acqua"),
    ("fra", "l'eau", "l ' eau"),
    ("sm", "fa'a fa‘a ' fa", "faʻa faʻa ' fa"),
    ("uz", "O'zbek tog‘ ma'no", "oʻzbek togʻ maʼno"),
    ("yo", "O\u0329\u0301", "ọ\u0301"),
    ("uk", "Ки́їв за́йчик", "київ зайчик"),
    ("mk", "ѓ ќе сѐ", "ѓ ќе сѐ"),
    ("ce", "кIант кӀант кІант", "кӏант кӏант кӏант"),
    ("hi", "बडा बड़ा बड़ा बडा़ ज़रा हूं हूँ हूँ", "बड़ा बड़ा बड़ा बड़ा ज़रा हूँ हूँ हूँ"),
    ("vi", "hoà hòa Hòa hoa hóa thuỷ", "hòa hòa hòa hoa hóa thuỷ"),
    ("not a code", "Don't", "don ' t"),
]


@pytest.mark.parametrize(("language", "written", "read"), CASES)
def test_words_are_read_as_the_language_writes_them(language, written, read):
    assert tokenised(written, language=language) == [unicodedata.normalize("NFC", read)]
    corpus = encode_lines([written], TextSettings(language), min_count=1)
    words = [word for word in written.split() if len(tokenised(word, language=language)[0].split()) == 1]
    assert None not in map(WordFinder(corpus).find, words)


def test_kept_capitals_follow_the_rules_too():
    assert tokenised("Şi Ţara", language="ro", case="keep") == ["Și Țara"]
    corpus = encode_lines(["İzmir IŞIK"], TextSettings("tr", case="keep"), min_count=1)
    assert corpus.words[WordFinder(corpus).find("ışık")] == "IŞIK"
    assert corpus.words[WordFinder(corpus).find("izmir")] == "İzmir"


@given(st.sampled_from(CASES).flatmap(lambda case: st.tuples(st.just(case[0]), st.text(case[1], max_size=12))))
def test_every_word_of_a_text_is_found_and_no_token_is_lost(case):
    language, written = case
    corpus = encode_lines([f"a {written}"], TextSettings(language), min_count=1)
    assert list(map(WordFinder(corpus).find, corpus.words)) == list(range(len(corpus.words)))
    assert np.bincount(corpus.tokens).tolist() == list(corpus.counts.values())


def test_the_tables_keys_are_codes():
    assert all(map(standard_code, orthographies.ORTHOGRAPHIES))


@pytest.mark.parametrize("code", ["spa", "es-419", "ES_mx", "ger", "zsm"])
def test_any_form_of_a_code_finds_the_lemmatiser(code):
    assert has_lemmatizer(code)


def vectors(words, text):
    return Vectors(words, np.eye(len(words), dtype=np.float32), text=text)


def test_a_vector_file_is_searched_by_the_rules_that_it_was_made_without():
    turkish = WordFinder(vectors(["i\u0307zmir", "internet"], TextSettings("tr")))
    assert [turkish.find("İzmir"), turkish.find("izmir"), turkish.find("Internet")] == [0, 0, 1]
    assert WordFinder(vectors(["oraş"], TextSettings("ro"))).find("Oraș") == 0


def test_a_model_keeps_its_rules(tmp_path, monkeypatch):
    (tmp_path / "rules.toml").write_text('[same]\nph = "f"', encoding="utf-8")
    corpus = encode_lines(["Işık photo"], TextSettings("tr", orthography=tmp_path / "rules.toml"), min_count=1)
    save(vectors(corpus.words, corpus.text), tmp_path / "model")
    (tmp_path / "rules.toml").unlink()
    monkeypatch.delitem(orthographies.ORTHOGRAPHIES, "tr")
    finder = WordFinder(load_vectors(tmp_path / "model"))
    assert [finder.entry("IŞIK"), finder.entry("Photo")] == ["ışık", "foto"]


def test_a_model_from_before_orthographies_has_none(tmp_path):
    save(vectors(["işık", "ışık"], TextSettings("tr")), tmp_path / "model")
    path = tmp_path / "model" / manifests.MANIFEST
    manifest = json.loads(path.read_text(encoding="utf-8").replace('"orthography": "default"', '"case": "lower"'))
    del manifest["crc32"]
    path.write_text(json.dumps(manifest), encoding="utf-8")
    assert WordFinder(load_vectors(tmp_path / "model")).find("Işık") == 0


def test_parallel_text_takes_the_corpus_spelling(tmp_path):
    (tmp_path / "a.tsv").write_text("hoà thuỷ\tcalm water\nthủy hoà thuỷ\twater\n", encoding="utf-8")
    corpus = encode_lines(["hòa"], TextSettings("vi"), min_count=1)
    run = start_run(1, "cpu", 0, print)
    text = read_parallel([tmp_path / "a.tsv"], [], corpus.text, TextSettings("en"), "utf-8", run, (corpus, None))
    assert text.source.counts == {"thuỷ": 3, "hòa": 2}


def test_a_lemma_table_is_folded_alike(tmp_path):
    (tmp_path / "ro.tsv").write_text("oraşe\toraş\n", encoding="utf-8")
    assert tokenised("Orașe oraş", language="ro", lemmatizer=str(tmp_path / "ro.tsv")) == ["oraș oraș"]


def test_none_leaves_unicodes_rules():
    assert spelling_normalizer(TextSettings("tr", orthography="none"))("Iﬁ") == "iﬁ"


def test_a_users_file(tmp_path, cli):
    rules = 'letters = "! ="\ninside = ["-"]\nfinal = ":"\nspaces = "_"\n[lower]\nX = "χ"\n[same]\n"NG" = "ŋ"\n'
    (tmp_path / "rules.toml").write_text(rules + '[variants]\n"á" = "a"', encoding="utf-16")
    (tmp_path / "a.txt").write_text("!Xang =a-ba: a_-b\n", encoding="utf-8")
    outcome = cli("prepare", tmp_path / "a.txt", "-o", tmp_path / "b.txt", "--orthography", tmp_path / "rules.toml")
    assert outcome.status == 0
    assert (tmp_path / "b.txt").read_text(encoding="utf-8") == "!χaŋ =a-ba: a - b\n"
    assert tokenised("ba bá bá", orthography=tmp_path / "rules.toml") == ["bá bá bá"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "is not a file"),
        ("\nletters = “!”", "not valid TOML.*line 2"),
        ('leters = "!"', "'leters' is no setting"),
        ("letters = 3", "letters must be characters"),
        ('same = "a"', r"\[same\] must be a heading"),
        ('[same]\na = "b"\nletters = "!"', "Move that above"),
        ('[same]\na = "b c"', "holds a space"),
        ("#" * 100_001, "past the limit"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_before_any_work(tmp_path, corpora, content, cause):
    if content is not None:
        (tmp_path / "rules.toml").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"rules.toml.*{cause}"):
        lexanchor.train(*corpora, tgt_orthography=tmp_path / "rules.toml")
