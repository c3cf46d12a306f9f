"""Notice where one shot ends and another begins."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

import cv2
import numpy as np

_NEARBY = 4  # frames on either side: enough to see past the repeats of 15 a second saved as 60
_LEAST_CHANGE = 0.012  # of the thumbnail's pixels
_SUDDEN = 3  # times the change in any frame nearby


def mark_cuts(
    frames: Iterable[tuple[float, np.ndarray]],
) -> Iterator[tuple[float, np.ndarray, bool]]:
    """Each frame, and whether it begins a new shot: a change far above those on either side."""
    waiting: deque[tuple[float, np.ndarray, float]] = deque()
    past: deque[float] = deque([1.0], maxlen=_NEARBY)  # what is usual is not yet known
    for entry in chain(_changes(frames), [None] * _NEARBY):
        if entry is not None:
            waiting.append(entry)
        if waiting and (entry is None or len(waiting) > _NEARBY):
            seconds, picture, change = waiting.popleft()
            usual = max([*past, *(later for _, _, later in waiting)])
            yield seconds, picture, change > max(_LEAST_CHANGE, _SUDDEN * usual)
            past.append(change)


def _changes(
    frames: Iterable[tuple[float, np.ndarray]],
) -> Iterator[tuple[float, np.ndarray, float]]:
    """Each frame, with the share of it that differs from the one before, exposure aside."""
    before = None
    for seconds, picture in frames:
        sampled = cv2.resize(picture, (192, 192), interpolation=cv2.INTER_NEAREST)
        small = cv2.resize(sampled, (64, 64), interpolation=cv2.INTER_AREA).astype(np.float32)
        difference = np.zeros_like(small) if before is None else small - before
        changed = np.count_nonzero(np.abs(difference - difference.mean()) > 14)
        yield seconds, picture, changed / difference.size
        before = small
