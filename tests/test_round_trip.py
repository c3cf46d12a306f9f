"""The quality gate: a known performance, drawn by a stranger, is tracked and fitted back."""

from dataclasses import replace

import numpy as np
import pytest
from performer import POINTING, Build, performed, point_at, standing
from scipy.spatial.transform import Rotation

from signreenactor.motion.actions import ACTIONS, per_action
from signreenactor.motion.hand import Joint
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.retargeting import retarget
from signreenactor.tracking.tracker import track_frames
from signreenactor.training.mannequin import mannequin, share

HOLD = 8  # frames
BENDS = np.s_[1:, [Joint.BASE, Joint.MIDDLE]]
SPREAD = np.zeros((5, 7))
# Each hold's handshape, the head's nod, turn and tilt in degrees, and the face.
HOLDS = [
    (SPREAD, (0, 0, 0), {}),
    (POINTING, (0, 18, 0), {"brow": 0.8}),
    (SPREAD, (0, 0, 10), {"brow": -0.8}),
    (POINTING, (8, 0, 0), {"smile": 0.8}),
    (SPREAD, (0, 0, 0), {"jaw_open": 0.5, "gaze_x": 0.8}),
    (SPREAD, (0, 0, 0), {"pucker": 0.9}),
    (SPREAD, (0, 0, 0), {"press": 0.9}),
    (SPREAD, (0, 0, 0), {"tongue": 1}),
    (SPREAD, (0, 0, 0), {}),
]


def broadened(points):
    return (points * [1.1, 1, 1] - [25.6, 0, 0]).astype(np.float32)


def stranger():
    """The mannequin, darker, broader and in a top: none of the built-in targets."""
    mesh, proportions = mannequin()
    dressed = share(mesh, "chest", "hips", "shoulder", "upper_arm") > 0.7
    mesh = mesh._replace(
        **{name: broadened(getattr(mesh, name)) for name in ("vertices", "pivots", "rest_points")},
        texture=mesh.texture * np.array([0.85, 0.8, 0.75, 1, 1]),
        exposure=mesh.exposure * np.where(dressed, 0.08, 1)[:, None],
        background=np.full_like(mesh.background, 190),
    )
    return PuppetRenderer(mesh.as_stored(), proportions._replace(rest_points=mesh.rest_points))


@pytest.fixture(scope="module")
def both():
    """The middle frame of each hold, as given and as found."""
    source = standing(frames=HOLD * len(HOLDS))
    point_at(source, Build(), 1, (190, 170))
    shapes, turns, faces = zip(*HOLDS, strict=True)
    given = replace(
        performed(source),
        head_angles=np.radians(turns).repeat(HOLD, 0),
        actions=np.repeat([per_action(0, **face) for face in faces], HOLD, 0),
    )
    given.hand_angles[:, 1] = np.repeat(shapes, HOLD, 0)
    signer = stranger()
    pictures = signer.render(retarget(given, signer.proportions))
    tracked = track_frames(zip(given.times, pictures, strict=True))
    found = performed(replace(tracked, cuts=()))  # each hold begins as suddenly as a shot
    return [each.pick(np.s_[HOLD // 2 :: HOLD]) for each in (given, found)]


def test_the_fingers_and_the_hand_come_back(both):
    given, found = both
    errors = np.degrees(abs(found.hand_angles - given.hand_angles))[:, 1, *BENDS]
    assert errors.mean() < 15 and errors.max() < 50
    turns = Rotation.from_matrix(found.hand_turns[:, 1] @ given.hand_turns[:, 1].swapaxes(1, 2))
    assert np.degrees(turns.magnitude()).max() < 25
    assert abs(found.hand_places - given.hand_places)[:, 1].max() < 0.15


def test_the_head_comes_back(both):
    given, found = both
    turns = found.head_angles - found.head_angles[0]
    np.testing.assert_allclose(np.degrees(turns), np.degrees(given.head_angles), atol=6)


def test_each_action_comes_back_and_rest_stays_rest(both):
    given, found = both
    for wanted, seen in zip(given.actions, found.actions, strict=True):
        named = dict(zip(ACTIONS, seen.round(2), strict=True))
        assert (seen[wanted != 0] / wanted[wanted != 0] > 0.5).all(), named
        assert abs(seen[wanted == 0]).max() < (0.6 if wanted.any() else 0.15), named
