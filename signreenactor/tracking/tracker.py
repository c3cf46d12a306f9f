"""The tracker that is built on MediaPipe's networks.

A long video is tracked in overlapping chunks. Where they begin depends on the video alone, so the
cores at hand never change the landmarks.
"""

import math
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from signreenactor.cores import Helpers, cores, lone_blas, prefetched
from signreenactor.errors import InputError
from signreenactor.media.video import VideoReader
from signreenactor.motion.clip import Motion
from signreenactor.progress import Progress
from signreenactor.tracking.chunks import MOST_WORKERS, Chunk, map_chunks, worker_count
from signreenactor.tracking.cuts import mark_cuts
from signreenactor.tracking.landmarkers import landmarkers
from signreenactor.tracking.orientation import is_upright, upright_turns
from signreenactor.tracking.shot import Shot
from signreenactor.tracking.tracked_chunk import TrackedChunk

TimedFrames = Iterable[tuple[float, np.ndarray]]  # seconds, and an upright RGB picture

MOST_THREADS = 4  # a frame has two hands, a face and a body to read
SHORTEST_CHUNK = 300  # frames
OVERLAP = 16  # frames that a chunk repeats of the one before: more than a hand is followed back
THREADED_CHUNKS = 2  # more at once would wait for one another's GIL


class MediaPipeTracker:
    def track(
        self, video: VideoReader, frames: range, progress: Progress
    ) -> tuple[list[Motion], float]:
        """Only a video in which no upright signer was found is tried other ways up."""
        chunks = plan_chunks(video, frames)
        people, end = _track_chunks(video, chunks, progress)
        if not any(map(is_upright, people)) and (turns := upright_turns(video.path)):
            del people
            return _track_chunks(video, [replace(c, turns=turns) for c in chunks], progress)
        return people, end


def track_frames(frames: TimedFrames) -> Motion:
    """The landmarks of whoever signs most. Parts that were not found are NaN."""
    return follow_everyone(frames, cores()).signers(most=1)[0]


def plan_chunks(video: VideoReader, frames: range | None = None) -> list[Chunk]:
    """A power of two of them, to share out evenly, and each longer than the way to its start."""
    frames = frames or range(video.frame_count)
    gaps = np.diff([0, *video.timeline.key_frames, video.frame_count])
    shortest = max(SHORTEST_CHUNK, gaps.max())
    count = min(2 ** int(math.log2(max(len(frames) / shortest, 1))), MOST_WORKERS)
    edges = pairwise(len(frames) * index // count for index in range(count + 1))
    return [
        Chunk(video.path, frames.start + start, frames.start + stop, min(start, OVERLAP))
        for start, stop in edges
    ]


def _track_chunks(
    video: VideoReader, chunks: list[Chunk], progress: Progress
) -> tuple[list[Motion], float]:
    whole, work = TrackedChunk(), partial(_track_chunk, cores() // worker_count(chunks))
    for tracked in map_chunks(work, chunks, progress, "Tracking", THREADED_CHUNKS):
        if isinstance(tracked, InputError):
            raise tracked
        whole.extend(tracked)
    video.refuse_damage(whole.damage)
    return whole.signers(), whole.end


def _track_chunk(threads: int, chunk: Chunk, video: VideoReader) -> TrackedChunk:
    stop = None if chunk.stop == video.frame_count else chunk.stop  # the count is an estimate
    frames = video.frames(chunk.start - chunk.overlap, stop)
    with prefetched(frames) if threads > 1 else nullcontext(frames) as ready:
        return replace(follow_everyone(ready, threads), end=video.end, damage=video.damage)


@lone_blas
def follow_everyone(frames: TimedFrames, threads: int) -> TrackedChunk:
    """The result is the same however many threads share the work."""
    tracked, shot = TrackedChunk(), None
    with Helpers(min(threads, MOST_THREADS) - 1) as helpers:
        for number, (seconds, picture, is_cut) in enumerate(mark_cuts(frames)):
            if shot is not None and is_cut:
                tracked.tracklets += shot.close()
                tracked.cuts.append(number)
            if shot is None or is_cut:
                shot = Shot(number, picture, landmarkers(), helpers)
            shot.follow(number, seconds, np.ascontiguousarray(picture))
            tracked.times.append(seconds)
    if shot is not None:
        tracked.tracklets += shot.close()
        tracked.size = picture.shape[1], picture.shape[0]
    return tracked
