"""The disguise changes the manner of tracked signing, and nothing that carries a sign."""

from dataclasses import replace

import numpy as np
import pytest

from signreenactor.errors import InputError
from signreenactor.identity.disguise import MAX_STRENGTH, disguise
from signreenactor.motion import landmarks as lm

SHOULDER_WIDTH = 180


def offset(motion, first, second):
    return motion.points[:, first] - motion.points[:, second]


@pytest.mark.parametrize("strength", [1, MAX_STRENGTH])
def test_shapes_times_and_the_source_are_untouched(waving, strength):
    source = waving(60)
    result = disguise(source, strength)
    np.testing.assert_array_equal(source.points, waving(60).points)
    np.testing.assert_array_equal(result.times, source.times)
    np.testing.assert_array_equal(result.points, disguise(source, strength).points)
    for part in (lm.FACE, *lm.HANDS):
        assert np.ptp(result.points[:, part] - source.points[:, part], axis=1).max() < 1e-3
    assert np.abs(result.points - source.points)[:, lm.ELBOWS].max() > 5


def test_raised_hands_keep_their_path_by_default(waving):
    source = waving(60)
    paths = [
        m.hands - m.points[:, None, None, lm.SHOULDERS].mean(-2) for m in (source, disguise(source))
    ]
    assert np.abs(paths[1] - paths[0]).mean() < 0.01 * SHOULDER_WIDTH


@pytest.mark.parametrize("where", ["chin", "lap"])
def test_contacts_hold_at_full_strength(waving, where):
    source = waving(60)
    left, right = lm.LEFT_HAND.start + 8, lm.RIGHT_HAND.start + 8
    if where == "lap":
        source.hands[:, 0] += np.float32([0, 240, 0])
    touched = lm.CHIN if where == "chin" else left
    source.hands[:, 1] += offset(source, touched, right)[:, None]
    assert np.abs(offset(disguise(source, MAX_STRENGTH), touched, right)).max() < 0.5


def test_a_nod_and_a_role_shift_survive(waving):
    source = waving(100)
    nod, shift = 8 * np.sin(np.arange(100) * 0.6), np.repeat([0, 60], 50)
    source.face[..., 1] += nod[:, None]
    source.points[..., 0] += shift[:, None]
    result = disguise(source)
    assert np.polyfit(nod, result.face[:, lm.CHIN, 1], 1)[0] == pytest.approx(1, abs=0.15)
    assert np.polyfit(shift, result.face[:, lm.CHIN, 0], 1)[0] == pytest.approx(1, abs=0.35)


def test_single_frames_zero_and_bad_strengths(waving):
    source = replace(waving(3), cuts=(1,))
    assert np.isfinite(disguise(source).points).all()
    assert disguise(source, 0) is source
    for strength in (-1, 4, float("nan")):
        with pytest.raises(InputError, match="not a disguise strength"):
            disguise(source, strength)


def test_in_place_gives_the_same_without_a_copy(waving):
    source = waving(30)
    assert disguise(source, in_place=True).points is source.points
    np.testing.assert_array_equal(source.points, disguise(waving(30)).points)
