import numpy as np
import pytest

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.face import face_template
from signreenactor.repair import repair

HEIGHT = 100
JAW = np.flatnonzero(face_template()[:, 1] > face_template()[landmarks.UPPER_LIP, 1] + 0.02)
JAW = np.union1d(JAW, landmarks.INNER_LIPS[11:])


def mouth(faces: np.ndarray) -> np.ndarray:
    return (faces[:, landmarks.LOWER_LIP, 1] - faces[:, landmarks.UPPER_LIP, 1]) / HEIGHT


@pytest.mark.parametrize("rate", [15, 25, 60])
def test_quick_mouthing_keeps_its_size_and_timing(waving, rate):
    motion = waving(40, rate)
    motion.face[:, JAW, 1] += 2 * (1 + np.sin(2 * np.pi * 5 * motion.times))[:, None]
    assert mouth(repair(motion).face) == pytest.approx(mouth(motion.face), abs=0.002)


def test_a_still_face_stops_shaking(waving):
    motion = waving(40)
    motion.face[:] += np.random.default_rng(0).normal(0, 0.06, motion.face.shape)
    assert repair(motion).face.std(0).mean() < 0.6 * motion.face.std(0).mean()


def test_a_jaw_that_jumps_under_a_hand_is_steadied_and_marked(waving):
    motion = waving(40)
    covering = motion.hands[:, 1] - motion.hands[:, 1, [9]] + motion.face[:, [landmarks.UPPER_LIP]]
    motion.hands[:, 1], motion.points[:, landmarks.WRISTS[1]] = covering, covering[:, 0]
    motion.face[::2, JAW, 1] += 5
    repaired = repair(motion)
    assert mouth(repaired.face).std() < 0.2 * mouth(motion.face).std()
    assert (repaired.evidence[:, Part.FACE] == Evidence.GUESSED).all()


@pytest.mark.parametrize("lost", [slice(10, 14), slice(5, 38), slice(None)])
def test_a_lost_face_rides_on_the_torso(waving, lost):
    motion = waving(40)
    motion.points[..., 0] += 30 * np.sin(motion.times * 3)[:, None]
    truth = motion.face.copy()
    motion.face[lost], motion.evidence[lost, Part.FACE] = np.nan, Evidence.MISSING
    repaired = repair(motion)
    assert np.abs(repaired.face - truth)[..., :2].max() < 0.06 * HEIGHT
    assert (repaired.evidence[lost, Part.FACE] == Evidence.GUESSED).all()


@pytest.mark.parametrize("depth_unit", [1, 500, 0])
def test_contours_alone_give_a_whole_face_with_its_mouth_open(waving, depth_unit):
    motion = waving(10)
    motion.face[:, JAW, 1] += 8
    truth = motion.face.copy()
    kept = [landmarks.FACE_OUTLINE, landmarks.OUTER_LIPS, landmarks.INNER_LIPS]
    kept = np.concatenate(kept + landmarks.EYE_OUTLINES + landmarks.BROWS)
    motion.face[:] = np.nan
    motion.face[:, kept] = truth[:, kept] * (1, 1, depth_unit)
    motion.face[4, kept[:5]] = motion.points[:, landmarks.NOSE] = np.nan
    faces = repair(motion).face
    misses = faces - truth
    misses[..., 2] -= misses[..., 2].mean()
    assert np.linalg.norm(misses, axis=-1).mean() < 0.025 * HEIGHT
    assert np.abs(misses[:, [landmarks.NOSE_TIP, *landmarks.PUPILS], :2]).max() < 0.03 * HEIGHT
    assert mouth(faces) == pytest.approx(mouth(truth), abs=0.005)


def test_a_long_clip_has_no_seams(waving):
    motion = waving(600)
    motion.face[:, JAW, 1] += 2 * (1 + np.sin(3 * motion.times))[:, None]
    assert np.abs(repair(motion).face - motion.face).max() < 0.002 * HEIGHT
