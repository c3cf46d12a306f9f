"""The public page in a browser: reenacting, the camera, Delete, and the Identity tab."""

import json
import re
import shutil
import zipfile

import av
import httpx
import numpy as np
import pytest
from browsing import MARKUP, PHONE, button, eventually, give, open_tab, press, saved, says
from PIL import Image
from playwright.sync_api import expect
from serving import excerpt, files_of, pictures, stored
from video_forms import encode

from signreenactor import identity
from signreenactor.media.pose import write_pose
from signreenactor.media.video.container import survey
from signreenactor.target.card import TAG
from signreenactor.ui import first_seconds, visits
from signreenactor.ui.hosting import PUBLIC

pytest_plugins = ["browsing", "stand_in_hub"]
DELETE = "Delete my videos now"
HOSTING = PUBLIC


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return excerpt(tmp_path_factory.mktemp("story") / "story.mp4", 20, 32)


def reenacted(page, caption):
    press(page, "Reenact")
    says(page, "#report .caption", caption)


def test_on_a_phone_a_mov_gives_a_result_in_view_that_plays_and_is_saved(visitor, story, tmp_path):
    page = visitor(**PHONE)
    give(page, "#source", shutil.copy(story, tmp_path / "IMG_0042.MOV"))
    page.get_by_role("radio", name="navy").press("ArrowRight")
    says(page, "#about-signer", "pale blue top")
    reenacted(page, "IMG_0042.MOV, signed by sky")
    expect(page.locator("#result video")).to_be_in_viewport(ratio=0.9)
    heights = page.locator(".action:visible").evaluate_all("all => all.map(b => b.offsetHeight)")
    assert min(heights) >= 44 and page.evaluate("document.body.scrollWidth") <= 390
    press(page, "Play / pause")
    for video in ("#result video", "#source video"):
        page.wait_for_function(f"document.querySelector('{video}').currentTime > 0.2")
    result = saved(page, "Download", tmp_path)
    assert "sky" in result.name and "IMG" not in result.name
    assert len(pictures(result)) == 12 and pictures(result)[0, 480, 256].min() > 120  # the top


def test_the_server_judges_files(page, story, copying, tmp_path):
    (tmp_path / "diary.mp4").write_text("Dear diary")
    give(page, "#source", tmp_path / "diary.mp4")
    says(page, "#judging [role=alert]", re.compile("^diary.mp4: not a video"))
    forms = {"a.avi": ("mpeg4", "yuv420p"), "a.MTS": ("h264", "yuv420p"), "a.gif": ("gif", "rgb8")}
    for name, (codec, pixels) in forms.items():
        give(page, "#source", encode(tmp_path / name, pictures(story), codec, pixels))
        expect(page.locator("#judging img")).to_be_visible()
        reenacted(page, name)
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_recording_is_whole_silent_and_unmirrored(page, copying):
    page.evaluate("""() => {
        const devices = navigator.mediaDevices, ask = devices.getUserMedia.bind(devices);
        devices.getUserMedia = async wanted => {
            if (wanted.audio) throw new DOMException("No microphone", "NotFoundError");
            return window.camera = await ask({video: {width: 160, height: 120}});
        };
        window.clicks = [];
        addEventListener("click", () => clicks.push(performance.now() / 1000));
    }""")
    press(page, "Record")
    page.wait_for_function("document.querySelector('#source video')?.currentTime > 0")
    press(page, "Start recording")
    page.wait_for_timeout(2000)
    press(page, "Stop recording")
    reenacted(page, "recording")
    recording, (_, start, stop, _) = copying.calls[0]["source"], page.evaluate("clicks")
    timeline = survey(recording)
    assert timeline.frame_count * timeline.step >= stop - start
    with av.open(recording) as container:
        assert not container.streams.audio
    expect(page.locator("#source video")).to_have_css("transform", "none")
    assert not page.evaluate("camera.active")


def test_delete_leaves_nothing_of_a_visit_and_all_of_another(visitor, story, copying, tmp_path):
    visits.sweep(0)
    page, other = visitor(), visitor()
    give(other, "#source", story)
    others = stored()
    expect(button(page, DELETE)).to_have_count(0)
    give(page, "#source", story)
    with copying.hold():
        press(page, "Reenact")
        says(page, "#report", "Reading the signs")
        press(page, "Stop")
        says(page, "#report", "Stopped.")
        eventually(page, lambda: not copying.running)
    give(page, "#source", shutil.copy(story, tmp_path / "second.mp4"))
    reenacted(page, "second.mp4, signed by navy")
    page.get_by_role("radio", name="sky").check()
    reenacted(page, "signed by sky")
    earlier = page.locator("#result video").evaluate("video => video.src")
    assert httpx.get(earlier).status_code == 200
    page.reload()
    give(page, "#source", story)
    with copying.hold():
        press(page, "Reenact")
        says(page, "#report", "Reading the signs")
        press(page, DELETE)
        says(page, "#visit", "is deleted")
        assert stored() == others and httpx.get(earlier).status_code == 403
        eventually(page, lambda: not copying.running)
    expect(page.locator("video")).to_have_count(0)
    expect(button(page, DELETE)).to_have_count(0)
    reenacted(other, "story.mp4")
    press(other, DELETE)
    says(other, "#visit", "is deleted")
    assert stored() == []


def test_a_result_belongs_to_the_inputs_on_screen(page, story, copying, tmp_path):
    give(page, "#source", story)
    for name in ("Trim, hide", "More settings", "More signers"):
        press(page, name)
    page.get_by_label("Name on the Hugging Face Hub").fill("no such signer")
    press(page, "Add")
    says(page, "#adding", "not a target")
    with copying.hold():
        press(page, "Reenact")
        says(page, "#report", "Reading the signs")
        page.get_by_label("Keep only this part").fill("0:00-0:00.2")
        says(page, "#report", "will show here")
        eventually(page, lambda: not copying.running)
    reenacted(page, "story.mp4, signed by navy, only 0:00-0:00.2")
    assert copying.calls[-1]["trim"] == (0, 0.2)
    page.get_by_label("Swap left and right").check()
    expect(button(page, "Download")).to_have_count(0)
    with copying.hold():
        press(page, "Reenact")
        says(page, "#report", "Reading the signs")
        press(page, "Try the example")
        eventually(page, lambda: copying.calls[-1]["source"].name == "example.mp4")
    says(page, "#report .caption", re.compile("^example.mp4, .* left and right swapped"))
    assert saved(page, "Download", tmp_path).stat().st_size > story.stat().st_size
    page.get_by_label("Hide these parts").fill("soon")
    press(page, "Reenact")
    says(page, "#report [role=alert]", re.compile('^"Hide these parts" soon: not a start'))


def test_expiry_and_a_lost_server_are_said(page, story, copying):
    give(page, "#source", story)
    reenacted(page, "story.mp4")
    page.route("**/visit", lambda route: route.abort())  # so that Download is the first to know
    visits.sweep(0)
    press(page, "Download")
    says(page, "#report", "Your files are deleted")
    page.unroute("**/visit")
    expect(page.locator("video")).to_have_count(0)

    give(page, "#source", story)
    with copying.hold():
        press(page, "Reenact")
        says(page, "#report", "Reading the signs")
        page.route("**/visit", lambda route: route.abort())
        says(page, "#report [role=alert]", "lost its server")
        page.unroute("**/visit")
        press(page, "Reenact")
        says(page, "#report", "Reading the signs")
        page.close()
        eventually(page.context.new_page(), lambda: not copying.running)


def test_a_hanging_hub_can_be_stopped_and_its_words_stay_text(page, hub, waving, copying, tmp_path):
    files = files_of("sky")
    config = json.loads(files["config.json"]) | {"description": MARKUP}
    card = f"---\ntags: [{TAG}]\ndescription: {json.dumps(MARKUP)}\n---\n"
    files |= {"config.json": json.dumps(config).encode(), "README.md": card.encode()}
    hub.add("zoe/signer", files)
    press(page, "More signers")
    hub.answering.clear()
    press(page, "Show the signers on the Hub")
    press(page, "Stop")
    says(page, "#finding", "Stopped.")
    hub.answering.set()
    press(page, "Show the signers on the Hub")
    press(page, f"zoe/signer: {MARKUP}")
    expect(page.locator("#about-signer")).to_have_text(MARKUP)
    write_pose(tmp_path / "wave.pose", waving(4))
    give(page, "#source", tmp_path / "wave.pose")
    reenacted(page, "wave.pose, signed by signer")


def test_identity_shows_an_independent_judge_and_only_the_clip_on_screen(page, tmp_path):
    visits.sweep(0)
    corpus = identity.example(tmp_path / "corpus", signers=2, signs=2, takes=2)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("README.txt", "Our corpus")
        for clip in corpus.glob("*/*"):
            signer = clip.parent.name.replace("synthetic-2", "Zoë <b>")
            archive.writestr(f"corpus\\{signer}\\{clip.name}", clip.read_bytes())
    open_tab(page, "Identity")
    says(page, "#comparing", "hides nobody")
    says(page, "#chances", "synthetic-1 (true)")
    page.wait_for_function("document.querySelector('#lights video')?.currentTime > 0")
    steered = saved(page, "changed clip", tmp_path)
    page.get_by_role("radio", name="A person").check()
    says(page, "#comparing", "no fingers")
    page.get_by_role("radio", name="Dots").check()

    press(page, "Use my own files")
    give(page, "#own-clip", clip := corpus / "synthetic-1" / "sign-01_2.trc")
    expect(page.locator("a[download^=not-hidden]")).to_have_count(0)
    says(page, "#comparing", "cannot say who is signing")
    page.get_by_label("Clip", exact=True).click()
    page.keyboard.press("Tab")
    expect(page.get_by_role("option")).to_have_count(0)
    hidden = saved(page, "changed clip", tmp_path)
    says(page, "#comparing .caption", re.compile(f"^{clip.name}, hidden at strength 1"))
    identity.apply(clip, output=tmp_path / "expected.trc")
    assert hidden.read_text() == (tmp_path / "expected.trc").read_text()
    assert steered.name.startswith("not-hidden") and hidden.name.startswith("hidden")

    give(page, "#own-signers", tmp_path / "all.zip")
    says(page, "#opening", "README.txt")
    page.get_by_role("radio", name="Move like a signer").check()
    page.get_by_label("Signer", exact=True).click()
    expect(page.get_by_role("option")).to_have_text([re.compile("Zoë <b>"), re.compile("-1")])
    page.get_by_role("option", name="Zoë").click()
    says(page, "#comparing", "moving like Zoë <b>")
    press(page, DELETE)
    says(page, "#visit", "is deleted")
    says(page, "#comparing", "Show the result")
    expect(page.get_by_label("Clip", exact=True)).to_have_value(re.compile("^synthetic-1/"))
    assert stored() == []


def test_shape_background_and_top_are_chosen_by_sight_and_drawn(visitor, waving, tmp_path):
    page = visitor(**PHONE)
    write_pose(tmp_path / "wave.pose", waving(2))
    Image.new("RGB", (40, 30), (200, 0, 0)).save(tmp_path / "red.png")
    give(page, "#source", tmp_path / "wave.pose")
    press(page, "Shape, background")
    page.get_by_role("radio", name="Wide", exact=True).check()
    page.locator("#backdrop").get_by_role("radio", name="Green").check()
    page.locator("#top").get_by_role("radio", name="White").check()
    swatch = "span => getComputedStyle(span, '::before').backgroundColor"
    assert page.locator("#backdrop .selected span").evaluate(swatch) == "rgb(47, 158, 85)"
    reenacted(page, "1280x720 pixels, with another background, with another top")
    picture = pictures(saved(page, "Download", tmp_path))[0].astype(int)
    assert picture.shape == (720, 1280, 3) and picture[400, 640].min() > 120
    assert abs(picture[360, 20] - (47, 158, 85)).max() < 6
    give(page, "#background", tmp_path / "red.png")
    reenacted(page, "wave.pose")
    assert abs(pictures(saved(page, "Download", tmp_path))[0, 360, 20] - [200, 0, 0]).max() < 6


def test_a_long_videos_first_seconds_play_while_the_rest_is_made(page, story, copying, monkeypatch):
    monkeypatch.setattr(first_seconds, "LONG", 0.3)
    monkeypatch.setattr(first_seconds, "SHOWN", 0.19)
    give(page, "#source", story)
    press(page, "Trim, hide")
    page.get_by_label("Keep only this part").fill("0.08-")
    page.get_by_label("Hide these parts").fill("0-0.12; 0.24-0.4")
    with copying.hold():
        press(page, "Reenact")
        says(page, "#report", "The rest is being made")
        page.wait_for_function("document.querySelector('#report video').currentTime > 0")
        expect(button(page, "Download")).to_have_count(0)
        start = pictures(next(path for path in stored() if path.name == "first-seconds.mp4"))
        assert [np.median(picture) < 45 for picture in start] == [1, 0, 0, 0, 1]
    says(page, "#report .caption", "story.mp4")
    expect(page.locator("#report video")).to_have_count(1)
