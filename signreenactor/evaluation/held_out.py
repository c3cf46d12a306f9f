"""Held-out footage, framed as the target's own picture is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from signreenactor.footage.framing import Framing, framings, moved
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length
from signreenactor.motion.posture import idle_frames, shoulder_centre
from signreenactor.motion.proportions import Proportions
from signreenactor.tracking.chunks import Chunk
from signreenactor.tracking.orientation import TurnedReader

MOMENTS = 6  # rows of a sheet


@dataclass(frozen=True)
class Clip:
    """A chunk with its repaired landmarks, in the video's pixels.

    framing  the square of the video that the target's picture shows
    moments  the frames of it that go on the sheets
    """

    chunk: Chunk
    motion: Motion
    framing: Framing
    moments: frozenset[int]

    def pictures(self, size: int) -> Iterator[np.ndarray]:
        with TurnedReader(self.chunk.path, self.chunk.turns) as video:
            for _, whole in video.frames(self.chunk.start, self.chunk.stop):
                yield self.framing.picture(whole, size)


def framed_clips(motions: dict[Chunk, Motion], target: Proportions) -> list[Clip]:
    """Chunks from the usual camera share one framing, which stands the actor as the target."""
    stances = {chunk: _standing(motion.points) for chunk, motion in motions.items()}
    usual = [chunk for chunk, framing in framings(motions).items() if framing.usual]
    typical = np.median([stances[chunk] for chunk in usual], 0)
    whole, rest = Framing(0, 0, float(target.picture[0])), _standing(target.rest_points[None])
    return [
        Clip(
            chunk,
            motion,
            moved(whole, rest, typical if chunk in usual else stances[chunk]),
            moments,
        )
        for (chunk, motion), moments in zip(motions.items(), _moments(motions), strict=True)
    ]


def _standing(points: np.ndarray) -> np.ndarray:
    """Like `framing.stance`, but sized by the face, which varies less from clip to clip."""
    rigid = points[:, lm.RIGID_FACE]
    size = length(rigid - rigid.mean(1, keepdims=True)).mean(1)
    return np.median(np.column_stack([shoulder_centre(points)[:, :2], size]), 0)


def _moments(motions: dict[Chunk, Motion]) -> list[frozenset[int]]:
    """Evenly spaced through the frames of signing, with no regard to how they come out."""
    every = [(i, t) for i, motion in enumerate(motions.values()) for t in range(len(motion))]
    idle = np.concatenate([idle_frames(motion) for motion in motions.values()])
    signing = [place for place, pause in zip(every, idle, strict=True) if not pause] or every
    chosen = [signing[int((row + 0.5) * len(signing) / MOMENTS)] for row in range(MOMENTS)]
    return [frozenset(t for owner, t in chosen if owner == i) for i in range(len(motions))]
