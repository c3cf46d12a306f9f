"""Eyeballs and lashes. The eyeballs stay still, and the iris slides over them."""

import numpy as np
from scipy.spatial import KDTree

from baking import makehuman
from baking.body import Body
from baking.patterns import blend, noise
from baking.surface import Surface, Texels, from_grid
from signreenactor.motion.curves import smoothstep

IRIS_RADIUS, PUPIL_RADIUS = 6.4, 2.4  # head millimetres


def eyeball_radius(body: Body) -> float:
    cage = body.vertices[makehuman.group("helper-l-eye")]
    return 0.95 * float(np.linalg.norm(cage - body.eye, axis=1).mean())


def make_eyeball(body: Body, side: str) -> Surface:
    turn, tilt = np.meshgrid(np.linspace(-1.6, 1.6, 17), np.linspace(-1.1, 1.1, 17))
    ball = np.stack([np.sin(turn) * np.cos(tilt), np.sin(tilt), -np.cos(turn) * np.cos(tilt)], -1)
    points = body.joint(f"{side}-eye") + eyeball_radius(body) * ball
    still = body.skin.origins[[int(body.skin.vertices[:, 1].argmin())]]  # the top of the skull
    return from_grid(points, ball[..., :2] * eyeball_radius(body) / body.millimetre, still)


def paint_eyeball(body: Body, texels: Texels) -> np.ndarray:
    """The eyeball's own uvs are millimetres from the pupil."""
    radius, bearing = np.hypot(*texels.uv.T), np.arctan2(*texels.uv.T)
    fibres = noise(np.column_stack([np.cos(bearing), np.sin(bearing), radius / 40]), 0.2)
    rim = 1 - 0.6 * smoothstep(radius, IRIS_RADIUS - 1.5, IRIS_RADIUS)
    iris = np.outer((1 + 0.12 * fibres) * rim, body.character.iris)
    colour = blend(iris, (8, 7, 7), smoothstep(radius, PUPIL_RADIUS + 0.4, PUPIL_RADIUS - 0.3))
    colour = blend(
        colour, (224, 216, 208), smoothstep(radius, IRIS_RADIUS - 0.3, IRIS_RADIUS + 0.4)
    )
    colour = blend(colour, (226, 190, 182), 0.6 * smoothstep(radius, 10, 16))
    return np.column_stack([colour, 0.25 + 0.75 * smoothstep(radius, 8, 6)])


def make_lashes(body: Body, side: str) -> list[Surface]:
    """Both faces of a short, dark fringe on the upper lid."""
    fringe = body.surface(f"helper-{side}-eyelashes-2")
    # Every point is drawn in toward the rim of the lid, where the skin lies on the eyeball.
    off_eye = np.linalg.norm(
        body.skin.vertices - body.joint(f"{side}-eye"), axis=1
    ) - eyeball_radius(body)
    blink = body.skin.origins @ (
        makehuman.face_unit("eyeBlinkLeft") + makehuman.face_unit("eyeBlinkRight")
    )
    rim = np.flatnonzero((off_eye < 0.0025) & (off_eye > 0.0005) & (blink[:, 1] > 0))
    root = rim[KDTree(body.skin.vertices[rim]).query(fringe.vertices)[1]]
    length, smooth = body.character.lash_length, fringe.averaging()
    vertices = smooth @ (length * fringe.vertices + (1 - length) * body.skin.vertices[root])
    origins = smooth @ (length * fringe.origins + (1 - length) * body.skin.origins[root])
    fringe = Surface(vertices, fringe.triangles, fringe.corner_uvs, origins)
    return [fringe, fringe.flipped()]


def paint_lashes(body: Body, texels: Texels) -> np.ndarray:
    return np.tile([*np.multiply(body.character.hair, 0.5), 0], (len(texels.uv), 1))
