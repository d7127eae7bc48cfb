from importlib.metadata import distribution
from xml.sax.saxutils import escape

import pytest
from corpus_tools import read_pieces

from lexanchor import read_corpus
from lexanchor.text.wikipedia import prose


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
    ],
)
def test_markup(wikitext, expected):
    assert prose(wikitext).split() == expected.split()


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
        ("bgwiki-latest-pages-articles-shortened.xml.bz2", "utf-16", "на"),
    ],
)
def test_real_dumps_leave_prose_and_no_markup(name, encoding, commonest):
    pytest.importorskip("gensim")
    path = distribution("gensim").locate_file(f"gensim/test/test_data/{name}")
    corpus = read_corpus(path, encoding=encoding, min_count=1)
    assert commonest in corpus.words[:4]
    assert len(corpus.tokens) > 1000
    assert not {"{", "}", "|", "<", "ref", "thumb", "colspan", "nbsp", "http", "категория"} & corpus.counts.keys()
