"""A trained target, ready to be drawn: a fitted puppet, with its face and hands refined."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch

from signreenactor.cores import threaded
from signreenactor.motion.clip import Motion
from signreenactor.rendering.animation import Animation, Cue
from signreenactor.rendering.device import best_device, has_bfloat16, one_core
from signreenactor.rendering.drawing import Posed, draw
from signreenactor.rendering.likeness import Likeness
from signreenactor.rendering.patches import FACE, PARTS, Patches, add_to
from signreenactor.rendering.refiner import Refiner, as_input

BATCH = {"cpu": 1, "cuda": 16}  # frames; on a CPU, more would not fit its caches


class _Cut(NamedTuple):
    part: int
    corner: np.ndarray
    patch: np.ndarray
    picture: np.ndarray


class RefinedAnimation:
    def __init__(self, likeness: Likeness, refiner: Refiner) -> None:
        self.likeness, self.refiner = likeness, refiner
        self.proportions = likeness.proportions
        self._animation = Animation(likeness.figure, likeness.proportions)
        self._patches = Patches(likeness.figure, likeness.traits)

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        device = best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        refiner = deepcopy(self.refiner).to(device, precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
        cues = self._animation.cues(motion.points)
        batches = iter(lambda: list(islice(cues, BATCH[device.type])), [])
        for pictures in threaded(partial(self._pictures, refiner), batches):
            yield from pictures

    def _pictures(self, refiner: Refiner, cues: list[Cue]) -> list[np.ndarray]:
        """Each core draws a batch and refines it, so some draw while others wait for a GPU."""
        drawn = [self._drawn(self._animation.pose(cue)) for cue in cues]
        cuts = [cut for _, own in drawn for cut in own]
        with one_core():
            _refine(refiner.face, [cut for cut in cuts if cut.part == FACE])
            _refine(refiner.hand, [cut for cut in cuts if cut.part != FACE])
        return [picture for picture, _ in drawn]

    def _drawn(self, posed: Posed) -> tuple[np.ndarray, list[_Cut]]:
        drawing, cuts = draw(self.likeness.figure, posed, self.likeness.backing), []
        for part in PARTS:
            low, high = self._patches.bounds(posed, part)
            if (high[:2] > 0).all() and (low[:2] < len(drawing.picture)).all():
                corner, side = self._patches.corner(posed, part), self._patches.sides[part]
                patch = self._patches.cut(drawing, posed, part, corner, side)
                cuts.append(_Cut(part, corner, patch, drawing.picture))
        return drawing.picture, cuts


@torch.inference_mode()
def _refine(network: torch.nn.Module, cuts: list[_Cut]) -> None:
    """Changes their pictures in place."""
    if cuts:
        weight = next(network.parameters())
        patches = torch.from_numpy(np.stack([cut.patch for cut in cuts])).to(weight.device)
        changes = 127 * network(as_input(patches).to(weight.dtype))
        levels = changes.round().short().permute(0, 2, 3, 1).cpu().numpy()
        for cut, change in zip(cuts, levels, strict=True):
            add_to(cut.picture, change, cut.corner)
