"""Held-out footage, framed as the target's own picture is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from signreenactor.footage.framing import Crop, crops, moved, stance
from signreenactor.footage.takes import Take
from signreenactor.media.video import VideoReader
from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.torso import idle_frames

MOMENTS = 6  # rows of a sheet


@dataclass(frozen=True)
class Clip:
    """A take with its repaired landmarks, in the video's pixels.

    crop     the square of the video that the target's picture shows
    moments  the frames of it that go on the sheets
    """

    take: Take
    motion: Motion
    crop: Crop
    moments: frozenset[int]

    def pictures(self, size: int) -> Iterator[np.ndarray]:
        with VideoReader(self.take.path) as video:
            for _, whole in video.frames(self.take.start, self.take.stop):
                yield self.crop.picture(whole, size)


def framed_clips(motions: dict[Take, Motion], target: Proportions) -> list[Clip]:
    """Takes from the usual camera share one crop, in which the actor stands as the target does."""
    stances = {take: stance(motion) for take, motion in motions.items()}
    usual = [take for take, crop in crops(motions).items() if crop.usual]
    typical = np.median([stances[take] for take in usual], 0)
    whole, rest = Crop(0, 0, float(target.picture[0])), _stance_at_rest(target)
    return [
        Clip(take, motion, moved(whole, rest, typical if take in usual else stances[take]), moments)
        for (take, motion), moments in zip(motions.items(), _moments(motions), strict=True)
    ]


def _stance_at_rest(target: Proportions) -> np.ndarray:
    still = Motion(target.rest_points[None], np.zeros((1, 4), np.uint8), np.zeros(1), (0, 0))
    return stance(still)


def _moments(motions: dict[Take, Motion]) -> list[frozenset[int]]:
    """Evenly spaced through the frames of signing, with no regard to how they come out."""
    every = [(i, t) for i, motion in enumerate(motions.values()) for t in range(len(motion))]
    idle = np.concatenate([idle_frames(motion) for motion in motions.values()])
    signing = [place for place, pause in zip(every, idle, strict=True) if not pause] or every
    chosen = [signing[int((row + 0.5) * len(signing) / MOMENTS)] for row in range(MOMENTS)]
    return [frozenset(t for owner, t in chosen if owner == i) for i in range(len(motions))]
