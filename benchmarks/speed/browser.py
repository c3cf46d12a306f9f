"""The page in Chromium, from giving it a file until it shows the result."""

import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.features import NO_TIME, REENACTING, Reenacting, Sample
from benchmarks.speed.meter import Cost, end_processes, measure

PATIENCE = 180_000  # milliseconds
Timed = Callable[[], None]


@contextmanager
def serving() -> Iterator[Callable[[str, Sample], Cost]]:
    """One server for all the features, and a new visitor for each measurement."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "signreenactor", "app", "--no-browser", "--port", str(port)]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL) as server,
        sync_playwright() as driver,
    ):
        try:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            _await_port(server, port)

            def visit(name: str, sample: Sample) -> Cost:
                with browser.new_context(reduced_motion="reduce") as context:
                    context.set_default_timeout(PATIENCE)
                    page = context.new_page()
                    page.goto(f"http://127.0.0.1:{port}")
                    return measure(STEPS[name](page, sample))

            yield visit
        finally:
            end_processes()


def _await_port(server: subprocess.Popen, port: int) -> None:
    while server.poll() is None:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    raise RuntimeError("the page did not start")


def _reenact(how: Reenacting, page: Page, sample: Sample) -> Timed:
    if how.target:
        _press(page, "More signers")
        page.get_by_label("Name on the Hugging Face Hub").fill(str(getattr(sample, how.target)))
        _job(page, "#adding", page.get_by_role("button", name="Add", exact=True).click)
    if how.size:
        _press(page, "Shape, background and top")
        page.locator(f"#shape input[value='{how.size}']").check(force=True)

    def timed() -> None:
        _give(page, "#source", getattr(sample, how.source))
        _job(page, "#report", lambda: _press(page, "Reenact"))
        page.wait_for_function("document.querySelector('#result video')?.readyState", polling=50)

    return timed


def _identity(page: Page, sample: Sample) -> Timed:
    page.get_by_role("tab", name="Identity").click()
    page.locator("#lights").wait_for()
    _press(page, "Use my own files")

    def timed() -> None:
        _give(page, "#own-clip", sample.mocap)
        page.locator("#comparing .caption", has_text=re.compile(f"^{sample.mocap.name}")).wait_for()

    return timed


def _create(place: str, button: str, page: Page, sample: Sample) -> Timed:
    page.get_by_role("tab", name="Create").click()
    page.get_by_label("Save it in this folder").fill(str(sample.results / "target"))
    page.get_by_label("Minutes").fill(str(NO_TIME))

    def timed() -> None:
        _give(page, "#footage", sample.video)
        _job(page, place, lambda: _press(page, button))

    return timed


def _photo(page: Page, sample: Sample) -> Timed:
    page.get_by_role("tab", name="Create").click()
    page.get_by_label("Folder for this signer").fill(str(sample.results / "target"))

    def timed() -> None:
        _give(page, "#photo", sample.photo)
        page.get_by_role("radio", name="A computer made").check()
        _job(page, "#making", lambda: _press(page, "Make the signer"))

    return timed


def _press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).filter(visible=True).first.click()


def _give(page: Page, place: str, file: Path) -> None:
    page.locator(f"{place} input[type=file]").set_input_files(file)
    page.locator(f"{place} .names", has_text=file.name).wait_for()


def _job(page: Page, place: str, start: Callable[[], None]) -> None:
    """Start it, and see its progress bar come and go."""
    start()
    for test in ("", "!"):
        page.wait_for_function(f"{test}document.querySelector('{place} progress')", polling=50)
    if problems := page.locator(f"{place} [role=alert]:only-child").all_inner_texts():
        raise RuntimeError(problems[0])


# Each gets the page ready, and returns the part to be timed.
STEPS: dict[str, Callable[[Page, Sample], Timed]] = {
    **{name: partial(_reenact, how) for name, how in REENACTING.items() if name != "folder"},
    "photo": _photo,
    "identity": _identity,
    "check": partial(_create, "#checking", "Check the videos"),
    "train": partial(_create, "#training", "Train"),
}
