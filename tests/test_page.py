import socket
from pathlib import Path

import av
import pytest
from gradio_client import Client, handle_file
from test_reenact import frames_of
from video_forms import encode

from signreenactor.pipeline import EXAMPLE
from signreenactor.ui.page import build, launch


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, socket.socket() as free:
        patch.setenv("GRADIO_TEMP_DIR", str(tmp_path_factory.mktemp("cache")))
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
        free.close()
        page = build()
        launch(page, server_port=port, prevent_thread_lock=True, quiet=True)
        yield page, Client(page.local_url, verbose=False, analytics_enabled=False)
        page.close()


def test_it_is_private(served):
    page, _ = served
    assert page.server_name == "127.0.0.1" and page.max_file_size and page.delete_cache
    assert not (page.analytics_enabled or page.share or page.run_history)


def test_a_video_comes_back_with_its_report_and_without_its_name(served, tmp_path):
    source = encode(tmp_path / "Secret.mp4", frames_of(EXAMPLE)[20:25])
    video, report = served[1].predict(handle_file(source), api_name="/reenact")
    assert Path(video).name == "reenacted.mp4" and "share" in report
    with av.open(video) as container:
        assert container.streams.video[0].frames == 5


def test_an_error_is_shown_as_text(served, tmp_path):
    (tmp_path / "R&D.mp4").write_text("Dear diary")
    video, report = served[1].predict(handle_file(tmp_path / "R&D.mp4"), api_name="/reenact")
    assert video is None and "D.mp4: not a video" in report
    assert "cache" not in report and "&D" not in report
