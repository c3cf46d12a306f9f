"""The mannequin's eyes, teeth and tongue, in the actor's colours and light.

Footage seldom shows them whole, and often in shadow, but they carry gaze and mouthing.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from signreenactor.footage.cache import SIZE
from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.face import face_height, iris_width, named
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.mannequin import Material
from signreenactor.training.puppet.close_up import CloseUp
from signreenactor.training.puppet.views import View

# Levels. A white is nearly as bright as the face's lit skin, or as filmed, but never glares.
WHITES, TEETH = (105, 205), (140, 225)
WHITES_TO_SKIN, TEETH_TO_WHITES = 0.85, 1.3
LID_SHADOW = 1.5  # a power of the mannequin's, which has no lashes to shade the eye
TINT = 0.3  # how much of the filmed white's colour is kept: the rest is the lids'
PALEST_IRIS = 0.4  # against the white
CHEEKS_AND_FOREHEAD = [50, 280, 151, 101, 330, 6]
UNSEEN_EYES = np.array([[60, 45, 35], [170, 165, 160]])
TONGUE_SHADOW = (0.24, -0.02)  # face heights behind its tip: from dark to lit
LIP_SHARE = 0.7  # of the colour of tongue and gums


def match_eyes_and_teeth(mesh: RiggedMesh, views: Iterable[View]) -> RiggedMesh:
    filmed = [colours for view in views for colours in _filmed_eyes(view)]
    iris, white = np.percentile(filmed, 60, 0) if filmed else UNSEEN_EYES
    face = CloseUp(mesh)
    x, y = face.points[CHEEKS_AND_FOREHEAD].astype(int).T
    lit_skin = np.percentile(cv2.blur(face.picture, (9, 9))[y, x].max(1), 70)
    level = np.clip(max(white.mean(), WHITES_TO_SKIN * lit_skin), *WHITES)
    tint = (white / white.mean()) ** TINT
    # A small, blurred eye mixes the two, but gaze is read from their contrast.
    mesh = _with_eyes(mesh, iris * min(PALEST_IRIS * level / iris.mean(), 1), level * tint)
    lips = np.percentile(face.picture[face.distance(lm.OUTER_LIPS) == 0], 75, 0)
    return _with_mouth(mesh, np.clip(TEETH_TO_WHITES * level, *TEETH) * tint, lips).as_stored()


def _with_eyes(mesh: RiggedMesh, iris: np.ndarray, white: np.ndarray) -> RiggedMesh:
    texture, maps, (texels, on_iris) = mesh.texture.copy(), mesh.light_maps.copy(), _irises(mesh)
    colours = texture[texels][:, :3].astype(np.float32)
    colours += on_iris * (colours.mean(1, keepdims=True) - colours)
    texture[..., :3][texels] = colours
    exposure = mesh.exposure ** np.where(mesh.materials == Material.EYE, LID_SHADOW, 1)[:, None]
    mesh = mesh._replace(texture=texture, exposure=exposure, light_maps=maps).as_stored()

    maps[Material.EYE, ..., -1], shine = 0, maps[Material.EYE, ..., -1].copy()
    face = CloseUp(mesh)
    eyeballs = face.shows(Material.EYE)
    drawn = _iris_and_white(face.picture[eyeballs], np.argwhere(eyeballs)[:, ::-1], face.points)
    iris_gain, white_gain = [iris, white] / drawn
    maps[Material.EYE, ..., :-1] *= np.tile(white_gain**2, 2)
    maps[Material.EYE, ..., -1] = shine
    texture[..., :3][texels] = (colours * (iris_gain / white_gain) ** on_iris).clip(0, 255)
    return mesh


def _with_mouth(mesh: RiggedMesh, teeth: np.ndarray, lips: np.ndarray) -> RiggedMesh:
    in_mouth = mesh.materials == Material.MOUTH
    front = mesh.exposure[in_mouth].max()
    deeper = np.where(in_mouth[:, None], (mesh.exposure / front).clip(0.45, 1), 1)
    mesh = mesh._replace(exposure=mesh.exposure * deeper).as_stored()
    grin, maps = CloseUp(mesh, mouthSmile=0.5, mouthUpperUp=0.7), mesh.light_maps.copy()
    shown = grin.picture[grin.shows(Material.MOUTH)].mean(1)
    gain = (teeth / (np.percentile(shown, 70) + 1 if len(shown) else TEETH[1])).clip(0, 1.4)
    maps[[Material.MOUTH, Material.THROAT], ..., :-1] *= np.tile(gain**2, 2)

    inside, texture = np.zeros(mesh.texture.shape[:2], np.uint8), mesh.texture.copy()
    own = np.isin(mesh.materials[mesh.triangles], [Material.MOUTH, Material.THROAT]).all(1)
    for corners in mesh.uvs[mesh.uv_triangles[own]].round().astype(np.int32):
        cv2.fillConvexPoly(inside, corners, (1,))
    colours = texture[inside > 0, :3].astype(np.float32)
    flesh = smoothstep(colours[:, :1] / (colours[:, 1:2] + 1), 1.2, 1.6)
    like_lips = lips * (length(colours) / (length(lips) + 1))[:, None]
    texture[inside > 0, :3] = (colours + LIP_SHARE * flesh * (like_lips - colours)).clip(0, 255)
    return mesh._replace(texture=texture, light_maps=maps, face_creases=_rounded_tongue(mesh))


def _rounded_tongue(mesh: RiggedMesh) -> np.ndarray:
    """`face_creases`, with a tongue that is out left dark at its root and sides."""
    creases, out = mesh.face_creases.copy(), int(named("tongueOut").argmax())
    own = np.flatnonzero(creases[out] < 0)
    x, _, z = (mesh.vertices[mesh.face_vertices] + mesh.face_shapes[out])[own].T
    aside = abs(x - x.mean()) / (np.ptp(x) / 2)
    behind = (z - z.min()) / face_height(mesh.rest_points)
    creases[out, own] *= smoothstep(behind, *TONGUE_SHADOW) * (1 - 0.6 * aside**2)
    return creases


def _filmed_eyes(view: View) -> list[np.ndarray]:
    """The colours of iris and white in each eye."""
    picture, found = view.detailed, []
    points = view.footage.filmed.face[view.frame, :, :2] * (len(picture) / SIZE)
    for outline in lm.EYE_OUTLINES:
        inside = np.zeros(picture.shape[:2], np.uint8)
        cv2.fillPoly(inside, [points[outline].astype(np.int32)], (1,))
        if inside.any():
            pixels = np.argwhere(inside)[:, ::-1]
            found.append(_iris_and_white(picture[inside > 0], pixels, points))
    return found


def _iris_and_white(colours: np.ndarray, pixels: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(2, 3) from the (n, 3) colours of an eye's pixels. A lid shades the top of the iris."""
    offsets = pixels[:, None] + 0.5 - points[lm.PUPILS]
    offsets = offsets[np.arange(len(offsets)), length(offsets).argmin(1)]
    offsets = offsets / (iris_width(points[lm.IRISES[0]]) / 2 + 1e-3)
    apart = length(offsets)
    ring = np.exp(-np.square((apart - 0.62) / 0.15)) * smoothstep(offsets[:, 1], -0.3, 0.1)
    grey = colours.mean(1) * (apart > 1.15)
    brightest = grey >= np.percentile(grey, 85)
    return np.array([np.average(colours, 0, ring + 1e-6), colours[brightest].mean(0)]) + 1


def _irises(mesh: RiggedMesh) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """The texels of the eyeballs, and how much each is of the dark part."""
    on_eye = np.zeros(mesh.texture.shape[:2], np.uint8)
    for side in range(2):
        outline = cv2.convexHull(mesh.uvs[mesh.gaze_shift[:, side] != 0].astype(np.int32))
        cv2.fillConvexPoly(on_eye, outline, (1,))
    where = np.nonzero(on_eye)
    return where, smoothstep(mesh.texture[where][:, 1:2].astype(np.float32), 180, 90)
