"""The local page in Debian's Chromium."""

import json
import shutil
import threading
import time

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from serving import excerpt, files_of, pictures, serving

import signreenactor
from signreenactor import identity
from signreenactor.media.mocap import read_mocap
from signreenactor.media.pose import write_pose
from signreenactor.target.card import TAG
from signreenactor.target.consent import read_form, write_consent
from signreenactor.target.store import BUILT_IN
from signreenactor.training.api import Trained
from signreenactor.ui import reenact_tab, storage
from signreenactor.ui.hosting import LOCAL

CHROMIUM = shutil.which("chromium")
PATIENCE = 90_000  # milliseconds; the first result waits for numba's compiler
MARKUP = "<img src=x onerror=alert(1)> ${1+1} {{a}} **b**"

pytest_plugins = ["stand_in_hub"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs `apt install chromium`")
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(LOCAL, tmp_path_factory.mktemp("cache")) as page:
        yield page.local_url


@pytest.fixture(scope="module")
def browser(address):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, address):
    """No test may make the page ask another host for anything."""
    elsewhere = []
    context = browser.new_context(reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    context.route(
        lambda url: url.startswith("http") and not url.startswith(address),
        lambda route: (elsewhere.append(route.request.url), route.abort()),
    )
    page = context.new_page()
    page.goto(address)
    yield page
    context.close()
    assert not elsewhere


def press(page, name):
    page.get_by_role("button", name=name).filter(visible=True).first.click()


def give(page, place, *files):
    with page.expect_response(lambda response: "/upload?" in response.url):
        page.locator(f"{place} input[type=file]").set_input_files(files)


def saved(page, button, folder):
    with page.expect_download() as download:
        page.locator("button:visible, a:visible", has_text=button).first.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_an_upload_gives_a_result_that_plays_and_can_be_saved_and_deleted(page, tmp_path):
    give(page, "#source", excerpt(tmp_path / "story.mp4", 20, 32))
    expect(page.locator("#source video")).to_be_visible()
    page.get_by_role("radio", name="sky").press("Space")
    expect(page.locator("#about-signer")).to_contain_text("pale blue top")
    press(page, "Reenact")
    expect(page.locator("#report").get_by_text("before you share")).to_be_visible()
    press(page, "Play / pause")
    for video in ("#result video", "#source video"):
        page.wait_for_function(f"document.querySelector('{video}').currentTime > 0.2")
    assert page.locator("#result video").evaluate("video => video.videoWidth") == 512
    result = pictures(saved(page, "Download", tmp_path))
    assert len(result) == 12 and result[0, 480, 256].min() > 120  # the pale top

    press(page, "Delete my videos now")
    expect(page.locator("#report")).to_contain_text("deleted")
    assert not list(storage.root().glob("*/*.mp4"))


def test_a_bad_upload_gets_a_clear_message(page, tmp_path):
    (tmp_path / "diary.mp4").write_text("Dear diary")
    give(page, "#source", tmp_path / "diary.mp4")
    expect(page.locator("#source video")).to_be_attached()
    press(page, "Reenact")
    expect(page.locator("#report [role=alert]")).to_have_text(
        "diary.mp4: not a video, or too damaged to open; give a video such as MP4 or WebM"
    )


def test_the_example_starts_in_one_click_and_stop_ends_the_work(page, monkeypatch):
    ended = threading.Event()

    def endless(*_, progress, **__):
        try:
            for _ in progress(range(10**5), "Tracking", 10**5):
                time.sleep(0.01)
        finally:
            ended.set()

    monkeypatch.setattr(reenact_tab, "reenact", endless)
    press(page, "Try the example")
    expect(page.locator("#report")).to_contain_text("Reading the signs")
    press(page, "Stop")
    assert ended.wait(30)
    page.wait_for_timeout(1000)  # for the last messages to arrive
    expect(page.locator("#report").get_by_text("Stopped.")).to_be_visible()
    ended.clear()
    press(page, "Reenact")
    expect(page.locator("#report")).to_contain_text("Reading the signs")
    page.close()
    assert ended.wait(60)


def test_a_pose_file_with_a_signer_from_the_hub_whose_words_stay_text(page, hub, waving, tmp_path):
    files = files_of("sky")
    config = json.loads(files["config.json"]) | {"description": MARKUP}
    card = f"---\ntags: [{TAG}]\ndescription: {json.dumps(MARKUP)}\n---\n"
    files |= {"config.json": json.dumps(config).encode(), "README.md": card.encode()}
    hub.add("zoe/signer", files)
    press(page, "More signers")
    press(page, "Show the signers on the Hub")
    page.get_by_text(f"zoe/signer: {MARKUP}").click()
    expect(page.locator("#about-signer")).to_have_text(MARKUP)

    write_pose(tmp_path / "wave.pose", waving(4))
    page.locator("input[accept='.pose']").set_input_files(tmp_path / "wave.pose")
    expect(page.locator("#pose")).to_contain_text("wave")
    press(page, "Reenact")
    assert len(pictures(saved(page, "Download", tmp_path))) == 4
    page.reload()
    expect(page.locator("#signers label")).to_have_count(2)


def test_the_slider_changes_the_probabilities(page, tmp_path):
    page.get_by_role("tab", name="Identity").click()
    page.wait_for_function("document.querySelector('#lights video')?.currentTime > 0")
    expect(page.locator("#curves img")).to_be_visible()
    chances = page.locator("#chances tr", has_text="synthetic-2").locator("td")
    before, after = (int(text.strip("%")) for text in chances.all_inner_texts())
    assert before < 10 and after > 50
    first = read_mocap(saved(page, "changed clip", tmp_path)).markers.points
    page.get_by_role("slider", name="alpha").press("Home")
    expect(chances).to_have_text([f"{before}%", "0%"])
    assert not np.allclose(read_mocap(saved(page, "changed clip", tmp_path)).markers.points, first)


def test_ones_own_corpus_model_and_clip(page, tmp_path):
    corpus = identity.example(tmp_path / "corpus", signers=2, signs=3, takes=1)
    (corpus / "synthetic-2").rename(corpus / "R&D <b>")
    identity.fit(corpus, tmp_path / "model")
    page.get_by_role("tab", name="Identity").click()
    expect(page.locator("#chances tr")).to_have_count(7)
    press(page, "Use my own files")
    give(page, "#own-signers", shutil.make_archive(tmp_path / "all", "zip", tmp_path, "corpus"))
    expect(page.locator("#chances th[scope=row]")).to_have_text(["R&D <b>", "synthetic-1"])

    page.get_by_label("its folder on this computer").fill(f'"{tmp_path / "model"}"')
    press(page, "Open")
    expect(page.locator("#comparing")).to_contain_text("Give one clip")
    page.get_by_role("radio", name="Hide who it is").check()
    give(page, "#own-clip", clip := corpus / "synthetic-1" / "sign-01_1.trc")
    identity.apply(clip, tmp_path / "model", tmp_path / "expected.trc")
    assert saved(page, "changed clip", tmp_path).read_text() == (
        (tmp_path / "expected.trc").read_text()
    )


def copy_sky(footage, output, *, consent, on_preview, **_):
    """In place of training, which has its own tests."""
    shutil.copytree(BUILT_IN / "sky", output)
    write_consent(output, read_form(consent), "0" * 64, overwrite=True)
    on_preview(output / "portrait.png")
    return Trained(output, 1, ())


def test_check_consent_train_and_publish(page, hub, tmp_path, monkeypatch):
    monkeypatch.setattr(signreenactor, "train", copy_sky)
    page.get_by_role("tab", name="Create a target").click()
    give(page, "#footage", excerpt(tmp_path / "take.mp4", 20, 32))
    expect(page.locator("#footage")).to_contain_text("take")
    press(page, "Check the videos")
    expect(page.locator("#checking")).to_contain_text("Record about 10 minutes")

    answers = {"Your name": "Zoë", "What may people": MARKUP, "To withdraw": "Tell Zoë."}
    for label, answer in (answers | {"Save it in": str(tmp_path / "mine")}).items():
        page.get_by_label(label).fill(answer)
    train = page.get_by_role("button", name="Train", exact=True)
    train.click()
    expect(page.locator("#training")).to_contain_text("has not ticked")
    page.get_by_role("checkbox", name="I agree").check()
    train.click()
    expect(page.locator("#preview img")).to_be_visible()

    page.locator("#create").get_by_label("Name on the Hub").fill("zoe/signer")
    press(page, "More choices for the Hub")
    page.get_by_label("Hub token").fill("hf_zoe")
    press(page, "Show what would go online")
    expect(page.locator("#publishing")).to_contain_text("Nothing was sent")
    assert not hub.requests
    press(page, "Publish now")
    expect(page.locator("#publishing")).to_contain_text("Published")
    published = hub.models["zoe/signer"]
    assert published.gated == "manual"
    assert json.loads(published.files["consent.json"])["uses"] == MARKUP
    page.get_by_role("tab", name="Reenact").click()
    expect(page.locator("#about-signer")).to_contain_text(f"Zoë. Follow their rules: {MARKUP}")


def test_the_local_page_answers_only_to_this_computers_names(address):
    assert httpx.get(f"{address}config").status_code == 200
    assert httpx.get(f"{address}config", headers={"Host": "example.org"}).status_code == 400
