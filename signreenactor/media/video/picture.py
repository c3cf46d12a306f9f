"""From a decoded frame to what a player shows: progressive, upright, square pixels, SDR."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, ColorTrc, VideoReformatter

WORKING_PIXELS = 1920 * 1080  # the tracker's crops gain nothing from more
SMALLEST_FILTERED = 8  # pixels
RARE_MATRICES = {8, *range(10, 18)}  # ITU-T H.273 codes that FFmpeg will not convert
REFERENCE_WHITE = 203  # nits, ITU-R BT.2408
# ITU-R BT.2087
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)


class Display:
    """Shows every frame of a stream the way its first frame asks.

    full_size  width and height as a player shows them
    size       the same, scaled down to at most `WORKING_PIXELS`
    """

    def __init__(self, first: av.VideoFrame, pixel_aspect: float) -> None:
        self._turns, self._mirrored = _orientation(first)
        self._reformatter = VideoReformatter()
        width, height = max(round(first.width * pixel_aspect), 1), first.height
        shrink = min(1, math.sqrt(WORKING_PIXELS / (width * height)))
        self._stored = max(round(width * shrink), 1), max(round(height * shrink), 1)
        sideways = self._turns % 2
        self.full_size = (height, width) if sideways else (width, height)
        self.size = self._stored[::-1] if sideways else self._stored

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        matrix = Colorspace.BT2020 if frame.colorspace in RARE_MATRICES else None
        scaled = self._reformatter.reformat(frame, *self._stored, "rgb24", matrix, threads=1)
        rgb: np.ndarray = scaled.to_ndarray()
        if frame.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67):
            rgb = cv2.transform(cv2.LUT(rgb, _tone_curve(frame.color_trc)), BT2020_TO_BT709)
        if self._mirrored:
            rgb = cv2.flip(rgb, 0)
        if self._turns:
            rgb = cv2.rotate(rgb, 3 - self._turns)
        return np.ascontiguousarray(rgb)


def _orientation(frame: av.VideoFrame) -> tuple[int, bool]:
    """Anticlockwise quarter turns, and whether to flip top to bottom before them."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 0, False
    corner = np.frombuffer(matrix, np.int32).reshape(3, 3)[:2, :2]
    return round(frame.rotation / 90) % 4, bool(np.linalg.det(corner) < 0)


@cache
def _tone_curve(transfer: int) -> np.ndarray:
    """The SDR level for each of 256 PQ or HLG levels (ITU-R BT.2100), highlights rolled off."""
    signal = np.linspace(0, 1, 256)
    if transfer == ColorTrc.SMPTE2084:
        root = signal ** (1 / 78.84375)
        ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        nits = 10000 * ratio ** (1 / 0.1593017578125)
    else:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2
    light, knee = nits / REFERENCE_WHITE, 0.6
    light = np.minimum(light, knee) + (1 - knee) * np.tanh(np.maximum(light - knee, 0) / (1 - knee))
    return np.round(255 * light ** (1 / 2.4)).astype(np.uint8)


def deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """One progressive frame for each. Combing is looked for, since converters drop its flag."""
    for (width, height, _), run in groupby(frames, lambda f: (f.width, f.height, f.format.name)):
        if min(width, height) < SMALLEST_FILTERED:
            yield from run
            continue
        graph = None
        for frame in run:
            graph = graph or _deinterlacer(frame)
            yield from _filtered(graph, frame)
        if graph:
            yield from _filtered(graph, None)


def _deinterlacer(like: av.VideoFrame) -> av.filter.Graph:
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add_buffer(
        width=like.width, height=like.height, format=like.format, time_base=like.time_base
    )
    bwdif = graph.add("bwdif", "mode=send_frame:deint=interlaced")
    graph.link_nodes(source, graph.add("idet"), bwdif, graph.add("buffersink")).configure()
    return graph


def _filtered(graph: av.filter.Graph, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    graph.vpush(frame)
    while True:
        try:
            yield graph.vpull()
        except (av.BlockingIOError, av.EOFError):
            return
