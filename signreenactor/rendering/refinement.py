"""A trained target, ready to be drawn: a fitted puppet, with its face and hands refined."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from signreenactor.cores import threaded
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, smoothstep
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.compositing import COVER, DARKNESS, composite
from signreenactor.rendering.contact_shadow import REACH, contact_shadow
from signreenactor.rendering.device import best_device, has_bfloat16, one_core
from signreenactor.rendering.drawing import Lighting, Posed, bands, draw_through, light
from signreenactor.rendering.dynamics import motion_blurred
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.patches import FACE, LEFT, PARTS, Patches, square
from signreenactor.rendering.refiner import Refiner, as_input
from signreenactor.rendering.renderer import FramePose, PuppetRenderer
from signreenactor.rendering.scene import Camera, Scene

BATCH = {"cpu": 1, "cuda": 16}  # frames; on a CPU, more would not fit its caches
STEP = {"cpu": 16, "cuda": 64}  # between patch sizes: only patches of one size share a batch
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

    def __init__(self, avatar: Avatar, refiner: Refiner) -> None:
        self.avatar, self.refiner, mesh = avatar, refiner, avatar.mesh
        self.proportions, self.hem = avatar.proportions, mesh.hem
        self._renderer = PuppetRenderer(mesh, avatar.proportions, avatar.billboard, avatar.dynamics)
        self._patches = Patches(mesh, avatar.attributes)
        self._reach = length(mesh.face_shapes) + CREASE_REACH * abs(mesh.face_creases)

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        device = best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        refiner = deepcopy(self.refiner).to(device, precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
        mesh = self.avatar.mesh.filtered(scene.camera.zoom) if scene else self.avatar.mesh
        scene = scene or Scene(Camera(self.proportions.size))
        camera, backdrop = scene.camera, scene.backdrop(mesh.background)

        def pictures(poses: list[FramePose]) -> list[np.ndarray]:
            """Each core draws a batch and refines it, so some draw while others wait for a GPU."""
            frames = [self._with_cuts(pose, camera, STEP[device.type]) for pose in poses]
            _refine(refiner, [cut for frame in frames for cut in frame.cuts])
            return [self._picture(frame, mesh, camera, backdrop) for frame in frames]

        poses = self._renderer.poses(motion)
        for batch in threaded(pictures, iter(lambda: list(islice(poses, BATCH[device.type])), [])):
            yield from batch

    def _with_cuts(self, pose: FramePose, camera: Camera, step: int) -> _Frame:
        """Draws only the squares, of the parts that the camera sees."""
        avatar, mesh, posed = self.avatar, self.avatar.mesh, self._renderer.deform(pose)
        lighting, familiar = light(mesh, posed, avatar.billboard), self._familiar(pose.weights)
        # Told of an expression that it never saw, the network would paint blotches.
        known = posed._replace(change=posed.change.clip(*avatar.known_changes))
        table, cuts = self._patches.table(lighting, known), []
        for part in PARTS:
            if not (place := self._patches.around(posed, part, camera, step)):
                continue
            corner, side = place[0] - REACH, place[1] + 2 * REACH
            view = Camera((side, side), 1, tuple(corner))
            drawing = draw_through(
                view, mesh, posed, lighting, square(mesh.background, corner, side)
            )
            patch = self._patches.cut(drawing, table, part, np.full(2, REACH), place[1], familiar)
            share, layer = table[:, :1].copy(), np.zeros((side, side, COVER + 1), np.float32)
            layer[..., COVER:] = drawing.spread(mesh.triangles, share)
            if part != FACE:
                depths = posed.vertices[:, 2]
                layer[..., DARKNESS] = contact_shadow(drawing, mesh.triangles, depths, share[:, 0])
            cuts.append(_Cut(part, corner, patch, layer, share))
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
        for corner, drawing in bands(camera, mesh, frame.posed, frame.lighting, picture):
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
        unseen = np.maximum(weights - self.avatar.known_weights, 0) @ self._reach
        share[self.avatar.mesh.face_vertices] = smoothstep(unseen, *UNSEEN)
        return share


@torch.inference_mode()
def _refine(refiner: Refiner, cuts: list[_Cut]) -> None:
    """Fills in the changes of their layers."""
    alike = defaultdict(list)
    for cut in cuts:
        alike[refiner.face if cut.part == FACE else refiner.hand, len(cut.patch)].append(cut)
    weight = next(refiner.parameters())
    with one_core():
        for (network, _), batch in alike.items():
            patches = torch.from_numpy(np.stack([cut.patch for cut in batch])).to(weight.device)
            changes = 127 * network(as_input(patches, weight.dtype)).float()
            for cut, change in zip(batch, changes.permute(0, 2, 3, 1).cpu().numpy(), strict=True):
                cut.layer[REACH:-REACH, REACH:-REACH, :DARKNESS] = change
