import gzip
import subprocess
import sys
import zipfile

import pytest

from lexanchor.formats.tables.files import write_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
CAPPED = """
import resource, sys, openpyxl, psutil
from lexanchor import InputError, read_dictionary
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (int(sys.argv[2]) << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
try:
    print(read_dictionary(sys.argv[1]))
except InputError as error:
    print(error)
"""


def read_within(path, megabytes):
    return subprocess.check_output([sys.executable, "-c", CAPPED, path, str(megabytes)], text=True)


@pytest.mark.parametrize(
    ("megabytes", "limit"), [(1, "32,767 characters"), (200, "4,194,304 bytes"), (600, "536,870,912 bytes")]
)
def test_a_small_workbook_with_a_huge_cell_is_refused(tmp_path, megabytes, limit):
    write_table(tmp_path / "small.xlsx", ["source", "target"], [("sol", "HUGE")])
    with (
        zipfile.ZipFile(tmp_path / "small.xlsx") as small,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large,
    ):
        for name in small.namelist():
            before, found, after = small.read(name).partition(b"HUGE")
            with large.open(name, "w") as part:
                part.writelines([before, *[b"a" * (1 << 20)] * (megabytes if found else 0), after])
    assert limit in read_within(tmp_path / "a.xlsx", 150)


def test_a_dictionary_of_a_million_lines_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("".join(f"palabra{number} word{number}\n" for number in range(1_000_000)))
    assert "1000000 pairs" in read_within(tmp_path / "a.txt", 400)


def test_an_endless_dictionary_is_refused(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"a b\n" * (1 << 18)) * 10_000)
    assert "268,435,456 characters" in read_within(tmp_path / "a.txt.gz", 900)
