"""Bake the texture from the footage: the head and trunk, then the limbs, then fine detail."""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy.spatial import KDTree

from signreenactor.footage.cache import SIZE, scaled
from signreenactor.motion.curves import length, limited, smoothstep
from signreenactor.motion.posture import hand_drops, is_raised, shoulder_centre
from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.drawing import draw_through, light
from signreenactor.rendering.filling import disk
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.scene import Camera
from signreenactor.rendering.skinning import vertex_normals
from signreenactor.training.mannequin import share
from signreenactor.training.puppet.alignment import detailed, face_offsets, flow, warp
from signreenactor.training.puppet.confidence import PixelConfidence
from signreenactor.training.puppet.cuffs import up_arm, with_clean_cuff, with_slim_wrist
from signreenactor.training.puppet.hand_detail import hand_detail
from signreenactor.training.puppet.hand_shape import fit_hands
from signreenactor.training.puppet.lighting import LightEstimator
from signreenactor.training.puppet.texels import PRIOR_WEIGHT, TexelAccumulator
from signreenactor.training.puppet.views import PosedFootage, View

REFERENCE_WEIGHT = 6  # as against another frame, so that the texture stays as sharp as one frame
DISAGREEMENT = 14  # levels, beyond which a frame's pixel shows something else
LIMB_TOLERANCES = (60, 30, 20)
MARKS = 0.9  # how much of the mannequin's lines and nails the hands keep
GLOSS = 100  # of the arms, which shows only on dark cloth: it tells a sleeve from the trunk
UNSURE_ROWS, REFLECTED = 12, 50  # pixels at the footage's bottom, and above those
TEXELS_A_PIXEL, LARGEST_TEXTURE = 1.3, 2560
FINEST = 2.5  # pixels: what is finer comes from one frame
DETAIL, MOST_DETAIL = 1.15, 30  # a factor that makes up for one resampling, and levels


class TextureBaker:
    def __init__(self, mesh: RiggedMesh, footage: PosedFootage, billboard: HairBillboard) -> None:
        self.mesh, self.footage, self.billboard = mesh, footage, billboard
        self.texels = TexelAccumulator(mesh)
        self.cuffs: list[float | None] = [None, None]
        self.on_hand = share(mesh, "palm", "hand")
        self.on_arm = smoothstep(share(mesh, "arm", "cuff", "palm", "hand"), 0.5, 1)
        self.below_elbow = share(mesh, "forearm", "cuff", "palm", "hand")
        self._confidence = PixelConfidence(
            mesh, footage.filmed, self.on_arm, self.below_elbow, self.on_hand
        )
        self._raised = is_raised(hand_drops(footage.filmed))
        plain = mesh.texture[..., :3].astype(np.float32)
        marks = (plain / cv2.GaussianBlur(plain, (0, 0), 5).clip(1))[self.texels.where]
        self._hand_texels = self.texels.at_texels(self.on_hand[:, None])
        self._marks = 1 + MARKS * (marks - 1) * self._hand_texels

    def _views(self, frames: np.ndarray) -> Iterator[View]:
        return self.footage.views(self.mesh, frames, self.billboard)

    def _update_texture(self) -> None:
        """Footage gives the hands their colours, but is too blurred for their lines and nails."""
        colours, broad = self.texels.colours(self.mesh), self.texels.broad_colours(self.mesh, 2)
        colours += self._hand_texels * (broad - colours)
        self.mesh = self.texels.textured(self.mesh, colours * self._marks)

    def initialise(self, reference: int, limb_frames: np.ndarray) -> None:
        """A first texture, onto which later frames are warped."""
        for view in self._views(limb_frames):
            self.texels.add(
                view,
                view.real,
                self._confidence(view, view.real, view.matte, True),
                self._limb_weights(view),
            )
        self.texels.share_between_hands(self.on_hand)
        self._add_reference(reference)
        self._update_texture()
        self.texels.sums[:] = 0
        self._add_reference(reference)

    def _limb_weights(self, view: View) -> np.ndarray:
        """A hand matters, and is best lit, when it is raised."""
        raised = self._raised[view.frame]
        on_left = self.mesh.vertices[:, 0] > shoulder_centre(self.mesh.rest_points)[0]
        return self.on_arm * (
            1 - 0.95 * self.below_elbow * ~np.where(on_left, raised[0], raised[1])
        )

    def _add_reference(self, reference: int) -> None:
        view = next(self._views(np.array([reference])))
        real = warp(view.real, face_offsets(view))
        confidence = self._confidence(view, real, view.cut_out()[0], False)
        self.texels.add(view, real, confidence, REFERENCE_WEIGHT * (1 - self.below_elbow))

    def _aligned(
        self, view: View, stiffness: float, limbs: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        offsets = face_offsets(view)
        offsets += flow(view.drawing.picture, warp(view.real, offsets), stiffness, finest=1)
        real = warp(view.real, offsets)
        return real, self._confidence(view, real, warp(view.matte, offsets), limbs)

    def fit_light(self, frames: np.ndarray) -> None:
        estimator = LightEstimator()
        for view in self._views(frames):
            real, _ = self._aligned(view, 2)
            shown = view.spread(self.on_hand, view.drawing.normals[:, :2], view.drawing.lit[:, :3])
            inside = cv2.erode((shown[..., 0] > 0.9).astype(np.uint8), disk(1)) > 0
            ratio = (real[inside] + 4.0) / (view.drawing.picture[inside] + 4.0)
            estimator.add(shown[inside, 1:3], np.square(ratio.clip(0, 2)) * shown[inside, 3:])
        self.mesh = estimator.relit(self.mesh)

    def reshape_hands(self, frames: np.ndarray) -> None:
        self.mesh = fit_hands(self.mesh, self.footage, frames)

    def add_sides(self, frames: np.ndarray) -> None:
        """The sides of the head, which only a turned head shows."""
        weights = 0.05 * share(self.mesh, "head")
        for view in self._views(frames):
            self.texels.add(view, *self._aligned(view, 4), weights)

    def add_body(self, frames: np.ndarray) -> None:
        for view in self._views(frames):
            real, confidence = self._aligned(view, 2)
            agreement = np.exp(-np.square(_difference(view, real) / DISAGREEMENT))
            self.texels.add(view, real, confidence * (0.001 + agreement), 1 - self.on_arm)

    def add_limbs(self, frames: np.ndarray) -> None:
        """Each round favours the frames that agree with the last, so that a cuff keeps one edge."""
        aligned = [self._aligned(view, 2, limbs=True) for view in self._views(frames)]
        body = self.texels.sums.copy()
        for tolerance in LIMB_TOLERANCES:
            self.texels.sums[:] = body
            for view, (real, confidence) in zip(self._views(frames), aligned, strict=True):
                agreement = 1 / (1 + np.square(_difference(view, real) / tolerance))
                self.texels.add(view, real, confidence * agreement**2, self._limb_weights(view))
            self.texels.share_between_hands(self.on_hand)
            self._update_texture()

    def fill_back(self) -> None:
        """Its top shows when the shoulders rise, and is like the front just before it."""
        mesh = self.mesh
        normals = vertex_normals(mesh.vertices, mesh.triangles)
        on_trunk = share(mesh, "chest", "hips", "shoulder")
        table = self.texels.at_texels(np.column_stack([mesh.vertices[:, :2], normals, on_trunk]))
        trunk, seen = table[:, -1] > 0.5, self.texels.sums[:, 3] > 10 * PRIOR_WEIGHT
        upward, forward = -table[:, 3], -table[:, 4]
        front = trunk & seen & (forward > 0.45)
        back = trunk & (forward < 0.25) & ((upward > 0.6) | ~seen)
        if front.any():
            colours = mesh.texture[..., :3][self.texels.where]
            colours[back] = colours[front][KDTree(table[front, :2]).query(table[back, :2])[1]]
            self.mesh = self.texels.textured(mesh, colours)

    def extend_below(self) -> None:
        """Past the footage's bottom edge, the clothes go on as their reflection in it."""
        mesh = self.mesh
        table = self.texels.at_texels(np.column_stack([mesh.vertices, self.on_arm]))
        trunk, edge = table[:, 3] < 0.1, SIZE - UNSURE_ROWS
        past = table[:, 1] - edge
        below, above = trunk & (past > 0), trunk & (past <= 0) & (past > -REFLECTED)
        if below.any() and above.any():
            places = table[below, :3]
            places[:, 1] = edge - abs((past[below] + REFLECTED) % (2 * REFLECTED) - REFLECTED)
            colours, flat = mesh.texture[..., :3][self.texels.where], [1, 1, 0.2]
            nearest = KDTree(table[above, :3] * flat).query(places * flat)[1]
            colours[below] = colours[above][nearest]
            self.mesh = self.texels.textured(mesh, colours)

    def enlarge(self, zoom: float) -> None:
        """To enough texels for footage with `zoom` times the target's pixels. Sums are lost."""
        mesh, on_face = self.mesh, np.isin(self.mesh.triangles, self.mesh.face_vertices).all(1)
        texel_sides, sides = (
            length(corners - np.roll(corners, 1, 1))
            for corners in (mesh.uvs[mesh.uv_triangles], mesh.vertices[mesh.triangles])
        )
        factor = TEXELS_A_PIXEL * zoom / np.median((texel_sides / sides.clip(1e-3))[on_face])
        if factor > 1.1:
            factor = min(factor, LARGEST_TEXTURE / max(mesh.texture.shape))
            self.mesh = mesh._replace(
                texture=cv2.resize(mesh.texture, None, fx=factor, fy=factor),
                uvs=(mesh.uvs + 0.5) * factor - 0.5,
                gaze_shift=mesh.gaze_shift * factor,
            ).as_stored()
            self.texels = TexelAccumulator(self.mesh)

    def add_detail(self, reference: int) -> None:
        """What averaging and resampling have lost, from one frame at the footage's own size."""
        view = next(self._views(np.array([reference])))
        offsets, side = face_offsets(view), len(view.detailed)
        confidence = self._confidence(view, warp(view.real, offsets), view.cut_out()[0], False)
        real = detailed(view, offsets)
        camera, lighting = Camera((side, side), side / SIZE), light(self.mesh, view.posed)
        lost = real - draw_through(camera, self.mesh, view.posed, lighting, view.detailed).picture
        sure = scaled(confidence, side)[..., None].clip(0) + 1e-3
        broad = cv2.GaussianBlur(np.dstack([lost * sure, sure]), (0, 0), FINEST * side / SIZE)
        lost -= broad[..., :3] / broad[..., 3:]
        self.texels.sums[:] = 0
        self.texels.add(view, DETAIL * limited(lost, MOST_DETAIL), confidence, 1 - self.below_elbow)
        colours = self.mesh.texture[..., :3][self.texels.where].astype(np.float32)
        colours += self.texels.sums[:, :3] / (self.texels.sums[:, 3:] + 5 * PRIOR_WEIGHT)
        colours *= hand_detail(self.mesh, self.footage, self.texels)
        self.mesh = self.texels.textured(self.mesh, colours)

    def clean_cuffs(self) -> None:
        colours = self.mesh.texture[..., :3][self.texels.where].astype(np.float32)
        for side in range(2):
            along = self.texels.at_texels(up_arm(self.mesh, side)[:, None])[:, 0]
            colours, self.cuffs[side] = with_clean_cuff(colours, along)
            if (cuff := self.cuffs[side]) is not None:
                self.mesh = with_slim_wrist(self.mesh, side, cuff)
        gloss = GLOSS * self.texels.at_texels(self.on_arm[:, None] * (1 - self.on_hand[:, None]))
        self.mesh = self.texels.textured(self.mesh, np.column_stack([colours, gloss]))


def _difference(view: View, real: np.ndarray) -> np.ndarray:
    apart = cv2.GaussianBlur(real.astype(np.float32) - view.drawing.picture, (0, 0), 1.5)
    return cv2.GaussianBlur(length(apart) / np.sqrt(3), (0, 0), 1.5)
