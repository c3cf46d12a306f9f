"""Held-out footage, framed as the target's own picture is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from signreenactor.footage.framing import Crop, crops, moved
from signreenactor.footage.takes import Take
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.torso import idle_frames, shoulder_centre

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
    stances = {take: _standing(motion.points) for take, motion in motions.items()}
    usual = [take for take, crop in crops(motions).items() if crop.usual]
    typical = np.median([stances[take] for take in usual], 0)
    whole, rest = Crop(0, 0, float(target.picture[0])), _standing(target.rest_points[None])
    return [
        Clip(take, motion, moved(whole, rest, typical if take in usual else stances[take]), moments)
        for (take, motion), moments in zip(motions.items(), _moments(motions), strict=True)
    ]


def _standing(points: np.ndarray) -> np.ndarray:
    """Like `framing.stance`, but sized by the face, which varies less from clip to clip."""
    rigid = points[:, lm.RIGID_FACE]
    size = length(rigid - rigid.mean(1, keepdims=True)).mean(1)
    return np.median(np.column_stack([shoulder_centre(points)[:, :2], size]), 0)


def _moments(motions: dict[Take, Motion]) -> list[frozenset[int]]:
    """Evenly spaced through the frames of signing, with no regard to how they come out."""
    every = [(i, t) for i, motion in enumerate(motions.values()) for t in range(len(motion))]
    idle = np.concatenate([idle_frames(motion) for motion in motions.values()])
    signing = [place for place, pause in zip(every, idle, strict=True) if not pause] or every
    chosen = [signing[int((row + 0.5) * len(signing) / MOMENTS)] for row in range(MOMENTS)]
    return [frozenset(t for owner, t in chosen if owner == i) for i in range(len(motions))]
