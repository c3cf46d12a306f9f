"""Choose a built-in's body, and give its hands the photo's skin and its top the photo's colour."""

import cv2
import numpy as np

from signreenactor.motion.face import to_template
from signreenactor.rendering.filling import grown, shrunk
from signreenactor.rendering.mesh import CLOTH, DYES, RiggedMesh
from signreenactor.training.photo.editing import HAND, MOUTH, triangle_materials
from signreenactor.training.photo.matting import LOWEST_HAIR, Matte
from signreenactor.training.photo.portrait import FACE, Portrait, blurred
from signreenactor.training.photo.retouching import lab
from signreenactor.training.photo.shape import brow_heights

SLIGHT, BROAD = ("navy", "lilac"), ("teal", "sky")  # built-ins: for lighter skin, and for darker
DARK_SKIN = 55  # CIELAB lightness
BEARD, CHEEKS = [167, 393, 165, 391, 199, 208, 428, 211, 431], [50, 280, 101, 330]
# The jaw's and nose's widths in eye spans, the beard's lightness against the cheeks', and the
# brows' height: where they say nothing of the build, and a step toward a broad one.
BETWEEN_BUILDS, TOWARD_BROAD = np.array([1.25, 0.47, 0.86, 0.22]), [0.06, 0.04, -0.1, -0.04]
LONG_HAIR = 0.06  # square face heights below the ears
BACKDROP = np.array([128, 148, 158])  # against which skin and hair of any colour stand out
PLAIN_TOP = np.array([44.0, 56, 86])  # for a photo that shows none
LEAST_CLOTH = 0.015  # square face heights
LEAST_CONTRAST = 22  # CIELAB units between top and skin, or hands are lost against the top
LIGHT_SKIN = 180  # mean RGB
PALMS = 0.8  # how much of the built-in's lighter palms and nails carries over


def suited_body(portrait: Portrait, matte: Matte) -> str:
    """A guess at the build, and of that build the built-in whose skin is nearer the photo's."""
    face, (_, y) = to_template(portrait.face)(portrait.face), portrait.grid()
    jaw, nose, eyes = (np.ptp(face[pair, 0]) for pair in ([172, 397], [129, 358], [33, 263]))
    beard, cheeks = (_lightness(portrait, places) for places in (BEARD, CHEEKS))
    measured = np.array([jaw / eyes, nose / eyes, beard / cheeks, brow_heights(face).mean()])
    long_hair = min(matte.hair[y > 0.42].sum() / (LONG_HAIR * FACE**2), 1)
    broad = ((measured - BETWEEN_BUILDS) / TOWARD_BROAD).sum() > 3 * long_hair
    return (BROAD if broad else SLIGHT)[bool(cheeks < DARK_SKIN)]


def _lightness(portrait: Portrait, landmarks: list[int]) -> float:
    columns, rows = portrait.face[landmarks, :2].astype(int).T
    return float(np.median(lab(blurred(portrait.picture, 0.012)[rows, columns])[:, 0])) + 1


def top_colour(portrait: Portrait, matte: Matte, skin: np.ndarray) -> np.ndarray:
    """The commonest colour below the head that is not skin."""
    x, y = portrait.grid()
    hair = matte.hair | np.maximum.accumulate(matte.hair & (y > LOWEST_HAIR - 0.1))  # it falls on
    cloth = shrunk(matte.person & ~grown(hair, FACE // 20), FACE // 30) & portrait.inside
    cloth &= (y > 0.45) & ((abs(x) > 0.45) | (y > 1.2))
    colours = portrait.picture[cloth][::5].astype(np.float32)
    colours = colours[np.linalg.norm(lab(colours) - lab(skin), axis=1) > LEAST_CONTRAST / 3]
    if 5 * len(colours) < LEAST_CLOTH * FACE**2:
        return PLAIN_TOP
    tried = colours[:: len(colours) // 100]
    near = np.linalg.norm(colours - tried[:, None], axis=-1) < 35
    colour = np.percentile(colours[near[near.sum(1).argmax()]], 60, axis=0)
    while np.linalg.norm(lab(colour) - lab(skin)) < LEAST_CONTRAST:
        colour = colour + 0.1 * ((255 if skin.mean() < 90 else 0) - colour)
    return colour.clip(*DYES)


def backdrop(mesh: RiggedMesh) -> np.ndarray:
    return (mesh.background * (BACKDROP / np.median(mesh.background, (0, 1)))).clip(0, 255)


def with_white_teeth(mesh: RiggedMesh, skin: np.ndarray) -> RiggedMesh:
    """Beside very light skin, they would look grey."""
    light_maps = mesh.light_maps.copy()
    light_maps[MOUTH] *= max(skin.mean() / LIGHT_SKIN, 1) ** 2
    return mesh._replace(light_maps=light_maps)


def texels_of(mesh: RiggedMesh, triangles: np.ndarray) -> np.ndarray:
    """A mask of the texture."""
    mask = np.zeros(mesh.texture.shape[:2], np.uint8)
    for corners in mesh.uvs[mesh.uv_triangles[triangles]].round().astype(np.int32):
        cv2.fillConvexPoly(mask, corners, (1,))
    return grown(mask, 2)


def recoloured(
    mesh: RiggedMesh, kept: np.ndarray, arms: np.ndarray, skin: np.ndarray, top: np.ndarray
) -> np.ndarray:
    """The texture of the `kept` triangles. `arms` are those that are bare, besides the hands."""
    materials = triangle_materials(mesh)
    texture = mesh.texture * texels_of(mesh, kept)[..., None]
    colours = texture[..., :3]

    cloth = texels_of(mesh, materials == CLOTH)
    weave = colours[cloth].mean(1, keepdims=True)
    colours[cloth] = (top * weave / np.median(weave)).clip(0, 255)
    hands = texels_of(mesh, (materials == HAND) | (arms & kept))
    own = colours[hands].astype(np.float32)
    back = np.percentile(own, 30, axis=0)
    # What is lighter than the back of the hand stands out most on dark skin.
    room = PALMS * (255 - skin.mean()) / (255 - back.mean())
    lighter = skin + (own - back) * min(room, 1.2)
    colours[hands] = np.where(own > back, lighter, own * skin / back).clip(0, 255)
    return texture
