"""Paint the photo onto the head."""

import cv2
import numpy as np
from scipy import ndimage

from signreenactor.motion import landmarks as lm
from signreenactor.motion.curves import length, smoothstep
from signreenactor.motion.face import blendshape_weights
from signreenactor.rendering.drawing import Posed, light
from signreenactor.rendering.filling import filled, grown
from signreenactor.rendering.interpolation import texels_under
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.skinning import vertex_normals
from signreenactor.training.photo.editing import SKIN
from signreenactor.training.photo.expressions import under_brows
from signreenactor.training.photo.portrait import FACE, blurred
from signreenactor.training.photo.retouching import Retouched
from signreenactor.training.photo.shape import FaceFit, HeadSpace

MARGIN = 4  # texels around an island
RELIGHTING = 0.7  # the power of the lamps' shading that a turn or an expression adds to the photo's
JAW = 0.66, 0.8  # where level plus depth, in the head's space, passes from the jaw to the neck
JAW_SHADOW, SHADOW_HUE = 0.1, np.array([0.68, 0.92, 1.04])  # skin in shadow is redder
SOCKET_LIGHT = 0.4  # a deep shadow under the brows looks like a furrow
BARED_LIDS = blendshape_weights(eyeBlink=0.9, browOuterUp=0.8)
LID = np.array([0.78, 0.73, 0.72])  # as a share of the skin's colour
LIT_SKIN = 0.91  # the lamps show skin that faces the camera at this share of its texture
GRAIN = 0.012  # of skin that the photo does not show


def lit_as_photo(mesh: RiggedMesh, triangles: np.ndarray, places: np.ndarray) -> RiggedMesh:
    """These triangles have the photo's own shading, to which a new material adds only a little.

    The last material adds none. It is for hair and the skin beside it, and for lids, which unfold.
    No light is below 1, so that white can still be drawn.
    """
    lamps = mesh.light_maps[SKIN]
    total = (lamps[..., :3] + lamps[..., 3:6]).mean(-1, keepdims=True)
    soft = np.maximum(total / total.max(), 0.3) ** RELIGHTING
    soft = soft / soft.min() * np.repeat([0.5, 0.5, 0], [3, 3, 1])
    flat = np.broadcast_to(soft[len(soft) // 2, len(soft) // 2], soft.shape)
    own = mesh.triangles[triangles]
    materials, exposure = mesh.materials.copy(), mesh.exposure.copy()
    x, y = abs(places[:, 0]), places[:, 1]
    on_lid = np.hypot((x - 0.19) / 0.15, (y + 0.035) / 0.06) < 1
    by_hair = (np.hypot(x / 0.37, y / 0.26) > 1) & (y < 0.1)
    materials[own], exposure[own] = len(mesh.light_maps) + (on_lid | by_hair)[own], 1
    return mesh._replace(
        light_maps=np.concatenate([mesh.light_maps, [soft, flat]]),
        shadow_tints=np.vstack([mesh.shadow_tints, mesh.shadow_tints[[SKIN, SKIN]]]),
        materials=materials,
        exposure=exposure,
    ).as_stored()


def resting_light(mesh: RiggedMesh) -> np.ndarray:
    """(V, 3): each vertex's light when nothing moves."""
    return light(mesh, Posed.still(mesh, mesh.vertices)).lit[:, :3]


def on_neck(places: np.ndarray) -> np.ndarray:
    """From 0 to 1, for places in a built-in's head space."""
    return smoothstep(places[:, 1] + places[:, 2].clip(0), *JAW)


def magnified(mesh: RiggedMesh, island: np.ndarray, space: HeadSpace) -> np.ndarray:
    """(T, 3, 2): the island's layout, as fine as the portrait on the face, and coarser beyond."""
    uvs, places = mesh.uvs[mesh.uv_triangles[island]], mesh.vertices[mesh.triangles[island]]
    distances = np.linalg.norm(places - mesh.rest_points[lm.NOSE_TIP], axis=-1) / space.unit
    offsets = uvs - uvs.reshape(-1, 2)[distances.argmin()]
    radii = np.linalg.norm(offsets, axis=-1) + 1e-6
    knots = np.linspace(0, 100, 12)
    reach = np.percentile(distances, knots)
    reach = np.minimum(reach - reach[0], 0.6 + 0.3 * (reach - 0.6))
    layout = offsets / radii[..., None]
    layout *= 1.15 * FACE * np.interp(radii, np.percentile(radii, knots), reach)[..., None]
    return layout - layout.min((0, 1)) + MARGIN


def in_place(mesh: RiggedMesh, island: np.ndarray) -> np.ndarray:
    """(T, 3, 2): the island's own layout."""
    layout = mesh.uvs[mesh.uv_triangles[island]]
    return layout - layout.min((0, 1)) + MARGIN


class Texels:
    """Those that an island's triangles cover in a (T, 3, 2) layout."""

    def __init__(self, mesh: RiggedMesh, island: np.ndarray, layout: np.ndarray) -> None:
        self.where, self.found, self._shares = texels_under(layout)
        self.layout, self.triangles = layout, mesh.triangles[island]
        self.shape = layout.max((0, 1)).astype(int)[::-1] + MARGIN

    def between(self, corners: np.ndarray) -> np.ndarray:
        """(n, ...) from (T, 3, ...) values at the triangles' corners."""
        return np.einsum("nc,nc...->n...", self._shares, corners[self.found])

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """(n, ...) from (V, ...) values at the vertices."""
        return self.between(values[self.triangles])

    def picture(self, values: np.ndarray) -> np.ndarray:
        """From (n, C), which spread beyond the island."""
        picture, known = np.zeros((*self.shape, values.shape[1])), np.zeros(self.shape, bool)
        picture[self.where], known[self.where] = values, True
        return filled(picture, known)


def face_texture(
    base: RiggedMesh,
    mesh: RiggedMesh,
    island: np.ndarray,
    layout: np.ndarray,
    fit: FaceFit,
    photo: Retouched,
) -> np.ndarray:
    """`base` is the mesh before it was reshaped and relit."""
    texels = Texels(base, island, layout)
    places, pixels = texels(HeadSpace.of(base.rest_points)(base.vertices)), texels(fit.in_photo)
    facing = texels(vertex_normals(fit.in_photo.astype(np.float32), base.triangles)[:, 2:])
    steep = smoothstep(facing, -0.45, -0.15) * smoothstep(places[:, 2:], 0.08, 0.2)
    coarse = smoothstep(_stretch(layout, fit.in_photo[texels.triangles]), 1.3, 2.4)
    neck, colour = on_neck(places)[:, None], _sampled(photo.face, pixels)
    for share, other in (
        (coarse[texels.found, None], _sampled(blurred(photo.face, 0.005), pixels)),  # or it aliases
        (texels(_unfolding(base))[:, None], LID * photo.skin),
        (steep, _sides(photo, places, pixels)),
        (neck, _neck(photo, places, pixels, texels(resting_light(base)))),
    ):
        colour += share * (other - colour)
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=texels.shape), (0, 0), 1)
    grain = GRAIN * noise[texels.where][:, None] / noise.std()
    colour *= 1 + grain * np.maximum(neck, steep).clip(0.4)

    shadow = (1 - colour.max(1, keepdims=True) / photo.skin.max()).clip(0, 0.45)
    shadow *= under_brows(places)[:, None]
    albedo = colour * (1 + SOCKET_LIGHT * shadow) / np.sqrt(texels(resting_light(mesh)))
    wrinkles = _sampled(base.texture[..., 4], texels.between(base.uvs[base.uv_triangles[island]]))
    creases = np.maximum(wrinkles, 255 * np.maximum(_sampled(photo.folds, pixels) / 3, shadow))
    return texels.picture(np.hstack([albedo, 0 * creases, creases, np.full_like(creases, 255)]))


def _sampled(picture: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    layers = np.moveaxis(np.atleast_3d(picture), -1, 0).astype(np.float32)
    at = pixels[:, 1::-1].T
    return np.stack([ndimage.map_coordinates(a, at, order=1, mode="nearest") for a in layers], 1)


def _sides(photo: Retouched, places: np.ndarray, pixels: np.ndarray) -> np.ndarray:
    """They are a few pixels wide in the photo, so their detail is borrowed from the cheeks."""
    broad, inward = blurred(photo.face, 0.012), pixels.copy()
    inward[:, 0] -= np.sign(places[:, 0]) * FACE * 0.6 * (places[:, 2] - 0.1).clip(0)
    detail = ((photo.face + 8) / (broad + 8)).clip(0.88, 1.12)
    return _sampled(broad, pixels) * _sampled(detail, inward)


def _neck(photo: Retouched, places: np.ndarray, pixels: np.ndarray, lit: np.ndarray) -> np.ndarray:
    """The photo's skin, in the built-in's light. Just under the jaw, it is as dark as the jaw."""
    under_jaw = smoothstep(places[:, 1:2] + 0.8 * places[:, 2:].clip(0), 1.25, 0.75)
    shade = np.sqrt(lit.mean(1, keepdims=True)).clip(0.3) * (1 - JAW_SHADOW * under_jaw)
    darker = (_sampled(blurred(photo.face, 0.06), pixels) - photo.skin).clip(None, 0)
    return (photo.skin + 0.4 * under_jaw * darker) * (shade / LIT_SKIN) ** SHADOW_HUE


def _stretch(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """(T,): the most that an edge of (T, 3, 2+) triangles grows."""
    old, new = (length((c - np.roll(c, 1, 1))[..., :2]) for c in (before, after))
    return (new / (old + 1e-6)).max(1)


def _unfolding(mesh: RiggedMesh) -> np.ndarray:
    """(V,) from 0 to 1: skin that the photo barely shows, and a blink or raised brows lay bare."""

    def seen_areas(vertices: np.ndarray) -> np.ndarray:
        a, b, c = vertices[mesh.triangles].swapaxes(0, 1)
        areas = (-np.cross(b - a, c - a)[:, 2]).clip(0)
        return np.bincount(mesh.triangles.ravel(), areas.repeat(3), len(vertices))

    moved = mesh.vertices.copy()
    moved[mesh.face_vertices] += np.tensordot(BARED_LIDS, mesh.face_shapes, 1)
    growth = seen_areas(moved) / (seen_areas(mesh.vertices) + 1e-3)
    return 0.85 * smoothstep(growth, 1.6, 4)


def hair_texture(
    mesh: RiggedMesh, sheet: np.ndarray, colour: np.ndarray, opacity: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For these triangles, whose uvs are the portrait's pixels; and its corner in the portrait."""
    layout = mesh.uvs[mesh.uv_triangles[sheet]]
    covered = np.zeros(opacity.shape, bool)
    covered[texels_under(layout)[0]] = True
    shown = (grown(covered, 1) & grown(opacity > 0.004, 2))[..., None]
    albedo = colour / np.sqrt(resting_light(mesh)[-1])
    texture = shown * np.dstack([albedo, 0 * opacity, 0 * opacity, 255 * opacity])
    (left, top), (right, bottom) = layout.min((0, 1)).astype(int), layout.max((0, 1)).astype(int)
    return texture[top : bottom + 2, left : right + 2], np.array([left, top])
