"""Steadying, the swing of hair, and motion blur."""

from dataclasses import replace

import numpy as np
import pytest

from signreenactor.motion import landmarks as lm
from signreenactor.rendering.dynamics import FILMED, LONGEST_BLUR, motion_blurred

FRAMES = np.arange(60)


def test_jitter_is_steadied_and_a_small_wiggle_of_one_finger_is_kept(waving):
    motion, tip = waving(60), lm.LEFT_HAND.start + 8
    motion.points[:, lm.FACE, :2] += np.random.default_rng(0).normal(0, 0.3, (60, 1, 2))
    motion.points[:, tip, 1] += 4 * (FRAMES // 3 % 2)
    given = motion.points.copy()
    steadied = FILMED.steadied(motion, FRAMES)
    before, after = (np.diff(p[:, lm.RIGID_FACE[0], 0]).std() for p in (given, steadied))
    assert after < 0.3 * before
    assert abs(steadied - given)[:, tip].max() < 0.1
    assert abs(steadied - given)[:, lm.RIGHT_HAND].max() < 1
    assert (motion.points == given).all()


@pytest.mark.parametrize("rate", [12, 25, 60])
def test_hair_trails_the_head_and_settles_but_not_across_a_cut(waving, rate):
    frames = np.arange(3 * rate)
    motion = waving(len(frames), rate)
    motion.points[rate:, lm.FACE, 0] += 5
    lags = FILMED.hair_lags(motion, frames)
    assert -4 < lags[rate] < -1 and lags[rate:].max() > 0.1
    assert not lags[:rate].any() and abs(lags[-rate:]).max() < 0.05
    assert not FILMED.hair_lags(replace(motion, cuts=(rate,)), frames).any()


def test_only_a_fast_hand_is_blurred_and_only_along_its_way(waving):
    streaks = FILMED.streaks(waving(60), FRAMES)
    assert not streaks[:, 0].any() and not streaks[..., 1].any()
    assert 0.5 < abs(streaks[:, 1]).max() < LONGEST_BLUR

    picture, mask = np.zeros((40, 40, 3), np.uint8), np.zeros((40, 40), np.float32)
    picture[10:20, 10:20], picture[30:, 10:20], mask[10:20, 10:20] = 200, 200, 1
    blurred = motion_blurred(picture, mask, np.array([4.0, 0]))
    assert 20 < blurred[15, 20, 0] < 120 and blurred[20, 15, 0] == 0
    assert (blurred[30:] == picture[30:]).all()
