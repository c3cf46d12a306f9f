"""The face in its bind pose, drawn large, for measuring and retouching its texture."""

import cv2
import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import blendshape_weights, face_height
from signreenactor.rendering.drawing import Posed, draw_through, light
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.scene import Camera
from signreenactor.training.mannequin import Material

HEIGHT, SIDE = 200, 280  # pixels, of the face and of the picture


class CloseUp:
    """With these blendshape weights, and no wrinkles. Lengths are in face heights."""

    def __init__(self, mesh: RiggedMesh, **weights: float) -> None:
        self._mesh, zoom = mesh, HEIGHT / float(face_height(mesh.rest_points))
        left, top = mesh.rest_points[lm.FACE_OUTLINE, :2].mean(0) - SIDE / zoom / 2
        camera, vertices = Camera((SIDE, SIDE), zoom, (left, top)), mesh.vertices.copy()
        vertices[mesh.face_vertices] += np.tensordot(
            blendshape_weights(**weights), mesh.face_shapes, 1
        )
        posed, black = Posed.still(mesh, vertices), np.zeros((SIDE, SIDE, 3), np.uint8)
        self._drawing = draw_through(camera, mesh, posed, light(mesh, posed), black)
        self.picture = self._drawing.picture.astype(np.float32)
        self.vertices = camera.project(vertices)
        self.points = camera.project(mesh.rest_points[lm.FACE, :2])
        self.skin = self.shows(Material.SKIN) & (self.distance(lm.FACE_OUTLINE) == 0)

    def shows(self, material: Material) -> np.ndarray:
        mesh = self._mesh
        return (
            self._drawing.spread(mesh.triangles, mesh.materials[:, None] == material)[..., 0] > 0.99
        )

    def distance(self, *groups: list[int]) -> np.ndarray:
        """(SIDE, SIDE): how far outside the convex hulls of these landmarks each pixel is."""
        return self.distance_from(*(cv2.convexHull(self.points[group]) for group in groups))

    def distance_from(self, *polygons: np.ndarray) -> np.ndarray:
        outside = np.ones((SIDE, SIDE), np.uint8)
        for polygon in polygons:
            cv2.fillPoly(outside, [polygon.astype(np.int32)], (0,))
        return cv2.distanceTransform(outside, cv2.DIST_L2, 5) / HEIGHT

    def averaged(self, where: np.ndarray, reach: float) -> np.ndarray:
        """The picture's mean colour around each pixel, counting only these pixels."""
        weights = where.astype(np.float32)[..., None] + 1e-6
        sums = blurred(np.dstack([weights * (self.picture + 1), weights]), reach)
        return sums[..., :3] / sums[..., 3:]


def blurred(image: np.ndarray, reach: float) -> np.ndarray:
    return cv2.GaussianBlur(image.astype(np.float32), (0, 0), reach * HEIGHT)
