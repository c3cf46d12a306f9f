"""The inputs, at each length."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from benchmarks.speed.features import Sample
from signreenactor import identity, track
from signreenactor.footage.chunks import track_footage
from signreenactor.identity.synthetic import synthetic_clip
from signreenactor.media.mocap import Recording, trc, write_mocap
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.progress import silent
from tests.video_forms import encode

PAPER_FRAMES = 20


def sample_of(videos: Sequence[Path], seconds: float, target: Path | None, folder: Path) -> Sample:
    """The videos one after another, again and again, at the first one's size and rate."""
    with VideoReader(videos[0]) as first:
        size, rate = [side // 2 * 2 for side in first.size], round(1 / first.timeline.step)
    sample = Sample(folder, round(seconds * rate), rate, target)
    folder.mkdir()
    pictures = islice(_pictures(videos, size), sample.frames)
    encode(sample.video, pictures, rate=rate, options={"crf": "23"})
    clip = synthetic_clip(0, 20, seconds=seconds, rate=250)
    write_mocap(sample.mocap, Recording(clip, partial(trc.write, clip)), clip.points.round(2))
    return sample


def provide(sample: Sample, needs: str) -> None:
    """Make what a feature starts from, unless an earlier row has left it."""
    if needs == "pose" and not sample.pose.exists():
        track(sample.video, sample.pose, progress=False)
    if needs == "model" and not sample.model.exists():
        identity.fit(identity.example(sample.model.with_name("corpus")), sample.model)
    if needs == "tracks":
        track_footage(sample.video, silent)


def paper_samples(sample: Sample, folder: Path) -> list[Sample]:
    """Two frames to warm up with, and those that are timed."""
    provide(sample, "pose")
    motion = read_pose(sample.pose)
    samples = [Sample(folder / str(n), n, sample.rate, None) for n in (2, PAPER_FRAMES)]
    for part in samples:
        write_pose(part.pose, motion[: part.frames], overwrite=True)
    return samples


def _pictures(videos: Sequence[Path], size: list[int]) -> Iterator[np.ndarray]:
    for path in cycle(videos):
        with VideoReader(path) as video:
            for _, picture in video:
                fits = list(video.size) == size
                yield picture if fits else np.array(ImageOps.pad(Image.fromarray(picture), size))
