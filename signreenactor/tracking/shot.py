"""Everyone in one shot, and which of them is the signer."""

import math
from itertools import cycle, islice

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Part
from signreenactor.tracking.body import Body, body_crop
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.detectors import PersonDetector
from signreenactor.tracking.person import Person, Readers
from signreenactor.tracking.record import Record

_MOST_PEOPLE = 4
_SCAN_INTERVAL = 0.7  # seconds between looks for newcomers, once somebody is being followed


class Shot:
    """Who signs is only known at the end, so everyone of some size is followed until then."""

    def __init__(self, start: int, picture: np.ndarray, readers: Readers, detector: PersonDetector):
        self._start, self._readers, self._detector = start, readers, detector
        self._people: list[Person] = []
        self._scan_time = -math.inf
        height, width = picture.shape[:2]
        whole = Crop(np.array([width, height]) / 2, max(width, height))
        squares = _tiles(width, height, min(width, height)) if width != height else []
        # The detector misses people who are small in its window, such as an inset interpreter.
        tiles = squares + _tiles(width, height, 0.6 * min(width, height))
        self._first_windows = [whole, *tiles]
        self._windows = cycle([window for tile in tiles for window in (whole, tile)])

    def follow(self, number: int, seconds: float, picture: np.ndarray) -> None:
        if not self._in_sight() or seconds - self._scan_time > _SCAN_INTERVAL:
            self._scan(number, seconds, picture)
        for person in self._in_sight():
            person.follow(number, seconds, picture)
        self._drop_doubles()

    def signer(self) -> tuple[Record, bool]:
        """The record of whoever signs most, and whether others were in the picture with them."""
        for person in self._people:
            person.vanish()
        # The body network sees people in coats and chairs; the others do not agree.
        records = [p.record for p in self._people if p.record.evidence[:, : Part.TORSO].any()]
        if not records:
            return Record(self._start), False
        signer = max(records, key=_signing)
        return signer, any(_together(signer, other) for other in records if other is not signer)

    def _in_sight(self) -> list[Person]:
        return [person for person in self._people if person.body is not None]

    def _scan(self, number: int, seconds: float, picture: np.ndarray) -> None:
        self._scan_time = seconds
        count = 1 if self._in_sight() else 2
        windows = self._first_windows if number == self._start else islice(self._windows, count)
        for window in windows:
            for head, hips, overhead in self._detector(picture, window):
                if self._owner(head) is None:
                    self._admit(body_crop(hips, overhead), number, seconds, picture)

    def _admit(self, crop: Crop, number: int, seconds: float, picture: np.ndarray) -> None:
        rough = self._readers.body(picture, crop)
        body = rough and self._readers.body(picture, rough.crop)
        if body is None or self._owner(body.head[0]) is not None:
            return
        bodies = [person.body for person in self._people if person.body is not None]
        if bodies and (
            body.span < 0.3 * max(other.span for other in bodies)
            or self._readers.start_face(picture, None, body).result() is None
        ):
            return
        absent = [person for person in self._people if person.body is None]
        if absent:
            nearest = min(absent, key=lambda person: math.dist(person.last_head, body.head[0]))
            nearest.appear(body, seconds)
        elif len(self._people) < _MOST_PEOPLE:
            self._people.append(Person(self._readers, Record(number)))
            self._people[-1].appear(body, seconds)

    def _owner(self, head: np.ndarray) -> Person | None:
        """The first person in sight whose head is at this point."""
        return next((p for p in self._people if p.body and _is_head_of(p.body, head)), None)

    def _drop_doubles(self) -> None:
        """When one person passes another, both crops can end up on the same body."""
        for person in self._people[1:]:
            if person.body is not None and self._owner(person.body.head[0]) is not person:
                person.vanish()


def _is_head_of(body: Body, point: np.ndarray) -> bool:
    return math.dist(body.head[0], point) < 0.45 * body.span


def _tiles(width: int, height: int, side: float) -> list[Crop]:
    """Overlapping squares that cover the picture."""
    xs, ys = (
        np.linspace(side / 2, length - side / 2, 1 + math.ceil((length - side) / (0.7 * side)))
        for length in (width, height)
    )
    return [Crop(np.array([x, y]), side) for y in ys for x in xs]


def _signing(record: Record) -> float:
    """How far raised hands travel against the shoulders; between idle people, size decides."""
    shoulders = record.points[:, landmarks.SHOULDERS, :2]
    span = np.nanmedian(np.linalg.norm(shoulders[:, 0] - shoulders[:, 1], axis=-1))
    tips = [hand.start + tip for hand in landmarks.HANDS for tip in landmarks.FINGERTIPS]
    offsets = (record.points[:, tips, :2] - shoulders.mean(1, keepdims=True)) / span
    steps = np.linalg.norm(offsets[2:] - offsets[:-2], axis=-1)
    travel = np.nansum((steps - 0.03).clip(0, 0.4) * (offsets[2:, :, 1] < 1))
    return float((travel + 0.01 * record.evidence[:, Part.TORSO].sum()) * math.sqrt(span))


def _together(one: Record, other: Record) -> bool:
    ours, theirs = (r.start + np.flatnonzero(r.evidence[:, Part.TORSO]) for r in (one, other))
    return len(np.intersect1d(ours, theirs)) >= 3
