"""Fixtures and steps for driving the page in Debian's Chromium.

A test module has `pytest_plugins = ["browsing"]`, and names the page's `HOSTING`.
"""

import shutil
import threading
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright
from serving import serving

from signreenactor.pipeline.capture import Capture
from signreenactor.pipeline.result import Result
from signreenactor.review.report import Report
from signreenactor.ui import reenacting

CHROMIUM = shutil.which("chromium")
FAKE_CAMERA = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
PATIENCE = 90  # seconds; the first result waits for numba's compiler
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}
MARKUP = "<img src=x onerror=alert(1)> ${1+1} {{a}} **b**"

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="module")
def address(request, tmp_path_factory):
    with serving(request.module.HOSTING, tmp_path_factory.mktemp("cache")) as page:
        yield page.local_url


@pytest.fixture(scope="module")
def browser(address):
    if not CHROMIUM:
        pytest.skip("needs `apt install chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FAKE_CAMERA)


@pytest.fixture
def visitor(browser, address):
    """Opens the page in a new browser. No script may fail, or ask another host for anything."""
    faults = []

    def note(request):
        if request.url.startswith("http") and not request.url.startswith(address):
            faults.append(request.url)

    with ExitStack() as stack:

        def visit(**device):
            context = stack.enter_context(browser.new_context(reduced_motion="reduce", **device))
            context.set_default_timeout(1000 * PATIENCE)
            context.on("request", note)
            context.on("weberror", lambda error: faults.append(error.error))
            page = context.new_page()
            page.goto(address)
            return page

        yield visit
    assert not faults


@pytest.fixture
def page(visitor):
    return visitor()


class SlowWork:
    """Lasts while `hold` is in force, and can be stopped as real work can."""

    def __init__(self):
        self.calls, self.running, self._held = [], 0, threading.Event()

    @contextmanager
    def hold(self):
        self._held.set()
        try:
            yield
        finally:
            self._held.clear()

    def wait(self, progress, stage):
        self.running += 1
        try:
            for _ in progress(iter(self._held.is_set, False), stage, 10**4):
                time.sleep(0.05)
        finally:
            self.running -= 1


@pytest.fixture
def copying(monkeypatch):
    """In place of reenacting, a copy of the source. `calls` has each call's signer and settings."""
    work = SlowWork()

    def reenact(kept, signers, output, *, progress, **settings):
        work.calls.append(settings | {"source": kept.source, "signer": signers[0]})
        shutil.copy(kept.source, output)
        work.wait(progress, "Tracking")
        return Result(output, Report(1))

    def capture(source, *_, **__):
        return Capture(source, (SimpleNamespace(times=[0]),), (None,), 1, (0, 1))

    monkeypatch.setattr(reenacting, "capture", capture)
    monkeypatch.setattr(reenacting, "reenact", reenact)
    return work


def button(page, name):
    return page.get_by_role("button", name=name).filter(visible=True)


def press(page, name):
    exact = page.get_by_role("button", name=name, exact=True).filter(visible=True)
    (exact if exact.count() else button(page, name)).first.click()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def give(page, place, file):
    page.locator(f"{place} input[type=file]").set_input_files(file)
    expect(page.locator(f"{place} .names")).to_have_text(file.name)


def saved(page, name, folder):
    with page.expect_download() as download:
        press(page, name)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def says(page, place, text):
    expect(page.locator(place)).to_contain_text(text)


def eventually(page, test):
    deadline = time.monotonic() + PATIENCE
    while not test():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
