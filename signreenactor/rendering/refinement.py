"""A trained target, ready to be drawn: a fitted puppet, with its face and hands refined."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from signreenactor.cores import threaded
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, smoothstep
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.compositing import COVER, DARKNESS, composite
from signreenactor.rendering.contact_shadow import REACH, contact_shadow
from signreenactor.rendering.drawing import Lighting, Posed, Projected, light
from signreenactor.rendering.dynamics import motion_blurred
from signreenactor.rendering.formats import Arrays
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.painter import Painter, best_painter
from signreenactor.rendering.patches import FACE, LEFT, MASK, PARTS, Patches, as_patch, square
from signreenactor.rendering.renderer import FramePose, PuppetRenderer
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.rendering.skinning import blend
from signreenactor.rendering.unet import NETWORKS

INNER = np.s_[REACH:-REACH, REACH:-REACH]  # the patch, in a layer
UNSEEN = (1.0, 0.1)  # pixels beyond the footage's movement: the refiner stands back, and begins to
CREASE_REACH = 3  # pixels that a full wrinkle counts as
SHORTEST_STREAK = 0.7  # pixels


class _Cut(NamedTuple):
    """A square around one part, in the target's own pixels: the refiner knows no others."""

    part: int
    corner: np.ndarray  # of the layer, which is the patch and `REACH` more on each side
    patch: np.ndarray
    layer: np.ndarray  # for `composite`
    share: np.ndarray  # (V, 1) how much of each vertex the refiner may paint


class _Frame(NamedTuple):
    pose: FramePose
    posed: Posed
    lighting: Lighting
    cuts: list[_Cut]


class RefinedRenderer:
    changes = frozenset({"background"})

    def __init__(self, avatar: Avatar, weights: Arrays) -> None:
        """`weights` are the refiner's, as `unet.weight_shapes` names them."""
        self.avatar, self.weights, mesh = avatar, weights, avatar.mesh
        self.proportions, self.hem = avatar.proportions, mesh.hem
        self._renderer = PuppetRenderer(mesh, avatar.proportions, avatar.billboard, avatar.dynamics)
        self._patches = Patches(mesh, avatar.attributes)
        self._reach = length(mesh.face_shapes) + CREASE_REACH * abs(mesh.face_creases)

    def render(
        self, motion: Motion, scene: Scene | None = None, painter: Painter | None = None
    ) -> Iterator[np.ndarray]:
        paint = painter or best_painter(self.weights)
        mesh = self._renderer.filtered(scene.camera.zoom) if scene else self.avatar.mesh
        scene = scene or Scene(Camera(self.proportions.size))
        camera, backdrop = scene.camera, scene.backdrop(mesh.background)

        def pictures(poses: list[FramePose]) -> list[np.ndarray]:
            """Each core draws a batch and refines it, so some draw while others wait for a GPU."""
            frames = [self._with_cuts(pose, camera, paint.step) for pose in poses]
            _refine(paint, [cut for frame in frames for cut in frame.cuts])
            return [self._picture(frame, mesh, camera, backdrop) for frame in frames]

        poses = self._renderer.poses(motion)
        for batch in threaded(pictures, iter(lambda: list(islice(poses, paint.batch)), [])):
            yield from batch

    def _with_cuts(self, pose: FramePose, camera: Camera, step: int) -> _Frame:
        """Draws only the squares, of the parts that the camera sees."""
        avatar, mesh, posed = self.avatar, self.avatar.mesh, self._renderer.deform(pose)
        lighting, familiar = light(mesh, posed, avatar.billboard), self._familiar(pose.weights)
        # Told of an expression that it never saw, the network would paint blotches.
        known = posed._replace(change=posed.change.clip(*avatar.known_changes))
        table, cuts = self._patches.table(lighting, known), []
        projected = Projected(Camera(self.proportions.size), mesh, posed, lighting)
        for part in PARTS:
            if not (place := self._patches.around(posed, part, camera, step)):
                continue
            corner, side = place[0] - REACH, place[1] + 2 * REACH
            picture = square(mesh.background, corner, side)
            drawing = projected.draw(picture, (0, 0), tuple(corner.tolist()), (side, side))
            spread = self._patches.spread(drawing, table, part, np.zeros(2, int), side, familiar)
            layer = np.zeros((side, side, COVER + 1), np.float32)
            layer[..., COVER] = spread[..., MASK]
            if part != FACE:
                layer[..., DARKNESS] = contact_shadow(spread)
            patch = as_patch(spread[INNER], picture[INNER])
            cuts.append(_Cut(part, corner, patch, layer, table[:, [MASK]].copy()))
        return _Frame(pose, posed, lighting, cuts)

    def _picture(
        self, frame: _Frame, mesh: RiggedMesh, camera: Camera, backdrop: np.ndarray
    ) -> np.ndarray:
        picture = self._renderer.behind(frame.pose, camera, backdrop)
        places = [
            camera.project(cut.corner + np.array([[0], [len(cut.layer)]])).round().astype(int)
            for cut in frame.cuts
        ]
        boxes = [place.clip(0, camera.size) for place in places]
        covers = [np.zeros((high - low)[::-1], np.float32) for low, high in boxes]
        for corner, drawing in Projected(camera, mesh, frame.posed, frame.lighting).bands(picture):
            for cut, (low, _), cover in zip(frame.cuts, boxes, covers, strict=True):
                drawing.add_spread(cover[..., None], mesh.triangles, cut.share, low - corner)
        regions = [picture[top:bottom, left:right] for (left, top), (right, bottom) in boxes]
        for cut, (low, _), cover, region in zip(frame.cuts, boxes, covers, regions, strict=True):
            origin = (low + 0.5) / camera.zoom + camera.corner - cut.corner - 0.5
            composite(region, cover, cut.layer, origin.astype("f4"), np.float32(1 / camera.zoom))
        for cut, cover, region in zip(frame.cuts, covers, regions, strict=True):
            streak = frame.pose.streaks[cut.part - LEFT] * camera.zoom
            if cut.part != FACE and cover.size and length(streak) > SHORTEST_STREAK:
                region[:] = motion_blurred(region, cover, streak)
        return picture

    def _familiar(self, weights: np.ndarray) -> np.ndarray:
        """(V,): 0 where the face does what the footage lacks, which the refiner would paint out."""
        share = np.ones(len(self.avatar.attributes), np.float32)
        unseen = blend((weights - self.avatar.known_weights).clip(0).astype("f4"), self._reach)
        share[self.avatar.mesh.face_vertices] = smoothstep(unseen, *UNSEEN)
        return share


def _refine(paint: Painter, cuts: list[_Cut]) -> None:
    """Fills in the changes of their layers."""
    alike = defaultdict(list)
    for cut in cuts:
        alike[NETWORKS[cut.part != FACE], len(cut.patch)].append(cut)
    for (network, _), batch in alike.items():
        changes = 127 * paint(network, np.stack([cut.patch for cut in batch]))
        for cut, change in zip(batch, changes, strict=True):
            for channel, plane in enumerate(change):
                cut.layer[INNER][..., channel] = plane
