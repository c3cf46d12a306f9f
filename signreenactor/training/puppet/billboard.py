"""Cut the hair billboard out of the reference frame: hair, ears and collar beyond the mesh."""

import cv2
import numpy as np
from scipy import ndimage

from signreenactor.footage.cache import SIZE, scaled
from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.posture import shoulder_centre, shoulder_line
from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.filling import grown, shrunk
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.mannequin import Material, share
from signreenactor.training.puppet.views import View

WIDTH = 1.4  # shoulder widths
STRAY_HAIR = 14  # pixels beyond the segmenter's edge
SMALLEST = 0.04  # of the pieces below the mouth that are kept, in square face heights
FAINT = 0.06  # less opacity than this is noise


def cut_billboard(view: View) -> HairBillboard:
    zoom = len(view.detailed) / SIZE
    blank, layer = _blank(view.mesh, zoom), _beyond_mesh(view)
    y, x = (np.indices(blank.image.shape[:2], np.float32) + 0.5) / zoom - 0.5
    across, down = (blank.in_picture(view.posed.bones, x, y) + 0.5) * zoom - 0.5
    # It stops short of the shoulders' ends, which rise and fall with the mesh.
    aside = WIDTH * abs(x / blank.size[0] - 0.5) - 0.25 * (1 - blank.following_chest(y))
    layer = (
        cv2.remap(layer, across, down, cv2.INTER_CUBIC) * smoothstep(aside, 0.42, 0.32)[..., None]
    )
    opacity = layer[..., 3:].clip(0, 255)
    layer = np.dstack([layer[..., :3].clip(0, opacity), opacity]).round().astype(np.uint8)
    layer[[0, -1]] = layer[:, [0, -1]] = 0
    return blank._replace(image=layer)


def _blank(mesh: RiggedMesh, zoom: float) -> HairBillboard:
    """From above the hair to the shoulders, at the depth of the ears."""
    rest = mesh.rest_points
    height, width = length(rest[lm.FOREHEAD] - rest[lm.CHIN]), length(shoulder_line(rest))
    middle, shoulders, _ = shoulder_centre(rest)
    left, top = round(middle - WIDTH * width / 2), round(rest[lm.FOREHEAD, 1] - height)
    jaw = rest[lm.CHIN, 1] - 0.1 * height
    collar = max(shoulders - 0.12 * width, jaw + 0.25 * height)
    place = np.array([left, top, rest[lm.FACE_OUTLINE, 2].max(), jaw, collar], np.float32)
    empty = np.zeros((round(zoom * (shoulders - top)), round(zoom * WIDTH * width), 4), np.uint8)
    return HairBillboard(empty, place, _hair(mesh), zoom)


def _beyond_mesh(view: View) -> np.ndarray:
    """The actor as premultiplied RGBA, without what the mesh draws, and as sharp as was filmed."""
    opacity, behind = view.cut_out(STRAY_HAIR)
    opacity = ((opacity - FAINT) / (1 - FAINT)).clip(0, 1)[..., None]
    colour = (view.real - (1 - opacity) * behind).clip(0, 255 * opacity)
    layer = np.dstack([colour, 255 * opacity])
    rows, face = np.arange(len(layer))[:, None], view.footage.acted.face[view.frame]
    covered, low = view.drawing.owner[:, ::4] >= 0, rows > face[lm.LOWER_LIP, 1]

    # A sliver along the neck or shoulders is only the mesh's error, and would come apart from it.
    solid = grown(shrunk((opacity[..., 0] > 0.5) & ~covered, 3), 3)
    pieces = ndimage.label(solid)[0]
    smallest = SMALLEST * length(face[lm.FOREHEAD] - face[lm.CHIN]) ** 2
    solid &= np.bincount(pieces.ravel())[pieces] > smallest
    layer *= smoothstep(_softened(low & grown(covered, 12) & ~grown(solid, 3), 3), 0.7, 0)

    # The face and neck must leave no copy of themselves here: the layer's edge runs on under them.
    neck = view.spread(share(view.mesh, "chest") > 0.05)[..., 0] > 0.5
    hidden = np.where(rows > face[lm.NOSE_TIP, 1], grown(covered, 1), shrunk(covered, 6))
    hidden |= grown(neck, 3) & (rows < face[lm.CHIN, 1])
    _, nearest = ndimage.distance_transform_edt(hidden, return_indices=True)
    layer = np.where(hidden[..., None], cv2.GaussianBlur(layer[tuple(nearest)], (0, 0), 1.5), layer)
    layer *= _softened(~(low & covered) | grown(solid, 12), 1)

    side = len(view.detailed)
    shown = scaled(smoothstep(layer[..., 3], 0, 128) * _softened(~hidden, 1)[..., 0], side)
    detail = view.detailed - scaled(view.real.astype(np.float32), side)
    layer = scaled(layer.astype(np.float32), side)
    layer[..., :3] += shown[..., None] * detail
    return layer


def _softened(mask: np.ndarray, pixels: float) -> np.ndarray:
    return cv2.GaussianBlur(mask.astype(np.float32), (0, 0), pixels)[..., None]


def _hair(mesh: RiggedMesh) -> np.ndarray:
    """(V,): the head behind the face and above the jaw."""
    rest, (_, y, z) = mesh.rest_points, mesh.vertices.T
    height, outline = length(rest[lm.FOREHEAD] - rest[lm.CHIN]), rest[lm.FACE_OUTLINE]
    behind = (z - np.interp(y, *outline[outline[:, 1].argsort(), 1:].T)) / height
    above = smoothstep(y, rest[lm.LOWER_LIP, 1], rest[lm.NOSE_TIP, 1])
    scalp = (mesh.materials == Material.SKIN) & (share(mesh, "head") > 0.9)
    aside = smoothstep(length((mesh.vertices - outline.mean(0))[:, :2]) / height, 0.3, 0.38)
    return (smoothstep(behind, -0.06, 0.06) * above * aside * scalp).astype(np.float32)
