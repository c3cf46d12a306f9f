import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signreenactor.errors import InputError
from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Evidence, Motion, Part
from signreenactor.repair import repair


def remove(motion: Motion, frames: slice | np.ndarray, *parts: Part) -> None:
    for part in parts:
        motion.points[frames, PART_POINTS[part]] = np.nan
        motion.evidence[frames, part] = Evidence.MISSING


@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(seed=st.integers(0, 10_000), frames=st.sampled_from([1, 2, 3, 9, 30]))
def test_any_pattern_of_gaps_cuts_and_uneven_times_is_filled(waving, seed, frames):
    random = np.random.default_rng(seed)
    motion = waving(frames)
    for part in Part:
        lost = random.random(frames) < random.choice([0, 0.3, 0.9, 1])
        lost[random.integers(frames)] &= part != Part.TORSO
        remove(motion, lost, part)
    times = np.cumsum(random.choice([0.001, 0.04, 0.04, 0.3, 5], frames))
    cuts = tuple(np.flatnonzero(random.random(frames - 1) < 0.1) + 1)
    repaired = repair(replace(motion, times=times, cuts=cuts))
    assert np.abs(repaired.points).max() < 1000
    assert repaired.points.dtype == np.float32
    assert (repaired.evidence != Evidence.MISSING).all()


def test_nothing_is_smoothed_across_a_cut(waving):
    motion = replace(waving(30), cuts=(15,))
    motion.points[15:, :, 0] += 100
    remove(motion, slice(13, 17), Part.LEFT_HAND, Part.FACE)
    steps = np.diff(repair(motion).points[:, [landmarks.NOSE, landmarks.WRISTS[0]], 0], axis=0)
    assert steps[14] == pytest.approx(100, abs=1)
    assert np.abs(np.delete(steps, 14, axis=0)).max() < 1


@pytest.mark.parametrize("cuts", [(), (30,)])
def test_the_signer_stands_at_rest_until_they_arrive(waving, cuts):
    motion = replace(waving(60), cuts=cuts)
    remove(motion, slice(30), *Part)
    remove(motion, slice(30, 36), Part.LEFT_HAND, Part.RIGHT_HAND)
    repaired = repair(motion)
    assert (repaired.evidence[:15] == Evidence.RESTING).all()
    assert (repaired.hands[:15, :, 0, 1] > 480).all()
    assert np.abs(np.diff(repaired.points[:, landmarks.TORSO], axis=0)).max() < 60


@pytest.mark.parametrize("cuts", [(), (8, 40)])
@pytest.mark.parametrize("lost", [slice(8, 19), slice(8, 40), slice(8, 60)])
def test_a_signer_who_is_lost_mid_sign_is_listed_for_review(waving, lost, cuts):
    motion = replace(waving(60), cuts=cuts)
    remove(motion, lost, *Part)
    assert (repair(motion).evidence[lost, : Part.TORSO] == Evidence.GUESSED).all()


def test_missing_hips_go_under_the_shoulders(waving):
    motion = waving()
    truth = motion.points[:, landmarks.HIPS]
    motion.points[:, landmarks.HIPS] = np.nan
    assert np.abs(repair(motion).points[:, landmarks.HIPS] - truth).max() < 30


def test_no_person_is_refused(waving):
    motion = waving()
    remove(motion, slice(None), *Part)
    with pytest.raises(InputError, match="no person"):
        repair(motion)


def test_a_picture_that_ends_at_the_shoulders_is_refused_unless_a_hand_shows(waving):
    motion = replace(waving(), size=(640, 260))
    assert repair(motion).seen.all()
    remove(motion, slice(None), Part.LEFT_HAND, Part.RIGHT_HAND)
    with pytest.raises(InputError, match="only a head"):
        repair(motion)


def test_repair_loads_no_tracker():
    check = (
        "import sys, signreenactor.repair; print({'mediapipe', 'ai_edge_litert'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
