import json
import os
import re
import warnings
from pathlib import Path

import pytest

import lexanchor


def _cases(variable, kinds):
    folder = os.environ.get(variable)
    if not folder:
        return [None]  # the fixture skips it
    cases = json.loads((Path(folder) / "expected.json").read_text(encoding="utf-8"))
    return [pytest.param(case, id=case["file"]) for case in cases if case["kind"] in kinds]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", _cases("LEXANCHOR_FIELD_CASES", ["dictionary"]))
def test_field_dictionary_is_read_wherever_it_has_a_reading(field_cases, case):
    if "pairs" in case:
        assert lexanchor.read_dictionary(field_cases / case["file"]).pairs == list(map(tuple, case["pairs"]))
        return
    with pytest.raises(lexanchor.InputError) as error:
        lexanchor.read_dictionary(field_cases / case["file"])
    assert all(mention in str(error.value) for mention in case["error"]["mentions"])


@pytest.mark.parametrize("case", _cases("LEXANCHOR_INPUT_CASES", ["dictionary", "vectors"]))
def test_case_gives_its_expected_result(input_cases, case):
    read = lexanchor.read_vectors if case["kind"] == "vectors" else lexanchor.read_dictionary
    path, options = input_cases / case["file"], case.get("options", {})
    if expected := case.get("error"):
        with pytest.raises(lexanchor.InputError) as error:
            read(path, **options)
        message = str(error.value).replace(str(input_cases), "")
        assert all(mention in message for mention in expected["mentions"])
        assert all(f"{unit} {expected[unit]}" in message for unit in ("line", "entry") if unit in expected)
        assert re.search(".*".join(rf"\b{number}\b" for number in expected.get("numbers", [])), message)
        return
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = read(path, **options)
    assert len(caught) == ("warning" in case)
    assert all(mention in str(caught[0].message) for mention in case.get("warning", {}).get("mentions", []))
    if case["kind"] == "vectors":
        assert (list(result.words), result.matrix.tolist()) == (case["words"], case["vectors"])
    else:
        assert result.pairs == [tuple(pair) for pair in case["pairs"]]


@pytest.mark.filterwarnings("error")
def test_published_dictionaries_lose_no_line(data):
    paths = sorted((data / "dictionaries").glob("*.txt"))
    assert paths
    for path in paths:
        lines = path.read_text(encoding="utf-8").strip("\n").split("\n")
        cells = ([cell.strip() for cell in line.split("\t" if "\t" in line else " ") if cell] for line in lines)
        assert lexanchor.read_dictionary(path, case="keep").pairs == list(dict.fromkeys(map(tuple, cells))), path
