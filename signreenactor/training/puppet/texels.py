"""Back-project the colours of many frames into the mesh's texture."""

import cv2
import numpy as np
from scipy import ndimage

from signreenactor.cores.kernels import kernel, kernel_part
from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.interpolation import texels_under
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.shading import ONE, Scalar
from signreenactor.training.mannequin import Material, mannequin, mirror_twins
from signreenactor.training.puppet.smoothing import over_mesh
from signreenactor.training.puppet.views import View

PRIOR_WEIGHT = 0.02  # a texel with less weight than this is mostly the colour of those around it


class TexelAccumulator:
    """The texels of the puppet's outside. `sums` is (n, 4): weighted colour, and the weight."""

    def __init__(self, mesh: RiggedMesh) -> None:
        where, found, shares = texels_under(mesh.uvs[mesh.uv_triangles])
        unused = np.ones(mesh.texture.shape[:2], bool)
        unused[where] = False
        self._nearest = tuple(ndimage.distance_transform_edt(unused, return_indices=True)[1])
        outside = (mesh.materials[mesh.triangles] <= Material.LIMB).all(1)
        own = np.flatnonzero(outside[found])
        own = own[np.argsort(found[own], kind="stable")]
        self.where = where[0][own], where[1][own]
        self._corners, self._shares = mesh.triangles[found[own]], shares[own].astype(np.float32)
        self._starts = np.searchsorted(found[own], np.arange(len(mesh.triangles) + 1))
        self.sums = np.zeros((len(own), 4), np.float32)

    def at_texels(self, values: np.ndarray) -> np.ndarray:
        """(n, K) from (V, K)."""
        return np.einsum("nc,nck->nk", self._shares, values.astype(np.float32)[self._corners])

    def add(
        self, view: View, real: np.ndarray, confidence: np.ndarray, weights: np.ndarray
    ) -> None:
        """`real` is warped onto the drawing, and may have more pixels.

        `confidence` weighs the drawing's pixels, and `weights` vertices.
        """
        drawing = view.drawing
        weights = weights * smoothstep(-drawing.normals[:, 2], 0.2, 1.1) * drawing.lit[:, 3]
        table = np.column_stack([view.posed.vertices, drawing.lit[:, :3], weights]).astype("f4")
        pixels = np.dstack([real, cv2.resize(confidence, real.shape[:2])]).astype(np.float32)
        triangles = view.mesh.triangles
        _back_project(
            self.sums, self._starts, self._shares, triangles, table, pixels, drawing.depth
        )

    def share_between_hands(self, on_hand: np.ndarray) -> None:
        """Most signers show one hand far more than the other, and the two look alike."""
        own = np.flatnonzero(self.at_texels(on_hand[:, None])[:, 0] > 0.5)
        twins = own[mirror_twins(self.at_texels(mannequin()[0].vertices)[own])]
        self.sums[own] += self.sums[twins]

    def colours(self, mesh: RiggedMesh) -> np.ndarray:
        """(n, 3). What no frame showed is filled in along the body."""
        around = self.broad_colours(mesh, 1)
        return (self.sums[:, :3] + PRIOR_WEIGHT * around) / (self.sums[:, 3:] + PRIOR_WEIGHT)

    def broad_colours(self, mesh: RiggedMesh, reach: float) -> np.ndarray:
        """(n, 3), evened out over `reach` pixels."""
        counted = self.sums / (self.sums[:, 3:] + 10 * PRIOR_WEIGHT)
        corner, count = self._corners.ravel(), len(mesh.vertices)
        totals = np.column_stack([np.bincount(corner, c.repeat(3), count) for c in counted.T])
        totals = totals / np.bincount(corner, minlength=count).clip(1)[:, None]
        return self.at_texels(over_mesh(mesh, totals[:, :3], totals[:, 3], reach))

    def textured(self, mesh: RiggedMesh, colours: np.ndarray) -> RiggedMesh:
        """With these first channels of the texels."""
        texture = mesh.texture.copy()
        texture[(*self.where, slice(colours.shape[1]))] = colours.round().clip(0, 255)
        return mesh._replace(texture=texture[self._nearest])


@kernel
def _back_project(
    sums: np.ndarray,
    starts: np.ndarray,
    shares: np.ndarray,
    triangles: np.ndarray,
    table: np.ndarray,
    pixels: np.ndarray,
    depth: np.ndarray,
) -> None:
    """`table` is (V, 7): place, light and weight. Each triangle's texels begin at its start."""
    at, last = np.empty(7, np.float32), len(pixels) - 1.001
    zoom = np.float32(len(pixels) / len(depth))
    for t in range(len(triangles)):
        a, b, c = table[triangles[t, 0]], table[triangles[t, 1]], table[triangles[t, 2]]
        if a[6] + b[6] + c[6] < 1e-4:
            continue
        for texel in range(starts[t], starts[t + 1]):
            for k in range(7):
                at[k] = shares[texel, 0] * a[k] + shares[texel, 1] * b[k] + shares[texel, 2] * c[k]
            x, y = zoom * at[0] - ONE / 2, zoom * at[1] - ONE / 2
            if not (0 <= x < last and 0 <= y < last):
                continue
            if at[2] > depth[int(at[1]), int(4 * at[0])] + 4:  # something is in front
                continue
            weight = at[6] * _bilinear(pixels, x, y, 3)
            for k in range(3):
                sums[texel, k] += weight * _bilinear(pixels, x, y, k) / np.sqrt(at[3 + k] + 1e-3)
            sums[texel, 3] += weight


@kernel_part
def _bilinear(image: np.ndarray, x: Scalar, y: Scalar, channel: int) -> Scalar:
    """The caller keeps x and y at least one texel short of the far edges."""
    column, row, step = np.uint32(x), np.uint32(y), np.uint32(1)
    across, down = x - np.float32(column), y - np.float32(row)
    a, b = np.float32(image[row, column, channel]), np.float32(image[row, column + step, channel])
    c = np.float32(image[row + step, column, channel])
    d = np.float32(image[row + step, column + step, channel])
    upper = a + (b - a) * across
    return upper + (c + (d - c) * across - upper) * down
