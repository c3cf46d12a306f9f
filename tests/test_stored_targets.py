"""Format 2 folders, as it was first released, still open and draw the same picture.

Each archive is a toy: a few flat squares or a plain plate, and random weights. Never rebuild them.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.target.store import open_target

STORED = Path(__file__).with_name("stored")


def last_picture(signer):
    """Of three frames with the brows up, the eyes aside and a hand moved."""
    proportions = signer.proportions
    points = np.repeat(proportions.rest_points[None], 3, 0)
    points[:, lm.FACE] += proportions.expressions[2]
    points[:, np.ravel(lm.IRISES), 0] += 2
    points[:, lm.RIGHT_HAND, 0] += 5
    size = tuple(proportions.picture.astype(int))
    return list(signer.render(Motion(points, np.ones((3, 4), np.uint8), np.arange(3), size)))[-1]


@pytest.mark.parametrize("name", ["refined_puppet_2", "head2head_2"])
def test_a_stored_target_draws_what_it_drew(name, tmp_path):
    shutil.unpack_archive(STORED / f"{name}.zip", tmp_path)
    errors = abs(last_picture(open_target(tmp_path)) - np.int16(Image.open(tmp_path / "drew.png")))
    assert (errors > 10).sum() < 30  # bfloat16, where it is used, moves levels by a few
