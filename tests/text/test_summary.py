import random

import pytest

from lexanchor import InputWarning, Note, TextSettings, prepare, read_corpus

_GENERATOR = random.Random(0)
LINES = [" ".join(f"w{_GENERATOR.randrange(300)}" for _ in range(12)) for _ in range(2000)]


def notes_of(reader, path, text=None, **options):
    events = []
    reader(path, text=text, callback=events.append, **options)
    return [event.message for event in events if isinstance(event, Note)]


def test_prepare_says_what_it_read(tmp_path, cli):
    (tmp_path / "a.txt").write_text("1\tEl sol, el mar.\n2\tEl sol.\n", "utf-8")
    outcome = cli("prepare", tmp_path / "a.txt", "-o", tmp_path / "b.txt", "--lang", "es")
    assert (
        f"Read {tmp_path / 'a.txt'}: numbered sentences, in the language es.\n"
        "  9 tokens, 5 different words.\n  Commonest: el, sol, mar\n"
    ) in outcome.stderr


def test_a_long_text_is_summed_up_before_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr("lexanchor.recipes.prepare._TOLD_AT", 10)
    for name in "ab":
        (tmp_path / name).write_text("\n".join(LINES[:9]))
    notes = notes_of(prepare, [tmp_path / "a", tmp_path / "b"], TextSettings("Spanish"), output=tmp_path / "c")
    assert len(notes) == 3
    assert "'Spanish' is not an ISO 639 code" in notes[0]
    assert notes[1].startswith("  108 tokens") and notes[1].endswith("so far.")


@pytest.mark.parametrize("separator", ["\n", " "])
def test_repeats_are_pointed_out(tmp_path, separator):
    (tmp_path / "a").write_text(separator.join(LINES * 4))
    with pytest.warns(InputWarning, match=r"mostly repeats: about 7[456]%"):
        read_corpus(tmp_path / "a", summarize=True)


def test_another_script_is_pointed_out(tmp_path):
    (tmp_path / "a").write_text("\n".join(LINES))
    with pytest.warns(InputWarning, match="mostly in Latin script, but rus is usually written in Cyrl"):
        read_corpus(tmp_path / "a", TextSettings("rus"), summarize=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("language", [None, "en", "sr-Latn", "qaa", "apy", "xx"])
def test_sound_text_gets_no_warning(tmp_path, language):
    (tmp_path / "a").write_text("\n".join(LINES + LINES[:500]))
    assert len(notes_of(read_corpus, tmp_path / "a", TextSettings(language), summarize=True)) == 3
