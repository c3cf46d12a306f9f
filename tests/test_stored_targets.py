"""Folders of each format, as it was first released, still open and draw the same picture.

Each archive is a toy: a few flat squares or a plain plate, and random weights. Never rebuild them,
nor the picture beside them, which that release drew.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.target.folder import read_config
from signreenactor.target.store import load_target, open_target

STORED = Path(__file__).with_name("stored")
FEEDBACK = 0.1


def opened(name, folder):
    shutil.unpack_archive(STORED / f"{name}.zip", folder)
    return open_target(folder)


def last_picture(signer, hand_shifts=(5, 5, 5)):
    """Of three frames with the brows up, the eyes aside and a hand moved."""
    proportions = signer.proportions
    points = np.repeat(proportions.rest_points[None], 3, 0)
    points[:, lm.FACE] += proportions.expressions[2]
    points[:, np.ravel(lm.IRISES), 0] += 2
    points[:, lm.RIGHT_HAND, 0] += np.array(hand_shifts)[:, None]
    size = tuple(proportions.picture.astype(int))
    return list(signer.render(Motion(points, np.ones((3, 4), np.uint8), np.arange(3), size)))[-1]


def damped_picture(signer):
    """The archive's own picture is mostly rounding error, which differs between processors and
    which random weights double at every frame. With less feedback, it dies away.
    """
    signer.plate[::3] = signer.plate[:, ::5] = 200  # that release blew up errors on a flat one
    signer.generator.previous.register_forward_hook(lambda _, __, features: FEEDBACK * features)
    return last_picture(signer, (25, 15, 5))


def far_off(picture, expected):
    return (abs(picture - np.int16(Image.open(expected))) > 10).sum()


@pytest.mark.parametrize("version", [1, 3])
def test_a_stored_puppet_draws_what_it_drew_and_saves_in_its_own_format(tmp_path, version):
    signer = opened(f"puppet_{version}", tmp_path)
    assert far_off(last_picture(signer, (5, 60, 120)), tmp_path / "drew.png") < 10
    load_target(tmp_path).save_pretrained(tmp_path / "copy")
    assert read_config(tmp_path / "copy")["format_version"] == version
    for ours, theirs in zip(signer.mesh, open_target(tmp_path / "copy").mesh, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_a_stored_refined_puppet_draws_what_it_drew(tmp_path):
    picture = last_picture(opened("refined_puppet_2", tmp_path))
    assert far_off(picture, tmp_path / "drew.png") < 30  # 8 bits move levels by a few


def test_a_trained_target_is_drawn_without_torch_where_there_is_no_gpu(tmp_path):
    opened("refined_puppet_2", tmp_path)
    code = (
        "import sys\n"
        "from signreenactor.rendering import painter; painter._has_gpu_driver = lambda: False\n"
        "from signreenactor import render; from signreenactor.pipeline import EXAMPLE\n"
        "assert next(render(EXAMPLE, sys.argv[1], trim=(1, 1.3))).shape == (512, 512, 3)\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)


def test_a_stored_head2head_draws_what_it_drew(tmp_path):
    picture = damped_picture(opened("head2head_2", tmp_path))
    assert far_off(picture, STORED / "head2head_2_damped.png") < 150
