"""A piece of a character's mesh, and the operations that derive one piece from another."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from signreenactor.rendering.skinning import vertex_normals

KEY_BASE = np.int64(2**24)  # more than any surface has vertices


@dataclass(frozen=True)
class Texels:
    """What a painter is told about the n points of a surface that it must colour."""

    position: np.ndarray  # (n, 3)
    normal: np.ndarray  # (n, 3)
    uv: np.ndarray  # (n, 2) in the surface's own layout

    def __getitem__(self, chosen: np.ndarray) -> "Texels":
        return Texels(self.position[chosen], self.normal[chosen], self.uv[chosen])


Painter = Callable[[Texels], np.ndarray]
"""Gives (n, 4 or 5): RGB from 0 to 255, then gloss and any creases from 0 to 1."""


@dataclass(frozen=True)
class Surface:
    vertices: np.ndarray  # (V, 3)
    triangles: np.ndarray  # (T, 3)
    corner_uvs: np.ndarray  # (T, 3, 2)
    origins: sparse.csr_array  # (V, base vertices): whose skin weights and morphs each one takes

    @property
    def normals(self) -> np.ndarray:
        return vertex_normals(self.vertices, self.triangles)

    @property
    def uvs(self) -> np.ndarray:
        """(V, 2), of a surface whose layout has no seam."""
        uvs = np.empty((len(self.vertices), 2))
        uvs[self.triangles] = self.corner_uvs
        return uvs

    @property
    def areas(self) -> np.ndarray:
        """(V,): each vertex's share of the surface."""
        sides = np.diff(self.vertices[self.triangles], axis=1).swapaxes(0, 1)
        thirds = np.linalg.norm(np.cross(*sides), axis=1) / 6
        return np.bincount(self.triangles.ravel(), thirds.repeat(3), len(self.vertices))

    def moved(self, vertices: np.ndarray) -> "Surface":
        return replace(self, vertices=vertices)

    def only(self, triangles: np.ndarray) -> "Surface":
        """Just these triangles, without the vertices that they leave unused."""
        used, renumbered = np.unique(self.triangles[triangles], return_inverse=True)
        corners = renumbered.reshape(-1, 3)
        return Surface(self.vertices[used], corners, self.corner_uvs[triangles], self.origins[used])

    def touching(self, vertices: np.ndarray) -> "Surface":
        return self.only(vertices[self.triangles].any(1))

    def flipped(self) -> "Surface":
        return replace(self, triangles=self.triangles[:, ::-1], corner_uvs=self.corner_uvs[:, ::-1])

    def with_swatch(self) -> "Surface":
        """Every triangle on the same few texels, for a piece of one colour."""
        return replace(
            self, corner_uvs=np.tile([[0.0, 0], [4, 0], [0, 4]], (len(self.triangles), 1, 1))
        )

    def edges(self) -> np.ndarray:
        """(T, 3, 2): from each corner to the next."""
        return np.stack([self.triangles, np.roll(self.triangles, -1, 1)], -1)

    def border(self) -> np.ndarray:
        """(T, 3) bool: the edges that only one triangle has."""
        _, which, counts = np.unique(_keys(self.triangles), return_inverse=True, return_counts=True)
        return (counts[which] == 1).reshape(-1, 3)

    def averaging(self) -> sparse.csr_array:
        """Takes each vertex to the mean of its neighbours; on a border, of those along it."""
        rim = self.edges()[self.border()]
        inner = self.edges().reshape(-1, 2)
        links = np.concatenate([inner[~np.isin(inner[:, 0], rim)], rim, rim[:, ::-1]])
        count = len(self.vertices)
        near = sparse.csr_array((np.ones(len(links)), links.T), shape=(count, count))
        return sparse.diags_array(1 / near.sum(1)) @ near

    def smoothed(self, values: np.ndarray, where: np.ndarray | float, passes: int) -> np.ndarray:
        """(V, n) values, each drawn toward its neighbours' as far as `where` says."""
        average = self.averaging()
        for _ in range(passes):
            values = values + 0.5 * np.reshape(where, (-1, 1)) * (average @ values - values)
        return values

    def refined(self, longest: np.ndarray | float) -> "Surface":
        """With each edge that is longer than its vertices allow halved, on a curve."""
        keys = np.unique(_keys(self.triangles))
        pairs = np.column_stack(np.divmod(keys, KEY_BASE))
        spans = np.diff(self.vertices[pairs], axis=1)
        lengths = np.linalg.norm(spans[:, 0], axis=1)
        long = lengths > np.broadcast_to(longest, len(self.vertices))[pairs].mean(1)
        keys, pairs, spans, lengths = keys[long], pairs[long], spans[long], lengths[long]
        triangles, uvs = self.triangles, self.corner_uvs
        for _ in range(3):  # each triangle is split across its longest such edge first
            found = np.searchsorted(keys, _keys(triangles)).clip(0, len(keys) - 1)
            wanted = np.where(keys[found] == _keys(triangles), lengths[found], 0)
            split = np.flatnonzero(wanted.any(1))
            order = split[:, None], (wanted[split].argmax(1)[:, None] + np.arange(3)) % 3
            corners = np.column_stack([triangles[order], len(self.vertices) + found[order][:, 0]])
            places = np.hstack([uvs[order], uvs[order][:, :2].mean(1, keepdims=True)])
            halves = [[0, 3, 2], [3, 1, 2]]
            triangles = np.vstack([np.delete(triangles, split, 0), *corners[:, halves]])
            uvs = np.concatenate([np.delete(uvs, split, 0), *places[:, halves]])
        finer = self._with_points(pairs, np.full(len(pairs), 0.5), triangles, uvs)
        normals = self.normals[pairs]  # as for PN triangles
        rise = (spans * normals).sum(-1, keepdims=True) * normals
        finer.vertices[len(self.vertices) :] += (rise[:, 1] - rise[:, 0]) / 8
        return finer

    def clipped(self, field: np.ndarray) -> "Surface":
        """The part where a value given at each vertex is positive, cut along its zero line."""
        cuts: dict[tuple[int, int], int] = {}
        triangles, corner_uvs = [], []
        for corners, uvs in zip(self.triangles, self.corner_uvs, strict=True):
            outline = []
            for i, j in ((0, 1), (1, 2), (2, 0)):
                here, there = field[corners[i]], field[corners[j]]
                if here > 0:
                    outline.append((corners[i], uvs[i]))
                if (here > 0) != (there > 0):
                    edge = tuple(sorted(corners[[i, j]]))
                    index = cuts.setdefault(edge, len(self.vertices) + len(cuts))
                    outline.append((index, uvs[i] + (uvs[j] - uvs[i]) * here / (here - there)))
            for fan in range(1, len(outline) - 1):
                indices, places = zip(outline[0], *outline[fan : fan + 2], strict=True)
                triangles.append(indices)
                corner_uvs.append(places)
        pairs = np.array(list(cuts))
        along = field[pairs[:, 0]] / (field[pairs[:, 0]] - field[pairs[:, 1]])
        cut = self._with_points(pairs, along, np.array(triangles), np.array(corner_uvs))
        return cut.only(np.arange(len(triangles)))

    def extruded(self, chosen: np.ndarray, offsets: np.ndarray) -> "Surface":
        """With a strip added along the border between chosen vertices, out to their offsets."""
        on_edge = self.border() & chosen[self.edges()].all(-1)
        edges = self.edges()[on_edge]
        edge_uvs = np.stack([self.corner_uvs, np.roll(self.corner_uvs, -1, 1)], 2)[on_edge]
        rim, copies = np.unique(edges, return_inverse=True)
        quads = np.hstack([edges, len(self.vertices) + copies.reshape(-1, 2)])
        split = np.array([[1, 0, 2], [1, 2, 3]])
        triangles = np.vstack([self.triangles, quads[:, split].reshape(-1, 3)])
        uvs = np.vstack([self.corner_uvs, edge_uvs[:, split % 2].reshape(-1, 3, 2)])
        grown = self._with_points(np.stack([rim, rim], 1), np.zeros(len(rim)), triangles, uvs)
        return grown.moved(np.vstack([self.vertices, (self.vertices + offsets)[rim]]))

    def _with_points(
        self, pairs: np.ndarray, along: np.ndarray, triangles: np.ndarray, uvs: np.ndarray
    ) -> "Surface":
        """With new triangles, and new vertices part of the way between pairs of the old."""
        count, rows = len(self.vertices), np.repeat(np.arange(len(pairs)), 2)
        shares = np.stack([1 - along, along], 1).ravel()
        between = sparse.csr_array((shares, (rows, pairs.ravel())), shape=(len(pairs), count))
        mix = sparse.vstack([sparse.eye_array(count), between], format="csr")
        return Surface(
            mix @ self.vertices, triangles.reshape(-1, 3), uvs.reshape(-1, 3, 2), mix @ self.origins
        )


def _keys(triangles: np.ndarray) -> np.ndarray:
    """(T, 3): a number for each edge, which is the same from either end."""
    following = np.roll(triangles, -1, 1)
    return np.minimum(triangles, following) * KEY_BASE + np.maximum(triangles, following)


def from_quads(
    vertices: np.ndarray, quads: np.ndarray, quad_uvs: np.ndarray, origins: sparse.csr_array
) -> Surface:
    # Splitting the two sides along opposite diagonals keeps the body symmetric.
    on_left = vertices[quads, 0].mean(1) > 0
    split = np.where(on_left[:, None], [0, 1, 2, 0, 2, 3], [0, 1, 3, 1, 2, 3])
    rows = np.arange(len(quads))[:, None]
    triangles, uvs = quads[rows, split].reshape(-1, 3), quad_uvs[rows, split].reshape(-1, 3, 2)
    return Surface(vertices, triangles, uvs, origins).only(np.arange(len(triangles)))


def from_grid(points: np.ndarray, uvs: np.ndarray, origin: sparse.csr_array) -> Surface:
    """A sheet through (rows, columns, 3) points, all moving with one row of `origins`."""
    index = np.arange(points[..., 0].size).reshape(points.shape[:2])
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], -1)
    quads = quads.reshape(-1, 4)
    origins = origin[np.zeros(index.size, int)]
    return from_quads(points.reshape(-1, 3), quads, uvs.reshape(-1, 2)[quads], origins)
