"""Draw a built-in target as many people, in many lights, through poor cameras."""

import cv2
import numpy as np

from signreenactor.motion.alignment import unit
from signreenactor.motion.clip import Motion
from signreenactor.rendering.drawing import draw_through, light
from signreenactor.rendering.mesh import CLOTH
from signreenactor.rendering.renderer import FramePose, PuppetRenderer
from signreenactor.rendering.rig import BONES
from signreenactor.rendering.scene import Camera
from signreenactor.rendering.skinning import vertex_normals

FOREARMS = [i for i, bone in enumerate(BONES) if bone.endswith(("forearm", "cuff"))]
HANDS = [i for i, bone in enumerate(BONES) if "hand" in bone or "palm" in bone]
STUDIO_TOPS = np.array([[0.8, 0.8, 0.8], [0.85, 0.8, 0.3], [0.5, 0.5, 0.52], [0.02, 0.03, 0.1]])


class Look:
    """One person in one place: skin, sleeves, fingers' girth, clothes, lamp and background.

    In a `studio` the skin is well lit, and the top is pale or blue.
    """

    def __init__(
        self,
        renderer: PuppetRenderer,
        camera: Camera,
        random: np.random.Generator,
        studio: bool = False,
    ):
        self.renderer, self.camera, mesh = renderer, camera, renderer.mesh
        cloth, hands = mesh.materials == CLOTH, np.isin(mesh.bones[:, 0], HANDS)
        skin, own_top = _albedo(renderer, hands), _albedo(renderer, cloth)
        fairness = random.uniform(0.6 if studio else 0.33, 1.2)
        tone = np.array([0.62, 0.4, 0.3]) * fairness ** np.array([1.3, 1.5, 1.6])
        tone *= random.normal(1, 0.06, 3)
        top = (random.uniform(0.1, 0.95) * random.uniform(random.uniform(0.2, 1), 1, 3)) ** 2
        top = STUDIO_TOPS[random.integers(len(STUDIO_TOPS))] if studio else top
        self.dyes = np.where(cloth[:, None], top / own_top, tone / skin).astype(np.float32)
        hair = mesh.materials == mesh.materials[mesh.vertices[:, 1].argmin()]
        blond = np.array([0.6, 0.42, 0.2]) * random.uniform(0.15, 1) ** 2
        self.dyes[hair & ~hands] = blond / _albedo(renderer, hair)
        self.girth = (hands * random.uniform(-0.4, 1.6)).astype(np.float32)[:, None]  # pixels
        if random.random() < 0.55:
            bare = cloth & np.isin(mesh.bones[:, 0], FOREARMS + HANDS)
            self.dyes[bare], self.girth[bare] = tone / own_top, -1.5
        self.key = unit(random.normal([0, -0.4, -0.8], [0.6, 0.4, 0.3])).astype(np.float32)
        self.hardness = random.uniform(0, 1.1)
        cells = random.normal(0, random.uniform(0, 40), (*random.integers(2, 24, 2), 3))
        cells = (random.uniform(0, 220) * random.uniform(0.4, 1, 3) + cells).clip(0, 255)
        self.background = cv2.resize(np.uint8(cells), camera.size, None, 0, 0, random.choice(3))

    def picture(self, pose: FramePose) -> np.ndarray:
        mesh = self.renderer.mesh._replace(key_direction=self.key)
        posed = self.renderer.deform(pose)
        posed.vertices[:] += self.girth * vertex_normals(posed.vertices, mesh.triangles)
        lighting = light(mesh, posed)
        lamp = 1 + self.hardness * (1.4 * (lighting.normals @ self.key).clip(0) - 0.85)
        lighting.lit[:, :3] *= self.dyes * lamp[:, None]
        return draw_through(self.camera, mesh, posed, lighting, self.background).picture


def poses_of(renderer: PuppetRenderer, points: list[np.ndarray]) -> list[FramePose]:
    """Of (529, 3) landmarks."""
    evidence, times = np.ones((len(points), 4), np.uint8), np.arange(len(points))
    return list(renderer.poses(Motion(np.array(points), evidence, times, (0, 0))))


def _albedo(renderer: PuppetRenderer, vertices: np.ndarray) -> np.ndarray:
    mesh = renderer.mesh
    corners = mesh.uv_triangles[vertices[mesh.triangles[:, 0]]][::20, 0]
    columns, rows = mesh.uvs[corners].astype(int).T
    return np.square(np.median(mesh.texture[rows, columns, :3], 0).clip(8) / 255)


def filmed(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """With a random camera's blur, shake, exposure, sharpening, noise and compression."""
    image = cv2.GaussianBlur(np.float32(picture), (0, 0), random.uniform(0.3, 1.3))
    if random.random() < 0.25:
        streak = np.zeros((11, 11), np.float32)
        end = random.integers(-5, 6, 2)
        cv2.line(streak, (5 - end).tolist(), (5 + end).tolist(), 1.0)
        image = cv2.filter2D(image, -1, streak / streak.sum())
    image += random.uniform(0, 1) ** 2 * (image - cv2.GaussianBlur(image, (0, 0), 2))
    grey = image.mean(-1, keepdims=True)
    image = grey + (image - grey) * random.uniform(0.7, 1.4)
    image = image * random.uniform(0.8, 1.35) + random.uniform(-20, 15)
    image += random.uniform(0, 5) * random.standard_normal(grey.shape, np.float32)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(25, 95))]
    return cv2.imdecode(cv2.imencode(".jpg", np.uint8(image.clip(0, 255)), quality)[1], 1)
