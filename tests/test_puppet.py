"""What the built-in targets look like when drawn."""

import cv2
import joblib
import numpy as np
import pytest
from performer import Build, point_at, retargeted, standing
from scipy.ndimage import binary_fill_holes
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, GAZE, per_action
from signreenactor.motion.alignment import unit
from signreenactor.motion.calibration import MEDIAPIPE
from signreenactor.motion.curves import length
from signreenactor.motion.face import EXPRESSIONS, blendshape_weights
from signreenactor.rendering.drawing import Posed, Projected, draw, light
from signreenactor.rendering.mesh import CLOTH
from signreenactor.rendering.raster import rasterise
from signreenactor.rendering.renderer import PuppetRenderer
from signreenactor.rendering.rig import pose_bones
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.rendering.skinning import skin
from signreenactor.retargeting.face import face_points
from signreenactor.target.calibration import making_faces, read_back
from signreenactor.target.store import open_target, targets
from signreenactor.tracking.tracker import track_frames
from signreenactor.training.mannequin import mannequin

NAMES = [info.name for info in targets()]


@pytest.fixture(scope="module", params=NAMES)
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
    np.testing.assert_allclose(posed(mesh, mesh.rest_points), mesh.vertices, atol=0.05)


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
    # Level eyes read as a little raised, in anyone.
    assert abs(np.delete(rest, GAZE[1])).max() < 0.2
    for action, seen in zip(actions[1:], read, strict=True):
        seen = (seen - rest) * np.where(seen > rest, *MEDIAPIPE.actions)  # as the fit takes it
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


def covered(signer, motion, camera):
    """(frames, height, width): where no sample of a pixel shows the background."""
    for pose in signer.poses(motion):
        vertices = camera.project(signer.deform(pose).vertices)
        owner = rasterise(vertices, signer.mesh.triangles, *camera.size)[0]
        yield (owner >= 0).reshape(camera.size[1], -1, 4).all(-1)


@pytest.mark.parametrize("name", [*NAMES, "mannequin"])
def test_no_background_shows_through_the_eyes_mouth_or_collar_in_any_expression(name):
    signer = PuppetRenderer(*mannequin()) if name == "mannequin" else open_target(name)
    target, count = signer.proportions, len(EXPRESSIONS)
    motion = making_faces(target, np.zeros((count, len(ACTIONS))), np.eye(3)[None])
    motion.weights[:] = np.eye(count)
    motion.weights[::2] += blendshape_weights(jawOpen=0.5, eyeWide=0.5)
    angles = np.random.default_rng(0).uniform(-20, 20, (count, 2))
    turns = Rotation.from_euler("xy", angles, degrees=True).as_matrix()
    faces = face_points(motion.weights, np.zeros((count, 2)), target)
    motion.face[:] = (faces - target.neck) @ turns + target.neck
    camera = Camera((300, 420), 2, (181, 40))
    for face, solid in zip(motion.face, covered(signer, motion, camera), strict=True):
        inside = np.zeros(solid.shape, np.uint8)
        for outline in (*lm.EYE_OUTLINES, lm.OUTER_LIPS):
            cv2.fillConvexPoly(
                inside, cv2.convexHull(np.int32(camera.project(face[outline, :2]))), 1
            )
        inside = cv2.dilate(inside, np.ones((5, 5))) > 0
        inside[int(camera.project(face[lm.CHIN])[1]) :] = True
        assert not (binary_fill_holes(solid) & ~solid & inside).any()


def test_another_top_changes_neither_trousers_nor_face(puppet, pointing):
    camera = Camera((256, 360), 0.5)
    own, red = (
        next(puppet.render(pointing[:1], Scene(camera, top=top))) for top in (None, (200, 30, 30))
    )
    changed = np.flatnonzero((own != red).any((1, 2))) / camera.zoom
    rest = puppet.proportions.rest_points
    assert rest[lm.LOWER_LIP, 1] < changed.min() < rest[lm.SHOULDERS[0], 1]
    assert abs(changed.max() - rest[lm.HIPS[0], 1]) < 25
    assert puppet.hem > changed.max() + 150


def test_both_legs_reach_past_the_lowest_row_that_is_shown(puppet):
    camera = Camera((128, 8), 0.25, (0, puppet.hem))
    at_rest = making_faces(puppet.proportions, np.zeros((1, len(ACTIONS))), np.eye(3)[None])
    left, right = np.hsplit(next(covered(puppet, at_rest, camera)), 2)
    assert min(left.all(0).sum(), right.all(0).sum()) > 12


def test_a_hand_stands_out_from_the_top(puppet, pointing):
    middle = pointing.points[0, lm.RIGHT_HAND][[0, 5, 17]].mean(0)
    chest = pointing.points[0, [lm.SHOULDERS[0], lm.SHOULDERS[0], lm.HIPS[1]]].mean(0)
    hand, top = (around(puppet, pointing, point, (3, 3)).mean((0, 1)) for point in (middle, chest))
    assert length(hand - top) > 80


def posed(mesh, points):
    bones = pose_bones(points[None], mesh.rest_points)[0]
    return skin(mesh.vertices, mesh.pivots, mesh.bones, mesh.bone_weights, bones)


def test_a_shoulder_does_not_bulge_when_the_arm_crosses_the_chest(puppet):
    mesh, width = puppet.mesh, puppet.proportions.shoulder_width
    points = mesh.rest_points.copy()
    shoulder, elbow, wrist = points[[lm.SHOULDERS[0], lm.ELBOWS[0], lm.LEFT_HAND.start]]
    points[lm.ELBOWS[0]] = shoulder + length(elbow - shoulder) * unit(np.array([-0.3, 1, -0.6]))
    points[lm.LEFT_HAND] += points[lm.ELBOWS[0]] - [length(wrist - elbow), 0, 0] - wrist
    x, y, _ = ((posed(mesh, points) - shoulder) / width).T
    assert x[y < 0.4].max() < 0.11


@pytest.mark.parametrize("degrees", [60, -60])
def test_a_bent_wrist_has_no_kink(puppet, degrees):
    mesh, points = puppet.mesh, puppet.mesh.rest_points.copy()
    hand = points[lm.LEFT_HAND]
    near = length(mesh.vertices - hand[0]) < 0.7 * length(hand[9] - hand[0])
    corners = mesh.triangles[near[mesh.triangles].all(1)]
    bend = Rotation.from_rotvec(degrees * unit(hand[5] - hand[17]), degrees=True)
    hand[:] = bend.apply(hand - hand[0]) + hand[0]
    bent, straight = (
        length(np.diff(v[corners], axis=1)) for v in (posed(mesh, points), mesh.vertices)
    )
    assert 0.3 < (bent / straight).min() < (bent / straight).max() < 1.6


def test_the_collar_takes_a_share_of_a_stretch_of_the_neck(puppet):
    mesh, points = puppet.mesh, puppet.mesh.rest_points.copy()
    points[lm.FACE, 1] -= 20
    collar = np.flatnonzero(mesh.materials == CLOTH)[
        mesh.vertices[mesh.materials == CLOTH, 1].argmin()
    ]
    assert 7 < mesh.vertices[collar, 1] - posed(mesh, points)[collar, 1] < 15


def test_a_small_picture_is_drawn_from_a_softer_texture():
    mesh = open_target("teal").mesh
    assert mesh.filtered(2.5) is mesh
    sharp, soft = (
        abs(np.diff(np.int16(m.texture[..., 0]))).mean() for m in (mesh, mesh.filtered(1))
    )
    assert soft < 0.85 * sharp


def test_drawing_does_not_change_a_signers_fingerprint():
    signer = open_target("teal")
    before = joblib.hash(signer)
    assert signer.filtered(1) is signer.filtered(1) is not signer.mesh
    assert joblib.hash(signer) == before


@pytest.mark.parametrize(
    "corner, size", [((241, 90), (1, 9)), ((203, 77), (70, 3)), ((0, 0), (301, 257))]
)
def test_any_window_shows_what_the_whole_picture_does(corner, size):
    mesh = open_target("navy").mesh
    posed, (left, top), (width, height) = Posed.still(mesh, mesh.vertices), corner, size
    picture = mesh.background.copy()
    projected = Projected(Camera((512, 512)), mesh, posed, light(mesh, posed))
    projected.draw(picture, corner, corner, size)
    window, expected = np.s_[top : top + height, left : left + width], mesh.background.copy()
    expected[window] = draw(mesh, posed).picture[window]
    assert (expected != mesh.background).any()
    assert (abs(picture - np.int16(expected)) > 1).sum() <= 0.001 * width * height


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
