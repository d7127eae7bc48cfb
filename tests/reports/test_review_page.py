"""The page in a real browser, used as a reviewer would."""

import re
from dataclasses import replace

import pytest

import lexanchor
from lexanchor import Candidate, Dictionary, Entry
from lexanchor.core.verdicts import Verdicts

PAIRS = [("el", "the"), ("periodo", "period"), ("río", "river"), ("niño", "child"), ("straße", "road"), ("té", "café")]
AWKWARD = [
    ("</script><script>alert(1)</script>", "<b>bold</b>"),
    ("<!--<script>", "<img src=x onerror=alert(1)>"),
    ("=1+1", "@sum"),
    ("'-a", "007"),
    ("true", "3/4"),
    ('a"b', '"'),
    ("__proto__", "constructor"),
    ("{{x}}", "&amp;"),
    ("$a^$", "back\\slash"),
    ("שלום", "سلام"),
    ("河流", "𠮷野"),
    ("new york", "'tis"),
    ("null", "1990"),
]
MANY = [(f"palabra{number}", f"word{number}") for number in range(45)]
LEMMAS = [("casas", "houses"), ("casa", "house"), ("madrid", "madrid"), ("7", "7"), ("río", "river")]


def headwords(page):
    return page.locator("h3 .word").all_text_contents()


def search(page, text):
    page.fill("#search", text)
    return headwords(page)


def button(page, verdict, word, translation):
    return page.get_by_role("button", name=f"{verdict} {translation} for {word}", exact=True)


def pressed(page):
    return [each.get_attribute("aria-label") for each in page.locator("[aria-pressed=true]").all()]


def export(page, tmp_path):
    if page.context.browser.browser_type.name == "firefox":  # It saves the file, and does not tell the driver.
        page.click("#export")
        page.wait_for_timeout(2000)
        (saved,) = (tmp_path.parent / "downloads").iterdir()
        return saved.replace(tmp_path / saved.name)
    with page.expect_download() as download:
        page.click("#export")
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    return path


def exported(page, tmp_path):
    return lexanchor.read_dictionary(export(page, tmp_path), case="keep")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_search_ignores_case_and_accents_on_either_side(open_report, model_of):
    page = open_report(model_of([*PAIRS, ("कल", "tomorrow"), ("काल", "era"), ("كتاب", "book")]), k=1)
    assert search(page, " RIO") == ["río", "periodo"]
    assert search(page, "nin\u0303o") == ["niño"]
    assert search(page, "STRASSE") == ["straße"]
    assert search(page, "كِتَاب") == ["كتاب"]
    assert search(page, "कल") == ["कल"]
    assert search(page, "Cafe") == ["té"]
    page.select_option("#side", "headwords")
    assert headwords(page) == []
    page.select_option("#side", "translations")
    assert (headwords(page), search(page, "nino")) == (["té"], [])
    assert search(page, ".*") == []


@pytest.mark.parametrize("reverse", [False, True])
def test_awkward_words_stay_text_and_export_as_the_lexicon_file(open_report, model_of, tmp_path, reverse):
    model = model_of(AWKWARD)
    page = open_report(model, k=2, reverse=reverse, entries="forms")
    entries = lexanchor.build_lexicon(model, k=2, reverse=reverse)
    assert headwords(page) == [entry.word for entry in entries]
    assert page.locator("li .word").all_text_contents() == [each.word for one in entries for each in one.candidates]
    assert page.locator("img, #cards b, svg b").count() == 0
    assert set(page.locator("#space text").all_text_contents()) <= {word for pair in AWKWARD for word in pair}

    page.focus("#search")
    press(page, "Enter" + " a ArrowDown r ArrowRight" * len(entries))
    path = export(page, tmp_path)
    marked = Dictionary(*([(entry.word, entry.candidates[rank].word) for entry in entries] for rank in (0, 1)))
    reviewed = lexanchor.read_dictionary(path, case="keep")
    assert reviewed == (marked.reversed() if reverse else marked)
    assert set(reviewed.pairs) <= set(AWKWARD)
    lexanchor.write_lexicon(entries, tmp_path / "unmarked.tsv", alignment=model)
    assert re.sub(rb"(accept|reject)\n", b"\n", path.read_bytes()) == (tmp_path / "unmarked.tsv").read_bytes()


def test_nothing_is_exported_without_a_mark(open_report, model_of):
    page = open_report(model_of(PAIRS, seed=Dictionary([("el", "the")])))
    assert page.is_disabled("#export")
    button(page, "reject", "el", "the").click()
    assert page.is_enabled("#export")
    button(page, "reject", "el", "the").click()
    assert page.is_disabled("#export")


def test_typed_translations(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS), k=1)
    button(page, "reject", "río", "river").click()
    for text in ("  small\tstream ", "=a\u0301", " ", "River"):
        page.get_by_label("Another translation of río").fill(text)
        press(page, "Enter")
    assert exported(page, tmp_path) == Dictionary([("río", "small stream"), ("río", "=á"), ("río", "River")])
    page.reload()
    assert search(page, "stream") == ["río"]
    button(page, "accept", "río", "small stream").click()
    assert exported(page, tmp_path) == Dictionary([("río", "=á"), ("río", "River")])


def test_marks_belong_to_the_model(open_report, model_of, tmp_path):
    model = model_of(PAIRS)
    page = open_report(model)
    button(page, "accept", "té", "café").click()
    page.reload()
    assert pressed(page) == ["accept café for té"]
    assert pressed(open_report(model_of(PAIRS[1:]))) == []

    lexanchor.save(model, tmp_path / "model")
    other = open_report(lexanchor.load(tmp_path / "model"), reverse=True, headwords=1)
    button(other, "reject", "the", "el").click()
    assert exported(other, tmp_path) == Dictionary([("té", "café")], [("el", "the")])
    page.get_by_text("1 accepted, 1 rejected").wait_for()


def test_earlier_verdicts_are_carried_on_and_can_be_changed(open_report, model_of, tmp_path):
    seed = Dictionary([("El", "The"), ("té", "café"), ("perro", "dog")], [("río", "river"), ("gato", "dog")])
    page = open_report(model_of(PAIRS, verdicts=Verdicts(seed.pairs, seed.rejected, kept=True)), headwords=3)
    assert exported(page, tmp_path) == seed
    assert page.is_hidden("#confidence") and "100%" not in page.inner_text("#cards")
    button(page, "reject", "el", "the").click()
    button(page, "accept", "río", "river").click()
    button(page, "accept", "perro", "dog").click()
    page.reload()
    assert exported(page, tmp_path) == Dictionary([("té", "café"), ("río", "river")], [("El", "The"), ("gato", "dog")])


def test_a_kept_phrase_has_one_row(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS, verdicts=Verdicts([("río", "Small Stream")], kept=True)))
    assert pressed(page) == ["accept small stream for río"]
    assert exported(page, tmp_path) == Dictionary([("río", "Small Stream")])


def test_filters(open_report, model_of, monkeypatch):
    entries = [
        Entry(word, (Candidate(translation, 1, confidence),))
        for (word, translation), confidence in zip(PAIRS, (1, 0.9, 0.7, 0.5, 0.49, 0), strict=True)
    ]
    monkeypatch.setattr("lexanchor.reports.page.build_lexicon", lambda *_, **__: entries)
    page = open_report(model_of(PAIRS))
    assert page.locator(".figure").all_text_contents() == ["100%", "90%", "70%", "50%", "49%", "0%"]
    page.select_option("#confidence", label="below 50%")
    assert headwords(page) == ["straße", "té"]
    page.select_option("#confidence", label="70% or more")
    page.select_option("#state", "unreviewed")
    button(page, "accept", "el", "the").click()
    button(page, "reject", "río", "river").click()
    assert headwords(page) == ["el", "periodo", "río"]
    states = {"reviewed": ["el", "río"], "accept": ["el"], "reject": ["río"], "unreviewed": ["periodo"]}
    for state, expected in states.items():
        page.select_option("#state", state)
        assert headwords(page) == expected


def test_the_keyboard_reaches_every_page(open_report, model_of, tmp_path):
    page = open_report(model_of(MANY), k=1)
    press(page, "/ r a ArrowDown" + " ArrowDown" * 20 + " Space ArrowUp Tab Enter t a r t Enter")
    assert page.input_value("#search") == "ra"
    assert exported(page, tmp_path) == Dictionary([MANY[20], ("palabra19", "art")], [MANY[19]])
    page.fill("#page", "99")
    press(page, "Enter")
    assert page.inner_text("#found") == "Headwords 41–45 of 45"
    page.click("#previous")
    assert headwords(page) == [word for word, _ in MANY[20:40]]


def test_examples_are_text_with_the_word_marked(open_report, model_of):
    sentences = {"río": ("😀 <i>Período</i> del Río.",)}, {"سلام": ("Bo قال سلام للجميع.",)}
    page = open_report(model_of([("río", "سلام")], *sentences))
    assert page.locator(".examples p").all_text_contents() == ["😀 <i>Período</i> del Río.", "Bo قال سلام للجميع."]
    assert page.locator("mark").all_text_contents() == ["Río", "سلام"]
    directions = page.locator(".examples p").evaluate_all("all => all.map(one => getComputedStyle(one).direction)")
    assert directions == ["ltr", "rtl"]
    assert page.locator(".count").all_text_contents() == ["1,000 occurrences"]
    page.uncheck("#show-examples")
    assert page.locator("mark").first.is_hidden()


def test_marks_can_be_exported_when_storage_is_full(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    assert page.is_hidden("#unsaved")
    button(page, "accept", "el", "the").click()
    assert page.is_visible("#unsaved")
    assert exported(page, tmp_path).pairs == [("el", "the")]


def test_labels_in_the_picture_are_inside_it_and_apart(open_report, model_of):
    model = model_of([(f"palabra{number}", chr(0x4E00 + number) * 4) for number in range(400)])
    page = open_report(replace(model, method="<b>"))
    frame, *boxes = page.locator("#space :is(svg, text)").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect()).map(box => [box.left, box.top, box.right, box.bottom])"
    )
    assert len(boxes) >= 40
    for place, (left, top, right, bottom) in enumerate(boxes):
        assert frame[0] <= left < right <= frame[2] and frame[1] <= top < bottom <= frame[3]
        assert not any(left < box[2] and box[0] < right and top < box[3] and box[1] < bottom for box in boxes[:place])


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
def test_capitals_notes_and_a_failure_pass_through_the_page(open_report, model_of, tmp_path):
    verdicts = Verdicts([("Río", "River")], notes={("Río", "River"): {"pos": "n"}, ("niño", "child"): {"note": "ask"}})
    page = open_report(model_of(PAIRS, verdicts=verdicts, diagnosis=lexanchor.Diagnosis("failed")), k=1)
    assert "failed to align" in page.text_content("#diagnosis")
    path = export(page, tmp_path)
    review = lexanchor.read_dictionary(path, case="keep")
    assert (review.pairs, review.notes) == (verdicts.accepted, verdicts.notes)
    assert path.read_text("utf-8").count("failed to align") == len(PAIRS)


def load(page, path):
    page.set_input_files("#file", path)
    page.locator("#notice", has_text=path.name).wait_for()
    return page.inner_text("#notice")


def type_in(page, label, text, keys="Enter"):
    page.get_by_label(label, exact=True).fill(text)
    press(page, keys)


def test_an_entry_has_its_forms_capitals_reasons_and_a_translated_example(open_report, model_of, tmp_path):
    translated = {"Dos casas en Madrid son suyas.": ["Two houses in Madrid are hers."]}
    page = open_report(model_of(LEMMAS, translated=translated, diagnosis=lexanchor.Diagnosis("weak", 31)), k=1)
    assert page.inner_text("h1") == "Spanish → English"
    assert "about 3 in 10 common words. Most are wrong" in page.inner_text("#expectation")
    assert headwords(page) == ["casa", "Madrid", "río"]
    card = page.locator("article").first
    assert card.locator(".forms").inner_text() == "casas (5,000), casa (4,000)"
    assert card.locator("mark").all_text_contents() == ["casas", "houses"]
    assert card.locator(".why").inner_text() == "used in similar contexts"
    assert page.locator(".name:visible").count() == 1
    assert search(page, "casas") == ["casa"]
    search(page, "madrid")
    press(page, "Enter a")
    assert exported(page, tmp_path).pairs == [("Madrid", "Madrid")]


@pytest.mark.parametrize("reverse", [False, True])
def test_work_moves_to_another_browser(open_report, model_of, tmp_path, reverse):
    model = model_of(AWKWARD)
    page = open_report(model, k=2, entries="forms")
    press(page, "c" + " a ArrowDown r ArrowRight" * (len(AWKWARD) - 1))
    type_in(page, "Note on =1+1", 'ask "Ana"')
    type_in(page, "A missing headword", "Nueva Palabra")
    page.keyboard.type("New word\n")
    path = export(page, tmp_path)
    assert re.fullmatch(r"es-en\.reviewed\.\d{4}-\d\d-\d\d-\d{6}\.tsv", path.name)
    review = lexanchor.read_dictionary(path, case="keep")
    assert ("Nueva Palabra", "New word") in review.pairs
    assert review.notes[AWKWARD[0][0], ""] == {"headword_closed": "yes"}
    assert review.notes["=1+1", ""] == {"headword_note": 'ask "Ana"'}

    other = open_report(model, elsewhere=True, k=1, entries="forms", reverse=reverse)
    assert "differs" not in load(other, path)
    assert other.inner_text("#unexported") == ""
    other.reload()
    again = exported(other, tmp_path)
    assert (set(again.pairs), set(again.rejected)) == (set(review.pairs), set(review.rejected))
    assert {pair: cells for pair, cells in again.notes.items() if cells} == {
        pair: cells for pair, cells in review.notes.items() if cells
    }


def test_loading_overwrites_nothing_unasked_and_a_bad_file_changes_nothing(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS), k=1)
    press(page, "r")
    rows = "source\ttarget\treview\r\nel\tthe\taccept\r\nRío\triver\tYes\r\n"
    for name, text in (("bad.tsv", f"{rows}té\tcafé\tmaybe"), ("other.tsv", "<html>"), ("good.tsv", rows)):
        assert pressed(page) == ["reject the for el"]
        (tmp_path / name).write_text(text, "utf-8-sig")
        assert ("was not loaded" in load(page, tmp_path / name)) == (name != "good.tsv")
    assert pressed(page) == ["reject the for el", "accept river for río"]
    page.click("#overrule")
    assert pressed(page) == ["accept the for el", "accept river for río"]


def test_marks_and_files_of_the_first_release_still_open(open_report, model_of, tmp_path):
    """The key is the one that that release gave this model."""
    page = open_report(model_of(LEMMAS), k=1)
    for pair, verdict in (
        ('["casas","houses"]', "accept"),
        ('["madrid","madrid"]', "reject"),
        ('["río","Ebro"]', "accept"),
    ):
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [f"lexanchor:95c98a025ef3:{pair}", verdict])
    page.reload()
    assert page.inner_text("#unexported") == "3 changes not exported"
    (path := tmp_path / "es-en.reviewed.tsv").write_text(
        "source\ttarget\trank\tscore\tconfidence\tsource_count\ttarget_count\treview\n"
        "casa\thouse\t1\t1.4\t\t4000\t28\taccept\n7\t7\t1\t1.5\t\t2000\t14\t\n"
    )
    load(page, path)
    review = lexanchor.read_dictionary(export(page, tmp_path))
    assert set(review.pairs) == {("casa", "house"), ("casas", "houses"), ("río", "ebro")}
    assert review.rejected == [("madrid", "madrid")]


def test_a_typed_translation_is_edited_and_removed(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS, verdicts=Verdicts([("té", "tee")], kept=True)), k=1)
    for text in ("Stream", "brok"):
        type_in(page, "Another translation of río", text)
    button(page, "edit", "río", "brok").click()
    press(page, "End Backspace o k Enter")
    button(page, "remove", "té", "tee").click()
    assert exported(page, tmp_path) == Dictionary([("río", "Stream"), ("río", "brook")], [("té", "tee")])
    button(page, "remove", "río", "Stream").click()
    page.reload()
    assert "Stream" not in page.inner_text("#cards")


def test_half_typed_text_place_and_filters_outlast_a_search_and_a_reload(open_report, model_of):
    page = open_report(model_of(MANY), k=1)
    page.select_option("#state", "unreviewed")
    page.click("#next")
    type_in(page, "Another translation of palabra25", "half", "Escape")
    assert search(page, "palabra3")[0] == "palabra3"
    assert search(page, "")[0] == "palabra20"
    button(page, "accept", "palabra24", "word24").click()
    page.reload()
    assert page.input_value("#state") == "unreviewed"
    assert page.get_by_label("Another translation of palabra25").input_value() == "half"
    press(page, "r")
    assert pressed(page) == ["reject word25 for palabra25"]


def test_progress_counts_headwords_and_what_is_not_exported(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS), k=2)
    press(page, "a ArrowDown r ArrowRight c")
    assert page.inner_text("#reviewed") == "2 of 6 headwords reviewed"
    assert page.inner_text("#unexported") == "3 changes not exported"
    export(page, tmp_path)
    page.reload()
    assert page.inner_text("#unexported") == ""
    button(page, "accept", "el", "the").click()
    assert page.inner_text("#unexported") == "1 change not exported"


def test_notes_alone_are_exported_without_any_guess(open_report, model_of, tmp_path):
    page = open_report(model_of(PAIRS))
    press(page, "n h m Enter")
    type_in(page, "A missing headword", "Ebro")
    review = exported(page, tmp_path)
    assert (review.pairs, review.notes) == ([], {("el", ""): {"headword_note": "hm"}, ("Ebro", ""): {}})
    page.get_by_label("remove Ebro").click()
    assert len(headwords(page)) == len(PAIRS)


def test_a_double_click_or_a_held_key_keeps_its_mark(open_report, model_of):
    page = open_report(model_of(PAIRS), k=1)
    for _ in range(2):
        page.keyboard.down("a")
    page.keyboard.up("a")
    if page.context.browser.browser_type.name == "firefox":
        pytest.skip("Firefox counts the driver's double click as two single ones")
    button(page, "reject", "río", "river").dblclick()
    assert pressed(page) == ["accept the for el", "reject river for río"]


def test_a_narrow_dark_right_to_left_page(open_report, model_of):
    page = open_report(model_of([("كتاب", "book"), ("ماء", "water" * 12)], languages=("ar", "qaa-x-mine")))
    page.set_viewport_size({"width": 390, "height": 800})
    type_in(page, "Another translation of كتاب", "volume")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.inner_text("h1") == "Arabic → qaa-x-mine"
    head, word = (page.locator(each).first.bounding_box() for each in (".head", "h3 .word"))
    assert word["x"] > head["x"] + head["width"] / 2
    page.select_option("#theme", "dark")
    page.reload()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 27)"
