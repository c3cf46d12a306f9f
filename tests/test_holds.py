"""A held hand keeps one reading, a real change passes, and only what matters is doubted."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from performer import POINTING

from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import PART_POINTS, Evidence, Part, Quality
from signreenactor.motion.curves import length
from signreenactor.motion.hand import RELAXED, hand_points
from signreenactor.repair import repair
from signreenactor.review.report import guessed_spans
from signreenactor.tracking.hand import HandLandmarker
from signreenactor.tracking.tracker import track_frames

LEFT, RIGHT, PALM = 0, 1, 48


@pytest.fixture
def held(waving):
    """The left hand is still, and the tracker is sure of both."""
    quality = np.tile(np.float32([0.1, 0.01]), (60, 2, 1))
    motion = replace(waving(60), hand_quality=quality)
    motion.hands[:] += np.random.default_rng(0).normal(0, 0.1, motion.hands.shape)
    return motion


def reshape(motion, frames, shape):
    motion.hands[frames, LEFT] = motion.hands[frames, LEFT, :1] + PALM * shape


def miss(motion, shape):
    """(frames,) palm lengths of the left hand from a shape."""
    offsets = motion.hands[:, LEFT, :, :2] / PALM - shape[..., :2]
    return length(offsets - offsets.mean(1, keepdims=True)).mean(1)


def lose(motion, frames, part):
    motion.points[frames, PART_POINTS[part]], motion.evidence[frames, part] = np.nan, 0


def listed(motion):
    return [span.part for span in guessed_spans(repair(motion), len(motion) / 25)]


@pytest.mark.parametrize(("frames", "error"), [(slice(20, 28), 0.1), (slice(10, 50), 0.2)])
def test_a_hand_that_flips_while_its_picture_stays_keeps_its_best_reading(held, frames, error):
    reshape(held, frames, hand_points(RELAXED, LEFT) * [-1, 1, -1])
    held.hand_quality[frames, LEFT, Quality.ERROR] = error
    assert miss(repair(held), hand_points(RELAXED, LEFT)).max() < 0.08


def test_a_quick_letter_that_shows_in_the_picture_is_kept(held):
    reshape(held, slice(20, 23), hand_points(POINTING, LEFT))
    held.hand_quality[[20, 23], LEFT, Quality.CHANGE] = 0.6
    held.hand_quality[20:23, LEFT, Quality.ERROR] = 0.16
    assert miss(repair(held), hand_points(POINTING, LEFT))[20:23].max() < 0.06


def test_a_change_too_slow_to_show_is_followed(held):
    shapes = hand_points(np.linspace(RELAXED, POINTING, 60), LEFT)
    reshape(held, slice(None), shapes)
    assert miss(repair(held), shapes).max() < 0.05


def test_crossed_hands_go_to_the_arms_that_they_continue(held):
    held.points[:, lm.ELBOWS, :2] = (420, 390), (220, 390)
    held.points[:, lm.WRISTS] = (315, 310, 0), (325, 310, -30)
    lean = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
    for side, turn in ((LEFT, lean), (RIGHT, lean.T)):
        wrist = held.points[:, lm.WRISTS[side], None]
        held.hands[:, 1 - side] = wrist + PALM * hand_points(POINTING, side) @ turn
    tips = repair(held).hands[:, :, 8, 0]
    assert (tips[:, LEFT] < 300).all() and (tips[:, RIGHT] > 340).all()


def test_a_poor_reading_far_from_its_arm_is_no_hand(held):
    truth = held.hands[:, LEFT].copy()
    held.hands[20:35, LEFT] += (0, -150, 0)
    held.hand_quality[20:35, LEFT, Quality.ERROR] = 0.25
    assert np.abs(repair(held).hands[:, LEFT] - truth)[..., :2].max() < 0.2 * PALM


def test_a_hold_that_is_badly_read_or_long_unseen_is_listed(held):
    assert listed(held) == []
    held.hand_quality[15:, LEFT, Quality.ERROR] = 0.35
    held.hand_quality[15, LEFT, Quality.CHANGE] = 1
    lose(held, slice(10, 40), Part.RIGHT_HAND)
    assert sorted(listed(held)) == ["left hand", "right hand"]


def test_a_blur_between_signs_and_a_blink_of_the_tracker_are_not(held):
    held.hands[:, LEFT, :, 0] += np.interp(np.arange(60), [18, 28], [0, 200])[:, None]
    held.points[:, lm.WRISTS[LEFT]] = held.hands[:, LEFT, 0]
    held.hand_quality[19:28, LEFT] = 0.4, 0.5
    lose(held, slice(21, 26), Part.LEFT_HAND)
    lose(held, slice(45, 47), Part.LEFT_HAND)
    lose(held, slice(5, 9), Part.FACE)
    assert (repair(held).evidence[21:26, LEFT] == Evidence.GUESSED).all()
    assert listed(held) == []


@pytest.fixture(scope="module")
def spelling():
    """The example's A, held, and then its B."""
    with VideoReader(files("signreenactor") / "assets" / "example.mp4") as reader:
        return list(reader)[14:31]


def test_the_picture_tells_a_hold_from_a_change_of_letter(spelling):
    error, change = track_frames(spelling).hand_quality[:, RIGHT].T
    assert change[1:6].max() < 0.03 and change[7:12].sum() > 0.5 and change[-3:].max() < 0.03
    assert error.max() < 0.2
    abrupt = [(frame / 25, spelling[index][1]) for frame, index in enumerate([1, 2, -2, -1])]
    assert (track_frames(abrupt).hand_quality[[0, 2], RIGHT, Quality.CHANGE] > 0.3).all()


def test_a_hand_that_is_taken_for_the_other_one_is_less_trusted(spelling, monkeypatch):
    plain, read = track_frames(spelling[-4:]), HandLandmarker.__call__

    def mirrored(landmarker, picture, crop, hiding=None):
        detection = read(landmarker, picture, crop, hiding)
        turned = replace(crop, centre=crop.centre * [-1, 1] + [picture.shape[1] - 1, 0])
        other = read(landmarker, picture[:, ::-1].copy(), replace(turned, angle=-crop.angle))
        points = crop.from_unit(other.crop.to_unit(other.points))
        return replace(other, points=points, crop=crop, thumbnail=detection.thumbnail)

    monkeypatch.setattr(HandLandmarker, "__call__", mirrored)
    errors = [
        m.hand_quality[-1, RIGHT, Quality.ERROR] for m in (plain, track_frames(spelling[-4:]))
    ]
    assert errors[1] > 1.5 * errors[0]
