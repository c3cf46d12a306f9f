"""Working through videos in chunks, as many at once as there are cores."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import numpy as np

from signreenactor.cores import cores
from signreenactor.cores.processes import Crashed, Pool, Tell
from signreenactor.errors import InputError
from signreenactor.progress import Progress
from signreenactor.tracking.orientation import TurnedReader

Made = TypeVar("Made")

MOST_WORKERS = 16
FRAMES_WORTH_A_WORKER = 300
_CHUNKS_A_READER = 8  # at most; a video with no key frames is decoded from its start for each


@dataclass(frozen=True)
class Chunk:
    """Frames `start` to `stop` of a video.

    overlap  frames before `start` that are read as well
    turns    anticlockwise quarter turns that put the pictures upright
    digest   the video's SHA-256, if what is made of the chunk is to be cached
    """

    path: Path
    start: int
    stop: int
    overlap: int = 0
    turns: int = 0
    digest: str = ""

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def name(self) -> str:
        return f"{self.digest[:24]}-{self.start}-{self.stop}" + f"-{self.turns}" * bool(self.turns)


def worker_count(chunks: Sequence[Chunk]) -> int:
    worthwhile = sum(map(len, chunks)) // FRAMES_WORTH_A_WORKER
    return max(min(cores(), MOST_WORKERS, len(chunks), worthwhile), 1)


def map_chunks(
    work: Callable[[Chunk, TurnedReader], Made],
    chunks: Sequence[Chunk],
    progress: Progress,
    stage: str,
    most_threads: int = 1,
) -> Iterator[Made | InputError]:
    """What `work` makes of each chunk, in order, or the error of a video that cannot be read.

    Up to `most_threads` workers are threads; if there are more, all are processes.
    """
    count = worker_count(chunks)
    with Pool(partial(_run, work), count, processes=count > most_threads) as pool:
        pending = deque(map(pool.submit, _groups(chunks, count)))
        try:
            for _ in progress(pool.news(), stage, sum(map(len, chunks))):
                while pending and pending[0].done():
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except Crashed as error:
            message = f"{chunks[0].path}: a worker process crashed or was killed; try again"
            raise InputError(message) from error


def _groups(chunks: Sequence[Chunk], workers: int) -> Iterator[list[Chunk]]:
    """Chunks that one reader can give in turn: of one video, with no overlap."""
    for _, same in groupby(chunks, lambda chunk: chunk if chunk.overlap else chunk.path):
        own = list(same)
        count = min(len(own), workers * -(-len(own) // (_CHUNKS_A_READER * workers)))
        for part in np.array_split(np.arange(len(own)), count):
            yield [own[index] for index in part]


def _run(
    work: Callable[[Chunk, TurnedReader], Made], group: list[Chunk], tell: Tell
) -> list[Made | InputError]:
    """Tells of each frame that it reads."""
    path, unreported = group[0].path, 0
    made: list[Made | InputError] = []

    def report_frame() -> None:
        nonlocal unreported
        if unreported:
            unreported -= 1
            tell(None)

    try:
        with TurnedReader(path, group[0].turns, report_frame) as video:
            for chunk in group:
                unreported = len(chunk)
                made.append(work(chunk, video))
                while unreported:
                    report_frame()
    except InputError as error:
        made.append(error)
    except OSError:
        raise
    except MemoryError as error:
        raise InputError(f"{path}: ran out of memory; close other programs") from error
    except Exception as error:
        kind = type(error).__name__
        message = f"{path}: stopped by an unexpected {kind}; please report it: {error}"
        raise InputError(message) from error
    if group[0].start:  # a long video; PyAV's filters are cycles, each holding several frames
        gc.collect()
    return made
