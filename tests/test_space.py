"""Deploying to the stand-in Hub, and drawing under an imitation of ZeroGPU."""

import os
import pickle
import runpy
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import requires
from pathlib import Path

import numpy as np
import pytest
from gradio.context import LocalContext
from gradio_client import Client, handle_file
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement
from serving import files_of, pictures, serving

from signreenactor import reenact
from signreenactor.media.pose import write_pose
from signreenactor.rendering.head2head.generator import SIZE, Generator, Layout
from signreenactor.rendering.head2head.model import Head2Head
from signreenactor.target.store import open_target
from signreenactor.ui.hosting import PUBLIC

pytest_plugins = ["stand_in_hub"]
deploy = runpy.run_path(str(Path(__file__).parents[1] / "spaces" / "deploy.py"))["main"]


@pytest.fixture(autouse=True)
def log_in(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_zoe")


def test_what_is_deployed_builds_a_public_page_by_itself(hub, tmp_path):
    assert deploy(["zoe/page", "--hardware", "zero-a10g"]) == 0
    space = hub.spaces["zoe/page"]
    assert (space.settings["sdk"], space.settings["hardware"]) == ("gradio", "zero-a10g")
    card = SpaceCard(space.files["README.md"].decode()).data
    lines = space.files["requirements.txt"].decode().splitlines()
    wanted = {r.name: r for r in (Requirement(line) for line in lines if line[0] != "#")}
    assert {r.name for r in map(Requirement, requires("signreenactor")) if not r.marker} < {*wanted}
    assert card.sdk_version in wanted["gradio"].specifier

    for name, content in space.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    code = (
        f"import runpy; page = runpy.run_path({card.app_file!r})['demo']; import signreenactor; "
        "print(page.hosting.public, page.hosting.gpu.__name__, signreenactor.targets()[0].portrait)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.startswith(f"True GPU {tmp_path}{os.sep}")


def test_a_space_is_replaced_only_when_asked(hub, capsys):
    space = hub.add("zoe/page", {"signreenactor/old.py": b""}, "space")
    assert deploy(["zoe/page", "--dry-run"]) == 0 and not hub.requests
    assert "signreenactor/ui/page.py" in capsys.readouterr().out
    assert deploy(["zoe/page"]) == 1 and "--overwrite" in capsys.readouterr().err
    assert "app.py" not in space.files
    assert deploy(["zoe/page", "--overwrite"]) == 0
    assert "app.py" in space.files and "signreenactor/old.py" not in space.files


def test_only_drawing_is_a_gpu_call_and_not_for_a_built_in(hub, waving, tmp_path):
    calls = []

    def gpu(duration):
        def decorate(draw):
            def call(*arguments):
                calls.append((LocalContext.request.get(None), duration(*arguments)))
                yield from draw(*pickle.loads(pickle.dumps(arguments)))

            return call

        return decorate

    plate = np.zeros((SIZE, SIZE, 3), np.uint8)
    network = Head2Head.of(Generator(Layout(4, 1, 1)), plate, open_target().proportions, "A test.")
    network.save_pretrained(tmp_path / "network")
    trained = {path.name: path.read_bytes() for path in (tmp_path / "network").iterdir()}
    hub.add("zoe/signer", files_of("sky") | trained)
    write_pose(tmp_path / "wave.pose", waving(3))
    given = {"pose": handle_file(tmp_path / "wave.pose"), "api_name": "/reenact"}
    with serving(replace(PUBLIC, gpu=gpu), tmp_path / "cache") as page:
        client = Client(page.local_url, verbose=False, analytics_enabled=False)
        assert client.predict(None, target="sky", **given)[0] and not calls
        lent, _ = client.predict(None, other_target="zoe/signer", **given)
        client.close()
    ((visitor, seconds),) = calls
    assert visitor.session_hash == client.session_hash and 0 < seconds < 60
    alone = reenact(tmp_path / "wave.pose", tmp_path / "network", progress=False)
    np.testing.assert_array_equal(pictures(lent), pictures(alone.path))
