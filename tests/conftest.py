import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from languages import SOURCE, TARGET, write_text

from lexanchor.cli.app import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests' example sentences out of the user's own cache, where the system heeds this variable."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", os.environ.get("HF_HOME", str(_user_cache() / "huggingface")))
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def _user_cache():
    return Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))


def _folder_from(variable):
    if not os.environ.get(variable):
        pytest.skip(f"set {variable} to run this test")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, dictionaries and vectors."""
    return _folder_from("LEXANCHOR_DATA")


@pytest.fixture(scope="session")
def input_cases():
    """The folder of awkward input files and their expected readings."""
    return _folder_from("LEXANCHOR_INPUT_CASES")


@pytest.fixture(scope="session")
def field_cases():
    """The folder of corpora and dictionaries as they are found in the field, and their expected readings."""
    return _folder_from("LEXANCHOR_FIELD_CASES")


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main([str(argument) for argument in arguments])
        return Outcome(exit_info.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """A source and a target text in the languages of `languages.py`."""
    folder = tmp_path_factory.mktemp("corpora")
    return write_text(folder / "source.txt", SOURCE, 3000, 1), write_text(folder / "target.txt", TARGET, 6000, 2)


def pytest_make_parametrize_id(val, argname):
    # Compressed bytes hold a time stamp, and parallel workers must agree on the tests' names.
    return argname if isinstance(val, bytes) else None
