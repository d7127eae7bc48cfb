"""LIFT, Toolbox, TBX, TEI and CC-CEDICT."""

import gzip
import re
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree

from lexanchor import Candidate, Entry, InputError, read_dictionary
from lexanchor.core.entries import Quotation
from lexanchor.formats.dictionaries import reading
from lexanchor.formats.dictionaries.files import lexicon_writer, read_guidance
from lexanchor.formats.dictionaries.lexicons import Lexicon, Remark
from lexanchor.formats.dictionaries.words import definition_words, gloss_words

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")
SUFFIXES = [".lift", ".sfm", ".tbx"]
PAIRS = [("mwezi", "moon"), ("mwezi", "month"), ("chukua mbali", "take away")]


def form(language, text, tag="form"):
    return f'<{tag} lang="{language}"><text>{text}</text></{tag}>'


SAMPLES = {
    "a.lift": f"""<?xml version="1.0"?><!-- <tbx> --><lift version="0.13">
<entry><lexical-unit>{form("sw", "ezi")}{form("sw-fonipa", "ɛzi")}</lexical-unit>
<citation>{form("sw", "mwezi")}</citation>
<sense>{form("en", "moon (full)", "gloss")}<definition>{form("en", "satellite")}</definition>
<subsense><definition>{form("en", "month; one of the twelve parts of a year")}</definition></subsense></sense></entry>
<entry><lexical-unit>{form("sw", "chukua  <span>mbali</span>")}</lexical-unit>
<sense>{form("en", "take.away", "gloss")}<example>{form("sw", "Chukua!")}</example></sense></entry>
<entry><lexical-unit>{form("sw", "ni")}</lexical-unit><trait name="morph-type" value="suffix"/>
<sense>{form("en", "in", "gloss")}</sense></entry>
<entry dateDeleted="2020-01-01"><lexical-unit>{form("sw", "jua")}</lexical-unit>
<sense>{form("en", "sun", "gloss")}</sense></entry></lift>""",
    "a.db": "\\_sh v3.0  400  MDF 4.0\n\n\\lx ezi\n\\lc mwezi\n\\sn 1\n\\ge moon\n\\de satellite\n\\xe The moon.\n"
    "\\sn 2\n\\de |fs{month}\n\\se chukua\nmbali\n\\ge take_away\n\n\\lx -ni\n\\ge in\n\n\\lx wa\n\\ge 3PL.POSS\n",
    "2008.tbx": """<!DOCTYPE martif SYSTEM "absent.dtd"><martif><text><body><termEntry>
<langSet xml:lang="sw"><ntig><termGrp><term>mwezi</term></termGrp></ntig></langSet>
<langSet xml:lang="en-GB"><tig><term>moon</term></tig><tig><term>month</term></tig>
<tig><term>moone</term><termNote type="normativeAuthorization">deprecatedTerm</termNote></tig></langSet></termEntry>
<termEntry><langSet xml:lang="en-GB"><tig><term>take
   <hi>away</hi></term></tig></langSet><langSet xml:lang="sw"><tig><term>chukua mbali</term></tig></langSet>
</termEntry></body></text></martif>""",
    "2019.tbx": """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"><text><body>
<conceptEntry><langSec xml:lang="sw"><termSec><term>mwezi</term></termSec></langSec><langSec xml:lang="en">
<termSec><term>moon</term></termSec><termSec><term>month</term></termSec><termSec><term>moone</term>
<min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec></langSec></conceptEntry>
<conceptEntry><langSec xml:lang="sw"><termSec><term>chukua mbali</term></termSec></langSec>
<langSec xml:lang="en"><termSec><term>take away</term></termSec></langSec></conceptEntry></body></text></tbx>""",
    "swh-eng.tei": """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><entry>
<form><orth>mwezi</orth><form type="infl"><orth>miezi</orth></form></form><gramGrp><pos>n</pos></gramGrp>
<sense><cit type="trans" xml:lang="en"><quote>moon</quote></cit><sense><def>satellite</def></sense>
<cit type="example"><quote>mwezi huu</quote><cit type="trans"><quote>this month</quote></cit></cit></sense>
<sense><trans><tr>month</tr></trans></sense>
<re><form><orth>chukua mbali</orth></form><sense><def>take away</def></sense></re></entry></body></text></TEI>""",
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode("utf-8-sig"))]
)
def test_each_format_gives_its_pairs_either_way_round(tmp_path, name, saved):
    (path := tmp_path / name).write_bytes(saved(SAMPLES[name].replace("\n", "\r\n")))
    assert read_dictionary(path).pairs == read_dictionary(path, languages=("sw", "en")).pairs == PAIRS
    assert read_dictionary(path, languages=("en", "sw")).reversed().pairs == PAIRS


@pytest.mark.parametrize("name", ["a.lift", "2008.tbx", "swh-eng.tei"])
def test_cut_xml_and_other_languages_are_refused(tmp_path, name):
    (path := tmp_path / name).write_text(SAMPLES[name], encoding="utf-8")
    with pytest.raises(InputError, match=f"{name}: .* is fr. It holds sw.*; en.*--columns"):
        read_dictionary(path, languages=("sw", "fr"))
    path.write_text(SAMPLES[name][:-60], encoding="utf-8")
    with pytest.raises(InputError, match=rf"{name} is not well-formed XML: .*line \d"):
        read_dictionary(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\\lx a\n\\ge b\n\\ c\n", "line 3: a backslash"),
        ("\\_sh v3.0 400 Text\n\\ref 1\n\\tx a b\n", r"no \\lx records"),
        ("\\lx a\n\\ps n\n", "no words with translations"),
        ("\\lx a\n\\ge b\n\\gn c\n", r"\\ge \(1 senses\); \\gn .*--columns"),
        ("\\lx a\n\\ge b\n\\lx " + "c" * 10_001 + "\n\\ge d", "line 3: a word is past the limit"),
        ("\\lx a\n\\ge b\n\\lx c\n\\ge d; e; f; g\n", "line 3: past the limit of 3 pairs"),
        ("a;b\tc;d\ne\tf\n", "line 1: past the limit of 3 pairs"),
        ("山 山 [shan1] /hill/\n水 水 [shui3] /wat", "line 2: .*CC-CEDICT"),
        ("#separator:tab\n#deck column:x\na\tb\n", "Anki"),
        ("<TEI><text><p>A novel.</p></text></TEI>", "TEI document, but has no words"),
    ],
)
def test_refusals(tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(reading, "MAX_ENTRY_PAIRS", 3)
    (tmp_path / "a.txt").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=rf"a\.txt.*{message}"):
        read_dictionary(tmp_path / "a.txt")


def test_a_national_gloss_is_picked_by_marker_or_by_a_language_other_than_english(tmp_path):
    (path := tmp_path / "a.sfm").write_text("\\lx wara\n\\ge water\n\\gn air\n")
    assert read_dictionary(path, columns="gn,\\ge").pairs == [("air", "water")]
    assert read_dictionary(path, languages=("tpi", "id")).pairs == [("wara", "air")]


def test_an_entity_is_neither_fetched_nor_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE lift [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    entry = (
        f"<entry><lexical-unit>{form('sw', 'jua')}</lexical-unit><sense>{form('en', 'sun&e;', 'gloss')}</sense></entry>"
    )
    (tmp_path / "a.lift").write_text(f"{doctype}<lift>{entry}</lift>")
    assert read_dictionary(tmp_path / "a.lift").pairs == [("jua", "sun")]


@pytest.mark.parametrize(
    ("split", "text", "words"),
    [
        (gloss_words, "voice box, larynx / Adam's  apple", ["voice box", "larynx", "Adam's apple"]),
        (gloss_words, "3sg.mother.PERT; I; St. Louis; 7", ["mother", "I", "St. Louis", "7"]),
        (gloss_words, "$loc.dem; 1+3; ?; [interjection]", []),
        (definition_words, "club; a heavy stick used to kill pigs, usually carved", ["club"]),
    ],
)
def test_glosses(split, text, words):
    assert split(text) == words


@pytest.mark.parametrize(
    ("name", "languages", "headwords", "pair"),
    [
        ("apalai.lift", (None, None), (80, 136), ("kaikuxi", "jaguar")),
        ("resembli.lift", ("ags", "en"), (230, 255), ("ɔbhətə mɔzi", "miscarriage")),
        ("resembli.lift", ("fr", "ags"), (39, 50), ("épine dorsale", None)),
        ("daakaka.sfm", (None, None), (1700, 2167), ("aa ne tes", "jellyfish")),
        ("freedict-tur-eng.tei", ("tr", "en"), (1026, 1026), ("doğum günü", "birthday")),
        ("astronomy.v3.tbx", ("es", "en"), (39, 55), ("enana blanca", "white dwarf")),
        ("sample.martif.tbx", (None, None), (1, 1), ("alpha smoothing factor", "hu translation")),
        ("nusax.acehnese.csv", (None, None), (477, 477), ("penyelamat", "juru selamat")),
        ("nusax.english.csv", ("id", "en"), (477, 477), ("mati", "go out")),
        ("gatitos.en_lg.tsv", (None, None), (3998, 3998), ("neck", "ensingo")),
    ],
)
def test_real_files(data, name, languages, headwords, pair):
    """The upper bound is the file's entries, of which affixes, homographs and unglossed ones add no headword."""
    path = data / "formats" / name
    found = read_dictionary(path, case="keep", languages=languages)
    assert headwords[0] <= len(dict(found.pairs)) <= headwords[1]
    assert pair in found.pairs or (pair[1] is None and pair[0] in dict(found.pairs))
    assert not found.marked and not any(re.search(r"[\\<>]|\s\s", word) for each in found.pairs for word in each)
    if name.endswith(".tei"):
        assert len(found) == path.read_text("utf-8").count("<quote>")


def written(folder, suffix, lexicon):
    lexicon_writer(path := folder / f"a{suffix}")(lexicon, path, True)
    return path


def reviewed(first, second, third, note):
    quoted = {"example": Quotation(f"\\{first} <&>"), "example_translation": Quotation(third)}
    entry = Entry(first, (Candidate(second, 1, 1, **quoted), Candidate("guess", 0.5, 0.5)), count=3, forms={first: 3})
    note = f"see {note}"  # A note that is only "yes" would be taken for a stray mark.
    notes = {"note": note, "part of speech": note}
    remarks = [
        Remark((first, second), "accept", notes),
        Remark((first, third), "reject", notes),
        Remark((first, ""), "", {"headword_closed": "yes", "headword_note": note}),
        Remark(("alone", third), "reject"),
    ]
    return Lexicon([entry], {each.written: each for each in remarks}, languages=("sw", "en"), warning="It failed.")


LETTERS = st.sampled_from("<>&\\=+1;,.:_-|{}()\"' ") | st.characters(categories=["L", "M", "N", "P", "S"])
TEXT = st.text(LETTERS, max_size=8).map(lambda text: unicodedata.normalize("NFC", " ".join(text.split()))).filter(bool)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".tsv"])
@given(words=st.lists(TEXT, min_size=4, max_size=4, unique=True))
@example(words=["\\lx a<b", "=1+1", "R&amp;D; (x)", "\\ge &"])
def test_a_review_survives_a_round_trip(tmp_path_factory, suffix, words):
    lexicon = reviewed(*words)
    path = written(tmp_path_factory.mktemp("round"), suffix, lexicon)
    verdicts = read_guidance(path, keep=True)[1]
    assert (verdicts.accepted, verdicts.rejected) == ([tuple(words[:2])], [(words[0], words[2]), ("alone", words[2])])
    assert verdicts.notes == {pair: each.notes for pair, each in lexicon.remarks.items() if each.notes}
    assert verdicts.closed() == [words[0]]
    assert "It failed." in path.read_text("utf-8")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("languages", [(None, None), ("fr", "sw"), ("en", None), ("en", "en")])
def test_proposals_are_a_seed_and_keep_their_direction(tmp_path, suffix, languages):
    lexicon = Lexicon([Entry("moon", (Candidate("mwezi", 1),))], {}, reverse=True, languages=languages)
    found = read_dictionary(written(tmp_path, suffix, lexicon), languages=languages[::-1])
    assert found.pairs == list(found.guessed) == [("mwezi", "moon")]


@pytest.mark.parametrize("suffix", [".lift", ".sfm"])
def test_a_status_set_in_another_program_is_a_verdict(tmp_path, suffix):
    lexicon = Lexicon([Entry("mwezi", tuple(Candidate(word, 1) for word in ("moon", "sun", "star")))], {})
    text = (path := written(tmp_path, suffix, lexicon)).read_text()
    path.write_text(text.replace("Pending", "Confirmed", 1).replace("Pending", "Disproved", 1))
    verdicts = read_guidance(path, keep=True)[1]
    assert (verdicts.accepted, verdicts.rejected) == ([("mwezi", "moon")], [("mwezi", "sun")])


def test_lift_is_valid_and_offers_no_rejected_word(tmp_path, data):
    lexicon = reviewed("a<b\x01", "=1+1", "wrong", "\\ &")
    schema = etree.RelaxNG(file=str(data / "formats/lift-0.13.rng"))
    for each in (lexicon, replace(lexicon, languages=(None, None)), Lexicon([], {})):
        schema.assertValid(etree.parse(written(tmp_path, ".lift", each)))
    assert etree.parse(written(tmp_path, ".lift", lexicon)).xpath("//gloss/text/text()") == ["=1+1", "guess"]


def test_tbx_has_only_the_structure_of_the_standards_own_example(tmp_path, data):
    def structure(path):
        return {
            (each.getparent().tag, each.tag, each.get("type"))
            for each in etree.parse(path).getroot().iterdescendants("{*}*")
        }

    ours = structure(written(tmp_path, ".tbx", reviewed("a", "b", "c", "d")))
    theirs = structure(data / "formats/astronomy.v3.tbx")
    # TBX-Basic lets these two stand in a term's section with or without a group round them.
    assert {kind for _, _, kind in ours - theirs} == {"context", "source"}


@pytest.mark.parametrize("name", [*SAMPLES, "a.u8"])
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), st.sampled_from('<>/"\\\n [;é\0')), max_size=3))
def test_damaged_files_are_read_or_refused_by_name(tmp_path_factory, name, edits):
    text = SAMPLES.get(name, "# A list\n山 山 [shan1] /mountain/CL:座[zuo4]/\n學 学 [xue2] /to learn/\n")
    for place, length, letter in edits:
        text = text[: int(place * len(text))] + letter + text[int(place * len(text)) + length :]
    (path := tmp_path_factory.mktemp("damaged") / name).write_text(text, encoding="utf-8")
    try:
        pairs = read_dictionary(path).pairs
    except (InputError, UserWarning) as error:
        assert name in str(error)
    else:
        assert pairs and all(word and word == " ".join(word.split()) for pair in pairs for word in pair)


def test_cedict_gives_both_scripts_and_bare_verbs(tmp_path):
    (tmp_path / "a.u8").write_text("學 学 [xue2] /to learn/CL:個|个[ge4]/(old) school/\n", encoding="utf-8")
    assert read_dictionary(tmp_path / "a.u8").pairs == [(a, b) for a in "學学" for b in ("learn", "school")]


def test_toolbox_markers_may_end_in_a_languages_code(tmp_path):
    (path := tmp_path / "a.db").write_text("\\lx wara\n\\ps_Eng n\n\\g_Eng water\n\\g_Ind air\n\\dt 2020\n")
    for code, gloss in (("en", "water"), ("id", "air")):
        assert list(read_dictionary(path, languages=("tpi", code)).pairs) == [("wara", gloss)]


@pytest.mark.parametrize(
    "text", ["#Separator:Tab\n#Deck Column:1\nchinese\t水\twater\n", "# CC-CEDICT\r水 水 [shui3] /water/\r"]
)
def test_an_opening_is_known_in_any_case_and_with_any_line_end(text, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(text.encode())
    assert list(read_dictionary(path).pairs) == [("水", "water")]


@pytest.mark.parametrize("rejection", ["\\zrejected moon\n", "\\sn 1\n\\ge moon\n\\so lexanchor\n\\st Disproved\n"])
def test_her_own_sense_is_not_silently_undone_by_a_rejection(tmp_path, rejection):
    text = f"\\_sh v3.0\n\\zlanguages sw en\n\\lx mwezi\n{rejection}\\sn 2\n\\ge moon\n"
    (path := tmp_path / "a.sfm").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="'mwezi' is translated as 'moon' here, but that pair is rejected"):
        read_dictionary(path)


def test_a_tbx_concept_keeps_its_rejections_when_a_tool_reorders_its_languages(tmp_path):
    sections = "".join(
        f'<langSec xml:lang="{tag}"><termSec><term>{term}</term></termSec></langSec>'
        for tag, term in (("en", "moon"), ("sw", "mwezi"))
    )
    notes = "<note>lexanchor glosses: en</note><note>lexanchor rejected: sun</note>"
    (path := tmp_path / "a.tbx").write_text(f"<tbx><conceptEntry>{notes}{sections}</conceptEntry></tbx>", "utf-8")
    assert read_dictionary(path, languages=("sw", "en")).rejected == [("mwezi", "sun")]
