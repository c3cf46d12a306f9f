"""Networks in 8 bits say what they say in floats."""

import numpy as np
import pytest
import torch

from signreenactor.litert.network import Network
from signreenactor.media.video import VideoReader
from signreenactor.pipeline import EXAMPLE
from signreenactor.rendering import device, painter
from signreenactor.rendering.cpu_refiner import CpuRefiner
from signreenactor.rendering.patches import CHANNELS, MASK
from signreenactor.rendering.refiner import GpuRefiner, Refiner
from signreenactor.rendering.unet import weight_shapes
from signreenactor.tracking import body, hand
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.model_files import model_file
from signreenactor.tracking.tracker import track_frames


@pytest.fixture(scope="module")
def spelling():
    """Of a character that the ranges were not measured on."""
    with VideoReader(EXAMPLE) as video:
        frames = list(video.frames(20, 60))[::8]
    return [picture for _, picture in frames], track_frames(frames)


def gaps(model, outputs, tensors, width):
    """Pixels of the crop between each point in floats and in 8 bits."""
    networks = [Network(model_file(model, outputs=outputs, quantised=q)) for q in (False, True)]
    points = [[run(tensor)[0].reshape(-1, width)[:, :2] for tensor in tensors] for run in networks]
    return np.linalg.norm(np.subtract(*points), axis=-1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("exposure", [0.4, 1, 1.5])
def test_the_hand_and_body_networks_move_by_under_a_pixel(spelling, exposure):
    pictures, motion = spelling
    pictures = [(picture * exposure).clip(0, 255).astype(np.uint8) for picture in pictures]
    pairs = zip(pictures, motion.hands[:, 1], strict=True)
    tensors = [hand.hand_crop(points).tensor(picture, hand.SIZE) for picture, points in pairs]
    assert 0 < np.median(gaps(hand.MODEL, ("Identity",), tensors, 3)) < 1
    whole = Crop(np.array(motion.size) * (0.5, 0.9), 2.2 * motion.size[1])
    tensors = [whole.tensor(picture, body.SIZE) for picture in pictures]
    assert 0 < np.median(gaps(body.MODEL, ("Identity",), tensors, 5)[:, 11:17]) < 1


@pytest.fixture(scope="module")
def weights():
    torch.manual_seed(0)
    refiner = Refiner(8)
    for network in (refiner.face, refiner.hand):
        torch.nn.init.normal_(network.paint.weight, std=0.02)
    return refiner.arrays()


def test_the_refiner_paints_alike_in_litert_and_in_torch(weights, monkeypatch):
    monkeypatch.setattr("signreenactor.rendering.refiner.has_bfloat16", lambda _: False)
    assert {name: array.shape for name, array in weights.items()} == weight_shapes(8)
    painters = CpuRefiner(weights), GpuRefiner(weights, torch.device("cpu"))
    for network, side in (("face", 48), ("hand", 48), ("hand", 32)):
        patches = np.random.default_rng(0).integers(0, 256, (2, side, side, CHANNELS), np.uint8)
        patches[..., MASK], patches[:, 8:, :24, MASK], patches[:, 7, :24, MASK] = 128, 255, 190
        ours, theirs = (127 * paint(network, patches) for paint in painters)
        assert abs(theirs).max() > 15 and abs(ours - theirs).max() < 0.04 * abs(theirs).max()
        assert not ours[:, :, :7].any()


@pytest.mark.parametrize("kind", ["cuda", "mps"])
def test_either_kind_of_gpu_gets_the_same_refiner(weights, monkeypatch, kind):
    for name in ("cuda", "mps"):
        monkeypatch.setattr(getattr(torch, name), "is_available", lambda name=name: name == kind)
    monkeypatch.setattr("signreenactor.rendering.refiner.GpuRefiner", lambda _, place: place)
    assert painter.best_painter(weights) == torch.device(kind)
    assert not device.has_bfloat16(torch.device("mps"))
