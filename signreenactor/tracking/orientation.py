"""Video that was stored sideways or upside down, with no tag to say so."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from signreenactor.media.video import VideoReader
from signreenactor.motion import landmarks
from signreenactor.motion.clip import Motion, Part
from signreenactor.review.report import clock
from signreenactor.tracking.body import body_crop
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.landmarkers import landmarkers

MOST_TILT = 35  # degrees from upright; so a signer must lean by 55 to pass for a sideways one
PROBES = 5  # frames that are tried every way up
SHORTEST_LYING = 0.4  # seconds that are worth a note


class TurnedReader(VideoReader):
    """Turns each picture anticlockwise by quarters, and calls `on_frame` before giving it."""

    def __init__(self, path: Path, turns: int, on_frame: Callable[[], None] = lambda: None):
        super().__init__(path)
        self._turns, self._on_frame = turns, on_frame

    def frames(self, start: int, stop: int | None) -> Iterator[tuple[float, np.ndarray]]:
        for seconds, picture in super().frames(start, stop):
            self._on_frame()
            yield seconds, _turned(picture, self._turns)


def is_upright(motion: Motion) -> bool:
    """Whether most frames with a body show an upright signer. If not, ask `upright_turns`."""
    tilts = _tilts(motion.face, motion.points[:, landmarks.TORSO])
    upright = motion.seen[:, Part.FACE] & (tilts.max(0) < MOST_TILT)
    return bool(upright.sum() > motion.seen[:, Part.TORSO].sum() / 2)


def upright_turns(path: Path) -> int:
    """The anticlockwise quarter turns after which frames clearly show an upright signer, or 0."""
    votes = np.zeros(4)
    with VideoReader(path) as video:
        probes = np.unique((np.arange(PROBES) + 0.5) * video.frame_count // PROBES).astype(int)
        for number in probes:
            for _, picture in video.frames(number, number + 1):
                votes += [_shows_upright(_turned(picture, turns)) for turns in range(4)]
    return int(votes.argmax()) if votes.max() > max(2 * votes[0], len(probes) / 4) else 0


def sideways_notes(motion: Motion) -> list[str]:
    """A whole video is turned one way, so a camera that is turned half-way leaves a part lying."""
    tilts = _tilts(motion.face, motion.points[:, landmarks.TORSO])
    lying = motion.times[tilts.min(0) > 90 - MOST_TILT]
    if len(lying) < SHORTEST_LYING * motion.rate:
        return []
    return [
        f"The signer is sideways or upside down between {clock(lying[0])} and {clock(lying[-1])}, "
        "and will look wrong there. Reenact that part on its own."
    ]


def _turned(picture: np.ndarray, turns: int) -> np.ndarray:
    return np.ascontiguousarray(np.rot90(picture, turns))


def _shows_upright(picture: np.ndarray) -> bool:
    networks, (height, width) = landmarkers(), picture.shape[:2]
    whole = Crop(np.array([width, height]) / 2, max(width, height))
    for _, hips, overhead in networks.people(picture, whole):
        rough = networks.body(picture, body_crop(hips, overhead))
        if body := rough and networks.body(picture, rough.crop):
            face = networks.face.follow(picture, None, body)
            if face is not None and _tilts(face.points, body.torso).max() < MOST_TILT:
                return True
    return False


def _tilts(face: np.ndarray, torso: np.ndarray) -> np.ndarray:
    """(2, ...) degrees from level, 0 to 180, of the eyes of faces and the shoulders of torsos."""
    pairs = np.stack([face[..., landmarks.OUTER_EYE_CORNERS, :], torso[..., 1:3, :]])
    line = pairs[..., 0, :] - pairs[..., 1, :]
    return abs(np.degrees(np.arctan2(line[..., 1], line[..., 0])))
