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

    def make(pairs, source_examples=None, target_examples=None, **fields):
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
                zip(*pairs, strict=True), ("es", "en"), (1000, 7), (source_examples, target_examples), strict=True
            )
        )
        return Alignment(source, target, **fields)

    return make


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("put chromium on PATH to test the review page in a browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_QUIET_CHROMIUM.split())


@pytest.fixture
def open_report(browser, tmp_path):
    """Write a report and open it in a new tab. A script error, a dialog or a request for anything else fails."""
    context = browser.new_context()
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda request: request.url.startswith(tmp_path.as_uri()) or faults.append(request.url))

    def open_page(alignment, **options):
        path = tmp_path / f"{len(context.pages)}.html"
        lexanchor.report(alignment, path, **options)
        page = context.new_page()
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []
