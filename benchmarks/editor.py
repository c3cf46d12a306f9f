"""How soon the page's editor shows a change, on videos joined and repeated to one minute.

    python -m benchmarks.editor FOLDER

Each time runs from the press until the browser has decoded the new picture. CPU is the server's.
"""

import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.samples import sample_of
from signreenactor.footage.chunks import find_videos
from signreenactor.pipeline import EXAMPLE
from signreenactor.ui.page import build, launch

SECONDS, PLACES = 60, 5
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}
EDITS = {
    "Hand": ["hand: claw", "Turn over", "Other pose 1"],
    "Face": ["brows: raised"],
    "Hide": ["Hide this part", "Undo"],
    "Cut": ["Cut this part out", "Keep only this part", "Undo"],
}
SHOWN = """async () => {
    await editor.changes;
    await editor.panes[1].showing;
    await editor.panes[1].image.decode();
}"""
TIMED = f"""async button => {{
    const start = performance.now();
    button.click();
    await ({SHOWN})();
    return (performance.now() - start) / 1000;
}}"""


def button(page: Page, name: str):
    return page.get_by_role("button", name=name, exact=True).filter(visible=True)


def timed(page: Page, name: str) -> tuple[float, float]:
    page.evaluate("editor.panes[0].showing")
    if page.evaluate("editor.tool") == "hand":
        page.locator(".readings:not([inert]) .tile").first.wait_for()
    cpu = time.process_time()
    return button(page, name).evaluate(TIMED), time.process_time() - cpu


def main(folder: Path) -> None:
    server = build()
    launch(server, prevent_thread_lock=True, quiet=True)
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as driver:
        sample = sample_of(find_videos([folder]), SECONDS, None, Path(scratch, "sample"))
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(**PHONE)
        page.set_default_timeout(900_000)
        page.goto(server.local_url)
        page.locator("#source input").set_input_files(sample.video)
        button(page, "Reenact").click()
        button(page, "Fix").wait_for()
        start, cpu = time.monotonic(), time.process_time()
        button(page, "Fix").click()
        page.wait_for_function("editor.panes.every(pane => pane.image.src)")
        times["opening"].append((time.monotonic() - start, time.process_time() - cpu))
        page.locator("[data-chart=hand] .tile").first.wait_for()
        for place in range(PLACES):
            for tool, names in EDITS.items():
                page.evaluate(f"editor.go(Math.round(editor.count * {(place + 0.5) / PLACES}))")
                button(page, tool).click()
                for name in names:
                    if name != "Other pose 1" or has_another_reading(page):
                        times[name].append(timed(page, name))
        button(page, "Again").click()
        page.locator("#retake input").set_input_files(EXAMPLE)
        button(page, "Put it in").click()
        page.wait_for_function("editor.state.edits.at(-1).do === 'retake'")
        timed(page, "Undo")
        times["Redo of a retake"].append(timed(page, "Redo"))
    server.close(verbose=False)
    print(f"Load average {psutil.getloadavg()[0]:.1f}\n")
    print("| Change | Median s | Longest s | Median CPU-s | Longest CPU-s |\n|---|---|---|---|---|")
    for name, pairs in times.items():
        figures = (
            f"{of(column):.2f}" for column in zip(*pairs, strict=True) for of in (median, max)
        )
        print(f"| {name} | {' | '.join(figures)} |")


def has_another_reading(page: Page) -> bool:
    page.locator(".readings:not([inert]) .tile").first.wait_for()
    return bool(button(page, "Other pose 1").count())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
