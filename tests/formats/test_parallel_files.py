import gzip

import polib
import pytest

from lexanchor import InputError, read_dictionary
from lexanchor.formats.parallel.files import parallel_paths, parallel_sources

PAIRS = [
    ("El río baja, y el niño lo mira.", "The river falls, and the child watches it."),
    ('"Sí", dijo ella.', '"Yes", she said.'),
    ("¿Dónde está tu casa?", "Where is your house?"),
]
SWAPPED = [pair[::-1] for pair in PAIRS]


@pytest.fixture
def read(tmp_path):
    """Read one file's content, or a pair of them."""

    def run(*contents, name="text.txt", languages=("es", "en"), encoding="utf-8"):
        paths = [tmp_path / f"{number}{name}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return pairs_of(*paths, languages=languages, encoding=encoding)

    return run


def pairs_of(*paths, languages=(None, None), encoding="utf-8"):
    ((_, pairs),) = parallel_sources(*([paths, []] if len(paths) == 1 else [[], [paths]]), languages, encoding)
    return [(" ".join(pair.source.split()), " ".join(pair.target.split())) for pair in pairs]


def lines(pattern, pairs=PAIRS):
    return "".join(pattern.format(*pair, number=number) + "\n" for number, pair in enumerate(pairs, 1))


def quoted(pairs=PAIRS):
    return [tuple('"{}"'.format(text.replace('"', '""')) for text in pair) for pair in pairs]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", lines("{0}\t{1}")),
        ("a.txt", lines("{0} ||| {1}")),
        ("a.tsv", "\ufeff" + lines("{0}\t{1}\r\n\r")),
        ("a.tsv", lines("{0}\t{1}", quoted())),
        ("a.tsv", lines("MAT 1:{number}\t{0}\t{1}\t0.9{number}")),
        ("a.tsv", lines("{0}\t{1}") + "Sin traducir.\t\n"),
        ("a.tsv", "My sentences\n\ntarget\tsource\n" + lines("{1}\t{0}")),
        ("a.tsv", "en-GB\tfr\tspa\n" + lines("{1}\tUne phrase.\t{0}")),
        ("a.csv", "id,Spanish,English\n" + lines("{number},{0},{1}", quoted())),
        ("a.csv", "sep=;\n" + lines("{0};{1}", quoted())),
        ("a.tsv.gz", gzip.compress(lines("{0}\t{1}").encode())),
    ],
    ids=range(11),
)
def test_columns(read, name, content):
    assert read(content, name=name) == PAIRS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_must_be_named(read, encoding):
    assert read(lines("{0}\t{1}"), encoding=encoding) == read(lines("{0}"), lines("{1}"), encoding=encoding) == PAIRS
    with pytest.raises(InputError, match="--encoding"):
        read(lines("{0}\t{1}").encode(encoding))


def tmx(*units, original="en"):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items()) + "</tu>\n"
        for unit in units
    )
    return f'<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><header srclang="{original}"/><body>\n{body}</body></tmx>'


def test_tmx_follows_the_language_codes_or_else_runs_from_its_original(read):
    content = tmx(*({"es-MX": es, "EN-US": en} for es, en in PAIRS))
    assert read(content) == read(content, languages=("es", None)) == read(content.encode("utf-16")) == PAIRS
    assert read(content, languages=("en", "es")) == read(content, languages=(None, None)) == SWAPPED


def test_tmx_loses_its_formatting(read):
    unit = {
        "es": 'Abre <bpt i="1">{\\b </bpt>el <hi>libro</hi><ept i="1">}</ept> %s',
        "en": "&lt;b&gt;Open&lt;/b&gt; it",
    }
    assert read(tmx(unit)) == [("Abre el libro", "Open it")]


def test_a_third_language_needs_codes(read):
    content = tmx(*({"fr": "Une phrase.", "es": es, "en": en} for es, en in PAIRS), {"fr": "Seule.", "en": "Alone."})
    assert read(content) == PAIRS
    with pytest.raises(InputError, match=r"not clear.*en, fr, es.*--src-lang"):
        read(content, languages=(None, None))
    with pytest.raises(InputError, match="no sentence in both de and en"):
        read(content, languages=("de", "en"))


def test_an_entity_that_names_a_file_is_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("ajeno")
    declared = f'[<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]'
    assert read(tmx({"es": "un &other; río", "en": "a river"}).replace('SYSTEM "tmx14.dtd"', declared)) == [
        ("un río", "a river")
    ]


CATALOGUE = r"""msgid ""
msgstr "Language: es_ES\nContent-Type: text/plain; charset=ISO-8859-1\n"

msgid "&Open %(name)s"
msgstr "&Abrir %(name)s"

msgid "a river"
msgid_plural "%d rivers"
msgstr[0] "un río"
msgstr[1] "%d ríos"

#, fuzzy
msgid "Close"
msgstr "Cerca"

msgid "Untranslated"
msgstr ""

#~ msgid "Old"
#~ msgstr "Viejo"
"""


def test_gettext_gives_the_finished_messages_in_its_own_encoding(read):
    expected = [("Abrir", "Open"), ("un río", "a river"), ("ríos", "rivers")]
    assert read(CATALOGUE.encode("latin-1")) == read(polib.pofile(CATALOGUE).to_binary()) == expected
    assert read(CATALOGUE.encode("latin-1"), languages=(None, None)) == [pair[::-1] for pair in expected]


def elan(*tiers):
    """Each tier has its name, its parent and its texts."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{at}" TIME_VALUE="{at}000"/>' for at in range(4))
    body = ""
    for name, parent, texts in tiers:
        body += f'<TIER TIER_ID="{name}"' + (f' PARENT_REF="{parent}">' if parent else ">")
        for at, text in enumerate(texts):
            tag = "REF_ANNOTATION" if parent else "ALIGNABLE_ANNOTATION"
            link = f'ANNOTATION_REF="{parent}{at}"' if parent else f'TIME_SLOT_REF1="t{at}" TIME_SLOT_REF2="t{at + 1}"'
            value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
            body += f'<ANNOTATION><{tag} ANNOTATION_ID="{name}{at}" {link}>{value}</{tag}></ANNOTATION>'
        body += "</TIER>"
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"


def test_elan_pairs_tiers_by_reference_or_by_time(read):
    spanish, english = zip(*PAIRS, strict=True)
    numbers, notes = ("ref@A", None, ["a.1", "a.2", "a.3"]), ("note@A", "ref@A", ["laughs here"])
    assert read(elan(numbers, ("ft@A", "tx@A", english), ("tx@A", "ref@A", spanish), notes)) == PAIRS
    assert read(elan(("speech-en", None, english), ("speech-es", None, spanish))) == PAIRS
    with pytest.raises(InputError, match=r"not clear.*Content Language"):
        read(elan(("a", None, spanish), ("b", None, english), ("c", None, english)))


def test_flex_joins_the_words_and_takes_the_free_translation(read):
    words = "".join(
        f'<word><item type="txt" lang="qaa-x-rio">{word}</item><item type="gls" lang="en">GLOSS</item></word>'
        for word in ("un", "río")
    )
    phrase = f'<phrase><words>{words}</words><item type="gls" lang="en">a river</item></phrase>'
    content = (
        f"<document><interlinear-text>{phrase}<phrase><words>{words}</words></phrase></interlinear-text></document>"
    )
    assert read(content, languages=("rio", "en")) == read(content, languages=(None, None)) == [("un río", "a river")]


def test_two_files_line_by_line(read):
    assert read(lines("{0}") + "\n\n", lines("{1}").rstrip()) == PAIRS
    assert read("uno\n\ntres\n<range>\n", "one\ntwo\nthree\nfour\n") == [("uno", "one"), ("tres", "three four")]


SPANISH_BOOK = r"""\id JAS
\mt Santiago
\ip Una introducción.
\c 1
\s Un título
\p \v 1 Uno\f + \ft una nota\f* \w dice|strong="G1"\w*.
\v 2-3 Dos y
\q1 tres.
\v 4 Cuatro.
\c 2
\p \v 1 Otro.
"""
ENGLISH_BOOK = r"\id JAS" + "\n" + r"\c 1 \p \v 1 One says. \v 2 Two. \v 3 Three. \v 5 Five. \c 2 \p \v1 Another."
VERSES = [("Uno dice.", "One says."), ("Dos y tres.", "Two. Three."), ("Otro.", "Another.")]


def test_usfm_is_paired_by_verse_without_headings_and_notes(read):
    assert read(SPANISH_BOOK, ENGLISH_BOOK) == VERSES


def test_folders_of_books_are_paired_by_their_ids(tmp_path):
    books = {
        "es/59.usfm": SPANISH_BOOK,
        "en/james.SFM": ENGLISH_BOOK,
        "en/jude.sfm": ENGLISH_BOOK.replace("JAS", "JUD"),
    }
    for name, text in {**books, "en/Settings.xml": "<a/>"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    assert pairs_of(tmp_path / "es", tmp_path / "en") == VERSES
    assert parallel_paths([], [(tmp_path / "es", tmp_path / "en")]) == [tmp_path / name for name in books]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ([""], "no sentence with a translation"),
        ([lines("{0}")], "not parallel text.*--parallel-pair"),
        ([lines("{0}\t{1}") + "Una\tfrase.\tA sentence.\n"], "line 4: 3 column"),
        ([lines("{0}\t{1}") + "Una frase\n"], "line 4: 1 column"),
        ([lines("{0}\t{1}\t{1} Again.")], "not clear which two of its 3 columns"),
        ([b"PK\x03\x04"], "zip archive or an office document"),
        (['<?xml version="1.0"?><xliff/>'], "XML or HTML of another kind"),
        ([tmx({"es": "a & b", "en": "c"})], "not well-formed XML.*line 3"),
        (['msgid "a"\nnonsense\n'], "not a valid gettext"),
        ([lines("{0}"), lines("{1}") + "One more.\n"], "has 3 lines and .* has 4"),
        ([SPANISH_BOOK, lines("{1}")], "Only one of .* is USFM"),
        ([SPANISH_BOOK, ENGLISH_BOOK.replace("JAS", "JUD")], r"\(JAS\) and .* \(JUD\) have no chapter in common"),
        ([SPANISH_BOOK * 2, ENGLISH_BOOK], "both hold the book JAS"),
        ([tmx({"es": "a", "en": "b"})] * 2, "is TMX. Give it alone"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, contents, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(*contents)
    assert "0text.txt" in str(refusal.value)


@pytest.mark.parametrize("content", [lines("{0}\t{1}"), tmx({"es": "río", "en": "river"}), CATALOGUE], ids=range(3))
def test_parallel_text_given_as_a_dictionary_is_sent_to_its_option(tmp_path, content):
    (tmp_path / "a.txt").write_text(content, "utf-8")
    with pytest.raises(InputError, match="--parallel"):
        read_dictionary(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("names", "languages", "count"),
    [
        (["omegat.en-ca.tmx"], ("ca", "en"), 257),
        (["apalai.flextext"], ("apy", "en"), 61),
        (["komi.eaf"], ("kpv", "en"), 23),
        (["komi.eaf"], ("kpv", "ru"), 23),
        (["ref_tx_ft_wd_mb.eaf"], (None, None), 15),
        (["hindi.JAS.usfm"] * 2, (None, None), 108),
    ],
)
def test_real_files(data, names, languages, count):
    pairs = pairs_of(*(data / "formats" / name for name in names), languages=languages)
    assert len(pairs) == count
    assert not any("\\" in source for source, _ in pairs if len(names) == 2)
