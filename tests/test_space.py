"""Deploying to the stand-in Hub, and drawing under an imitation of ZeroGPU."""

import os
import pickle
import runpy
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace

import gradio as gr
import numpy as np
import pytest
from gradio.context import LocalContext
from gradio_client import Client, handle_file
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement
from serving import files_of, pictures, serving
from test_consent import CONSENT, DIGEST

from signreenactor import InputError, reenact
from signreenactor.media.pose import write_pose
from signreenactor.rendering.head2head.generator import SIZE, Generator, Layout
from signreenactor.rendering.head2head.model import Head2Head
from signreenactor.target.consent import write_consent
from signreenactor.target.contents import LIMITS
from signreenactor.target.store import BUILT_IN, open_target
from signreenactor.ui import reenacting
from signreenactor.ui.hosting import PUBLIC

pytest_plugins = ["stand_in_hub"]
PACKAGE = BUILT_IN.parents[1]
script = runpy.run_path(str(PACKAGE.parent / "spaces" / "deploy.py"))
deploy, package_files = script["main"], script["package_files"]
NAMED_ASSETS = script["NAMED_ASSETS"]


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
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
    assert set(project["dependencies"]) < set(lines)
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


def test_all_of_the_package_is_deployed():
    ours = {path for path in PACKAGE.rglob("[!.]*.*") if "__pycache__" not in path.parts}
    left_out = ours - {PACKAGE / name for name in package_files(PACKAGE)}
    assert {path.name for path in left_out} == {"README.md"}  # the targets' cards


def test_no_likeness_is_deployed_unless_anyone_may_have_it(tmp_path):
    target = shutil.copytree(BUILT_IN / "sky", tmp_path / "assets/targets/zoe")
    for name in ("zoe/take.mp4", "zoe.training/examples.npy", "../face.png", "../../z/config.json"):
        (target.parent / name).parent.mkdir(exist_ok=True)
        (target.parent / name).touch()
    (target / "consent.json").unlink()
    with pytest.raises(InputError, match="zoe: has no consent record.*move it out"):
        package_files(tmp_path)
    for access in ("nobody", "on request", "with terms"):
        write_consent(target, replace(CONSENT, access=access), DIGEST, overwrite=True)
        with pytest.raises(InputError, match=f"zoe: .*{access}.*move it out"):
            package_files(tmp_path)
    write_consent(target, replace(CONSENT, access="anyone"), DIGEST, overwrite=True)
    assert {path.name for path in set(package_files(tmp_path)) - set(NAMED_ASSETS)} == set(LIMITS)


def test_only_drawing_uses_the_gpu_and_a_refusal_comes_before_tracking(hub, waving, tmp_path):
    calls, quota = [], [120]

    def gpu(duration):
        def decorate(draw):
            def call(*arguments):
                if 1.5 * duration(*arguments) > quota[0]:
                    raise gr.Error('No quota left. <a href="https://x">Sign up</a>')
                calls.append(LocalContext.request.get(None))
                yield from draw(*pickle.loads(pickle.dumps(arguments)))

            return call

        return decorate

    def ask(frames, **choice):
        write_pose(pose := tmp_path / f"{frames}.pose", waving(frames), overwrite=True)
        return client.predict(None, pose=handle_file(pose), api_name="/reenact", **choice)

    plate = np.zeros((SIZE, SIZE, 3), np.uint8)
    network = Head2Head.of(Generator(Layout(4, 1, 1)), plate, open_target().proportions, "A test.")
    network.save_pretrained(tmp_path / "network")
    trained = {path.name: path.read_bytes() for path in (tmp_path / "network").iterdir()}
    hub.add("zoe/signer", files_of("sky") | trained)
    with serving(replace(PUBLIC, gpu=gpu), tmp_path / "cache") as page:
        client = Client(page.local_url, verbose=False, analytics_enabled=False)
        assert ask(3, target="sky")[0] and not calls
        lent, _ = ask(3, other_target="zoe/signer")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(reenacting, "reenact", None)
            assert "can draw 96 seconds" in ask(2401, other_target="zoe/signer")[1]
            quota[0] = 30
            assert ">No quota left. Sign up<" in ask(300, other_target="zoe/signer")[1]
        client.close()
    assert [visitor.session_hash for visitor in calls] == [client.session_hash]
    alone = reenact(tmp_path / "3.pose", tmp_path / "network", progress=False)
    np.testing.assert_array_equal(pictures(lent), pictures(alone.path))
