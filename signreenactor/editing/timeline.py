"""Which moment of the source each frame of the result stands for."""

from dataclasses import dataclass, fields
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

SOURCE = -1  # in `Timeline.takes`
INSTANT = 1e-6  # seconds


class Piece(NamedTuple):
    """Seconds of the source, and the seconds of the result that they become."""

    start: float
    end: float
    result_start: float
    result_end: float


@dataclass(frozen=True)
class Frames:
    """Each is (frames,). A retake's frames share out the span that it replaces, so that a later
    edit can name any of them in the source's time.

    starts, ends  seconds of the source
    lengths       seconds for which it shows
    takes         the number of the edit whose retake it shows, or `SOURCE`
    filmed        its time in the video that it comes from
    """

    starts: np.ndarray
    ends: np.ndarray
    lengths: np.ndarray
    takes: np.ndarray
    filmed: np.ndarray


@dataclass(frozen=True)
class Timeline(Frames):
    """`origin` is the source's time at the start of the performance that was edited."""

    origin: float
    retimed: bool = False

    @classmethod
    def of(cls, times: np.ndarray, origin: float, duration: float) -> Self:
        edges = origin + np.append(times, duration)
        takes = np.full(len(times), SOURCE)
        return cls(edges[:-1], edges[1:], np.diff(edges), takes, edges[:-1], origin)

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def edges(self) -> np.ndarray:
        """(frames + 1,) the result's time at which each frame starts, and the last ends."""
        return np.append(0, self.lengths.cumsum())

    @property
    def duration(self) -> float:
        return float(self.edges[-1])

    def frames(self, start: float, end: float) -> slice:
        """Those that stand for any part of these seconds of the source."""
        first = int(self.ends.searchsorted(start + INSTANT))
        return slice(first, max(int(self.starts.searchsorted(end - INSTANT)), first))

    def to_result(self, interval: tuple[float, float]) -> tuple[float, float]:
        pieces = np.array(self.pieces())
        start, end = np.interp(interval, pieces[:, :2].ravel(), pieces[:, 2:].ravel())
        return float(start), float(end)

    def pieces(self, retakes: bool = True) -> list[Piece]:
        """The runs that play without a join."""
        joins = (self.starts[1:] > self.ends[:-1] + INSTANT) | (np.diff(self.takes) != 0)
        edges = self.edges
        return [
            Piece(self.starts[first], self.ends[stop - 1], edges[first], edges[stop])
            for first, stop in pairwise([0, *np.flatnonzero(joins) + 1, len(self)])
            if retakes or self.takes[first] == SOURCE
        ]

    def spliced(self, frames: slice, new: Frames | None = None) -> "Timeline":
        arrays = {}
        for name in (field.name for field in fields(Frames)):
            old = getattr(self, name)
            middle = getattr(new, name) if new else old[:0]
            arrays[name] = np.concatenate([old[: frames.start], middle, old[frames.stop :]])
        return Timeline(**arrays, origin=self.origin, retimed=True)
