from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from signreenactor.motion import hand, landmarks
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.hand import Joint, hand_points, palm_length
from signreenactor.repair import repair
from signreenactor.repair.depth_order import depth_gaps

PALM = 48
LEFT, RIGHT = 0, 1


@pytest.fixture
def signing(waving) -> Motion:
    """The right hand also turns, and closes into a fist and opens twice a second."""
    motion = waving(60)
    curl = (1 - np.cos(4 * np.pi * motion.times)) / 2
    angles = np.tile(hand.RELAXED, (60, 1, 1))
    angles[:, 1:, [Joint.BASE, Joint.MIDDLE, Joint.TIP]] = curl[:, None, None] * [1.2, 1.5, 0.8]
    turns = Rotation.from_rotvec(np.sin(3 * motion.times)[:, None] * [0.2, 0.8, 0.3]).as_matrix()
    motion.hands[:, RIGHT] = hand_points(angles) @ turns * PALM + motion.hands[:, RIGHT, :1]
    return motion


def copied(motion: Motion) -> Motion:
    return replace(motion, points=motion.points.copy(), evidence=motion.evidence.copy())


def hidden(motion: Motion, frames: slice, side: int = RIGHT) -> Motion:
    motion = copied(motion)
    motion.hands[frames, side], motion.evidence[frames, side] = np.nan, Evidence.MISSING
    return motion


def flat_error(one: Motion, other: Motion) -> np.ndarray:
    """(frames, 2) in palm lengths."""
    return np.linalg.norm((one.hands - other.hands)[..., :2], axis=-1).mean(-1) / PALM


def depth_error(one: Motion, other: Motion) -> float:
    apart = (one.hands - other.hands)[:, RIGHT, :, 2]
    return float(np.abs(apart - apart.mean(1, keepdims=True)).mean() / PALM)


def test_fast_clean_movement_passes_through_and_the_input_is_untouched(signing):
    before = signing.points.copy()
    repaired = repair(signing)
    assert flat_error(repaired, signing).mean() < 0.02
    assert depth_error(repaired, signing) < 0.06
    assert np.array_equal(signing.points, before)
    assert np.allclose(repaired.points[:, landmarks.WRISTS], repaired.hands[:, :, 0])


def test_jitter_is_removed_from_a_still_hand(signing):
    noisy = copied(signing)
    noisy.hands[:] += np.random.default_rng(0).normal(0, 0.012 * PALM, noisy.hands.shape)
    shake = [np.abs(np.diff(m.hands[:, LEFT], axis=0)).mean() for m in (noisy, repair(noisy))]
    assert shake[1] < shake[0] / 3


def test_finger_proportions_do_not_survive(signing):
    index = landmarks.FINGERS[1]
    knuckle = signing.hands[:, :, index[:1]]
    signing.hands[:, :, index] = knuckle + 1.2 * (signing.hands[:, :, index] - knuckle)
    hands = repair(signing).hands
    bones = np.linalg.norm(np.diff(hands[:, :, landmarks.FINGERS], axis=3), axis=-1)
    assert np.allclose(bones / palm_length(hands)[..., None, None], hand.BONE_LENGTHS, atol=1e-3)


@pytest.mark.parametrize(
    ("frames", "factor"), [(slice(20, 26), -1), (slice(None), 0.3), (slice(None), 0)]
)
def test_inside_out_rescaled_or_absent_depth_is_put_right(signing, frames, factor):
    tracked = copied(signing)
    tracked.hands[frames, :, :, 2] *= factor
    repaired = repair(tracked)
    assert depth_error(repaired, signing) < 0.12
    assert flat_error(repaired, signing).mean() < 0.03


def test_a_hand_that_nears_the_camera_grows(signing):
    wrist, growth = signing.hands[:, RIGHT, :1].copy(), np.linspace(1, 1.6, 60)
    signing.hands[:, RIGHT] = wrist + (signing.hands[:, RIGHT] - wrist) * growth[:, None, None]
    assert palm_length(repair(signing).hands[:, RIGHT]) / PALM == pytest.approx(growth, rel=0.06)


def test_swapped_hands_go_back_to_their_arms(signing):
    tracked = copied(signing)
    tracked.hands[20:30] = signing.hands[20:30, ::-1]
    assert flat_error(repair(tracked), signing).max() < 0.06


def test_one_hand_reported_twice_is_kept_once(signing):
    tracked = copied(signing)
    tracked.hands[20:24, LEFT] = signing.hands[20:24, RIGHT]
    repaired = repair(tracked)
    assert (repaired.evidence[20:24, :2] == [Evidence.GUESSED, Evidence.TRACKED]).all()
    assert flat_error(repaired, signing).max() < 0.06


def test_a_gap_follows_the_arm_and_is_marked(waving):
    motion = waving(50)
    repaired = repair(hidden(motion, slice(15, 32)))
    assert flat_error(repaired, motion).max() < 0.1
    assert np.flatnonzero(repaired.evidence[:, RIGHT] == Evidence.GUESSED).tolist() == [
        *range(15, 32)
    ]


def test_a_hand_turning_through_a_gap_turns_the_short_way(waving):
    motion = waving(30)
    turns = Rotation.from_rotvec(np.linspace(2, 4.5, 30)[:, None] * [0, 0, 1]).as_matrix()
    motion.hands[:, RIGHT] = hand_points(hand.RELAXED) @ turns * PALM + motion.hands[:, RIGHT, :1]
    assert flat_error(repair(hidden(motion, slice(10, 18))), motion).max() < 0.1


def test_a_hand_that_leaves_the_picture_glides_to_rest_and_back(waving):
    motion = hidden(waving(70), slice(20, 50))
    motion.points[20:50, landmarks.WRISTS[RIGHT], 1] = 600
    repaired = repair(motion)
    assert (repaired.evidence[21:49, RIGHT] == Evidence.RESTING).all()
    wrist, tip = repaired.hands[35, RIGHT, [0, 12]]
    assert tip[1] > wrist[1] > 480 and wrist[0] < 260
    jolts = np.diff(repaired.hands[:, RIGHT, landmarks.WRIST], 2, axis=0)
    assert np.linalg.norm(jolts, axis=-1).max() < 0.5 * PALM


def test_a_raised_arm_beyond_the_side_of_the_picture_stays_up(waving):
    motion = hidden(waving(70), slice(15, 60))
    motion.points[15:60, landmarks.WRISTS[RIGHT], :2] = (-20, 250)
    repaired = repair(motion)
    assert repaired.evidence[40, RIGHT] == Evidence.GUESSED
    assert repaired.hands[40, RIGHT, 0, :2] == pytest.approx((-20, 250), abs=10)


def test_a_wrist_that_the_body_model_briefly_imagines_raises_no_hand(waving):
    motion = hidden(waving(50), slice(None), LEFT)
    motion.points[:, landmarks.WRISTS[LEFT], 1] = 600
    motion.points[20:28, landmarks.WRISTS[LEFT], 1] = 300
    assert (repair(motion).evidence[:, LEFT] == Evidence.RESTING).all()


@pytest.mark.parametrize("front", [LEFT, RIGHT])
def test_the_front_hand_stays_in_front_despite_a_wavering_depth(waving, front):
    motion = waving(50)
    motion.points[:, landmarks.WRISTS, :2] = (335, 330), (305, 330)
    motion.points[:, landmarks.WRISTS[front], 2] -= 60
    motion.points[24:27, landmarks.WRISTS[front], 2] += 200
    motion.hands[:] += (motion.points[:, landmarks.WRISTS] - motion.hands[:, :, 0])[:, :, None]
    repaired = repair(motion)
    least, most = depth_gaps(repaired.hands, np.full(50, PALM))
    assert (least > 0.15).all() if front == LEFT else (most < -0.15).all()
    assert flat_error(repaired, motion).max() < 0.02


def test_touching_fingertips_stay_together(waving):
    motion = waving(20)
    motion.hands[:, :, 8, 1] -= 0.3 * PALM  # longer than the generic finger
    motion.hands[:, LEFT, :, 1] = 2 * motion.hands[:, LEFT, :1, 1] - motion.hands[:, LEFT, :, 1]
    motion.hands[:, LEFT, :, 0] = 2 * motion.hands[:, LEFT, :1, 0] - motion.hands[:, LEFT, :, 0]
    motion.hands[:, LEFT] += (motion.hands[:, RIGHT, 8] - motion.hands[:, LEFT, 8])[:, None]
    motion.points[:, landmarks.WRISTS] = motion.hands[:, :, 0]
    tips = repair(motion).hands[:, :, 8, :2]
    assert np.linalg.norm(tips[:, 0] - tips[:, 1], axis=-1).max() < 0.05 * PALM


def test_a_covered_hand_with_wavering_readings_keeps_the_shape_it_had(waving):
    motion = waving(60)
    motion.hands[:, RIGHT] += (motion.hands[:, LEFT, :1] - motion.hands[:, RIGHT, :1]) + (4, 0, 0)
    motion.hands[:, RIGHT, :, 0] -= np.interp(np.arange(60), [17, 20, 39, 42], [150, 0, 0, 150])[
        :, None
    ]
    motion.points[:, landmarks.WRISTS] = motion.hands[:, :, 0]
    tracked = copied(motion)
    tracked.hands[20:40, LEFT, 1:] += np.random.default_rng(0).normal(0, 0.15 * PALM, (20, 20, 3))
    tracked.evidence[20:40, LEFT] = Evidence.RECOVERED
    repaired = repair(tracked)
    assert (repaired.evidence[20:40, :2] == [Evidence.GUESSED, Evidence.TRACKED]).all()
    assert flat_error(repaired, motion).max() < 0.03


def test_a_retried_hand_that_turns_over_for_one_frame_is_bridged(waving):
    motion = waving(30)
    tracked, wrist = copied(motion), motion.hands[15, RIGHT, 0]
    turn = Rotation.from_rotvec([0, 1.3, 0]).as_matrix()
    tracked.hands[15, RIGHT] = (motion.hands[15, RIGHT] - wrist) @ turn + wrist
    tracked.evidence[15, RIGHT] = Evidence.RECOVERED
    repaired = repair(tracked)
    assert repaired.evidence[15, RIGHT] == Evidence.GUESSED
    assert flat_error(repaired, motion).max() < 0.1
