"""Footage in chunks of at most 500 frames, each tracked once and then cached."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, pairwise
from os import PathLike
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from signreenactor.errors import InputError
from signreenactor.footage.cache import motion_arrays, motion_from
from signreenactor.footage.storage import cache_home
from signreenactor.media.files import Locations, new_file, open_input
from signreenactor.media.folders import inputs_under
from signreenactor.media.video import VIDEO_SUFFIXES, VideoReader
from signreenactor.media.video.container import survey
from signreenactor.motion.clip import Motion
from signreenactor.progress import Progress
from signreenactor.tracking.chunks import Chunk, map_chunks
from signreenactor.tracking.orientation import is_upright, upright_turns
from signreenactor.tracking.tracker import track_frames

LONGEST_CHUNK = 500  # frames
MOST_FRAMES = 20_000  # of longer footage, chunks spread evenly through it are used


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
    _track_missing(chunks, footage, progress)
    _track_missing(_put_upright(chunks, footage), footage, progress)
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


def _track_missing(chunks: list[Chunk], footage: Footage, progress: Progress) -> None:
    """Add the chunks' motions to the footage, tracking those that are not cached."""
    if untracked := [chunk for chunk in chunks if not _track_file(chunk).exists()]:
        errors = filter(None, map_chunks(_track, untracked, progress, "Tracking"))
        footage.problems += {*map(str, errors)} - {*footage.problems}
    for chunk in chunks:
        if arrays := tracked_arrays(chunk):
            footage.motions[chunk] = motion_from(arrays)


def _put_upright(chunks: list[Chunk], footage: Footage) -> list[Chunk]:
    """Turned chunks for each video that lies sideways, whose motions are taken from the footage."""
    turned, motions = [], footage.motions
    for video, group in groupby(chunks, lambda chunk: chunk.path):
        own = list(group)
        upright = sum(chunk in motions and is_upright(motions[chunk]) for chunk in own)
        with suppress(InputError):  # already among the problems
            if upright <= len(own) / 2 and (turns := upright_turns(video)):
                turned += [replace(chunk, turns=turns) for chunk in own]
                for chunk in own:
                    motions.pop(chunk, None)
    return turned


def digest_of(paths: list[Path]) -> str:
    """`Footage.digest`, without the tracking."""
    _cut_into_chunks(find_videos(paths), footage := Footage())
    return footage.digest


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
            chunks[digest] = [Chunk(video, *run, digest=digest) for run in pairwise(edges)]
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

    motion = track_frames(video.frames(chunk.start, chunk.stop))
    try:
        arrays = motion_arrays(repair(motion, in_place=True))
    except InputError:  # a title or an empty room
        arrays = {}
    with new_file(_track_file(chunk), overwrite=True) as partial:
        partial.write_bytes(save(arrays))
