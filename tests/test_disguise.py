"""The disguise changes the manner of a performance, and nothing that carries a sign."""

from dataclasses import replace

import numpy as np
import pytest
from performer import POINTING, performed, standing

from signreenactor.disguise import MAX_STRENGTH, disguise
from signreenactor.errors import InputError
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import columns, per_action
from signreenactor.retargeting import retarget
from signreenactor.target.store import open_target

MANNER = {"sway", "trunk_angles", "head_angles", "neck", "actions", "upper_arms", "hand_places"}


def offset(motion, first, second):
    return (motion.points[:, first] - motion.points[:, second])[:, :2]


@pytest.mark.parametrize("strength", [1, MAX_STRENGTH])
def test_only_the_manner_changes_and_always_in_the_same_way(waving, strength):
    source, untouched = performed(waving(60)), performed(waving(60)).arrays()
    result, again = disguise(source, strength), disguise(source, strength).arrays()
    for name, array in result.arrays().items():
        np.testing.assert_array_equal(source.arrays()[name], untouched[name])
        np.testing.assert_array_equal(array, again[name])
        assert name in MANNER or np.allclose(array, untouched[name], atol=1e-6)
    assert abs(result.upper_arms - source.upper_arms).max() > 0.03


def test_raised_hands_keep_their_path_by_default(waving):
    source = performed(waving(60))
    moved = disguise(source).hand_places - source.hand_places
    assert abs(moved).max() < 0.1 and np.ptp(moved, axis=0).max() < 0.04


def test_many_clips_do_not_average_back_to_the_signers_habits():
    """Two people rest, carry their elbows and hold their heads differently."""

    def mean_of_many(change):
        source = performed(standing(frames=30))
        source.hand_places[:] += change * np.array([[0.15, 0.15], [-0.1, 0.2]])
        source.upper_arms[:] += change * 0.1
        source.hand_angles[:] += change * 0.3
        source.head_angles[:] += change * np.radians(2) * (1 + np.sin(np.arange(30))[:, None] / 3)
        source.sway[:] += change * 0.015
        clips = [disguise(replace(source, seed=seed)).arrays() for seed in range(8)]
        return source.arrays(), {name: np.mean([c[name] for c in clips], 0) for name in clips[0]}

    (one, one_disguised), (other, other_disguised) = mean_of_many(0), mean_of_many(1)
    for name in ("hand_places", "upper_arms", "hand_angles", "head_angles", "sway"):
        left = abs(one_disguised[name] - other_disguised[name]).mean()
        assert left < 0.15 * abs(one[name] - other[name]).mean(), name


def test_a_sign_at_the_hip_keeps_its_taps_and_its_shape():
    source = performed(standing(frames=50))
    taps = 0.15 * np.sin(np.arange(50) * 0.7)
    source.hand_places[:, 1, 0] += taps
    source.hand_angles[:, 1] = POINTING
    result = disguise(source)[10:40]
    assert np.polyfit(taps[10:40], result.hand_places[:, 1, 0], 1)[0] == pytest.approx(1, abs=0.15)
    assert abs(result.hand_angles[:, 1] - POINTING).max() < 0.15


def test_a_long_clips_signing_space_moves_toward_the_standard_one(waving):
    source = performed(waving(600))

    def height(y, seed):
        moved = replace(source, hand_places=source.hand_places * [1, 0] + [0, y], seed=seed)
        return disguise(moved).hand_places[..., 1].mean()

    assert np.mean([height(0.3, seed) - height(0, seed) for seed in range(8)]) < 0.2


@pytest.mark.parametrize("where", ["chin", "lap"])
def test_contacts_hold_at_full_strength(waving, where):
    source = waving(60)
    left, right = lm.LEFT_HAND.start + 8, lm.RIGHT_HAND.start + 8
    if where == "lap":
        source.hands[:, 0] += np.float32([0, 110, 0])
    touched = lm.CHIN if where == "chin" else left
    source.hands[:, 1, :, :2] += offset(source, touched, right)[:, None]
    source.points[:, lm.WRISTS] = source.hands[:, :, lm.WRIST]
    performance, target = performed(source), open_target().proportions
    plain, disguised = (retarget(disguise(performance, s), target) for s in (0, MAX_STRENGTH))
    assert abs(offset(disguised, touched, right) - offset(plain, touched, right)).max() < 3


def test_a_nod_and_a_role_shift_survive(waving):
    source = performed(waving(100))
    nod, shift = 0.045 * np.sin(np.arange(100) * 0.6), np.repeat([-0.15, 0.15], 50)
    without = disguise(source).neck[:, 1]
    source.neck[:, 1], source.sway[:, 0] = nod, shift
    result = disguise(source)
    assert np.polyfit(nod, result.neck[:, 1] - without, 1)[0] == pytest.approx(1, abs=0.15)
    assert np.polyfit(shift, result.sway[:, 0], 1)[0] == pytest.approx(1, abs=0.35)


@pytest.mark.parametrize("strength", [1, MAX_STRENGTH])
def test_the_face_keeps_its_grammar_and_gains_none(waving, strength):
    source = performed(waving(200))
    held = per_action(0, brow=-0.6, pucker=0.7, blink=1, tongue=1)
    source.actions[:100], source.actions[100:] = 0, held
    before, during = np.split(disguise(source, strength).actions, 2)
    assert abs(np.delete(before, columns("jaw_drop"), 1)).max() < 0.18
    assert (during[:, held != 0] / held[held != 0] > 0.84).all()


def test_a_headshake_and_a_held_tilt_survive(waving):
    source = performed(waving(100))
    shake, tilt = 0.15 * np.sin(np.arange(100) * 0.7), np.repeat([0, 0.3], [70, 30])
    source.head_angles[:, 1], source.head_angles[:, 2] = shake, tilt
    angles = disguise(source).head_angles
    assert np.polyfit(shake, angles[:, 1], 1)[0] == pytest.approx(1, abs=0.15)
    assert np.polyfit(tilt, angles[:, 2], 1)[0] > 0.6


def test_single_frames_zero_and_bad_strengths(waving):
    source = performed(replace(waving(3), cuts=(1,)))
    assert all(np.isfinite(array).all() for array in disguise(source).arrays().values())
    assert disguise(source, 0) is source
    for strength in (-1, 4, float("nan")):
        with pytest.raises(InputError, match="not a disguise strength"):
            disguise(source, strength)
