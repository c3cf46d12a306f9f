"""Make the actor's face one that is at rest, and on which every action can be seen.

Footage bakes in whatever the lamps and the actor's build make of the face: dark eye sockets, low
brows, frown lines. A viewer reads those as a furrow or a sulk that the signer never made.
"""

import cv2
import numpy as np
from scipy.ndimage import map_coordinates

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.face import (
    blendshape_weights,
    face_height,
    face_template,
    named,
    opposite_points,
    to_template,
)
from signreenactor.motion.face_measures import measure
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.mannequin import Material, share
from signreenactor.training.puppet.close_up import HEIGHT, CloseUp, blurred
from signreenactor.training.puppet.texels import TexelAccumulator

# Lengths are in face heights. Each share is of the way from what was filmed to even skin.
SHADOW_FILL, SOCKET_FILL, LINE_FILL, CORNER_FILL, LID_FILL = 0.62, 0.7, 0.8, 0.6, 0.8
MOST_FILL, MOST_SOCKET_FILL, MOST_LID_FILL = 2.2, 3, 3.5  # factors on a colour
LINES = (round(0.075 * HEIGHT) | 1, 3)  # pixels across and down over which they are evened out
UPPER_LIP, SEAM, LASH_LINE = 0.7, 0.45, 0.5  # the first two against the lower lip, the last skin
HAZE = 8.0  # levels added to both sides of a ratio, since a dark colour's hue is mostly noise
BROW_SHADOW = 0.3  # of a brow's thickness
BROW_CONTRAST, MOST_PENCIL = 0.6, 0.76  # a brow against the forehead, and the factor toward that
LASHES = (0.006, 0.018)  # from the rim of a shut lid to where it is plain skin
LID_WEIGHT = -4  # of the wrinkle map in a blink, so that other actions darken a lid but little
MOST_BROW_LIFT, MOST_CORNER_LIFT = 0.6, 0.3  # blendshape weights
LEVEL_CORNERS = 0.008  # above the middle of the lips


def relaxed(mesh: RiggedMesh, proportions: Proportions) -> tuple[RiggedMesh, Proportions]:
    """Brows that are lower than most people's are lifted, and so are corners that droop."""
    face, typical = mesh.rest_points[lm.FACE], measure(face_template())
    upright, weights = to_template(face), blendshape_weights()
    own = measure(upright(face))
    for name, feature, wanted, most in (
        ("browOuterUp", "brow_height", typical.brow_height, MOST_BROW_LIFT),
        ("mouthSmile", "smile", LEVEL_CORNERS, MOST_CORNER_LIFT),
    ):
        full = measure(upright(face + proportions.expressions[named(name)].sum(0)))
        start, end = getattr(own, feature), getattr(full, feature)
        weights[named(name)] = np.clip((wanted - start) / (end - start), 0, most)
    change, rest = np.zeros_like(mesh.vertices), mesh.rest_points.copy()
    change[mesh.face_vertices] = np.tensordot(weights, mesh.face_shapes, 1)
    rest[lm.FACE] += np.tensordot(weights, proportions.expressions, 1)
    mesh = mesh._replace(
        vertices=mesh.vertices + change, pivots=mesh.pivots + change, rest_points=rest
    )
    return mesh.as_stored(), proportions._replace(rest_points=rest)


def retouched(mesh: RiggedMesh) -> RiggedMesh:
    """With a fill light, clear brows, soft lines, and lids that are skin when they are shut."""
    texels = TexelAccumulator(mesh)
    for retouch in (_fill_light, _open_sockets, _soften_lines, _clear_mouth):
        view = CloseUp(mesh)
        gains = _at_texels(retouch(view), view, mesh, texels, 1)
        mesh = texels.textured(mesh, mesh.texture[texels.where][:, :3] * gains)
    return _with_lit_lids(mesh, texels)


def _fill_light(view: CloseUp) -> np.ndarray:
    """What is dark on one side only is a shadow, where what is dark on both may be a beard."""
    own = view.averaged(view.skin, 0.03)
    twins = view.points[opposite_points(face_template())]
    mirror = np.linalg.lstsq(np.c_[twins, np.ones(len(twins))], view.points, rcond=None)[0].T
    other = cv2.warpAffine(own, mirror, own.shape[:2], borderMode=cv2.BORDER_REPLICATE)
    usual = np.median(view.picture[view.skin].sum(-1))  # lit hair is no guide
    other *= (usual / other.sum(-1, keepdims=True)).clip(None, 1)
    inside = smoothstep(blurred(view.distance(lm.FACE_OUTLINE) == 0, 0.08), 0.15, 0.8)
    return _fill(own, other, MOST_FILL) ** (SHADOW_FILL * inside[..., None])


def _open_sockets(view: CloseUp) -> np.ndarray:
    """Light between each brow and its lashes, or a raised brow would drag a dark patch up."""
    brows, eyes = view.distance_from(*_brows(view)), view.distance(*lm.EYE_OUTLINES)
    even, socket = _even_skin(view), smoothstep(eyes, 0.13, 0.06) * smoothstep(brows, 0, 0.018)
    socket *= smoothstep(eyes, *LASHES)
    shade = view.averaged(view.skin & (brows > 0.004) & (eyes > LASHES[1]), 0.008)
    gains = _fill(shade, even, MOST_SOCKET_FILL) ** (SOCKET_FILL * socket[..., None])
    for brow in map(view.distance_from, _brows(view)):
        contrast = np.median((view.picture / even)[brow == 0])
        pencil = np.clip(BROW_CONTRAST / (contrast + 1e-3), MOST_PENCIL, 1)
        gains *= pencil ** blurred(brow == 0, 0.01)[..., None]
    return gains


def _brows(view: CloseUp) -> np.ndarray:
    """Their polygons. The tracker's lower edge takes in the shadow under it."""
    upper, lower = np.split(view.points[lm.BROWS], 2, 1)
    return np.hstack([upper, (lower + BROW_SHADOW * (upper - lower))[:, ::-1]])


def _even_skin(view: CloseUp) -> np.ndarray:
    """The colour that skin would have at each pixel, without the features' shadows."""
    eyes = [eye + brow for eye, brow in zip(lm.EYE_OUTLINES, lm.BROWS, strict=True)]
    return view.averaged(view.skin & (view.distance(*eyes, lm.OUTER_LIPS) > 0.02), 0.07)


def _soften_lines(view: CloseUp) -> np.ndarray:
    """Upright lines between the brows and by the mouth. Glasses and the lips lie across."""
    between, corners = view.distance([151, 168]), view.distance([61, 43], [291, 273])
    apart = smoothstep(
        np.minimum(view.distance_from(*_brows(view)), view.distance(lm.OUTER_LIPS)), 0, 0.015
    )
    where = apart * (smoothstep(between, 0.1, 0.06) + smoothstep(corners, 0.11, 0.05))
    soft = blurred(view.picture, 0.003) + 1
    sums = cv2.blur(np.dstack([soft, np.ones(soft.shape[:2])]) * (apart[..., None] + 1e-3), LINES)
    gains = ((sums[..., :3] / sums[..., 3:] + HAZE) / (soft + HAZE)).clip(1 / MOST_FILL, MOST_FILL)
    return gains ** (LINE_FILL * where[..., None])


def _fill(dark: np.ndarray, light: np.ndarray, most: float) -> np.ndarray:
    """The factors from one colour to another, where the first is darker."""
    grey = ((light.sum(-1) + 1) / (dark.sum(-1) + 1))[..., None]
    hue, gain = (light + HAZE * grey) / (dark + HAZE) / grey, grey.clip(1, most)
    return gain * hue ** smoothstep(gain, 1, 1.5)


def _clear_mouth(view: CloseUp) -> np.ndarray:
    """Shadows by the corners would rise with a smile, and a dark upper lip looks like a gap."""
    lips, corners = view.distance(lm.OUTER_LIPS), view.distance([61, 43, 92], [291, 273, 322])
    beside = smoothstep(corners, 0.09, 0.03) * smoothstep(lips, 0.005, 0.04)
    shade = view.averaged(view.skin & (lips > 0.005), 0.012)
    gains = _fill(shade, _even_skin(view), MOST_FILL) ** (CORNER_FILL * beside[..., None])
    outer, inner = view.points[lm.OUTER_LIPS], view.points[lm.INNER_LIPS]
    upper, lower = (
        view.distance_from(np.vstack([outer[half], (0.4 * outer + 0.6 * inner)[half][::-1]])) == 0
        for half in (slice(11), slice(10, None))
    )
    lit = UPPER_LIP * view.picture[lower].mean(0)
    lighter = _fill(view.averaged(upper, 0.02), lit, MOST_FILL)
    seam = smoothstep(view.distance_from(inner), 0.009, 0)[..., None]
    darkest = cv2.erode(view.picture.mean(-1), np.ones((LINES[0] // 2, 1))) + 1
    darker = blurred(SEAM * view.picture[lower].mean() / darkest, 0.01).clip(0, 1)
    return gains * lighter ** blurred(upper, 0.005)[..., None] * darker[..., None] ** seam


def _with_lit_lids(mesh: RiggedMesh, texels: TexelAccumulator) -> RiggedMesh:
    """An open eye's lid is a dark fold. The wrinkle map lightens it as a blink spreads it out."""
    view, blinks = CloseUp(mesh, eyeBlink=1), mesh.face_shapes[named("eyeBlink")]
    travel = np.zeros((2, len(mesh.vertices)))
    travel[:, mesh.face_vertices] = blinks[..., 1] / face_height(mesh.rest_points)
    on_lid = smoothstep(travel.sum(0), 0.002, 0.012) * (mesh.materials == Material.SKIN)
    even = _even_skin(view)
    rims = np.ones(even.shape[:2], np.uint8)
    for lid, *corners in zip(
        lm.LOWER_LIDS, lm.OUTER_EYE_CORNERS, lm.INNER_EYE_CORNERS, strict=True
    ):
        line = view.points[[corners[0], *lid, corners[1]]].astype(np.int32)
        cv2.polylines(rims, [line], False, (0,))
    clear = smoothstep(cv2.distanceTransform(rims, cv2.DIST_L2, 5) / HEIGHT, *LASHES)
    wanted = _at_texels(np.dstack([LID_FILL * even, clear]), view, mesh, texels, 0)
    on_texel = texels.at_texels(np.column_stack([on_lid, smoothstep(travel.sum(0), 0.01, 0.035)]))
    lid, lash = wanted[:, 3] * on_texel[:, 0], (1 - wanted[:, 3]) * on_texel[:, 1]

    texture = mesh.texture[texels.where].astype(np.float32)
    colours, skin = texture[:, :3].clip(1), wanted[:, :3].clip(1)
    lack = (length(skin) / length(colours)).clip(1, MOST_LID_FILL)
    hue = skin * (length(colours) / length(skin))[:, None]
    texture[:, :3] += 0.7 * lid[:, None] * (hue - colours)
    texture[:, :3] += lash[:, None] * (np.minimum(colours, LASH_LINE * skin) - colours)
    texture[:, 4] = np.where(
        on_texel[:, 0] > 0, 255 * lid * (lack - 1) / -LID_WEIGHT, texture[:, 4]
    )
    creases = mesh.face_creases.copy()
    moving = on_lid[mesh.face_vertices] > 0
    creases[:, moving] = 0
    creases[named("eyeBlink")] = LID_WEIGHT * (moving & (blinks[..., 1] > 0))
    return texels.textured(mesh, texture)._replace(face_creases=creases)


def _at_texels(
    image: np.ndarray, view: CloseUp, mesh: RiggedMesh, texels: TexelAccumulator, elsewhere: float
) -> np.ndarray:
    """(texels, K) from an image of the close-up, on the front of the head."""
    front = mesh.vertices[:, 2] < mesh.rest_points[lm.FACE_OUTLINE, 2].max()
    table = texels.at_texels(np.column_stack([view.vertices[:, :2], front * share(mesh, "head")]))
    own = table[:, 2] > 0.5
    values = np.full((len(table), image.shape[2]), elsewhere, np.float32)
    for channel in range(image.shape[2]):
        values[own, channel] = map_coordinates(
            image[..., channel], table[own, 1::-1].T - 0.5, order=1, mode="nearest"
        )
    return values
