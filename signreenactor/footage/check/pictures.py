"""What a sample of the frames shows: blur, camera movement, colours and exposure."""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.errors import InputError
from signreenactor.footage.cache import motion_from
from signreenactor.footage.check.observations import raised_hands
from signreenactor.footage.chunks import Footage, tracked_arrays
from signreenactor.footage.framing import Framing
from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length
from signreenactor.motion.face import to_template
from signreenactor.motion.posture import shoulder_centre
from signreenactor.progress import Progress
from signreenactor.tracking.chunks import Chunk, map_chunks

MOST_CHUNKS, MOST_SAMPLES = 40, 20  # samples are of each chunk
FACE_HEIGHT = 100  # pixels, about as in a target's picture; blur is measured at this scale
SMALL_FACE, CLEARANCE = 60, 0.9  # to follow the background: pixels, and face heights left clear
FINE, COARSE = 0.8, 3.0  # the two smoothings that an edge is compared under, in pixels
FEWEST_CORNERS, FAINTEST_CORNER = 8, 4e-4


class PictureStats(NamedTuple):
    """Of one chunk. Colours are CIELAB, and blur is an edge's standard deviation in pixels."""

    chunk: Chunk
    face_blur: np.ndarray  # for each sample with a face
    hand_blur: np.ndarray  # for each raised hand in a sample
    drift: np.ndarray  # of the camera, in face heights; empty if the background is plain
    skin: np.ndarray
    clothes: np.ndarray
    background: np.ndarray  # NaN if none shows
    brightest: float  # the face's highlights, from 0 to 255
    burnt: float  # the share of the face that is white


def sample_pictures(footage: Footage, progress: Progress) -> tuple[list[PictureStats], list[str]]:
    """Also a line for each video that could not be read to its end."""
    chunks = list(footage.motions)
    spread = np.unique(np.linspace(0, len(chunks) - 1, MOST_CHUNKS).round().astype(int))
    made = list(map_chunks(_sample, [chunks[i] for i in spread], progress, "Checking"))
    damaged = [str(error) for error in made if isinstance(error, InputError)]
    return [stats for stats in made if isinstance(stats, PictureStats)], damaged


def edge_blur(patch: np.ndarray) -> float:
    """Of an RGB patch's strongest edges, in their most blurred direction, whatever the contrast.

    The slope of an edge of blur b, smoothed by s, goes as 1 / sqrt(b² + s²); two smoothings give b.
    On a clean edge it reads about half a pixel high.
    """
    slopes = []
    for smoothing in (FINE, COARSE):
        smooth = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), smoothing)
        across, down = (cv2.Sobel(smooth, -1, *order, ksize=1) for order in ((1, 0), (0, 1)))
        ways = np.stack([across, down, across + down, across - down])
        slopes.append(np.percentile(length(ways).reshape(4, -1), 99, axis=1) + 1e-3)
    ratio = max((slopes[0] / slopes[1]).min() ** 2, 1.05)
    return float(np.sqrt(max(COARSE**2 - ratio * FINE**2, 0) / (ratio - 1)))


def _sample(chunk: Chunk, video: VideoReader) -> PictureStats:
    motion = motion_from(tracked_arrays(chunk))
    height = float(np.median(1 / to_template(motion.face[::10]).scale))
    raised, camera = raised_hands(motion), _Camera(motion, height)
    face_blur, hand_blur, colours, lights = [], [], [], []
    step = max(len(motion) // MOST_SAMPLES, round(motion.rate / 5), 1)
    for frame in range(0, len(motion), step):
        for _, picture in video.frames(chunk.start + frame, chunk.start + frame + 1):
            points = motion.points[frame, :, :2]
            face = _patch(picture, points[lm.FACE], 0.7, height)
            face_blur.append(edge_blur(face))
            hand_blur += [
                edge_blur(_patch(picture, points[lm.HANDS[side]][5:], 0.6, height))
                for side in np.flatnonzero(raised[frame])
            ]
            chest = shoulder_centre(points)[None] + [0, 0.6 * height]
            behind = camera.follow(picture, frame)
            colours.append([_colour(p) for p in (face, _patch(picture, chest, 1, height), behind)])
            lights.append([np.percentile(face.max(2), 99), (face.min(2) > 240).mean()])
    return PictureStats(
        chunk,
        np.array(face_blur),
        np.array(hand_blur),
        camera.drift(),
        *np.ma.median(np.ma.masked_invalid(colours), 0).filled(np.nan),
        *np.median(lights, 0),
    )


def _patch(picture: np.ndarray, points: np.ndarray, side: float, face_height: float) -> np.ndarray:
    """A square about the points; `side` is in face heights."""
    left, top = points.mean(0) - side * face_height / 2
    return Framing(left, top, max(side * face_height, 1)).picture(
        picture, round(side * FACE_HEIGHT)
    )


def _colour(pixels: np.ndarray) -> np.ndarray:
    if not pixels.size:
        return np.full(3, np.nan)
    typical = np.median(pixels.reshape(-1, 3)[::7], 0).astype(np.float32) / 255
    return cv2.cvtColor(typical[None, None], cv2.COLOR_RGB2Lab).ravel()


class _Camera:
    """Follows corners in the background from one sample to the next."""

    def __init__(self, motion: Motion, face_height: float) -> None:
        self._motion, self._zoom = motion, min(SMALL_FACE / face_height, 1)
        self._height = self._zoom * face_height
        self._last: tuple[np.ndarray, np.ndarray, int] | None = None
        self._steps: list[np.ndarray | None] = []

    def follow(self, picture: np.ndarray, frame: int) -> np.ndarray:
        """Returns the background's pixels."""
        small = cv2.resize(
            picture, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_AREA
        )
        grey, clear = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), self._clear(small, frame)
        if self._last and not any(self._last[2] < cut <= frame for cut in self._motion.cuts):
            self._steps.append(_shift(self._last[0], grey, self._last[1] & clear))
        self._last = grey, clear, frame
        return small[clear > 0]

    def drift(self) -> np.ndarray:
        """How far the camera is from its typical place at each sample."""
        steps = [step for step in self._steps if step is not None]
        if len(steps) <= len(self._steps) / 2:
            return np.empty(0)
        places = np.cumsum([np.zeros(4), *steps], 0)
        return length(places - np.median(places, 0)) / self._height

    def _clear(self, small: np.ndarray, frame: int) -> np.ndarray:
        """1 away from the actor, their hair and their legs."""
        points = self._motion.points[frame, :, :2] * self._zoom
        legs = points[lm.HIPS] + [0, len(small)]
        outline = cv2.convexHull(np.vstack([points, legs]).round().astype(np.int32))
        clear = np.ones(small.shape[:2], np.uint8)
        cv2.fillConvexPoly(clear, outline, [0])
        return cv2.polylines(clear, [outline], True, [0], round(2 * CLEARANCE * self._height) + 1)


def _shift(before: np.ndarray, after: np.ndarray, clear: np.ndarray) -> np.ndarray | None:
    """Slide across and down, zoom and roll, each in pixels; None if too few corners can tell."""
    distinct = clear * (cv2.cornerMinEigenVal(before, 5) > FAINTEST_CORNER)
    corners = cv2.goodFeaturesToTrack(before, 60, 0.01, 6, mask=distinct, blockSize=5)
    if corners is None:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy())
    if found.sum() < FEWEST_CORNERS:
        return None
    start, end = (points[found > 0] - corners.mean(0) for points in (corners, moved))
    fit, _ = cv2.estimateAffinePartial2D(start, end, method=cv2.LMEDS)
    if fit is None:
        return None
    return np.append(fit[:, 2], (fit[:, 0] - [1, 0]) * length(start).mean())
