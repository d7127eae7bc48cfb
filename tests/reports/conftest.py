import os
import shutil

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, TextSettings, Vectors

_QUIET_CHROMIUM = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)


@pytest.fixture(scope="session")
def model_of():
    """Make a model in which each pair's words are nearest neighbours."""

    def make(pairs, source_examples=None, target_examples=None, languages=("es", "en"), **fields):
        rng = np.random.default_rng(0)
        matrix = rng.standard_normal((len(pairs), 32))
        source, target = (
            Vectors(
                words,
                matrix + 0.05 * rng.standard_normal(matrix.shape),
                np.arange(len(pairs), 0, -1) * scale,
                text=TextSettings(language=language),
                examples=examples or {},
            )
            for words, language, scale, examples in zip(
                zip(*pairs, strict=True), languages, (1000, 7), (source_examples, target_examples), strict=True
            )
        )
        return Alignment(source, target, **fields)

    return make


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Chromium or, if LEXANCHOR_BROWSER is "firefox", the system's Firefox."""
    playwright = pytest.importorskip("playwright.sync_api")
    is_firefox = os.environ.get("LEXANCHOR_BROWSER") == "firefox"
    names = ("firefox", "firefox-esr") if is_firefox else ("chromium", "chromium-browser", "google-chrome")
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        pytest.skip(f"put {names[0]} on PATH to test the review page in a browser")
    with playwright.sync_playwright() as driver:
        if is_firefox:
            (downloads := tmp_path_factory.getbasetemp() / "downloads").mkdir(exist_ok=True)
            yield driver.firefox.launch(executable_path=program, channel="moz-firefox", downloads_path=downloads)
        else:
            yield driver.chromium.launch(executable_path=program, args=_QUIET_CHROMIUM.split())


@pytest.fixture
def open_report(browser, tmp_path):
    """Write a report and open it in a new tab. A script error, a dialog or a request for anything else fails."""
    contexts, faults = [], []

    def new_profile():
        context = browser.new_context()
        context.set_default_timeout(10_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url))
        contexts.append(context)

    def open_page(alignment, elsewhere=False, **options):
        """`elsewhere` takes a browser that has stored nothing."""
        if elsewhere or not contexts:
            new_profile()
        path = tmp_path / f"{len(contexts)}-{len(contexts[-1].pages)}.html"
        lexanchor.report(alignment, path, **options)
        page = contexts[-1].new_page()
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
