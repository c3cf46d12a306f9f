"""The light on the actor's arms and hands, as one lamp and an even fill.

The head and trunk turn little, so their textures keep the light that they were filmed in.
"""

import numpy as np
from scipy.optimize import nnls

from signreenactor.motion.alignment import unit
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.mannequin import Material, share

BINS = 16
WRAP = 0.25  # how far past the side the lamp reaches
KEY_SHARE = 0.3  # of the light on the head and trunk: what a hand's shadow takes away
LAMP_COLOUR = 0.15  # how much of it is believed: on dark skin it is noise, which would tint sleeves
SHEEN = 0.03
LEAST_FILL = 0.12
RELIEF = np.array([0.4, 0.48, 0.52])  # a limb's edges darken, so that fingers stand apart


def _normals(size: int) -> np.ndarray:
    x, y = np.meshgrid(*[np.linspace(-1, 1, size)] * 2)
    return unit(np.stack([x, y, -np.sqrt(np.maximum(1 - x * x - y * y, 0))], -1))


def _lamp(normals: np.ndarray, direction: np.ndarray) -> np.ndarray:
    return np.maximum((normals @ direction + WRAP) / (1 + WRAP), 0) ** 1.25


def evenly_lit(mesh: RiggedMesh) -> RiggedMesh:
    """The mannequin without its own shadows and gloss, and with its limbs marked."""
    outside = mesh.materials == Material.SKIN
    on_limb = outside & (share(mesh, "arm", "cuff", "palm", "hand") > 0.6)
    maps = mesh.light_maps.copy()
    maps[Material.SKIN] = [KEY_SHARE] * 3 + [1 - KEY_SHARE] * 3 + [0]
    mesh = mesh._replace(
        materials=np.where(on_limb, Material.LIMB, mesh.materials),
        exposure=np.where(outside[:, None], 1, mesh.exposure),
        light_maps=maps,
    )
    return _lit(mesh, np.array([0, -0.3, -1]), np.full(3, 0.5), np.full(3, 0.5))


class LightEstimator:
    """Adds up how bright the hands are at each normal."""

    def __init__(self) -> None:
        self._sums = np.zeros((BINS * BINS, 4))

    def add(self, normals: np.ndarray, brightness: np.ndarray) -> None:
        """(n, 2) normals, and the (n, 3) linear light there."""
        x, y = ((normals + 1) / 2 * (BINS - 1)).round().astype(int).clip(0, BINS - 1).T
        np.add.at(self._sums, y * BINS + x, np.column_stack([brightness, np.ones(len(x))]))

    def relit(self, mesh: RiggedMesh) -> RiggedMesh:
        counts = self._sums[:, 3]
        if counts.sum() < 100:
            return mesh
        normals, weights = _normals(BINS).reshape(-1, 3), counts**0.25
        means = self._sums[:, :3] / counts.clip(1)[:, None] * weights[:, None]

        def fit(direction: np.ndarray) -> list[tuple[np.ndarray, float]]:
            basis = np.column_stack([_lamp(normals, direction), np.ones(len(normals))])
            return [nnls(basis * weights[:, None], channel) for channel in means.T]

        facing = normals[normals[:, 2] < -0.3]
        direction = min(facing, key=lambda d: sum(miss**2 for _, miss in fit(d)))
        key, fill = np.array([amounts for amounts, _ in fit(direction)]).T + 1e-6
        lamp_share = key.sum() / (key + fill).sum()
        lamp_share += LAMP_COLOUR * (key / (key + fill) - lamp_share)
        key, fill = lamp_share, 1 - lamp_share
        return _lit(mesh, direction, key, np.maximum(fill, LEAST_FILL * key))


def _lit(mesh: RiggedMesh, direction: np.ndarray, key: np.ndarray, fill: np.ndarray) -> RiggedMesh:
    normals, direction = _normals(mesh.light_maps.shape[1]), unit(direction)
    frontal = fill + key * _lamp(np.array([0, 0, -1]), direction)
    relief = 1.15 * (1 - (1 + normals[..., 2:]) ** 1.6 * RELIEF) / frontal
    maps = mesh.light_maps.copy()
    sheen = SHEEN * _lamp(normals, unit(direction * [1, 0, 0] + [0, -1, -0.3])) ** 3
    maps[Material.LIMB] = np.dstack(
        [_lamp(normals, direction)[..., None] * key * relief, fill * relief, sheen]
    )
    return mesh._replace(light_maps=maps, key_direction=direction).as_stored()
