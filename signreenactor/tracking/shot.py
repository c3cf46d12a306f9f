"""Everyone in one shot."""

import math
from itertools import chain, cycle, islice

import numpy as np

from signreenactor.cores import Helpers, gathered
from signreenactor.tracking.body import BodyDetection, body_crop
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.landmarkers import Landmarkers
from signreenactor.tracking.person import Person
from signreenactor.tracking.tracklet import Tracklet

_MOST_PEOPLE = 4
_SCAN_INTERVAL = 0.7  # seconds between looks for newcomers, once somebody is being followed


class Shot:
    """Who signs is only known at the end, so everyone of some size is followed until then."""

    def __init__(self, start: int, picture: np.ndarray, landmarkers: Landmarkers, helpers: Helpers):
        self._start, self._landmarkers, self._helpers = start, landmarkers, helpers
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
        """The look for newcomers runs while those in sight are followed."""
        windows = self._windows_due(number, seconds)
        scans = [
            self._helpers.start(self._landmarkers.people, picture, window) for window in windows
        ]
        for person in self._in_sight():
            person.follow(number, seconds, picture)
        known = self._in_sight()
        for head, hips, overhead in chain.from_iterable(gathered(scans)):
            if self._owner(head) is None:
                self._admit(body_crop(hips, overhead), number, seconds, picture)
        for person in self._in_sight():
            if person not in known:
                person.follow(number, seconds, picture)
        self._drop_doubles()

    def close(self) -> list[Tracklet]:
        """The tracklet of everyone who was seen."""
        for person in self._people:
            person.vanish()
        return [person.tracklet for person in self._people if person.tracklet.seen().size]

    def _in_sight(self) -> list[Person]:
        return [person for person in self._people if person.body is not None]

    def _windows_due(self, number: int, seconds: float) -> list[Crop]:
        if self._in_sight() and seconds - self._scan_time <= _SCAN_INTERVAL:
            return []
        self._scan_time = seconds
        if number == self._start:
            return self._first_windows
        return list(islice(self._windows, 1 if self._in_sight() else 2))

    def _admit(self, crop: Crop, number: int, seconds: float, picture: np.ndarray) -> None:
        rough = self._landmarkers.body(picture, crop)
        body = rough and self._landmarkers.body(picture, rough.crop)
        if body is None or self._owner(body.head[0]) is not None:
            return
        bodies = [person.body for person in self._people if person.body is not None]
        if bodies and (
            body.shoulder_width < 0.3 * max(other.shoulder_width for other in bodies)
            or self._landmarkers.face.follow(picture, None, body) is None
        ):
            return
        absent = [person for person in self._people if person.body is None]
        if absent:
            nearest = min(absent, key=lambda person: math.dist(person.last_head, body.head[0]))
            nearest.appear(body, seconds)
        elif len(self._people) < _MOST_PEOPLE:
            self._people.append(Person(self._landmarkers, self._helpers, Tracklet(number)))
            self._people[-1].appear(body, seconds)

    def _owner(self, head: np.ndarray) -> Person | None:
        """The first person in sight whose head is at this point."""
        return next((p for p in self._people if p.body and _is_head_of(p.body, head)), None)

    def _drop_doubles(self) -> None:
        """When one person passes another, both crops can end up on the same body."""
        for person in self._people[1:]:
            if person.body is not None and self._owner(person.body.head[0]) is not person:
                person.vanish()


def _is_head_of(body: BodyDetection, point: np.ndarray) -> bool:
    return math.dist(body.head[0], point) < 0.45 * body.shoulder_width


def _tiles(width: int, height: int, side: float) -> list[Crop]:
    """Overlapping squares that cover the picture."""
    xs, ys = (
        np.linspace(side / 2, length - side / 2, 1 + math.ceil((length - side) / (0.7 * side)))
        for length in (width, height)
    )
    return [Crop(np.array([x, y]), side) for y in ys for x in xs]
