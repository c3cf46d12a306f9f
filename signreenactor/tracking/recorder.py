"""Turn the frames that a person was followed through into their tracklet."""

import math
from dataclasses import dataclass

import numpy as np

from signreenactor.face_reader.network import read_pictures
from signreenactor.motion.clip import Evidence, Part
from signreenactor.motion.hand import palm_length
from signreenactor.tracking.appearance import appearance
from signreenactor.tracking.face_mesh import FaceDetection
from signreenactor.tracking.hand import HandDetection
from signreenactor.tracking.hand_change import HandPatch
from signreenactor.tracking.search import SIDES, HandSearch
from signreenactor.tracking.signer_change import SAMPLE_INTERVAL
from signreenactor.tracking.tracklet import HAND_ARRAYS, Tracklet

_NEW_POSE = 1.0  # the change, in palm lengths, of a hand that was not seen before
_SMALLEST_PALM = 0.24  # shoulder widths


@dataclass
class Frame:
    number: int
    seconds: float
    search: HandSearch
    first_looks: list[HandDetection | None]
    face: FaceDetection | None
    reading: np.ndarray | None = None  # of the face's actions


class Recorder:
    def __init__(self, tracklet: Tracklet) -> None:
        self.tracklet = tracklet
        self._sample_time = -math.inf
        self._patches: list[HandPatch | None] = [None, None]

    def write(self, frames: list[Frame], count: int) -> None:
        """The first `count`, whose search is over. The others' faces may be read with theirs."""
        for index, frame in enumerate(frames[:count]):
            for side in SIDES:
                if frame.search.hands[side]:
                    self._write_hand(frame, side)
            if frame.face is not None:
                if frame.reading is None:
                    _read_faces(frames[index:])
                arrays = self._face_arrays(frame, frame.face)
                self.tracklet.write(
                    frame.number, Part.FACE, frame.face.points, Evidence.TRACKED, **arrays
                )
            self.tracklet.write_torso(
                frame.number, frame.search.body.torso, frame.search.body_is_fresh
            )

    def _write_hand(self, frame: Frame, side: int) -> None:
        search, patch = frame.search, self._patches[side]
        points, error = search.reading(side, patch.points if patch else None)
        palm = max(float(palm_length(points)), _SMALLEST_PALM * search.body.shoulder_width)
        change = 0.0
        if patch is None or not np.array_equal(patch.points, points):  # or else it was carried over
            change = patch.change(search.picture, points) if patch else _NEW_POSE
            self._patches[side] = HandPatch.of(search.picture, points, palm)
        is_first = search.hands[side] is frame.first_looks[side]
        evidence = Evidence.TRACKED if is_first else Evidence.RECOVERED
        quality = {HAND_ARRAYS[side]: np.array([error / palm, change])}
        self.tracklet.write(frame.number, Part(side), points, evidence, **quality)

    def _face_arrays(self, frame: Frame, face: FaceDetection) -> dict[str, np.ndarray]:
        """This frame's rows of `tracklet.FACE_ARRAYS`."""
        assert frame.reading is not None
        arrays, search = {"readings": frame.reading}, frame.search
        if frame.seconds - self._sample_time >= SAMPLE_INTERVAL:
            self._sample_time = frame.seconds
            hands = [hand.points for hand in search.hands if hand]
            arrays["appearance"] = appearance(search.picture, face.points, search.body.torso, hands)
        return arrays


def _read_faces(frames: list[Frame]) -> None:
    """As one batch."""
    waiting = [(frame, frame.face) for frame in frames if frame.face is not None]
    pictures = [frame.search.picture for frame, _ in waiting]
    points, embeddings = map(np.array, zip(*(face for _, face in waiting), strict=True))
    readings = read_pictures(pictures, points, embeddings)
    for (frame, _), reading in zip(waiting, readings, strict=True):
        frame.reading = reading
