"""Chromium, driven against a real server."""

import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator, expect, sync_playwright

from tests.support.people import signed_in

DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 375, "height": 740}
expect.set_options(timeout=15_000)


def chromium_path(browser_type):
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), browser_type.executable_path)


@pytest.fixture(scope="module")
def chromium():
    """Playwright keeps an event loop in this thread, which Django would take for async code.

    So it stops with its file. Kept for the run, it would reach whichever files came next.
    """
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = chromium_path(playwright.chromium)
        if not Path(path).exists():
            pytest.skip("NO BROWSER: install Chromium, or run `playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, monkeypatch):
    """`browse(url, user)` opens a page as that person. An error in its console fails the test."""
    contexts, errors, click = [], [], Locator.click

    def click_and_load(locator, **options):
        """Playwright would act on the next page before its scripts have run, as no person can."""
        click(locator, **options)
        locator.page.wait_for_load_state()

    monkeypatch.setattr(Locator, "click", click_and_load)

    def note(message):
        # Chromium logs every refused request and dropped socket, which tests cause on purpose.
        expected = ("status of 4", "net::ERR_", "WebSocket connection", "Response Status Error")
        expected += ("htmx:sendError", "htmx:afterRequest", "htmx:sendAbort")
        missing_asset = "/static/" in message.location["url"] and "status of 4" in message.text
        if message.type == "error" and (
            missing_asset or not any(words in message.text for words in expected)
        ):
            errors.append(message.text)

    def open_page(url, user=None, **options):
        context = chromium.new_context(**{"viewport": DESKTOP, **options})
        contexts.append(context)
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        if user:
            cookies = signed_in(user).cookies.items()
            context.add_cookies(
                [
                    {"name": k, "value": v.value, "domain": "127.0.0.1", "path": "/"}
                    for k, v in cookies
                ]
            )
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def press(within, name, role="button"):
    within.get_by_role(role, name=name, exact=True).click()


def open_own_menu(page):
    page.locator(".own-menu summary").click()


def assert_accessible(page):
    """axe finds nothing and nothing scrolls sideways, in light and dark, on desktop and phone."""
    rules = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
    # Preloading copies stylesheets inline, which the content policy forbids.
    options = {"runOnly": rules, "resultTypes": ["violations"], "preload": False}
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            found = Axe().run(page, options=options)
            assert not found.violations_count, (
                f"{page.url} {scheme} {size}\n{found.generate_report()}"
            )
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.url
