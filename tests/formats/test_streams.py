import errno
import random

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


def test_wrong_encoding_names_the_line(tmp_path):
    (tmp_path / "a").write_bytes(TEXT.encode() + "río\n".encode("latin-1"))
    with pytest.raises(InputError, match=r"line 5001.*--encoding"):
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
