import io
import json
import os
import re
import sys
import tarfile
import zipfile
from collections import Counter
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from corpus_tools import read_pieces
from hypothesis import given, settings
from hypothesis import strategies as st

from lexanchor import InputError, TextSettings, read_corpus
from lexanchor.text.finder import WordFinder
from lexanchor.text.sources import check_corpus, estimate_tokens

SENTENCES = [["El", "niño", "ve", "2", "ríos", "."], ["Sale", "el", "sol", "!"]]
EXPECTED = ["el niño ve 2 ríos .", "sale el sol !"]


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def each(template, sentences):
    return "".join(template.format(number, escape(" ".join(words))) for number, words in enumerate(sentences, 1))


def conllu(sentences):
    rows = (
        "".join(f"{at}\t{word}\t_\tX\t_\t_\t0\tdep\t_\t_\n" for at, word in enumerate(words, 1)) for words in sentences
    )
    return "".join(f"# sent_id = 7\n# text = no\n{row}\n" for row in rows)


def vertical(sentences):
    rows = ("".join(f"{word}\tTAG\n" for word in words) for words in sentences)
    return '<doc id="1">\n' + "".join(f"<s>\n{row}</s>\n" for row in rows) + "</doc>\n"


def word(body):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def open_document(body):
    return zipped(
        {"mimetype": "text", "content.xml": f'<o:doc xmlns:o="o" xmlns:t="t"><o:body>{body}</o:body></o:doc>'}
    )


def pdf(pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    for lines in pages:
        stream = "BT /F 12 Tf 14 TL 20 700 Td " + "".join(f"({line}) Tj T* " for line in lines) + "ET"
        page = f"/Parent 2 0 R/MediaBox[0 0 900 800]/Resources<</Font<</F {font}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(stream)}>>stream\n{stream}\nendstream"]
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{at} 0 R' for at in range(3, len(objects), 2))}]>>"
    body = "".join(f"{at} 0 obj\n{content}\nendobj\n" for at, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def elan(sentences):
    values = each("<ANNOTATION><X><ANNOTATION_VALUE>{1}</ANNOTATION_VALUE></X></ANNOTATION>", sentences)
    other = "<ANNOTATION><X><ANNOTATION_VALUE>no</ANNOTATION_VALUE></X></ANNOTATION>"
    tiers = f'<TIER TIER_ID="ft@A" PARENT_REF="tx@A">{other}</TIER><TIER TIER_ID="tx@A">{values}</TIER>'
    return f'<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT>{tiers}</ANNOTATION_DOCUMENT>'


_UNIT = '<tu><tuv xml:lang="en"><seg>no</seg></tuv><tuv xml:lang="es-MX"><seg>{1}</seg></tuv></tu>'
_CIRRUS = '{{"index": {{"_id": "{0}"}}}}\n{{"namespace": 0, "wiki": "x", "text": "{1}"}}\n'
_ASS = "[Script Info]\n[V4+ Styles]\n[Events]\nComment: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,no\n"
LINE_FORMATS = {
    "CoNLL-U": conllu,
    "vertical": vertical,
    "TreeTagger": lambda sentences: "\n".join("".join(f"{word}\tN\n" for word in words) for words in sentences),
    "Leipzig": lambda sentences: each("{0}\t{1}\n", sentences),
    "verses": lambda sentences: "id\ttext\n" + each("GEN 1:{0}\t{1}\n", sentences),
    "Tatoeba": lambda sentences: each("{0}\teng\tno\n{0}\tspa\t{1}\n", sentences),
    "Tatoeba, detailed": lambda sentences: each("{0}\tspa\t{1}\tname\t\\N\t2020-01-02 03:04:05\n", sentences),
    "Tatoeba, saved again": lambda sentences: "# a note\n" + each('"{0}"\t"spa"\t"{1}"\t\n', sentences),
    "Cirrus": lambda sentences: each(_CIRRUS, sentences) + '{"namespace": 4, "wiki": "x", "text": "no"}',
    "USFM": lambda sentences: "\\id GEN\n\\c 1\n\\s1 no\n\\p\n" + each("\\v {0} {1}\\f + \\ft no\\f*\n", sentences),
    "SubRip": lambda sentences: each("{0}\n00:00:01,000 --> 00:00:02,000\n{{\\an8}}<i>{1}</i>\n\n", sentences),
    "SubRip, packed": lambda sentences: each("{0}\n00:00:01,000 --> 00:00:02,000\n{1}\n", sentences).replace(
        "!\n", "!\n\n"
    ),
    "WebVTT": lambda sentences: (
        "WEBVTT\nKind: captions\n\nNOTE no\n\n"
        + each("cue-{0}\n00:01.000 --> 00:02.000 align:start\n<v Ana><00:01.500>{1}\n\n", sentences)
    ),
    "SubStation": lambda sentences: _ASS + each("Dialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{{\\i1}}{1}\n", sentences),
    "HTML": lambda sentences: "<!DOCTYPE html><title>no</title><script>no</script>" + each("<p>{1}", sentences),
    "ELAN": elan,
    "TMX": lambda sentences: f"<tmx><body>{each(_UNIT, sentences)}</body></tmx>",
}
FORMATS = {
    **{name: lambda sentences, write=write: write(sentences).encode() for name, write in LINE_FORMATS.items()},
    "Word": lambda sentences: word(each("<w:p><w:r><w:t>{1}</w:t></w:r></w:p>", sentences)),
    "OpenDocument": lambda sentences: open_document(each("<t:p>{1}</t:p>", sentences)),
    "PDF": lambda sentences: pdf([[" ".join(words)] for words in sentences]),
    "zip": lambda sentences: zipped(
        {"b/1": conllu(sentences[1:]), "a.docx": FORMATS["Word"](sentences[:1]), "a.png": "\0"}
    ),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content, name="sample"):
        path = tmp_path_factory.mktemp("corpus") / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=8)
@given(st.lists(st.lists(st.text("abñZ7", min_size=1, max_size=5), min_size=1, max_size=4), max_size=3))
def test_only_the_text_is_read_whatever_the_files_name(saved, format, more):
    sentences = [*SENTENCES, *(["a", *words, "!"] for words in more)]
    path = saved(FORMATS[format](sentences))
    assert read_pieces(path, language="es") == [" ".join(words).lower() for words in sentences]
    assert estimate_tokens(path, language="es") == sum(map(len, sentences))


@pytest.mark.parametrize("format", LINE_FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(saved, format, encoding):
    content = LINE_FORMATS[format](SENTENCES).replace("\n", "\r\n").encode(encoding)
    assert read_pieces(saved(content), language="es") == EXPECTED


_DEBRIS = [b"", b"\t", b"\n", b"<", b">", b"\\", b"-->", b"&", b"\0", b"\xff", b"9" * 5000]


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([0, 1, 9, 10**6]), st.sampled_from(_DEBRIS))
def test_a_damaged_file_is_read_or_refused_by_name(saved, format, place, removed, debris):
    content = FORMATS[format](SENTENCES)
    place %= len(content)
    try:
        corpus = read_corpus(
            saved(content[:place] + debris + content[place + removed :]), TextSettings("es"), min_count=1
        )
    except InputError as error:
        assert "sample" in str(error)
    else:
        assert len(corpus.tokens) == sum(corpus.counts.values())


def tar():
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return content.getvalue()


@pytest.mark.parametrize("reader", [read_corpus, check_corpus])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (conllu(SENTENCES)[:-12], "line 15: expected CoNLL-U"),
        (vertical(SENTENCES)[:-14], "line 10: this vertical file ends inside <s>"),
        (vertical(SENTENCES)[:-3], "line 16: a tag of this vertical file has no end"),
        ("1\tuno\n2\tdos\n3", "line 3: expected a number, a tab"),
        ("1\tspa\tuno\n2\tsp", "line 2: expected Tatoeba's"),
        (FORMATS["Tatoeba"](SENTENCES), "sentences in eng, spa. Name one"),
        ("A title\n1\tspa\tuno\n2\tspa\tdos\n", "line 1: expected Tatoeba's"),
        ("1;spa;uno\n2;spa;dos\n", "Tatoeba export without its tabs"),
        ("1\tUno.\t2\tOne.\n", "sentence pairs"),
        (FORMATS["TMX"](SENTENCES), "text in en, es-mx. Name one"),
        (FORMATS["SubRip"](SENTENCES)[:-45], "line 5: expected a subtitle's times"),
        (FORMATS["SubRip"](SENTENCES)[:-30], "line 5: expected a subtitle's times"),
        (FORMATS["Cirrus"](SENTENCES)[:-9], "line 5: not valid JSON"),
        (FORMATS["ELAN"](SENTENCES)[:-9], "not well-formed XML.*line 2"),
        ("\\id GEN\n\\c 1\n\\v one uno", "GEN 1"),
        (FORMATS["Word"](SENTENCES)[:-30], "incomplete zip"),
        (word("<w:p>"), "not a Word document"),
        (open_document("<t:p>"), "not well-formed XML.*line 1"),
        (FORMATS["PDF"](SENTENCES)[:200], "PDF is damaged"),
        (pdf([[]]), "PDF with no text"),
        (zipped({"a.zip": zipped({"a": "a"})}), "a.zip is an archive within"),
        (zipped({"a": "a", "b": b"r\xedo"}), "sample/b: the text is not valid UTF-8"),
        (zipped({"[Content_Types].xml": "", "xl/a": ""}), "workbook"),
        (tar(), "tar archive"),
        ("Go.\tVe.\tCC-BY 2.0 (France) Attribution: tatoeba.org #1 (a) & #2 (b)\n", "sentence pairs"),
        ("<html><meta charset=unknown>a", "declares the charset unknown"),
        ("<html><meta charset=iso-8859-1>río", "declares the charset iso-8859-1"),
        ('<!DOCTYPE martif [<!-- a > b -->]><martif type="TBX">', "dictionary"),
        ('<TEI xmlns="urn:a">', "XML"),
        ("<mediawiki>\n<page>\n</page>\n<page>\n<a></page></mediawiki>", "dump, at line 5"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else None,
)
def test_a_bad_file_is_refused_with_its_place(saved, reader, content, cause):
    with pytest.raises(InputError, match=cause) as error:
        reader(saved(content))
    assert "sample" in str(error.value)


@pytest.mark.parametrize("format", ["HTML", "SubRip", "USFM", "Word", "OpenDocument"])
def test_a_document_past_the_limit_is_refused(saved, monkeypatch, format):
    for module in ("reading", "documents"):
        monkeypatch.setattr(f"lexanchor.formats.corpora.{module}.MAX_DOCUMENT_SIZE", 50)
    with pytest.raises(InputError, match="sample is past the limit"):
        read_corpus(saved(FORMATS[format](SENTENCES)))


@pytest.mark.parametrize("name", ["a.DOCX", "a.odt"])
def test_an_office_file_that_is_cut_before_its_first_bytes_is_not_plain_text(saved, name):
    with pytest.raises(InputError, match="incomplete zip"):
        read_corpus(saved("PK", name), min_count=1)


def test_deep_html_is_not_dropped_in_silence(saved):
    try:
        assert read_pieces(saved("<html>top" + "<div>" * 5000 + "deep")) == ["top", "deep"]
    except InputError as error:  # Only newer releases of libxml2 have a limit.
        assert "sample, line 1: the HTML cannot be read" in str(error)


def test_xml_expands_no_entity_and_holds_a_bounded_tree(saved, monkeypatch):
    secret = saved("secret", "other")
    entities = f'<!DOCTYPE tmx [<!ENTITY a "grown"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    assert read_pieces(saved(f"{entities}<tmx>{_UNIT.format(0, 'x &a;&b; y')}</tmx>"), language="es") == ["x y"]
    monkeypatch.setattr("lexanchor.formats.safe_xml.MAX_ELEMENT_BYTES", 100_000)
    with pytest.raises(InputError, match="sample goes past the limit"):
        read_corpus(saved("<tmx>" + "<a/>" * 100_000))


@pytest.mark.parametrize(("format", "module"), [("Word", "mammoth"), ("PDF", "pypdfium2")])
def test_a_missing_extra_is_named(saved, monkeypatch, format, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=r"sample needs.*'documents' extra"):
        check_corpus(saved(FORMATS[format](SENTENCES)))


_ROW = "\t_\t_\t_\t_\t_\t_\t_\n"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"1-2\tdel\t_{_ROW}1\tde\tde{_ROW}2\tel\tel{_ROW}2.1\tes\tser{_ROW}3\tmar\tmar{_ROW}", ["del mar"]),
        ("<s>\nun\n<g/>\nder\n<\n&amp;\n</s>\n", ["under < &"]),
        ("1\n00:00:01,000 --> 00:00:02,000\nEl río,\n\n2\n00:00:03,000 --> 00:00:04,000\nsí\n42", ["el río , sí 42"]),
        (
            "<html><nav>no</nav><b>R</b>ío<br>a<td>b</td><td>c\nd<sup><a href='#n'>[1]</a></sup>",
            ["río", "a", "b", "c d"],
        ),
        (b"<html><meta charset=iso-8859-1>r\xedo \x9cuf", ["río œuf"]),
        (
            word(
                "<w:p><w:r><w:t>r</w:t></w:r><w:ins><w:r><w:t>ío</w:t><w:tab/><w:t>a</w:t><w:br/><w:t>b</w:t></w:r></w:ins>"
                "<w:del><w:r><w:delText>no</w:delText></w:r></w:del></w:p>"
            ),
            ["río a", "b"],
        ),
        (
            open_document("<t:p>r<t:span>ío</t:span><t:s/>a<o:annotation><t:p>no</t:p></o:annotation> b</t:p>"),
            ["río a b"],
        ),
        (pdf([["el cami-", "no va", "lejos"]]), ["el camino va lejos"]),
        (zipped({"x_1K-sentences.txt": "1\tuno\n", "x_1K-words.txt": "1\tno\t3\n"}), ["uno"]),
        ("a &notes; &amp;quot; &#233; a <range>", ['a & notes ; " é a < range >']),
        ("sol\tsun\nrío\triver\n", ["sol sun", "río river"]),
        ("1\tuno\ndos tres\n", ["1 uno", "dos tres"]),
        ("ANA\tya voy\n-\tun ruido\n", ["ana ya voy", "- un ruido"]),
        ("•\tuno\n•\tdos\n", ["• uno", "• dos"]),
        ("1.\tuno\n" * 20 + "Parte 2\n2.\tdos\ttres\n", [*["uno"] * 20, "parte 2", "dos tres"]),
        ("# newdoc is a word\n", ["# newdoc is a word"]),
        ("<head of state> said\n", ["< head of state > said"]),
        ("WEBVTT is a format\n", ["webvtt is a format"]),
        ("a\0 the mustard\n", ["a the mustard"]),
        ("<s>\n1\tKoira\tkoira\n2\thaukkuu\thaukkua\n</s>\n", ["koira haukkuu"]),
        ("# global.columns = ID FORM UPOS\n1\tDer\tDET\n2\tHund\tN\n3\t.\tP\n\n", ["der hund ."]),
        ("-DOCSTART- -X- O O\n\nEU NNP B-NP B-ORG\nsays VBZ B-VP O\n. . O O\n\nNo O\n", ["eu says .", "no"]),
        ("1\n100:00:01 --> 100:00:02\na < b --> c > d\n", ["a < b - - > c > d"]),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>a<rt>no</rt></ruby> b\n", ["a b"]),
        (
            "WEBVTT\n\n00:01.000 --> 00:02.000\n \nel<00:01.500><c> sol</c>\n\n00:02.000 --> 00:02.010\nel sol\n \n\n"
            "00:02.010 --> 00:04.000\nel sol\nya<00:03.000><c> sale</c>\n",
            ["el sol ya sale"],
        ),
        ("0:00:01.000,0:00:03.000\nel sol\n\n0:00:03.000,0:00:05.000\nsale\n", ["el sol sale"]),
        ("<SAMI>\n<HEAD><TITLE>no</TITLE></HEAD><BODY>\n<SYNC Start=1><P Class=ES>el sol\n</BODY></SAMI>", ["el sol"]),
        ("{1}{1}23.976\n{10}{20}el|sol\n", ["el sol"]),
        ("[Script Info]\n[Events]\nDialogue: Marked=0,0:00:01.00,0:00:02.00,Default,,0,0,0,,el sol\n", ["el sol"]),
        ("<html><meta charset=gb2312>镕".encode("gbk"), ["镕"]),
        ("<html><meta charset=windows-874>ไทย".encode("cp874"), ["ไทย"]),
        ("\ufeff<html><meta charset=iso-8859-1>río", ["río"]),
        (
            open_document("<t:p>r<t:alphabetical-index-mark/>ío <t:date>hoy</t:date></t:p><t:h>a</t:h>"),
            ["río hoy", "a"],
        ),
        ('{"index":{}}\n{"namespace":4,"title":"a","text":"no"}\n{"namespace":0,"title":"a","text":"sí"}\n', ["sí"]),
    ],
    ids=count(),
)
def test_words_are_neither_glued_nor_cut(saved, content, expected):
    assert read_pieces(saved(content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        f"1\tRíos\trío{_ROW}2\tvan\tir{_ROW}3\tríos\trío{_ROW}",
        "<s>\nRíos\tN\tríos\trío\nvan\tV\tvan\tir\nríos\tN\tríos\trío\n</s>",
        "<s>\n1\tRíos\trío\n2\tvan\tir\n3\tríos\trío\n</s>",
        "<s>\nRíos\trío-n\tN\nvan\tir-v\tV\nríos\trío-n\tN\n</s>",
    ],
)
def test_an_annotated_corpus_brings_its_lemmas(saved, content):
    corpus = read_corpus(saved(content), TextSettings("qaa", lemmatizer="default"), min_count=1)
    assert corpus.counts == {"río": 2, "ir": 1}
    assert WordFinder(corpus).entry("Van") == "ir"
    assert read_pieces(saved("van ríos"), lemmatizer=str(saved(content, "a.vert"))) == ["ir río"]


def _field_cases():
    folder = os.environ.get("LEXANCHOR_FIELD_CASES")
    cases = json.loads(Path(folder, "expected.json").read_bytes()) if folder else [{"file": "", "kind": "corpus"}]
    return [pytest.param(case, id=case["file"]) for case in cases if case["kind"] == "corpus"]


@pytest.mark.parametrize("case", _field_cases())
def test_field_case(field_cases, case):
    path, text = field_cases / case["file"], TextSettings(**case.get("options", {}))
    if "counts" in case:
        assert read_corpus(path, text, min_count=1).counts == case["counts"]
        return
    with pytest.raises(InputError) as error:
        read_corpus(path, text)
    assert all(mention in str(error.value) for mention in case["error"]["mentions"])


@pytest.mark.parametrize(
    ("name", "language", "lines"),
    [
        ("apalai.flextext", None, 61),
        ("hindi.2JN.usfm", "hi", 13),
        ("hindi.JAS.usfm", "hi", 108),
        ("ref_tx_ft_wd_mb.eaf", None, 15),
        ("omegat.en-ca.tmx", "en", 257),  # Two of its 259 units hold only a placeholder.
    ],
)
def test_real_files_have_their_number_of_sentences(data, name, language, lines):
    assert len(read_pieces(data / "formats" / name, language=language)) == lines


def _first_column(path):
    return " ".join(line.split("\t")[0] for line in path.read_text("utf-8").split("\n") if "\t" in line)


def _dialogue(path):
    import pysubs2

    return " ".join(cue.plaintext for cue in pysubs2.load(path, "cp1252" if "1252" in path.name else "utf-8"))


def _tiers(start):
    from lxml import etree

    values = f"//TIER[starts-with(@TIER_ID, '{start}')]//ANNOTATION_VALUE/text()"
    return lambda path: " ".join(etree.parse(path).xpath(values))


def _untagged(member):
    ends = r"<w:instrText.*?</w:instrText>|</(?:w:p|text:[ph])>|<(?:w:(?:br|tab)|text:(?:s|tab|line-break))\b[^>]*>"
    return lambda path: re.sub(r"<[^>]*>", "", re.sub(ends, " ", zipfile.Path(path, member).read_text("utf-8")))


@pytest.mark.parametrize(
    ("name", "language", "reference"),
    [
        ("bundestag.vrt", None, _first_column),
        ("emagyardemo.vert", None, _first_column),
        ("utf-8.srt", None, _dialogue),
        ("windows-1252.srt", None, _dialogue),
        ("komi.eaf", None, _tiers("orth@")),
        ("komi.eaf", "ru", _tiers("ft-rus@")),
        ("raw_text.docx", None, _untagged("word/document.xml")),
        ("paper-template.docx", None, _untagged("word/document.xml")),
        ("electra.odt", None, _untagged("content.xml")),
    ],
)
def test_real_files_have_the_words_that_another_reading_finds(data, saved, name, language, reference):
    path, text = data / "formats" / name, TextSettings(language)
    found = Counter(read_corpus(path, text, encoding="cp1252" if "1252" in name else "utf-8", min_count=1).counts)
    expected = Counter(read_corpus(saved(reference(path)), text, min_count=1).counts)
    assert (dict(found - expected), dict(expected - found)) == ({}, {})
