"""Target folders open whole, or not at all."""

import io
import json
import shutil
import zlib

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load_file, save_file

from signreenactor.errors import InputError
from signreenactor.rendering.puppet import Puppet
from signreenactor.target.store import BUILT_IN, load_target, open_target, targets

WEIGHTS = "diffusion_pytorch_model.safetensors"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUILT_IN / "navy", tmp_path / "mine")


def picture(mode, side, kind="JPEG"):
    Image.new(mode, (side, side)).save(file := io.BytesIO(), kind)
    return np.frombuffer(file.getvalue(), np.uint8)


def test_the_built_ins_are_small_synthetic_and_licensed():
    assert [info.name for info in targets()] == ["lilac", "moss", "navy", "sky", "teal", "wine"]
    files = [file.read_bytes() for file in BUILT_IN.glob("*/*")]
    assert sum(len(zlib.compress(file)) for file in files) < 15e6  # as in a wheel
    for info in targets():
        consent = json.loads(info.portrait.with_name("consent.json").read_text())
        assert consent["kind"] == "synthetic"
        assert {asset["licence"] for asset in consent["assets"]} == {"CC0-1.0"}
        assert info.portrait.is_file()


def test_a_saved_target_opens_the_same_here_and_in_diffusers(tmp_path):
    original = load_target("sky")
    original.save_pretrained(tmp_path)
    plain = Puppet.from_pretrained(tmp_path, use_safetensors=True, low_cpu_mem_usage=False)
    for copy in (load_target(tmp_path), plain):
        for ours, theirs in zip(original.mesh, copy.mesh, strict=True):
            np.testing.assert_array_equal(ours, theirs, strict=True)


def test_diffusers_opens_a_built_in_as_it_is_shipped():
    plain = Puppet.from_pretrained(BUILT_IN / "wine", use_safetensors=True)
    for ours, theirs in zip(open_target("wine").mesh, plain.mesh, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_an_unknown_name_lists_the_built_ins():
    with pytest.raises(InputError, match="nvay: not a target.*navy.*sky.*wine"):
        load_target("nvay")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "unknown weights: calibration"),
        ({"format_version": 4}, "newer.*upgrade"),
        ({"format_version": "one"}, "damaged"),
        ({"colour": "red"}, "unknown settings: colour"),
        ({"_class_name": "UNet2DModel"}, "unknown renderer"),
        ({"shapes": {}}, "not the sizes"),
    ],
)
def test_a_wrong_config_is_refused(folder, change, message):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | change))
    with pytest.raises(InputError, match=message):
        load_target(folder)


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("pivots", None, "unknown weights: pivots"),
        ("triangles", lambda a: a + 1, "triangles points outside"),
        ("bones", lambda a: a - 1, "bones points outside"),
        ("texture_finish", None, "unknown weights: texture, texture_colour"),
        ("texture_colour", lambda a: a[:5000], "damaged"),
        ("texture_colour", lambda _: picture("RGB", 8, "PNG"), "not a JPEG"),
        ("texture_colour", lambda _: picture("L", 8), "wrong channels"),
        ("texture_finish", lambda _: picture("L", 8), "not of one size"),
        ("texture_finish", lambda _: picture("L", 6000), "too large"),
        ("exposure", lambda a: a[1:], "exposure has the wrong shape"),
        ("vertices", lambda a: a * np.float32("nan"), "vertices is not finite"),
    ],
)
def test_wrong_weights_are_refused(folder, name, spoil, message):
    arrays = {key: array.copy() for key, array in load_file(folder / WEIGHTS).items()}
    original = arrays.pop(name)
    if spoil:
        arrays[name] = spoil(original)
    save_file(arrays, folder / WEIGHTS)
    config = json.loads((folder / "config.json").read_text())
    config["shapes"] = {key: array.shape for key, array in arrays.items()}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match=message):
        load_target(folder)


@pytest.mark.parametrize("file", [WEIGHTS, "config.json"])
def test_a_cut_off_file_is_refused(folder, file):
    (folder / file).write_bytes((folder / file).read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        load_target(folder)


@pytest.mark.parametrize(("start", "message"), [(0.3, "checksum"), (0.9, ""), (0.99, "")])
def test_weights_that_were_partly_zeroed_are_refused(folder, start, message):
    whole = np.fromfile(folder / WEIGHTS, np.uint8)
    whole[int(start * len(whole)) :][: len(whole) // 10] = 0
    whole.tofile(folder / WEIGHTS)
    with pytest.raises(InputError, match=f"damaged.*{message}"):
        load_target(folder)


def test_a_pickle_is_never_opened(folder):
    (folder / WEIGHTS).rename(folder / "diffusion_pytorch_model.bin")
    with pytest.raises(InputError, match="damaged.*safetensors"):
        load_target(folder)
