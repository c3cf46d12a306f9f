"""Run the generator along a clip, feeding it its own frames."""

from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np
import torch

from signreenactor.motion.curves import smoothstep
from signreenactor.rendering.conditioning import conditioning
from signreenactor.rendering.device import half_precision
from signreenactor.rendering.head2head.generator import (
    CONDITIONS,
    REMEMBERED,
    SIZE,
    Generator,
    as_pictures,
    as_tensor,
)

STRAY, BODY = 6, 18  # levels of difference from the plate


def render_shot(
    generator: Generator, plate: np.ndarray, points: np.ndarray
) -> Iterator[np.ndarray]:
    """uint8 RGB for each frame of landmarks, given in the 256 px picture.

    It starts from the empty plate, and draws the first pose until that has left its memory.
    """
    conditions = deque([conditioning(points[0], SIZE)] * CONDITIONS, CONDITIONS)
    previous = deque([plate] * REMEMBERED, REMEMBERED)
    for _ in range(REMEMBERED):
        previous.append(segmented(_next_frame(generator, conditions, previous), plate))
    for pose in points:
        conditions.append(conditioning(pose, SIZE))
        previous.append(segmented(_next_frame(generator, conditions, previous), plate))
        yield previous[-1].copy()


def on_plate(picture: np.ndarray, plate: np.ndarray, matte: np.ndarray) -> np.ndarray:
    """The picture where the float32 matte is 1, and the plate where it is 0."""
    return cv2.blendLinear(picture, plate, matte, 1 - matte)


@torch.no_grad()
def _next_frame(generator: Generator, conditions: deque, previous: deque) -> np.ndarray:
    device = next(generator.parameters()).device
    inputs = (as_tensor([np.dstack(frames)], device) for frames in (conditions, previous))
    with half_precision(device):
        return as_pictures(generator(*inputs))[0]


def segmented(picture: np.ndarray, plate: np.ndarray) -> np.ndarray:
    """What differs clearly from the plate is the actor. The rest is put back to the plate."""
    difference = cv2.blur(cv2.absdiff(picture, plate).max(-1), (3, 3))
    widened = cv2.blur(cv2.dilate(difference, np.ones((7, 7), np.uint8)), (5, 5))
    return on_plate(picture, plate, smoothstep(widened.astype(np.float32), STRAY, BODY))
