"""Give the mannequin an actor's build and face, from their landmarks alone."""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial.transform import Rotation

from signreenactor.fitting.face import fit_face
from signreenactor.footage.cache import SIZE, Frames
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes, unit
from signreenactor.motion.clip import Motion, Part
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.face import blendshape_weights, iris_width, named, to_template
from signreenactor.motion.posture import (
    hand_drops,
    idle_frames,
    is_raised,
    shoulder_centre,
    shoulder_line,
)
from signreenactor.motion.proportions import Proportions, hand_size
from signreenactor.rendering.collision_proxies import collision_proxies
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.rig import pose_bones
from signreenactor.rendering.skinning import skin
from signreenactor.training.frame_choice import face_clearance
from signreenactor.training.mannequin import Material, mannequin, share

MOST_FRAMES = 3000
CALM = 0.08  # the share of the frames that the resting face is taken from
SPINE = (1.2, 1.9)  # shoulder widths; hips that are out of the picture are only a guess
ELBOW_TIP = 0.055  # shoulder widths from the joint
WARP_SMOOTHING = 0.002  # how far the face's warp may miss a landmark for the sake of smoothness
# These must fit the actor's own lids and lips. The others keep their size, to be as easily seen.
FITTED = named("eyeBlink", "eyeWide", "eyeSquint", "mouthPress", "mouthRollLower", "mouthRollUpper")
STRENGTHS = 1 + blendshape_weights(mouthUpperUp=0.3)  # a filmed upper lip hides more teeth
TEETH_DROP = 0.006  # face heights; real teeth show sooner than the mannequin's


def measure_build(frames: Frames) -> Proportions:
    return built_like(frames.motion, actor_actions(frames.motion))[1]


def actor_actions(motion: Motion) -> np.ndarray:
    """(frames, A), against one resting face for all the footage."""
    return fit_face(motion, idle_frames(motion))["actions"]


def built_like(motion: Motion, actions: np.ndarray) -> tuple[RiggedMesh, Proportions]:
    """The mesh stands where the actor typically does."""
    original, plain = mannequin()
    mesh = original
    some = slice(None, None, -(-len(motion) // MOST_FRAMES))
    motion, actions = motion.pick(some), actions[some]
    width = np.median(length(shoulder_line(motion.points)[:, :2]))
    scale = (width / length(shoulder_line(mesh.rest_points))).astype(np.float32)
    rest = _skeleton(motion, mesh.rest_points * scale)
    rest[lm.FACE] = _resting_face(motion, actions, rest)
    rest[lm.NOSE] = rest[lm.NOSE_TIP]

    bones = pose_bones(rest[None], mesh.rest_points * scale)[0]
    vertices, pivots = (
        skin(points * scale, mesh.pivots * scale, mesh.bones, mesh.bone_weights, bones)
        for points in (mesh.vertices, mesh.pivots)
    )
    head = procrustes(mesh.rest_points[lm.RIGID_FACE], rest[lm.RIGID_FACE])
    turn = head.scale * head.rotation * STRENGTHS[:, None, None]
    face = head(mesh.rest_points[lm.FACE])
    warp = _FaceWarp(face, rest[lm.FACE])
    pull = smoothstep(share(mesh, "head"), 0.1, 0.9)[:, None]
    moved, on_face = pull * warp(vertices), mesh.face_vertices
    in_mouth = mesh.materials == Material.MOUTH
    moved[in_mouth] = _teeth_moves(vertices[in_mouth], face, warp)
    mesh = mesh._replace(
        vertices=vertices + moved,
        pivots=pivots + moved,
        rest_points=rest,
        face_shapes=warp.carried(vertices[on_face], mesh.face_shapes @ turn),
        limb_radii=mesh.limb_radii * scale,
    ).as_stored()
    mesh = _with_own_irises(mesh, original)
    return mesh, Proportions(
        rest_points=mesh.rest_points,
        expressions=warp.carried(face, plain.expressions @ turn).astype(np.float32),
        neck=head(plain.neck[None])[0].astype(np.float32),
        picture=np.array([SIZE, SIZE], np.float32),
        **collision_proxies(mesh),
    )


def elbow_joints(points: np.ndarray) -> np.ndarray:
    """(frames, 2, 2). The tracker marks a bent elbow near its tip, which is outside the joint."""
    elbows, width = points[:, lm.ELBOWS, :2], np.median(length(shoulder_line(points)[:, :2]))
    inward = sum(unit(points[:, ends, :2] - elbows) for ends in (lm.SHOULDERS, lm.WRISTS)) / 2
    return elbows + ELBOW_TIP * width * inward


def _skeleton(motion: Motion, plain: np.ndarray) -> np.ndarray:
    """The mannequin's pose, with the actor's lengths."""
    points = motion.points
    centre = np.median(shoulder_centre(points), 0) * [1, 1, 0]
    rest = plain - shoulder_centre(plain) + centre
    width = length(shoulder_line(rest))
    down = np.median(points[:, lm.HIPS].mean(1) - shoulder_centre(points), 0)
    hips = centre + [down[0], np.clip(down[1], SPINE[0] * width, SPINE[1] * width), 0]
    rest[lm.HIPS] += (hips - rest[lm.HIPS].mean(0)) * [1, 1, 0]

    # A limb shows its whole length only while it lies across the view.
    elbows = elbow_joints(points)
    upper = np.percentile(length(elbows - points[:, lm.SHOULDERS, :2]), 75)
    fore = np.percentile(length(motion.hands[:, :, lm.WRIST, :2] - elbows), 85)
    fore = np.clip(fore, 0.8 * upper, 1.05 * upper)
    signing = motion.seen[:, :2] & is_raised(hand_drops(motion))  # nearer the camera, and so larger
    growth = np.percentile(hand_size(motion.hands)[signing | ~signing.any()], 65) / hand_size(
        plain[lm.LEFT_HAND]
    )
    for shoulder, elbow, wrist, hand in zip(
        lm.SHOULDERS, lm.ELBOWS, lm.WRISTS, lm.HANDS, strict=True
    ):
        rest[elbow] = rest[shoulder] + upper * unit(plain[elbow] - plain[shoulder])
        rest[wrist] = rest[elbow] + fore * unit(plain[wrist] - plain[elbow])
        rest[hand] = rest[wrist] + growth * (plain[hand] - plain[wrist])
    return rest.astype(np.float32)


def _resting_face(motion: Motion, actions: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """The relaxed face, held as the actor typically holds it."""
    seen = motion.seen[:, Part.FACE]
    clear = seen & (face_clearance(motion) > 0.2)
    chosen = next(frames for frames in (clear, seen, ~seen) if frames.any())
    faces = motion.face[chosen]
    fit = to_template(faces)
    calmest = length(actions[chosen]).argsort()[: 1 + int(CALM * len(faces))]
    typical = np.median(fit(faces)[calmest], 0)
    turn = Rotation.from_rotvec(np.median(Rotation.from_matrix(fit.rotation).as_rotvec(), 0))
    face = typical @ turn.inv().as_matrix() / np.median(fit.scale)
    centres = faces[:, lm.RIGID_FACE].mean(1) - shoulder_centre(motion.points[chosen])
    place = shoulder_centre(rest) + np.median(centres, 0)
    place[2] = rest[lm.RIGID_FACE, 2].mean()
    return face - face[lm.RIGID_FACE].mean(0) + place


class _FaceWarp:
    """A smooth displacement that takes one face's landmarks to another's, and fades beyond them."""

    def __init__(self, before: np.ndarray, after: np.ndarray) -> None:
        self._centre = before[lm.RIGID_FACE].mean(0)
        self._height = length(before[lm.FOREHEAD] - before[lm.CHIN])
        own = slice(min(np.ravel(lm.IRISES)))  # an iris shows the gaze, not the shape
        bearings = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        ring = 1.1 * np.column_stack([np.cos(bearings), np.sin(bearings), np.zeros(16)])
        self._field = RBFInterpolator(
            np.vstack([self._scaled(before[own]), ring]),
            np.vstack([(after - before)[own] * [1, 1, 0.5], np.zeros_like(ring)]),
            kernel="linear",
            smoothing=WARP_SMOOTHING,
        )

    def _scaled(self, points: np.ndarray) -> np.ndarray:
        """Depth counts little, so that teeth and eyeballs go with the skin before them."""
        return (points - self._centre) / self._height * [1, 1, 0.15]

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self._field(self._scaled(points))

    def carried(self, points: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        """(E, n, 3) movements of the points. Those in `FITTED` come out as after the warp."""
        carried, still = shapes.astype(np.float64), self(points)
        for shape in (carried[index] for index in np.flatnonzero(FITTED)):
            moving = np.flatnonzero(length(shape) > 0.05)
            shape[moving] += self(points[moving] + shape[moving]) - still[moving]
        return carried


def _teeth_moves(teeth: np.ndarray, face: np.ndarray, warp: _FaceWarp) -> np.ndarray:
    """They go with the mouth as a whole: thin lips must not flatten them, and so hide them."""
    marks = face[[lm.UPPER_LIP, lm.LOWER_LIP, *lm.MOUTH_CORNERS]]
    moves = warp(marks)
    wider = (moves[2] - moves[3]) / (marks[2, 0] - marks[3, 0]) * [1, 1, 0]
    across = teeth[:, :1] - marks[2:, 0].mean()
    back = warp(face[lm.OUTER_LIPS])[:, 2].max()
    drop = moves[:2, 1].mean() + TEETH_DROP * length(face[lm.FOREHEAD] - face[lm.CHIN])
    return np.array([moves[2:, 0].mean(), drop, back]) + across * wider


def _with_own_irises(mesh: RiggedMesh, plain: RiggedMesh) -> RiggedMesh:
    """The warp has squeezed the eyeballs: make each iris round again, at the actor's size."""
    uvs, gaze_shift = mesh.uvs.copy(), mesh.gaze_shift.copy()
    corners = mesh.triangles.ravel()
    for side, iris in enumerate(lm.IRISES):
        on_eye = (mesh.materials[corners] == Material.EYE) & (
            gaze_shift[mesh.uv_triangles.ravel(), side] != 0
        )
        own, vertices = mesh.uv_triangles.ravel()[on_eye], corners[on_eye]
        plain_iris, own_iris = (f.rest_points[iris, :2] for f in (plain, mesh))
        zoom = iris_width(plain_iris) / iris_width(own_iris)
        per_pixel = -plain.gaze_shift[own[0], side]
        pupil = (uvs[own] + (plain_iris[0] - plain.vertices[vertices, :2]) * per_pixel).mean(0)
        uvs[own] = pupil + (mesh.vertices[vertices, :2] - own_iris[0]) * per_pixel * zoom
        gaze_shift[own, side] *= zoom
    return mesh._replace(uvs=uvs, gaze_shift=gaze_shift)
