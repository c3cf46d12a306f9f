"""The page on a free port of this computer, and what its tests give it."""

import socket
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pytest
from video_forms import encode

from signreenactor.media.video import VideoReader
from signreenactor.pipeline import EXAMPLE
from signreenactor.target.store import BUILT_IN
from signreenactor.ui import visits
from signreenactor.ui.page import build, launch


@contextmanager
def serving(hosting, folder):
    """One at a time, since Gradio has one folder for the whole process."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", str(folder))
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        page = build(hosting)
        launch(page, server_port=port, prevent_thread_lock=True, quiet=True)
        try:
            yield page
        finally:
            page.close(verbose=False)


def pictures(path, start=0, stop=None):
    with VideoReader(path) as video:
        return np.array([rgb for _, rgb in islice(video, start, stop)])


def excerpt(path, start, stop):
    return encode(path, pictures(EXAMPLE, start, stop))


def stored():
    """Everything in the page's folder."""
    return sorted(visits.root().rglob("*"))


def files_of(built_in):
    return {path.name: path.read_bytes() for path in (BUILT_IN / built_in).iterdir()}
