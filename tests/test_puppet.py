"""What the built-in targets look like when drawn."""

import numpy as np
import pytest
from performer import Build, point_at, retargeted, standing

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, GAZE, per_action
from signreenactor.motion.face import blendshape_weights
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.rig import pose_bones
from signreenactor.rendering.skinning import skin
from signreenactor.retargeting.face import face_points
from signreenactor.target.calibration import read_back
from signreenactor.target.store import open_target, targets
from signreenactor.tracking.tracker import track_frames


@pytest.fixture(scope="module", params=[info.name for info in targets()])
def puppet(request):
    return open_target(request.param)


@pytest.fixture
def pointing(puppet):
    source = standing(frames=4)
    point_at(source, Build(), 1, (230, 170))
    return retargeted(source, puppet.proportions)


def neutral(puppet, motion, **expressions):
    """One frame with the head at rest, making these expressions."""
    motion = motion[:1]
    motion.weights[:] = blendshape_weights(**expressions)
    motion.face[:] = face_points(motion.weights, np.zeros((1, 2)), puppet.proportions)
    return motion


def around(puppet, motion, point, radius):
    x, y = np.round(point[:2]).astype(int)
    picture = next(puppet.render(motion)).astype(float)
    return picture[y - radius[1] : y + radius[1] + 1, x - radius[0] : x + radius[0] + 1]


def test_the_tracker_finds_what_was_drawn(puppet, pointing):
    seen = track_frames(zip(pointing.times, puppet.render(pointing), strict=True))
    errors = np.linalg.norm(seen.points[-1, :, :2] - pointing.points[-1, :, :2], axis=-1)
    assert errors[lm.RIGHT_HAND].mean() < 5
    assert errors[lm.FACE].mean() < 2


def test_the_bind_pose_leaves_the_mesh_where_it_is(puppet):
    mesh = puppet.mesh
    bones = pose_bones(mesh.rest_points[None], mesh.rest_points)[0]
    posed = skin(mesh.vertices, mesh.pivots, mesh.bones, mesh.bone_weights, bones)
    np.testing.assert_allclose(posed, mesh.vertices, atol=0.05)


def test_a_blink_hides_the_white_of_the_eye(puppet, pointing):
    pupil = puppet.proportions.rest_points[lm.PUPILS[0]]

    def greyest(**expression):
        eye = around(puppet, neutral(puppet, pointing, **expression), pupil, (7, 2))
        return (eye[..., 2] / (eye[..., 0] + 40)).max()

    assert greyest(eyeBlinkLeft=1) < 0.62 < greyest()


def test_the_iris_follows_the_pupil(puppet, pointing):
    pupil = puppet.proportions.rest_points[lm.PUPILS[0]]
    darkest = []
    for shift in (-3, 3):
        motion = neutral(puppet, pointing)
        motion.face[:, np.ravel(lm.IRISES), 0] += shift
        darkest.append(around(puppet, motion, pupil, (5, 1)).sum((0, 2)).argmin())
    assert darkest[1] - darkest[0] >= 4


def test_an_open_mouth_shows_teeth_and_a_dark_gap(puppet, pointing):
    motion = neutral(puppet, pointing, jawOpen=0.6)
    middle = motion.face[0, [lm.UPPER_LIP, lm.LOWER_LIP]].mean(0)
    blue = around(puppet, motion, middle, (4, 6))[..., 2]
    assert blue.max() > 150
    assert blue.min() < 45


def test_rest_reads_as_rest_and_each_action_as_itself(puppet):
    made = [{"brow": 0.7}, {"brow": -0.7}, {"smile": 0.7}, {"press": 0.9}, {"pucker": 0.8}]
    made += [{"squint": 0.8}, {"upper_lip": 0.8}, {"tongue": 1}, {"cheek_puff": 1}]
    actions = np.array([np.zeros(len(ACTIONS)), *(per_action(0, **each) for each in made)])
    rest, *read = read_back(puppet, puppet.proportions, actions)
    assert (
        abs(np.delete(rest, GAZE[1])).max() < 0.2
    )  # level eyes read as a little raised, in anyone
    for action, seen in zip(actions[1:], read, strict=True):
        assert seen @ action / (action @ action) > 0.5, dict(zip(ACTIONS, seen, strict=True))


def test_a_broad_smile_shows_white_teeth(puppet, pointing):
    motion = neutral(puppet, pointing, mouthSmile=0.9, mouthUpperUp=0.6, jawOpen=0.1)
    middle = motion.face[0, [lm.UPPER_LIP, lm.LOWER_LIP]].mean(0)
    assert around(puppet, motion, middle, (4, 3)).min(-1).max() > 215


def test_the_papers_retargeting_draws_the_sources_chin(puppet):
    def chin(factor):
        motion = retargeted(standing(Build(chin=factor), 4), puppet.proportions, "paper")
        face = track_frames(zip(motion.times, puppet.render(motion), strict=True)).face[-1]
        return (face[lm.CHIN, 1] - face[17, 1]) / (face[17, 1] - face[lm.FOREHEAD, 1])

    assert chin(1.3) > chin(0.7) + 0.04


def test_triangles_meet_without_pinholes_and_the_nearest_wins():
    corners = np.float32([[1.3, 1.2, 5], [1.1, 14.6, 5], [14.7, 14.2, 5], [14.4, 1.5, 5]])
    vertices = np.vstack([corners, np.float32([[4, 4, 1], [4, 12, 1], [12, 12, 1]])])
    owner, depth, _ = rasterise(
        vertices, np.int32([[4, 5, 6], [0, 1, 2], [0, 2, 3], [6, 5, 4]]), 16, 16
    )
    owner = owner.reshape(16, 16, 4)
    assert (owner[2:14, 2:14] >= 0).all()
    assert (owner[10, 6] == 0).all()
    assert depth[10, 24] == 1
    assert 3 not in owner  # it faces away
    assert 0 < (owner[7, 14] >= 0).sum() < 4  # an edge covers part of its pixel
