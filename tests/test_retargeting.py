"""What must survive retargeting, whatever the source's build, and what must not."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from performer import (
    INDEX_TIP,
    Build,
    act,
    face_height,
    performed,
    point_at,
    retargeted,
    signing,
    standing,
)
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import geometric_median, procrustes
from signreenactor.motion.calibration import MEDIAPIPE
from signreenactor.motion.face import to_template
from signreenactor.motion.face_measures import measure
from signreenactor.motion.hand import palm_length
from signreenactor.motion.proportions import hand_size
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.retargeting.paper import per_axis_scale
from signreenactor.target.store import open_target

builds = st.builds(
    Build,
    shoulders=st.floats(150, 215),
    face=st.floats(85, 110),
    face_width=st.floats(0.9, 1.1),
    chin=st.floats(0.75, 1.25),
    neck=st.floats(92, 125),
    palm=st.floats(42, 60),
    centre=st.tuples(st.floats(200, 440), st.floats(180, 280)),
)
sides = st.sampled_from([0, 1])


@pytest.fixture(scope="module", params=["navy", "sky"])
def target(request):
    return open_target(request.param).proportions


def distance(a, b):
    return np.linalg.norm(a - b, axis=-1)


def measured(motion):
    return measure(to_template(motion.face)(motion.face))


def turn_head(motion, frames, degrees):
    centre = motion.face[0].mean(0) + [0, 30, 40]
    turn = Rotation.from_rotvec(degrees, degrees=True).as_matrix()
    motion.face[frames] = (motion.face[frames] - centre) @ turn + centre


@given(
    build=builds, side=sides, feature=st.sampled_from([lm.CHIN, lm.NOSE_TIP, 21, 251, 9, 205, 0])
)
def test_a_finger_on_the_face_touches_the_same_feature(target, build, side, feature):
    source = standing(build)
    point_at(source, build, side, source.face[0, feature])
    output = retargeted(source, target)
    tip = output.hands[:, side, INDEX_TIP]
    assert distance(tip[:, :2], output.face[:, feature, :2]).max() < 0.07 * face_height(output)
    assert (tip[:, 2] < output.face[:, feature, 2]).all()


@given(side=sides)
def test_a_hand_on_the_other_forearm_is_in_front_of_it(target, side):
    source, outward = standing(), 1 - 2 * side
    point_at(source, Build(), 1 - side, (320 + 150 * outward, 330), 90 * outward)
    source.points[:, lm.ELBOWS[1 - side], :2] = 320 - 110 * outward, 330
    point_at(source, Build(), side, (320 - 40 * outward, 325), depth=-20)
    output = retargeted(source, target)
    tip = output.hands[0, side, INDEX_TIP]
    forearm = np.linspace(*output.points[0, [lm.ELBOWS[1 - side], lm.WRISTS[1 - side]]])
    under = forearm[distance(forearm[:, :2], tip[:2]).argmin()]
    assert distance(under[:2], tip[:2]) < 25 and tip[2] < under[2] - 15


@given(build=builds, side=sides, across=st.floats(-0.3, 0.3), down=st.floats(0.3, 0.6))
def test_a_finger_on_the_chest_keeps_its_place(target, build, side, across, down):
    source = standing(build)
    point_at(
        source,
        build,
        side,
        build.centre + np.array([across, down]) * build.shoulders,
        160 * side - 80,
    )
    output = retargeted(source, target)
    left, right = output.points[0, lm.SHOULDERS, :2]
    place = (output.hands[0, side, INDEX_TIP, :2] - (left + right) / 2) / distance(left, right)
    assert distance(place, np.array([across, down])) < 0.08


@given(build=builds, front=sides, touched=st.sampled_from([0, 5, 8]), down=st.floats(-0.5, 0.6))
def test_hands_that_touch_still_touch_in_the_same_order(target, build, front, touched, down):
    source = standing(build)
    point_at(
        source, build, 1 - front, np.add(build.centre, (0, down * build.shoulders)), 40 - 80 * front
    )
    point_at(
        source, build, front, source.hands[0, 1 - front, touched], 120 * front - 60, depth=-130
    )
    order = np.full(len(source), front == 0)
    hands = retarget(replace(performed(source), left_in_front=order), target).hands
    tip, under = hands[:, front, INDEX_TIP], hands[:, 1 - front, touched]
    assert distance(tip[:, :2], under[:, :2]).max() < 2
    assert (tip[:, 2] < under[:, 2]).all()


@given(
    build=builds, side=sides, x=st.floats(-2, 2), y=st.floats(-1.6, 0.6), lean=st.floats(-90, 90)
)
def test_any_reach_keeps_the_handshape_the_arm_and_the_picture(target, build, side, x, y, lean):
    source = standing(build)
    point_at(source, build, side, build.centre + np.array([x, y]) * build.shoulders, lean)
    output = retargeted(source, target)
    before, after = (m.hands[0, side] - m.hands[0, side, 0] for m in (repair(source), output))
    np.testing.assert_allclose(after / hand_size(after), before / hand_size(before), atol=1e-5)
    assert (
        0.99 < hand_size(after) / hand_size(target.rest_points[lm.LEFT_HAND]) < 1.23
    )  # if forward
    for upper, lower in ((lm.SHOULDERS, lm.ELBOWS), (lm.ELBOWS, lm.WRISTS)):
        wanted = distance(target.rest_points[upper], target.rest_points[lower])
        np.testing.assert_allclose(
            distance(output.points[0, upper], output.points[0, lower]), wanted, rtol=0.01
        )
    assert output.hands[:, side, :, :2].min() > 0
    assert output.hands[:, side, :, :2].max() < 512


@pytest.mark.parametrize("neck", [85, 125])
def test_a_finger_on_the_throat_stays_between_chin_and_shoulders(target, neck):
    source = standing(build := Build(neck=neck))
    point_at(source, build, 1, (source.face[0, lm.CHIN, :2] + build.centre) / 2)
    output = retargeted(source, target)
    chin, chest = output.face[0, lm.CHIN, 1], output.points[0, lm.SHOULDERS, 1].mean()
    assert (output.hands[0, 1, INDEX_TIP, 1] - chin) / (chest - chin) == pytest.approx(
        0.5, abs=0.12
    )


@pytest.mark.parametrize(("gap", "touches"), [(0.22, True), (0.6, False)])
def test_hands_that_all_but_touch_are_closed_up_and_others_are_not(target, gap, touches):
    source, build = standing(), Build()
    point_at(source, build, 0, (320 + gap * build.palm, 300), -90)
    point_at(source, build, 1, (320, 300), 90)
    hands = retargeted(source, target).hands[0]
    apart = distance(*hands[:, INDEX_TIP, :2]) / palm_length(hands[0])
    assert apart < 0.13 if touches else apart == pytest.approx(gap, abs=0.05)


def test_an_arm_that_is_too_long_for_the_picture_stays_straight(target):
    source, build = standing(), Build()
    shoulder = source.points[0, lm.SHOULDERS[1], :2]
    point_at(source, build, 1, shoulder + np.array([-1.9, 0.4]) * build.shoulders, -90)
    source.points[:, lm.ELBOWS[1], :2] = (shoulder + source.hands[:, 1, 0, :2]) / 2
    joints = retargeted(source, target).points[0, [lm.SHOULDERS[1], lm.ELBOWS[1], lm.WRISTS[1]]]
    for arm in (joints, joints[:, :2]):
        assert distance(arm[0], arm[2]) > 0.93 * distance(arm[1:], arm[:-1]).sum()


def test_a_hand_held_forward_beside_the_head_is_larger_nearer_and_clear_of_the_ear(
    target, monkeypatch
):
    monkeypatch.setattr("signreenactor.fitting.whole_clip.seed_of", lambda _: 0)  # one dither

    def beside(growth):
        source, build = standing(frames=30), Build(palm=46)
        point_at(source, build, 1, source.face[0, 234] - [4, 0, 0], 70)
        tip = source.hands[15:, 1, [INDEX_TIP]]
        source.hands[15:, 1] = tip + (source.hands[15:, 1] - tip) * growth
        source.points[:, lm.WRISTS[1]] = source.hands[:, 1, 0]
        source.points[:, lm.ELBOWS[1], :2] = 130, 300
        output = retargeted(source, target)
        offset = (output.face[-1, 234] - output.hands[-1, 1, INDEX_TIP]) / face_height(output)
        return *offset[[0, 2]], palm_length(output.hands[-1, 1])

    touching, forward = np.array(beside(1)), np.array(beside(1.3))
    assert abs(touching[0]) < 0.08 and touching[1] < 0.6
    assert forward[0] > touching[0] + 0.045 and forward[1] >= touching[1]
    assert forward[2] > 1.12 * touching[2]


@given(build=builds)
def test_the_output_has_the_targets_face_and_shoulders(target, build):
    output, rest = retargeted(standing(build), target), target.rest_points
    face = procrustes(output.face[0], rest[lm.FACE])(output.face[0])
    assert distance(face, rest[lm.FACE]).mean() < 0.012 * face_height(output)
    assert distance(*output.points[0, lm.SHOULDERS]) == pytest.approx(
        distance(*rest[lm.SHOULDERS]), rel=0.01
    )


def test_the_papers_method_lets_a_long_chin_through(target):
    def chin(build, method):
        output = retargeted(standing(build), target, method)
        return distance(output.face[0, 17], output.face[0, lm.CHIN]) / face_height(output)

    long, short = Build(chin=1.25), Build(chin=0.75)
    assert chin(long, "paper") - chin(short, "paper") > 0.05
    assert abs(chin(long, "contact") - chin(short, "contact")) < 0.012


@given(build=builds)
def test_the_papers_method_matches_scale_position_and_face_width(target, build):
    output, rest = retargeted(standing(build), target, "paper"), target.rest_points
    np.testing.assert_allclose(output.points[0, lm.SHOULDERS, :2], rest[lm.SHOULDERS, :2], atol=0.5)
    np.testing.assert_allclose(
        output.points[:, lm.NOSE_TIP, :2], output.points[:, lm.NOSE, :2], atol=0.01
    )
    aspects = [distance(f[234], f[454]) / distance(f[10], f[1]) for f in (output.face[0], rest)]
    assert aspects[0] == pytest.approx(aspects[1], rel=0.06)


@pytest.mark.parametrize(
    ("action", "measure_name", "least"),
    [
        ({"brow": 0.8}, "brow_height", 0.025),
        ({"brow": -0.7}, "brow_height", -0.02),
        ({"jaw_open": 0.4}, "mouth_gap", 0.06),
    ],
)
def test_an_action_held_for_the_whole_clip_moves_the_targets_face(
    target, action, measure_name, least
):
    source = signing()
    act(source, slice(None), **action)
    plain, held = (
        getattr(measured(retargeted(m, target)), measure_name) for m in (signing(), source)
    )
    assert ((held - plain) / least > 1).all()


@pytest.mark.parametrize("closing", ["blink", "blink_left", "blink_right"])
def test_eyes_close(target, closing):
    source = signing()
    act(source, slice(5, 7), **{closing: 0.8})
    opening = measured(retargeted(source, target)).eye_opening
    for eye, name in enumerate(["blink_left", "blink_right"]):
        share = opening[5, eye] / opening[0, eye]
        assert share < 0.2 if name.startswith(closing) else share > 0.8


@pytest.mark.parametrize(
    ("action", "shift"), [({"gaze_x": -0.42}, (-1, 0)), ({"gaze_y": 0.8}, (0, 1))]
)
def test_gaze_follows(target, action, shift):
    source = signing()
    act(source, slice(8, None), **action)
    gaze = measured(retargeted(source, target)).gaze
    np.testing.assert_allclose(gaze[-1] - gaze[0], np.multiply(shift, 0.025), atol=0.008)


@pytest.mark.parametrize("degrees", [(15, 0, 0), (0, -30, 0), (0, 0, 12)])
def test_the_head_turns_with_the_source(target, degrees):
    source = signing()
    turn_head(source, slice(8, None), degrees)
    poses = Rotation.from_matrix(to_template(retargeted(source, target).face).rotation)
    np.testing.assert_allclose(
        (poses[0] * poses[-1].inv()).as_rotvec(degrees=True),
        np.multiply(MEDIAPIPE.head_turn, degrees),
        atol=1.5,
    )


def test_a_head_tilt_held_through_the_signing_survives(target):
    source = signing()
    turn_head(source, slice(None), (0, 0, 15))
    roll = Rotation.from_matrix(to_template(retargeted(source, target).face[0]).rotation).as_rotvec(
        degrees=True
    )[2]
    assert -15 < roll < -9


def test_the_head_stays_in_the_picture_when_the_camera_dips(target):
    source = signing(50)
    source.points[40:, :, 1] -= 150
    source.face[40:, :, 1] -= 40
    crown = target.rest_points[lm.FOREHEAD, 1] - target.head_surface[:, 1].min()
    assert (retargeted(source, target).face[:, lm.FOREHEAD, 1] - crown).min() > 5


def test_mirror_swaps_the_hands_and_the_face(target):
    source = signing()
    act(source, slice(4, 7), blink_left=0.8)
    plain, mirrored = retargeted(source, target), retargeted(source, target, mirror=True)
    np.testing.assert_allclose(mirrored.hands[:, 0, :, 0], 512 - plain.hands[:, 1, :, 0], atol=2)
    left, right = measured(mirrored).eye_opening[5]
    assert right < 0.3 * left


def test_each_shot_is_fitted_on_its_own(target):
    near, far = (
        standing(),
        standing(Build(shoulders=90, face=48, neck=52, palm=25, centre=(100, 300))),
    )
    joined = replace(
        standing(frames=24), points=np.concatenate([near.points, far.points]), cuts=(12,)
    )
    output = retargeted(joined, target).points
    np.testing.assert_allclose(output[12:], output[:12], atol=2)


@pytest.mark.parametrize("method", ["contact", "paper"])
@pytest.mark.parametrize("frames", [1, 300])
def test_any_length_works_and_leaves_the_source_alone(target, method, frames):
    source = signing(frames)
    output = retargeted(source, target, method)
    assert np.isfinite(output.points).all()
    np.testing.assert_allclose(output.points[-1], output.points[0], atol=0.05)
    np.testing.assert_array_equal(source.points, signing(frames).points)


def test_a_long_shot_has_no_seam_and_can_reuse_the_sources_memory(target):
    source = signing(300)
    source.hands[:, 1] *= np.linspace(0.95, 1.05, len(source))[:, None, None]
    performance = performed(source)
    fresh = retarget(performance, target)
    assert abs(np.diff(fresh.points, axis=0)).max() < 0.5
    assert retarget(performance, target, source.points).points is source.points
    np.testing.assert_array_equal(source.points, fresh.points)


@given(seed=st.integers(0, 2**32), scale=st.floats(0.1, 10))
def test_procrustes_undoes_a_similarity(seed, scale):
    random = np.random.default_rng(seed)
    points = random.normal(size=(20, 3))
    moved = scale * Rotation.random(random_state=random).apply(points) + random.normal(size=3)
    fit = procrustes(moved, points)
    np.testing.assert_allclose(fit(moved), points, atol=1e-8)
    np.testing.assert_allclose(fit.inverse()(points), moved, atol=1e-8)
    assert np.linalg.det(procrustes(points * [-1, 1, 1], points).rotation) == pytest.approx(1)


def test_the_geometric_median_ignores_an_outlier():
    samples = np.array([[0, 0], [2, 0], [0, 2], [2, 2], [1, 1], [900, 900.0]])
    np.testing.assert_allclose(geometric_median(samples), [1, 1], atol=0.1)


def test_per_axis_scale_is_recovered():
    points = np.random.default_rng(0).normal(size=(30, 3))
    np.testing.assert_allclose(per_axis_scale(points, points * [1.2, 0.8, 1.1]), [1.2, 0.8, 1.1])
