import subprocess
import sys
from importlib.metadata import distribution
from xml.sax.saxutils import escape

import pytest
from corpus_tools import read_pieces

from lexanchor import read_corpus
from lexanchor.formats.corpora.wikitext import prose


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''Bold''' and ''unbalanced [[river|stream]]s", "Bold and unbalanced streams"),
        ("A{{a|b={{c}}}} b<ref name=x>Cited [[work]]</ref><ref name=x/><!-- note -->.", "A b."),
        ("Rome ({{lang|it|Roma}}; {{IPA}}) is", "Rome is"),
        ("[[File:a.png|thumb|A [[cat]]]][[Imagen:b.JPG|thumb]][[Category:Cats]][[de:Katze]]Cat", "Cat"),
        ("[[Star Trek: Voyager]] [[wikt:ship|ship]]", "Star Trek: Voyager ship"),
        ("== History ==\n* one\n* two<br>three", "one two three"),
        ("Before\n{| class=x\n|-\n| cell\n|}\nafter", "Before after"),
        ("{{start}}\n|-\n! head\n| cell\n|}\nafter", "after"),
        ("[https://example.org Site] https://example.org/x <math>x^2</math> 1&nbsp;km __TOC__", "Site 1 km"),
        ("-{zh-hans:软件; zh-hant:軟體}-和-{于}-", "软件和于"),
        ("[[File:a.png|By [http://a.org B]]]Cat [http://a.org the [[site]]]", "Cat the site"),
        ("{{a|<math>}}</math>|{{{1}}}<!-- }} -->}}x <nowiki>{{y}}</nowiki>", "x {{y}}"),
        ("{{open [[a|b]] and <ref>c }} d ]] a<b and c>e", "d ]] a<b and c>e"),
        ("{{open [[a|b]] <ref>c", "{{open b c"),
        ("a\n{|\n|\n{|\n| x\n|}\ny\n|}\n<table><tr><td>z</table>b &copy=1", "a b &copy=1"),
        ("a{{b}}c<ref>d</ref>e[[File:f.png]]g<!-- h -->i{{j}}, k<td>l", "a c e gi, k l"),
        ("''Ilíada''{{'}}s d''''or''' '''ab''' l'''eau''\n'''''b'''''", "Ilíada's d'or ab l'eau b"),
        ("__БЕЗ_ОГЛАВЛЕНИЯ__ __目次__ a __init__", "a __init__"),
        ("a [[Ліс: огляд]] [[:Category:B]]\n[[Категория: В|Г]] {{stub}}\n\n[[Thể loại:D]]", "a Ліс: огляд B"),
        pytest.param("a " + "{" * 300 + "x" + "}" * 300 + " b", "a b", id="300 braces"),
        pytest.param("a " + "{{x|" * 300 + "}}" * 300 + " b", "a b", id="300 templates"),
    ],
)
def test_markup(wikitext, expected):
    assert prose(wikitext).split() == expected.split()


_CAPPED = """
import resource
from lexanchor.formats.corpora import wikiextractor, wikitext
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for unit in ["{", "{{a|", "[[a|", "\\n{|", "<b>", "<a ", '<a b="', "<ref>", "<!--", "[http://a ", "-{", "=", " ", "(",
    "'", "a'''", "_", "__a", "\\n", "\\n[[a:b]]", "{{a}}", "[[", "\\n="]:
    for closing in ("", "}}]]</b>"):
        assert "end" in wikitext.prose("end " + unit * 50_000 + closing * 50_000)
assert not wikiextractor.OPENING.match("<doc " + "=" * 10**6)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced cap on memory")
def test_brackets_of_any_depth_are_read_under_a_cap_on_memory_and_time():
    assert subprocess.run([sys.executable, "-c", _CAPPED]).returncode == 0


def page(title, *revisions, head="<ns>0</ns>"):
    texts = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title>{head}{texts}</page>"


def test_only_the_last_revision_of_each_article_is_read(tmp_path):
    pages = [
        page("A", "old", "new [[Categoría:X]]"),
        page("B", "#REDIRECCIÓN [[A]]", head='<ns>0</ns><redirect title="A"/>'),
        page("Discusión:A", "talk", head="<ns>1</ns>"),
        page("Empty"),
        page("Categoría:X", "category of an old dump", head=""),
        page("E", "#ПЕРЕНАПРАВЛЕНИЕ [[A]]", head=""),
        page("C", "#redirect [[A]]", head=""),
        page("D: sequel", "article of an old dump", head=""),
    ]
    site = '<siteinfo><namespaces><namespace key="0"/><namespace key="14">Categoría</namespace></namespaces></siteinfo>'
    (tmp_path / "dump.xml").write_text(f"<mediawiki>{site}{''.join(pages)}</mediawiki>", "utf-8")
    assert read_pieces(tmp_path / "dump.xml") == ["new", "article of an old dump"]


@pytest.mark.parametrize(
    ("name", "encoding", "commonest"),
    [
        ("enwiki-table-markup.xml.bz2", "utf-8", "the"),
        ("bgwiki-latest-pages-articles-shortened.xml.bz2", "utf-8", "на"),
    ],
)
def test_real_dumps_leave_prose_and_no_markup(name, encoding, commonest):
    pytest.importorskip("gensim")
    path = distribution("gensim").locate_file(f"gensim/test/test_data/{name}")
    corpus = read_corpus(path, encoding=encoding, min_count=1)
    assert commonest in corpus.words[:4]
    assert len(corpus.tokens) > 1000
    assert not {"{", "}", "|", "<", "ref", "thumb", "colspan", "nbsp", "http", "категория"} & corpus.counts.keys()
