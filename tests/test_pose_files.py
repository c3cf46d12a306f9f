from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import VERSION, PoseHeader, PoseHeaderDimensions
from pose_format.utils import generic
from pose_format.utils.openpose import OpenPose_Components

from signreenactor.errors import InputError
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Evidence, Part


def edited(path, motion, edit):
    """Write `motion`, change the file with pose-format's own tools, and read it again."""
    write_pose(path, motion)
    pose = Pose.read(path.read_bytes()).copy()
    pose = edit(pose) or pose
    with path.open("wb") as file:
        pose.write(file)
    return read_pose(path)


@given(
    lost=st.lists(st.tuples(*[st.booleans()] * 3), min_size=2, max_size=12),
    rate=st.sampled_from([14, 25, 30000 / 1001, 60]),
    scale=st.floats(0.3, 6),
)
def test_a_round_trip_keeps_points_gaps_and_rate(tmp_path_factory, waving, lost, rate, scale):
    motion = waving(len(lost), rate)
    size = round(640 * scale), round(480 * scale)
    motion = replace(motion, points=motion.points * scale, size=size)
    for frame, part in np.argwhere(lost):
        motion.points[frame, PART_POINTS[part]] = np.nan
        motion.evidence[frame, part] = Evidence.MISSING
    path = tmp_path_factory.mktemp("pose") / "a.pose"
    write_pose(path, motion)
    back = read_pose(path)
    np.testing.assert_allclose(back.points, motion.points, atol=1e-2)
    np.testing.assert_array_equal(back.evidence, motion.evidence)
    np.testing.assert_allclose(back.times, motion.times, atol=1e-6)
    assert back.size == size


def test_a_guess_is_not_written_as_seen(tmp_path, waving):
    motion = waving()
    motion.evidence[3, Part.LEFT_HAND] = Evidence.GUESSED
    assert np.flatnonzero(~edited(tmp_path / "a.pose", motion, lambda _: None).seen) == [12]


def test_variable_rate_keeps_its_timing(tmp_path, waving):
    times = np.r_[np.arange(10), 15:20] / 25
    motion = replace(waving(15), times=times)
    back = edited(tmp_path / "a.pose", motion, lambda _: None)
    assert len(back) == 20
    np.testing.assert_allclose(back.hands[15], motion.hands[10], atol=1e-3)


def test_the_reduced_178_points(tmp_path, waving):
    back = edited(tmp_path / "a.pose", waving(), generic.reduce_holistic)
    known = np.isfinite(back.points[0, :, 0])
    assert known.sum() == 178 and back.seen.all()
    np.testing.assert_allclose(back.points[:, known], waving().points[:, known], atol=1e-3)


def test_a_normalised_pose_keeps_its_proportions_in_depth_too(tmp_path, waving):
    back = edited(tmp_path / "a.pose", waving(), lambda pose: pose.normalize())
    ratios = back.face[0].std(0) / waving().face[0].std(0)
    assert ratios[:2] == pytest.approx(256 / 180, rel=0.15)
    assert ratios[2] == pytest.approx(ratios[0], rel=0.25)
    assert (back.face[..., :2] > 0).all() and (back.face[..., :2] < back.size).all()


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_sideways_pose_is_turned_upright(tmp_path, waving, turns):
    motion = waving()
    for _ in range(turns):
        x, y, z = np.moveaxis(motion.points, -1, 0)
        turned = np.stack([motion.size[1] - y, x, z], -1)
        motion = replace(motion, points=turned, size=motion.size[::-1])
    back = edited(tmp_path / "a.pose", motion, lambda _: None)
    assert back.size == (640, 480)
    np.testing.assert_allclose(back.points, waving().points, atol=1e-2)


@pytest.mark.parametrize("axes", [(1, -1, 1), (1, -1, -1), (-1, 1, 1)])
@pytest.mark.parametrize("from_the_edge", [0, 1])
def test_axes_that_point_the_other_way_are_put_right(tmp_path, waving, axes, from_the_edge):
    motion = waving()
    motion.points[:] = motion.points * axes + from_the_edge * np.less(axes, 0) * (640, 480, 0)
    back, wanted = edited(tmp_path / "a.pose", motion, lambda _: None), waving()
    for part in (np.s_[..., :2], np.s_[:, landmarks.FACE]):
        got, right = (m.points[part] - m.points[part].mean((0, 1)) for m in (back, wanted))
        np.testing.assert_allclose(got / got.std(), right / right.std(), atol=0.3)
    assert (back.face[..., :2] > 0).all() and (back.face[..., :2] < back.size).all()


def test_zeros_are_gaps_and_nonsense_is_refused(tmp_path, waving):
    motion = waving()
    motion.points[2] = motion.points[4, landmarks.LEFT_HAND] = 0
    back = edited(tmp_path / "a.pose", motion, lambda _: None)
    assert np.flatnonzero(~back.seen).tolist() == [8, 9, 10, 11, 16]
    noise = np.random.default_rng(0).uniform(0, 400, motion.points.shape)
    for index, (points, cause) in enumerate([(0, "no frame"), (7, "no frame"), (noise, "jump")]):
        motion.points[:] = points
        with pytest.raises(InputError, match=cause):
            edited(tmp_path / f"{index}.pose", motion, lambda _: None)


def test_openpose_follows_the_moving_person_and_drops_unsure_hands(tmp_path):
    header = PoseHeader(VERSION, PoseHeaderDimensions(640, 480), OpenPose_Components)
    points, confidence = np.full((3, 2, 137, 2), 100.0), np.full((3, 2, 137), 0.8)
    points[:, :, [2, 5]] = (50, 200), (150, 200)
    points[:, 1, 4, 0] = 10, 30, 50
    points[:, 1, 25 + 8] = 100, 140
    confidence[0, 1, 95:116] = 0.02
    with (tmp_path / "a.pose").open("wb") as file:
        Pose(header, NumPyPoseBody(24, points, confidence)).write(file)
    motion = read_pose(tmp_path / "a.pose")
    assert motion.points[:, landmarks.WRISTS[1], 0].tolist() == [10, 30, 50]
    assert motion.face[0, landmarks.CHIN].tolist() == [100, 140, 0]
    assert np.isfinite(motion.face[0, :, 0]).sum() == 70
    assert motion.seen[:, Part.LEFT_HAND].tolist() == [False, True, True]
    assert not motion.notes


@pytest.mark.parametrize("kept", [3, 500, 20_000])
def test_a_truncated_pose_is_refused(tmp_path, waving, kept):
    write_pose(tmp_path / "a.pose", waving())
    (tmp_path / "b.pose").write_bytes((tmp_path / "a.pose").read_bytes()[:kept])
    with pytest.raises(InputError, match="b.pose: not a .pose file, or truncated"):
        read_pose(tmp_path / "b.pose")


@given(st.binary(min_size=1, max_size=300))
def test_other_bytes_are_refused(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("pose") / "a.pose"
    path.write_bytes(content)
    with pytest.raises(InputError):
        read_pose(path)
