"""Eyeballs and lashes. The eyeballs stay still, and the iris slides over them."""

from functools import cache

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.spatial import KDTree

from baking import makehuman
from baking.body import Body
from baking.patterns import blend, noise, sample
from baking.surface import Surface, Texels, from_grid
from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.raster import rasterise

IRIS_RADIUS, PUPIL_RADIUS = 6.5, 2.3  # head millimetres
OPENING_MAP = 48  # head millimetres across


def eyeball_radius(body: Body) -> float:
    cage = body.vertices[makehuman.group("helper-l-eye")]
    return 0.95 * float(np.linalg.norm(cage - body.eye, axis=1).mean())


def make_eyeball(body: Body, side: str) -> Surface:
    turn, tilt = np.meshgrid(np.linspace(-1.6, 1.6, 17), np.linspace(-1.1, 1.1, 17))
    ball = np.stack([np.sin(turn) * np.cos(tilt), np.sin(tilt), -np.cos(turn) * np.cos(tilt)], -1)
    points = body.joint(f"{side}-eye") + eyeball_radius(body) * ball
    points[..., 2] += 0.0009 * body.character.age  # old lids are thin, and lie close
    still = body.skin.origins[[int(body.skin.vertices[:, 1].argmin())]]  # the top of the skull
    pupil = np.multiply(body.character.pupil, [1 if side == "l" else -1, 1])
    uvs = ball[..., :2] * eyeball_radius(body) / body.millimetre - pupil
    return from_grid(points, uvs, still)


@cache
def _opening(body: Body) -> np.ndarray:
    """Millimetres outside the left eye's opening, as seen from the front, on a square around it."""
    side, ball = OPENING_MAP * 8, make_eyeball(body, "l")
    vertices = (body.on_head(np.vstack([ball.vertices, body.skin.vertices])) - [30, 0, 0]) * 8
    triangles = np.vstack([ball.triangles, body.skin.triangles + len(ball.vertices)])
    owner = rasterise(np.float32(vertices + side / 2), np.int32(triangles), side, side)[0][:, ::4]
    seen = (owner >= 0) & (owner < len(ball.triangles))
    return (distance_transform_edt(~seen) - distance_transform_edt(seen)) / 8


def outside_opening(body: Body, at: np.ndarray) -> np.ndarray:
    """For (n, 3) head millimetres; negative where the eyeball is seen."""
    places = np.column_stack([abs(at[:, 0]) - 30, at[:, 1]]) / OPENING_MAP + 0.5
    return sample(_opening(body), places.clip(0.01, 0.99))


def lid_shadow(body: Body, points: np.ndarray) -> np.ndarray:
    """The share of light that reaches an eyeball, which is less at its top and in its corners."""
    x, y, _ = body.on_head(points).T
    aside = abs(abs(x) - 30)
    return (0.5 + 0.42 * smoothstep(y - 0.02 * aside**2, -4.5, 1.5)) * (
        1 - 0.4 * smoothstep(aside, 6, 13)
    )


def paint_eyeball(body: Body, texels: Texels) -> np.ndarray:
    """The eyeball's own uvs are millimetres from the pupil."""
    radius, bearing = np.hypot(*texels.uv.T), np.arctan2(*texels.uv.T)
    fibres = noise(np.column_stack([np.cos(bearing), np.sin(bearing), radius / 25]), 0.22)
    rim = 1 - 0.55 * smoothstep(radius, IRIS_RADIUS - 1.6, IRIS_RADIUS - 0.2)
    # The cornea gathers the lamp's light on the far side of the iris.
    glow = 1 + 0.22 * texels.uv @ [0.4, 0.9] / IRIS_RADIUS
    iris = np.outer((1 + 0.13 * fibres) * rim * glow, body.character.iris)
    iris = blend(iris, iris * [1.1, 0.88, 0.66], smoothstep(radius, 4.4, 2.8))
    colour = blend(iris, (8, 7, 7), smoothstep(radius, PUPIL_RADIUS + 0.4, PUPIL_RADIUS - 0.3))
    colour = blend(
        colour, (222, 213, 205), smoothstep(radius, IRIS_RADIUS - 0.4, IRIS_RADIUS + 0.6)
    )
    veins = 0.6 + 0.2 * noise(np.pad(texels.uv, ((0, 0), (0, 1))), [4, 1.2, 1])
    colour = blend(colour, (220, 184, 174), veins * smoothstep(radius, 8, 15))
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
    at_edge = outside_opening(body, body.on_head(body.skin.vertices)) < 1.1
    rim = np.flatnonzero(at_edge & (off_eye < 0.003) & (off_eye > 0) & (blink[:, 1] > 0))
    root = rim[KDTree(body.skin.vertices[rim]).query(fringe.vertices)[1]]
    length, smooth = body.character.lash_length, fringe.averaging()
    vertices = smooth @ (length * fringe.vertices + (1 - length) * body.skin.vertices[root])
    origins = smooth @ (length * fringe.origins + (1 - length) * body.skin.origins[root])
    fringe = Surface(vertices, fringe.triangles, fringe.corner_uvs, origins)
    return [fringe, fringe.flipped()]


def paint_lashes(body: Body, texels: Texels) -> np.ndarray:
    return np.tile([*np.multiply(body.character.brows, 0.5), 0], (len(texels.uv), 1))
