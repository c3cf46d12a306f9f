"""The lamps and backdrop: a large key light, an even fill, and a little rim light."""

import numpy as np

from baking.characters import Colour
from signreenactor.motion.alignment import axes, unit
from signreenactor.rendering.raster import rasterise

KEY = unit(np.array([-0.43, -0.46, -0.78]))
SIDE_FILL = unit(np.array([0.6, -0.05, -0.8]))
RIM = unit(np.array([0.75, -0.5, 0.42]))
CAMERA = np.array([0, 0, -1])
MAP_SIZE = 64

# How far light wraps past the terminator in RGB; the highlight's strength and tightness; the
# sheen at grazing angles; and the light that scatters into shadows.
MATERIALS = {
    "skin": ((0.3, 0.16, 0.12), 0.15, 24, 0.1, (0.27, 0.14, 0.1)),
    "hand": ((0.22, 0.1, 0.07), 0.13, 20, 0, (0.3, 0.13, 0.08)),
    "cloth": ((0.25, 0.25, 0.25), 0, 1, 0, (0.12, 0.12, 0.12)),
    "hair": ((0.3, 0.3, 0.3), 0.11, 18, 0.04, (0.1, 0.1, 0.1)),
    "eye": ((0.9, 0.9, 0.9), 1.1, 260, 0, (0.3, 0.26, 0.24)),
    "mouth": ((0.8, 0.8, 0.8), 0.1, 40, 0, (0.3, 0.22, 0.2)),
    "trousers": ((0.25, 0.25, 0.25), 0, 1, 0, (0.12, 0.12, 0.12)),
}


def light_maps() -> np.ndarray:
    x, y = np.meshgrid(*[np.linspace(-1, 1, MAP_SIZE)] * 2)
    normals = unit(np.stack([x, y, -np.sqrt(np.maximum(1 - x * x - y * y, 0))], -1))

    def lamp(direction: np.ndarray, wrap: np.ndarray) -> np.ndarray:
        return np.maximum(((normals @ direction)[..., None] + wrap) / (1 + wrap), 0) ** 1.25

    maps = []
    for name, (wrap, strength, tightness, sheen, _) in MATERIALS.items():
        key = lamp(KEY, np.array(wrap)) * [0.74, 0.72, 0.69]
        fill = lamp(SIDE_FILL, np.array(wrap)) * [0.21, 0.23, 0.255]
        fill += (0.14 - 0.04 * normals[..., 1:2]) + 0.42 * lamp(RIM, np.zeros(3))
        grazing = (1 + normals[..., 2]) ** 3
        if name == "hand":  # brighter, with darker edges, so that a finger stands out on the face
            relief = 1.18 - (1 + normals[..., 2:]) ** 1.6 * [0.6, 0.71, 0.75]
            key, fill = key * relief, fill * relief
        # An eye's catchlight comes from a lamp by the camera, so that it lands on the iris.
        glint = unit(KEY + CAMERA * (2.2 if name == "eye" else 1))
        shine = np.maximum(normals @ glint, 0) ** tightness
        if name != "eye":
            shine += 0.4 * np.maximum(normals @ unit(SIDE_FILL + CAMERA), 0) ** tightness
        maps.append(np.dstack([key, fill, strength * shine + sheen * grazing]))
    return np.array(maps)


def shadow_tints() -> np.ndarray:
    return np.array([material[-1] for material in MATERIALS.values()])


def exposure(
    vertices: np.ndarray, normals: np.ndarray, occluders: np.ndarray, key: np.ndarray
) -> np.ndarray:
    """(V, 2): how much of the key light and of the fill gets past the occluding triangles."""
    rng, size = np.random.default_rng(0), 1024
    centre = (vertices.min(0) + vertices.max(0)) / 2
    scale = 0.49 * size / np.linalg.norm(vertices - centre, axis=1).max()
    lifted = (vertices - centre) * scale + 1.2 * normals
    either_way = np.vstack([occluders, occluders[:, ::-1]]).astype(np.int32)
    shares = []
    for towards, spread in ((key, 0.24), (CAMERA, 0.6)):
        lit, total = np.zeros((2, len(vertices)))
        for direction in unit(towards + rng.normal(0, spread, (48, 3))):
            view = axes(-direction, np.array([0.1, 1, 0]))[[1, 2, 0]]
            depth = rasterise(
                np.float32((vertices - centre) * scale @ view.T + size / 2), either_way, size, size
            )[1]
            x, y, z = (lifted @ view.T + size / 2).T
            facing = np.maximum(normals @ direction, 0)
            lit += facing * (z < depth[y.astype(int), x.astype(int) * 4] + 0.5)
            total += facing
        shares.append((lit + 0.02) / (total + 0.02))
    return np.column_stack(shares)


def backdrop(colour: Colour, size: int) -> np.ndarray:
    x, y = np.meshgrid(*[np.linspace(-1, 1, size)] * 2)
    glow = 0.8 + 0.26 * np.exp(-((x + 0.1) ** 2 + (y + 0.3) ** 2) / 1.1)
    return (glow[..., None] * colour).round().clip(0, 255).astype(np.uint8)
