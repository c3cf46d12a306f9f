"""The paper's cycle reenactment: to another target and back, and the average pixel distance."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from PIL import Image

from signreenactor.errors import InputError
from signreenactor.evaluation.held_out import Clip
from signreenactor.evaluation.picture_measures import pixel_distances
from signreenactor.evaluation.regions import resized
from signreenactor.evaluation.retracking import retracked
from signreenactor.evaluation.sheets import CYCLE_TITLES, cycle_row, sheet
from signreenactor.footage.framing import Framing, moved, stance
from signreenactor.motion.clip import Motion
from signreenactor.pipeline.animation import animate
from signreenactor.progress import Progress
from signreenactor.rendering.head2head.generator import SIZE
from signreenactor.rendering.signer import Signer


@dataclass(frozen=True)
class Cycle:
    """`signer` is the target made from the footage's actor."""

    signer: Signer
    other: Signer
    retargeting: str

    def score(self, clips: Sequence[Clip], progress: Progress) -> tuple[float, Image.Image]:
        """The APD over every pixel of every frame at the paper's 256 px, and its figure 4."""
        means, rows = [], []
        for clip in progress(clips, "Cycling", len(clips)):
            tracked, between = self._outward(clip)
            pairs = zip(clip.pictures(SIZE), self._homeward(clip, tracked), strict=True)
            for frame, (real, made) in enumerate(pairs):
                distances = pixel_distances(real, made)
                means.append(distances.mean())
                if frame in clip.moments:
                    rows.append(cycle_row(real, between[frame], made, distances))
        return float(np.mean(means)), sheet(CYCLE_TITLES, rows)

    def _retargeted(self, motion: Motion, signer: Signer) -> Motion:
        return animate(deepcopy(motion), signer.proportions, 0, self.retargeting, False).motion

    def _outward(self, clip: Clip) -> tuple[Motion, dict[int, np.ndarray]]:
        """What the tracker reads from the other target's pictures, and those of the moments."""
        motion, kept = self._retargeted(clip.motion, self.other), {}

        def pictures() -> Iterator[np.ndarray]:
            for frame, picture in enumerate(self.other.render(motion)):
                if frame in clip.moments:
                    kept[frame] = picture
                yield picture

        tracked = retracked(motion.times, pictures())
        if not np.isfinite(tracked.points).all():
            raise InputError(
                f"{clip.chunk.path}: no signer can be tracked in the other target's reenactment of "
                "it; cycle through a better target"
            )
        return tracked, kept

    def _homeward(self, clip: Clip, tracked: Motion) -> Iterator[np.ndarray]:
        """As in the paper, the skeleton is last given the actor's median place and size."""
        motion = self._retargeted(tracked, self.signer)
        size = motion.size[0]
        wanted = stance(clip.framing.motion(clip.motion, size))
        placed = moved(Framing(0, 0, size), wanted, stance(motion)).motion(motion, size)
        return (resized(picture, SIZE) for picture in self.signer.render(placed))
