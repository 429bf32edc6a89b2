"""The installed Chromium, on a page that fails its test on any console error or policy violation."""

import shutil
from contextlib import contextmanager

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
expect = playwright.expect

WIDE = {"width": 1280, "height": 860}
PHONE = {"width": 375, "height": 740}
_PATIENCE_MS = 60_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
# Chromium logs every refusal, even one that the page asked for and shows.
_EXPECTED = ("the server responded with a status of 422", "net::ERR_INTERNET_DISCONNECTED")


def require_chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("No chromium is on PATH.")


@contextmanager
def opened(api, locale="en-US", viewport=WIDE):
    faults = []
    expect.set_options(timeout=_PATIENCE_MS)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=require_chromium(), args=_QUIET)
        page = browser.new_context(base_url=str(api.base_url), locale=locale, viewport=viewport).new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(f"/?token={api.token}")
        try:
            yield page
        finally:
            browser.close()
            assert [fault for fault in faults if not any(known in fault for known in _EXPECTED)] == []


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def drop(page, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const sent = new DataTransfer(); sent.items.add(new File([text], name)); return sent; }",
        [name, text],
    )
    page.locator(".dropzone").dispatch_event("drop", {"dataTransfer": files})


def report(page):
    return page.frame_locator("iframe").locator("body")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
