"""Tracking a video in overlapping chunks, as many at once as there are cores.

Where the chunks begin depends on the video alone, so the cores at hand never change the landmarks.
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
from signreenactor.tracking.tracked_chunk import TrackedChunk
from signreenactor.tracking.tracker import TimedFrames, follow_everyone

SHORTEST_CHUNK, MOST_CHUNKS = 300, 16
OVERLAP = 16  # frames that a chunk repeats of the one before: more than a hand is followed back
WORKERS_HERE = 2  # more would wait for one another's GIL, so the others are processes


@dataclass(frozen=True)
class Chunk:
    """A run of a video's frames; it reads `overlap` more before them."""

    path: Path
    start: int
    stop: int | None
    overlap: int


@dataclass
class Followed:
    """Who was seen, with `VideoReader`'s `end` and `damage` for those frames."""

    chunk: TrackedChunk
    end: float
    damage: list[float]

    def extend(self, later: "Followed") -> None:
        self.chunk.extend(later.chunk)
        self.end = max(self.end, later.end)
        self.damage += [seconds for seconds in later.damage if seconds not in self.damage]


Tick = Callable[[], None]
Worker = Callable[[Chunk, int, Tick], Followed]
"""Follows a chunk on so many threads, ticking for each frame."""


def track_video(video: VideoReader, progress: Progress) -> tuple[Motion, float]:
    """The signer's landmarks, and the time at which the last frame stops showing."""
    followed = follow_video(video, progress)
    motion = followed.chunk.signer()
    if followed.damage:
        places = ", ".join(dict.fromkeys(clock(int(seconds)) for seconds in followed.damage))
        note = f"The source is damaged near {places}. Check the signing there."
        motion = replace(motion, notes=(*motion.notes, note))
    return motion, followed.end


def follow_video(video: VideoReader, progress: Progress) -> Followed:
    """`video` has not been read yet."""
    chunks = plan_chunks(video.path, video.timeline)
    if len(chunks) == 1:
        with prefetched(video) as frames:
            chunk = follow_everyone(progress(frames, "Tracking", video.frame_count), cores())
        return Followed(chunk, video.end, video.damage)
    whole = Followed(TrackedChunk(), 0, [])
    with closing(_relay(chunks, whole)) as ticks:
        deque(progress(ticks, "Tracking", video.frame_count), maxlen=0)
    video.refuse_damage(whole.damage)
    return whole


def plan_chunks(path: Path, timeline: Timeline) -> list[Chunk]:
    """A power of two of them, to share out evenly, and each longer than the way to its start."""
    count = timeline.frame_count
    shortest = max(SHORTEST_CHUNK, np.diff([0, *timeline.key_frames, count]).max())
    chunks = min(2 ** int(math.log2(max(count / shortest, 1))), MOST_CHUNKS)
    starts = [count * chunk // chunks for chunk in range(chunks)]
    runs = zip(starts, [*starts[1:], None], strict=True)
    return [Chunk(path, start, stop, min(start, OVERLAP)) for start, stop in runs]


def _relay(chunks: list[Chunk], whole: Followed) -> Generator[None, None, None]:
    """Yields for each frame that is done, and joins the chunks to `whole` in order."""
    count = min(cores(), len(chunks))
    threads, stopping = cores() // count, Event()
    ticks: SimpleQueue[bool] = SimpleQueue()  # true for a frame, false for the end of a chunk
    idle: SimpleQueue[Worker] = SimpleQueue()

    def tick() -> None:
        if stopping.is_set():
            raise CancelledError
        ticks.put(True)

    def run(chunk: Chunk) -> Followed:
        worker = idle.get()
        try:
            return worker(chunk, threads, tick)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for worker in range(count):
            idle.put(_follow if worker < WORKERS_HERE else stack.enter_context(_elsewhere(threads)))
        runners = ThreadPoolExecutor(count)
        stack.callback(runners.shutdown, cancel_futures=True)
        stack.callback(stopping.set)
        running = deque(runners.submit(run, chunk) for chunk in chunks)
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


def _follow(chunk: Chunk, threads: int, tick: Tick) -> Followed:
    def ticking(frames: TimedFrames) -> TimedFrames:
        for index, frame in enumerate(frames):
            if index >= chunk.overlap:
                tick()
            yield frame

    with VideoReader(chunk.path) as video:
        frames = video.frames(chunk.start - chunk.overlap, chunk.stop)
        with prefetched(frames) if threads > 1 else nullcontext(frames) as ready:
            return Followed(follow_everyone(ticking(ready), threads), video.end, video.damage)


@contextmanager
def _elsewhere(share: int) -> Iterator[Worker]:
    def follow(chunk: Chunk, threads: int, tick: Tick) -> Followed:
        try:
            reply = child.ask((chunk, threads))
            while reply is None:
                tick()
                reply = child.receive()
        except GONE as error:
            raise InputError(
                f"{chunk.path}: a tracking process crashed or was killed; "
                "free some memory, and run the command again"
            ) from error
        if isinstance(reply, InputError):
            raise reply
        return reply

    with closing(Child(serve, share)) as child:
        yield follow


def serve(parent: Parent) -> None:
    """Answers a chunk with None for each frame, and then what was followed."""
    while True:
        chunk, threads = parent.receive()
        try:
            parent.send(_follow(chunk, threads, lambda: parent.send(None)))
        except InputError as error:
            parent.send(error)
