"""Rollouts: consecutive training frames, along which the generator is fed its own output."""

import cv2
import numpy as np

from signreenactor.footage import cache as footage
from signreenactor.motion import landmarks as lm
from signreenactor.motion.posture import idle_frames
from signreenactor.motion.proportions import hand_size
from signreenactor.rendering.conditioning import conditioning
from signreenactor.rendering.head2head.generator import CONDITIONS, REMEMBERED, SIZE
from signreenactor.rendering.head2head.recurrence import on_plate, segmented

FLOW_UNIT = 20  # pixels
HAND_MARGIN = 0.05  # of the summed length of a hand's bones


class Reference:
    """The actor's footage at 256 px, with everything but the body replaced by the plate."""

    def __init__(self, cache: footage.Cache, signing_odds: float = 1) -> None:
        self._cache = cache
        odds = np.where(idle_frames(cache.motion), 1.0, signing_odds)
        self._chances = odds / odds.sum()
        self.plate, self.shots = _halved(cache.plate), cache.motion.shots()

    def some_frame(self, random: np.random.Generator) -> int:
        """A frame of signing is `signing_odds` times as likely as one of a pause."""
        return int(random.choice(len(self._chances), p=self._chances))

    def points(self, frames: int | slice) -> np.ndarray:
        return self._cache.motion.points[frames] * (SIZE / footage.SIZE)

    def picture(self, frame: int) -> np.ndarray:
        return on_plate(_halved(self._cache.picture(frame)), self.plate, self._body(frame))

    def _body(self, frame: int) -> np.ndarray:
        """The segmenter misses fingers and fast forearms, so the landmarks add those."""
        matte, points = np.minimum(2 * _halved(self._cache.matte(frame)), 1), self.points(frame)
        for hand, elbow in zip(lm.HANDS, lm.ELBOWS, strict=True):
            reach = max(round(HAND_MARGIN * float(hand_size(points[hand]))), 1)
            outline = cv2.convexHull(points[np.r_[hand, elbow], :2].round().astype(np.int32))
            cv2.fillConvexPoly(matte, outline, (1,))
            cv2.polylines(matte, [outline], True, (1,), 2 * reach)
        return cv2.blur(cv2.dilate(matte, np.ones((3, 3), np.uint8)), (3, 3))


class Rollout:
    """A few frames of one shot, from a random start. Pictures are uint8, with channels last.

    real   the frames so far, of which the last is the one to generate now
    made   what the generator made of the earlier ones
    """

    def __init__(self, reference: Reference, random: np.random.Generator, length: int) -> None:
        self._reference = reference
        start = reference.some_frame(random)
        shot = next(shot for shot in reference.shots if start < shot.stop)
        self._frame, self._stop = start - 1, min(start + length, shot.stop)
        earlier = np.arange(start - CONDITIONS + 1, start).clip(shot.start)
        self._conditions = [conditioning(reference.points(frame), SIZE) for frame in earlier]
        self.real: list[np.ndarray] = []
        self.made: list[np.ndarray] = []

    @property
    def finished(self) -> bool:
        return self._frame + 1 == self._stop

    def advance(self) -> None:
        self._frame += 1
        self.points = self._reference.points(self._frame)
        self._conditions = [*self._conditions[1 - CONDITIONS :], conditioning(self.points, SIZE)]
        self.real.append(self._reference.picture(self._frame))

    def remember(self, picture: np.ndarray) -> None:
        self.made.append(segmented(picture, self._reference.plate))

    def conditions(self) -> np.ndarray:
        """x_{t-2:t}."""
        return np.dstack(self._conditions)

    def previous(self) -> np.ndarray:
        """The generator's last two frames. Before it has made them, the plate."""
        return np.dstack(([self._reference.plate] * REMEMBERED + self.made)[-REMEMBERED:])

    def spaced(self, step: int) -> list[int]:
        """The three frames, `step` apart, that end now. The first stands in for any before it."""
        return [max(len(self.real) - 1 - back * step, 0) for back in (2, 1, 0)]

    def flow(self, step: int) -> np.ndarray:
        """float32 (256, 256, 4): the real footage's two optical flows between those frames."""
        grey = [cv2.cvtColor(self.real[i], cv2.COLOR_RGB2GRAY) for i in self.spaced(step)]
        method = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        nothing = np.empty(0)
        return np.dstack([method.calc(grey[i + 1], grey[i], nothing) for i in (0, 1)]) / FLOW_UNIT


def _halved(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
