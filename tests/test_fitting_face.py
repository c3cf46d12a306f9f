"""From the reader's readings to actions: a build is no expression, and a held one is no build."""

import numpy as np
import pytest
from performer import Build, act, performed, point_at, retargeted, signing, standing

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, BLINKS, BROWS, columns
from signreenactor.review.report import guessed_spans
from signreenactor.target.store import open_target

ALL = slice(None)


def after_a_pause(frames=30):
    source = signing(frames)
    source.points[:6] = standing(frames=6).points
    return source


@pytest.mark.parametrize("clip", [signing, after_a_pause])
@pytest.mark.parametrize(
    "build", [{"brow": 0.4}, {"brow": -0.25}, {"smile": -0.25}, {"press": 0.2}]
)
def test_a_build_that_the_reader_partly_mistakes_is_no_expression(clip, build):
    source = clip(30)
    act(source, ALL, seen_as=0.3, **build)
    assert abs(performed(source).actions).max() < 0.1  # too little to see


@pytest.mark.parametrize(("name", "held"), [("brow_left", 0.7), ("smile", 0.6), ("press", 0.6)])
def test_an_expression_held_for_the_whole_clip_stays(name, held):
    source = signing(40)
    act(source, ALL, seen_as=0.8, **{name.removesuffix("_left"): held})
    assert performed(source).actions[:, ACTIONS.index(name)].min() > 0.6 * held


def test_a_long_furrow_is_whole_and_the_pause_before_it_is_no_raise():
    source = after_a_pause()
    act(source, slice(6, None), seen_as=0.5, brow=-0.6)
    brows = performed(source).actions[:, BROWS]
    assert abs(brows[:3]).max() < 0.05 and brows[12:].max() < -0.55


def test_a_half_read_blink_shuts_and_a_lopsided_scowl_is_no_wink():
    source = signing(60)
    act(source, slice(10, 12), blink=0.6)
    act(source, slice(30, 45), blink_left=0.3, blink_right=0.08)
    blinks = performed(source).actions[:, BLINKS]
    assert blinks[10:12].min() > 0.9
    assert blinks[38, 0] == pytest.approx(blinks[38, 1], abs=0.02) and blinks[38, 0] < 0.4


def test_a_mouth_behind_a_hand_does_not_snap_shut():
    source = signing(40)
    act(source, np.r_[10:18, 24:32], jaw_open=0.4)
    covering = source.hands[18:24, 1] - source.hands[18:24, 1, [9]]
    source.hands[18:24, 1] = covering + source.face[18:24, [lm.UPPER_LIP]] - [0, 8, 0]
    source.points[:, lm.WRISTS] = source.hands[:, :, lm.WRIST]
    assert performed(source).actions[12:30, ACTIONS.index("jaw_open")].min() > 0.3


@pytest.mark.parametrize(("name", "part"), [("tongue", "tongue"), ("cheek_puff", "cheeks")])
def test_a_tongue_or_cheek_is_drawn_when_sure_and_listed_when_in_doubt(name, part):
    source = signing(75)
    act(source, slice(5, 12), **{name: 0.8})
    act(source, slice(30, 31), **{name: 0.8})
    act(source, slice(50, 60), **{name: 0.33 if name == "tongue" else 0.5})
    drawn = performed(source).actions[:, columns(name)[0]]
    assert drawn[6:11].min() > 0.8 and not drawn[14:].any()
    (span,) = guessed_spans(retargeted(source, open_target().proportions), 3)
    assert span.part == part and 1.9 < span.start < span.end < 2.5


def test_a_finger_at_the_lips_is_never_drawn_as_a_tongue():
    source = signing(30)
    point_at(source, Build(), 1, source.face[0, lm.LOWER_LIP], degrees=60)
    act(source, slice(10, 20), tongue=0.8)
    performance = performed(source)
    assert not performance.actions[:, columns("tongue")].any() and performance.doubts[12, 0]


def test_naturally_high_brows_that_sink_a_little_are_no_furrow():
    source = after_a_pause()
    act(source, ALL, seen_as=0.3, brow=0.4)
    act(source, slice(15, None), seen_as=0.3, brow=-0.2)
    assert performed(source).actions[:, BROWS].min() > -0.05
