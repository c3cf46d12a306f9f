"""Follow one person through one shot, keeping a few pictures to go back to."""

import math
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from signreenactor.cores import Helpers, gathered
from signreenactor.motion import landmarks
from signreenactor.tracking.body import BodyDetection
from signreenactor.tracking.crop import Crop
from signreenactor.tracking.hand import HandDetection
from signreenactor.tracking.landmarkers import Landmarkers
from signreenactor.tracking.recorder import Frame, Recorder
from signreenactor.tracking.search import BLURRED_SPEED, HELD_SPEED, SIDES, VIEWS, HandSearch
from signreenactor.tracking.tracklet import Tracklet

KEPT_PICTURES = 14
_BODY_INTERVAL = 0.15  # seconds between readings of a body whose hands are calm
_HAND_TRAVEL = 0.35  # shoulder widths that a hand may move before the body is read again
_MEMORY = 0.13  # seconds for which a lost hand is still expected on its path
_FAST = 0.3  # of its own size that a hand moves in a frame before its crop is sent ahead
_IDLE_FRAMES = 7  # between searches for a lowered hand; going back makes up for the wait
_MOST_MISSES = 2  # frames in a row that going back may fail on
_FEWEST_VIEWS = 2  # of a held hand that is plainly seen


class Person:
    """`body` is the latest reading, or None while they are out of sight."""

    def __init__(self, landmarkers: Landmarkers, helpers: Helpers, tracklet: Tracklet):
        self.tracklet = tracklet
        self.body: BodyDetection | None = None
        self.last_head = np.zeros(2)
        self._landmarkers, self._helpers = landmarkers, helpers
        self._recent: deque[Frame] = deque()
        self._body_time = -math.inf
        self._hands_at_body_time: list[HandDetection | None] = [None, None]
        self._last_search = [-_IDLE_FRAMES, -_IDLE_FRAMES]
        self._views = [0, 0]  # in which each hand has been studied since it came to a hold
        self._recorder = Recorder(tracklet)

    def appear(self, body: BodyDetection, seconds: float) -> None:
        self.body, self._body_time, self.last_head = body, seconds, body.head[0]

    def vanish(self) -> None:
        self.body = None
        self._write_down(keep=0)

    def follow(self, number: int, seconds: float, picture: np.ndarray) -> None:
        """Track one frame, if they are in sight."""
        if self.body is None:
            return
        before = self._recent[-1].face if self._recent else None
        search = HandSearch(picture, self.body, seconds == self._body_time, self._landmarkers.hand)
        search.expected = [self._expected(side, seconds) for side in SIDES]
        is_stale = seconds - self._body_time > _BODY_INTERVAL
        body = self._start_body(search) if is_stale else None
        looks = [self._start_first_look(search, side) for side in SIDES]
        following = self._helpers.start(self._landmarkers.face.follow, picture, before, self.body)
        first_looks = gathered(looks)
        for detection in filter(None, first_looks):
            search.add(detection)
        if (is_stale or self._body_is_due(search)) and not self._read_body(search, body):
            self.vanish()
            return
        search.speeds = [self._speed(search, side, seconds) for side in SIDES]
        for side, glimpse in enumerate(first_looks):
            self._retry(search, side, glimpse, number)
        face = following()
        if face is None and search.body is not self.body:  # the head may have moved
            face = self._landmarkers.face.follow(picture, before, search.body)
        if search.body_is_fresh:
            self.appear(search.body, seconds)
            self._hands_at_body_time = search.hands
        self._recent.append(Frame(number, seconds, search, first_looks, face))
        for side in SIDES:
            self._go_back(side)
        self._write_down(keep=KEPT_PICTURES)

    def _expected(self, side: int, seconds: float) -> np.ndarray | None:
        """Where a hand should be now, from the last two frames that showed it."""
        seen = [(f.seconds, hand.points) for f in self._recent if (hand := f.search.hands[side])]
        if not seen or seen[-1][0] < min(seconds - _MEMORY, self._recent[-1].seconds):
            return None
        (earlier, start), (later, end) = seen[max(len(seen) - 2, 0)], seen[-1]
        ahead = min((seconds - later) / max(later - earlier, 1e-3), 1.5)
        travel = ahead * (end - start)[:, :2].mean(0)
        # A slow hand stays well inside its crop, and guessing ahead would only feed jitter back.
        is_fast = np.hypot(*travel) > _FAST * np.ptp(end[:, :2], axis=0).max()
        return end + np.append(0.7 * travel, 0) * is_fast

    def _speed(self, search: HandSearch, side: int, seconds: float) -> float:
        """Of the hand if it was seen twice running, and otherwise of the body's wrist."""
        now = search.hands[side]
        for frame in reversed(self._recent):
            if now and frame is self._recent[-1] and (then := frame.search.hands[side]):
                travel = math.dist(now.points[:, :2].mean(0), then.points[:, :2].mean(0))
            elif frame.search.body_is_fresh and search.body_is_fresh:
                travel = math.dist(search.body.arm(side)[2], frame.search.body.arm(side)[2])
            else:
                continue
            return travel / search.body.shoulder_width / max(seconds - frame.seconds, 1e-3)
        return 0.0

    def _start_first_look(
        self, search: HandSearch, side: int
    ) -> Callable[[], HandDetection | None]:
        expected = search.expected[side]
        if expected is None or not search.in_picture(expected[landmarks.WRIST]):
            return lambda: None
        if carried := search.carry(side, self._recent[-1].search):
            return lambda: carried
        before = self._recent[-1].search.hands[side]
        crop = search.crop_for(expected, before is not None and before.is_plain(side))
        if not search.claim(crop):
            return lambda: None
        return self._helpers.start(self._landmarkers.hand, search.picture, crop)

    def _body_is_due(self, search: HandSearch) -> bool:
        far = _HAND_TRAVEL * search.body.shoulder_width
        pairs = zip(search.hands, self._hands_at_body_time, strict=True)
        return any(self._just_lost(search, side) for side in SIDES) or any(
            now and then and math.dist(now.points[0], then.points[0]) > far for now, then in pairs
        )

    def _just_lost(self, search: HandSearch, side: int) -> bool:
        seen_lately = any(frame.search.hands[side] for frame in self._recent)
        due = self._is_awaited(search, side) or (seen_lately and search.raised(side))
        return due and not search.settled(side)

    def _is_awaited(self, search: HandSearch, side: int) -> bool:
        """Whether a hand is expected, and not merely on its way down to rest."""
        if (expected := search.expected[side]) is None:
            return False
        last = next(h for f in reversed(self._recent) if (h := f.search.hands[side]))
        return bool(expected[0, 1] < last.points[0, 1]) or not search.is_lowered(expected[:1])

    def _start_body(self, search: HandSearch) -> Callable[[], BodyDetection | None]:
        return self._helpers.start(self._landmarkers.body, search.picture, search.body.crop)

    def _read_body(
        self, search: HandSearch, started: Callable[[], BodyDetection | None] | None = None
    ) -> bool:
        """Bring a search's body up to date, if it is still there."""
        if not search.body_is_fresh and (body := (started or self._start_body(search))()):
            search.use_body(body)
        return search.body_is_fresh

    def _retry(
        self, search: HandSearch, side: int, glimpse: HandDetection | None, number: int
    ) -> None:
        if glimpse is not None and not search.settled(side):
            search.follow_up(side, glimpse)
        idle = not self._is_awaited(search, side) and not search.raised(side)
        waiting = idle and number - self._last_search[side] < _IDLE_FRAMES
        if search.body_is_fresh and not waiting:
            self._last_search[side] = number
            search.pursue(side, search.arm_crops(side, number))
        else:
            search.pursue(side, iter(()))
        if search.speeds[side] > 1.5 * HELD_SPEED:
            self._views[side] = 0
        if not search.raised(side) or not (hand := search.hands[side]):
            return
        if search.body_is_fresh and search.speeds[side] < BLURRED_SPEED:
            search.check_arm(side)
        views = _FEWEST_VIEWS if hand.is_plain(side) else len(VIEWS)
        if search.speeds[side] < HELD_SPEED and self._views[side] < views:
            search.study(side, self._views[side])
            self._views[side] += 1
        elif search.speeds[side] < BLURRED_SPEED and (search.body_is_fresh or number % 2 == side):
            search.double_check(side)

    def _go_back(self, side: int) -> None:
        """Follow a hand that has just been found back through the frames that lost it."""
        searches = [frame.search for frame in self._recent]
        misses = 0
        for index in range(len(searches) - 2, -1, -1):
            search = searches[index]
            if search.hands[side] or not searches[-1].hands[side] or misses > _MOST_MISSES:
                return
            guess = _guess_back([other.hands[side] for other in searches], index)
            if not search.in_picture(guess[landmarks.WRIST]):
                return
            search.expected[side] = guess
            search.pursue(side, self._crops_back(self._recent[index], side, guess))
            misses = 0 if search.hands[side] else misses + 1

    def _crops_back(self, frame: Frame, side: int, guess: np.ndarray) -> Iterator[Crop]:
        search = frame.search
        yield (crop := search.crop_for(guess))
        if search.is_lowered(guess):
            return
        self._read_body(search)
        yield from search.arm_crops(side, frame.number)
        if search.raised(side):
            yield crop.varied(*VIEWS[frame.number % len(VIEWS)])

    def _write_down(self, keep: int) -> None:
        """Store all but the last `keep` frames, and let go of their pictures."""
        count = max(len(self._recent) - keep, 0)
        self._recorder.write(list(self._recent), count)
        for _ in range(count):
            self._recent.popleft()


def _guess_back(hands: list[HandDetection | None], index: int) -> np.ndarray:
    """A lost hand's points: the next detection, moved toward the last or back along its path."""
    seen = [(number, hand.points) for number, hand in enumerate(hands) if hand]
    earlier = [entry for entry in seen if entry[0] < index]
    (number, points), *after = seen[len(earlier) :]
    if not earlier and not after:
        return points
    other_number, other = earlier[-1] if earlier else after[0]
    share = (index - number) / (other_number - number)
    return points + (other - points).mean(0) * (share if earlier else max(0.7 * share, -1))
