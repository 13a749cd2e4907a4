"""Headless browsers, offline and with scrollbars that take room, for tests in any folder.

So that no test races the browser, a page is handed over once its snippets have inflated, and
nothing in it is animated.
"""

import os
import shutil

import pytest
import reader

DESKTOP = {"width": 1280, "height": 1000}


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        reason = f"no browser: none of {', '.join(names)} is on PATH"
        (pytest.fail if os.environ.get("ROCWISE_REQUIRE_BROWSER") else pytest.skip)(reason)
    return path


def _saved(html, folder):
    path = folder / f"page-{len([*folder.iterdir()])}.html"
    path.write_text(html, encoding="utf-8")
    return path.as_uri()


@pytest.fixture(scope="session")
def chromium():
    path = _program("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=[
                "--disable-gpu",
                "--disable-quic",
                # In a process of its own, a sandboxed frame learns its size and place late.
                "--disable-site-isolation-trials",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                *quiet,
            ],
            ignore_default_args=["--hide-scrollbars"],
        )


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    path = _program("firefox", "firefox-esr")
    from firefox import launch

    with launch(path, tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.fixture
def show(chromium, tmp_path):
    """Open HTML in Chromium. The test fails if the page complains or asks for anything."""
    contexts, faults = [], []

    def open_page(html, viewport=DESKTOP, **options):
        url, options = _saved(html, tmp_path), {"reduced_motion": "reduce", **options}
        contexts.append(chromium.new_context(offline=True, viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append("a dialog"), dialog.dismiss()))
        page.on("request", lambda asked: asked.url == url or faults.append(asked.url))
        page.goto(url)
        reader.await_frames(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(params=["chromium", "firefox"])
def show_in_each(request, tmp_path):
    """`show`, once in each browser. A test may use only the methods of `firefox.View`."""
    if request.param == "chromium":
        yield request.getfixturevalue("show")
        return
    browser, pages = request.getfixturevalue("firefox"), []
    browser.complaints.clear()

    def open_page(html, viewport=DESKTOP):
        pages.append(browser.open(_saved(html, tmp_path), viewport))
        reader.await_frames(pages[-1])
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert browser.complaints == []
