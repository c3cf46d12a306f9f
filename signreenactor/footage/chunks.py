"""Footage as chunks: runs of at most 500 frames, each tracked once and then remembered."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise
from os import PathLike
from pathlib import Path
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed
from safetensors.numpy import load_file, save

from signreenactor.cores import cores
from signreenactor.errors import InputError
from signreenactor.footage.cache import motion_arrays, motion_from
from signreenactor.footage.storage import cache_home
from signreenactor.media.files import Locations, new_file, open_input
from signreenactor.media.folders import inputs_under
from signreenactor.media.video import VIDEO_SUFFIXES, VideoReader
from signreenactor.media.video.container import survey
from signreenactor.motion.clip import Motion
from signreenactor.progress import Progress

Made = TypeVar("Made")

LONGEST_CHUNK = 500  # frames
MOST_FRAMES = 20_000  # of longer footage, chunks spread evenly through it are used
MOST_WORKERS = 16
FRAMES_WORTH_A_WORKER = 300


@dataclass(frozen=True)
class Chunk:
    """Frames `start` to `stop` of a video whose contents have the SHA-256 `digest`."""

    path: Path
    digest: str
    start: int
    stop: int

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def name(self) -> str:
        return f"{self.digest[:24]}-{self.start}-{self.stop}"


@dataclass
class Footage:
    """What was tracked of a recording.

    motions   each chunk's repaired landmarks, in its video's pixels, if it shows a signer
    seconds   the length of all the readable videos, tracked or not
    problems  one line for each file that could not be used
    digest    SHA-256 of the readable videos' sorted digests, whatever their names
    """

    motions: dict[Chunk, Motion] = field(default_factory=dict)
    seconds: float = 0.0
    problems: list[str] = field(default_factory=list)
    digest: str = ""


def find_videos(locations: Locations) -> list[Path]:
    given = [locations] if isinstance(locations, str | PathLike) else locations
    paths = [Path(location).expanduser() for location in given]
    if not paths:
        raise InputError("no footage was given; name a video or a folder of clips")
    return [v for p in paths for v in (inputs_under(p, VIDEO_SUFFIXES) if p.is_dir() else [p])]


def track_footage(
    locations: Locations, progress: Progress, most_frames: int = MOST_FRAMES
) -> Footage:
    """A file that cannot be used is passed over, unless it is missing or none can be used."""
    videos, footage = find_videos(locations), Footage()
    chunks = _spread(_cut_into_chunks(videos, footage), most_frames)
    untracked = [chunk for chunk in chunks if not _track_file(chunk).exists()]
    tracked = each_chunk(_track, untracked)
    footage.problems += dict.fromkeys(filter(None, progress(tracked, "Tracking", len(untracked))))
    for chunk in chunks:
        if arrays := tracked_arrays(chunk):
            footage.motions[chunk] = motion_from(arrays)
    for video in {t.path: t for t in chunks}.keys() - {t.path for t in footage.motions}:
        if not any(problem.startswith(f"{video}:") for problem in footage.problems):
            footage.problems.append(f"{video}: shows no signer; film from the head to the hips")
    footage.problems.sort()
    if not footage.motions:
        raise InputError(footage.problems[0])
    return footage


def tracked_arrays(chunk: Chunk) -> dict[str, np.ndarray]:
    """The chunk's motion as it is remembered; empty if it has none."""
    return load_file(_track_file(chunk)) if _track_file(chunk).exists() else {}


def each_chunk(
    work: Callable[[Chunk, VideoReader], Made], chunks: Sequence[Chunk]
) -> Iterator[Made | str]:
    """Do the work on every core, in no set order. A damaged video gives its error's text."""
    worthwhile = sum(map(len, chunks)) // FRAMES_WORTH_A_WORKER
    workers = max(min(cores(), MOST_WORKERS, worthwhile), 1)
    runs = []  # each reads its video once, from the start
    for _, group in groupby(chunks, lambda chunk: chunk.path):
        own = list(group)
        count = min(len(own), workers * -(-len(own) // (8 * workers)))
        runs += [[own[i] for i in part] for part in np.array_split(np.arange(len(own)), count)]
    jobs = (delayed(_follow_run)(work, run) for run in runs)
    return chain.from_iterable(Parallel(workers, return_as="generator_unordered")(jobs))


def _follow_run(work: Callable[[Chunk, VideoReader], Made], run: list[Chunk]) -> list[Made | str]:
    made: list[Made | str] = []
    try:
        with VideoReader(run[0].path) as video:
            made.extend(work(chunk, video) for chunk in run)
    except InputError as error:
        made.append(str(error))
    return made


def _cut_into_chunks(videos: Iterable[Path], footage: Footage) -> list[Chunk]:
    chunks: dict[str, list[Chunk]] = {}  # a copy of a video counts once
    for video in videos:
        try:
            with open_input(video) as file:
                timeline = survey(video)
                digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        except InputError as error:
            if not video.exists():
                raise
            footage.problems.append(str(error))
            continue
        if digest not in chunks:
            count = timeline.frame_count
            edges = np.linspace(0, count, -(-count // LONGEST_CHUNK) + 1).astype(int).tolist()
            chunks[digest] = [Chunk(video, digest, *run) for run in pairwise(edges)]
            footage.seconds += count * timeline.step
    footage.digest = hashlib.sha256("".join(sorted(chunks)).encode()).hexdigest()
    return list(chain.from_iterable(chunks.values()))


def _spread(chunks: list[Chunk], most_frames: int) -> list[Chunk]:
    count = -(-len(chunks) * most_frames // max(sum(map(len, chunks)), most_frames))
    return [chunks[i] for i in np.linspace(0, len(chunks) - 1, count).round().astype(int)]


def _track_file(chunk: Chunk) -> Path:
    return cache_home() / "tracks" / f"{chunk.name}.safetensors"


def _track(chunk: Chunk, video: VideoReader) -> None:
    from signreenactor.repair import repair
    from signreenactor.tracking import track_frames

    motion = track_frames(video.frames(chunk.start, chunk.stop))
    try:
        arrays = motion_arrays(repair(motion, in_place=True))
    except InputError:  # a title or an empty room
        arrays = {}
    with new_file(_track_file(chunk), overwrite=True) as partial:
        partial.write_bytes(save(arrays))
