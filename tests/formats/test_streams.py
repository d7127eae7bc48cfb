import errno
import random
import zipfile

import pytest
from xopen import xopen

from lexanchor import InputError
from lexanchor.formats.streams import open_text

TEXT = "".join(f"niño {number}\n" for number in random.Random(0).sample(range(10**6), 5000))
SUFFIXES = [".gz", ".bz2", ".xz", ".zst"]


def read(path, encoding="utf-8"):
    with open_text(path, encoding) as text:
        return text.read()


def packed(tmp_path, suffix):
    path = tmp_path / f"text{suffix}"
    with xopen(path, "wt", threads=0) as file:
        file.write(TEXT)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_compression_is_told_by_name_or_content(tmp_path, suffix):
    path = packed(tmp_path, suffix)
    assert read(path) == TEXT
    assert read(path.rename(tmp_path / "plain.txt")) == TEXT


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-20], lambda data: data[:12] + bytes(200) + data[212:], lambda data: TEXT.encode()],
    ids=["cut", "overwritten", "already unpacked"],
)
def test_damaged_archives_are_named(tmp_path, suffix, damage):
    path = packed(tmp_path, suffix)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=rf"text\{suffix}: the compressed data"):
        read(path)


def test_byte_order_mark_and_line_ends(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfa\r\nb\rc\n")
    assert read(tmp_path / "a", "UTF8") == "a\nb\nc\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("written", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_states_the_encoding(tmp_path, written, encoding):
    (tmp_path / "a").write_bytes("\ufeffрека\r\n".encode(written))
    assert read(tmp_path / "a", encoding) == "река\n"


def zipped(tmp_path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return tmp_path / "a.zip"


def test_a_zip_of_one_file_is_that_file(tmp_path):
    assert read(zipped(tmp_path, {"folder/": "", "folder/a.txt": TEXT, "__MACOSX/._a.txt": "\0"})) == TEXT


@pytest.mark.parametrize(
    ("members", "method", "kept", "cause"),
    [
        ({"a": "a", "b": "b"}, zipfile.ZIP_STORED, None, "of 2 files"),
        ({"a": TEXT}, zipfile.ZIP_DEFLATED, 1000, "damaged or incomplete"),
        ({"a": TEXT}, zipfile.ZIP_BZIP2, None, "unusual compression"),
        ({"a": bytes(1 << 26)}, zipfile.ZIP_DEFLATED, None, "limit of 200 times"),
    ],
    ids=["several", "cut", "bzip2", "bomb"],
)
def test_unusable_zips(tmp_path, members, method, kept, cause):
    path = zipped(tmp_path, members, method)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match=f"a.zip.*{cause}"):
        read(path)


@pytest.mark.parametrize(
    ("start", "advice"),
    [(TEXT, "another --encoding would garble. Mend"), (TEXT.replace("ñ", "n"), "--encoding.*--src-encoding")],
    ids=["damaged", "legacy"],
)
def test_undecodable_text_gets_its_line_and_advice_that_garbles_nothing(tmp_path, start, advice):
    (tmp_path / "a").write_bytes(start.encode() + "río\n".encode("latin-1"))
    with pytest.raises(InputError, match=f"line 5001.*{advice}"):
        read(tmp_path / "a")


@pytest.mark.parametrize("encoding", ["utf-9", "hex", ""])
def test_unknown_encoding(tmp_path, encoding):
    (tmp_path / "a").write_text("a")
    with pytest.raises(InputError, match="not a text encoding"):
        read(tmp_path / "a", encoding)


@pytest.mark.parametrize(("name", "cause"), [("missing.gz", "does not exist"), (".", "is a folder")])
def test_not_a_file(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / name)


def test_the_callers_own_errors_pass_through(tmp_path):
    with pytest.raises(OSError, match="full"), open_text(packed(tmp_path, ".gz")):
        raise OSError(errno.ENOSPC, "full")


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "cp1251", "gbk", "shift_jis", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        "un río\n".encode(),
        b"plain\n" * 50_000 + "Ángel".encode(),
        TEXT.encode() + b"\xff" + TEXT.encode(),
    ],
    ids=["long", "one letter", "late", "one damaged byte"],
)
def test_utf8_is_refused_under_another_encoding(tmp_path, encoding, content):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=r"a holds UTF-8 text.*--src-encoding, --tgt-encoding and --dictionary-enc"):
        read(tmp_path / "a", encoding)


def test_utf8_that_was_joined_to_a_legacy_file_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(TEXT.encode("latin-1") + TEXT.encode())
    with pytest.raises(InputError, match="holds UTF-8"), open_text(tmp_path / "a", "latin-1") as text:
        list(text)


@pytest.mark.parametrize("repeats", [1, 3000])
@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("latin-1", "plain"),
        ("cp1252", "„Spaß“, sagt der Bär"),
        ("cp1250", "Příliš žluťoučký kůň"),
        ("cp866", "Река течёт в море"),
        ("gbk", "联通 的 一 条 河流"),
        ("euc_kr", "강은 바다로 흐른다"),
        ("tis_620", "แม่น้ำ ไหล ลง ทะเล"),
        ("utf-16-le", "ਪੰਜਾਬੀ ਬੋਲੀ"),
        ("utf-16-be", "plain words"),
    ],
)
def test_text_in_the_named_encoding_is_read(tmp_path, encoding, line, repeats):
    (tmp_path / "a").write_bytes(f"{line}\n".encode(encoding) * repeats)
    assert read(tmp_path / "a", encoding) == f"{line}\n" * repeats
