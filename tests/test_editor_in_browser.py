"""The editor, in a browser: every edit, on a desktop and on a phone."""

import io
import json
import re
import shutil
import time
from base64 import b64decode
from dataclasses import replace

import httpx
import numpy as np
import pytest
from browsing import PHONE, button, give, press, saved, says
from PIL import Image
from playwright.sync_api import expect
from serving import excerpt, pictures, stored

from signreenactor.cli import main
from signreenactor.editing import read_edits
from signreenactor.editing.file import KINDS
from signreenactor.media.pose import write_pose
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.hand import hand_points
from signreenactor.ui import editor, reenacting, visits
from signreenactor.ui.hosting import PUBLIC

pytest_plugins = ["browsing"]
HOSTING = PUBLIC
FRAMES = 30
SETTLED = "editor.state && !document.querySelector('#editor[aria-busy=true], [aria-busy=true]')"
FILMED_CAMERA = """() => { navigator.mediaDevices.getUserMedia = async () => {
    const video = Object.assign(document.createElement("video"), {src: "example.mp4", muted: true});
    video.currentTime = 1;
    await video.play();
    return video.captureStream();
}}"""


@pytest.fixture(scope="module")
def poses(waving, tmp_path_factory):
    """In the story, the right hand is lost for a while, and comes back flat."""
    folder, story = tmp_path_factory.mktemp("poses"), waving(FRAMES)
    story.hands[22:, 1] = story.hands[22:, 1, :1] + 48 * hand_points(np.zeros((5, 7)))
    story.evidence[8:18, Part.RIGHT_HAND] = Evidence.MISSING
    write_pose(folder / "story.pose", story)
    again = waving(8)
    again.points[:, lm.RIGHT_HAND, 1] -= 110
    write_pose(folder / "again.pose", again)
    pair = [replace(waving(FRAMES), size=(1280, 480)) for _ in range(2)]
    pair[1].points[..., 0] += 640
    write_pose(folder / "talk.pose", pair)
    return folder


def opened(page, name="Fix"):
    says(page, "#reminder", "Names that you signed are still in the video")
    press(page, name)
    settle(page)


def settle(page):
    page.evaluate("editor.changes")
    page.wait_for_function(SETTLED)


def do(page, *names):
    """By touch, where there is a touch screen."""
    for name in names:
        target = page.get_by_role("button", name=name, exact=True).and_(
            page.locator("#editor button:not([inert] *):visible")
        )
        target.tap() if page.evaluate("navigator.maxTouchPoints") else target.click()
        settle(page)


def shown(page, pane="result"):
    url = page.locator(f"[data-pane={pane}] img").get_attribute("src")
    return np.array(Image.open(io.BytesIO(b64decode(url.partition(",")[2])))).astype(int)


def changed(before, after):
    """The middle of what differs, as shares of the picture's width and height."""
    rows, columns = np.nonzero(abs(before - after).max(-1) > 30)
    assert len(rows) > 15
    return np.median(columns) / before.shape[1], np.median(rows) / before.shape[0]


def drag_handle(page, name, frames):
    handle, strip = (
        each.bounding_box()
        for each in (page.get_by_role("slider", name=name), page.locator(".strip.near"))
    )
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + 20
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + frames * strip["width"] / page.evaluate("editor.count"), y, steps=2)
    page.mouse.up()
    settle(page)


def length(page):
    return page.evaluate("editor.count")


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_every_edit_shows_and_the_saved_file_gives_the_same_video(
    visitor, poses, device, tmp_path, monkeypatch
):
    page = visitor(**device)
    give(page, "#source", poses / "story.pose")
    press(page, "Reenact")
    opened(page)
    monkeypatch.setattr(reenacting, "capture", None)  # nothing is tracked again
    unedited = page.locator("#report a[download]").evaluate("link => link.href")
    sizes = page.locator("#editor button:visible").evaluate_all(
        "all => all.flatMap(one => [one.offsetWidth, one.offsetHeight])"
    )
    assert min(sizes) >= 44 and shown(page, "source").std() > 5

    if device:
        page.locator(".near .doubt").tap()
        settle(page)
    else:
        do(page, "Next moment to check")
    first, stop = page.evaluate("editor.span")
    assert first <= 10 and stop >= 16
    before = shown(page)
    do(page, "hand: little and thumb")
    assert changed(before, shown(page))[0] < 0.5
    expect(page.locator("#editor .doubt")).to_have_count(0)
    expect(page.locator("a[download]")).to_have_count(0)
    assert httpx.get(unedited).status_code == 403
    do(page, "Undo")
    np.testing.assert_array_equal(shown(page), before)
    do(page, "Redo")
    for name in ("Turn over", "Other pose 1"):
        before = shown(page)
        do(page, name)
        assert changed(before, shown(page))[0] < 0.5
    do(page, "Face")
    for name in ("brows: raised", "mouth: wide open", "tongue: out", "cheeks: puffed"):
        before = shown(page)
        do(page, name)
        assert 0.4 < changed(before[:210], shown(page)[:210])[0] < 0.6, name
    for part in ("[data-pane=source]", "[data-pane=result]", ".strip.near"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    drag_handle(page, "End", first + 2 - stop)
    assert page.evaluate("editor.span") == [first, first + 2]
    do(page, "Cut", "Cut this part out")
    assert length(page) == FRAMES - 2
    for _ in range(first):
        page.keyboard.press("ArrowLeft")
    do(page, "One frame on", "Start here")
    drag_handle(page, "End", FRAMES)
    do(page, "Keep only this part")
    assert length(page) == FRAMES - 3

    do(page, "Start here", "One frame on", "End here", "Again")
    before = shown(page)
    page.locator("#retake input").set_input_files(poses / "again.pose")
    do(page, "Put it in")
    page.wait_for_function(f"editor.count > {FRAMES}")
    settle(page)
    assert length(page) == FRAMES - 3 - 2 + 8 + 10 and changed(before, shown(page))
    seen, at = shown(page), page.evaluate("editor.frame")

    do(page, "One frame on", "One frame on", "Start here", "End here", "Hide", "Hide this part")
    assert np.median(shown(page)) < 45
    do(page, "List")
    edits = saved(page, "Save my changes", tmp_path)
    kinds = [edit["do"] for edit in json.loads(edits.read_text())["edits"]]
    assert set(kinds) == set(KINDS) and len(kinds) == 11
    press(page, "Done")
    says(page, "#report .caption", "with 11 changes")
    video = pictures(saved(page, "Download", tmp_path))
    assert np.flatnonzero(np.median(video, (1, 2, 3)) < 45).tolist() == [at + 2]
    assert abs(video[at] - seen).mean() < 3
    output = str(tmp_path / "same.mp4")
    assert main(["reenact", str(poses / "story.pose"), "-o", output, "--edits", str(edits)]) == 0
    np.testing.assert_array_equal(pictures(output), video)


def test_edits_belong_to_their_source_through_a_reload_and_changed_inputs(page, poses, tmp_path):
    give(page, "#source", poses / "story.pose")
    press(page, "Reenact")
    opened(page, "Hide a name")
    do(page, "Hide this part", "List")
    edits = saved(page, "Save my changes", tmp_path)
    page.reload()
    says(page, "#judging", "Your changes to this video are kept")
    page.get_by_role("radio", name="sky").check()
    press(page, "Reenact")
    says(page, "#report .caption", "story.pose, signed by sky, with 1 change")

    give(page, "#source", poses / "again.pose")
    press(page, "Reenact")
    says(page, "#report .caption", re.compile("again.pose, signed by sky$"))
    opened(page)
    do(page, "List")
    page.locator("#edits input").set_input_files(edits)
    says(page, "#editor [role=alert]", re.compile("^edits.json: was made for another video"))
    (tmp_path / "cut.json").write_text(edits.read_text()[:-9])
    page.locator("#edits input").set_input_files(tmp_path / "cut.json")
    says(page, "#editor [role=alert]", re.compile("^cut.json: not JSON, or damaged"))
    do(page, "Start here", "End here", "Cut", "Keep only this part", "Cut this part out")
    says(page, "#editor [role=alert]", "leaves nothing")
    press(page, "Done")
    says(page, "#report .caption", "again.pose")

    give(page, "#source", shutil.copy(poses / "story.pose", tmp_path / "copy.pose"))
    press(page, "Reenact")
    opened(page)
    do(page, "List")
    press(page, "Take back")
    expect(page.locator(".changes li")).to_have_count(0)
    page.locator("#edits input").set_input_files(edits)
    says(page, ".changes", "Hidden")
    visits.sweep(0)
    says(page, "#visit", "Your files are deleted")
    expect(page.locator("#editor")).to_be_hidden()
    expect(page.locator(".pane img[src], video, a[download]")).to_have_count(0)


def test_in_a_conversation_she_picks_whose_hand_it_is(visitor, poses, tmp_path):
    page = visitor(**PHONE)
    give(page, "#source", poses / "talk.pose")
    press(page, "Reenact")
    opened(page)
    before = shown(page)
    do(page, "Signer on the right, left hand", "hand: five")
    assert changed(before, shown(page))[0] > 0.75
    before = shown(page)
    do(page, "Face", "Signer on the left", "mouth: wide open")
    assert changed(before, shown(page))[0] < 0.5
    do(page, "List")
    edits = json.loads(saved(page, "Save my changes", tmp_path).read_text())["edits"]
    assert [edit["person"] for edit in edits] == ["right", "left"]
    press(page, "Done")
    press(page, "If two people sign")
    page.get_by_role("radio", name="Right", exact=True).check()
    press(page, "Reenact")
    says(page, "#report .caption", "only the person on the right")
    assert pictures(saved(page, "Download", tmp_path), 0, 1).shape == (1, 512, 512, 3)


def test_a_filmed_retake_can_be_stopped_or_joined_in_and_delete_leaves_nothing(
    visitor, tmp_path, monkeypatch
):
    def held(source, progress):
        for _ in progress(iter(int, 1), "Tracking", 0):
            time.sleep(0.05)

    visits.sweep(0)
    page, story = visitor(**PHONE), excerpt(tmp_path / "story.mp4", 20, 30)
    give(page, "#source", story)
    press(page, "Reenact")
    opened(page)
    do(page, "Play or pause")
    page.wait_for_function("editor.frame === 9 && !editor.playing")
    do(page, "One frame back")
    errors = abs(pictures(story) - shown(page, "source")).mean((1, 2, 3))
    assert errors.argmin() == 8

    page.evaluate(FILMED_CAMERA)
    do(page, "Start here", "Again", "Record")
    page.wait_for_function("document.querySelector('#retake video')?.currentTime > 0")
    do(page, "Start recording", "Stop recording")
    with monkeypatch.context() as patch:
        patch.setattr(editor, "capture", held)
        do(page, "Put it in")
        says(page, "#retaking", "Reading the signs")
        do(page, "Stop")
        says(page, "#retaking", "Stopped.")
    assert length(page) == 10
    do(page, "Put it in")
    page.wait_for_function("editor.count > 12")
    settle(page)
    assert shown(page, "source").std() > 20
    do(page, "List")
    assert len(read_edits(saved(page, "Save my changes", tmp_path)).steps[0].take) > 3
    press(page, "Done")
    says(page, "#report .caption", "with 1 change")
    press(page, "Delete my videos now")
    says(page, "#visit", "is deleted")
    assert stored() == [] and not any(visit.memory for visit in visits._VISITS.values())
    page.reload()
    expect(button(page, "Reenact")).to_be_visible()
    expect(page.locator("video")).to_have_count(0)
