"""Find both of one person's hands in one picture, trying better crops until they are found.

Every crop yields a detection of whatever hand it shows best, which may be the other hand, or
somebody else's. So detections are pooled, and dealt out to the two sides afresh after each try.
"""

import math
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from signreenactor.motion.curves import length
from signreenactor.motion.hand import in_line
from signreenactor.motion.posture import is_raised
from signreenactor.tracking.body import BodyDetection
from signreenactor.tracking.crop import Crop, upright_angle
from signreenactor.tracking.hand import (
    HandDetection,
    HandLandmarker,
    HandReading,
    arm_end_crop,
    hand_crop,
)

SIDES = (0, 1)
_PRESENT = 0.5  # MediaPipe's own threshold
_SURE = 0.99  # above this, one reading is enough
_GLIMPSED = 0.1  # below this, a detection's points do not even say where to look again
_CONVINCING = 1.0  # the affinity at which a side stops looking
_MOST_LOOKS_PAST = 3
_SMALLEST_CROP = 0.6  # shoulder widths
_OFF_ARM = 0.35  # shoulder widths
HELD_SPEED, BLURRED_SPEED = 1.0, 2.5  # shoulder widths a second
# The scales, turns and lifts of the crops in which a held hand is read again, frame by frame.
VIEWS = [(1.3, 0, 0.1), (0.85, 0.4, 0), (0.85, -0.4, 0), (1, 0.8, 0), (1, -0.8, 0), (0.8, 0, 0.05)]
_UNNOTICED, _UNNOTICED_AT_REST = 0.1, 0.3  # of a crop's contrast: a change that is not read
_IN_HAIR = 0.4  # a factor on the error of a sure reading of a finger there: hair only hides fingers
_LEAST_STUDIED = 0.25  # the presence below which such a reading is of no use


class HandSearch:
    """One picture's search. It can be taken up again when later frames say where to look.

    expected  for each side, the (21, 3) points that neighbouring frames predict, if any
    hands     for each side, the best detection so far, if any
    speeds    of each hand, in shoulder widths a second
    """

    def __init__(
        self,
        picture: np.ndarray,
        body: BodyDetection,
        body_is_fresh: bool,
        landmarker: HandLandmarker,
    ):
        self.picture, self.body, self.body_is_fresh = picture, body, body_is_fresh
        self.expected: list[np.ndarray | None] = [None, None]
        self.hands: list[HandDetection | None] = [None, None]
        self.speeds = [0.0, 0.0]
        self._landmarker = landmarker
        self._carried: dict[int, tuple[HandDetection, HandReading]] = {}
        self._studies: tuple[list[HandDetection], list[HandDetection]] = [], []
        self._pool: list[HandDetection] = []
        self._tried: list[Crop] = []
        self._arms_searched = [False, False]
        self._arm_ends: dict[int, Crop] = {}
        self._looks_past = 0
        self._saw_nothing = [False, False]

    def use_body(self, body: BodyDetection) -> None:
        """Take the body as read in this very picture, in place of an earlier one."""
        self.body, self.body_is_fresh = body, True
        self._arm_ends.clear()
        self._deal()

    def add(self, detection: HandDetection) -> None:
        if detection.presence >= _PRESENT:
            self._pool.append(detection)
            self._deal()

    def carry(self, side: int, earlier: "HandSearch") -> HandDetection | None:
        """The earlier picture's hand, if nothing in its crop has moved since."""
        hand = earlier.hands[side]
        if hand is None:
            return None
        unnoticed = _UNNOTICED_AT_REST if self.is_lowered(hand.points) else _UNNOTICED
        if not hand.still_holds(self.picture, unnoticed):
            return None
        self._carried[side] = hand, earlier.reading(side)
        return hand

    def claim(self, crop: Crop) -> bool:
        """Whether a crop is to be read: not if one much like it has been."""
        if any(crop.mismatch(other) < 0.07 for other in self._tried):
            return False
        self._tried.append(crop)
        return True

    def look(self, crop: Crop) -> HandDetection | None:
        if not self.claim(crop):
            return None
        detection = self._landmarker(self.picture, crop)
        self.add(detection)
        return detection

    def crop_for(self, points: np.ndarray, is_plain: bool = False) -> Crop:
        """A finger in hair is lost from a snug crop. Only a plainly seen hand bears a wide one."""
        crop = self._roomy(hand_crop(points))
        return crop.varied(*VIEWS[0]) if is_plain and self._in_hair(points) else crop

    def _in_hair(self, points: np.ndarray) -> bool:
        """Whether a finger points at the head's outline from beside or above it."""
        ears = self.body.head[7:9].mean(0)
        knuckles, tips = (points[[5, 9, 8, 12], :2] - ears).reshape(
            2, 2, 2
        ) / self.body.shoulder_width
        at_outline = (length(tips) > 0.17) & (length(tips) < 0.45) & (tips[:, 1] < 0.15)
        return bool((at_outline & (length(knuckles) > length(tips) + 0.12)).any())

    def _roomy(self, crop: Crop) -> Crop:
        """A hand pointing at the camera would otherwise shrink its own crop, frame by frame."""
        return crop.varied(scale=max(1, _SMALLEST_CROP * self.body.shoulder_width / crop.side))

    def settled(self, side: int) -> bool:
        hand = self.hands[side]
        return hand is not None and self._affinity(hand, side) >= _CONVINCING

    def pursue(self, side: int, crops: Iterator[Crop]) -> None:
        """Try crops until this side is settled, following up each glimpse.

        A blur gets one: it is between two signs, and would be misread anyway.
        """
        crops = islice(crops, 1) if self.speeds[side] > BLURRED_SPEED else crops
        while self._is_worth_a_look(side) and (crop := next(crops, None)) is not None:
            detection = self.look(crop)
            if detection is not None and not self.settled(side):
                self._saw_nothing[side] |= detection.presence < _GLIMPSED
                self.follow_up(side, detection)
        hand = self.hands[side]
        if hand is not None and hand.crop.mismatch(snug := self._roomy(hand.snug)) > 0.4:
            self.look(snug)  # a bad crop distorts the fingers

    def _is_worth_a_look(self, side: int) -> bool:
        """Only a held sign is worth another, after one that showed nothing like a hand."""
        is_hold = self.raised(side) and self.speeds[side] < HELD_SPEED
        return not self.settled(side) and (is_hold or not self._saw_nothing[side])

    def double_check(self, side: int) -> None:
        """Read an unsure hand from a second crop: one that follows a misreading keeps it up."""
        hand = self.hands[side]
        if hand is None or hand.presence > _SURE or self._is_confirmed(side):
            return
        if self.body_is_fresh:
            crop = self._at_arm_end(side)
        else:
            crop = self._landmarker.recrop(self.picture, hand.snug.varied(1.4))
        if crop.mismatch(hand.crop) > 0.2:
            self.look(crop)

    def check_arm(self, side: int) -> None:
        """Look at the end of an arm that its hand has left: a face can pass for a hand."""
        hand, wrist = self.hands[side], self.body.arm(side)[2]
        if hand and math.dist(hand.points[0, :2], wrist) > _OFF_ARM * self.body.shoulder_width:
            self.look(self._at_arm_end(side))

    def study(self, side: int, view: int) -> None:
        """Read a held hand in one of `VIEWS`, so that repair has several readings to weigh."""
        if (hand := self.hands[side]) is not None:
            detection = self._landmarker(self.picture, self._roomy(hand.snug).varied(*VIEWS[view]))
            if detection.presence > _LEAST_STUDIED:
                self._studies[side].append(detection)

    def reading(self, side: int, before: np.ndarray | None = None) -> HandReading:
        """A found hand: its likeliest corrected detection, averaged with those that agree.

        `before` is its points in the last picture that showed it.
        """
        hand, other = self.hands[side], self.hands[1 - side]
        assert hand is not None
        found = [d for d in self._studies[side] if _is_view_of(d, hand, other)]
        carried, reading = self._carried.get(side, (None, None))
        if reading is not None and carried is hand and not found:
            return reading
        if carried is not hand:
            found += [d for d in self._pool if d is hand or _is_view_of(d, hand, other)]
        readings = [self._corrected(detection, side, before) for detection in found]
        best = min(readings, key=lambda reading: reading.error)
        if len(readings) == 1:
            return best
        apart = np.array([_mean_distance(r.points, best.points) for r in readings]) / best.error
        weights = np.exp(-np.square(apart / 2)) / np.array([r.error for r in readings]) ** 3
        return HandReading(np.average([r.points for r in readings], 0, weights), best.error)

    def _corrected(
        self, detection: HandDetection, side: int, before: np.ndarray | None
    ) -> HandReading:
        points, error = detection.corrected(side, self.body)
        # A blur that was taken for the other hand may only be inside out, which repair undoes.
        if before is not None and self.speeds[side] > HELD_SPEED and not detection.is_plain(side):
            points = min(points, detection.points, key=lambda p: _shape_distance(p, before))
        is_favoured = detection.is_plain(side) and self._in_hair(points)
        return HandReading(points, error * _IN_HAIR if is_favoured else error)

    def _is_confirmed(self, side: int) -> bool:
        """Whether a hand was read twice, or else carried over from an earlier picture."""
        agreeing = self._agreeing(side)
        return len(agreeing) > 1 or all(agreeing[0].crop is not crop for crop in self._tried)

    def _agreeing(self, side: int) -> list[HandDetection]:
        hand = self.hands[side]
        return [
            other
            for other in self._pool
            if hand and _same_hand(other, hand) and abs(other.rightness - hand.rightness) < 0.6
        ]

    def follow_up(self, side: int, glimpse: HandDetection) -> None:
        """Look where a glimpse points; or, if it showed the other hand, with that painted out."""
        if not _same_hand(glimpse, self.hands[1 - side]):
            if glimpse.presence > _GLIMPSED:
                self.look(self._roomy(glimpse.snug))
        elif self._looks_past < _MOST_LOOKS_PAST:
            self._looks_past += 1
            self.add(self._landmarker(self.picture, glimpse.crop, hiding=self.hands[1 - side]))

    def arm_crops(self, side: int, number: int) -> Iterator[Crop]:
        """Crops that need no other frame: at the end of the arm, and at palms near it.

        They differ with the frame's `number`, since a hold would only repeat the last failure.
        """
        if self._arms_searched[side] or not self.in_picture(self.body.arm(side)[2]):
            return
        self._arms_searched[side] = True
        rough, better = arm_end_crop(self.body, side), self._at_arm_end(side)
        yield better
        if not self.raised(side):
            return
        if number % 2:
            yield better.varied(*VIEWS[number // 2 % len(VIEWS)])
            yield Crop(better.centre, better.side, upright_angle(*self.body.arm(side)[1:3]))
            return
        window = Crop(rough.centre, 1.7 * self.body.shoulder_width)
        for crop in self._landmarker.palms(self.picture, window)[:2]:
            other = self.hands[1 - side]
            if other is None or crop.mismatch(other.snug) > 0.35:
                yield crop

    def _at_arm_end(self, side: int) -> Crop:
        if side not in self._arm_ends:
            self._arm_ends[side] = self._landmarker.recrop(
                self.picture, arm_end_crop(self.body, side)
            )
        return self._arm_ends[side]

    def in_picture(self, point: np.ndarray) -> bool:
        height, width = self.picture.shape[:2]
        margin = 0.05 * self.body.shoulder_width
        return -margin < point[0] < width + margin and -margin < point[1] < height + margin

    def is_lowered(self, points: np.ndarray) -> bool:
        """Whether all of these (n, 2+) points are below where signs are made."""
        drop = min(points[:, 1].tolist()) - sum(self.body.points[11:13, 1].tolist()) / 2
        return not is_raised(drop / self.body.shoulder_width)

    def raised(self, side: int) -> bool:
        """Whether an arm is up where signs are made, so that its hand is worth every effort."""
        wrist = self.body.arm(side)[2]
        return self.in_picture(wrist) and not self.is_lowered(wrist[None])

    def _deal(self) -> None:
        """Give each side the detection that suits it, but never one hand to both."""
        options = [
            [(0.0, None), *((self._suitability(s, side), s) for s in self._pool)] for side in SIDES
        ]
        pairs = sorted(product(*options), key=lambda pair: -pair[0][0] - pair[1][0])
        self.hands = next([a, b] for (_, a), (_, b) in pairs if not _same_hand(a, b))

    def _suitability(self, detection: HandDetection, side: int) -> float:
        straight = in_line(detection.points, self.body.arm(side)[1], self.body.shoulder_width)
        return self._affinity(detection, side) + 0.7 * float(straight)

    def _affinity(self, detection: HandDetection, side: int) -> float:
        """Roughly the log odds that a detection is this side's hand."""
        shoulder_width, points = self.body.shoulder_width, detection.points
        (shoulder, _, wrist, *_), own = self.body.arm(side).tolist(), points[0, :2].tolist()
        if (
            math.dist(own, shoulder) > 2.4 * shoulder_width
            or not 0.08 < detection.size / shoulder_width < 1.6
        ):
            return -math.inf
        handedness = detection.side_chance(side)
        odds = 2 * detection.presence + 2 * handedness - min(detection.misfit, 1) / 2
        from_arm = math.dist(own, wrist) / shoulder_width
        if (expected := self.expected[side]) is None:
            return odds - 4.5 * from_arm
        from_path = _mean_distance(points, expected) / shoulder_width
        doubt = min(from_arm, 0.7) if self.body_is_fresh else 0
        return odds - 4.5 * min(from_arm, from_path) - 1.5 * doubt - min(3 * from_path, 0.8)


def _mean_distance(one: np.ndarray, other: np.ndarray) -> float:
    apart = one - other
    return sum(np.hypot(apart[:, 0], apart[:, 1]).tolist()) / len(apart)


def _shape_distance(one: np.ndarray, other: np.ndarray) -> float:
    return _mean_distance(one - one.mean(0), other - other.mean(0))


def _is_view_of(detection: HandDetection, hand: HandDetection, other: HandDetection | None) -> bool:
    """Whether a detection is of `hand`, however it was read, and not of the `other` one."""
    if math.dist(detection.snug.centre, hand.snug.centre) > 0.5 * hand.size:
        return False
    apart = _mean_distance(detection.points, hand.points)
    return other is None or apart < 0.7 * _mean_distance(detection.points, other.points)


def _same_hand(one: HandDetection | None, other: HandDetection | None) -> bool:
    """Whether two detections lie so nearly point on point that they must be of one hand."""
    if one is None or other is None:
        return False
    opposite = abs(one.rightness - other.rightness) > 0.7
    reach = (0.2 if opposite else 0.33) * max(one.size, other.size)
    return _mean_distance(one.points, other.points) < reach
