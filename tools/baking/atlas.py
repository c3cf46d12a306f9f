"""Lay the surfaces out in one texture, and paint it."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from baking.surface import Painter, Surface, Texels
from signreenactor.motion.alignment import unit
from signreenactor.rendering.interpolation import texels_under

WIDTH = 1280
OVERSAMPLING = 2


@dataclass(frozen=True)
class Piece:
    surface: Surface
    painter: Painter
    material: str
    density: float | np.ndarray  # texels a metre, for all or for each triangle
    margin: int = 3  # texels kept free around each island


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
        for label in np.unique(labels):
            own = labels == label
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
    canvas = np.full((height * OVERSAMPLING, WIDTH * OVERSAMPLING, 5), np.nan, np.float32)
    for piece, layout in zip(pieces, layouts, strict=True):
        where, texels = texels_of(piece.surface, (layout + 0.5) * OVERSAMPLING - 0.5)
        colours = piece.painter(texels)
        canvas[where] = np.pad(colours, ((0, 0), (0, 5 - colours.shape[1]))) * [1, 1, 1, 255, 255]
    _, nearest = ndimage.distance_transform_edt(np.isnan(canvas[..., 0]), return_indices=True)
    texture = cv2.resize(canvas[tuple(nearest)], (WIDTH, height), interpolation=cv2.INTER_AREA)
    return texture.round().clip(0, 255).astype(np.uint8)


def texels_of(surface: Surface, layout: np.ndarray) -> tuple[tuple[np.ndarray, ...], Texels]:
    where, found, shares = texels_under(layout)
    shares = shares[..., None]
    position, normal = (
        (shares * values[surface.triangles[found]]).sum(1)
        for values in (surface.vertices, surface.normals)
    )
    return where, Texels(position, unit(normal), (shares * surface.corner_uvs[found]).sum(1))
