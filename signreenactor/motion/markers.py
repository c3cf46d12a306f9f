"""A motion capture clip as named points."""

from dataclasses import dataclass

import numpy as np

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "dm": 100.0, "m": 1000.0, "in": 25.4, "ft": 304.8}
PIXELS = "px"
FACE_PREFIX = "face/"


@dataclass(frozen=True)
class Markers:
    """One body over time, in the file's own axes.

    points  (frames, markers, 3) float64 in `unit`; NaN where a marker was not seen
    names   one for each marker, all different; a face mesh's begin with `FACE_PREFIX`
    rate    frames a second
    unit    a key of `MILLIMETRES`, `PIXELS`, or "" where the file does not say
    """

    points: np.ndarray
    names: tuple[str, ...]
    rate: float
    unit: str = ""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def seen(self) -> np.ndarray:
        """(markers,) whether each is seen in any frame."""
        return np.isfinite(self.points[..., 0]).any(0)
