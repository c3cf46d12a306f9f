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
from signreenactor.rendering.contact_shadow import Shadow, contact_shadow
from signreenactor.rendering.device import best_device, has_bfloat16, one_core
from signreenactor.rendering.drawing import Drawing, Lighting, Posed, draw, draw_through
from signreenactor.rendering.interpolation import interpolate
from signreenactor.rendering.patches import FACE, MASK, PARTS, Patches, add_to
from signreenactor.rendering.refiner import Refiner, as_input
from signreenactor.rendering.renderer import FramePose, PuppetRenderer
from signreenactor.rendering.scene import Camera, Scene

BATCH = {"cpu": 1, "cuda": 16}  # frames; on a CPU, more would not fit its caches
STEP = {"cpu": 16, "cuda": 64}  # between patch sizes: only patches of one size share a batch
UNSEEN = (1.0, 0.1)  # pixels beyond the footage's movement: the refiner stands back, and begins to
CREASE_REACH = 3  # pixels that a full wrinkle counts as
THINNEST = 0.4  # a smaller share of a pixel says too little of the change that its part had


class _Cut(NamedTuple):
    """A square around one part, in the target's own pixels: the refiner knows no others."""

    part: int
    corner: np.ndarray
    patch: np.ndarray
    shadow: Shadow | None
    change: np.ndarray  # (side, side, 3) the levels that the refiner adds


class _Frame(NamedTuple):
    posed: Posed
    drawing: Drawing
    share: np.ndarray  # (V,) how much of the face the refiner may paint
    cuts: list[_Cut]


class RefinedRenderer:
    changes = frozenset({"background"})

    def __init__(self, avatar: Avatar, refiner: Refiner) -> None:
        self.avatar, self.refiner = avatar, refiner
        self.proportions, self.hem = avatar.proportions, avatar.mesh.hem
        self._renderer = PuppetRenderer(avatar.mesh, avatar.proportions)
        self._patches = Patches(avatar.mesh, avatar.attributes)
        self._reach = length(avatar.mesh.face_shapes) + CREASE_REACH * abs(avatar.mesh.face_creases)

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        device = best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        refiner = deepcopy(self.refiner).to(device, precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
        scene = scene and scene._replace(background=scene.backdrop(self.avatar.mesh.background))

        def pictures(poses: list[FramePose]) -> list[np.ndarray]:
            """Each core draws a batch and refines it, so some draw while others wait for a GPU."""
            frames = [self._drawn(pose, STEP[device.type]) for pose in poses]
            _refine(refiner, [cut for frame in frames for cut in frame.cuts])
            return [self._in_scene(f, scene) if scene else _in_own_picture(f) for f in frames]

        poses = self._renderer.poses(motion)
        for batch in threaded(pictures, iter(lambda: list(islice(poses, BATCH[device.type])), [])):
            yield from batch

    def _drawn(self, pose: FramePose, step: int) -> _Frame:
        mesh, posed = self.avatar.mesh, self._renderer.deform(pose)
        drawing, cuts = draw(mesh, posed, self.avatar.billboard), []
        # Told of an expression that it never saw, the network would paint blotches.
        known, share = posed.change.clip(*self.avatar.known_changes), self._familiar(pose.weights)
        table = self._patches.table(drawing, posed._replace(change=known))
        for part in PARTS:
            if place := self._patches.around(posed, part, len(drawing.picture), step):
                patch, shadow = self._patches.cut(drawing, table, part, *place, share), None
                if part != FACE:
                    on_hand, depths = self.avatar.attributes[:, part], posed.vertices[:, 2]
                    shadow = contact_shadow(drawing, mesh.triangles, depths, on_hand, *place)
                cuts.append(
                    _Cut(part, place[0], patch, shadow, np.empty_like(patch[..., :3], "i2"))
                )
        return _Frame(posed, drawing, share, cuts)

    def _in_scene(self, frame: _Frame, scene: Scene) -> np.ndarray:
        """Drawn again through the camera. The refiner's changes are fitted to the new edges."""
        avatar, camera, posed = self.avatar, scene.camera, frame.posed
        behind = avatar.billboard.over(scene.backdrop(avatar.mesh.background), posed.bones, camera)
        lighting = Lighting(frame.drawing.normals, frame.drawing.lit)
        drawing = draw_through(camera, avatar.mesh, posed, lighting, behind)
        shadows = []
        for cut in frame.cuts:
            on_part = avatar.attributes[:, [cut.part]] * frame.share[:, None]
            corner, view = _seen(camera, cut.corner, len(cut.patch))
            mask = interpolate(
                drawing.owner, drawing.planes, avatar.mesh.triangles, on_part, corner, view.size[0]
            )
            own_mask = (cut.patch[..., MASK].astype(np.float32) - 128) / 127
            spread = view.resampled(np.dstack([cut.change, own_mask]))
            change = spread[..., :3] * (mask / spread[..., 3:].clip(THINNEST))
            add_to(drawing.picture, change.astype(np.int16), corner)
            if cut.shadow:
                around, view = _seen(camera, cut.shadow.corner, len(cut.shadow.darkness))
                shadows.append(Shadow(around, view.resampled(cut.shadow.darkness).clip(0)))
        for shadow in shadows:
            shadow.cast_on(drawing.picture)
        return drawing.picture

    def _familiar(self, weights: np.ndarray) -> np.ndarray:
        """(V,): 0 where the face does what the footage lacks, which the refiner would paint out."""
        share = np.ones(len(self.avatar.attributes), np.float32)
        unseen = np.maximum(weights - self.avatar.known_weights, 0) @ self._reach
        share[self.avatar.mesh.face_vertices] = smoothstep(unseen, *UNSEEN)
        return share


def _seen(camera: Camera, corner: np.ndarray, side: int) -> tuple[np.ndarray, Camera]:
    """Where a square of the target's picture is in the camera's, and the view of that square."""
    place = camera.project(corner).astype(int)
    view = camera.cropped(place, np.full(2, side * camera.zoom))
    return place, view._replace(corner=tuple(view.corner - corner))


def _in_own_picture(frame: _Frame) -> np.ndarray:
    for cut in frame.cuts:
        add_to(frame.drawing.picture, cut.change, cut.corner)
    for cut in frame.cuts:
        if cut.shadow:
            cut.shadow.cast_on(frame.drawing.picture)
    return frame.drawing.picture


@torch.inference_mode()
def _refine(refiner: Refiner, cuts: list[_Cut]) -> None:
    """Fills in their changes."""
    alike = defaultdict(list)
    for cut in cuts:
        alike[refiner.face if cut.part == FACE else refiner.hand, len(cut.patch)].append(cut)
    weight = next(refiner.parameters())
    with one_core():
        for (network, _), batch in alike.items():
            patches = torch.from_numpy(np.stack([cut.patch for cut in batch])).to(weight.device)
            changes = 127 * network(as_input(patches, weight.dtype))
            levels = changes.round().short().permute(0, 2, 3, 1).cpu().numpy()
            for cut, change in zip(batch, levels, strict=True):
                cut.change[:] = change
