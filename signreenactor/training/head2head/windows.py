"""The squares of a frame at which the losses look."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from signreenactor.motion import landmarks as lm
from signreenactor.rendering.head2head.generator import SIZE

MOUTH_SIDE = 72
JITTER = 4  # pixels


@dataclass(frozen=True)
class Windows:
    """Squares of one side, with (frames, windows, 2) centres. Each is moved inside the frame."""

    centres: np.ndarray
    side: int

    def __call__(self, batch: torch.Tensor) -> torch.Tensor:
        """(frames, channels, side, windows * side): each frame's squares, side by side."""
        corners = (self.centres - self.side / 2).round().clip(0, SIZE - self.side).astype(int)
        strips = [
            torch.cat([frame[..., y : y + self.side, x : x + self.side] for x, y in own], -1)
            for frame, own in zip(batch.split(1), corners, strict=True)
        ]
        return torch.cat(strips).contiguous(memory_format=torch.channels_last)


def mouths(poses: Sequence[np.ndarray]) -> Windows:
    return Windows(np.stack(poses)[:, None, lm.OUTER_LIPS, :2].mean(2), MOUTH_SIDE)


def signing_parts(poses: Sequence[np.ndarray], side: int, random: np.random.Generator) -> Windows:
    """The face, both hands and a random place on the body. A hand out of sight gives another."""
    points = np.stack(poses)[..., :2]
    parts = np.stack([points[:, part].mean(1) for part in (lm.FACE, *lm.HANDS)], 1)
    parts += random.uniform(-JITTER, JITTER, parts.shape)
    body = points.clip(0, SIZE)
    centres = random.uniform(body.min(1)[:, None], body.max(1)[:, None], (len(points), 4, 2))
    np.copyto(centres[:, :3], parts, where=((parts > 0) & (parts < SIZE)).all(-1, keepdims=True))
    return Windows(centres, side)
