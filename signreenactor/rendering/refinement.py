"""A trained target, ready to be drawn: a fitted puppet, with its face and hands refined."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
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
from signreenactor.rendering.drawing import draw
from signreenactor.rendering.patches import FACE, PARTS, Patches, add_to
from signreenactor.rendering.refiner import Refiner, as_input
from signreenactor.rendering.renderer import FramePose, PuppetRenderer

BATCH = {"cpu": 1, "cuda": 16}  # frames; on a CPU, more would not fit its caches
STEP = {"cpu": 16, "cuda": 64}  # between patch sizes: only patches of one size share a batch
UNSEEN = (
    1.0,
    0.1,
)  # pixels of movement beyond the footage's: the refiner stands back, and begins to
CREASE_REACH = 3  # pixels that a full wrinkle counts as


class _Cut(NamedTuple):
    corner: np.ndarray
    patch: np.ndarray
    picture: np.ndarray
    shadow: Shadow | None


class RefinedRenderer:
    def __init__(self, avatar: Avatar, refiner: Refiner) -> None:
        self.avatar, self.refiner = avatar, refiner
        self.proportions = avatar.proportions
        self._renderer = PuppetRenderer(avatar.mesh, avatar.proportions)
        self._patches = Patches(avatar.mesh, avatar.attributes)
        self._reach = length(avatar.mesh.face_shapes) + CREASE_REACH * abs(avatar.mesh.face_creases)

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        device = best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        refiner = deepcopy(self.refiner).to(device, precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
        poses = self._renderer.poses(motion)
        batches = iter(lambda: list(islice(poses, BATCH[device.type])), [])
        for pictures in threaded(partial(self._pictures, refiner, STEP[device.type]), batches):
            yield from pictures

    def _pictures(self, refiner: Refiner, step: int, poses: list[FramePose]) -> list[np.ndarray]:
        """Each core draws a batch and refines it, so some draw while others wait for a GPU."""
        cuts = [self._drawn(pose, step) for pose in poses]
        alike = defaultdict(list)
        for _, parts in cuts:
            for part, cut in parts.items():
                alike[refiner.face if part == FACE else refiner.hand, len(cut.patch)].append(cut)
        with one_core():
            for (network, _), batch in alike.items():
                _refine(network, batch)
        for _, parts in cuts:
            for cut in parts.values():
                if cut.shadow:
                    cut.shadow.cast_on(cut.picture)
        return [picture for picture, _ in cuts]

    def _drawn(self, pose: FramePose, step: int) -> tuple[np.ndarray, dict[int, _Cut]]:
        mesh, posed = self.avatar.mesh, self._renderer.deform(pose)
        drawing, cuts = draw(mesh, posed, self.avatar.billboard), {}
        # Told of an expression that it never saw, the network would paint blotches.
        known = posed.change.clip(*self.avatar.known_changes)
        table = self._patches.table(drawing, posed._replace(change=known))
        for part in PARTS:
            if place := self._patches.around(posed, part, len(drawing.picture), step):
                share = self._familiar(pose.weights) if part == FACE else 1
                patch, shadow = self._patches.cut(drawing, table, part, *place, share), None
                if part != FACE:
                    on_hand, depths = self.avatar.attributes[:, part], posed.vertices[:, 2]
                    shadow = contact_shadow(drawing, mesh.triangles, depths, on_hand, *place)
                cuts[part] = _Cut(place[0], patch, drawing.picture, shadow)
        return drawing.picture, cuts

    def _familiar(self, weights: np.ndarray) -> np.ndarray:
        """(V,): 0 where the face does what the footage lacks, which the refiner would paint out."""
        share = np.ones(len(self.avatar.attributes), np.float32)
        unseen = np.maximum(weights - self.avatar.known_weights, 0) @ self._reach
        share[self.avatar.mesh.face_vertices] = smoothstep(unseen, *UNSEEN)
        return share


@torch.inference_mode()
def _refine(network: torch.nn.Module, cuts: list[_Cut]) -> None:
    """Changes their pictures in place."""
    weight = next(network.parameters())
    patches = torch.from_numpy(np.stack([cut.patch for cut in cuts])).to(weight.device)
    changes = 127 * network(as_input(patches, weight.dtype))
    levels = changes.round().short().permute(0, 2, 3, 1).cpu().numpy()
    for cut, change in zip(cuts, levels, strict=True):
        add_to(cut.picture, change, cut.corner)
