"""Eyes that can move, in the photo's colours."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import iris_width
from signreenactor.rendering.filling import shrunk
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.photo.editing import EYE, Atlas, triangle_materials
from signreenactor.training.photo.portrait import Portrait

IRIS, SIDE = 10, 112  # texels: the iris's radius, and the picture of an eyeball
PUPIL = 0.36  # of the iris
IRIS_SHARE = 0.2, 0.235  # the least and greatest radius, as a share of the eye's width
BROWN = np.array([70.0, 46, 32])  # for eyes that the photo does not show
WHITE, CORNER = np.array([1, 0.95, 0.91]), np.array([0.9, 0.72, 0.67])
AHEAD = 0.54  # where a pupil that looks ahead is, from the inner corner to the outer


def with_eyes(
    mesh: RiggedMesh, neutral: np.ndarray, atlas: Atlas, portrait: Portrait, skin: np.ndarray
) -> RiggedMesh:
    """Each iris is round and looks ahead, whatever shape the lids were given."""
    centre = atlas.add(_eyeball(_iris_colour(portrait), skin)) + SIDE / 2
    uvs, gaze_shift, rest_points = mesh.uvs.copy(), mesh.gaze_shift.copy(), mesh.rest_points.copy()
    exposure, placed = mesh.exposure.copy(), mesh.vertices.copy()
    seen = np.mean([iris_width(portrait.face[i, :2]) for i in lm.IRISES]) / 2
    share = seen / np.mean([np.ptp(portrait.face[o, 0]) for o in lm.EYE_OUTLINES])
    for side, outline in enumerate(lm.EYE_OUTLINES):
        width, iris = np.ptp(neutral[outline, 0]), lm.IRISES[side]
        radius, (upper, lower) = width * share.clip(*IRIS_SHARE), neutral[outline][[4, 12], 1]
        inner, outer = neutral[[lm.INNER_EYE_CORNERS[side], lm.OUTER_EYE_CORNERS[side]], 0]
        across = inner + AHEAD * (outer - inner)
        pupil = np.array([across, max(lower - 0.98 * radius, 0.58 * upper + 0.42 * lower)])
        rest_points[iris, :2] += pupil - rest_points[iris[0], :2]
        own = (triangle_materials(mesh) == EYE) & (
            mesh.gaze_shift[mesh.uv_triangles[:, 0], side] != 0
        )
        corners, vertices = mesh.uv_triangles[own], mesh.triangles[own]
        offsets = mesh.vertices[vertices, :2] - pupil
        uvs[corners], gaze_shift[corners, side] = centre + offsets * IRIS / radius, -IRIS / radius
        # The upper lid and the corners shade the eyeball.
        aside = np.square(offsets[..., 0] / (width / 2))
        under_lid = (offsets[..., 1] + pupil[1] - upper) / (lower - upper) - 0.55 * aside
        shade = (0.3 + 0.7 * smoothstep(under_lid, -0.15, 0.6)) * (1 - 0.3 * aside.clip(0, 1))
        exposure[vertices] = shade[..., None]
        # Or it would come through the lower lid in a squint.
        placed[vertices, 2] += 0.6 * (offsets[..., 1] + pupil[1] - 0.7 * lower - 0.3 * upper).clip(
            0
        )
    return mesh._replace(
        vertices=placed,
        pivots=mesh.pivots + placed - mesh.vertices,
        uvs=uvs,
        gaze_shift=gaze_shift,
        rest_points=rest_points,
        exposure=exposure,
    )


def _iris_colour(portrait: Portrait) -> np.ndarray:
    rows, columns = np.indices(portrait.inside.shape)
    shown = np.zeros_like(portrait.inside)
    for iris, outline in zip(lm.IRISES, lm.EYE_OUTLINES, strict=True):
        (x, y), radius = portrait.face[iris[0], :2], iris_width(portrait.face[iris, :2]) / 2
        ring = abs(np.hypot(columns - x, rows - y) / radius - 0.6) < 0.17
        shown |= ring & (rows > y - 0.2 * radius) & shrunk(portrait.polygon(outline), 1)
    return np.median(portrait.picture[shown], 0) if shown.sum() > 40 else BROWN


def _eyeball(iris: np.ndarray, skin: np.ndarray) -> np.ndarray:
    x, y = (np.indices((SIDE, SIDE))[::-1] - SIDE / 2) / IRIS
    radius, bearing = np.hypot(x, y), np.arctan2(x, y)
    fibres = 1 + 0.07 * np.sin(17 * bearing) * np.sin(5 * bearing + 1) + 0.12 * y
    # Reflections grey an iris in a photo, and a dark one is brown whatever it reflects.
    light = smoothstep(iris.mean(), 45, 85)
    iris = (
        light * (1.4 * iris - 0.4 * iris.mean()).clip(0)
        + (1 - light) * iris.mean() * BROWN / BROWN.mean()
    )
    colour = iris * (fibres * (1 - 0.55 * smoothstep(radius, 0.7, 1)))[..., None]
    white = np.clip(skin.max() + 25, 180, 232)
    for other, share in (
        (np.full(3, 10), smoothstep(radius, PUPIL + 0.08, PUPIL - 0.08)),
        (white * WHITE, smoothstep(radius, 0.9, 1.14)),
        (white * CORNER, smoothstep(radius, 1.3, 2.4)),
        (
            np.full(3, 255),
            0.85 * smoothstep(np.hypot(x + 0.25, y + 0.27), 0.24, 0.06),
        ),  # a catchlight
    ):
        colour += share[..., None] * (other - colour)
    gloss = np.zeros_like(radius)
    return np.dstack([colour, gloss, gloss, np.full_like(gloss, 255)])
