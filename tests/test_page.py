"""A public page, as its visitors' programs see it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
import pytest
from gradio import processing_utils, routes
from gradio_client import Client, handle_file
from serving import excerpt, files_of, pictures, serving, stored

from signreenactor import InputError, reenact
from signreenactor.media.pose import write_pose
from signreenactor.target.store import BUILT_IN
from signreenactor.ui import visits
from signreenactor.ui.hosting import LOCAL, PUBLIC, hosting_at
from signreenactor.ui.page import build, launch

pytest_plugins = ["stand_in_hub"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with serving(replace(PUBLIC, megabytes=1), tmp_path_factory.mktemp("cache")) as page:
        yield page


@pytest.fixture
def pose(waving, tmp_path):
    write_pose(tmp_path / "wave.pose", waving(3))
    return handle_file(tmp_path / "wave.pose")


def visit(page, video=None, **settings):
    client = Client(page.local_url, verbose=False, analytics_enabled=False)
    try:
        return client.predict(video, api_name="/reenact", **settings)
    finally:
        client.close()


def upload(page, name, content, headers=None):
    return httpx.post(
        f"{page.local_api_url}upload", files={"files": (name, content)}, headers=headers
    )


def test_it_is_private_and_says_where_it_runs(page):
    assert page.server_name == "127.0.0.1" and page.delete_cache
    assert not (page.analytics_enabled or page.share or page.run_history)
    assert visits.root().stat().st_mode & 0o077 == 0
    shown = str(page.config["components"])
    assert "someone else" in shown and "1 MB and 2 minutes" in shown
    assert "Create a target" not in shown and "folder on this computer" not in shown


def test_a_space_or_an_outside_address_is_public(monkeypatch):
    assert hosting_at() == hosting_at("localhost") == LOCAL
    assert hosting_at("0.0.0.0") == PUBLIC
    for name, value in [("SPACE_ID", "zoe/page"), ("GRADIO_SERVER_NAME", "0.0.0.0")]:
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert hosting_at() == PUBLIC


def test_the_local_page_is_never_launched_on_a_space(page, monkeypatch):
    local = build(LOCAL)
    monkeypatch.setenv("SPACE_ID", "zoe/page")
    with pytest.raises(InputError, match="public"):
        launch(local, prevent_thread_lock=True)


def test_four_visitors_at_once_each_get_their_own_result(page, tmp_path):
    choices = [
        {"target": "navy"},
        {"target": "sky"},
        {"target": "navy", "mirror": True},
        {"target": "sky", "label": False},
    ]
    sources = [tmp_path / str(n) / "Secret.mp4" for n in range(4)]
    for n, source in enumerate(sources):
        source.parent.mkdir()
        excerpt(source, 20 * n, 20 * n + 6 + n)
    with ThreadPoolExecutor(4) as visitors:
        replies = list(
            visitors.map(lambda s, c: visit(page, handle_file(s), **c), sources, choices)
        )
    for source, choice, (video, report) in zip(sources, choices, replies, strict=True):
        alone = reenact(source, progress=False, **choice)
        np.testing.assert_array_equal(pictures(video), pictures(alone.path))
        assert Path(video).name == "reenacted.mp4" and alone.report.headline in report


def test_an_error_is_shown_as_text_without_our_folders(page, tmp_path):
    (tmp_path / "R&D.mp4").write_text("Dear diary")
    video, report = visit(page, handle_file(tmp_path / "R&D.mp4"))
    assert video is None and "D.mp4: not a video" in report
    assert "cache" not in report and "&D" not in report


def test_the_stated_limits_hold(page, waving, tmp_path):
    assert upload(page, "large.mp4", bytes(2**20 + 1)).status_code == 413
    write_pose(tmp_path / "long.pose", waving(61, rate=0.5))
    assert "longer than 2 minutes" in visit(page, pose=handle_file(tmp_path / "long.pose"))[1]


def test_a_visitor_cannot_name_a_folder_as_the_target(page, pose, hub, monkeypatch):
    monkeypatch.chdir(BUILT_IN.parent)
    for name in (str(BUILT_IN / "sky"), "./targets/sky", "targets/sky"):
        video, report = visit(page, pose=pose, other_target=name)
        assert video is None and ("not a target" in report or "not on the Hub" in report)


def test_a_hub_id_is_fetched_without_the_owners_token(page, pose, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_zoe")
    hub.add("zoe/open", files_of("sky"))
    hub.add("zoe/private", files_of("sky"), private=True)
    hub.add("zoe/gated", files_of("sky"), gated="auto")
    video, _ = visit(page, pose=pose, other_target=" zoe/open ")
    np.testing.assert_array_equal(
        pictures(video), pictures(visit(page, pose=pose, target="sky")[0])
    )
    assert "private; check" in visit(page, pose=pose, other_target="zoe/private")[1]
    assert "is gated" in visit(page, pose=pose, other_target="zoe/gated")[1]
    assert {user for _, _, user in hub.requests} == {None}


def test_the_folder_of_uploads_is_neither_an_input_nor_listed(page):
    (name,) = upload(page, "mine.mp4", b"mine").json()
    assert visits.owner_of(name).folder in Path(name).parents
    assert upload(page, "mine.mp4", b"mine").json() != [name]
    for other in (visits.root(), Path(name).parent, __file__):
        with pytest.raises(InputError):
            visits.owner_of(str(other))
        assert httpx.get(f"{page.local_api_url}file={other}").status_code == 403


def test_no_address_is_fetched(page, hub, monkeypatch):
    """Gradio would itself refuse an address on loopback, so its fetching is watched too."""
    address, fetched = f"{hub.url}/video.mp4", []
    for module, name in [
        (processing_utils, "async_ssrf_protected_download"),
        (routes, "secure_url_stream_response"),
    ]:
        monkeypatch.setattr(module, name, lambda url, *_, **__: fetched.append(url))
    file = {"path": address, "meta": {"_type": "gradio.FileData"}}
    for data in ([file], [None, {"hidden": [file]}]):
        reply = httpx.post(f"{page.local_api_url}call/reenact", json={"data": data})
        assert reply.status_code == 422 and "fetches no addresses" in reply.text
    for route in ("file=", "file/"):
        assert httpx.get(f"{page.local_api_url}{route}{address}").status_code == 422
    with pytest.raises(Exception, match="fetches no addresses"):
        visit(page, file)
    assert not fetched and not hub.requests


def test_a_visit_is_deleted_whole_soon_after_its_last_use(page, pose):
    visit(page, pose=pose)
    mine = {"X-Visit": "mine"}
    (used,) = upload(page, "used.zip", b"used", mine).json()
    assert "reenacted.mp4" in [path.name for path in stored()]
    for each in visits._VISITS.values():
        each.last_used -= 1000
    httpx.post(f"{page.local_url}visit", headers=mine)
    visits.sweep(900)
    assert [path for path in stored() if path.is_file()] == [Path(used)]
    visits.sweep(0)
    assert stored() == []
