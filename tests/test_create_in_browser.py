"""The local page in a browser: consent, training that pauses, and publishing."""

import json
import re
import shutil
from dataclasses import replace

import httpx
import pytest
from browsing import MARKUP, SlowWork, button, eventually, give, open_tab, press, saved, says
from photographer import photograph
from PIL import Image
from playwright.sync_api import expect
from serving import excerpt
from test_consent import CONSENT

import signreenactor
from signreenactor import identity
from signreenactor.footage.chunks import track_footage
from signreenactor.progress import silent
from signreenactor.target.consent import read_consent, write_consent
from signreenactor.target.store import BUILT_IN, targets
from signreenactor.training.api import Trained
from signreenactor.training.run_directory import CHECKPOINT, Effort, run_directory_of, write_effort
from signreenactor.ui.footage_step import footage_digest
from signreenactor.ui.hosting import LOCAL

pytest_plugins = ["browsing", "stand_in_hub"]
SHOW, SEND, ADD_FORM = "Show what would go online", "Publish now", "Only add the form"
MAKE = "Make the signer"
HOSTING = LOCAL


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    """Each actor's folder."""
    folders = {name: tmp_path_factory.mktemp(name) for name in ("zoe", "max")}
    for start, folder in enumerate(folders.values(), 20):
        excerpt(folder / "take.mp4", start, start + 4)
    return folders


@pytest.fixture(autouse=True)
def own_computer(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGNREENACTOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def untrained(folder, footage):
    shutil.copytree(BUILT_IN / "sky", folder, ignore=shutil.ignore_patterns("consent.json"))
    (folder / "footage.sha256").write_text(digest := footage_digest(footage))
    return digest


@pytest.fixture
def training(monkeypatch):
    """In place of training, which has its own tests."""
    work = SlowWork()

    def train(footage, output, *, progress, on_preview, **settings):
        work.calls.append(settings)
        on_preview(BUILT_IN / "sky" / "portrait.png")
        run_directory_of(output).mkdir(exist_ok=True)
        try:
            work.wait(progress, "Training")
        finally:
            (run_directory_of(output) / CHECKPOINT).touch()
            write_effort(run_directory_of(output), Effort(120, 90))
        untrained(output, footage)
        return Trained(output, 1, ())

    monkeypatch.setattr(signreenactor, "train", train)
    return work


def fill(page, **boxes):
    labels = {"videos": "Or their folder", "output": "Save it in", "repo": "Name on the Hub"}
    for key, text in boxes.items():
        page.locator("#create").get_by_label(labels.get(key, key)).first.fill(str(text))


def choose(page, access):
    page.get_by_role("radio", name=re.compile(f"^{access}")).check()


def agree(page):
    return page.get_by_role("checkbox", name="I agree")


def sign(page, name, access):
    fill(page, **{"Your name": name, "What may people": MARKUP, "To withdraw": "Tell me."})
    choose(page, access)
    agree(page).check()


def test_the_digest_that_ties_a_form_is_trainings_own(videos, tmp_path):
    (tmp_path / "notes.mp4").write_text("Not a video")
    footage = [videos["zoe"], tmp_path / "notes.mp4"]
    assert footage_digest(footage) == track_footage(footage, silent).digest


def test_only_the_form_on_screen_is_published(page, hub, training, videos, tmp_path):
    open_tab(page, "Create a target")
    expect(page.locator("#access input:checked")).to_have_count(0)
    give(page, "#footage", videos["zoe"] / "take.mp4")
    press(page, "Check the videos")
    says(page, "#checking", "Record about 10 minutes")
    fill(page, output=(folder := tmp_path / "mine"), repo="zoe/signer")
    sign(page, "Zoë", "On request")
    press(page, "Train")
    says(page, "#training", "Who may download: on request")
    expect(page.locator("#preview img")).to_be_visible()

    press(page, SHOW)
    says(page, "#showing", "on request")
    choose(page, "Nobody")
    expect(button(page, SEND)).to_have_count(0)
    press(page, SHOW)
    says(page, "#showing [role=alert]", "nobody may download it")
    assert read_consent(folder).access == "nobody"
    choose(page, "Anyone")
    agree(page).uncheck()
    press(page, SHOW)
    says(page, "#showing [role=alert]", "has not ticked")
    assert read_consent(folder) is None

    choose(page, "With terms")
    agree(page).check()
    press(page, SHOW)
    says(page, "#showing [role=alert]", "is not the one saved")
    press(page, "Check the form")
    says(page, "#asking", "is saved")
    press(page, SHOW)
    says(page, "#showing table", MARKUP)
    expect(page.locator("#showing img")).to_be_visible()
    expect(page.locator("#showing")).not_to_contain_text("pipeline_tag")
    shutil.copy(BUILT_IN / "navy" / "portrait.png", folder)
    press(page, SEND)
    says(page, "#sending", "changed since it was shown")
    press(page, SHOW)
    press(page, SEND)
    says(page, "#sending", 'in "Hub token"')
    assert not hub.requests
    press(page, "More choices for the Hub")
    page.locator("#create").get_by_label("Hub token").fill("hf_zoe")
    press(page, SEND)
    says(page, "#sending", "Published")
    published = hub.models["zoe/signer"]
    assert published.gated == "auto"
    assert json.loads(published.files["consent.json"])["uses"] == MARKUP

    (tmp_path / "zoe").mkdir()  # a folder with the owner's name, and a gate that needs her token
    open_tab(page, "Reenact")
    says(page, "#about-signer", f"Zoë. Follow their rules: {MARKUP}")
    press(page, "More signers")
    press(page, "Show the signers on the Hub")
    press(page, "zoe/signer (ask first)")
    says(page, "#adding", "Added zoe/signer")


def test_a_form_is_tied_only_to_its_own_actors_target(page, videos, tmp_path):
    digest = untrained(folder := tmp_path / "mine", [videos["zoe"]])
    open_tab(page, "Create a target")
    press(page, "More choices")
    page.get_by_label("Replace the target").check()
    fill(page, output=folder)
    sign(page, "Max", "Anyone")
    press(page, ADD_FORM)
    says(page, "#adding-form", "give the videos that it was trained on")
    fill(page, videos=videos["max"])
    expect(agree(page)).not_to_be_checked()
    agree(page).check()
    give(page, "#footage", videos["max"] / "take.mp4")
    expect(agree(page)).not_to_be_checked()
    agree(page).check()
    press(page, ADD_FORM)
    says(page, "#adding-form", "trained on other videos")
    press(page, "Check the form")
    says(page, "#asking", "not saved yet")
    assert read_consent(folder) is None

    write_consent(folder, CONSENT, digest)
    press(page, "Open mine")
    expect(page.get_by_label("Your name")).to_have_value(CONSENT.name)
    choose(page, "Nobody")
    press(page, ADD_FORM)
    says(page, "#adding-form", "Who may download: nobody")
    agree(page).uncheck()
    press(page, ADD_FORM)
    says(page, "#adding-form", "has no consent")
    agree(page).check()
    press(page, ADD_FORM)
    says(page, "#adding-form", "is saved")
    choose(page, "Anyone")
    fill(page, **{"Today, as": "soon"})
    press(page, ADD_FORM)
    says(page, "#adding-form", "not clear")
    assert read_consent(folder) == replace(CONSENT, access="nobody", footage_sha256=digest)


def test_paused_training_keeps_its_form_even_one_filled_in_meanwhile(
    visitor, training, videos, tmp_path
):
    page = visitor(color_scheme="dark")
    open_tab(page, "Create a target")
    border = agree(page).evaluate("box => getComputedStyle(box).borderColor")
    assert min(map(int, re.findall(r"\d+", border))) > 150
    fill(page, videos="~Videos", output=(folder := tmp_path / "mine"))
    press(page, "Train")
    says(page, "#training [role=alert]", "did you mean ~/Videos")
    for minutes in ("0", ""):
        fill(page, videos=videos["zoe"], Minutes=minutes)
        press(page, "Train")
        says(page, "#training [role=alert]", 'in "Minutes"')
    fill(page, Minutes=7)
    with training.hold():
        press(page, "Train")
        says(page, "#training", "Learning")
        sign(page, "Zoë", "Anyone")
        press(page, "Stop")
        says(page, "#training", "1.5 of 7 minutes are kept (120 steps)")
        press(page, "Train")
        says(page, "#training", "Learning")
        page.reload()
        eventually(page, lambda: not training.running)
        open_tab(page, "Create a target")
        expect(page.get_by_label("Minutes")).to_have_value("7")
        expect(agree(page)).to_be_checked()

        page = visitor()
        open_tab(page, "Create a target")
        says(page, "#earlier", "is paused. 1.5 of 7 minutes are kept")
        fill(page, videos=videos["zoe"], output=folder)
        press(page, "Train")
        says(page, "#training [role=alert]", "has the form of Zoë, but step 2 is empty")
        press(page, "Open mine")
        expect(page.get_by_label("Your name")).to_have_value("Zoë")
        press(page, "Train")
        says(page, "#training", "Learning")
        choose(page, "Nobody")
        press(page, "Check the form")
        says(page, "#asking", "It will be saved")
    says(page, "#training", "Who may download: nobody")
    assert read_consent(folder).access == "nobody" and training.calls[-1]["minutes"] == 7
    page.reload()
    expect(page.locator("#signers label")).to_have_text([*(t.name for t in targets()), "mine"])


def test_a_model_in_a_folder_lasts_while_its_name_is_on_screen(page, tmp_path):
    corpus = identity.example(tmp_path / "corpus", signers=2, signs=3, takes=1)
    identity.fit(corpus, tmp_path / "model")
    open_tab(page, "Identity")
    press(page, "Use my own files")
    (folder := page.get_by_label("its folder on this computer")).fill(f'"{tmp_path / "model"}"')
    press(page, "Open")
    says(page, "#comparing", "Give one clip")
    give(page, "#own-clip", clip := corpus / "synthetic-1" / "sign-01_1.trc")
    says(page, "#comparing", "moving like synthetic-2 by 10")
    (alpha := page.get_by_role("spinbutton", name="alpha")).fill("")
    says(page, "#comparing [role=alert]", "Write a number from -20 to 20")
    alpha.fill("3")
    says(page, "#comparing", "by 3")
    identity.apply(clip, tmp_path / "model", tmp_path / "expected.trc", "synthetic-2", 3)
    assert saved(page, "changed clip", tmp_path).read_text() == (
        (tmp_path / "expected.trc").read_text()
    )
    folder.fill("elsewhere")
    expect(button(page, "Download")).to_have_count(0)


def test_the_local_page_answers_only_to_this_computers_names(address):
    for path in ("config", "visit"):
        assert httpx.get(address + path).status_code == 200
        assert httpx.get(address + path, headers={"Host": "example.org"}).status_code == 400


def test_one_photo_makes_a_signer_only_with_a_yes_for_that_photo(page, tmp_path):
    for name in ("navy", "sky"):
        Image.fromarray(photograph(name)).save(tmp_path / f"{name}.png")
    open_tab(page, "Create a target")
    says(page, "#create", "A friend's face makes your friend appear to say this")
    give(page, "#photo", tmp_path / "sky.png")
    press(page, MAKE)
    says(page, "#making [role=alert]", "Who is in the photo?")
    choose(page, "A computer made")
    give(page, "#photo", tmp_path / "navy.png")
    expect(page.locator("#photo-who input:checked")).to_have_count(0)

    choose(page, "A real person")
    fill(page, **{"Folder for": (folder := tmp_path / "photo-signer")})
    form = page.locator("#photo-form")
    for label, text in {"Your name": "Zoë", "What may": MARKUP, "To withdraw": "Tell me."}.items():
        form.get_by_label(label).fill(text)
    form.get_by_role("radio", name="With terms").check()
    press(page, MAKE)
    says(page, "#making [role=alert]", "has not ticked")
    agree(form).check()
    press(page, MAKE)
    expect(page.locator("#making img")).to_be_visible()
    consent = read_consent(folder)
    assert (consent.name, consent.uses, consent.made_from) == ("Zoë", MARKUP, "photo")
    press(page, MAKE)
    says(page, "#making [role=alert]", "has a signer")

    page.reload()
    open_tab(page, "Create a target")
    expect(form.get_by_label("Your name")).to_have_value("Zoë")
    press(page, "Open photo-signer")
    expect(page.locator("#form-name").get_by_label("Your name")).to_have_value("Zoë")
    fill(page, repo="zoe/signer")
    press(page, SHOW)
    says(page, "#showing table", "One photo")
    page.locator("#agree input").uncheck()
    press(page, "Check the form")
    says(page, "#asking", "has no consent")
    assert read_consent(folder) is None
