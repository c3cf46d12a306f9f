"""Tracking a video in overlapping legs, as many at once as there are cores.

Where the legs begin depends on the video alone, so the cores at hand never change the landmarks.
"""

import gc
import math
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from threading import Event

import numpy as np

from signreenactor.cores import cores
from signreenactor.errors import InputError
from signreenactor.media.video import VideoReader
from signreenactor.media.video.container import Timeline
from signreenactor.motion.clip import Motion
from signreenactor.pipeline.child import GONE, Child, Parent
from signreenactor.pipeline.prefetch import prefetched
from signreenactor.progress import Progress
from signreenactor.review.report import clock
from signreenactor.tracking.stretch import Stretch
from signreenactor.tracking.tracker import Frames, follow_everyone

SHORTEST_LEG, MOST_LEGS = 300, 16
RUN_UP = 16  # frames that a leg repeats of the one before: more than a hand is followed back
LANES_HERE = 2  # more would wait for one another's GIL, so the others are processes


@dataclass(frozen=True)
class Leg:
    """A run of a video's frames; it reads `run_up` more before them."""

    path: Path
    start: int
    stop: int | None
    run_up: int


@dataclass
class Followed:
    """Who was seen, with `VideoReader`'s `end` and `damage` for those frames."""

    stretch: Stretch
    end: float
    damage: list[float]

    def extend(self, later: "Followed") -> None:
        self.stretch.extend(later.stretch)
        self.end = max(self.end, later.end)
        self.damage += [seconds for seconds in later.damage if seconds not in self.damage]


Tick = Callable[[], None]
Lane = Callable[[Leg, int, Tick], Followed]
"""Follows a leg on so many threads, ticking for each frame."""


def track_video(video: VideoReader, progress: Progress) -> tuple[Motion, float]:
    """The signer's landmarks, and the time at which the last frame stops showing."""
    followed = follow_video(video, progress)
    motion = followed.stretch.signer()
    if followed.damage:
        places = ", ".join(dict.fromkeys(clock(int(seconds)) for seconds in followed.damage))
        note = f"The source is damaged near {places}. Check the signing there."
        motion = replace(motion, notes=(*motion.notes, note))
    return motion, followed.end


def follow_video(video: VideoReader, progress: Progress) -> Followed:
    """`video` has not been read yet."""
    legs = plan_legs(video.path, video.timeline)
    if len(legs) == 1:
        with prefetched(video) as frames:
            stretch = follow_everyone(progress(frames, "Tracking", video.frame_count), cores())
        return Followed(stretch, video.end, video.damage)
    whole = Followed(Stretch(), 0, [])
    with closing(_relay(legs, whole)) as ticks:
        deque(progress(ticks, "Tracking", video.frame_count), maxlen=0)
    video.refuse_damage(whole.damage)
    return whole


def plan_legs(path: Path, timeline: Timeline) -> list[Leg]:
    """A power of two of them, to share out evenly, and each longer than the way to its start."""
    count = timeline.frame_count
    shortest = max(SHORTEST_LEG, np.diff([0, *timeline.key_frames, count]).max())
    legs = min(2 ** int(math.log2(max(count / shortest, 1))), MOST_LEGS)
    starts = [count * leg // legs for leg in range(legs)]
    runs = zip(starts, [*starts[1:], None], strict=True)
    return [Leg(path, start, stop, min(start, RUN_UP)) for start, stop in runs]


def _relay(legs: list[Leg], whole: Followed) -> Generator[None, None, None]:
    """Yields for each frame that is done, and joins the legs to `whole` in order."""
    count = min(cores(), len(legs))
    threads, stopping = cores() // count, Event()
    ticks: SimpleQueue[bool] = SimpleQueue()  # true for a frame, false for the end of a leg
    idle: SimpleQueue[Lane] = SimpleQueue()

    def tick() -> None:
        if stopping.is_set():
            raise CancelledError
        ticks.put(True)

    def run(leg: Leg) -> Followed:
        lane = idle.get()
        try:
            return lane(leg, threads, tick)
        finally:
            idle.put(lane)

    with ExitStack() as stack:
        for lane in range(count):
            idle.put(_follow if lane < LANES_HERE else stack.enter_context(_elsewhere(threads)))
        runners = ThreadPoolExecutor(count)
        stack.callback(runners.shutdown, cancel_futures=True)
        stack.callback(stopping.set)
        running = deque(runners.submit(run, leg) for leg in legs)
        for index in range(len(running)):
            running[index].add_done_callback(lambda _: ticks.put(False))
        while running:
            if ticks.get():
                yield
            while running and running[0].done():
                whole.extend(running.popleft().result())
                gc.collect()  # PyAV's filters are cycles, and each still holds several frames
        while not ticks.empty():
            if ticks.get():
                yield


def _follow(leg: Leg, threads: int, tick: Tick) -> Followed:
    def ticking(frames: Frames) -> Frames:
        for index, frame in enumerate(frames):
            if index >= leg.run_up:
                tick()
            yield frame

    with VideoReader(leg.path) as video:
        frames = video.frames(leg.start - leg.run_up, leg.stop)
        with prefetched(frames) if threads > 1 else nullcontext(frames) as ready:
            return Followed(follow_everyone(ticking(ready), threads), video.end, video.damage)


@contextmanager
def _elsewhere(share: int) -> Iterator[Lane]:
    def follow(leg: Leg, threads: int, tick: Tick) -> Followed:
        try:
            reply = child.ask((leg, threads))
            while reply is None:
                tick()
                reply = child.receive()
        except GONE as error:
            raise InputError(
                f"{leg.path}: a tracking process crashed or was killed; "
                "free some memory, and run the command again"
            ) from error
        if isinstance(reply, InputError):
            raise reply
        return reply

    with closing(Child(serve, share)) as child:
        yield follow


def serve(parent: Parent) -> None:
    """Answers a leg with None for each frame, and then what was followed."""
    while True:
        leg, threads = parent.receive()
        try:
            parent.send(_follow(leg, threads, lambda: parent.send(None)))
        except InputError as error:
            parent.send(error)
