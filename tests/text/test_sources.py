import json
import random

import pytest
from corpus_tools import block_size, read_pieces
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from lexanchor import InputError, read_corpus
from lexanchor.text.sources import check_corpus, corpus_files, estimate_tokens

EXPECTED = ["el río & el mar", "sale el sol", "la luna"]
FORMS = {
    "plain": "El río & el mar\nSale el sol\n\nLa luna",
    "json": '{"id": 1, "text": "El r\\u00edo & el mar\\r\\nSale el sol"}\n\n{"text": null}\n{"content": "La luna"}\n',
    "extractor": '<doc id="1" url="u" title="R &amp; M">\nR &amp; M\n\nEl río &amp; el mar&lt;br&gt;\nSale el sol\n'
    '</doc>\n<doc id="2" url="u" title="Luna">\nLuna\nLa luna\n</doc>\n',
    "extractor json": '{"id": "1", "url": "?curid=1", "title": "Río", "text": "Río\\n\\nEl río &amp; el mar"}\n'
    '{"id": "2", "url": "?curid=2", "title": "Sol", "text": "Sale el sol\\nLa luna"}\n',
    "dump": '<?xml version="1.0"?>\n<mediawiki xmlns="urn:test">\n<page><title>Río</title><ns>0</ns>\n<revision><text>'
    "El [[río]] &amp;amp; el mar{{cita}}\nSale el sol\n\nLa ''luna''</text></revision></page>\n</mediawiki>\n",
}


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with xopen(path, "wb", threads=0) as file:
        file.write(content.encode(encoding) if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("name", "start", "newline", "encoding"),
    [
        ("a", "", "\n", "utf-8"),
        ("a.gz", "\ufeff", "\r\n", "utf-8"),
        ("a.bz2", "\n\n ", "\r", "cp1252"),
        ("a.xz", "", "\r\n", "utf-16"),
    ],
)
def test_every_form_gives_the_same_corpus_however_it_is_saved(tmp_path, form, name, start, newline, encoding):
    path = write(tmp_path / name, (start + FORMS[form]).replace("\n", newline), encoding)
    check_corpus(path, encoding)
    assert read_pieces(path, encoding) == EXPECTED
    assert estimate_tokens(path, encoding) == 10


@given(st.lists(st.text('ab \n"\\é', max_size=20), max_size=8), st.integers(12, 40))
def test_json_lines_equal_their_text_wherever_the_reads_fall(tmp_path_factory, documents, size):
    folder = tmp_path_factory.mktemp("json")
    documents = ["x", *documents]
    records = write(folder / "a.jsonl", "\n".join(json.dumps({"text": text}) for text in documents))
    expected = read_pieces(write(folder / "a.txt", "\n".join(documents)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexanchor.formats.corpora.reading.PART_CHARACTERS", size)
        assert read_pieces(records) == expected


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    contents = {"b.txt.gz": "three", "a/z/1": "two", "a/b.jsonl": '{"text": "one"}', "c": "", ".git/x": "no"}
    for name, content in {**contents, ".DS_Store": "\0", "__MACOSX/a": "\0"}.items():
        write(tmp_path / "text" / name, content)
    (tmp_path / "text/a/loop").symlink_to(tmp_path / "text")
    assert len(corpus_files(tmp_path / "text")) == 4
    paths = iter([write(tmp_path / "z", "zero"), str(tmp_path / "text")])
    assert read_pieces(paths) == ["zero", "one", "two", "three"]


@pytest.mark.parametrize("reader", [read_corpus, check_corpus])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\ufeff \r\n\t\n", "empty"),
        ("<mediawiki></mediawiki>", "empty"),
        ("río".encode("latin-1"), "line 1.*--encoding"),
        ("plain".encode("utf-16-le"), "utf-16-le.*--encoding"),
        ('<?xml version="1.0"?><TEI>', "not a Wikipedia dump"),
        ('[\n {"text": "a"}]', "JSON array"),
        ("%PDF-1.7", "PDF is damaged"),
        ('{\n "text": "a"\n}', "line 1: not valid JSON"),
        ('{"body": "a"}', 'line 1.*"text"'),
        ('{"text": ""}\n{"text": ["a"]}', 'line 2.*"text"'),
        ('{"text": ""}\n\n7', 'line 3.*"text"'),
        ('{"text": ""}\n{"text": "cut', "line 2: not valid JSON"),
        pytest.param('{"text": ' + "[" * 100_000, "line 1: the record is nested too deeply", id="deep"),
        pytest.param("<mediawiki>" + "<a><revision></revision>" * 200, "damaged or incomplete", id="deep XML"),
        ("<mediawiki><page><title>Cut", "incomplete Wikipedia dump"),
    ],
)
def test_bad_content_is_refused_with_its_cause(tmp_path, reader, content, cause):
    with pytest.raises(InputError, match=f"bad.txt.*{cause}"):
        reader(write(tmp_path / "bad.txt", content))


def test_a_stray_zero_byte_is_a_space(tmp_path):
    assert read_pieces(write(tmp_path / "a", "one\0two")) == ["one two"]


def test_json_lines_with_a_stray_first_line_are_not_taken_for_plain_text(tmp_path):
    with pytest.raises(InputError, match="line 1: not valid JSON"):
        read_corpus(write(tmp_path / "a.JSONL.gz", '// exported\n{"text": "a"}'))


@pytest.mark.parametrize("reader", [read_corpus, check_corpus, estimate_tokens])
def test_bad_paths_are_refused(tmp_path, reader):
    with pytest.raises(InputError, match="no files in it"):
        reader(tmp_path)
    with pytest.raises(InputError, match="No corpus"):
        reader([])
    with pytest.raises(InputError, match="missing does not exist"):
        reader([write(tmp_path / "good", "a"), tmp_path / "missing"])
    with pytest.raises(InputError, match=r"latin.*--encoding"):
        reader([tmp_path / "good", write(tmp_path / "latin", "río", "latin-1")])


@pytest.fixture(scope="module")
def long_text():
    generator = random.Random(0)
    return "".join(f"w{generator.randrange(9999)}" + generator.choice("    \n") for _ in range(400_000))


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_a_cut_archive_is_refused(tmp_path, long_text, suffix):
    path = write(tmp_path / f"cut{suffix}", long_text[:20_000])
    assert sum(read_corpus(path, min_count=1).counts.values()) == len(long_text[:20_000].split())
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=f"cut{suffix}.*ends early"):
        read_corpus(path)


def test_progress_runs_over_the_bytes_of_all_files(tmp_path, long_text):
    paths = [write(tmp_path / "a.gz", long_text), write(tmp_path / "b", long_text)]
    events = []
    with block_size(100_000):
        read_corpus(paths, callback=events.append)
    total = sum(path.stat().st_size for path in paths)
    done = [event.done for event in events]
    assert {event.total for event in events} == {total}
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, total)
    assert len(set(done)) > 2


@pytest.mark.parametrize("name", ["a.txt", "a.gz"])
def test_the_estimate_extends_a_sample_to_all_files(tmp_path, long_text, name):
    for folder in "abcde":
        write(tmp_path / folder / name, long_text * (3 if folder == "c" else 1))
    assert estimate_tokens(tmp_path) == pytest.approx(7 * 400_000, rel=0.1)


_DEBRIS = [*'{}[]<>"&;|\\\n\0', "[[", "{{", "<ref>", "&amp;#x110000;", "&amp;#xd800;", "\\ud800", "</page>", "\xff"]


@pytest.mark.parametrize("form", FORMS)
@given(st.lists(st.tuples(st.integers(0, 250), st.integers(0, 5), st.sampled_from(_DEBRIS)), min_size=1, max_size=4))
def test_a_damaged_file_is_read_soundly_or_refused_by_name(tmp_path_factory, form, edits):
    content = FORMS[form]
    for place, removed, debris in edits:
        place %= len(content) + 1
        content = content[:place] + debris + content[place + removed :]
    try:
        corpus = read_corpus(write(tmp_path_factory.mktemp("fuzz") / "damaged", content), min_count=1)
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert corpus.offsets[-1] == len(corpus.tokens) == sum(corpus.counts.values())
        assert all(word.encode().split() == [word.encode()] for word in corpus.words)
