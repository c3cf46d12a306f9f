"""Lay the surfaces out in one texture, and paint it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from baking.surface import Painter, Surface, Texels
from signreenactor.motion.alignment import unit
from signreenactor.rendering.interpolation import texels_under

WIDTH = 1280


@dataclass(frozen=True)
class Piece:
    surface: Surface
    painter: Painter
    material: str
    # Texels a metre, for all or for each triangle. With None, the uvs are one island, in texels.
    density: float | np.ndarray | None
    margin: int = 3  # texels kept free around each island
    oversampling: int = 2  # along each side of a texel


def _areas(corners: np.ndarray) -> np.ndarray:
    doubled = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.linalg.norm(doubled.reshape(len(corners), -1), axis=1) / 2


def weld(corner_uvs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct uvs, and each triangle's indices into them."""
    uvs, corners = np.unique(corner_uvs.reshape(-1, 2).round(5), axis=0, return_inverse=True)
    return uvs, corners.reshape(-1, 3)


def lay_out(pieces: list[Piece]) -> list[np.ndarray]:
    """Each piece's corner uvs in texels, with every island at its density in its own space."""
    layouts, islands = [piece.surface.corner_uvs.copy() for piece in pieces], []
    for piece, layout in zip(pieces, layouts, strict=True):
        uvs, corners = weld(layout)
        links = (corners.ravel(), np.roll(corners, 1, 1).ravel())
        graph = sparse.coo_array((np.ones(corners.size), links), shape=(len(uvs),) * 2)
        labels = connected_components(graph, directed=False)[1][corners[:, 0]]
        real, flat = _areas(piece.surface.vertices[piece.surface.triangles]), _areas(layout)
        labels *= piece.density is not None
        for label in np.unique(labels):
            own = labels == label
            if piece.density is not None:
                layout[own] *= np.broadcast_to(piece.density, len(own))[own].mean() * np.sqrt(
                    real[own & (flat > 1e-12)].sum() / flat[own].sum()
                )
            layout[own] += piece.margin - layout[own].min((0, 1))
            islands.append(
                (np.ceil(layout[own].max((0, 1))).astype(int) + piece.margin, layout, own)
            )

    skyline = np.zeros(WIDTH, int)
    for (width, height), layout, own in sorted(islands, key=lambda island: -island[0].prod()):
        floors = np.lib.stride_tricks.sliding_window_view(skyline, width).max(1)
        layout[own] += [floors.argmin(), floors.min()]
        skyline[floors.argmin() : floors.argmin() + width] = floors.min() + height
    return layouts


def paint(pieces: list[Piece], layouts: list[np.ndarray]) -> np.ndarray:
    """The texture, with each island's edge colours spread around it."""
    height = (
        int(max(layout[..., 1].max() + p.margin for p, layout in zip(pieces, layouts, strict=True)))
        + 2
    )
    sums = np.zeros((height * WIDTH, 6), np.float32)  # the last channel counts the samples
    for piece, layout in zip(pieces, layouts, strict=True):
        step = piece.oversampling
        (rows, columns), texels = texels_of(piece.surface, (layout + 0.5) * step - 0.5)
        samples = np.zeros((len(rows), 6), np.float32)
        colours = piece.painter(texels)
        samples[:, : colours.shape[1]], samples[:, 5] = colours, 1
        np.add.at(sums, rows // step * WIDTH + columns // step, samples)
    sums = sums.reshape(height, WIDTH, 6)
    _, nearest = ndimage.distance_transform_edt(sums[..., 5] == 0, return_indices=True)
    sums = sums[tuple(nearest)]
    texture = sums[..., :5] / sums[..., 5:] * np.float32([1, 1, 1, 255, 255])
    return texture.round().clip(0, 255).astype(np.uint8)


def texels_of(surface: Surface, layout: np.ndarray) -> tuple[tuple[np.ndarray, ...], Texels]:
    corner = layout.min((0, 1)).astype(int)
    (rows, columns), found, shares = texels_under(layout - corner)
    where = rows + corner[1], columns + corner[0]
    at_corners = np.dstack(
        [
            surface.vertices[surface.triangles],
            surface.normals[surface.triangles],
            surface.corner_uvs,
        ]
    )
    position, normal, uv = np.hsplit((shares[:, None] @ at_corners[found])[:, 0], [3, 6])
    return where, Texels(position, unit(normal), uv)
